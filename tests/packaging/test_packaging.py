"""The parts of packaging/ that need no build. `.ci/run` builds and starts the wheel and the bundle."""

import configparser
import importlib
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest.mock import Mock

import pytest
from PySide6.QtGui import QImage

PACKAGING = Path(__file__).parents[2] / "packaging"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    return importlib.import_module


@pytest.fixture
def bootstrap(script, tmp_path, monkeypatch):
    """On a copy of the recipe, with its commands recorded in place of being run."""
    module = script("bootstrap")
    shutil.copy(PACKAGING.parent / "pyproject.toml", tmp_path)
    monkeypatch.setattr(module, "CONSTRAINTS", Path(shutil.copy(module.CONSTRAINTS, tmp_path)))
    monkeypatch.setattr(module, "ROOT", tmp_path)
    monkeypatch.setattr(module, "VENV", tmp_path)
    monkeypatch.setattr(module, "ran", [], raising=False)
    monkeypatch.setattr(module, "succeeds", lambda *command: module.ran.append(command) or True)
    return module


def test_it_installs_again_only_when_the_recipe_changes(bootstrap):
    for extra in ("dev", "dev"):
        bootstrap.install_project(extra)
    assert len(bootstrap.ran) == 1
    bootstrap.CONSTRAINTS.write_text("numpy==2.0.0")
    bootstrap.install_project("dev")
    assert len(bootstrap.ran) == 2


def test_pins_that_this_python_cannot_meet_are_dropped(bootstrap, monkeypatch):
    monkeypatch.setattr(
        bootstrap, "succeeds", lambda *words: bootstrap.ran.append(words) or "--constraint" not in words
    )
    bootstrap.install_project("")
    assert ["--constraint" in command for command in bootstrap.ran] == [True, False]


@pytest.mark.skipif(sys.platform != "linux", reason="Debian's packages")
def test_a_user_who_may_not_install_libraries_gets_the_command(bootstrap, monkeypatch, capsys):
    monkeypatch.setattr(bootstrap, "loads", lambda library: library != "libEGL.so.1")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    bootstrap.install_system_packages()
    assert "sudo apt-get install -y --no-install-recommends libegl1" in capsys.readouterr().out
    assert not bootstrap.ran


def test_an_old_python_is_told_so(bootstrap, monkeypatch):
    monkeypatch.setattr(bootstrap, "OLDEST_PYTHON", (99, 0))
    with pytest.raises(SystemExit, match="needs Python"):
        bootstrap.main(["demo"])


