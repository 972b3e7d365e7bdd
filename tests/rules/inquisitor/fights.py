"""Small Inquisitor fights. Ash stands at the origin facing north, and Bo is tough enough to stay in the fight."""

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.inquisitor.system import SYSTEM
from tests.playing import encounter_of, played, run

RIFLE = {
    "name": "Rifle",
    "type": "basic",
    "range": "C",
    "mode": "single, semi(4), full(10)",
    "damage": "2D6+2",
    "shots": 30,
}
FLAMER = {"name": "Flamer", "type": "basic", "range": 25, "mode": "flame", "damage": "2D6", "shots": 6}
LAUNCHER = {"name": "Launcher", "type": "basic", "range": "C", "damage": "D10", "area": 3, "blast": 4}
GRENADE = {**LAUNCHER, "name": "Grenade", "type": "grenade", "range": "F", "weight": 10, "shots": 3}
KNIFE = {"name": "Knife", "type": "thrown", "range": "F", "damage": "D6", "weight": 10, "shots": 2}
QUIET = {"attack": 99, "nerve": 1, "location": 10}


def ash(weapon=RIFLE, token=(), **sheet):
    return {
        "name": "Ash",
        "hex": [0, 0],
        "side": "players",
        **dict(token),
        "sheet": {"bs": 60, "weapons": [weapon], **sheet},
    }


def bo(at=(0, -5), name="Bo", token=(), **sheet):
    return {"name": name, "hex": at, "facing": 3, **dict(token), "sheet": {"t": 200, **sheet}}


def wall(y, height=1, **more):
    return {"line": [[-30, y], [30, y]], "height": height, "protection": 8, **more}


def step(action="shoot", answers=(), actor="Ash", **fields):
    if action in ("shoot", "aim") and not {"at", "target"} & fields.keys():
        fields["target"] = "Bo"
    return {"actor": actor, "action": action, "answers": {**QUIET, **dict(answers)}, **fields}


def then(*arguments, **fields):
    return step(*arguments, same_turn=True, **fields)


def fight(tokens, *steps, optional=(), **more):
    """The last step's result, with the final tokens under their names and every step under `steps`."""
    result = run(system="inquisitor", tokens=tokens, steps=steps, switches={"optional": optional}, **more)
    return {**result["steps"][-1], **result["tokens"], "steps": result["steps"]}


def after(tokens, *steps, **more):
    return played(system="inquisitor", tokens=tokens, steps=steps, **more)[0]


def scene_of(tokens, **more):
    return encounter_of(system="inquisitor", tokens=tokens, **more).scene


def plan(scene, kind="shoot", targets=(2,), hexes=(), **options):
    return plan_of(scene, Action(1, kind, SYSTEM.actions[kind].options(**options), targets=targets, hexes=hexes))


def drag(scene, targets=(), hexes=()):
    return SYSTEM.draft(scene, Gesture(1, None, targets, hexes))
