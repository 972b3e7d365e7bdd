"""Files written by each release still hold all that they held, and play on as they did then."""

import json
import shutil
from pathlib import Path

import pytest

from tacmap.files.format.document import VERSION
from tests.old_saves import reading
from tests.old_saves.fights import FIGHTS

FOLDER = Path(__file__).parent
each_version = pytest.mark.parametrize("version", range(1, VERSION + 1))
each_fight = pytest.mark.parametrize("name", FIGHTS)


def sample(version, name):
    return FOLDER / f"v{version}" / "saves" / f"{name}.tacmap"


def recorded(path):
    return json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


@pytest.fixture
def home(version, tmp_path, monkeypatch):
    """A copy of the sample's folder of settings, library and autosaves, and what was recorded of it."""
    original = FOLDER / f"v{version}" / "home"
    monkeypatch.setenv("TACMAP_HOME", str(copy := shutil.copytree(original, tmp_path / "sample-home")))
    return copy, recorded(original)


@each_version
@each_fight
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_save_shows_what_it_showed_and_plays_on_as_it_did(version, name, saved_again, tmp_path):
    path = sample(version, name)
    expected = recorded(path)
    if saved_again:
        reading.run(path, "--save", path := tmp_path / "again.tacmap")
    played = expected.pop("played_on")
    assert reading.seen(*reading.opened(path)) == expected
    assert reading.played_on(*reading.opened(path), FIGHTS[name].next_steps, tmp_path) == played


@each_version
def test_every_autosaved_version_opens_with_its_pictures_and_the_last_plays_on(version, home, tmp_path):
    folder, expected = home
    versions = list(reading.autosaved(folder))
    assert [[listed, reading.seen(*state)] for listed, *state in versions] == expected["autosaves"]
    played = reading.played_on(*versions[0][1:], FIGHTS["gurps-guns"].next_steps, tmp_path)
    assert played == recorded(sample(version, "gurps-guns"))["played_on"]


@each_version
def test_the_library_keeps_every_entry(home):
    folder, expected = home
    assert reading.library_entries(folder) == expected["library"]


@each_version
def test_every_setting_is_kept(home):
    expected, found = home[1]["settings"], reading.settings()
    assert {key: found[key] for key in expected} == expected
