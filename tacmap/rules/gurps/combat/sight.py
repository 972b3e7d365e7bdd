"""What an attacker can see of a target, location by location, and who else is on the line."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from tacmap.geometry.body import Exposure, ExposureLevel
from tacmap.geometry.hexes import Hex, Point3D, directions_to, distance, nearest_hex, turns_between
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import line_passes_through, on_the_level
from tacmap.rules.gurps.model.body import HitLocation, armour, cover_dr, locations_of, torso_of
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.scene import Scene, Token

LYING = ("prone", "crawling")
_LOW = ("kneeling", "sitting", *LYING)
_LOWER_BODY = ("groin", "leg", "foot")
_BULLET_HEIGHT_YD = 1.4
_SLACK_YD = 0.5


class LocationCover(NamedTuple):
    """How far one hit location is hidden from an attacker, and by what DR."""

    level: ExposureLevel
    behind: float | None = 0.0
    """The cover DR of the hidden share. None when the GM says that there is cover and the map has none."""
    glass: float = 0.0
    """The DR of see-through cover in front of the visible share."""
    by_posture: bool = False
    """Whether only the figure's own body hides the location."""


class TargetView(NamedTuple):
    """The cover on each of a target's hit locations, as seen from one point."""

    shelters: dict[str, LocationCover]
    """The cover on each hit location, by its key."""
    seen: Exposure

    def of(self, location: HitLocation) -> LocationCover:
        return self.shelters.get(location.key) or self.shelters.get(location.like) or LocationCover("exposed")

    def without_screens(self) -> "TargetView":
        """The view for a sense that goes through whatever hides without protecting, such as smoke."""
        clear = {
            key: LocationCover("exposed", glass=each.glass)
            for key, each in self.shelters.items()
            if each.behind is not None and each.behind <= each.glass and not each.by_posture
        }
        return self._replace(shelters={**self.shelters, **clear})

    def unprotected(self) -> "TargetView":
        """The view for a shell that comes down from above: the figure is as hard to see, and nothing shields it."""
        return self._replace(shelters={key: each._replace(behind=0, glass=0) for key, each in self.shelters.items()})

    def engulfed(self) -> "TargetView":
        """The view for a gas that has got round whatever cover there is."""
        return self._replace(shelters=dict.fromkeys(self.shelters, LocationCover("exposed")))

    @property
    def least_dr(self) -> float:
        """The cover DR that protects the whole figure: that of its least protected location."""
        return min(
            (each.behind or 0) if each.level == "covered" and not each.by_posture else each.glass
            for each in self.shelters.values()
        )

    @property
    def levels(self) -> dict[str, ExposureLevel]:
        return {key: shelter.level for key, shelter in self.shelters.items()}

    @property
    def concealed(self) -> bool:
        """Whether every location is fully covered."""
        return all(shelter.level == "covered" for shelter in self.shelters.values())

    @property
    def in_cover(self) -> bool:
        """Whether anything but the figure's own posture hides any part of it."""
        return any(shelter.level != "exposed" and not shelter.by_posture for shelter in self.shelters.values())

    @property
    def buried(self) -> bool:
        """Whether the target is wholly behind ground, which no shot can pierce."""
        return self.concealed and all(shelter.behind == math.inf for shelter in self.shelters.values())


class Bystander(NamedTuple):
    """A figure on the line of fire, and its distance from the shooter."""

    token: Token
    yards: int
    sides: tuple[int, ...]
    """The sides of the line (1, -1) that it is on: both, unless the line runs along the edge of its hex."""


def sides_from_facing(token: Token, at: Hex) -> int:
    """How many hex sides a place is from straight ahead: up to 1 is the front, 2 a side and 3 the rear."""
    return min(turns_between(side, token.facing) for side in directions_to(token.hex, at))


def bystanders(scene: Scene, shooter: Token, at: Hex, floor: float, spared: Token | None = None) -> list[Bystander]:
    """Everyone on the line through a hex and beyond it, nearest first."""
    (q, r), steps = shooter.hex, distance(shooter.hex, at)
    if not steps:
        return []
    dq, dr = (at[0] - q) / steps, (at[1] - r) / steps
    own_floor = scene.height_of(shooter)
    exempt = {own for each in (shooter, spared) if each for own in (each.id, each.vehicle)}
    found = []
    for token in scene.tokens:
        if abs((token.hex[0] - q) * dr - (token.hex[1] - r) * dq) > 2 * token.radius + 1.01:
            continue
        away = distance(shooter.hex, token.hex)
        crossed = [
            (yards, side)
            for yards in range(max(1, away - token.radius), away + token.radius + 1)
            for side in (1, -1)
            if distance(nearest_hex(q + dq * yards + side * 1e-7, r + dr * yards + side * 2e-7), token.hex)
            <= token.radius
        ]
        if not crossed or token.vehicle or token.id in exempt:
            continue
        height = own_floor + (floor - own_floor) * crossed[0][0] / steps + _BULLET_HEIGHT_YD - scene.height_of(token)
        if -_SLACK_YD <= height <= 2 * max(1, sheet_of(token).scale) + _SLACK_YD:
            found.append(Bystander(token, crossed[0][0], tuple({side for _, side in crossed})))
    return sorted(found, key=lambda each: each.yards)