def test_every_dependency_is_pinned_by_version_alone():
    def key(name):
        return re.split(r"[^\w-]", name)[0].lower().replace("_", "-")

    project = tomllib.loads((PACKAGING.parent / "pyproject.toml").read_text())["project"]
    wanted = [
        *project["dependencies"],
        *(name for extra in project["optional-dependencies"].values() for name in extra),
    ]
    pins = [line for line in (PACKAGING / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w-]+==[\w.]+", pin) for pin in pins)
    assert set(map(key, wanted)) <= set(map(key, pins))


def test_the_notices_hold_each_library_s_licence(script):
    text = script("notices").third_party_notices([])
    for words in ("numpy 2", "shiboken6", "GEOS", "Python 3", "GNU LESSER GENERAL PUBLIC LICENSE", "Redistribution"):
        assert words in text
    for name in ("charset-normalizer", "filelock"):
        section = text.partition(f"\n{name} ")[2].split("=" * 78)[1]
        assert "Permission is hereby granted" in section


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_the_icon_is_drawn_for_each_system(script, qapp, tmp_path, system):
    suffix, pixels = script("bundle").ICON_FORMATS[system]
    icon = QImage(str(script("bundle").draw_icon(tmp_path / f"icon.{suffix}", pixels)))
    assert icon.width() == pixels and icon.pixelColor(pixels // 2, pixels // 2).alpha() == 255


@pytest.mark.skipif(sys.platform != "linux", reason="a Linux desktop")
def test_the_menu_entry_and_file_association_are_added_and_removed(script, tmp_path):
    (bundle := tmp_path / "my games 100%").mkdir()
    script("bundle").furnish(bundle, [])
    data = tmp_path / "data"
    environment = {**os.environ, "XDG_DATA_HOME": str(data)}
    subprocess.run([bundle / "install.sh"], check=True, env=environment)
    entry = configparser.RawConfigParser()
    entry.read(data / "applications" / "tacmap.desktop", encoding="utf-8")
    assert entry["Desktop Entry"]["Exec"] == f'"{bundle}%/tacmap" %f'
    kind = entry["Desktop Entry"]["MimeType"].rstrip(";")
    assert f'type="{kind}"' in (data / "mime" / "packages" / "tacmap.xml").read_text(encoding="utf-8")
    subprocess.run([bundle / "install.sh", "--remove"], check=True, env=environment)
    assert not list(data.rglob("tacmap.*"))


def test_openssl_has_its_notice_and_licence(script):
    text = script("notices").third_party_notices([Path("libcrypto-3-x64.dll")])
    assert "OpenSSL (libcrypto-3-x64.dll)" in text and "Version 2.0, January 2004" in text


def recipe_for(system, libraries, monkeypatch, folder):
    """Runs tacmap.spec as if on a system where PyInstaller found those libraries, and returns PyInstaller's steps."""
    steps = {name: Mock() for name in ("Analysis", "PYZ", "EXE", "COLLECT", "BUNDLE")}
    steps["Analysis"].return_value = Mock(binaries=[(name, name, "BINARY") for name in libraries], datas=[])
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "PyInstaller.depend.bindepend", Mock())
        patch.setattr(sys, "platform", system)
        runpy.run_path(str(PACKAGING / "tacmap.spec"), {**steps, "SPECPATH": PACKAGING, "workpath": folder})
    return steps


def test_the_windows_bundle_leaves_mesa_out(monkeypatch, tmp_path):
    steps = recipe_for("win32", ["PySide6/opengl32sw.dll", "PySide6/Qt6Gui.dll"], monkeypatch, tmp_path)
    *_programs, libraries, _data = steps["COLLECT"].call_args.args
    assert [name for name, *_ in libraries] == ["PySide6/Qt6Gui.dll"]


def test_the_macos_app_and_the_manual_name_the_oldest_system(monkeypatch, tmp_path):
    about = recipe_for("darwin", [], monkeypatch, tmp_path)["BUNDLE"].call_args.kwargs["info_plist"]
    assert about["LSMinimumSystemVersion"] == "14.0"
    assert "macOS 14 or newer" in (PACKAGING.parent / "docs" / "building.md").read_text(encoding="utf-8")


def test_the_installer_is_told_to_remove_the_last_version_s_libraries():
    section = (PACKAGING / "tacmap.iss").read_text(encoding="utf-8").partition("[InstallDelete]")[2].partition("\n[")[0]
    assert r'Type: filesandordirs; Name: "{app}\_internal"' in section


def test_wine_gets_every_dependency_and_tests_that_exist(script):
    project = tomllib.loads((PACKAGING.parent / "pyproject.toml").read_text())["project"]
    assert {*project["dependencies"], "pytest", "pyinstaller"} <= set(script("wine_setup").requirements())
    assert [name for name in script("wine").QUICK_TESTS if not (PACKAGING.parent / name).exists()] == []


@pytest.mark.skipif(sys.platform != "linux", reason="Wine is set up on Linux")
def test_wine_says_when_micromamba_is_missing(script, monkeypatch, tmp_path):
    monkeypatch.setattr(script("wine_setup"), "PYTHON", tmp_path / "python.exe")
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(SystemExit, match="micromamba is not on the path"):
        script("wine").main(["quick"])
