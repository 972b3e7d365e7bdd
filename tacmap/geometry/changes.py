"""Where two terrains differ."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import CORNER_YD, Flags, Floats, Ints
from tacmap.geometry.runs import spread
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.terrain import Terrain

_MARGIN_YD = 0.1
"""Cover this near to a hex's centre moves whoever stands there aside."""
_MOST_CHANGES = 2000
_MOST_CLUSTERS = 8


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
    box: tuple[float, float, float, float]
    clusters: list[Cylinder]
    """A few that hold them all."""
    whole: Cylinder
    """One that holds those."""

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


def _round_obstacles(terrain: Terrain, owners: Ints) -> Floats:
    """Returns the rows x, y, radius and top of a cylinder round each of some obstacles."""
    if not len(owners):
        return np.zeros((4, 0))
    rows = rows_of(terrain)
    first, end = (rows.owner.searchsorted(owners, side) for side in ("left", "right"))
    nth, row = spread(first, end - first)
    tops = np.full(len(owners), -np.inf)
    np.maximum.at(tops, nth, rows.top[row])
    return np.vstack((terrain.index.circles[:, owners], tops))


def _round_ground(old: Terrain, new: Terrain, hexes: Ints) -> list[Floats]:
    """As `_round_obstacles`, for hexes whose heights differ and for the cover that they lift."""
    tops = np.maximum(old.ground.at_each(*hexes.T), new.ground.at_each(*hexes.T))
    found = [np.vstack((*new.grid.centres(hexes).T, np.full(len(hexes), CORNER_YD), tops))]
    rows, former = rows_of(new), rows_of(old) if old.index is new.index else rows_of(new, old.ground)
    lifted = np.flatnonzero(rows.ground != former.ground)
    circles = np.where(rows.hard[lifted], rows.circles[:, lifted], new.index.circles[:, rows.owner[lifted]])
    return [*found, np.vstack((circles, np.maximum(rows.top[lifted], former.top[lifted])))]


@lru_cache(maxsize=16)
def changes_between(old: Terrain, new: Terrain) -> Changes | None:
    """Returns all that differs between two terrains, or None if that may be anywhere."""
    if (old.grid, old.floors, old.stairs, bool(old.ground)) != (new.grid, new.floors, new.stairs, bool(new.ground)):
        return None
    hexes = old.ground.differences(new.ground) if old.ground is not new.ground else np.zeros((0, 2), dtype=np.int64)
    gone, come = _differing_obstacles(old, new)
    if len(hexes) + len(gone) + len(come) > _MOST_CHANGES:
        return None
    cylinders = [
        _round_obstacles(terrain, np.array(each, dtype=np.int64)) for terrain, each in ((old, gone), (new, come))
    ]
    x, y, radius, top = np.hstack([*cylinders, *(_round_ground(old, new, hexes) if len(hexes) else ())])
    radius += _MARGIN_YD
    left, north = (float((each - radius).min(initial=np.inf)) for each in (x, y))
    right, south = (float((each + radius).max(initial=-np.inf)) for each in (x, y))
    clusters = _clustered([*map(Cylinder, x.tolist(), y.tolist(), radius.tolist(), top.tolist())])
    whole = _round_all(clusters or [Cylinder(0, 0, 0, 0)])
    return Changes(x, y, radius, top, (left, north, right, south), clusters, whole)


def _clustered(cylinders: list[Cylinder]) -> list[Cylinder]:
    """Merges those in each square of ever larger squares, until few are left."""
    side = 2
    while len(cylinders) > _MOST_CLUSTERS:
        squares, side = defaultdict(list), side * 2
        for each in cylinders:
            squares[each.x // side, each.y // side].append(each)
        cylinders = [*map(_round_all, squares.values())]
    return cylinders
