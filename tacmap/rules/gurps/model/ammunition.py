"""Loads of ammunition, such as hollow-points, and what each does to a weapon's damage and range."""

import re
from typing import Annotated, Literal, NamedTuple

from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.schema import Field, InputError, Record, replace
from tacmap.text import Text, t

Load = Literal["standard", "hollow_point", "armour_piercing", "sabot", "bodkin"]

LOADS: dict[str, Text] = {
    "standard": t("gurps.load.standard", "Standard"),
    "hollow_point": t("gurps.load.hollow_point", "Hollow-point"),
    "armour_piercing": t("gurps.load.armour_piercing", "Armour-piercing"),
    "sabot": t("gurps.load.sabot", "Discarding sabot"),
    "bodkin": t("gurps.load.bodkin", "Bodkin point"),
}
_LADDER = ("pi-", "pi", "pi+", "pi++")
_GUNS, _BOWS = ("firearm", "revolver"), ("bow", "crossbow")
_SPELLINGS = {"hp": "hollow_point", "ap": "armour_piercing", "aphc": "armour_piercing", "apds": "sabot"}


class Spare(Record, frozen=True):
    """The rounds of one load that are carried outside the weapon."""

    load: Load = "standard"
    rounds: Annotated[int, Field(low=0)] = 0


class LoadRule(NamedTuple):
    """One row of the table of loads."""

    kinds: tuple[str, ...]
    """The kinds of weapon that take it."""
    types: tuple[str, ...]
    """The damage types that it is made for."""
    from_tl: int
    divisor: float
    steps: int = 0
    """How far it moves piercing damage from small towards huge."""
    per_die: int = 0
    range_times: float = 1


RULES: dict[str, LoadRule] = {
    "hollow_point": LoadRule(_GUNS, _LADDER[:-1], 6, 0.5, steps=1),
    "armour_piercing": LoadRule(_GUNS, _LADDER, 7, 2, steps=-1),
    "sabot": LoadRule(_GUNS, _LADDER, 9, 2, steps=-1, per_die=1, range_times=1.5),
    "bodkin": LoadRule(_BOWS, ("imp",), 3, 2),
}


def fits(load: str, kind: str, damage: Damage) -> bool:
    """Whether a load is made for this kind of weapon. Damage that already has a divisor is a special load itself."""
    if (rule := RULES.get(load)) is None:
        return True
    return kind in rule.kinds and damage.dice is not None and damage.type in rule.types and damage.divisor == 1


def loaded_damage(load: str, damage: Damage, cannon: bool) -> Damage:
    """A weapon's damage with a load that fits it. `cannon` is a calibre of 20 mm or more, which keeps its type."""
    if (rule := RULES.get(load)) is None or damage.dice is None:
        return damage
    steps = max(0, rule.steps) if cannon else rule.steps
    kind = _LADDER[max(0, _LADDER.index(damage.type) + steps)] if damage.type in _LADDER else "pi"
    dice = replace(damage.dice, adds=damage.dice.adds + rule.per_die * damage.dice.count)
    return damage._replace(dice=dice, type=kind, divisor=rule.divisor)


def spares_shown(spares: tuple[Spare, ...]) -> str:
    """Spare rounds as one line, such as `standard 30, hollow-point 15`."""
    return ", ".join(f"{each.load.replace('_', '-')} {each.rounds}" for each in spares)


def spares_entered(typed: str) -> list[dict[str, object]]:
    """Reads a line such as `standard 30, 15 hollow-point`. A bare number is standard rounds. Raises InputError."""
    spares: dict[str, int] = {}
    for part in filter(str.strip, re.split(r"[,;，；]", typed.lower())):
        counts = re.findall(r"\d{1,9}", part)
        word = "_".join(re.findall(r"[^\W\d_]+", part)).replace("armor", "armour").removesuffix("s") or "standard"
        word = word.removeprefix("discarding_").replace("bodkin_point", "bodkin")
        load = _SPELLINGS.get(word) or _SPELLINGS.get(f"{word}s", word)
        if load not in LOADS or len(counts) != 1:
            raise InputError(
                t(
                    "gurps.load.unreadable",
                    "“{typed}” is not a load and a number; the loads are: {known}",
                    typed=part.strip()[:60],
                    known=tuple(each.replace("_", "-") for each in LOADS),
                )
            )
        spares[load] = spares.get(load, 0) + int(counts[0])
    return [{"load": load, "rounds": rounds} for load, rounds in spares.items()]