def in_the_way(scene: Scene, line: list[Bystander], shooter: Token, at: Hex, target: Token | None) -> list[Token]:
    """The figures between shooter and target that give a penalty to hit.

    On the level that goes by posture, and otherwise by the line to the torso. Along a hex edge it takes a figure on
    each side, and the two count once.
    """
    low = shooter.posture in _LOW or bool(target and target.posture in _LOW)
    nearer_than = distance(shooter.hex, at) - (target.radius if target else 0)

    def obstructs(other: Token) -> bool:
        if target and not on_the_level(scene, shooter, target, other):
            return line_passes_through(scene, shooter, target, other)
        return shooter.posture in LYING if other.posture in LYING else low or other.posture not in _LOW

    between = [each for each in line if each.yards < nearer_than and obstructs(each.token)]
    on_the_left = {each.yards for each in between if each.sides == (-1,)}
    return [
        each.token for each in between if len(each.sides) == 2 or (each.sides == (1,) and each.yards in on_the_left)
    ]


def _sheltered(target: Token, seen: Exposure) -> dict[str, LocationCover]:
    parts = ((location.key, seen.parts[location.like]) for location in locations_of(sheet_of(target)))
    return {key: LocationCover(part.level, part.behind, part.glass) for key, part in parts}


def _screened(shelters: dict[str, LocationCover], dr: float) -> dict[str, LocationCover]:
    return {
        key: LocationCover("covered", dr + ((each.behind or 0) if each.level == "covered" else each.glass))
        for key, each in shelters.items()
    }


def _in_vehicle(scene: Scene, target: Token, shelters: dict[str, LocationCover]) -> dict[str, LocationCover]:
    """Adds a vehicle's cover to its rider's. The doors hide up to the chest, and the windows have half their DR."""
    if (vehicle := scene.find(target.vehicle)) is None:
        return shelters
    dr = armour(sheet_of(vehicle), torso_of(sheet_of(vehicle)), "")
    below, result = _screened(shelters, dr), {}
    for location in locations_of(sheet_of(target)):
        own = shelters[location.key]
        level: ExposureLevel = "half" if location.kind in ("torso", "vitals") else own.level
        hidden = location.kind in _LOWER_BODY or own.level == "covered"
        result[location.key] = (
            below[location.key] if hidden else LocationCover(level, dr + (own.behind or 0), own.glass + (dr + 1) // 2)
        )
    return result


def _lying_low(target: Token, shelters: dict[str, LocationCover]) -> None:
    hidden = _LOWER_BODY + (("neck", "face", "eye") if target.has("head_down") else ())
    for location in locations_of(sheet_of(target)):
        own = shelters[location.key]
        if location.kind in hidden and own.level != "covered":
            shelters[location.key] = own._replace(level="covered", by_posture=True)
        elif location.kind in ("torso", "vitals") and own.level == "exposed":
            shelters[location.key] = own._replace(level="half", by_posture=True)


def _blocks_the_line(shooter: Token, other: Token) -> bool:
    larger_by = 4 if other.posture in LYING else 3 if other.posture in _LOW else 2
    return sheet_of(other).sm - sheet_of(shooter).sm >= larger_by


def view_of(
    scene: Scene, shooter: Token, target: Token, between: list[Token], overrides: Mapping[str, ExposureLevel]
) -> TargetView:
    """A target's cover from a shooter: terrain, vehicle, large figures between, posture and the GM's overrides."""
    seen = Perception(scene).look(shooter, target)
    shelters = _sheltered(target, seen)
    if target.vehicle != shooter.vehicle:
        shelters = _in_vehicle(scene, target, shelters)
    if walls := [cover_dr(sheet_of(each), "") for each in between if _blocks_the_line(shooter, each)]:
        shelters = _screened(shelters, sum(walls))
    far = distance(shooter.hex, target.hex) > 2 * sheet_of(shooter).scale
    if target.posture in LYING and far and scene.height_of(shooter) <= scene.height_of(target):
        _lying_low(target, shelters)
    nearest_cover = max((each.behind or 0 for each in shelters.values()), default=0) or None
    for key in overrides.keys() & shelters.keys():
        own = shelters[key]
        shelters[key] = LocationCover(overrides[key], own.behind or nearest_cover, own.glass)
    return TargetView(shelters, seen)


def view_from(scene: Scene, source: Point3D, target: Token, screen_dr: float | None = None) -> TargetView:
    """A target's cover from a blast or the apex of a cone. `screen_dr` is extra cover for the whole figure."""
    seen = Perception(scene).look_from(source, target)
    shelters = _sheltered(target, seen)
    vehicle = scene.find(target.vehicle)
    if vehicle and scene.grid.hex_at(source[:2]) != target.hex:
        shelters = _screened(shelters, armour(sheet_of(vehicle), torso_of(sheet_of(vehicle)), ""))
    return TargetView(shelters if screen_dr is None else _screened(shelters, screen_dr), seen)
