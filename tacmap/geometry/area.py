"""A rectangle of the map as arrays, for sums over every hex at once."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import ROW_YD, Box, Floats, Grid, Hex, Ints


class Area:
    """The hexes in a box, as arrays. Every array that belongs to an area has one entry for each hex, in this order."""

    def __init__(self, grid: Grid, box: Box) -> None:
        self.grid, self.box = grid, box
        hexes = grid.hexes_in_box(*box)
        self.q, self.r = np.ascontiguousarray(hexes.T)
        self.x, self.y = np.ascontiguousarray(grid.centres(hexes).T)

    def __len__(self) -> int:
        return len(self.q)

    @cached_property
    def _slots(self) -> tuple[int, int, Ints]:
        first_q, first_r = int(self.q.min()) - 1, int(self.r.min()) - 1
        slots = np.full((self.q.max() - first_q + 2, self.r.max() - first_r + 2), -1)
        slots[self.q - first_q, self.r - first_r] = np.arange(len(self))
        return first_q, first_r, slots

    def indexes(self, q: Ints, r: Ints) -> Ints:
        """Returns each hex's index in the area's arrays, or -1 for a hex outside."""
        first_q, first_r, slots = self._slots
        found: Ints = slots[(q - first_q).clip(0, slots.shape[0] - 1), (r - first_r).clip(0, slots.shape[1] - 1)]
        return found

    def index(self, at: Hex) -> int | None:
        found = int(self.indexes(np.array(at[0]), np.array(at[1])))
        return found if found >= 0 else None

    def rings(self, centre: Hex, which: Ints | slice = slice(None)) -> Ints:
        """The distance to each hex, or to those with some indexes."""
        q, r = self._narrow[0][which] - centre[0], self._narrow[1][which] - centre[1]
        rings: Ints = np.maximum(np.maximum(np.abs(q), np.abs(r)), np.abs(q + r)).astype(np.int64)
        return rings

    @cached_property
    def _narrow(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """`q` and `r` in half the bytes, for quicker sums."""
        return self.q.astype(np.int32), self.r.astype(np.int32)


@lru_cache(maxsize=4)
def area_of(grid: Grid, box: Box) -> Area:
    """Returns a box's area: the same object for the same box, so that other caches can go by identity."""
    return Area(grid, box)


class _Lattice(NamedTuple):
    values: NDArray[Any]
    across: NDArray[np.float32]
    along: NDArray[np.float32]
    """Squared distances from each pixel's column and row to the nearest centre."""


def pixel_values(grid: Grid, xs: Floats, ys: Floats, value_of: Callable[[Ints, Ints], NDArray[Any]]) -> NDArray[Any]:
    """A picture, by rows, of the whole number that `value_of` gives the hex under each pixel.

    Alternate lines of hexes make two rectangular lattices, and a pixel is in whichever has the nearer centre. That
    takes one comparison a pixel, where rounding to a hex takes twenty operations.
    """
    even, odd = (_lattice(grid, xs, ys, shift, value_of) for shift in (0, 1))
    picture = odd.values
    picture ^= even.values  # Choosing by bits is twice as quick as `np.where`.
    picture *= (odd.along - even.along)[:, None] < even.across - odd.across
    picture ^= even.values
    return picture


def _lattice(grid: Grid, xs: Floats, ys: Floats, odd: int, value_of: Callable[[Ints, Ints], NDArray[Any]]) -> _Lattice:
    wide, narrow = (2 * ROW_YD, odd * ROW_YD), (1.0, odd / 2)
    (step_x, first_x), (step_y, first_y) = (narrow, wide) if grid.pointy else (wide, narrow)
    columns, across = _nearest(xs, step_x, first_x)
    rows, along = _nearest(ys, step_y, first_y)
    (columns, column_of), (rows, row_of) = _distinct(columns), _distinct(rows)
    rows, zeros = rows[:, None], np.zeros((len(rows), len(columns)), dtype=np.int64)
    q, r = (columns - rows, 2 * rows + odd + zeros) if grid.pointy else (2 * columns + odd + zeros, rows - columns)
    return _Lattice(value_of(q, r).take(column_of, axis=1).take(row_of, axis=0), across, along)


def _distinct(ordered: Ints) -> tuple[Ints, Ints]:
    """Returns some numbers without those that repeat the one before, and the place of each number among them."""
    starts = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return ordered[starts], starts.cumsum() - 1


def _nearest(places: Floats, step: float, first: float) -> tuple[Ints, NDArray[np.float32]]:
    whole = np.rint((places - first) / step)
    return whole.astype(np.int64), ((places - first - whole * step) ** 2).astype(np.float32)


def snapped(box: Box, step: float) -> Box:
    """Grows a box to whole steps, so that a small change in what it holds leaves it the same."""
    left, top, right, bottom = (edge / step for edge in box)
    return math.floor(left) * step, math.floor(top) * step, math.ceil(right) * step, math.ceil(bottom) * step
