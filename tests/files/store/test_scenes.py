"""Files and autosaves that hold several scenes."""

import json
import os
import zipfile
from datetime import UTC, datetime

import pytest

from tacmap.cli import main
from tacmap.files.store.autosaves import Autosaves, Snapshot
from tacmap.files.store.saves import load_whole, save
from tacmap.files.store.scenes import pack, unpack
from tacmap.files.store.versions import Origin
from tacmap.play.state.campaign import ONE_SCENE
from tacmap.schema import InputError
from tests.files.fights import EDIT, squad, with_pictures, zipped


@pytest.fixture
def evening(tmp_path):
    """A saved file whose second scene has pictures of its own."""
    pictures = {}
    campaign = ONE_SCENE.added("地窖", pack(with_pictures(squad(3), pictures)))._replace(shown_id=2)
    save(tmp_path / "evening.tacmap", squad(1), pictures, campaign)
    return tmp_path / "evening.tacmap", campaign, pictures


def test_a_save_holds_every_scene_and_its_top_level_is_the_open_one(evening):
    path, campaign, pictures = evening
    found = {}
    assert load_whole(path, found) == (squad(1), (), campaign)
    assert found == pictures
    assert unpack(campaign.packed[0], found) == with_pictures(squad(3), {})
    with zipfile.ZipFile(path) as archive:
        assert len(json.loads(archive.read("encounter.json"))["tokens"]) == 1


def test_run_with_save_keeps_the_other_scenes(evening, tmp_path):
    assert main(["run", str(evening[0]), "--save", str(tmp_path / "after.tacmap")]) == 0
    assert load_whole(tmp_path / "after.tacmap", {}).campaign == evening[1]


TWO = [{"id": 1}, {"id": 2, "file": "scenes/a.json"}]


@pytest.mark.parametrize(
    ("listed", "scene", "cause"),
    [
        ({"scenes": TWO, "open": 1, "shown": 5}, "{}", "no scene has the id 5"),
        ({"scenes": TWO, "open": 2, "shown": 1}, "{}", "names a file"),
        ({"scenes": [*TWO, TWO[1]], "open": 1, "shown": 1}, "{}", "same id"),
        ({"scenes": TWO, "open": 1, "shown": 1}, None, "a.json.*missing"),
        ({"scenes": TWO, "open": 1, "shown": 1}, '{"darkness": 99}', "a.json.*darkness"),
        ({"scenes": TWO, "open": 1, "shown": 1}, '{"map": "secret.png"}', "another file"),
        (None, "{}", "scenes.json.*missing"),
    ],
)
def test_a_bad_list_or_scene_is_refused_with_its_cause(tmp_path, listed, scene, cause):
    members = {"scenes.json": listed and json.dumps(listed), "scenes/a.json": scene}
    zipped(tmp_path / "bad.tacmap", {}, **{name: text for name, text in members.items() if text})
    with pytest.raises(InputError, match=cause):
        load_whole(tmp_path / "bad.tacmap", {})


def test_versions_share_a_scene_that_is_not_open_and_keep_its_pictures(evening, tmp_path):
    _, campaign, pictures = evening
    store = Autosaves(tmp_path / "auto")
    store.write(Snapshot("one", squad(1), Origin(), EDIT, True, campaign), pictures)
    shared = [*store.folder.glob("*/*")]
    for file in shared:
        os.utime(file, (1, 1))
    version = store.write(Snapshot("one", squad(2), Origin(), EDIT, True, campaign), pictures)
    store.thin(datetime.now(UTC))
    assert [file.stat().st_mtime for file in shared] == [1, 1, 1]
    found = {}
    assert (store.read(version, found), store.read_campaign(version, found)) == (squad(2), (campaign, ()))


def test_a_damaged_autosaved_scene_is_taken_from_the_file_or_else_named(evening, tmp_path):
    path, campaign, pictures = evening
    store = Autosaves(tmp_path / "auto")
    version = store.write(Snapshot("one", squad(1), Origin(path=str(path)), EDIT, True, campaign), pictures)
    next(store.folder.glob("scenes/*")).write_bytes(b"{}")
    assert store.read_campaign(version, pictures) == (campaign, ())
    path.unlink()
    assert store.read_campaign(version, pictures) == (ONE_SCENE, (campaign.entry(2).title,))
