"""Two figures in reach of each other, with everything else left to each test."""

from tests.rules.gurps.range_day import step

SWORD = {"name": "Sword", "skill": 14, "damage": "sw+1 cut", "reach": "1", "parry": "0", "st": "10"}


def sword(**fields):
    return {**SWORD, **fields}


def fighter(*melee, token=None, **sheet):
    sheet = {"st": 12, "speed": 6, "melee": list(melee or [SWORD]), **sheet}
    return {"name": "A", "hex": [0, 0], "side": "players", "sheet": sheet, **(token or {})}


def foe(*melee, at=(0, -1), token=None, **sheet):
    sheet = {"st": 50, "hp": 200, "dodge": 9, "melee": list(melee), **sheet}
    return {"name": "B", "hex": list(at), "facing": 3, "sheet": sheet, **(token or {})}


def blow(answers=None, actor="A", action="strike", **fields):
    return step(action, actor, answers, target="B" if actor == "A" else "A", **fields)
