"""Sets up Wine, Windows Python and the pinned Windows wheels for wine.py. Written for Debian 12's Wine 8."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = Path(os.environ.get("TACMAP_WINE") or ROOT / "build" / "wine").resolve()
PYTHON = FOLDER / "python" / "python.exe"
_VERSION = "3.11"
_LIBRARIES = PYTHON.parent / "Library" / "bin"
_PACKAGES = PYTHON.parent / "Lib" / "site-packages"
_SYSTEM32 = FOLDER / "prefix" / "drive_c" / "windows" / "system32"
_CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
_FONTS = Path("/usr/share/fonts/truetype/dejavu")
_PROGRAMS = {"wine": ("wine", "wine64"), "ld": ("binutils",), "xvfb-run": ("xvfb",), "xauth": ("xauth",)}
"""The Debian packages that bring each program."""
_LINTERS = ("import-linter", "mypy", "ruff", "types-")
_WINDOWS_ONLY = ("colorama", "pefile", "pywin32-ctypes")
"""Needed by pytest and PyInstaller. pip judges such conditions by the system that it runs on."""


def on_windows(path: Path) -> str:
    """Returns a path as a Windows program sees it."""
    return "Z:" + str(path).replace("/", "\\")


def environment() -> dict[str, str]:
    """Returns the variables for Wine. The crash dialog is off, since nobody would answer it."""
    return {
        "TACMAP_HOME": on_windows(FOLDER / "home"),
        **os.environ,
        "LANG": "C.UTF-8",
        "PYTHONPATH": on_windows(ROOT),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": on_windows(FOLDER / "bytecode"),  # Apart from Linux's, which holds other paths.
        "WINEPREFIX": str(FOLDER / "prefix"),
        "WINEPATH": on_windows(_LIBRARIES),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase,mscms=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d",
        "WINEQT_QPA_FONTDIR": on_windows(_FONTS),
    }


def set_up() -> None:
    """Installs whatever is missing or out of date."""
    if sys.platform != "linux":
        sys.exit("This runs Windows programs on Linux. Elsewhere, use packaging/bootstrap.py.")
    if not PYTHON.exists() and not shutil.which("micromamba"):
        sys.exit("micromamba is not on the path. It fetches Windows Python from conda-forge: install it and run again.")
    _install_system_packages()
    FOLDER.mkdir(parents=True, exist_ok=True)
    wheels = " ".join(requirements()) + _CONSTRAINTS.read_text(encoding="utf-8")
    _once("Windows Python", _VERSION, _install_python)
    _once("the Windows wheels", wheels, _install_wheels)
    _once("Wine's folder", wheels, _make_prefix)


def requirements() -> list[str]:
    """Returns what the program, its tests and its bundle need on Windows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = (name for extra in project["optional-dependencies"].values() for name in extra)
    return [*project["dependencies"], *(name for name in extras if not name.startswith(_LINTERS)), *_WINDOWS_ONLY]


def _once(name: str, recipe: str, work: Callable[[], None]) -> None:
    """Does a step unless it has already been finished with this recipe."""
    stamp, digest = FOLDER / f"{work.__name__.strip('_')}.stamp", hashlib.sha256(recipe.encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Setting up {name}", flush=True)
        work()
        stamp.write_text(digest)


def _run(*command: object, env: dict[str, str] | None = None) -> str:
    """Returns a command's output. If it fails, exits with that output."""
    words = [str(word) for word in command]
    done = subprocess.run(words, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stdout}\nThis failed: {' '.join(words)}")
    return done.stdout


def _install_system_packages() -> None:
    missing = [name for program, names in _PROGRAMS.items() if not shutil.which(program) for name in names]
    if not _FONTS.exists():
        missing.append("fonts-dejavu-core")
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"Install your system's equivalents of these Debian packages: {' '.join(missing)}")
    print("Installing", *missing, flush=True)
    apt = [*(() if os.geteuid() == 0 else ("sudo",)), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    _run(*apt, "update")
    _run(*apt, "install", "--no-install-recommends", *missing)


def _install_python() -> None:
    shutil.rmtree(PYTHON.parent, ignore_errors=True)
    where = ("--prefix", PYTHON.parent, "--platform=win-64", "--override-channels", "--channel=conda-forge")
    _run("micromamba", "create", "--yes", "--quiet", *where, f"python={_VERSION}", "icu")
    # Windows has an ICU of its own. Out of PyInstaller's sight, this one stays out of the bundle.
    shutil.rmtree(FOLDER / "icu", ignore_errors=True)
    (FOLDER / "icu").mkdir()
    for library in list(_LIBRARIES.glob("icu*.dll")):
        library.rename(FOLDER / "icu" / library.name)


def _install_wheels() -> None:
    shutil.rmtree(_PACKAGES, ignore_errors=True)
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile")
    windows = ("--platform=win_amd64", f"--python-version={_VERSION}", "--only-binary=:all:")
    _run(*pip, *windows, "--target", _PACKAGES, "--constraint", _CONSTRAINTS, *requirements())


def _make_prefix() -> None:
    """Makes a Windows 10, and supplies three libraries in which Wine 8 falls short."""
    shutil.rmtree(FOLDER / "prefix", ignore_errors=True)
    without_screen = {name: value for name, value in environment().items() if name != "DISPLAY"}
    for command in (("wineboot", "--init"), ("wine", "winecfg", "-v", "win10"), ("wineserver", "--wait")):
        _run(*command, env=without_screen)
    _replace(PYTHON.parent / "ucrtbase.dll")  # numpy calls functions that Wine's lacks.
    _supply_icu()
    # Qt asks for the screen's colour profile, and Wine aborts. Answering 0 to everything means that there is none.
    asked = ("OpenColorProfileW", "GetColorProfileFromHandle", "WcsCreateIccProfile", "CloseColorProfile")
    _link("mscms.dll", dict.fromkeys(asked, "zero"))


def _supply_icu() -> None:
    """Stands in for Windows' icuuc.dll. It forwards Qt's calls to ICU's functions, whose names end in a version."""
    for pattern in ("icudt[0-9]*.dll", "icuuc[0-9]*.dll"):
        _replace(library := next((FOLDER / "icu").glob(pattern)))
    version = library.stem.removeprefix("icuuc")
    called = re.findall(r"\b(?:ucnv|UCNV)_\w+", _run("objdump", "-p", _PACKAGES / "PySide6" / "Qt6Core.dll"))
    _link("icuuc.dll", {name: f"{library.stem}.{name}_{version}" for name in called})


def _link(name: str, exports: dict[str, str]) -> None:
    """Builds a system library. Each export leads to `library.function`, or to `zero`, which returns 0."""
    with tempfile.TemporaryDirectory() as scratch:
        source, code, table, library = (Path(scratch, file) for file in ("zero.s", "zero.o", "exports.def", name))
        source.write_text(".globl zero\nzero:\n  movl $0, %eax\n  ret\n")
        table.write_text("EXPORTS\n" + "".join(f"{export} = {target}\n" for export, target in exports.items()))
        _run("as", source, "-o", code)
        _run("objcopy", "--output-target=pe-x86-64", code)
        _run("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, table, code)
        _replace(library)


def _replace(library: Path) -> None:
    (_SYSTEM32 / library.name).unlink(missing_ok=True)  # It may be a link to Wine's own.
    shutil.copy(library, _SYSTEM32)
