"""Writes a sample of the present format version for each rule system: python -m tests.old_saves.make

Run it when VERSION goes up. The samples of a released version are never made again.
"""

import json
from pathlib import Path

from tacmap.files.format.document import VERSION
from tacmap.files.store.saves import save
from tacmap.play.run.session import Session
from tacmap.play.run.steps import result_json
from tacmap.text import render
from tests.files.fights import DEMOS, in_mid_attack, with_pictures

FOLDER = Path(__file__).parent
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


if __name__ == "__main__":
    for system in DEMOS:
        pictures = {}
        encounter, path = with_pictures(in_mid_attack(system), pictures), FOLDER / f"v{VERSION}-{system}.tacmap"
        save(path, encounter, pictures)
        path.with_suffix(".json").write_text(json.dumps(facts(encounter, pictures)) + "\n")
