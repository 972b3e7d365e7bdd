"""A shooter, A, of Good skill, and a target, B, at Medium range. A plain shot needs -1."""

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.fudge.model.options import AttackOptions
from tests.playing import encounter_of, needs, run

PLAIN = -1


def gun(**fields):
    return {"name": "Gun", "skill": "Good", "odf": 3, "bands": [3, 10, 25, 50, 100], "rof": "3", **fields}


def shooter(weapon=None, sheet=None, **fields):
    sheet = {"weapons": [gun(**weapon or {})], **(sheet or {})}
    return {"name": "A", "hex": [0, 0], "side": "players", "sheet": sheet, **fields}


def target(yards=20, name="B", **fields):
    return {"name": name, "hex": [0, -yards], "facing": 3, **fields}


def wall(yards=20, height=1.2, half_width=2, **fields):
    """Just in front of a figure so many yards north."""
    near, far = 0.7 - yards, 0.55 - yards
    corners = [[-half_width, far], [half_width, far], [half_width, near], [-half_width, near]]
    return {"polygon": corners, "height": height, **fields}


def step(action, actor="A", **fields):
    return {"actor": actor, "action": action, **fields}


def shot(answers=None, **fields):
    """A miss, unless the answers say otherwise."""
    return step("shoot", **{"target": "B", **fields}, answers={"attack": -4, **(answers or {})})


def document(*steps, a=None, b=None, others=(), **fields):
    return {"system": "fudge", "tokens": [a or shooter(), b or target(), *others], "steps": steps, **fields}


def fight(*steps, **fields):
    return run(**document(*steps, **fields))


def last(*steps, **fields):
    return fight(*steps, **fields)["steps"][-1]


def need(*steps, **fields):
    """Of the last step's only attack roll."""
    (only,) = needs(last(*steps or [shot()], **fields), "attack")
    return only


def scene_of(**fields):
    return encounter_of(**document(**fields)).scene


def plan(options=None, targets=(2,), **fields):
    return plan_of(scene_of(**fields), Action(1, "shoot", AttackOptions(**options or {}), targets=targets))
