"""A fan of rays round a point, and the edges that each ray crosses."""

import math
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Floats, Grid, Ints, Point
from tacmap.geometry.runs import spread

RAYS = 2048
_STEP = 2 * math.pi / RAYS
_SKEW = 0.37
"""Of a step. It keeps rays off the grid's own directions, along which drawn walls tend to lie."""
_COS, _SIN = np.cos((np.arange(RAYS) + _SKEW) * _STEP), np.sin((np.arange(RAYS) + _SKEW) * _STEP)


class Crossings(NamedTuple):
    edge: Ints
    ray: Ints
    yards: Floats


def distinct(rays: Ints) -> Ints:
    return np.flatnonzero(np.bincount(rays.ravel(), minlength=RAYS))


class Fan(NamedTuple):
    centre: Point
    lean_yd: float = 0
    """Every ray starts this far to the right of the centre, as when a shooter leans out."""

    def _turn(self, x: Floats, y: Floats) -> Floats:
        """Returns the angle to each offset, counted in rays.

        Single precision is several times faster, and a ray is far wider than its error.
        """
        x32, y32 = x.astype(np.float32), y.astype(np.float32)
        angles = np.arctan2(y32, x32)
        if self.lean_yd:
            angles -= np.arcsin((self.lean_yd / np.sqrt(x32 * x32 + y32 * y32 + 1e-12)).clip(-1, 1))
        turn: Floats = angles / np.float32(_STEP) - np.float32(_SKEW)
        return turn

    def nearest_rays(self, x: Floats, y: Floats, across_yd: Floats) -> Ints:
        """A row for each offset: the rays that pass that far to the right of each point."""
        x, y = x - self.centre[0], y - self.centre[1]
        widths = (np.sqrt(x * x + y * y).clip(min=1) * _STEP).astype(np.float32)
        turns = self._turn(x, y) + across_yd.astype(np.float32)[:, None] / widths
        rays: Ints = np.rint(turns).astype(np.int64) & (RAYS - 1)
        return rays

    def rings_a_yard(self, grid: Grid) -> Floats:
        """Returns, for each ray, the hexes of distance gained in one yard along it."""
        q, r = grid.axial(_COS, _SIN)
        rings: Floats = (np.abs(q) + np.abs(r) + np.abs(q + r)) / 2
        return rings

    def crossings(self, edges: Floats, wanted: Ints) -> Crossings:
        """Returns where rays cross edges.

        `edges` holds the rows x0, y0, x1 and y1. `wanted` lists the rays to follow, in order.
        """
        x0, y0, x1, y1 = edges - np.array(self.centre * 2)[:, None]
        one, other = (np.ceil(self._turn(*end)).astype(np.int64) for end in ((x0, y0), (x1, y1)))
        area = x0 * y1 - y0 * x1
        dx, dy = x1 - x0, y1 - y0
        first = np.where(area > 0, one, other) & (RAYS - 1)
        count = np.where(area > 0, other - one, one - other) & (RAYS - 1)
        # A leaning ray may cross a close edge from either side, so every ray is tried against those.
        close = np.abs(area) <= (abs(self.lean_yd) + 1e-9) * (np.abs(dx) + np.abs(dy))
        if self.lean_yd:
            swapped = count > RAYS // 2
            first, count = (
                np.where(swapped, (first + count) & (RAYS - 1), first),
                np.where(swapped, RAYS - count, count),
            )
            close &= np.abs(x0 + x1) + np.abs(y0 + y1) <= np.abs(dx) + np.abs(dy) + 4 * abs(self.lean_yd)
            count[close] = RAYS
        else:
            count[close] = 0
        twice = np.concatenate((wanted, wanted + RAYS))
        before = twice.searchsorted(np.arange(2 * RAYS + 1))
        edge, nth = spread(before[first], before[first + count] - before[first])
        ray = twice[nth] & (RAYS - 1)
        cos, sin, dx, dy = _COS[ray], _SIN[ray], dx[edge], dy[edge]
        across = cos * dy - sin * dx
        across[across == 0] = 1e-12
        if not self.lean_yd:
            return Crossings(edge, ray, np.abs(area[edge] / across))
        yards = (area[edge] + self.lean_yd * (cos * dx + sin * dy)) / across
        share = (x0[edge] * sin - y0[edge] * cos + self.lean_yd) / across
        real = (yards > 0) & (~close[edge] | ((share >= 0) & (share < 1)))
        return Crossings(edge[real], ray[real], yards[real])

    def places(self, ray: Ints, yards: Floats) -> tuple[Floats, Floats]:
        cos, sin = _COS[ray], _SIN[ray]
        return self.centre[0] + yards * cos - self.lean_yd * sin, self.centre[1] + yards * sin + self.lean_yd * cos
