# PyInstaller's recipe, run by bundle.py. The Windows branch has been run only under Wine, and the macOS one never.
import os
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

from tacmap import __version__


def is_system_library(entry):
    name, source, _ = entry
    return name.startswith("lib") and "python" not in source and source.startswith(("/lib", "/usr/lib"))


root = Path(SPECPATH).parent
icon = os.environ.get("TACMAP_ICON")
# Rule systems and heavy parts are imported by name when first used, so every module is listed.
modules = [".".join(file.relative_to(root).with_suffix("").parts) for file in (root / "tacmap").rglob("[!_]*.py")]

analysis = Analysis(
    [str(root / "tacmap" / "__main__.py")],
    pathex=[str(root)],
    datas=[(str(root / "resources"), "tacmap/resources"), (str(root / "docs"), "tacmap/docs")],
    hiddenimports=modules,
    excludes=["PySide6.QtNetwork", "tkinter", "readline", "ssl", "_ssl", "setuptools", "pytest", "hypothesis", "mypy"],
)
# Qt's plug-ins for embedded screens, GTK and remote displays would each bring in more libraries.
unwanted = ("eglfs", "egldevice", "linuxfb", "minimalegl", "vkkhr", "qvnc", "qgtk", "tuio", "qpdf", "qt6network")
unwanted += ("opengl32sw",)  # Mesa's software OpenGL for Windows: 20 MB, and TacMap draws without OpenGL.
for files in (analysis.binaries, analysis.datas):
    files[:] = [each for each in files if not any(word in each[0].lower() for word in unwanted)]
if sys.platform == "linux":
    system = [each for each in analysis.binaries if is_system_library(each)]
    own = [each[1] for each in analysis.binaries if each not in system and each[2] != "SYMLINK"]
    needed = {Path(name).name for source in own for name, _ in get_imports(source)}
    analysis.binaries[:] = [each for each in analysis.binaries if each not in system or each[0] in needed]
Path(workpath, "sources.txt").write_text("\n".join(source for _, source, _ in analysis.binaries), encoding="utf-8")
archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


programs = [program("tacmap", console=sys.platform != "darwin")]
if sys.platform == "win32":  # One program cannot both print to a terminal and start without one.
    programs.append(program("tacmap-window", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="tacmap")

if sys.platform == "darwin":
    kind = "org.tacmap.encounter"
    BUNDLE(
        folder,
        name="TacMap.app",
        icon=icon,
        version=__version__,
        bundle_identifier="org.tacmap.TacMap",
        info_plist={
            "LSMinimumSystemVersion": "14.0",  # What the wheels of Qt and numpy are built for.
            "NSHighResolutionCapable": True,
            "CFBundleLocalizations": ["en", "zh-Hans"],
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "TacMap encounter", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [kind]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": kind,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["tacmap"]},
                }
            ],
        },
    )
