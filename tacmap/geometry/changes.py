"""Where two terrains differ, and a cache whose results outlast the changes that lie away from them."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, Protocol, TypeVar
from weakref import ReferenceType, ref

import numpy as np

from tacmap.cache import Cache
from tacmap.geometry.hexes import CORNER_YD, Flags, Floats, Ints, Point
from tacmap.geometry.runs import spread
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.terrain import Terrain

V = TypeVar("V")
_MARGIN_YD = 0.1
"""Cover this near to a hex's centre moves whoever stands there aside."""
_MOST_CHANGES = 2000
_MOST_CLUSTERS = 8
_TERRAINS_KEPT = 3
"""For each question: the real terrain, the one that the players believe in, and one to undo to."""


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


class Region(Protocol):
    """The part of a terrain on which a result depends."""

    def is_touched(self, changes: Changes) -> bool: ...


class Strip(NamedTuple):
    """All within a distance of a line, or of a point."""

    start: Point
    end: Point
    width_yd: float
    tapering: bool = False
    """It narrows to nothing at its start, as do the lines from an eye to a disc."""

    def is_touched(self, changes: Changes) -> bool:
        ((x0, y0), (x1, y1), width, tapering), (left, top, right, bottom) = self, changes.box
        if max(x0, x1) < left - width or min(x0, x1) > right + width:
            return False
        if max(y0, y1) < top - width or min(y0, y1) > bottom + width:
            return False
        return bool(changes.near_lines(np.array([self.start]), np.array([self.end]), np.array([width]), tapering)[0])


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


class _Result(NamedTuple, Generic[V]):
    terrains: list[ReferenceType[Terrain]]
    """The last few on which it is known to hold, the newest first."""
    value: V
    region: Region


class RegionCache(Generic[V]):
    """Keeps results that each depend on one region of the terrain, for as long as nothing changes there."""

    def __init__(self, size: int) -> None:
        self._results: Cache[tuple[_Result[V], ...]] = Cache(size)

    def get(
        self,
        terrain: Terrain,
        question: Hashable,
        work: Callable[[], tuple[V, Region]],
        mend: Callable[[V, Changes], tuple[V, Region] | None] | None = None,
    ) -> V:
        """Returns the answer to a question. If need be, `work` gives it, and the region that it depends on.

        `mend` is tried first, with an outdated answer and what has changed since.
        """
        known, here, outdated = self._results.get(question) or (), ref(terrain), None
        for result in known:
            if here in result.terrains:
                return result.value
        for terrains, value, region in known:
            changes = changes_between(old, terrain) if (old := terrains[0]() or terrains[-1]()) else None
            if changes is not None and not region.is_touched(changes):
                terrains[:] = here, *terrains[: _TERRAINS_KEPT - 1]
                return value
            outdated = outdated or (changes and (value, changes))
        fresh = _Result([here], *((mend and outdated and mend(*outdated)) or work()))
        self._results.put(question, (fresh, *known)[:_TERRAINS_KEPT])
        return fresh.value

    def clear(self) -> None:
        self._results.clear()
