"""All cover that hides anything, as one row for each edge of each layer."""

import math
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tacmap.cache import Cache
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Flags, Floats, Grid, Ints
from tacmap.geometry.obstacles import ObstacleIndex
from tacmap.geometry.runs import spread
from tacmap.geometry.terrain import Terrain

PIECE_YD, _MOST_PIECES = 3, 100


class Rows(NamedTuple):
    """The rows do not depend on the heights of the ground, so they outlast a change of it."""

    first: Ints
    counts: Ints
    """By obstacle: where its rows begin, and how many there are. Some rows may be left over from what is gone."""
    edges: Floats
    """The rows x0, y0, x1 and y1."""
    circles: Floats
    """The rows x and y of the middle, and half the length."""
    see_through_yd: Floats
    hard: Flags
    """Solid and opaque."""
    floor: Floats
    """The height of the floor that it stands on, or NaN on the ground."""
    bottom: Floats
    """Minus infinity for what stands on the ground."""
    top: Floats
    """Both count from its foot."""
    q: Ints
    r: Ints
    """The hex under its middle."""

    def of(self, owners: Ints) -> tuple[Ints, Ints]:
        """Pairs the place of each of some obstacles in their list with the numbers of its rows."""
        return spread(self.first[owners], self.counts[owners])

    def feet(self, ground: Heights, numbers: Ints) -> Floats:
        """Returns the heights on the map that some rows stand at."""
        floors = self.floor[numbers]
        return np.where(np.isnan(floors), ground.at_each(self.q[numbers], self.r[numbers]), floors)


_ROWS: WeakKeyDictionary[ObstacleIndex, dict[tuple[bool, bool], Rows]] = WeakKeyDictionary()
_LATEST: Cache[tuple[ObstacleIndex, Rows]] = Cache(4)


def rows_of(terrain: Terrain) -> Rows:
    """Returns a terrain's rows, whose numbers stay the same for as long as it lasts."""
    known, key = _ROWS.setdefault(terrain.index, {}), (terrain.grid.pointy, bool(terrain.ground))
    return known.get(key) or known.setdefault(key, _rows_in(terrain.index, terrain.grid, key[1]))


def feet_of(terrain: Terrain, numbers: Ints) -> Floats:
    """`Rows.feet` on a terrain's own ground. For many rows, those of all are worked out and kept."""
    rows = rows_of(terrain)
    return rows.feet(terrain.ground, numbers) if 2 * len(numbers) < len(rows.hard) else _all_feet(terrain)[numbers]


@lru_cache(maxsize=2)
def _all_feet(terrain: Terrain) -> Floats:
    rows = rows_of(terrain)
    return rows.feet(terrain.ground, np.arange(len(rows.hard)))


def _rows_in(index: ObstacleIndex, grid: Grid, cut: bool) -> Rows:
    """Returns an index's rows. Those of the last index are kept, and any new ones follow them."""
    latest = _LATEST.get((grid, cut))
    if latest and 2 * latest[1].counts.sum() >= len(latest[1].hard):
        splice, old = index.splice_from(latest[0]), latest[1]
        new, columns = old, [*old[2:]]
        if len(splice.fresh):
            new = _rows_for(index, splice.fresh, grid, cut)
            columns = [np.concatenate(pair, axis=-1) for pair in zip(old[2:], new[2:], strict=True)]
        first, counts = splice.items(old.first, new.first + len(old.hard)), splice.items(old.counts, new.counts)
        found = Rows._make((first, counts, *columns))
    else:
        found = _rows_for(index, np.arange(len(index.obstacles)), grid, cut)
    return _LATEST.put((grid, cut), (index, found))[1]


def _rows_for(index: ObstacleIndex, owners: Ints, grid: Grid, cut: bool) -> Rows:
    """Returns some obstacles' rows. If `cut`, long edges are in pieces, so that a wall rises with the ground."""
    tables = index.tables
    nth, layers = spread(tables.first_layer[owners], np.diff(tables.first_layer)[owners])
    opaque = tables.layers[layers, 3] < math.inf
    hiding, whose = layers[opaque], nth[opaque]
    owner = owners[whose]
    layer, edge = spread(tables.first_edge[owner], np.diff(tables.first_edge)[owner])
    edges = np.ascontiguousarray(tables.segments.reshape(-1, 4).take(edge, axis=0).T)
    steps = edges[2:] - edges[:2]
    lengths = np.sqrt(steps[0] ** 2 + steps[1] ** 2)
    if cut:
        counts = np.ceil(lengths / PIECE_YD).clip(1, _MOST_PIECES).astype(np.int64)
        row, nth = spread(np.zeros_like(counts), counts)
        starts, steps = edges[:2].take(row, axis=1), (steps / counts).take(row, axis=1)
        edges = np.vstack((starts + nth * steps, starts + (nth + 1) * steps))
        layer, lengths = layer[row], (lengths / counts)[row]
    bottom, top, _, see_through_yd, solid = tables.layers[hiding].T
    bottom, hard = np.where(bottom == 0, -math.inf, bottom), (solid > 0) & (see_through_yd == 0)
    circles = np.vstack(((edges[:2] + edges[2:]) / 2, lengths / 2))
    columns = (each[layer] for each in (see_through_yd, hard, tables.floors[owner], bottom, top))
    counts = np.bincount(whose[layer], minlength=len(owners))
    return Rows._make(
        (counts.cumsum() - counts, counts, edges, circles, *columns, *grid.hexes_at(circles[0], circles[1]))
    )
