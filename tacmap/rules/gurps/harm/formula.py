"""The arithmetic from a damage roll to injury, shared by the odds and by real rolls."""

import math
from bisect import bisect_right
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Ints
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.gurps.model.body import EXTREMITIES, LIMBS, HitLocation, armour, is_flexible, limited_dr
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.notation.sources import known_source
from tacmap.rules.gurps.model.notation.wording import SOURCE_TERMS
from tacmap.rules.gurps.model.sheet import MOST_INJURY, Sheet
from tacmap.rules.gurps.model.traits import MAGIC_RESISTANCE
from tacmap.rules.gurps.rolls import chance_of, health
from tacmap.text import Text, t

ENDLESS_DR = 10**15

_DIVISORS = (1, 2, 3, 5, 10, 100, math.inf)
_F = Fraction
_LIVING = {"pi-": _F(1, 2), "pi+": _F(3, 2), "pi++": _F(2), "imp": _F(2), "cut": _F(3, 2)}
_MULTIPLIERS = {
    "unliving": {**_LIVING, "pi-": _F(1, 5), "pi": _F(1, 3), "pi+": _F(1, 2), "pi++": _F(1), "imp": _F(1)},
    "homogenous": {**_LIVING, "pi-": _F(1, 10), "pi": _F(1, 5), "pi+": _F(1, 3), "pi++": _F(1, 2), "imp": _F(1, 2)},
}
_BY_PLACE = {("face", "cor"): _F(3, 2), ("neck", "cr"): _F(3, 2), ("neck", "cor"): _F(3, 2), ("neck", "cut"): _F(2)}


class Critical(NamedTuple):
    """A row of a critical hit table."""

    times: int = 1
    maximum: bool = False
    armour: str = "whole"
    """`whole`, `half_down`, `half_up` or `none`."""
    eye: bool = False
    major: bool = False
    shocks: bool = False
    dazes: bool = False
    disarms: bool = False
    scars: bool = False


ORDINARY = Critical()


