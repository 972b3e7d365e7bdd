"""Tells indoors from the open, by the walls and the floors above."""

from typing import NamedTuple

import shapely

from tacmap.geometry.hexes import Point
from tacmap.scene import GROUND, Scene

_LOWEST_WALL_YD = 2
_HALF_A_DOORWAY_YD = 1
_AROUND_YD = 60


class Building(NamedTuple):
    area: shapely.Polygon
    """The ground that it stands on, with a yard to spare all round."""
    entrances: list[Point]
    """The doors and windows in its outer walls."""


def buildings_round(scene: Scene, at: Point) -> list[Building]:
    """Returns each cluster of high walls and upper floors near a point, with all that it encloses."""
    high = [
        each
        for each in scene.cover
        if each.level == GROUND and each.preset.solid and (each.is_opening or each.top >= _LOWEST_WALL_YD)
    ]
    near = [each for each in high if any(abs(x - at[0]) + abs(y - at[1]) <= _AROUND_YD for x, y in each.points)]
    shapes = [*(each.shape for each in near), *(floor.outline for floor in scene.terrain.floors.values())]
    walled = shapely.union_all([each.buffer(_HALF_A_DOORWAY_YD, quad_segs=2) for each in shapes])
    areas = [shapely.Polygon(part.exterior) for part in shapely.get_parts(walled)]
    openings = [each.shape.centroid for each in near if each.is_opening]
    return [
        Building(area, [(e.x, e.y) for e in openings if area.exterior.distance(e) <= 1.1 * _HALF_A_DOORWAY_YD])
        for area in areas
    ]
