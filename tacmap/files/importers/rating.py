"""Gives a library weapon the skill of the figure that takes it."""

from typing import TypeVar

from tacmap.scene import Token
from tacmap.schema import Record, replace

W = TypeVar("W", bound=Record)


def rated_for(weapon: W, token: Token) -> W:
    """Returns the weapon with this figure's skill.

    Only GURPS skills follow from a sheet; other systems' weapons stay as they are.
    """
    from tacmap.files.importers.gurps.skills import melee_skill_with, skill_with
    from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
    from tacmap.rules.gurps.model.sheet import sheet_of
    from tacmap.rules.gurps.model.weapon import Weapon

    if isinstance(weapon, MeleeWeapon):
        return replace(weapon, skill=melee_skill_with(weapon, sheet_of(token)), st_in_skill=False)
    if not isinstance(weapon, Weapon):
        return weapon
    return replace(weapon, skill=skill_with(weapon, sheet_of(token)), st_in_skill=False)
