"""An Inquisitor close combat weapon."""

from typing import Annotated

from tacmap.rules.common.weapons import WeaponMode
from tacmap.schema import Field
from tacmap.text import t


class MeleeWeapon(WeaponMode, frozen=True):
    name: Annotated[str, Field(t("weapon.name", "Name"), longest=200)] = "Weapon"
