"""The ground in view round one figure, by exact lines, for when it is seen beyond the field of view."""

import math
from functools import lru_cache
from itertools import product

import numpy as np
import shapely

from tacmap.geometry.body import Body
from tacmap.geometry.changes import RegionCache, Strip
from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Point3D
from tacmap.geometry.mask import CELLS_A_YARD, Mask
from tacmap.geometry.raster import filled
from tacmap.geometry.sight.bundles import Bundles, shown
from tacmap.geometry.sight.field import CHEST_YD, SIGHT_YD
from tacmap.geometry.sight.polygon import visibility_polygon
from tacmap.geometry.terrain import Terrain

_RADIUS_YD = 8
_TILE_YD = 8
_SAMPLES_A_YARD = 2
_OWN_HEX_YD = 0.6
_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 48, endpoint=False))[:, None].view(float)
_TILES: RegionCache[Mask] = RegionCache(512)


def _kept_tile(terrain: Terrain, eye: Point3D, level: str, column: int, row: int) -> Mask:
    region = Strip(eye[:2], ((column + 0.5) * _TILE_YD, (row + 0.5) * _TILE_YD), _TILE_YD * 0.75)
    return _TILES.get(terrain, (eye, level, column, row), lambda: (_tile(terrain, eye, level, column, row), region))


def _tile(terrain: Terrain, eye: Point3D, level: str, column: int, row: int) -> Mask:
    """The part of one square of the map that is in view. A block of it counts if all four of its corners show."""
    steps = np.arange(_TILE_YD * _SAMPLES_A_YARD + 1) / _SAMPLES_A_YARD + 1e-4
    x, y = (each.ravel() for each in np.meshgrid(column * _TILE_YD + steps, row * _TILE_YD + steps))
    ends = np.column_stack((x, y))
    if level == GROUND:
        floors, there = terrain.ground.at_each(*terrain.grid.hexes_at(x, y)), np.ones(len(x), dtype=bool)
    else:
        floors, there = np.full(len(x), terrain.floors[level].height), terrain.floors[level].lies_at(ends)
    lines = Bundles(np.array([eye]), ends[None], floors[None, :, None] + CHEST_YD)
    shows = (there & shown(terrain, lines)).reshape(len(steps), -1)
    blocks, side = shows[1:, 1:] & shows[1:, :-1] & shows[:-1, 1:] & shows[:-1, :-1], CELLS_A_YARD // _SAMPLES_A_YARD
    corner = (column * _TILE_YD * CELLS_A_YARD, row * _TILE_YD * CELLS_A_YARD)
    return Mask.of(blocks.repeat(side, axis=0).repeat(side, axis=1), corner)


@lru_cache(maxsize=256)
def ground_round(terrain: Terrain, eye: Point3D, figure: Body) -> Mask:
    """What an eye sees near a figure, where its field of view does not reach. The figure's own spot is included."""
    at, eye = terrain.standing_place(figure.at), (*terrain.standing_place(eye[:2]), eye[2])
    spans = (range(int((each - _RADIUS_YD) // _TILE_YD), int((each + _RADIUS_YD) // _TILE_YD) + 1) for each in at)
    tiles = Mask()
    for column, row in product(*spans):
        if (
            max(math.dist(eye[:2], (x * _TILE_YD, y * _TILE_YD)) for x in (column, column + 1) for y in (row, row + 1))
            > SIGHT_YD
        ):
            tiles |= _kept_tile(terrain, eye, figure.level, column, row)
    segments, owners = terrain.edges
    near = terrain.shapes.query(shapely.Point(at), "dwithin", _OWN_HEX_YD) if terrain.obstacles else ()
    walls = [n for n in near if terrain.obstacles[n].climb_yd and terrain.obstacles[n].level == figure.level]
    spot = filled(visibility_polygon(segments[np.isin(owners, walls)], at, _OWN_HEX_YD)).mask()
    return tiles & filled(at + _RADIUS_YD * _CIRCLE).mask() | spot
