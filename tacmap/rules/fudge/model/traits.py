"""Everything on a sheet that can be rolled."""

from typing import NamedTuple

from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.melee_weapon import MeleeWeapon
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.scene import Token
from tacmap.text import Text, t, verbatim

_ATTRIBUTES = {
    "strength": t("fudge.strength", "Strength"),
    "agility": t("fudge.sheet.agility", "Agility"),
    "perception": t("fudge.sheet.perception", "Perception"),
    "dodge": t("fudge.dodge", "Dodge"),
    "parry": t("fudge.parry", "Parry"),
}


class NamedTrait(NamedTuple):
    key: str
    label: Text
    level: int
    attribute: bool = False


def traits_of(token: Token) -> list[NamedTrait]:
    """Returns a figure's attributes, then its skills, then its skill with each weapon. No key comes twice."""
    sheet, found = sheet_of(token), dict[str, NamedTrait]()
    for key, label in _ATTRIBUTES.items():
        if (level := getattr(sheet, key)) is not None:
            found[key] = NamedTrait(key, label, level_of(level), attribute=True)
    weapons: tuple[Weapon | MeleeWeapon, ...] = (*sheet.melee, *sheet.weapons)
    for name, level in (*sheet.skills.items(), *((weapon.name, weapon.skill) for weapon in weapons)):
        found.setdefault(name.casefold(), NamedTrait(name, verbatim(name), level_of(level)))
    return list(found.values())
