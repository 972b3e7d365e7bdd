"""Sets TacMap up from a checkout, with nothing but Python.

python packaging/bootstrap.py demo    makes .venv, installs TacMap and opens the demo
python packaging/bootstrap.py test    adds the development tools and runs the tests
python packaging/bootstrap.py bundle  adds PyInstaller and builds the self-contained program

Further arguments go to tacmap, pytest or packaging/bundle.py.
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

# Each command's optional dependencies, and what it then runs.
COMMANDS = {
    "demo": ("", ["-m", "tacmap", "--demo"]),
    "test": ("dev", ["-m", "pytest", "-q", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]),
    "bundle": ("bundle", [str(ROOT / "packaging" / "bundle.py")]),
}
# Libraries are looked for by loading them, since releases rename their packages.
LIBRARIES = {
    "libegl1": "libEGL.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libfontconfig1": "libfontconfig.so.1",
    "libdbus-1-3": "libdbus-1.so.3",
    "libxkbcommon0": "libxkbcommon.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-image0": "libxcb-image.so.0",
    "libxcb-render-util0": "libxcb-render-util.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
}
FONTS = {"fonts-dejavu-core": "DejaVuSans.ttf", "fonts-noto-cjk": "NotoSansCJK*"}


def succeeds(*command: object) -> bool:
    return subprocess.call([str(word) for word in command], cwd=ROOT) == 0


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_system_packages() -> "list[str]":
    libraries = [package for package, library in LIBRARIES.items() if not loads(library)]
    return libraries + [package for package, font in FONTS.items() if not any(Path("/usr/share/fonts").rglob(font))]


def install_system_packages() -> None:
    """Goes on without them if it must: a missing font is no reason to stop."""
    missing = missing_system_packages() if sys.platform == "linux" else []
    if not missing:
        return
    if not shutil.which("apt-get"):
        print("Qt needs your system's equivalents of these Debian packages:", *missing, flush=True)
        return
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
    if os.geteuid() == 0:
        succeeds("apt-get", "update", "-qq")
        if succeeds("env", "DEBIAN_FRONTEND=noninteractive", *install, "-qq"):
            return
    print("Qt needs libraries or fonts that are missing. To install them, run:\n  sudo", *install, flush=True)


def make_environment() -> None:
    if PYTHON.exists() and any(PYTHON.parent.glob("pip*")):
        return
    print("Making .venv", flush=True)
    if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit("Could not make .venv. On Debian and Ubuntu, first run: sudo apt-get install python3-venv")


def install_project(extra: str) -> None:
    stamp = VENV / f"tacmap-{extra or 'base'}.stamp"
    recipe = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    digest = hashlib.sha256(recipe).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing TacMap into .venv", flush=True)
    install = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "-q",
        "--disable-pip-version-check",
        "-e",
        f".[{extra}]" if extra else ".",
    ]
    if not succeeds(*install, "--only-binary=:all:", "--constraint", CONSTRAINTS):
        print("The pinned versions did not install with this Python. Trying the newest that do.", flush=True)
        if not succeeds(*install, "--prefer-binary"):
            sys.exit("Could not install TacMap: see pip's message above.")
    stamp.write_text(digest)


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"TacMap needs Python 3.11 or newer. This is Python {sys.version.split()[0]}.")
    if not arguments or arguments[0] not in COMMANDS:
        sys.exit(__doc__)
    extra, command = COMMANDS[arguments[0]]
    install_system_packages()
    make_environment()
    install_project(extra)
    return subprocess.call([str(PYTHON), *command, *arguments[1:]], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
