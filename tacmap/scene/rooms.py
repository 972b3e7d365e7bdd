"""Edits that build rooms and set doors, windows and slits into their walls. Each raises InputError."""

import math
from itertools import pairwise
from typing import NamedTuple

import shapely

from tacmap.cache import by_identity
from tacmap.geometry.doorways import Polyline, without_doorways
from tacmap.geometry.hexes import Point
from tacmap.scene.cover import Cover
from tacmap.scene.edits import add_cover, edit_cover
from tacmap.scene.joinery import wall_of
from tacmap.scene.position import GROUND
from tacmap.scene.scene import Scene
from tacmap.schema import InputError, replace
from tacmap.text import t

SNAP_YD = 0.5
OPENING_YD = 1.25
"""The usual width of an opening: enough for a step between hexes to pass through, however the wall lies."""
_SMALLEST_ROOM_YD = 1
_LOWEST_WALL_YD = 2


class _Stretch(NamedTuple):
    """One straight part of a wall."""

    wall: Cover
    start: Point
    end: Point

    def along(self, point: Point) -> float:
        return float(shapely.LineString((self.start, self.end)).project(shapely.Point(point)))

    def line(self, middle_yd: float, width_yd: float) -> Polyline:
        """A part of it, moved or shortened as much as it takes to fit."""
        length = math.dist(self.start, self.end)
        width_yd = min(width_yd, length)
        first = min(max(middle_yd - width_yd / 2, 0), length - width_yd)
        (x0, y0), (x1, y1) = self.start, self.end
        shares = (first / length, (first + width_yd) / length)
        return tuple((round(x0 + (x1 - x0) * each, 4), round(y0 + (y1 - y0) * each, 4)) for each in shares)


def _stretches(cover: Cover) -> list[_Stretch]:
    return [_Stretch(cover, a, b) for a, b in pairwise(cover.points + cover.polygon[:1]) if a != b]


def _nearest(stretches: list[_Stretch], point: Point) -> _Stretch:
    return min(stretches, key=lambda each: shapely.LineString(each[1:]).distance(shapely.Point(point)))


@by_identity(2)
def _index(cover: tuple[Cover, ...]) -> shapely.STRtree:
    return shapely.STRtree([each.shape for each in cover])


def _walls_near(scene: Scene, shape: shapely.Geometry, level: str, reach_yd: float) -> list[Cover]:
    near = (scene.cover[n] for n in sorted(_index(scene.cover).query(shape, "dwithin", reach_yd)))
    return [each for each in near if each.level == level and each.preset.solid and not each.destroyed]


def snapped(scene: Scene, point: Point, level: str = GROUND, reach_yd: float = SNAP_YD) -> Point:
    """The nearest end or corner of a wall within reach, or else the nearest point of one, or else the point itself."""
    walls = [each for each in _walls_near(scene, shapely.Point(point), level, reach_yd) if each.line]
    corners = [corner for wall in walls for corner in wall.line if math.dist(corner, point) <= reach_yd]
    feet = [shapely.shortest_line(wall.shape, shapely.Point(point)).coords[0] for wall in walls]
    x, y = min(corners or feet or [point], key=lambda each: math.dist(each, point))
    return x, y


def room_outline(
    scene: Scene, corner: Point, opposite: Point, level: str = GROUND, reach_yd: float = SNAP_YD
) -> Polyline:
    """The closed line of a rectangular room, with each side moved on to any wall that runs close beside it."""
    box = shapely.envelope(shapely.MultiPoint((corner, opposite)))
    stretches = [each for wall in _walls_near(scene, box, level, reach_yd) for each in _stretches(wall)]

    def aligned(value: float, axis: int) -> float:
        lines = (a[axis] for _, a, b in stretches if abs(a[axis] - b[axis]) < 1e-6 and abs(a[axis] - value) <= reach_yd)
        return min(lines, key=lambda each: abs(each - value), default=round(value, 4))

    (left, right), (top, bottom) = (sorted(aligned(each[axis], axis) for each in (corner, opposite)) for axis in (0, 1))
    return (left, top), (right, top), (right, bottom), (left, bottom), (left, top)


def add_room(
    scene: Scene, corner: Point, opposite: Point, like: Cover | None = None, reach_yd: float = SNAP_YD
) -> Scene:
    """Adds four hollow walls with the material, height and level of `like`, except where a wall stands already."""
    like = like or Cover()
    outline = room_outline(scene, corner, opposite, like.level, reach_yd)
    if min(math.dist(a, b) for a, b in pairwise(outline)) < _SMALLEST_ROOM_YD:
        raise InputError(t("room.too_small", "A room must be at least {least} yd each way.", least=_SMALLEST_ROOM_YD))
    near = _walls_near(scene, shapely.LineString(outline), like.level, 0.01)
    shared = [(a, b) for wall in near if wall.top >= min(like.top, _LOWEST_WALL_YD) for _, a, b in _stretches(wall)]
    lines = [line for side in pairwise(outline) for line in without_doorways(side, shared)]
    if not lines:
        raise InputError(t("room.exists", "Those walls are there already."))
    return add_cover(scene, [replace(like, polygon=(), line=line) for line in lines])


def opening_at(
    scene: Scene, point: Point, like: Cover, to: Point | None = None, reach_yd: float = SNAP_YD
) -> Cover | None:
    """The door, window or slit `like`, set into the wall at a point of its level. None if no wall is in reach.

    A drag gives `to`, and the opening then runs from the one point to the other.
    """
    walls = [each for each in _walls_near(scene, shapely.Point(point), like.level, reach_yd) if not each.is_opening]
    if not walls:
        return None
    stretch = _nearest([each for wall in walls for each in _stretches(wall)], point)
    first, last = stretch.along(point), stretch.along(to or point)
    line = stretch.line((first + last) / 2, abs(last - first) if abs(last - first) > SNAP_YD else OPENING_YD)
    height = stretch.wall.top if like.height is None and like.top > stretch.wall.top else like.height
    return replace(like, polygon=(), line=line, height=height)


def add_opening(scene: Scene, point: Point, like: Cover, to: Point | None = None, reach_yd: float = SNAP_YD) -> Scene:
    """Adds what `opening_at` gives."""
    if (opening := opening_at(scene, point, like, to, reach_yd)) is None:
        raise InputError(t("room.no_wall", "Click on a wall to set it into."))
    return add_cover(scene, [opening])


def slide_opening(scene: Scene, opening: Cover, towards: Point) -> Scene:
    """Moves an opening along its wall, as near to a point as it fits."""
    if (wall := wall_of(scene.cover, opening)) is None:
        raise InputError(t("room.not_set_in", "It is not set into a wall."))
    width_yd = math.dist(opening.line[0], opening.line[-1])
    roomy = [each for each in _stretches(wall) if math.dist(each.start, each.end) >= width_yd]
    stretch = _nearest(roomy or _stretches(wall), towards)
    return edit_cover(scene, replace(opening, line=stretch.line(stretch.along(towards), width_yd)))


def swap_door_and_window(scene: Scene, opening: Cover) -> Scene:
    """Makes a window or slit a shut door, and a door a window. It keeps its place, name and height."""
    if not opening.is_opening:
        raise InputError(t("room.not_opening", "Only a door, a window or a slit can be changed."))
    swapped = Cover(opening.id, opening.name, line=opening.line, material="window" if opening.door else "wooden_door")
    kept = {key: getattr(opening, key) for key in ("height", "base", "level", "to_ceiling", "hidden")}
    return edit_cover(scene, replace(swapped, **kept))
