"""One melee mode of a GURPS weapon. Its statistics stay as the books print them."""

from typing import Annotated

from tacmap.rules.common.weapons import WeaponMode
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.schema import Field
from tacmap.text import t


class MeleeWeapon(WeaponMode, frozen=True):
    name: Annotated[str, Field(t("weapon.name", "Name"), longest=200)] = "Weapon"
    skill: Annotated[int, Field(t("weapon.skill", "Skill"), -100, 1000)] = 10
    damage: Annotated[str, Field(t("gurps.damage", "Damage"), check=parse_damage)] = "thr cr"
    reach: Annotated[str, Field(t("gurps.reach", "Reach"), longest=40)] = "1"
    parry: Annotated[str, Field(t("gurps.parry", "Parry"), longest=40)] = "0"
    st: Annotated[str, Field(t("gurps.st", "ST"), longest=40)] = ""
    weight: Annotated[float | None, Field(t("gurps.weight", "Weight"), 0, 1e6)] = None
    """In pounds. With none, it neither breaks nor is broken."""
