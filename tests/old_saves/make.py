"""Writes a sample of the present format version for each rule system: python -m tests.old_saves.make

Run it when VERSION goes up. The samples of a released version are never made again.
"""

import json
from pathlib import Path

from tacmap.assets import resource
from tacmap.files.format.document import VERSION
from tacmap.files.store.saves import load, load_whole, save
from tacmap.files.store.scenes import pack, unpack
from tacmap.play.run.session import Session
from tacmap.play.run.steps import result_json
from tacmap.play.state.campaign import ONE_SCENE
from tacmap.text import render
from tests.files.fights import DEMOS, in_mid_attack, with_pictures

FOLDER = Path(__file__).parent
_EVENING = ("sword-and-bow", "house-assault", "night-raid")
_RELEASED_FIELDS = {"hex", "facing", "posture", "conditions", "ammo", "hp", "wounds", "injury_total", "injuries"}
"""What version 1 printed of a token. Later releases may print more."""


def facts(encounter, pictures):
    """What a GM would miss, in terms that outlast the format."""
    scene, question = encounter.scene, Session(encounter).question
    tokens = result_json(encounter, [])["tokens"]
    found = {
        "tokens": {name: {key: each[key] for key in each.keys() & _RELEASED_FIELDS} for name, each in tokens.items()},
        "cover": [[each.name, each.points] for each in scene.cover],
        "ground": list(scene.ground.items()),
        "effects": [effect.kind for effect in scene.effects],
        "turn": [encounter.turn.round, encounter.turn.active],
        "log": [render(line.text) for line in encounter.log],
        "next_roll": question and question.purpose,
        "pictures": sorted(pictures),
    }
    return json.loads(json.dumps(found))


def scene_facts(path):
    """The name, floors, lights and melee weapons of each scene in a file."""
    encounter, _, campaign = load_whole(path, pictures := {})
    found = []
    for entry in campaign.scenes:
        scene = (unpack(entry.packed, pictures) if entry.packed else encounter).scene
        figures = {
            token.name: [token.level, bool(token.light), [mode.name for mode in token.sheets[scene.system].melee]]
            for token in scene.tokens
        }
        found.append([entry.name, scene.map.level_names, len(scene.map.stairs), len(scene.map.lights), figures])
    return json.loads(json.dumps(found))


def write_evening(path):
    """Saves a file of three scenes, with melee, floors and light."""
    first, *others = (load(resource("demos", f"{name}.json"), {})[0] for name in _EVENING)
    campaign = ONE_SCENE.renamed(1, _EVENING[0])
    for name, encounter in zip(_EVENING[1:], others, strict=True):
        campaign = campaign.added(name, pack(encounter))
    save(path, first, {}, campaign)
    path.with_suffix(".json").write_text(json.dumps(scene_facts(path)) + "\n")


if __name__ == "__main__":
    write_evening(FOLDER / f"v{VERSION}-evening.tacmap")
    for system in DEMOS:
        pictures = {}
        encounter, path = with_pictures(in_mid_attack(system), pictures), FOLDER / f"v{VERSION}-{system}.tacmap"
        save(path, encounter, pictures)
        path.with_suffix(".json").write_text(json.dumps(facts(encounter, pictures)) + "\n")
