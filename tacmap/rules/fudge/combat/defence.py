"""Dodging and parrying."""

from tacmap.rules.engine.modifiers import total
from tacmap.rules.engine.resolution import Fate, Resolution
from tacmap.rules.fudge.combat.incoming import Defences, Incoming
from tacmap.rules.fudge.harm.formula import is_out, wound_lines
from tacmap.rules.fudge.model.ladder import level_of, rung
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields
from tacmap.rules.fudge.rolls import roll_4df, to_match, trait_line
from tacmap.scene import Token
from tacmap.schema import Choice
from tacmap.text import t

DEFENCES = {
    "dodge": t("fudge.dodge", "Dodge"),
    "parry": t("fudge.parry", "Parry"),
    "shield": t("fudge.sheet.shield", "Shield"),
    "none": t("fudge.no_defence", "No defence"),
}
AVOIDED: dict[str, Fate] = {"dodge": "dodged", "parry": "parried", "shield": "blocked"}


def best_first(defences: Defences) -> Defences:
    return dict(sorted(defences.items(), key=lambda item: -total(item[1])))


def open_defences(target: Token) -> Defences:
    """Returns each defence that a figure may use against a throw or a shot that can be opposed, best first."""
    sheet = sheet_of(target)
    if is_out(target):
        return {}
    traits = {"dodge": None if target.has("evading", "immobile") else sheet.dodge, "parry": sheet.parry}
    return best_first(
        {
            key: (trait_line(DEFENCES[key], level_of(trait)), *wound_lines(target))
            for key, trait in traits.items()
            if trait is not None
        }
    )


def declare_defence(resolution: Resolution, incoming: Incoming) -> str:
    """Asks for the target's defence, and returns its key in `DEFENCES`.

    It is declared before the attack is rolled, since a poor defence makes a hit worse.
    """
    ways = [*incoming.defences, "none"]
    defence = resolution.choose(
        "defense",
        [Choice(way, DEFENCES[way]) for way in ways],
        t("fudge.choose.defence", "{who}: defence", who=incoming.target.ref),
        by=incoming.target,
        default=ways[0],
        instead={way: "none" for way in DEFENCES if way not in ways},
        needs=incoming.defences,
    )
    if defence != "none":
        resolution.put(with_fields(resolution.token(incoming.target.id), aim=None))
    elif incoming.defences:
        resolution.log_gm(t("fudge.undefended", "{who} does not defend.", who=incoming.target.ref))
    return defence


def roll_defence(resolution: Resolution, incoming: Incoming, defence: str, attack_result: int) -> int:
    """Rolls and logs a dodge or parry of a throw or a shot, and returns its result on the trait ladder."""
    target, way = incoming.target, DEFENCES[defence]
    lines = (*incoming.defences[defence], *resolution.gm_modifier("dodge", target))
    label, level = t("fudge.roll.defence", "{who}: {defence}", who=target.ref, defence=way), total(lines)
    roll = roll_4df(resolution, "dodge", label, (*lines, to_match(attack_result)), by=target, on=target)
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
