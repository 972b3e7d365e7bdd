"""Runs TacMap's Windows build and tests on Debian, under Wine.

python packaging/wine.py all              every test, then builds the Windows bundle and runs its smoke test
python packaging/wine.py quick [ARGS]     the tests of files, commands and the players' window; starts the window
python packaging/wine.py test [ARGS]      pytest
python packaging/wine.py bundle           builds the Windows bundle and runs its smoke test
python packaging/wine.py start [ARGS]     starts that bundle's window
python packaging/wine.py python [ARGS]    Windows Python, in the checkout
python packaging/wine.py setup            only sets up

The first use sets up 1.3 GB in build/wine, or in the folder named by TACMAP_WINE. That needs micromamba.
Wine drops variables named QT_*, so write WINEQT_SCALE_FACTOR=1.5.
"""

import os
import select
import shutil
import subprocess
import sys
from pathlib import Path

from wine_setup import FOLDER, PYTHON, ROOT, environment, on_windows, set_up

BUNDLE = FOLDER / "dist" / "tacmap"
QUICK_TESTS = (
    "tests/files",
    "tests/test_command_line.py",
    "tests/ui/features/documents",
    "tests/ui/features/players/test_players.py",
    "tests/ui/features/sharing",
    "tests/ui/map/test_decoding.py",
    "tests/ui/shell/test_platforms.py",
)
_HUNG_SECONDS, _QUICK_HUNG_SECONDS = 1800, 480
"""When a test counts as hung. On a busy machine, one of the random user's takes eight minutes."""
_THEN_WAIT = 'wine "$@"; status=$?; wineserver --wait; exit $status'
"""Wine's own services crash if the screen goes before they do."""
_ON_A_VIRTUAL_SCREEN = ("xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", "sh", "-c", _THEN_WAIT, "sh")


def wine(program: Path, *arguments: str) -> None:
    """Runs a Windows program in the checkout, on a virtual screen if there is no other. Exits if it fails."""
    launcher = ("wine",) if os.environ.get("DISPLAY") else _ON_A_VIRTUAL_SCREEN
    # Windows Python cannot start under Wine with its streams on a file, so all three are pipes.
    with subprocess.Popen(
        [*launcher, str(program), *arguments],
        cwd=ROOT,
        env=environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.close()
        # Wine's services inherit the pipe, and hold it open for as long as any other Windows program runs.
        while True:
            ended = process.poll() is not None
            if select.select([process.stdout], [], [], 0 if ended else 0.2)[0]:
                if not (chunk := os.read(process.stdout.fileno(), 4096)):
                    break
                os.write(sys.stdout.fileno(), chunk)
            elif ended:
                break
    if process.returncode:
        sys.exit(process.returncode)


def test(*arguments: str, hung_seconds: int = _HUNG_SECONDS) -> None:
    workers = (f"--numprocesses={min(4, os.cpu_count() or 1)}", "--dist=worksteal")
    no_hanging = ("-o", f"faulthandler_timeout={hung_seconds}", "-o", "faulthandler_exit_on_timeout=true")
    wine(PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider", *workers, *no_hanging, *arguments)


def quick(*arguments: str) -> None:
    test(*QUICK_TESTS, *arguments, hung_seconds=_QUICK_HUNG_SECONDS)
    picture = FOLDER / "window.png"
    picture.unlink(missing_ok=True)
    wine(PYTHON, "-m", "tacmap", "--demo", "--screenshot", on_windows(picture))
    print(f"The window starts under Wine: {picture} has {picture.stat().st_size:,} bytes")


def bundle() -> None:
    shutil.rmtree(BUNDLE, ignore_errors=True)
    wine(PYTHON, "packaging/bundle.py", "--no-archive", "--out", on_windows(BUNDLE.parent))
    wine(PYTHON, "packaging/smoke.py", on_windows(BUNDLE / "tacmap.exe"))


def main(arguments: list[str]) -> None:
    match arguments:
        case ["all"]:
            set_up()
            test()
            bundle()
        case ["setup"]:
            set_up()
        case ["quick", *rest]:
            set_up()
            quick(*rest)
        case ["bundle"]:
            set_up()
            bundle()
        case ["test", *rest]:
            set_up()
            test(*rest)
        case ["python", *rest]:
            set_up()
            wine(PYTHON, *rest)
        case ["start", *rest]:
            if not BUNDLE.exists():
                sys.exit("There is no Windows bundle yet. First run: python packaging/wine.py bundle")
            wine(BUNDLE / "tacmap-window.exe", *rest)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
