"""The damage that a weapon's hits carry."""

import math
from typing import NamedTuple

from tacmap.rules.engine.dice import Dice, parse_dice
from tacmap.rules.inquisitor.model.sheet import Sheet
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.rules.inquisitor.tables import tens_over_fifty
from tacmap.schema import replace


class Blow(NamedTuple):
    """The damage dice and the kind of damage of each of a weapon's hits."""

    dice: Dice
    energy: str
    times: float = 1
    """What the rolled damage is multiplied by before armour: 2 for a critical hit."""
    by_hand: bool = False
    """Whether it is struck in close combat, where a force field gives no protection."""

    def damage(self, roll: int) -> int:
        return math.floor(roll * self.times + 0.5)


class Struck(NamedTuple):
    """The result of one hit: its location, damage and injury."""

    location: str
    damage: int
    """The damage before armour. 0 if the ground, cover or a force field took the hit."""
    injury: int
    covered: bool = False
    """Whether the ground or cover took it."""


def blow_of(weapon: Weapon, wielder: Sheet) -> Blow:
    """Returns a weapon's `Blow`, with the Strength bonus for a thrown weapon that does not explode."""
    dice = parse_dice(weapon.damage)
    if weapon.type == "thrown" and not weapon.explodes:
        dice = replace(dice, adds=dice.adds + tens_over_fifty(wielder.s))
    return Blow(dice, weapon.energy)
