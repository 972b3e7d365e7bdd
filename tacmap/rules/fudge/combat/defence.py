"""Dodging and parrying."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.model.ladder import rung
from tacmap.rules.fudge.model.sheet import with_fields
from tacmap.rules.fudge.ranged.setup import Shot
from tacmap.rules.fudge.rolls import FOUR_DF, chance_of
from tacmap.scene import Token
from tacmap.schema import Choice
from tacmap.text import t

_DEFENCES = {
    "dodge": t("fudge.dodge", "Dodge"),
    "parry": t("fudge.parry", "Parry"),
    "none": t("fudge.no_defence", "No defence"),
}


def declare_defence(resolution: Resolution, shot: Shot) -> str:
    """Asks for the target's defence, and returns "dodge", "parry" or "none".

    It is declared before the attack is rolled, since a poor defence makes a hit worse.
    """
    if shot.target is None:
        return "none"
    ways = [*shot.defences, "none"]
    defence = resolution.choose(
        "defense",
        [Choice(way, _DEFENCES[way]) for way in ways],
        t("fudge.choose.defence", "{who}: defence", who=shot.target.ref),
        by=shot.target,
        default=ways[0],
        instead={way: "none" for way in _DEFENCES if way not in ways},
    )
    if defence != "none":
        resolution.put(with_fields(resolution.token(shot.target.id), aim=None))
    elif shot.defences:
        resolution.log_gm(t("fudge.undefended", "{who} does not defend.", who=shot.target.ref))
    return defence


def roll_defence(resolution: Resolution, target: Token, defence: str, level: int, attack_result: int) -> int:
    """Rolls and logs a dodge or parry, and returns its result on the trait ladder."""
    need, way = attack_result - level, _DEFENCES[defence]
    label = t("fudge.roll.defence", "{who}: {defence}", who=target.ref, defence=way)
    roll = resolution.roll("dodge", FOUR_DF, label, by=target, on=target, need=need, chance=chance_of(need))
    resolution.log_gm(
        t(
            "fudge.defends",
            "{defence}: {trait} rolls {roll:+}, which is {result}.",
            defence=way,
            trait=rung(level),
            roll=roll,
            result=rung(level + roll),
        )
    )
    return level + roll
