"""Builds the self-contained program for this system into dist/. docs/building.md says what has been tried."""

import argparse
import os
import platform
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from notices import third_party_notices

from tacmap import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
ICON = ROOT / "resources" / "icons" / "tacmap.svg"
ICON_FORMATS = {"win32": ("ico", 256), "darwin": ("icns", 1024)}


def draw_icon(path: Path, pixels: int) -> Path:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(pixels, pixels))
    drawn = path.with_suffix(".png") if path.suffix == ".icns" else path
    if not reader.read().save(str(drawn)):
        sys.exit(f"Could not write {drawn}")
    if drawn != path:  # Qt's own ICNS writer makes a table of contents that its reader calls corrupt.
        png = drawn.read_bytes()
        path.write_bytes(struct.pack(">4sI4sI", b"icns", len(png) + 16, b"ic10", len(png) + 8) + png)
    return path


def freeze(out: Path, work: Path) -> list[Path]:
    """Returns the libraries that went in."""
    environment = dict(os.environ)
    if sys.platform in ICON_FORMATS:
        suffix, pixels = ICON_FORMATS[sys.platform]
        environment["TACMAP_ICON"] = str(draw_icon(work / f"tacmap.{suffix}", pixels))
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={out}", f"--workpath={work}"]
    command = [sys.executable, "-m", "PyInstaller", *options, str(HERE / "tacmap.spec")]
    subprocess.run(command, check=True, cwd=ROOT, env=environment)
    return [Path(line) for line in (work / "tacmap" / "sources.txt").read_text(encoding="utf-8").splitlines()]


def furnish(folder: Path, libraries: list[Path]) -> None:
    shutil.copy(ROOT / "LICENSE", folder)
    shutil.copytree(ROOT / "docs", folder / "docs", dirs_exist_ok=True)
    (folder / "THIRD-PARTY-NOTICES.txt").write_text(third_party_notices(libraries), encoding="utf-8")
    if platform.system() == "Linux":
        for file in (ICON, HERE / "tacmap.desktop", HERE / "tacmap-mime.xml", HERE / "install.sh"):
            shutil.copy(file, folder)


def pack(out: Path) -> None:
    system = platform.system()
    name = out / f"tacmap-{__version__}-{system}-{platform.machine()}".lower()
    if system == "Darwin":
        image = ["hdiutil", "create", "-ov", "-volname", "TacMap", "-srcfolder", out / "TacMap.app", f"{name}.dmg"]
        subprocess.run([str(word) for word in image], check=True)
    else:
        shutil.make_archive(str(name), "zip" if system == "Windows" else "gztar", out, "tacmap")
    if system == "Windows" and (compiler := shutil.which("iscc")):
        defines = [f"/DVersion={__version__}", f"/DBundle={out / 'tacmap'}", f"/O{out}"]
        subprocess.run([compiler, *defines, str(HERE / "tacmap.iss")], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    parser.add_argument("--no-archive", action="store_true", help="leave the folder unpacked")
    options = parser.parse_args()
    out, work = options.out.resolve(), ROOT / "build"
    work.mkdir(exist_ok=True)
    libraries = freeze(out, work)
    if platform.system() == "Darwin":
        furnish(out / "TacMap.app" / "Contents" / "Resources", libraries)
        subprocess.run(["codesign", "--force", "--sign", "-", str(out / "TacMap.app")], check=True)  # Files were added.
    else:
        furnish(out / "tacmap", libraries)
    if not options.no_archive:
        pack(out)
    print(f"Built into {out}")


if __name__ == "__main__":
    main()
