"""Gathers the licence of everything that goes into the bundle, from the copies that were built in."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Collection, Iterable, Iterator
from importlib.metadata import distribution
from pathlib import Path

HERE = Path(__file__).resolve().parent
_PREFACE = """TacMap is under the MIT licence: see LICENSE. This bundle also holds the software below.

Qt, PySide6 and Shiboken6 are used under the GNU LGPL version 3, and GEOS under the GNU LGPL version 2.1.
They are unchanged, and are separate files that you may replace with your own builds.
Their source is at https://download.qt.io and https://libgeos.org.
The notices of the parts inside Qt are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


def third_party_notices(libraries: Collection[Path]) -> str:
    sections = [*map(_package, package_names()), _python(), *_openssl(libraries), *_system_libraries(libraries)]
    sections += [(file.stem, _text(file)) for file in sorted((HERE / "licences").iterdir())]
    return _PREFACE + "".join(f"\n\n{'=' * 78}\n{title}\n{'=' * 78}\n\n{text}" for title, text in sections)


def package_names() -> list[str]:
    """TacMap's dependencies, and theirs."""
    wanted = tomllib.loads(_text(HERE.parent / "pyproject.toml"))["project"]["dependencies"]
    names = []
    while wanted:
        if (name := re.split(r"[^\w.-]", wanted.pop())[0]) not in names:
            names.append(name)
            wanted += [each for each in distribution(name).requires or () if ";" not in each]
    return sorted(names, key=str.lower)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


def _package(name: str) -> tuple[str, str]:
    package = distribution(name)
    files = [file for file in package.files or () if re.search(r"\.dist-info/.*(licen[cs]e|copying)", str(file), re.I)]
    named = str(package.metadata.json.get("license_expression") or package.metadata.json.get("license", ""))
    return f"{name} {package.version}", "\n\n".join([named, *(_text(Path(file.locate())) for file in files)])


def _python() -> tuple[str, str]:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    text = next((_text(place) for place in places if place.exists()), "https://docs.python.org/3/license.html")
    return f"Python {sys.version.split()[0]}", text


def _openssl(libraries: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Python's hashlib brings OpenSSL in, and no package of ours carries its notice."""
    if names := sorted({library.name for library in libraries if library.name.startswith(("libcrypto", "libssl"))}):
        notice = "Copyright The OpenSSL Project Authors. It is used under the Apache License 2.0: see Apache-2.0 below."
        yield f"OpenSSL ({', '.join(names)})", notice


def _system_libraries(libraries: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Debian and its relatives record each library's licence. Elsewhere the libraries are only named."""
    names = sorted({library.name for library in libraries if library.parts[1:2] in (("lib",), ("lib64",), ("usr",))})
    if names:
        yield "Libraries from the system that built this bundle", "\n".join(names)
    if names and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "-S", *(f"*/{name}" for name in names)], capture_output=True, text=True)
        for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _text(notice)
