"""A map's walls and objects, trimmed to its picture and opened at its doors. Lengths are in squares."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.geometry.hexes import Point
from tacmap.scene.cover import MOST_VERTICES

Polyline = tuple[Point, ...]
_RIM = 0.05
"""A wall drawn along the very edge of the picture is still on it."""
_UNSEEN = 0.01
_WALL_TO_DOOR = 0.12


def _distinct(points: Sequence[Point]) -> Polyline:
    return tuple(point for point, _ in groupby((round(x, 5), round(y, 5)) for x, y in points))


def _points(line: BaseGeometry) -> Polyline:
    return _distinct(shapely.get_coordinates(line.simplify(_UNSEEN)).tolist())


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
    """Cuts gaps in walls at doors and windows.

    Some exporters run a wall straight across a door, which could then never be opened.
    """
    if not walls or not portals:
        return list(walls)
    tree = shapely.STRtree([shapely.LineString(portal) for portal in portals])
    result = []
    for wall in walls:
        pieces = [wall]
        for n in sorted(tree.query(shapely.LineString(wall), "dwithin", _WALL_TO_DOOR)):
            pieces = [part for piece in pieces for part in _without(piece, portals[n][0], portals[n][-1])]
        result += pieces
    return result


def _without(wall: Polyline, start: Point, end: Point) -> list[Polyline]:
    """Cuts one doorway out of a wall.

    Each cut end is joined to its doorpost, so that no sight line slips between them.
    """
    pieces: list[list[Point]] = [[wall[0]]]
    for a, b in pairwise(wall):
        if (shared := _shared(a, b, start, end)) is None:
            pieces[-1].append(b)
            continue
        near, far = (start, end) if shared else (end, start)
        before = len(pieces[-1]) > 1 or _beyond(a, near, far)
        pieces[-1] = [*pieces[-1], _foot(near, a, b), near] if before else []
        pieces.append([far, _foot(far, a, b), b] if _beyond(b, far, near) else [b])
    return [line for line in map(_distinct, pieces) if len(line) > 1]


def _seen_from(point: Point, start: Point, end: Point) -> Point:
    """How far along the line from start to end, and how far to its side."""
    length = math.dist(start, end)
    ux, uy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    x, y = point[0] - start[0], point[1] - start[1]
    return x * ux + y * uy, y * ux - x * uy


def _beyond(point: Point, post: Point, other_post: Point) -> bool:
    return _seen_from(point, post, other_post)[0] < 0


def _foot(point: Point, a: Point, b: Point) -> Point:
    share = min(1, max(0, _seen_from(point, a, b)[0] / math.dist(a, b)))
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def _shared(a: Point, b: Point, start: Point, end: Point) -> bool | None:
    """None unless the segment runs along the portal; then whether it runs the same way."""
    (along_a, side_a), (along_b, side_b) = _seen_from(a, start, end), _seen_from(b, start, end)
    low, high = max(0, min(along_a, along_b)), min(math.dist(start, end), max(along_a, along_b))
    if high - low < 2 * _UNSEEN:
        return None
    slope = (side_b - side_a) / (along_b - along_a)
    apart = max(abs(side_a + slope * (along - along_a)) for along in (low, high))
    return along_b > along_a if abs(slope) < 0.5 and apart <= _WALL_TO_DOOR else None
