"""Dice and their exact distributions."""

import re
from functools import lru_cache
from random import Random

import numpy as np

from tacmap.geometry.hexes import Floats
from tacmap.schema import InputError, Record, plain
from tacmap.text import t

MOST_DICE = 1000
MOST_SIDES = 1000
MOST_ADDS = 1_000_000
_DICE = re.compile(r"(\d{0,12})d(\d{1,12}|f|%)?([+-]\d{1,12})?(?:[x*×](\d{1,12}))?")


class Dice(Record, frozen=True):
    """A dice expression: (count dice + adds) x multiplier. The faces run from `lowest` up."""

    count: int
    sides: int = 6
    adds: int = 0
    multiplier: int = 1
    lowest: int = 1
    plus: int = 0
    """Added after the multiplier."""

    @property
    def least(self) -> int:
        return (self.count * self.lowest + self.adds) * self.multiplier + self.plus

    @property
    def most(self) -> int:
        return self.least + self.count * (self.sides - 1) * self.multiplier

    def can_show(self, total: int) -> bool:
        return self.least <= total <= self.most and (total - self.least) % self.multiplier == 0

    def roll(self, random: Random) -> int:
        return self.least + sum(random.randrange(self.sides) for _ in range(self.count)) * self.multiplier

    @property
    def totals(self) -> range:
        return range(self.least, self.most + 1, self.multiplier)

    @property
    def chances(self) -> Floats:
        """The chance of each of `totals`."""
        return _chances(self.count, self.sides)

    def outcomes(self) -> list[tuple[int, float]]:
        """Returns each possible total with its chance."""
        return list(zip(self.totals, self.chances.tolist(), strict=True))

    def __str__(self) -> str:
        if not self.count:
            return str(self.least)
        sides = "F" if self.lowest == -1 else "" if self.sides == 6 else self.sides
        adds = f"{self.adds:+}" if self.adds else ""
        times, plus = f"×{self.multiplier}" if self.multiplier > 1 else "", f"{self.plus:+}" if self.plus else ""
        return f"{self.count}d{sides}{adds}{times}{plus}"


@lru_cache(maxsize=256)
def _chances(count: int, sides: int) -> Floats:
    if count <= 1:
        return np.full(sides, 1 / sides) if count else np.ones(1)
    return np.convolve(_chances(count // 2, sides), _chances(count - count // 2, sides))


D6 = Dice(1)
THREE_D = Dice(3)
D100 = Dice(1, 100)
BEARING = Dice(1, 360, adds=-1)


def fudge_dice(count: int) -> Dice:
    return Dice(count, 3, lowest=-1)


def checked(dice: Dice) -> Dice:
    """Returns the dice unchanged, or raises InputError if they are beyond the limits."""
    fits = dice.count <= MOST_DICE and 1 <= dice.sides <= MOST_SIDES and dice.count * dice.sides <= 20 * MOST_DICE
    if not (fits and max(abs(dice.adds), abs(dice.plus)) <= MOST_ADDS and 1 <= dice.multiplier <= MOST_ADDS):
        raise InputError(
            t("dice.too_many", "{dice} is beyond the limit of {most} ordinary dice", dice=str(dice), most=MOST_DICE)
        )
    return dice


@lru_cache(maxsize=1024)
def parse_dice(typed: str) -> Dice:
    """Parses `3d`, `2D6 + 2`, `D10`, `d%`, `6dx2`, `4dF` or a flat number. Raises InputError for anything else."""
    text = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", plain(typed).lower())
    if re.fullmatch(r"[+-]?\d{1,12}", text):
        return checked(Dice(0, adds=int(text)))
    if not (match := _DICE.fullmatch(text)):
        raise InputError(t("dice.unreadable", "“{typed}” is not dice such as 2d+1 or 3d10", typed=typed[:60]))
    count, sides, adds, multiplier = match.groups()
    faces = {None: 6, "f": 3, "%": 100}.get(sides) or int(sides)
    return checked(Dice(int(count or 1), faces, int(adds or 0), int(multiplier or 1), -1 if sides == "f" else 1))
