"""One melee mode of a GURPS weapon. Its statistics stay as the books print them."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from tacmap.rules.common.weapons import WeaponMode
from tacmap.rules.gurps.model.notation.damage import Unreadable, parse_damage
from tacmap.rules.gurps.model.notation.sources import DAMAGE_TERMS
from tacmap.rules.gurps.model.notation.statistics import parse_strength
from tacmap.rules.gurps.model.weapon import ENHANCEMENTS, Quality, folded_field
from tacmap.schema import Field, InputError, plain, within
from tacmap.text import t

Motion = Literal["swing", "thrust"]
Limb = Literal["hand", "foot", "mouth", "body"]
Style = Literal["brawling", "boxing", "karate", "judo"]

CLOSE = 0
"""Reach C: the attacker's own hex."""

_MODE = re.compile(r"(.*\S) ?\((?!\d+\)).+\)")
_REACH = re.compile(r"(?:c|\d{1,3})(?:[,-](?:c|\d{1,3}))*")
_DEFENCE = re.compile(r"([+-]?\d{1,2})?([fu]{0,2})")
_MOTIONS = {"swing": t("gurps.motion.swing", "Swing"), "thrust": t("gurps.motion.thrust", "Thrust")}
_LIMBS = {
    "hand": t("gurps.limb.hand", "Hand"),
    "foot": t("gurps.limb.foot", "Foot"),
    "mouth": t("gurps.limb.mouth", "Mouth"),
    "body": t("gurps.limb.body", "Horn, tail or other"),
}
_STYLES = {
    "brawling": t("gurps.style.brawling", "Brawling"),
    "boxing": t("gurps.style.boxing", "Boxing"),
    "karate": t("gurps.style.karate", "Karate"),
    "judo": t("gurps.style.judo", "Judo"),
}
_QUALITIES = {
    "cheap": t("gurps.quality.cheap", "Cheap"),
    "good": t("gurps.quality.good", "Good"),
    "fine": t("gurps.quality.fine", "Fine"),
    "very_fine": t("gurps.quality.very_fine", "Very fine"),
}


class Reach(NamedTuple):
    """The distances at which a mode strikes, in rising order, with 0 for C."""

    yards: tuple[int, ...]
    gripped: bool = False
    """Whether it is held at one of them, so that changing takes a Ready."""


class DefenceRating(NamedTuple):
    """A weapon's Parry or Block statistic."""

    modifier: int = 0
    fencing: bool = False
    unbalanced: bool = False


def _unreadable(typed: str, example: str) -> Unreadable:
    return Unreadable(
        t("gurps.unreadable", "“{typed}” is not written like {example}", typed=typed[:60], example=example)
    )


@lru_cache(maxsize=256)
def parse_reach(typed: str) -> Reach:
    """Parses `C,1`, `1-3*` and the like. Blank, a dash and `Special` list no reach. Raises InputError."""
    text = plain(typed).lower().replace(" ", "")
    if text in ("", "-") or "spec" in text:
        return Reach(())
    if not _REACH.fullmatch(listed := text.replace("*", "")):
        raise _unreadable(typed, "C,1; 1-2*")
    yards: set[int] = set()
    for span in listed.replace("c", "0").split(","):
        ends = [int(end) for end in span.split("-")]
        yards.update(range(min(ends), max(ends) + 1))
    return Reach(tuple(sorted(yards)), "*" in text)


@lru_cache(maxsize=256)
def parse_defence(typed: str) -> DefenceRating | None:
    """Parses `0`, `-1`, `0U` or `+2F`. Blank, a dash and `No` give None. Raises InputError."""
    text = plain(typed).lower().replace(" ", "")
    if text in ("", "-", "无") or "no" in text:
        return None
    if not (match := _DEFENCE.fullmatch(text)):
        raise _unreadable(typed, "0, -1, 0U, 0F, No")
    return DefenceRating(int(match[1] or 0), "f" in match[2], "u" in match[2])


@lru_cache(maxsize=4096)
def item_name(name: str) -> str:
    """The name without its mode: `Broadsword` for `Broadsword (Swung)`."""
    mode = _MODE.fullmatch(plain(name))
    return mode[1] if mode else plain(name)


