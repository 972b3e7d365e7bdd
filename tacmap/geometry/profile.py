"""The side view of a line of fire: the ground, the floors and the obstacles under it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.hexes import Point, Point3D
from tacmap.geometry.terrain import ENDLESS_YD, Terrain


class Profile(NamedTuple):
    """A side view along a line of fire. Distances are yards from the shooter."""

    length_yd: float
    ground: tuple[tuple[float, float, float], ...]
    """From, to and height."""
    obstacles: tuple[tuple[float, float, float, float, bool], ...]
    """From, to, bottom, top, and whether it is both solid and opaque."""
    muzzle: float
    shooter: tuple[float, float]
    target: tuple[float, float]
    """Heights of the feet and the top of the head."""
    floors: tuple[tuple[float, float, float], ...] = ()
    """From, to and height of each stretch of floor or roof."""


def profile(
    terrain: Terrain, source: Point3D, end: Point, shooter: tuple[float, float], target: tuple[float, float]
) -> Profile:
    start = source[:2]
    length = math.dist(start, end)
    along, floors = terrain.ground_along(start, end)
    steps = np.flatnonzero(np.diff(floors, prepend=np.nan))
    cuts = [*(along[steps] * length).tolist(), length]
    ground = tuple(zip(cuts, cuts[1:], floors[steps].tolist(), strict=False))
    ceiling = max(shooter[1], target[1], source[2], float(floors.max()) + 2) + 1  # Where an endless wall is cut off.
    obstacles = tuple(
        (
            c.enters * length,
            c.leaves * length,
            c.ground + b.bottom,
            c.ground + b.top if b.top < ENDLESS_YD else max(ceiling, c.ground + b.bottom),
            b.solid and not b.see_through_yd,
        )
        for c in terrain.crossings(start, np.array([end]))[0]
        for b in c.obstacle.bands
    )
    return Profile(length, ground, obstacles, source[2], shooter, target, tuple(_floors(terrain, start, end)))


def _floors(terrain: Terrain, start: Point, end: Point) -> Iterator[tuple[float, float, float]]:
    for floor in terrain.floors.values():
        if start == end:
            if floor.lies_at(np.array([start]))[0]:
                yield 0.0, 0.0, floor.height
            continue
        for stretch in shapely.get_parts(floor.shape.intersection(shapely.LineString((start, end)))):
            if stretch.length:
                yards = [math.dist(start, point) for point in stretch.coords]
                yield min(yards), max(yards), floor.height
