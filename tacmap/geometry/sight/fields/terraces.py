"""Reads the ground along the even rays from an eye, at short intervals."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import ROW_YD, Floats, Grid, Ints, Point
from tacmap.geometry.sight.fields.rays import COS, RAYS, SIN
from tacmap.geometry.terrain import Terrain

SAMPLE_YD, SAMPLES = 0.5, 248
"""How often a ray's ground is read, and how many times at most."""
_RINGS = math.ceil((SAMPLES * SAMPLE_YD + 2) / ROW_YD)
_FEW_SAMPLES = 12_000
"""For more, it pays to copy the ground round the eye into a table of its own."""


def _hexes_along(grid: Grid, offset: Point, rays: Ints, samples: int) -> NDArray[np.int16]:
    """Returns q and r by ray and sample: the hex there, counted from the eye's own hex."""
    yards = ((np.arange(samples) + 0.5) * SAMPLE_YD).astype(np.float32)
    q, r = grid.axial(np.append(COS[rays], offset[0]), np.append(SIN[rays], offset[1]))
    # Every hex edge lies on a line where one of these three is a whole number.
    lines = np.array((q - r, q + 2 * r, 2 * q + r), dtype=np.float32)[..., None]
    passed = lines[:, :-1] * yards
    passed += lines[:, -1:]
    u, v, w = np.floor(passed, out=passed)
    w += u + 1
    v -= u
    hexes: NDArray[np.int16] = np.rint(passed[:0:-1] * (1 / 3)).astype(np.int16)
    return hexes


@lru_cache(maxsize=2)
def _hexes_round(grid: Grid) -> tuple[NDArray[np.int16], Ints]:
    """`_hexes_along` all rays from the centre of a hex, where figures stand, and their places in a square table."""
    q, r = hexes = _hexes_along(grid, (0, 0), np.arange(RAYS), SAMPLES)
    return hexes, (q.astype(np.int64) + _RINGS) * (2 * _RINGS + 1) + r + _RINGS


def _heights_round(terrain: Terrain, eye: Point, rays: Ints, samples: int) -> NDArray[np.float32]:
    """Returns the height of the ground by ray and sample, for at least so many. Level ground has only one sample."""
    grid, ground, own = terrain.grid, terrain.ground, terrain.grid.hex_at(eye)
    if not ground:
        return np.zeros((len(rays), 1), dtype=np.float32)
    (x, y), (hexes, places) = grid.centre(own), _hexes_round(grid)
    offset = round(eye[0] - x, 6), round(eye[1] - y, 6)

    def along() -> NDArray[np.int16]:
        return _hexes_along(grid, offset, rays, samples) if any(offset) else hexes[:, rays, :samples]

    if len(rays) * samples < _FEW_SAMPLES and len(rays) < RAYS:
        q, r = along()
        return ground.at_each(q + np.int64(own[0]), r + np.int64(own[1])).astype(np.float32)
    far = samples > SAMPLES // 2 and not any(offset)
    rings = _RINGS if far else math.ceil((samples * SAMPLE_YD + 2) / ROW_YD)
    square = ground.square_round(own, rings)
    if not (square != square[0, 0]).any():
        return np.full((len(rays), 1), square[0, 0])
    if far:
        return square.take(places if len(rays) == RAYS else places[rays, :samples], mode="wrap")
    q, r = along()
    heights: NDArray[np.float32] = square.take(q * np.int32(len(square)) + r + rings * (len(square) + 1), mode="wrap")
    return heights


def terraces_round(terrain: Terrain, eye: Point, rays: Ints, reach_yd: float) -> tuple[Ints, Ints, Floats]:
    """Returns the stretches of level ground along some of one eye's rays: the nth ray, its first sample, the height."""
    heights = _heights_round(terrain, eye, rays, min(SAMPLES, math.ceil(reach_yd / SAMPLE_YD) + 2))
    samples, heights = heights.shape[1], heights.ravel()
    changes = np.empty(len(heights), dtype=bool)
    np.not_equal(heights[1:], heights[:-1], out=changes[1:])
    changes[::samples] = True
    firsts = changes.nonzero()[0]
    nth = firsts // samples
    return nth, firsts - nth * samples, heights[firsts].astype(float)
