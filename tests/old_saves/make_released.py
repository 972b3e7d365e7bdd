"""Writes the fuller samples of a format version, and what its release made of them, into tests/old_saves/v<VERSION>.

Copy this folder's scripts into a checkout of the release, and run `python -m tests.old_saves.make_released` there.
Version 1's were written by commit 0b21347. The samples of a released version are never made again.
"""

import json
import os
import tempfile
from pathlib import Path
from random import Random

import numpy as np

from tacmap.assets import resource
from tacmap.files.format.document import VERSION
from tacmap.files.store.autosaves import Autosaves, Snapshot
from tacmap.files.store.library import Library, cover_entry, figure_entry, weapon_entry
from tacmap.files.store.saves import load, save
from tacmap.files.store.settings import Settings, save_settings
from tacmap.files.store.versions import Origin
from tacmap.geometry.mask import CELLS_A_YARD, Mask
from tacmap.play.run.session import Session
from tacmap.schema import replace
from tacmap.text import t
from tests.files.fights import with_pictures
from tests.old_saves import reading
from tests.old_saves.fights import FIGHTS

FOLDER = Path(__file__).parent / f"v{VERSION}"
SETTINGS = Settings(
    theme="light",
    language="zh_CN",
    player_language="en",
    scrolling="zooms",
    unit="m",
    recent=("fights/yard.tacmap", "fights/仓库.tacmap"),
    import_folder="characters",
    layout={"window": "AdnQyw=="},
    templates={"gurps": "Guard 12 Carbine", "fudge": "Thug Fair", "inquisitor": "Cultist 45"},
    welcomed=True,
)


def armed(encounter):
    """With each named weapon's statistics filled in from the system's list."""
    listed = {
        each["name"]: each for each in json.loads(resource("weapons", f"{encounter['system']}.json").read_bytes())
    }
    encounter = reading.plain(encounter)
    for sheet in (token["sheet"] for token in encounter["tokens"]):
        sheet["weapons"] = [listed[w] if isinstance(w, str) else listed[w[0]] | w[1] for w in sheet["weapons"]]
    return encounter


def fought(fight, scratch):
    """The fight after its steps and then with its attack in hand, and its pictures."""
    document, pictures = armed(fight.encounter), {}
    (typed := scratch / "typed.json").write_text(json.dumps(document | {"steps": []}))
    start = with_pictures(load(typed, {})[0], pictures)
    if start.scene.knowledge.fog == "manual":
        cells = np.ones((24 * CELLS_A_YARD, 28 * CELLS_A_YARD), dtype=bool)
        start = replace(start, scene=start.scene.with_knowledge(revealed=Mask.of(cells, (-128, -128))))
    save(path := scratch / "start.tacmap", start, pictures)
    played = reading.run(reading.with_steps(path, document["steps"], scratch / "steps.tacmap"), "--save", path)
    assert not any(step["refused"] for step in played["steps"]), [step["refused"] for step in played["steps"]]
    encounter, (attack,) = load(reading.with_steps(path, [fight.in_hand], scratch / "attack.tacmap"), {})
    switches = replace(encounter.scene.switches, own_dice=("players", "foes"))
    session = Session(replace(encounter, scene=replace(encounter.scene, switches=switches)), Random(1))
    session.declare(attack.action)
    while session.question.purpose != "attack":
        session.roll()
    session.roll(fight.first_roll)
    assert session.under_way
    return start, session.encounter, pictures


def record(path, facts):
    """One line for each fact, so that a difference can be found."""
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in facts.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main(scratch):
    home = FOLDER / "home"
    os.environ["TACMAP_HOME"] = str(home)
    (FOLDER / "saves").mkdir(parents=True)
    for name, fight in FIGHTS.items():
        start, encounter, pictures = fought(fight, scratch)
        save(path := FOLDER / "saves" / f"{name}.tacmap", encounter, pictures)
        played = reading.played_on(*reading.opened(path), fight.next_steps, scratch)
        record(path.with_suffix(".json"), reading.seen(*reading.opened(path)) | {"played_on": played})
        scene, ash = encounter.scene, encounter.scene.named("Ash")
        if name != "gurps-lasting":
            weapon = weapon_entry(ash.sheets[scene.system].weapons[1], scene.system)._replace(origin="arms.csv")
            figures = [figure_entry(each, scene.system) for each in (ash, scene.named("Kit"))]
            Library(home).add([*figures, weapon, cover_entry(scene.cover[2], scene.system, "Garden wall")], pictures)
        if name == "gurps-guns":
            earlier = with_pictures(start, pictures, shade=90)
            for state, label in ((earlier, t("history.opened", "Opened")), (encounter, t("history.import", "Import"))):
                snapshot = Snapshot("sample", state, Origin("Yard"), label, state is encounter)
                Autosaves(home / "autosaves").write(snapshot, pictures)
    save_settings(SETTINGS)
    versions = [[listed, reading.seen(*state)] for listed, *state in reading.autosaved(home)]
    facts = {"autosaves": versions, "library": reading.library_entries(home), "settings": reading.settings()}
    record(FOLDER / "home.json", facts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
