"""A fan of rays round a point, and the edges that each ray crosses."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import Floats, Grid, Ints, Point
from tacmap.geometry.runs import spread

RAYS = 2048
_STEP = 2 * math.pi / RAYS
_SKEW = 0.37
"""Of a step. It keeps rays off the grid's own directions, along which drawn walls tend to lie."""
_COS, _SIN = (way((np.arange(RAYS) + _SKEW) * _STEP).astype(np.float32) for way in (np.cos, np.sin))
_TOUCH_YD = 1e-5
_ARCTANGENT = (-0.01146545, 0.05194963, -0.11572863, 0.19323498, -0.33256827, 0.99997449)
"""From -1 to 1, to a thousandth of a ray: the factors of the odd powers, the highest first."""

Singles = NDArray[np.float32]
"""Single precision is several times faster, and a ray is far wider than its error."""
Rays = NDArray[np.int16]


class Crossings(NamedTuple):
    edge: Ints
    ray: Ints
    yards: Singles


def _difference(one: Floats, other: Floats | float) -> Singles:
    """Subtracts before it rounds, so that it is as precise far from the map's origin as near it."""
    difference: Singles = np.subtract(one, other, out=np.empty(one.shape, dtype=np.float32))
    return difference


def _angles(x: Singles, y: Singles) -> Singles:
    """Returns `arctan2(y, x)`, which takes three times as long."""
    across, along = np.abs(y), np.abs(x)
    slant = (across - along) / (across + along + 1e-20)
    square = slant * slant
    angles = square * _ARCTANGENT[0]
    for factor in _ARCTANGENT[1:-1]:
        angles += factor
        angles *= square
    angles += _ARCTANGENT[-1]
    angles *= slant
    # So far it counts from the diagonal. Counted from the y axis, it can be mirrored to the left.
    angles -= math.pi / 4
    angles *= np.copysign(np.float32(1), x)
    angles += math.pi / 2
    found: Singles = np.copysign(angles, y)
    return found


def _followed_before(wanted: Ints) -> Ints:
    """For each ray of two turns of the circle, how many of the wanted ones come before it."""
    if len(wanted) == RAYS:
        return np.arange(2 * RAYS + 1)
    return np.concatenate(((0,), np.tile(np.bincount(wanted, minlength=RAYS), 2).cumsum()))


def distinct(rays: Rays) -> Ints:
    return np.flatnonzero(np.bincount(rays.ravel(), minlength=RAYS))


class Bearings:
    """Roughly where some edges lie round a point, to pick those that a few rays may cross, even if they lean."""

    def __init__(self, centre: Point, circles: Floats, lean_yd: float) -> None:
        """`circles` holds the rows x, y and radius of a circle round each edge."""
        x, y = _difference(circles[0], centre[0]), _difference(circles[1], centre[1])
        sines = (circles[2].astype(np.float32) + lean_yd) / np.sqrt(x * x + y * y + 1e-12)
        halves = np.where(sines < 0.5, sines * (1.05 / _STEP) + 2, RAYS // 2)
        self._first = np.floor(_angles(x, y) / _STEP - halves).astype(np.int64) & (RAYS - 1)
        self._end = self._first + (2 * halves).astype(np.int64)

    def met_by(self, wanted: Ints) -> Ints:
        before = _followed_before(wanted)
        return np.flatnonzero(before.take(self._end) > before.take(self._first))


class Fan(NamedTuple):
    centre: Point
    lean_yd: float = 0
    """Every ray starts this far to the right of the centre, as when a shooter leans out."""

    def _turn(self, x: Singles, y: Singles) -> Singles:
        """Returns the angle to each offset, counted in rays."""
        angles: Singles = _angles(x, y)
        if self.lean_yd:
            angles -= np.arcsin((self.lean_yd / np.sqrt(x * x + y * y + 1e-12)).clip(-1, 1))
        angles *= 1 / _STEP
        angles -= _SKEW
        return angles

    def nearest_rays(self, x: Floats, y: Floats, across_yd: Floats) -> Rays:
        """A row for each offset: the rays that pass that far to the right of each point."""
        east, south = _difference(x, self.centre[0]), _difference(y, self.centre[1])
        turns = (across_yd / _STEP).astype(np.float32)[:, None] / np.sqrt(east * east + south * south).clip(min=1)
        turns += self._turn(east, south)
        rays: Rays = np.rint(turns, out=turns).astype(np.int16)
        rays &= RAYS - 1
        return rays

    def rings_a_yard(self, grid: Grid) -> Singles:
        """Returns, for each ray, the hexes of distance gained in one yard along it."""
        q, r = grid.axial(_COS.astype(float), _SIN.astype(float))
        rings: Singles = ((np.abs(q) + np.abs(r) + np.abs(q + r)) / 2).astype(np.float32)
        return rings

    def crossings(self, edges: Floats, wanted: Ints) -> Crossings:
        """Returns where rays cross edges.

        `edges` holds the rows x0, y0, x1 and y1. `wanted` lists the rays to follow, in order.
        """
        ends = _difference(edges, np.array(self.centre * 2)[:, None])
        (x0, y0, x1, y1), (dx, dy) = ends, _difference(edges[2:], edges[:2])
        one, other = np.ceil(self._turn(ends[::2], ends[1::2])).astype(np.int16)
        area = x0 * dy - y0 * dx
        # An edge takes up less than half the circle, unless it is so close that only its side can tell.
        count, size = (other - one) & (RAYS - 1), np.abs(dx) + np.abs(dy)
        backwards = count > RAYS // 2 if self.lean_yd else area <= 0
        first, count = (
            (one + backwards * count) & (RAYS - 1),
            (count - 2 * backwards.view(np.int8) * count) & (RAYS - 1),
        )
        close = np.abs(area) <= (abs(self.lean_yd) + _TOUCH_YD) * size
        if self.lean_yd:  # A leaning ray may cross a close edge from either side, so every ray is tried against those.
            close &= np.abs(x0 + x1) + np.abs(y0 + y1) <= size + 4 * abs(self.lean_yd)
        count[close] = RAYS if self.lean_yd else 0
        before = _followed_before(wanted)
        starts = before.take(first)
        edge, nth = spread(starts, before.take(first + count) - starts)
        ray = nth & (RAYS - 1) if len(wanted) == RAYS else np.concatenate((wanted, wanted)).take(nth)
        cos, sin, dx, dy = _COS.take(ray), _SIN.take(ray), dx.take(edge), dy.take(edge)
        across = cos * dy - sin * dx
        across += 1e-20  # So that it is never 0.
        if not self.lean_yd:
            return Crossings(edge, ray, np.abs(area.take(edge) / across))
        yards = (area.take(edge) + self.lean_yd * (cos * dx + sin * dy)) / across
        real, tried = yards > 0, np.flatnonzero(close.take(edge))
        share = (x0[edge[tried]] * sin[tried] - y0[edge[tried]] * cos[tried] + self.lean_yd) / across[tried]
        real[tried] &= (share >= 0) & (share < 1)
        return Crossings(edge[real], ray[real], yards[real])

    def places(self, ray: Ints, yards: Singles) -> tuple[Floats, Floats]:
        cos, sin = _COS[ray].astype(float), _SIN[ray].astype(float)
        return self.centre[0] + yards * cos - self.lean_yd * sin, self.centre[1] + yards * sin + self.lean_yd * cos
