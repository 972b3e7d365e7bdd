"""A throw at a hex: the arc that gets there, or where the thing comes down if none does."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Hex, Point, Point3D, disc
from tacmap.geometry.terrain import Crossing, Terrain
from tacmap.rules.common.space import burst_point, comes_down
from tacmap.rules.common.trace import HIGH_WALL_YD, Impact
from tacmap.scene import GROUND, Position, Scene
from tacmap.scene.materials import materials

_LIFTS_YD = (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 9, 14, 25, 60, 500)
"""The arcs that are tried, by their height above the straight line at its middle."""
_SHORT_OF_YD = 0.05


class Landing(NamedTuple):
    position: Position
    stopped_by: Impact | None = None
    """What kept it from the place that it was thrown at."""
    through: tuple[int, ...] = ()
    """The ids of the cover whose glass it breaks through on the way, nearest first."""


class _Arc(NamedTuple):
    start: Point3D
    end: Point3D
    lift_yd: float

    def height(self, share: float) -> float:
        return self.start[2] + (self.end[2] - self.start[2]) * share + 4 * self.lift_yd * share * (1 - share)

    def point(self, share: float) -> Point3D:
        (x0, y0, _), (x1, y1, _) = self.start, self.end
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, self.height(share)

    def shares_at(self, height: float) -> list[float]:
        """Where it passes a height, on the way up and on the way down."""
        lift = 4 * self.lift_yd
        roots = np.roots((-lift, lift + self.end[2] - self.start[2], self.start[2] - height))
        return [float(root.real) for root in roots if not root.imag and 0 < root.real < 1]


def lob(scene: Scene, start: Point3D, goal: Position, fragile: bool = False) -> Landing:
    """Where a thing lands that is thrown true at a hex.

    It goes over walls, or through any opening or thin pane. If no arc is clear it takes the one that gets farthest,
    and lies on the roof that it meets or drops at the foot of the wall. One thrown over an edge comes down.
    A `fragile` thing, such as a bottle, is stopped by glass too.
    """
    goal, terrain = comes_down(scene, goal).position, scene.terrain
    source, end = ((*terrain.standing_place(each[:2]), each[2]) for each in (start, burst_point(scene, goal)))
    impact, through = _best_arc(terrain, source, end, -1 if fragile else materials()["glass"].protection[scene.system])
    if impact is None:
        return Landing(goal, None, through)
    if impact.floor:
        return Landing(_resting_place(scene, impact.point[:2], impact.point[2]), impact, through)
    return Landing(stopped_at(scene, source, impact), impact, through)


@lru_cache(maxsize=64)
def _best_arc(terrain: Terrain, start: Point3D, end: Point3D, pane: float) -> tuple[Impact | None, tuple[int, ...]]:
    """What stops the arc that gets farthest, or None if one is clear, and the cover whose glass that arc breaks."""
    crossings = terrain.crossings(start[:2], np.array([end[:2]]))[0]
    stops = []
    for lift_yd in (*_LIFTS_YD, *_through_openings(_Arc(start, end, 0), crossings)):
        arc = _Arc(start, end, lift_yd)
        impacts = [*_cover_met(arc, crossings, pane), *_floors_met(terrain, arc), *_ground_met(terrain, arc)]
        if not impacts:
            return None, _glass_met(arc, crossings, 1)
        stops.append((min(impacts, key=lambda impact: impact.share), arc))
    impact, arc = max(stops, key=lambda stop: stop[0].share)
    return impact, _glass_met(arc, crossings, impact.share)


def _glass_met(arc: _Arc, crossings: list[Crossing], before: float) -> tuple[int, ...]:
    met = sorted(_cover_met(arc, crossings, -1), key=lambda impact: impact.share)
    return tuple(each.cover for each in met if each.cover is not None and not each.opaque and each.share < before)


def _through_openings(straight: _Arc, crossings: list[Crossing]) -> Iterator[float]:
    """Yields the lifts of arcs that pass just over or under each layer of cover, as through a window."""
    for obstacle, share, _, ground in crossings:
        for height in (edge for layer in obstacle.bands for edge in (layer.top + 0.05, layer.bottom - 0.05)):
            lift_yd = (ground + height - straight.height(share)) / (4 * share * (1 - share))
            if 0 < lift_yd < _LIFTS_YD[-1]:
                yield lift_yd


def _cover_met(arc: _Arc, crossings: list[Crossing], pane: float) -> Iterator[Impact]:
    for obstacle, enters, leaves, ground in crossings:
        if obstacle.closed and (leaves >= 1 or enters < 1e-6) and obstacle.climb_yd < HIGH_WALL_YD:
            continue  # The thrower or the goal is on top of it, or inside it.
        heights = [arc.height(share) - ground for share in (enters, (enters + leaves) / 2, leaves)]
        for layer in obstacle.bands:
            breaks = layer.see_through_yd == math.inf and layer.protection <= pane
            if layer.solid and not breaks and min(heights) <= layer.top and max(heights) >= (layer.bottom or -math.inf):
                yield Impact(obstacle.id, enters, arc.point(enters), layer.protection, not layer.see_through_yd)


def _floors_met(terrain: Terrain, arc: _Arc) -> Iterator[Impact]:
    for floor in terrain.floors.values():
        for share in arc.shares_at(floor.plane):
            x, y, _ = arc.point(share)
            if floor.screens_at(np.array([x]), np.array([y]))[0]:
                # The impact is on the side that is struck, which decides where the thing comes down.
                height = floor.height if arc.height(share + 1e-6) < floor.plane else floor.height - _SHORT_OF_YD
                yield Impact(None, share, (x, y, height), floor.protection, True, floor.level)


def _ground_met(terrain: Terrain, arc: _Arc) -> Iterator[Impact]:
    if terrain.ground:
        shares, grounds = terrain.ground_along(arc.start[:2], arc.end[:2])
        for enters, leaves, ground in zip(shares.tolist(), shares[1:].tolist(), grounds.tolist(), strict=False):
            if min(arc.height(enters), arc.height(leaves)) < ground:
                yield Impact(None, enters, arc.point(enters), math.inf, True)
                return


def stopped_at(scene: Scene, start: Point3D, impact: Impact) -> Position:
    """Where a thing comes to rest that an impact stops: below it, on the side it came from."""
    share = min(1.0, _SHORT_OF_YD / max(math.dist(start, impact.point), 1e-9))
    x, y, height = (end + (first - end) * share for first, end in zip(start, impact.point, strict=True))
    return _resting_place(scene, (x, y), height)


def _resting_place(scene: Scene, point: Point, height: float) -> Position:
    """The nearest hex that no wall parts from a point, on the level under it."""
    terrain, own = scene.terrain, scene.grid.hex_at(point)
    under = (each for each in terrain.floors.values() if each.plane <= height and each.lies_at(np.array([point]))[0])
    floor = max(under, key=lambda each: each.height, default=None)
    level = floor.level if floor else GROUND

    def is_open(at: Hex) -> bool:
        crossed = terrain.crossings(point, np.array([scene.grid.centre(at)]))[0]
        walled = any(each.obstacle.level == level and each.obstacle.climb_yd for each in crossed)
        return not walled and terrain.has_floor(at, level)

    nearest = sorted(disc(own, 1), key=lambda at: math.dist(scene.grid.centre(at), point))
    return comes_down(scene, Position(next(filter(is_open, nearest), own), level)).position
