"""A map's walls and objects, trimmed to its picture and opened at its doors. Lengths are in squares."""

import math
from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.geometry.doorways import ALONG_A_WALL, Polyline, distinct, without_doorways
from tacmap.geometry.hexes import Point
from tacmap.scene.cover import MOST_VERTICES

_RIM = 0.05
"""A wall drawn along the very edge of the picture is still on it."""
_UNSEEN = 0.01


def _points(line: BaseGeometry) -> Polyline:
    return distinct(shapely.get_coordinates(line.simplify(_UNSEEN)).tolist())


def clipped_line(points: Polyline, size: Point) -> list[Polyline]:
    if len(set(points)) < 2:
        return []
    inside = shapely.clip_by_rect(shapely.LineString(points), -_RIM, -_RIM, size[0] + _RIM, size[1] + _RIM)
    lines = [_points(part) for part in shapely.get_parts(inside) if part.length > _UNSEEN / 10]
    return [line[n : n + MOST_VERTICES] for line in lines for n in range(0, len(line) - 1, MOST_VERTICES - 1)]


def enclosed(points: Polyline) -> BaseGeometry:
    """What a loop surrounds, even if it crosses itself. Empty for an open line."""
    if len(set(points)) < 3 or len(points) > MOST_VERTICES or math.dist(points[0], points[-1]) > _UNSEEN:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)


def clipped_area(area: BaseGeometry, size: Point) -> list[Polyline]:
    inside = shapely.get_parts(area.intersection(shapely.box(0, 0, *size)))
    return [_points(part.exterior)[:-1] for part in inside if part.area > _UNSEEN**2]


def opened_at(walls: Sequence[Polyline], portals: Sequence[Polyline]) -> list[Polyline]:
    """Cuts gaps in walls at doors and windows, as some exporters do and others do not."""
    if not walls or not portals:
        return list(walls)
    tree = shapely.STRtree([shapely.LineString(portal) for portal in portals])
    result = []
    for wall in walls:
        near = sorted(tree.query(shapely.LineString(wall), "dwithin", ALONG_A_WALL))
        result += without_doorways(wall, [(portals[n][0], portals[n][-1]) for n in near])
    return result
