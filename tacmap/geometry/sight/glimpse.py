"""The ground in view round one figure, by exact lines, for when it is seen beyond the field of view."""

import math

import numpy as np
import shapely

from tacmap.geometry.body import Body
from tacmap.geometry.changes import RegionCache, Strip
from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Point, Point3D
from tacmap.geometry.mask import CELLS_A_YARD, Mask
from tacmap.geometry.raster import filled
from tacmap.geometry.sight.bundles import Bundles, shown
from tacmap.geometry.sight.field import CHEST_YD, SIGHT_YD
from tacmap.geometry.sight.polygon import visibility_polygon
from tacmap.geometry.terrain import Terrain

_RADIUS_YD = 8
_OVERLAP_YD = 2
"""How far it reaches back into the field of view, so that no seam shows."""
_SAMPLES_A_YARD = 2
_BUNDLE = 4
"""Samples along one side of a square whose lines are traced together."""
_OWN_HEX_YD = 0.6
_ROUND: RegionCache[Mask] = RegionCache(2048)


def ground_round(terrain: Terrain, eye: Point3D, figure: Body) -> Mask:
    """What an eye sees near a figure, where its field of view does not reach. The figure's own spot is included."""
    at, level = figure.at, figure.level
    spot = _ROUND.get(terrain, (at, level), lambda: (_spot(terrain, at, level), Strip(at, at, 2 * _OWN_HEX_YD)))
    if math.dist(eye[:2], at) + _RADIUS_YD <= SIGHT_YD:
        return spot
    region = Strip(eye[:2], at, _RADIUS_YD + 1, tapering=True)
    return _ROUND.get(terrain, (eye, at, level), lambda: (_beyond_sight(terrain, eye, at, level) | spot, region))


def forget_glimpses() -> None:
    _ROUND.clear()


def _spot(terrain: Terrain, at: Point, level: str) -> Mask:
    """The cells that a figure stands on, up to any wall beside it."""
    at, (segments, owners) = terrain.standing_place(at), terrain.edges
    near = terrain.shapes.query(shapely.Point(at), "dwithin", _OWN_HEX_YD) if terrain.obstacles else ()
    walls = [n for n in near if terrain.obstacles[n].climb_yd and terrain.obstacles[n].level == level]
    return filled(visibility_polygon(segments[np.isin(owners, walls)], at, _OWN_HEX_YD)).mask()


def _beyond_sight(terrain: Terrain, eye: Point3D, at: Point, level: str) -> Mask:
    """The part of a disc that is in view. A square of it counts if all four of its corners show."""
    eye = (*terrain.standing_place(eye[:2]), eye[2])
    left, top = (math.floor((each - _RADIUS_YD) * _SAMPLES_A_YARD) for each in at)
    count = 2 * _RADIUS_YD * _SAMPLES_A_YARD // _BUNDLE + 1
    steps = np.arange(count * _BUNDLE).reshape(count, _BUNDLE)
    rows, columns = (
        each.reshape(count**2, -1) for each in np.broadcast_arrays(steps[:, None, :, None], steps[None, :, None, :])
    )
    x, y = (left + columns) / _SAMPLES_A_YARD + 1e-4, (top + rows) / _SAMPLES_A_YARD + 1e-4
    wanted = np.hypot(x - at[0], y - at[1]) < _RADIUS_YD + 0.75
    wanted &= np.hypot(x - eye[0], y - eye[1]) > SIGHT_YD - _OVERLAP_YD
    if level != GROUND:
        wanted &= terrain.floors[level].lies_at(np.column_stack((x.ravel(), y.ravel()))).reshape(x.shape)
    if not (used := wanted.any(axis=1)).any():
        return Mask()
    x, y, shows = x[used], y[used], np.zeros((count * _BUNDLE,) * 2, dtype=bool)
    if level == GROUND:
        floors = terrain.ground.at_each(*terrain.grid.hexes_at(x, y))
    else:
        floors = np.full(x.shape, terrain.floors[level].height)
    lines = Bundles(np.tile(eye, (len(x), 1)), np.stack((x, y), axis=2), floors[..., None] + CHEST_YD)
    shows[rows[used], columns[used]] = wanted[used] & shown(terrain, lines)
    squares, side = shows[1:, 1:] & shows[1:, :-1] & shows[:-1, 1:] & shows[:-1, :-1], CELLS_A_YARD // _SAMPLES_A_YARD
    cells = squares.repeat(side, axis=0).repeat(side, axis=1)
    east, south = (
        (first * side + np.arange(len(cells)) + 0.5) / CELLS_A_YARD - middle
        for first, middle in zip((left, top), at, strict=True)
    )
    return Mask.of(cells & (east**2 + south[:, None] ** 2 <= _RADIUS_YD**2), (left * side, top * side))
