"""The height of the ground: level within a hex, and zero wherever none is set."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import Floats, Hex, Ints

_SPAN = 1 << 21
_MOST_DENSE_CELLS = 1_000_000


def _keys(q: Ints, r: Ints) -> Ints:
    return (q + _SPAN // 2) * _SPAN + (r + _SPAN // 2)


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
        hexes = np.array(list(heights), dtype=np.int64).reshape(-1, 2)
        result = Heights()
        result._set(
            np.concatenate((_keys(hexes[:, 0], hexes[:, 1]), self._keys)),
            np.concatenate((np.array(list(heights.values()), dtype=float), self.values)),
        )
        return result

    def only(self, kept: NDArray[np.bool_]) -> Heights:
        """Returns the heights of just the flagged hexes. `kept` has a flag for each of `hexes`."""
        result = Heights()
        result._keys, result.values = self._keys[kept], self.values[kept]
        return result

    @cached_property
    def hexes(self) -> Ints:
        """Rows of q and r, in the order of `values`."""
        hexes: Ints = np.stack(np.divmod(self._keys, _SPAN), axis=1) - _SPAN // 2
        return hexes

    @cached_property
    def _table(self) -> tuple[Ints, Floats] | None:
        low = self.hexes.min(axis=0) - 1
        shape = self.hexes.max(axis=0) - low + 2
        if shape.prod() > _MOST_DENSE_CELLS:
            return None
        table = np.zeros(shape)
        table[tuple((self.hexes - low).T)] = self.values
        return low, table

    def at(self, at: Hex) -> float:
        key = (at[0] + _SPAN // 2) * _SPAN + (at[1] + _SPAN // 2)
        index = int(self._keys.searchsorted(key))
        return float(self.values[index]) if index < len(self._keys) and self._keys[index] == key else 0.0

    def at_each(self, q: Ints, r: Ints) -> Floats:
        if not self:
            return np.zeros(q.shape)
        if self._table is not None:
            low, table = self._table
            found: Floats = table.take(np.ravel_multi_index((q - low[0], r - low[1]), table.shape, mode="clip"))
            return found
        keys = _keys(q, r)
        index = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[index] == keys, self.values[index], 0.0)

    def square_round(self, at: Hex, rings: int) -> Floats:
        """The heights by q and r, from `rings` less than a hex's to `rings` more."""
        q, r = (np.arange(each - rings, each + rings + 1) for each in at)
        if not self or self._table is None:
            return self.at_each(*np.meshgrid(q, r, indexing="ij"))
        low, table = self._table
        square: Floats = table.take(q - low[0], axis=0, mode="clip").take(r - low[1], axis=1, mode="clip")
        return square

    def differences(self, other: Heights) -> Ints:
        """The hexes whose heights differ, as rows of q and r."""
        hexes = np.concatenate((self.hexes, other.hexes))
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