class MeleeWeapon(WeaponMode, frozen=True):
    name: Annotated[str, Field(t("weapon.name", "Name"), longest=300)] = "Weapon"
    skill: Annotated[int, Field(t("weapon.skill", "Skill"), -100, 1000)] = 10
    damage: Annotated[str, Field(t("gurps.damage", "Damage"), longest=1000, terms=DAMAGE_TERMS)] = "thr cr"
    reach: Annotated[str, Field(t("gurps.reach", "Reach"), longest=40, check=parse_reach)] = "1"
    parry: Annotated[
        str, Field(t("gurps.parry", "Parry"), longest=40, check=parse_defence, terms={"No": t("gurps.no_parry", "No")})
    ] = "0"
    """The weapon's modifier to Parry, and not the finished score."""
    st: Annotated[str, Field(t("gurps.st", "ST"), longest=40, check=parse_strength)] = ""
    weight: Annotated[float | None, Field(t("gurps.weight", "Weight"), 0, 1e6)] = None
    """In pounds. With none, it neither breaks nor is broken."""
    ready: Annotated[bool, Field(t("gurps.ready", "Ready"), wear=True)] = True
    block: Annotated[str, Field(t("gurps.block", "Block"), longest=40, check=parse_defence, folded=True)] = ""
    """The modifier to Block of a shield or a cloak. The sheet's own `block` is used before it."""
    parry_bonus: Annotated[int, folded_field(t("gurps.parry_bonus", "Other Parry bonus"), -99, 99)] = 0
    """Enhanced Parry and the like. Combat Reflexes and a shield's DB are added in play."""
    motion: Annotated[Motion | None, folded_field(t("gurps.motion", "Swing or thrust"), words=_MOTIONS)] = None
    """Needed only when the damage is plain dice, which do not say."""
    unarmed: Annotated[Limb | None, folded_field(t("gurps.limb", "Unarmed, with"), words=_LIMBS)] = None
    style: Annotated[Style | None, folded_field(t("gurps.style", "Unarmed skill"), words=_STYLES)] = None
    flail: Annotated[bool, folded_field(t("gurps.flail", "Flail"))] = False
    pick: Annotated[bool, folded_field(t("gurps.pick", "May stick"))] = False
    """Whether it can stick in a wound. A swing that impales always can."""
    snags: Annotated[bool, folded_field(t("gurps.snags", "Made for disarming"))] = False
    quality: Annotated[Quality, folded_field(t("gurps.quality", "Quality"), words=_QUALITIES)] = "good"
    follow_up: Annotated[
        str, Field(t("gurps.melee.follow_up", "Follow-up damage"), longest=200, check=parse_damage, folded=True)
    ] = ""
    st_in_skill: Annotated[bool, folded_field(t("gurps.melee.st_in_skill", "Skill counts low ST"))] = False
    ask_damage: Annotated[bool, folded_field(t("gurps.melee.ask_damage", "Ask for the damage"))] = False
    """Whether the GM types each hit's damage. The damage text may then be anything."""
    dr: Annotated[int | None, folded_field(t("gurps.weapon_dr", "Weapon's DR"))] = None
    injury: Annotated[int, folded_field(t("gurps.weapon_injury", "Weapon's HP lost"), high=1e9, wear=True)] = 0
    broken: Annotated[bool, folded_field(t("gurps.fault.broken", "Broken"), wear=True)] = False
    grip: Annotated[int | None, Field(low=0, high=999, wear=True)] = None
    """The reach at which a weapon marked `*` is held. None until it is first used, which settles it."""
    stuck_in: Annotated[int | None, Field(low=0, wear=True)] = None
    """The id of the figure that it is stuck in."""
    enhancements: Annotated[str, ENHANCEMENTS] = ""
    """Side Effect, Cyclic and the like, with semicolons between them."""
    binding: Annotated[int | None, folded_field(t("gurps.binding", "Binding ST"), 1, 100_000)] = None
    """The ST with which a hit holds its victim."""
    reach_grows: Annotated[bool, folded_field(t("gurps.reach_grows", "Add reach for SM"))] = False
    """Whether its listed reach is a man-sized figure's, though its damage is finished dice."""

    def __post_init__(self) -> None:
        with within("damage"):
            try:
                parse_damage(self.damage)
            except InputError as error:
                if not (self.ask_damage and isinstance(error, Unreadable)):
                    raise

    @property
    def item_key(self) -> Hashable:
        """The same for `Broadsword (Swung)` and `Broadsword (Thrust)`. Each unarmed attack stands alone."""
        return None if self.unarmed else item_name(self.name)
