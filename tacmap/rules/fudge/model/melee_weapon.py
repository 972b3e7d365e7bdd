"""A Fudge melee weapon."""

from typing import Annotated

from tacmap.rules.common.weapons import WeaponMode
from tacmap.rules.fudge.model.ladder import TRAITS, Trait, spell_traits
from tacmap.rules.fudge.model.weapon import KINDS, Kind
from tacmap.schema import Field
from tacmap.text import Text, t

LONGEST_REACH_YD = 10


class MeleeWeapon(WeaponMode, frozen=True):
    name: Annotated[str, Field(t("weapon.name", "Name"), longest=200)] = "Weapon"
    skill: Annotated[Trait, Field(t("fudge.weapon.skill", "Skill"), words=TRAITS)] = "Fair"
    odf: Annotated[int, Field(t("fudge.weapon.odf", "Damage factor"), -99, 99)] = 1
    """The weapon's own factor with its edge or point. Strength and Scale are added in play."""
    reach: Annotated[int, Field(t("fudge.weapon.reach", "Reach in hexes"), 1, LONGEST_REACH_YD)] = 1
    two_handed: Annotated[bool, Field(t("fudge.weapon.two_handed", "Two-handed"), folded=True)] = False
    """It leaves no hand for a shield."""
    kind: Kind = None

    def __post_init__(self) -> None:
        spell_traits(self, "skill")

    @property
    def looks_like(self) -> Text:
        """What an onlooker would call it."""
        return KINDS[self.kind or "other"]
