"""All cover that hides anything, as one row for each edge of each layer, with its heights on the map."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.cache import Cache
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Flags, Floats, Grid, Ints
from tacmap.geometry.obstacles import ObstacleIndex
from tacmap.geometry.runs import spread
from tacmap.geometry.splice import firsts_of
from tacmap.geometry.terrain import Terrain

PIECE_YD, _MOST_PIECES = 3, 100


class Rows(NamedTuple):
    """Heights count from the map's zero."""

    first: Ints
    """Where each obstacle's rows begin, and the last one's end."""
    owner: Ints
    edges: Floats
    """The rows x0, y0, x1 and y1."""
    circles: Floats
    """The rows x and y of the middle, and half the length."""
    see_through_yd: Floats
    hard: Flags
    """Solid and opaque."""
    ground: Floats
    bottom: Floats
    """Minus infinity for what stands on the ground."""
    top: Floats


class _Unraised(NamedTuple):
    """Rows with their feet at height 0, and q and r of the hex under each."""

    rows: Rows
    q: Ints
    r: Ints


_LATEST: Cache[tuple[ObstacleIndex, _Unraised]] = Cache(4)


@lru_cache(maxsize=4)
def _on_level_ground(index: ObstacleIndex, grid: Grid, cut: bool) -> _Unraised:
    """Returns an index's rows. Those of the obstacles that the last index had too are only copied."""
    if latest := _LATEST.get((grid, cut)):
        splice, old = index.splice_from(latest[0]), latest[1]
        new = _rows_for(index, splice.fresh, grid, cut) if len(splice.fresh) else old
        before, fresh = ((each.q, each.r, *each.rows[2:]) for each in (old, new))
        first, (q, r, *rest) = splice.runs((old.rows.first, new.rows.first), before, fresh, axis=-1)
        found = _Unraised(Rows._make((first, np.arange(len(first) - 1).repeat(first[1:] - first[:-1]), *rest)), q, r)
    else:
        found = _rows_for(index, np.arange(len(index.obstacles)), grid, cut)
    return _LATEST.put((grid, cut), (index, found))[1]


def _rows_for(index: ObstacleIndex, owners: Ints, grid: Grid, cut: bool) -> _Unraised:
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
    first = firsts_of(np.bincount(whose[layer], minlength=len(owners)))
    return _Unraised(
        Rows._make((first, owner[layer], edges, circles, *columns)), *grid.hexes_at(circles[0], circles[1])
    )


@lru_cache(maxsize=4)
def rows_of(terrain: Terrain) -> Rows:
    rows, q, r = _on_level_ground(terrain.index, terrain.grid, bool(terrain.ground))
    ground = np.where(np.isnan(rows.ground), terrain.ground.at_each(q, r), rows.ground)
    return rows._replace(ground=ground, bottom=ground + rows.bottom, top=ground + rows.top)


def rows_lifted(terrain: Terrain, former: Heights, owners: Ints) -> tuple[Ints, Floats]:
    """Returns those of some obstacles' rows that stood at another height on a former ground, and their higher tops."""
    rows, q, r = _on_level_ground(terrain.index, terrain.grid, bool(terrain.ground))
    _, row = spread(rows.first[owners], rows.first[owners + 1] - rows.first[owners])
    then, now = (each.at_each(q[row], r[row]) for each in (former, terrain.ground))
    lifted = (then != now) & np.isnan(rows.ground[row])
    return row[lifted], (rows.top[row] + np.maximum(then, now))[lifted]
