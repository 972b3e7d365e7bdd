"""All cover that hides anything, as one row for each edge of each layer, with its heights on the map."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Flags, Floats, Grid, Ints, Point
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

    def seen_from(self, point: Point, numbers: Ints) -> Floats:
        """Returns the edges of some rows, measured from a point."""
        edges: Floats = self.edges.take(numbers, axis=1) - np.array(point * 2)[:, None]
        return edges


@lru_cache(maxsize=4)
def _on_level_ground(index: ObstacleIndex, grid: Grid, cut: bool) -> tuple[Rows, Ints, Ints]:
    """Returns the rows with their feet at height 0, and q and r of the hex under each.

    If `cut`, long edges are in short pieces, so that a wall rises and falls with the ground.
    """
    tables = index.tables
    hiding = np.flatnonzero(tables.layers[:, 3] < math.inf)
    owner = np.repeat(np.arange(len(tables.closed)), np.diff(tables.first_layer))[hiding]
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
    return Rows(edges, circles, *columns), *grid.hexes_at(circles[0], circles[1])


@lru_cache(maxsize=4)
def rows_of(terrain: Terrain, heights: Heights | None = None) -> Rows:
    """Returns a terrain's rows, as they stand on its own ground or on another."""
    rows, q, r = _on_level_ground(terrain.index, terrain.grid, bool(terrain.ground))
    ground = np.where(np.isnan(rows.ground), (heights or terrain.ground).at_each(q, r), rows.ground)
    return rows._replace(ground=ground, bottom=ground + rows.bottom, top=ground + rows.top)
