"""The terrain as flat arrays of edges, prepared once for any number of shooters."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.area import Area
from tacmap.geometry.floors import GROUND
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import DIRECTIONS, Floats, Grid, Ints
from tacmap.geometry.runs import spread
from tacmap.geometry.terrain import Layer, Obstacle, Terrain

_PIECE_YD = 2.0
_MOST_PIECES = 200


class Relief(NamedTuple):
    walls: Floats
    """Rows x0, y0, x1, y1 of whatever hides all below its top: terrace edges and most cover."""
    tops: Floats
    circles: Floats
    """Rows x, y and radius of a circle round each wall."""
    screens: Floats
    """The edges of obstacles that need more than that: lintels, roofs, smoke and foliage."""
    owners: Ints
    closed: Ints
    """By obstacle."""
    first_band: Ints
    bands: Floats
    """Rows of bottom, top, murk a yard, and 1 if it is solid. An obstacle's start at its `first_band`."""


def _is_wall(band: Layer) -> bool:
    return band.solid and not band.see_through_yd and band.bottom <= 0


def _screens(obstacle: Obstacle) -> list[tuple[float, ...]]:
    return [
        (band.bottom, band.top, 1 / band.see_through_yd if band.see_through_yd else math.inf, band.solid)
        for band in obstacle.bands
        if not _is_wall(band) and band.see_through_yd != math.inf
    ]


def _terraces(grid: Grid, ground: Heights) -> tuple[Floats, Floats]:
    hexes, corners = ground.hexes, grid.corners()
    beside = np.stack([ground.at_each(*(hexes + step).T) for step in DIRECTIONS], axis=1)
    rows, sides = np.nonzero((ground.values[:, None] > beside) | (beside == 0))
    centres = grid.centres(hexes[rows])
    ends = np.hstack((centres + corners[sides], centres + corners[(sides + 1) % 6]))
    return ends, np.maximum(ground.values[rows], beside[rows, sides])


def _walls(terrain: Terrain) -> tuple[Floats, Floats]:
    """Returns the edges of wall-like cover and their tops.

    Long edges are cut up, since cover rises and falls with the ground.
    """
    segments, owners = terrain.edges
    heights = np.array([max((b.top for b in each.bands if _is_wall(b)), default=0.0) for each in terrain.obstacles])
    segments, owners = segments[heights[owners] > 0], owners[heights[owners] > 0]
    lengths = np.hypot(*(segments[:, 1] - segments[:, 0]).T) * bool(terrain.ground)
    pieces = np.ceil(lengths / _PIECE_YD).clip(1, _MOST_PIECES).astype(np.int64)
    edge, nth = spread(np.zeros_like(pieces), pieces)
    starts, ends = (
        segments[edge, 0] * (1 - share) + segments[edge, 1] * share
        for share in ((nth / pieces[edge])[:, None], ((nth + 1) / pieces[edge])[:, None])
    )
    floors = terrain.ground.at_each(*terrain.grid.hexes_at(*_footings(terrain, (starts + ends) / 2, owners[edge]).T))
    return np.hstack((starts, ends)), floors + heights[owners[edge]]


def _footings(terrain: Terrain, places: Floats, owners: Ints) -> Floats:
    """Returns where to read the ground under each edge.

    A block stands on the ground under its middle, which for a large one means a little way in.
    """
    if not len(owners):
        return places
    closed = np.array([each.closed for each in terrain.obstacles])
    inward = shapely.get_coordinates(shapely.centroid(terrain.shapes.geometries))[owners] - places
    footings: Floats = places + inward * (closed[owners] / np.hypot(*inward.T).clip(min=1))[:, None]
    return footings


@lru_cache(maxsize=3)
def relief_of(terrain: Terrain) -> Relief:
    walls, tops = zip(_terraces(terrain.grid, terrain.ground), _walls(terrain), strict=True)
    bands = [_screens(each) for each in terrain.obstacles]
    counts = np.array([len(each) for each in bands], dtype=np.int64)
    segments, owners = terrain.edges
    screening = counts[owners] > 0
    edges = np.ascontiguousarray(np.vstack(walls).T)
    return Relief(
        edges,
        np.concatenate(tops),
        np.vstack(((edges[:2] + edges[2:]) / 2, np.hypot(*(edges[2:] - edges[:2])) / 2)),
        np.ascontiguousarray(segments[screening].reshape(-1, 4).T),
        owners[screening],
        np.array([each.closed for each in terrain.obstacles], dtype=np.int64),
        np.concatenate(((0,), np.cumsum(counts))),
        np.array([band for each in bands for band in each], dtype=float).reshape(-1, 4).T,
    )


@lru_cache(maxsize=3)
def floors_of(terrain: Terrain, area: Area, level: str = GROUND) -> Floats:
    """The height of a level in each hex of an area."""
    return (
        terrain.ground.at_each(area.q, area.r) if level == GROUND else np.full(len(area), terrain.floors[level].height)
    )
