"""Dodging and parrying."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.combat.incoming import Incoming
from tacmap.rules.fudge.harm.formula import is_out, wound_penalty
from tacmap.rules.fudge.model.ladder import level_of, rung
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields
from tacmap.rules.fudge.rolls import FOUR_DF, chance_of
from tacmap.scene import Token
from tacmap.schema import Choice
from tacmap.text import t

_DEFENCES = {
    "dodge": t("fudge.dodge", "Dodge"),
    "parry": t("fudge.parry", "Parry"),
    "none": t("fudge.no_defence", "No defence"),
}


def open_defences(target: Token) -> dict[str, int]:
    """Returns the level of each defence that a figure may use against an attack that can be opposed, best first."""
    sheet = sheet_of(target)
    if is_out(target):
        return {}
    traits = {"dodge": None if target.has("evading", "immobile") else sheet.dodge, "parry": sheet.parry}
    levels = {key: level_of(trait) + wound_penalty(target) for key, trait in traits.items() if trait is not None}
    return dict(sorted(levels.items(), key=lambda item: -item[1]))


def declare_defence(resolution: Resolution, incoming: Incoming) -> str:
    """Asks for the target's defence, and returns "dodge", "parry" or "none".

    It is declared before the attack is rolled, since a poor defence makes a hit worse.
    """
    ways = [*incoming.defences, "none"]
    defence = resolution.choose(
        "defense",
        [Choice(way, _DEFENCES[way]) for way in ways],
        t("fudge.choose.defence", "{who}: defence", who=incoming.target.ref),
        by=incoming.target,
        default=ways[0],
        instead={way: "none" for way in _DEFENCES if way not in ways},
    )
    if defence != "none":
        resolution.put(with_fields(resolution.token(incoming.target.id), aim=None))
    elif incoming.defences:
        resolution.log_gm(t("fudge.undefended", "{who} does not defend.", who=incoming.target.ref))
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
