"""Hit locations, and the armour on them."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.notation.dr import PLURALS, Rating, location_key, parse_rating
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.model.sheet_parts import BodyPart
from tacmap.text import Text, t, verbatim

HEAD = ("skull", "face", "eye")
LIMBS = ("arm", "leg")
EXTREMITIES = ("hand", "foot")
_LACKS = {"no_head": ("skull", "face"), "no_neck": ("neck",), "no_eyes": ("eye",), "no_vitals": ("vitals",)}


class HitLocation(NamedTuple):
    key: str
    label: Text
    like: str
    """The part of a humanoid whose place and wounding it shares."""
    penalty: int
    rolls: tuple[int, ...] = ()
    carried: bool = False
    """Whether it is an object that the figure carries there, and not a body part."""

    @property
    def kind(self) -> str:
        """The humanoid part without its side: `arm` for `left_arm`."""
        return self.like.rpartition("_")[2]


def _location(key: str, label: Text, penalty: int, *rolls: int) -> HitLocation:
    return HitLocation(key, label, key, penalty, rolls)


HUMANOID = (
    _location("skull", t("gurps.place.skull", "Skull"), -7, 3, 4),
    _location("eye", t("gurps.place.eye", "Eye"), -9),
    _location("face", t("gurps.place.face", "Face"), -5, 5),
    _location("neck", t("gurps.place.neck", "Neck"), -5, 17, 18),
    _location("torso", t("gurps.place.torso", "Torso"), 0, 9, 10),
    _location("vitals", t("gurps.place.vitals", "Vitals"), -3),
    _location("groin", t("gurps.place.groin", "Groin"), -3, 11),
    _location("right_arm", t("gurps.place.right_arm", "Right arm"), -2, 8),
    _location("left_arm", t("gurps.place.left_arm", "Left arm"), -2, 12),
    _location("right_hand", t("gurps.place.right_hand", "Right hand"), -4, 15),
    _location("left_hand", t("gurps.place.left_hand", "Left hand"), -4, 15),
    _location("right_leg", t("gurps.place.right_leg", "Right leg"), -2, 6, 7),
    _location("left_leg", t("gurps.place.left_leg", "Left leg"), -2, 13, 14),
    _location("right_foot", t("gurps.place.right_foot", "Right foot"), -4, 16),
    _location("left_foot", t("gurps.place.left_foot", "Left foot"), -4, 16),
)
_KEYS = {location.key for location in HUMANOID}
_USUAL_LABELS = {
    label.english: label
    for label in (
        *(location.label for location in HUMANOID),
        t("gurps.place.eyes", "Eyes"),
        t("gurps.place.arm", "Arm"),
        t("gurps.place.hand", "Hand"),
        t("gurps.place.leg", "Leg"),
        t("gurps.place.foot", "Foot"),
        t("gurps.place.foreleg", "Foreleg"),
        t("gurps.place.midleg", "Midleg"),
        t("gurps.place.hindleg", "Hindleg"),
        t("gurps.place.wing", "Wing"),
        t("gurps.place.tail", "Tail"),
        t("gurps.place.fin", "Fin"),
        t("gurps.place.brain", "Brain"),
    )
}
"""The names of a sheet's own body parts that can be translated."""
WEAPON = HitLocation("weapon", t("gurps.place.weapon", "Weapon"), "right_hand", -4, carried=True)
BOTTLE = HitLocation("bottle", t("gurps.place.bottle", "Bottle on belt"), "groin", -5, carried=True)
WHOLE_BODY = HitLocation("torso", t("gurps.place.whole", "Whole body"), "torso", 0)


def locations_of(sheet: Sheet) -> tuple[HitLocation, ...]:
    return _locations(sheet.locations, sheet.traits, bool(sheet.shield))


@lru_cache(maxsize=256)
def _locations(parts: tuple[BodyPart, ...], traits: tuple[str, ...], shield: bool) -> tuple[HitLocation, ...]:
    if "vehicle" in traits and not parts:
        return (WHOLE_BODY,)
    own = [
        HitLocation(location_key(p.key), _label_of(p), _humanoid(location_key(p.like)), p.penalty, p.rolls)
        for p in parts
    ]
    lacking = {kind for trait in traits for kind in _LACKS.get(trait, ())}
    shielded = ("left_arm", "left_hand") if shield else ()
    kept = tuple(
        location._replace(penalty=2 * location.penalty) if location.key in shielded else location
        for location in own or HUMANOID
        if location.kind not in lacking
    )
    return kept or (WHOLE_BODY,)


def _label_of(part: BodyPart) -> Text:
    return _USUAL_LABELS.get(part.label) or verbatim(part.label)


