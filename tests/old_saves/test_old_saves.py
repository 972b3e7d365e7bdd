import json

import pytest

from tacmap.files.format import migrations
from tacmap.files.format.document import VERSION
from tacmap.files.store.saves import load, save
from tacmap.schema import InputError
from tests.files.fights import DEMOS, zipped
from tests.old_saves.make import FOLDER, facts, scene_facts


@pytest.mark.parametrize("system", DEMOS)
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_save_of_every_version_opens_whole_and_saves_again(version, system, tmp_path):
    sample, pictures = FOLDER / f"v{version}-{system}.tacmap", {}
    encounter = load(sample, pictures)[0]
    expected = json.loads(sample.with_suffix(".json").read_text())
    assert expected["log"] and expected["next_roll"]
    assert facts(encounter, pictures) == expected
    save(tmp_path / "again.tacmap", encounter, pictures)
    assert load(tmp_path / "again.tacmap", {})[0] == encounter


def test_a_newer_format_is_refused_before_its_keys_are(tmp_path):
    with pytest.raises(InputError, match="newer TacMap"):
        load(zipped(tmp_path / "new.tacmap", {"version": VERSION + 1, "holograms": []}), {})


def test_every_earlier_version_has_a_migration():
    assert set(migrations.MIGRATIONS) == set(range(1, VERSION))


@pytest.mark.parametrize("version", range(2, VERSION + 1))
def test_a_file_of_several_scenes_keeps_their_floors_lights_and_melee_weapons(version):
    sample = FOLDER / f"v{version}-evening.tacmap"
    assert scene_facts(sample) == json.loads(sample.with_suffix(".json").read_text())
