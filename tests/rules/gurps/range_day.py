"""A shooter and a target, with everything else left to each test."""

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.engine.dispatch import read_options
from tacmap.rules.gurps.system import SYSTEM
from tests.playing import encounter_of, played, run

GUN = {
    "name": "Gun",
    "skill": 14,
    "damage": "2d+2 pi",
    "acc": "2",
    "range": "150/1850",
    "rof": "3",
    "shots": "30(3)",
    "rcl": "2",
}
BOMB = {"name": "Bomb", "kind": "grenade", "damage": "5d cr ex", "range": "60", "rof": "1", "shots": "", "acc": "0"}
TOUGH = {"st": 200, "hp": 200, "dodge": 9}
QUIET = {"defense": "none", "attack": 9, "knockdown": 3, "balance": 3, "death": 3, "consciousness": 3, "will": 3}


def shooter(sheet=None, token=None, **weapon):
    return {
        "name": "A",
        "hex": [0, 0],
        "side": "players",
        "sheet": {**(sheet or {}), "weapons": [{**GUN, **weapon}]},
        **(token or {}),
    }


def figure(name="B", at=(0, -10), token=None, **sheet):
    return {"name": name, "hex": list(at), "facing": 3, "sheet": {**TOUGH, **sheet}, **(token or {})}


def step(action, actor="A", answers=None, **fields):
    return {"actor": actor, "action": action, "answers": {**QUIET, **(answers or {})}, **fields}


def shot(answers=None, **fields):
    return step("shoot", answers=answers, **({} if "at" in fields else {"target": "B"}) | fields)


def wall(y=-9.4, height=1, protection=50, **fields):
    return {"line": [[-3, y], [3, y]], "height": height, "protection": protection, **fields}


def fight(tokens, *steps, **more):
    """The last step's result, and the tokens after it."""
    result = run(tokens=tokens, steps=steps, **more)
    assert not any(each["refused"] for each in result["steps"][:-1]), [each["refused"] for each in result["steps"]]
    return result["steps"][-1], result["tokens"]


def scene_after(tokens, *steps, **more):
    encounter, outcomes = played(tokens=tokens, steps=steps, **more)
    assert not any(each.refusal for each in outcomes)
    return encounter.scene


def planned(tokens, kind="shoot", options=None, targets=(2,), hexes=(), **more):
    scene = encounter_of(tokens=tokens, **more).scene
    return plan_of(
        scene, Action(1, kind, read_options(SYSTEM.actions, kind, options or {}), None, () if hexes else targets, hexes)
    )
