"""Recoil, and how many rounds of a burst or a second of fire strike home."""

from typing import NamedTuple

from tacmap.rules.engine.dice import Dice
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.fudge.harm.formula import wound_lines
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.options import Die
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.model.weapon import Mode, Weapon
from tacmap.rules.fudge.rolls import ONE_DF, chance_of, named_level, trait_line
from tacmap.scene import Token
from tacmap.text import t

_SIDES = (4, 6, 8, 10, 12, 20)


class RoundsOnTarget(NamedTuple):
    """The rounds that can hit one target in one firing."""

    mode: Mode
    most: int
    die: Die = "fudge"

    @property
    def dice(self) -> Dice | None:
        """The die rolled for how many rounds hit, or None if only one can."""
        if self.most == 1:
            return None
        if self.mode == "burst" or self.die == "fudge":
            return ONE_DF
        return Dice(1, min(_SIDES, key=lambda sides: abs(sides - self.most)))

    def hits(self, shown: int) -> int:
        """Returns how many rounds hit when the die shows `shown`."""
        if self.mode == "burst":
            return min(self.most, shown + 2)
        if self.die == "closest":
            return min(self.most, shown)
        return (1, max(1, self.most // 2), self.most)[shown + 1]

    def outcomes(self) -> list[tuple[int, float]]:
        """Returns the rounds that hit and the chance, for each face of the die."""
        return [(self.hits(shown), chance) for shown, chance in self.dice.outcomes()] if self.dice else [(1, 1.0)]


class Recoil(NamedTuple):
    """How recoil affects a volley. The penalty is carried from each firing to the next, as a number from 0 up."""

    need: int | None = None
    """The least 4dF total that passes the Strength roll. None for a weapon without recoil."""
    continuous: bool = False
    warm: bool = False
    """Whether the weapon fired last round. In the first round of firing there is no Strength roll."""
    start: int = 0

    def certain(self, before: int) -> int | None:
        """The penalty on a firing, or None if the Strength roll decides."""
        if self.need is None:
            return 0
        if self.continuous and before:
            return before + 1
        return None if self.warm else 0

    def outcomes(self, before: int) -> list[tuple[int, float]]:
        """Returns each possible penalty on a firing with its chance, given the penalty before it."""
        penalty = self.certain(before)
        if penalty is not None or self.need is None:
            return [(penalty or 0, 1.0)]
        return [(0, chance_of(self.need)), (1, 1 - chance_of(self.need))]


def recoil_lines(actor: Token, weapon: Weapon) -> tuple[Modifier, ...]:
    """Returns the modifiers of the Strength roll against a weapon's Recoil."""
    recoil = level_of(weapon.recoil or 0)
    return (
        trait_line(t("fudge.strength", "Strength"), level_of(sheet_of(actor).strength)),
        *wound_lines(actor),
        Modifier("difficulty", -recoil, named_level(t("fudge.weapon.recoil", "Recoil"), recoil)),
    )


def recoil_of(actor: Token, weapon: Weapon, mode: Mode) -> Recoil:
    if weapon.recoil is None:
        return Recoil()
    need = -total(recoil_lines(actor, weapon))
    if mode != "continuous":
        return Recoil(need, warm=weapon.use.fired_last_round)
    return Recoil(need, True, weapon.use.fired_last_round, weapon.use.climb)