def _humanoid(like: str) -> str:
    return next((key for key in (like, f"right_{like}") if key in _KEYS), "torso")


def location_of_kind(sheet: Sheet, kind: str) -> HitLocation | None:
    return next((location for location in locations_of(sheet) if location.kind == kind), None)


def torso_of(sheet: Sheet) -> HitLocation:
    return max(
        locations_of(sheet), key=lambda location: (location.key == "torso", location.kind == "torso", location.penalty)
    )


def location_named(sheet: Sheet, typed: str, extra: tuple[HitLocation, ...] = ()) -> HitLocation | None:
    key = location_key(typed)
    found = next((location for location in (*locations_of(sheet), *extra) if location.key == key), None)
    return found or (torso_of(sheet) if key == "torso" else None)


def _names(location: HitLocation) -> list[str]:
    """The keys that can give this location's armour, the most exact first."""
    kind = location.kind
    names = [location.key, location.like, kind, PLURALS.get(kind, kind)]
    return (
        names
        + (["head"] if kind in ("skull", "face") else [])
        + (["torso"] if kind == "vitals" else [])
        + (["all"] if kind != "eye" else [])
    )


def _looked_up(values: Mapping[str, int | str], location: HitLocation) -> int | str:
    if location.key in values:
        return values[location.key]
    folded = {location_key(key): value for key, value in values.items()}
    return next((folded[name] for name in _names(location) if name in folded), 0)


def _rating(sheet: Sheet, location: HitLocation) -> Rating:
    if isinstance(sheet.dr, dict):
        return parse_rating(_looked_up(sheet.dr, location))
    return parse_rating(0 if location.kind == "eye" else sheet.dr)


def limited_dr(sheet: Sheet, location: HitLocation, damage: Damage) -> dict[str, int]:
    """What is added to a location's DR against this damage, by source."""
    sources = [source for source in sheet.dr_against if damage.comes_from(source)]
    if damage.type != "pi" and damage.type in sources and "pi" in sources:  # The exact size takes the family's place.
        sources.remove("pi")
    added = {source: int(_looked_up(sheet.dr_against[source], location)) for source in sources}
    return {source: dr for source, dr in added.items() if dr}


def armour(sheet: Sheet, location: HitLocation, damage: Damage | str) -> int:
    """A location's DR against some damage or a damage type, including the skull's own."""
    if isinstance(damage, str):
        damage = Damage(type=damage)
    worn = _rating(sheet, location).against("" if damage.resist else damage.type) - sheet.dr_lost
    if sheet.dr_against:
        worn += sum(limited_dr(sheet, location, damage).values())
    return max(sheet.nictitating if location.kind == "eye" else 0, worn) + (
        sheet.skull_dr if location.kind == "skull" and damage.type != "tox" else 0
    )


def is_flexible(sheet: Sheet, location: HitLocation) -> bool:
    if "tough_skin" in sheet.traits or _rating(sheet, location).flexible:
        return True
    return bool(sheet.flexible) and not {location_key(key) for key in sheet.flexible}.isdisjoint(_names(location))


def large_area_armour(sheet: Sheet, damage: Damage | str, exposed: Iterable[HitLocation]) -> int:
    """DR against large-area injury: the mean of the torso's and the weakest exposed location's, rounded up."""
    torso = armour(sheet, torso_of(sheet), damage)
    weakest = min((armour(sheet, location, damage) for location in exposed if location.rolls), default=torso)
    return math.ceil((torso + weakest) / 2)


def bulk_dr(sheet: Sheet) -> int:
    """What the body itself adds to its cover DR."""
    return {"living": sheet.full_hp, "unliving": sheet.full_hp // 2, "homogenous": sheet.full_hp // 4}.get(
        sheet.body, 0
    )


def body_dr(sheet: Sheet, location: HitLocation, damage: Damage | str, dr_times: int = 1) -> int:
    """The DR of going in at a location and out again. Only a living figure's armour counts twice."""
    layers = 2 if sheet.body == "living" else 1
    return layers * armour(sheet, location, damage) * dr_times + bulk_dr(sheet)


def cover_dr(sheet: Sheet, damage: Damage | str) -> int:
    """The cover DR that a figure gives to whatever is behind it."""
    return body_dr(sheet, torso_of(sheet), damage)


def disabled_locations(sheet: Sheet, *kinds: str) -> list[HitLocation]:
    """The crippled and numbed locations of these kinds."""
    lost = (*sheet.state.crippled, *sheet.state.numb)
    return (
        [location for location in locations_of(sheet) if location.key in lost and location.kind in kinds]
        if lost
        else []
    )


def free_hands(sheet: Sheet) -> int:
    return max(0, 2 - len({location.like.partition("_")[0] for location in disabled_locations(sheet, "arm", "hand")}))
