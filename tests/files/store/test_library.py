import json
import subprocess
import sys
from pathlib import Path

import pytest

from tacmap.files.io import atomic
from tacmap.files.pictures.store import keep
from tacmap.files.store.library import Library, cover_entry, cover_for, figure_entry, weapon_entry
from tacmap.play.setup.editing import new_token
from tacmap.rules.api.registry import SYSTEMS, system_named
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.scene import Cover, Scene
from tacmap.schema import InputError, replace
from tacmap.text import render
from tests.playing import played


def loaded(folder):
    library = Library(folder)
    library.load()
    return library


def guard(name="Guard 3", **fields):
    return figure_entry(replace(new_token(name, "foes", "gurps"), **fields), "gurps")


@pytest.mark.parametrize("system", SYSTEMS)
def test_entries_and_portraits_last(tmp_path, system):
    pictures = {}
    token = replace(new_token("Guard 3", "foes", system), portrait=keep(pictures, b"face"), hex=(4, 4), id=9)
    wall = Cover(line=((0.0, 0.0), (1.0, 0.0)), height=2.0, protection=7.0)
    entries = (
        figure_entry(token, system),
        weapon_entry(generic_weapons(system)[1], system),
        cover_entry(wall, system, "Dyke"),
    )
    Library(tmp_path / "new").add(entries, {**pictures, "other": b"map"})
    library = loaded(tmp_path / "new")
    assert (library.entries, library.portraits, entries[0].item.name) == (entries, pictures, "Guard")
    assert cover_for(library.entries[2], system).protection == 7
    assert cover_for(library.entries[2], "other").protection is None


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_figure_is_saved_as_it_was_before_the_fight(system):
    sheet = {"weapons": [{"name": "Gun", "shots": 30, **({"damage": "2d pi"} if system == "gurps" else {})}]}
    tokens = [
        {"name": "A", "side": "players", "sheet": sheet},
        {"name": "B", "hex": [0, -2], "facing": 3, "sheet": sheet},
    ]
    before = played(system=system, tokens=tokens)[0].scene
    after = played(system=system, tokens=tokens, steps=[{"actor": "A", "action": "shoot", "target": "B"}] * 8)[0].scene
    assert after.tokens != before.tokens
    for old, new in zip(before.tokens, after.tokens, strict=True):
        status = system_named(system).status
        assert status(Scene(system), replace(figure_entry(new, system).item, id=old.id)) == status(Scene(system), old)


def test_saving_again_replaces_and_two_programs_lose_nothing(tmp_path):
    one, other = loaded(tmp_path), loaded(tmp_path)
    one.add([guard(), guard("Dog")], {})
    other.add([guard(minor=True), guard("Sniper")], {})
    one.remove([guard("Dog")])
    assert loaded(tmp_path).entries == (guard(minor=True), guard("Sniper"))


@pytest.mark.parametrize("damaged", [b"", b'{"version": 1, "entries": [', b"[]", b"{}", b"\xff\xfe\x00"])
def test_a_damaged_file_is_set_aside_every_time(tmp_path, damaged):
    for number in (1, 2):
        (tmp_path / "library.json").write_bytes(damaged)
        library = Library(tmp_path)
        library.add([guard()], {})
        assert (tmp_path / f"library-damaged-{number}.json").read_bytes() == damaged
        assert f"library-damaged-{number}.json" in render(library.troubles[0])
    assert (loaded(tmp_path).entries, loaded(tmp_path).troubles) == ((guard(),), [])


def test_one_bad_entry_does_not_cost_the_others(tmp_path):
    Library(tmp_path).add([guard(), guard("Dog")], {})
    stored = json.loads((tmp_path / "library.json").read_text())
    stored["entries"][0]["item"]["side"] = "aliens"
    (tmp_path / "library.json").write_text(json.dumps(stored))
    assert "aliens" in render(loaded(tmp_path).troubles[0])
    assert loaded(tmp_path).entries == (guard("Dog"),)
    assert json.loads((tmp_path / "library-damaged-1.json").read_text()) == stored


def test_a_newer_library_is_left_alone(tmp_path):
    (tmp_path / "library.json").write_text('{"version": 3, "shelves": []}')
    with pytest.raises(InputError, match="newer"):
        Library(tmp_path).add([guard()], {})
    left = {path.name: path.read_text() for path in tmp_path.iterdir() if path.name != ".library.json.lock"}
    assert left == {"library.json": '{"version": 3, "shelves": []}'}


@pytest.mark.parametrize("portraits", [[], ["Zm"]], ids=["missing", "cut short"])
def test_a_lost_portrait_is_told_and_the_old_file_is_kept(tmp_path, portraits):
    pictures = {}
    Library(tmp_path).add([guard(portrait=keep(pictures, b"face"))], pictures)
    damaged = json.dumps(json.loads((tmp_path / "library.json").read_text()) | {"portraits": portraits})
    (tmp_path / "library.json").write_text(damaged)
    library = loaded(tmp_path)
    assert library.entries == (guard(),) and "the portrait of “Guard” is lost" in render(library.troubles[0])
    assert (tmp_path / "library-damaged-1.json").read_text() == damaged
    assert loaded(tmp_path).troubles == []


_ADDER = """
import sys
from tacmap.files.store.library import Library, cover_entry
from tacmap.files.store.settings import home, load_settings, save_settings
from tacmap.scene import Cover
from tacmap.schema import replace

settings = load_settings()
print(flush=True)
sys.stdin.read()
for name in (f"{sys.argv[1]} {n}" for n in range(100)):
    Library(home()).add([cover_entry(Cover(line=((0.0, 0.0), (1.0, 0.0))), "gurps", name)], {})
    settings = replace(settings, templates={**settings.templates, name: "ST 10"})
    save_settings(settings)
"""


def test_two_running_copies_that_write_at_once_keep_every_entry_and_setting(tmp_path, monkeypatch):
    monkeypatch.setenv("TACMAP_HOME", str(tmp_path))
    how = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[3]}
    with (
        subprocess.Popen([sys.executable, "-c", _ADDER, "one"], **how) as one,
        subprocess.Popen([sys.executable, "-c", _ADDER, "other"], **how) as other,
    ):
        one.stdout.readline(), other.stdout.readline()
        one.stdin.close(), other.stdin.close()
    assert (one.returncode, other.returncode) == (0, 0)
    assert len(loaded(tmp_path).entries) == 200
    assert len(json.loads((tmp_path / "settings.json").read_text())["templates"]) == 200


def test_a_library_that_stays_locked_can_be_read_and_refuses_a_change(tmp_path, monkeypatch):
    monkeypatch.setattr(atomic, "_LOCK_WAIT_S", 0)
    Library(tmp_path).add([guard()], {})
    with atomic.locked(tmp_path / "library.json"):
        with pytest.raises(InputError, match="another running TacMap"):
            Library(tmp_path).add([guard("Dog")], {})
        assert loaded(tmp_path).entries == (guard(),)
