"""What a figure can see, and what cover adds to each location's armour."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from tacmap.geometry.body import Exposure, ExposureLevel
from tacmap.geometry.hexes import Hex, distance, facing_towards
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import burst_point
from tacmap.rules.inquisitor.tables import LOCATIONS, kind_of
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace

HALF_ARC_DEGREES = 45
UNDRAWN_COVER = 8
"""The armour of cover that the GM declares where the map has none: brick."""
_LOWER_BODY = ("leg", "groin", "abdomen")


class CoverArmour(NamedTuple):
    """A figure's exposure and the armour that cover gives it, by location, against fire from `origin`."""

    levels: dict[str, ExposureLevel]
    armour: dict[str, int | None]
    """What cover adds at each location. None where the ground stops everything."""
    origin: Hex


def cover_armour_in(view: Exposure, origin: Hex, overrides: Mapping[str, ExposureLevel]) -> CoverArmour:
    """Works out the cover's armour at each location from a view, with the GM's exposure overrides."""
    levels = {key: overrides.get(key, overrides.get(kind_of(key), view.parts[key].level)) for key in LOCATIONS}
    return CoverArmour(levels, {key: _cover_armour(view, key, level) for key, level in levels.items()}, origin)


def _cover_armour(view: Exposure, location: str, level: ExposureLevel) -> int | None:
    """Returns the armour that cover adds at a location, or None if the ground stops everything.

    Half cover protects the lower body and not the upper, which gives the usual poses behind cover.
    """
    part = view.parts[location]
    if level == "exposed" or (level == "half" and kind_of(location) not in _LOWER_BODY):
        return round(part.glass)
    armour = part.behind
    if part.level == "exposed" and not armour:
        armour = max(each.behind for each in view.parts.values()) or UNDRAWN_COVER
    return None if math.isinf(armour) else round(armour)


def cover_from_blast(scene: Scene, centre: Position, victim: Token, altitude: float = 0) -> CoverArmour:
    return cover_armour_in(Perception(scene).look_from(burst_point(scene, centre, altitude), victim), centre.hex, {})


def off_facing(scene: Scene, token: Token, at: Hex) -> float:
    """Returns the angle from the figure's facing to a hex: degrees to its right, negative to its left."""
    if at == token.hex:
        return 0
    return round((scene.grid.bearing_to(token.hex, at) - scene.grid.bearing(token.facing) + 180) % 360 - 180, 6)


def in_arc(scene: Scene, token: Token, at: Hex) -> bool:
    """Whether the hex is within the figure's arc of vision."""
    return abs(off_facing(scene, token, at)) <= HALF_ARC_DEGREES


def turned_to(scene: Scene, token: Token, at: Hex, squarely: bool) -> Token:
    """Returns the token turned to face a hex.

    Unless `squarely`, it turns only if the hex is outside its arc of vision. Turning is part of the action.
    """
    if at == token.hex or (not squarely and in_arc(scene, token, at)):
        return token
    return replace(token, facing=facing_towards(token.hex, at, token.facing))


def yards_to(token: Token, at: Hex) -> int:
    return max(0, distance(token.hex, at) - token.radius)