class Blow(NamedTuple):
    """Damage on its way to a victim."""

    damage: Damage
    halved: bool = False
    divided_by: int = 1
    dr_times: int = 1
    """What DR is multiplied by, for bunched pellets."""
    tight_beam: bool = False
    wide: bool = False
    """Whether it is an area, a cone or a blast."""
    chinks: bool = False
    critical: Critical = ORDINARY
    inside: bool = False
    """Whether it is an explosive follow-up that bursts in the wound: no DR, and triple injury."""
    fall: bool = False
    """Whether it is from a fall, against which all armour is flexible."""
    recurs: bool = False
    """Whether it is a later cycle of a Cyclic attack, whose roll to resist has been made."""

    @property
    def beam(self) -> bool:
        """Whether it is a tight beam, by its weapon or by its damage text."""
        return self.tight_beam or self.damage.tight_beam

    def basic(self, totals: Ints) -> Ints:
        """Basic damage for each dice total, after the minimum, 1/2D, distance and any critical multiplier."""
        dice, least = self.damage.dice, int(self.damage.type != "cr" and self.damage.dice is not None)
        rolled = np.maximum(totals, least * (dice.multiplier if dice else 1))
        if self.halved:
            rolled = np.maximum(rolled // 2, least)
        basic: Ints = rolled // self.divided_by * self.critical.times
        return basic

    def heat(self, basic: int) -> int:
        """The part of this basic damage that counts towards setting things alight."""
        return basic // (10 if self.beam else 1) if self.damage.type == "burn" else int("inc" in self.damage.tags)

    def against(self, dr: float) -> int:
        """What is left of some DR after the armour divisor."""
        return ENDLESS_DR if math.isinf(dr) else min(ENDLESS_DR, math.floor(dr / self.damage.divisor + 1e-9))

    def against_cover(self, dr: float) -> int:
        """What is left of cover DR after the multiplier for bunched pellets and the armour divisor."""
        return self.against(dr * self.dr_times)


class Protection(NamedTuple):
    """The cover, DR, wounding multiplier and cap (`most`) that turn basic damage into injury."""

    cover: int
    dr: int
    multiplier: Fraction
    most: int = MOST_INJURY
    blunt: int = 0
    """The damage that makes one point of blunt trauma."""
    reduction: int = 1
    """What Damage Reduction divides the injury by."""
    resisted: float = 0
    """The chance that the victim resists all the damage."""

    def penetrating(self, basic: Ints) -> Ints:
        through: Ints = np.maximum(0, basic - self.cover - self.dr)
        return through

    def injury(self, basic: Ints) -> Ints:
        through = self.penetrating(basic)
        bruise = np.maximum(0, basic - self.cover) // self.blunt if self.blunt else 0
        wound = np.maximum(1, through * self.multiplier.numerator // self.multiplier.denominator)
        whole = np.where(through > 0, wound, bruise)
        if self.reduction > 1:
            whole = np.maximum(whole // self.reduction, np.minimum(whole, 1))
        injury: Ints = np.minimum(whole, self.most)
        return injury


def wounded_as(sheet: Sheet, location: HitLocation) -> str:
    """The kind of location whose rules apply to this body."""
    kind = location.kind
    if sheet.body in ("homogenous", "diffuse"):
        return kind if kind in (*LIMBS, *EXTREMITIES) and sheet.body == "homogenous" else "torso"
    if "no_brain" in sheet.traits and kind in ("skull", "eye"):
        return "face"
    return "torso" if "no_vitals" in sheet.traits and kind in ("vitals", "groin") else kind


def multiplier(body: str, kind: str, blow: Blow) -> Fraction:
    """The wounding multiplier of a blow, for a kind of body and a kind of location."""
    damage = blow.damage
    usual = _MULTIPLIERS.get(body, _LIVING).get(damage.type, _F(1))
    if damage.type in ("tox", "fat"):
        return usual
    if kind in ("skull", "eye"):
        return _F(4)
    if kind == "vitals":
        return _F(3) if damage.piercing or damage.type == "imp" else _F(2) if blow.beam else usual
    if kind in (*LIMBS, *EXTREMITIES) and damage.type in ("pi+", "pi++", "imp"):
        return min(usual, _F(1))
    return _BY_PLACE.get((kind, damage.type), usual)


def crippling_injury(sheet: Sheet, kind: str) -> int | None:
    """The least injury that cripples this kind of location, or None if it cannot be crippled."""
    share = 2 if kind in LIMBS else 3 if kind in EXTREMITIES else 10 if kind == "eye" else None
    return share and sheet.full_hp // share + 1


def is_immune(sheet: Sheet, damage: Damage) -> bool:
    return any(map(damage.comes_from, sheet.immunities))


def vulnerability(sheet: Sheet, damage: Damage) -> int:
    """What the figure's worst Vulnerability to this damage multiplies injury by."""
    return max((times for source, times in sheet.vulnerabilities.items() if damage.comes_from(source)), default=1)


def damage_reduction(sheet: Sheet, damage: Damage) -> int:
    """What the figure's best Damage Reduction against this damage divides injury by."""
    if damage.type == "fat":
        return 1
    if isinstance(sheet.damage_reduction, int):
        return sheet.damage_reduction
    return max((by for source, by in sheet.damage_reduction.items() if damage.comes_from(source)), default=1)


def against_hardened(sheet: Sheet, blow: Blow) -> Blow:
    """The blow with its armour divisor lowered a step for each level of Hardened."""
    if not sheet.hardened or blow.damage.divisor <= 1:
        return blow
    step = max(0, bisect_right(_DIVISORS, blow.damage.divisor) - 1 - sheet.hardened)
    return blow._replace(damage=blow.damage._replace(divisor=_DIVISORS[step]))


def can_cripple(sheet: Sheet) -> bool:
    """Whether its limbs can be crippled now, which Supernatural Durability prevents until it is below 0 HP."""
    return not sheet.durable or sheet.hp_left < 0


def protection_of(sheet: Sheet, location: HitLocation, blow: Blow, cover: int = 0, dr: int | None = None) -> Protection:
    """The Protection that a figure has against a blow at one location, with all its traits counted.

    `cover` is after the armour divisor. `dr` replaces the location's own, as for large-area injury.
    """
    damage, kind = blow.damage, wounded_as(sheet, location)
    worn = (armour(sheet, location, damage) if dr is None else dr) * blow.dr_times
    pierces = against_hardened(sheet, blow)
    effective = pierces.against(worn / (2 if blow.chinks else 1)) if worn else int(damage.divisor < 1)
    effective = {"half_down": effective // 2, "half_up": (effective + 1) // 2, "none": 0}.get(
        "none" if blow.inside else blow.critical.armour, effective
    )
    pointed = damage.piercing or damage.type == "imp"
    most = (kind != "eye" and damage.type != "fat" and crippling_injury(sheet, kind)) or MOST_INJURY
    if sheet.body == "diffuse" and not blow.wide:
        most = 1 if pointed else 2
    if "nw" in damage.tags or is_immune(sheet, damage):
        most = 0
    blunt = 5 if damage.type == "cr" else 10 if pointed or damage.type == "cut" else 0
    if "nbt" in damage.tags or not (blow.fall or is_flexible(sheet, location)):
        blunt = 0
    wounding = multiplier(sheet.body, kind, blow)
    if blow.inside:
        wounding = max(wounding, _F(3))
    wounding, lines = wounding * vulnerability(sheet, damage), resisting_damage(sheet, damage)
    resisted = chance_of(total(lines)) if lines else 0
    return Protection(cover, effective, wounding, most, blunt, damage_reduction(sheet, damage), resisted)


def resisting_damage(sheet: Sheet, damage: Damage) -> tuple[Modifier, ...] | None:
    """The itemised HT roll that avoids Resistible damage, or None for any other."""
    if not damage.notes or (potency := damage.enhancements.resistible) is None:
        return None
    magic = sheet.magic_resistance if "magic" in damage.sources else 0
    return health(sheet, (potency, t("gurps.mod.potency", "Potency")), (magic, MAGIC_RESISTANCE))


def trait_notes(sheet: Sheet, location: HitLocation, blow: Blow, own_dr: bool = True) -> tuple[Text, ...]:
    """A line for the GM on each trait that changes what a blow does. `own_dr` is whether the location's DR is used."""
    damage = blow.damage
    if is_immune(sheet, damage):
        return (t("gurps.note.immune", "Immune: this does no harm."),)
    worn = armour(sheet, location, damage)
    counts = own_dr and not blow.inside and math.isfinite(against_hardened(sheet, blow).damage.divisor)
    notes = [
        t(
            "gurps.note.dr_here",
            "Against {source}, the DR here is {dr}.",
            dr=worn,
            source=SOURCE_TERMS[known_source(source)],
        )
        for source in limited_dr(sheet, location, damage)
        if counts
    ]
    if (divisor := against_hardened(sheet, blow).damage.divisor) != damage.divisor:
        notes.append(t("gurps.note.hardened", "Hardened: the armour divisor counts as ({divisor}).", divisor=divisor))
    if (times := vulnerability(sheet, damage)) > 1 and not damage.resist:
        notes.append(t("gurps.note.vulnerable", "Vulnerability: injury ×{times}.", times=times))
    if (by := damage_reduction(sheet, damage)) > 1 and not damage.resist:
        notes.append(t("gurps.note.reduction", "Damage Reduction: injury ÷{by}.", by=by))
    return tuple(notes)
