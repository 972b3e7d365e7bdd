"""The height of the ground: level within a hex, and zero wherever none is set."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from weakref import ReferenceType, ref

import numpy as np
from numpy.typing import NDArray

from tacmap.cache import Cache
from tacmap.geometry.hexes import Floats, Hex, Ints

_SPAN = 1 << 21
_MOST_DENSE_CELLS = 1_000_000
_MOST_TABLES = 6
_FEW = 600
_EDITS: Cache[tuple[Heights, Heights, Ints]] = Cache(4)
"""By the identity of a ground that was just made: itself, the one that it was made from, and the hexes that differ."""
_WITH_TABLES: deque[ReferenceType[Heights]] = deque()


def _keys(q: Ints, r: Ints) -> Ints:
    return (q + _SPAN // 2) * _SPAN + (r + _SPAN // 2)


def _looked_up(table: Floats, q: Ints, r: Ints) -> Floats:
    """Reads a table whose rim is all zeros, which is also what lies outside it."""
    if q.size < _FEW:
        return table.take(np.ravel_multi_index((q, r), table.shape, mode="clip"))
    # As unsigned numbers, those under zero are past the far rim.
    q, r = (np.minimum(each.astype(np.uint64), size - 1) for each, size in zip((q, r), table.shape, strict=True))
    found: Floats = table.take((q * table.shape[1] + r).view(np.int64))
    return found


class Heights:
    """An immutable map from hex to ground height.

    Sorted keys keep far-apart hexes cheap; compact ground also gets a table for fast look-ups.
    """

    def __init__(self, heights: Mapping[Hex, float] | None = None) -> None:
        hexes = np.array(list(heights or ()), dtype=np.int64).reshape(-1, 2)
        self._set(_keys(hexes[:, 0], hexes[:, 1]), np.array(list((heights or {}).values()), dtype=float))

    def _set(self, keys: Ints, values: Floats) -> None:
        keys, first = np.unique(keys, return_index=True)
        raised = values[first] != 0
        self._keys, self.values = keys[raised], values[first][raised]

    def changed(self, heights: Mapping[Hex, float]) -> Heights:
        hexes = np.array([*heights], dtype=np.int64).reshape(-1, 2)
        order = (keys := _keys(*hexes.T)).argsort()
        hexes, keys, values = hexes[order], keys[order], np.fromiter(heights.values(), float)[order]
        before, result = self.at_each(*hexes.T), self.only(slice(None))
        places, had = self._keys.searchsorted(keys), before != 0
        if had.any():
            result.values = self.values.copy()
            result.values[places[had]] = values[had]
        if (come := ~had & (values != 0)).any():
            result._keys = np.insert(result._keys, places[come], keys[come])
            result.values = np.insert(result.values, places[come], values[come])
        if (had & (values == 0)).any():
            result = result.only(result.values != 0)
        if result and (known := self._table):
            (q, r), table = (hexes - known[0]).T, known[1]
            if ((q > 0) & (r > 0) & (q < table.shape[0] - 1) & (r < table.shape[1] - 1)).all():
                result._table = known[0], result._lent(table.copy())
                result._table[1][q, r] = values
        _EDITS.put(id(result), (result, self, hexes[before != values]))
        return result

    def _lent(self, table: Floats) -> Floats:
        """Notes that it has a table. Older grounds give theirs up, or the undo history would keep them all."""
        _WITH_TABLES.append(ref(self))
        with suppress(IndexError):  # Another thread was quicker.
            if len(_WITH_TABLES) > _MOST_TABLES and (oldest := _WITH_TABLES.popleft()()) is not None:
                for name in ("_table", "_peaks", "hexes"):
                    vars(oldest).pop(name, None)
        return table

    def only(self, kept: NDArray[np.bool_] | slice) -> Heights:
        """Returns the heights of just the flagged hexes. `kept` has a flag for each of `hexes`."""
        result = Heights.__new__(Heights)
        result._keys, result.values = self._keys[kept], self.values[kept]
        return result

    @cached_property
    def hexes(self) -> Ints:
        """Rows of q and r, in the order of `values`."""
        hexes: Ints = np.stack((self._keys // _SPAN, self._keys & (_SPAN - 1)), axis=1) - _SPAN // 2
        return hexes

    @cached_property
    def _table(self) -> tuple[Hex, Floats] | None:
        """The first q and r, and the heights by q and r from there, with a rim of zeros."""
        if not self:
            return None
        q, r = self.hexes.T
        low = np.array((q[0], r.min())) - 1
        shape = np.array((q[-1], r.max())) - low + 2
        if shape.prod() > _MOST_DENSE_CELLS:
            return None
        table = np.zeros(shape)
        table.put((q - low[0]) * shape[1] + r - low[1], self.values)
        return (int(low[0]), int(low[1])), self._lent(table)

    def at(self, at: Hex) -> float:
        if self._table is not None:
            (left, top), table = self._table
            q, r = at[0] - left, at[1] - top
            return float(table.item(q, r)) if 0 <= q < table.shape[0] and 0 <= r < table.shape[1] else 0.0
        key = (at[0] + _SPAN // 2) * _SPAN + (at[1] + _SPAN // 2)
        index = int(self._keys.searchsorted(key))
        return float(self.values[index]) if index < len(self._keys) and self._keys[index] == key else 0.0

    def at_each(self, q: Ints, r: Ints) -> Floats:
        if not self:
            return np.zeros(q.shape)
        if self._table is not None:
            (left, top), table = self._table
            return _looked_up(table, q - left, r - top)
        keys = _keys(q, r)
        index = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[index] == keys, self.values[index], 0.0)

    @cached_property
    def _peaks(self) -> tuple[Hex, Floats]:
        """`_table`, with the greatest of each height and the eight round it, and a wider rim."""
        assert self._table
        (left, top), table = self._table
        table = np.pad(table, 2)
        table = np.maximum(np.maximum(table[:-2], table[2:]), table[1:-1])
        peaks: Floats = np.maximum(np.maximum(table[:, :-2], table[:, 2:]), table[:, 1:-1])
        return (left - 1, top - 1), peaks

    def highest_near(self, q: Ints, r: Ints) -> Floats:
        """For each hex, a height that no ground passes whose q and r are both within 1 of its own."""
        if not self or self._table is None:
            return np.full(q.shape, self.values.max(initial=0))
        (left, top), peaks = self._peaks
        return _looked_up(peaks, q - left, r - top)

    def highest_between(self, first: Hex, last: Hex) -> float:
        """A height that no ground passes whose q and r both lie between those of two hexes."""
        if self._table is None:
            return float(self.values.max(initial=0))
        low, table = self._table
        q, r = (slice(max(0, first[n] - low[n]), max(0, last[n] + 1 - low[n])) for n in (0, 1))
        return float(table[q, r].max(initial=0))

    def square_round(self, at: Hex, rings: int) -> NDArray[np.float32]:
        """The heights by q and r, from `rings` less than a hex's to `rings` more."""
        if not self or self._table is None:
            q, r = (np.arange(each - rings, each + rings + 1) for each in at)
            return self.at_each(*np.meshgrid(q, r, indexing="ij")).astype(np.float32)
        (low, table), side = self._table, 2 * rings + 1
        left, top = at[0] - low[0] - rings, at[1] - low[1] - rings
        part = table[max(0, left) : max(0, left + side), max(0, top) : max(0, top + side)]
        square = np.zeros((side, side), np.float32)
        square[max(0, -left) :, max(0, -top) :][: part.shape[0], : part.shape[1]] = part
        return square

    def differences(self, other: Heights) -> Ints:
        """The hexes whose heights differ, as rows of q and r."""
        for one, two in ((self, other), (other, self)):
            if (edit := _EDITS.get(id(one))) and edit[0] is one and edit[1] is two:
                return edit[2]
        mine, theirs = (self._table, other._table) if self and other else (None, None)
        if mine and theirs and mine[1].shape == theirs[1].shape and mine[0] == theirs[0]:
            cells = np.divmod(np.flatnonzero(mine[1] != theirs[1]), mine[1].shape[1])
            found: Ints = np.stack(cells, axis=1) + mine[0]
            return found
        hexes = np.concatenate((self.hexes, other.hexes[self.at_each(*other.hexes.T) == 0]))
        differing: Ints = hexes[self.at_each(*hexes.T) != other.at_each(*hexes.T)]
        return differing

    def items(self) -> Iterator[tuple[Hex, float]]:
        return (((q, r), height) for (q, r), height in zip(self.hexes.tolist(), self.values.tolist(), strict=True))

    def __len__(self) -> int:
        return len(self._keys)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Heights)
            and np.array_equal(self._keys, other._keys)
            and np.array_equal(self.values, other.values)
        )

    def __hash__(self) -> int:
        return len(self._keys)
