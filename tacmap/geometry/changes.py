"""Where two terrains differ."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.hexes import CORNER_YD, Flags, Floats, Ints
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.terrain import Terrain

_MARGIN_YD = 0.1
"""Cover this near to a hex's centre moves whoever stands there aside."""
_MOST_CHANGES = 2000
_MOST_CLUSTERS = 8
_SMALL_YD = 3


class Cylinder(NamedTuple):
    x: float
    y: float
    radius: float
    top: float


def _round_all(cylinders: Sequence[Cylinder]) -> Cylinder:
    """Returns one cylinder that holds several."""
    x, y = ((min(c[n] - c.radius for c in cylinders) + max(c[n] + c.radius for c in cylinders)) / 2 for n in (0, 1))
    radius = max(math.hypot(each.x - x, each.y - y) + each.radius for each in cylinders)
    return Cylinder(x, y, radius, max(each.top for each in cylinders))


class Changes(NamedTuple):
    """Upright cylinders round all that differs between two terrains."""

    x: Floats
    y: Floats
    radius: Floats
    top: Floats
    clusters: list[Cylinder]
    """A few that hold them all."""
    whole: Cylinder
    """One that holds those."""
    of_ground: bool
    """Whether the ground is among what differs."""

    def near(self, points: Floats, reaches: Floats) -> Flags:
        """Flags the rows of x and y that are within their reaches of a change."""
        gaps = np.hypot(self.x - points[:, :1], self.y - points[:, 1:]) - self.radius
        near: Flags = gaps.min(axis=1, initial=np.inf) <= reaches
        return near

    def near_lines(self, starts: Floats, ends: Floats, widths: Floats, tapering: bool = False) -> Flags:
        """Flags the lines, given as rows of x and y, that pass within their widths of a change.

        A `tapering` line has no width at its start.
        """
        (x, y), (dx, dy) = starts.T[..., None], (ends - starts).T[..., None]
        east, south = self.x - x, self.y - y
        shares = ((east * dx + south * dy) / np.maximum(dx * dx + dy * dy, 1e-12)).clip(0, 1)
        gaps = (east - shares * dx) ** 2 + (south - shares * dy) ** 2
        widths = widths[:, None]
        if tapering:
            lengths = np.hypot(dx, dy)
            widths = widths * np.minimum(1, (shares * lengths + self.radius) / np.maximum(lengths - widths, 1e-9))
        near: Flags = (gaps <= (self.radius + widths) ** 2).any(axis=1)
        return near


def _differing_obstacles(old: Terrain, new: Terrain) -> tuple[list[int], list[int]]:
    """Returns the places of the obstacles that only the old has, and of those that only the new has."""
    were, are = (
        {one.obstacles[n]: n for n in one.index.not_in(other.index)} for one, other in ((old, new), (new, old))
    )
    return [were[each] for each in were.keys() - are.keys()], [are[each] for each in are.keys() - were.keys()]


def _round_obstacle(terrain: Terrain, place: int) -> Cylinder:
    """Returns a cylinder round all of an obstacle that hides anything."""
    obstacle, (x, y, radius) = terrain.obstacles[place], terrain.index.tables.circles[place].tolist()
    foot = _highest_under(terrain, place) if obstacle.floor is None else obstacle.floor
    top = max((band.top for band in obstacle.bands if band.see_through_yd < math.inf), default=-math.inf)
    return Cylinder(x, y, radius, foot + top)


def _highest_under(terrain: Terrain, place: int) -> float:
    """Returns a height that no ground under an obstacle passes. For a small one, it is exact."""
    points, grid = terrain.obstacles[place].points, terrain.grid
    highest = terrain.highest_ground(np.array(points))
    if highest == terrain.ground.at(grid.hex_at(points[0])) or terrain.index.tables.circles[place, 2] > _SMALL_YD:
        return highest
    return max(map(terrain.ground.at, grid.hexes_within(terrain.index.tables.shapes[place], CORNER_YD)))


def _round_ground(old: Terrain, new: Terrain, hexes: Ints) -> list[Floats]:
    """Returns the rows x, y, radius and top of cylinders round some hexes, and round the cover that they lift."""
    tops, centres = np.maximum(old.ground.at_each(*hexes.T), new.ground.at_each(*hexes.T)), new.grid.centres(hexes)
    found = [np.array((*centres.T, np.full(len(hexes), CORNER_YD), tops))]
    box = shapely.box(*centres.min(axis=0) - CORNER_YD, *centres.max(axis=0) + CORNER_YD)
    if not len(owners := new.shapes.query(box)):
        return found
    rows = rows_of(new)
    nth, near = rows.of(owners)
    then, now = rows.feet(old.ground, near), rows.feet(new.ground, near)
    lifted, tops = near[then != now], (rows.top[near] + np.maximum(then, now))[then != now]
    circles = np.where(rows.hard[lifted], rows.circles[:, lifted], new.index.circles[:, owners[nth[then != now]]])
    return [*found, np.concatenate((circles, [tops]))]


def unlikeness(old: Terrain, new: Terrain) -> tuple[bool, bool, int]:
    """A quick guess at how much differs, to pick the terrain from which to carry a result over."""
    return old.floors != new.floors, old.ground is not new.ground, abs(len(old.obstacles) - len(new.obstacles))


@lru_cache(maxsize=16)
def changes_between(old: Terrain, new: Terrain) -> Changes | None:
    """Returns all that differs between two terrains, or None if that may be anywhere."""
    if (old.grid, old.floors, old.stairs, bool(old.ground)) != (new.grid, new.floors, new.stairs, bool(new.ground)):
        return None
    hexes = old.ground.differences(new.ground) if old.ground is not new.ground else np.zeros((0, 2), dtype=np.int64)
    gone, come = _differing_obstacles(old, new)
    if len(hexes) + len(gone) + len(come) > _MOST_CHANGES:
        return None
    cover = np.array([_round_obstacle(terrain, n) for terrain, each in ((old, gone), (new, come)) for n in each])
    ground = _round_ground(old, new, hexes) if len(hexes) else ()
    x, y, radius, top = np.concatenate((cover.reshape(-1, 4).T, *ground), axis=1)
    radius += _MARGIN_YD
    clusters = _clustered([*map(Cylinder, x.tolist(), y.tolist(), radius.tolist(), top.tolist())])
    whole = _round_all(clusters or [Cylinder(0, 0, 0, 0)])
    return Changes(x, y, radius, top, clusters, whole, bool(len(hexes)))


def _clustered(cylinders: list[Cylinder]) -> list[Cylinder]:
    """Merges those in each square of ever larger squares, until few are left."""
    side = 2
    while len(cylinders) > _MOST_CLUSTERS:
        squares, side = defaultdict(list), side * 2
        for each in cylinders:
            squares[each.x // side, each.y // side].append(each)
        cylinders = [*map(_round_all, squares.values())]
    return cylinders
