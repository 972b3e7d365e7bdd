"""An Inquisitor close combat weapon or shield."""

from typing import Annotated

from tacmap.rules.common.weapons import WeaponMode
from tacmap.rules.engine.dice import parse_dice
from tacmap.schema import Field, InputError
from tacmap.text import Text, t

LONG_REACH = 4
"""The Reach from which a weapon can strike at arm's length."""
MOST_HITS = 10
KINDS: dict[str, Text] = {
    "plain": t("inq.melee.plain", "Ordinary"),
    "power": t("inq.melee.power", "Power weapon"),
    "shock": t("inq.melee.shock", "Shock weapon"),
    "hammer": t("inq.melee.hammer", "Hammer"),
    "polearm": t("inq.melee.polearm", "Polearm"),
    "bayonet": t("inq.melee.bayonet", "Bayonet"),
    "buckler": t("inq.melee.buckler", "Buckler"),
    "shield": t("inq.melee.shield", "Shield"),
}


def _check_hits(typed: str) -> None:
    dice = parse_dice(typed)
    if dice.least < 1 or dice.most > MOST_HITS:
        raise InputError(t("inq.bad_hits", "“{typed}” is not from 1 to {most} hits", typed=typed[:60], most=MOST_HITS))


class MeleeWeapon(WeaponMode, frozen=True):
    name: Annotated[str, Field(t("inq.weapon.name", "Name"), longest=200)] = "Weapon"
    reach: Annotated[int, Field(t("inq.melee.reach", "Reach"), 0, 20)] = 1
    damage: Annotated[str, Field(t("inq.weapon.damage", "Damage"), check=parse_dice)] = "D6"
    parry: Annotated[int, Field(t("inq.melee.parry", "Parry penalty"), -100, 0)] = 0
    kind: Annotated[str, Field(t("inq.melee.kind", "Kind of weapon"), words=KINDS, folded=True)] = "plain"
    two_handed: Annotated[bool, Field(t("inq.melee.two_handed", "Two-handed"), folded=True)] = False
    off_hand: Annotated[bool, Field(t("inq.melee.off_hand", "Held in the off hand"), folded=True)] = False
    hits: Annotated[str, Field(t("inq.melee.hits", "Hits from one blow"), check=_check_hits, folded=True)] = "1"
    strength: Annotated[int, Field(t("inq.melee.strength", "Strength needed"), 0, 9999, folded=True)] = 0
    armour: Annotated[int, Field(t("inq.melee.armour", "Armour as a shield"), 0, 99, folded=True)] = 0
    ready: Annotated[bool, Field(t("inq.melee.ready", "Drawn"), folded=True, wear=True)] = True
    dropped: Annotated[bool, Field(t("inq.weapon.dropped", "Dropped"), folded=True, wear=True)] = False
    destroyed: Annotated[bool, Field(t("inq.weapon.destroyed", "Destroyed"), folded=True, wear=True)] = False

    @property
    def is_shield(self) -> bool:
        return self.kind in ("buckler", "shield")

    @property
    def in_off_hand(self) -> bool:
        return self.off_hand or self.is_shield

    @property
    def usable(self) -> bool:
        """Whether it is drawn, whole and still held."""
        return self.ready and not (self.dropped or self.destroyed)
