"""Hit locations, and the armour on them."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from tacmap.rules.gurps.model.notation.dr import PLURALS, word
from tacmap.rules.gurps.model.sheet import BodyPart, Sheet
from tacmap.text import Text, t, verbatim

HEAD = ("skull", "face", "eye")
LIMBS = ("arm", "leg")
EXTREMITIES = ("hand", "foot")
_LACKS = {"no_head": ("skull", "face"), "no_neck": ("neck",), "no_eyes": ("eye",), "no_vitals": ("vitals",)}


class Place(NamedTuple):
    key: str
    label: Text
    like: str
    """The part of a humanoid whose place and wounding it shares."""
    penalty: int
    rolls: tuple[int, ...] = ()
    carried: bool = False
    """A thing that the figure holds there."""

    @property
    def kind(self) -> str:
        return self.like.rpartition("_")[2]


def _place(key: str, label: Text, penalty: int, *rolls: int) -> Place:
    return Place(key, label, key, penalty, rolls)


HUMANOID = (
    _place("skull", t("gurps.place.skull", "Skull"), -7, 3, 4),
    _place("eye", t("gurps.place.eye", "Eye"), -9),
    _place("face", t("gurps.place.face", "Face"), -5, 5),
    _place("neck", t("gurps.place.neck", "Neck"), -5, 17, 18),
    _place("torso", t("gurps.place.torso", "Torso"), 0, 9, 10),
    _place("vitals", t("gurps.place.vitals", "Vitals"), -3),
    _place("groin", t("gurps.place.groin", "Groin"), -3, 11),
    _place("right_arm", t("gurps.place.right_arm", "Right arm"), -2, 8),
    _place("left_arm", t("gurps.place.left_arm", "Left arm"), -2, 12),
    _place("right_hand", t("gurps.place.right_hand", "Right hand"), -4, 15),
    _place("left_hand", t("gurps.place.left_hand", "Left hand"), -4, 15),
    _place("right_leg", t("gurps.place.right_leg", "Right leg"), -2, 6, 7),
    _place("left_leg", t("gurps.place.left_leg", "Left leg"), -2, 13, 14),
    _place("right_foot", t("gurps.place.right_foot", "Right foot"), -4, 16),
    _place("left_foot", t("gurps.place.left_foot", "Left foot"), -4, 16),
)
_KEYS = {place.key for place in HUMANOID}
WEAPON = Place("weapon", t("gurps.place.weapon", "Weapon"), "right_hand", -4, carried=True)
BOTTLE = Place("bottle", t("gurps.place.bottle", "Bottle on belt"), "groin", -5, carried=True)
WHOLE_BODY = Place("torso", t("gurps.place.whole", "Whole body"), "torso", 0)


def places_of(sheet: Sheet) -> tuple[Place, ...]:
    return _places(sheet.locations, sheet.traits, bool(sheet.shield))


@lru_cache(maxsize=256)
def _places(parts: tuple[BodyPart, ...], traits: tuple[str, ...], shield: bool) -> tuple[Place, ...]:
    if "vehicle" in traits and not parts:
        return (WHOLE_BODY,)
    own = [Place(word(p.key), verbatim(p.label), _humanoid(word(p.like)), p.penalty, p.rolls) for p in parts]
    lacking = {kind for trait in traits for kind in _LACKS.get(trait, ())}
    shielded = ("left_arm", "left_hand") if shield else ()
    kept = tuple(
        place._replace(penalty=2 * place.penalty) if place.key in shielded else place
        for place in own or HUMANOID
        if place.kind not in lacking
    )
    return kept or (WHOLE_BODY,)


def _humanoid(like: str) -> str:
    return next((key for key in (like, f"right_{like}") if key in _KEYS), "torso")


def of_kind(sheet: Sheet, kind: str) -> Place | None:
    return next((place for place in places_of(sheet) if place.kind == kind), None)


def torso_of(sheet: Sheet) -> Place:
    return max(places_of(sheet), key=lambda place: (place.key == "torso", place.kind == "torso", place.penalty))


def place_named(sheet: Sheet, typed: str, extra: tuple[Place, ...] = ()) -> Place | None:
    key = word(typed)
    found = next((place for place in (*places_of(sheet), *extra) if place.key == key), None)
    return found or (torso_of(sheet) if key == "torso" else None)


def _names(place: Place) -> list[str]:
    """The keys that can give this location's armour, the most exact first."""
    kind = place.kind
    names = [place.key, place.like, kind, PLURALS.get(kind, kind)]
    return names + ["head"] * (kind in ("skull", "face")) + ["torso"] * (kind == "vitals") + ["all"] * (kind != "eye")


def _looked_up(values: Mapping[str, int], place: Place) -> int:
    if place.key in values:
        return values[place.key]
    folded = {word(key): value for key, value in values.items()}
    return next((folded[name] for name in _names(place) if name in folded), 0)


def armour(sheet: Sheet, place: Place, damage_type: str) -> int:
    worn = _looked_up(sheet.dr, place) if isinstance(sheet.dr, dict) else sheet.dr * (place.kind != "eye")
    against = sheet.dr_against.get(damage_type) or sheet.dr_against.get(damage_type.rstrip("+-"))
    bone = 2 if place.kind == "skull" and damage_type != "tox" else 0
    return max(0, worn + (_looked_up(against, place) if against else 0)) + bone


def is_flexible(sheet: Sheet, place: Place) -> bool:
    return bool(sheet.flexible) and not {word(key) for key in sheet.flexible}.isdisjoint(_names(place))


def large_area_armour(sheet: Sheet, damage_type: str, exposed: Iterable[Place]) -> int:
    torso = armour(sheet, torso_of(sheet), damage_type)
    weakest = min((armour(sheet, place, damage_type) for place in exposed if place.rolls), default=torso)
    return math.ceil((torso + weakest) / 2)


def bulk_dr(sheet: Sheet) -> int:
    """What the body itself adds to its cover DR."""
    return {"living": sheet.full_hp, "unliving": sheet.full_hp // 2, "homogenous": sheet.full_hp // 4}.get(
        sheet.body, 0
    )


def cover_dr(sheet: Sheet, damage_type: str) -> int:
    """Of a figure that is in the way."""
    return 2 * armour(sheet, torso_of(sheet), damage_type) + bulk_dr(sheet)


def useless(sheet: Sheet, *kinds: str) -> list[Place]:
    """The crippled and numbed locations of these kinds."""
    lost = (*sheet.state.crippled, *sheet.state.numb)
    return [place for place in places_of(sheet) if place.key in lost and place.kind in kinds] if lost else []


def free_hands(sheet: Sheet) -> int:
    return max(0, 2 - len({place.like.partition("_")[0] for place in useless(sheet, "arm", "hand")}))
