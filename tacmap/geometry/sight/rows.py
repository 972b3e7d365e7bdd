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
from tacmap.geometry.terrain import Terrain

PIECE_YD, _MOST_PIECES = 3, 100


class Rows(NamedTuple):
    """Heights count from the map's zero."""

    edges: Floats
    """The rows x0, y0, x1 and y1."""
    circles: Floats
    """The rows x and y of the middle, and half the length."""
    owner: Ints
    see_through_yd: Floats
    hard: Flags
    """Solid and opaque."""
    ground: Floats
    bottom: Floats
    """Minus infinity for what stands on the ground."""
    top: Floats
    first: Ints
    """Where each obstacle's rows begin, and the last one's end."""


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
        places, old = index.places_in(latest[0]), latest[1]
        fresh = np.flatnonzero(places < 0)
        new, places[fresh] = _rows_for(index, fresh, grid, cut), len(latest[0].obstacles) + fresh
        owners = np.concatenate((old.rows.owner, new.rows.owner + len(latest[0].obstacles)))
        counts = np.bincount(owners, minlength=places.max(initial=0) + 1)
        owner, row = spread((counts.cumsum() - counts)[places], counts[places])
        pairs = zip((*old.rows[:-1], old.q, old.r), (*new.rows[:-1], new.q, new.r), strict=True)
        *columns, q, r = (np.concatenate(pair, axis=-1).take(row, axis=-1) for pair in pairs)
        found = _Unraised(Rows._make((*columns, owner))._replace(owner=owner), q, r)
    else:
        found = _rows_for(index, np.arange(len(index.obstacles)), grid, cut)
    found = found._replace(
        rows=found.rows._replace(
            first=np.concatenate(((0,), np.bincount(found.rows.owner, minlength=len(index.obstacles)).cumsum()))
        )
    )
    return _LATEST.put((grid, cut), (index, found))[1]


def _rows_for(index: ObstacleIndex, owners: Ints, grid: Grid, cut: bool) -> _Unraised:
    """Returns some obstacles' rows. If `cut`, long edges are in pieces, so that a wall rises with the ground."""
    tables = index.tables
    nth, layers = spread(tables.first_layer[owners], np.diff(tables.first_layer)[owners])
    opaque = tables.layers[layers, 3] < math.inf
    hiding, owner = layers[opaque], owners[nth[opaque]]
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
    columns = (each[layer] for each in (owner, see_through_yd, hard, tables.floors[owner], bottom, top))
    return _Unraised(Rows._make((edges, circles, *columns, owners)), *grid.hexes_at(circles[0], circles[1]))


@lru_cache(maxsize=4)
def rows_of(terrain: Terrain, heights: Heights | None = None) -> Rows:
    """Returns a terrain's rows, as they stand on its own ground or on another."""
    rows, q, r = _on_level_ground(terrain.index, terrain.grid, bool(terrain.ground))
    ground = np.where(np.isnan(rows.ground), (heights or terrain.ground).at_each(q, r), rows.ground)
    return rows._replace(ground=ground, bottom=ground + rows.bottom, top=ground + rows.top)
