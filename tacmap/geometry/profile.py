"""The side view of a line of fire: the ground and the obstacles under it."""

import math
from typing import NamedTuple

import numpy as np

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
    return Profile(length, ground, obstacles, source[2], shooter, target)
