"""Makes the arrays of an edited list from stretches of the old list's arrays, and of those for what is new."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import Ints

Array = NDArray[Any]


def firsts_of(counts: Sequence[int] | Ints) -> Ints:
    """Returns where each of some runs of these lengths begins, and where the last one ends."""
    return np.concatenate(((0,), np.cumsum(counts, dtype=np.int64)))


class Splice:
    """How a list follows from an older one."""

    def __init__(self, places: Ints) -> None:
        """`places` holds where each item was in the old list, or -1 if it is new."""
        self.fresh = (places < 0).nonzero()[0]
        """The places of the new items."""
        joins = np.where(places[:-1] < 0, places[1:] < 0, places[1:] == places[:-1] + 1)
        ends = (0, *((~joins).nonzero()[0] + 1).tolist(), len(places)) if len(places) else ()
        self._stretches: list[tuple[bool, int, int]] = [(False, 0, 0)]
        """Whether each is of new items, and where it begins and ends among those or the old."""
        used = 0
        for start, end in pairwise(ends):
            new = places.item(start) < 0
            first = used if new else places.item(start)
            self._stretches.append((new, first, first + end - start))
            used += (end - start) * new

    def items(self, old: Array, new: Array) -> Array:
        """Splices two arrays that have an entry for each item."""
        return np.concatenate([(new if fresh else old)[start:end] for fresh, start, end in self._stretches])

    def runs(self, old: Array, old_firsts: Ints, new: Array, new_firsts: Ints) -> tuple[Array, Ints]:
        """Splices two arrays that have a run of entries for each item. Each comes with its `firsts_of` those."""
        sources = (old, old_firsts), (new, new_firsts)
        parts = [(*sources[fresh], start, end) for fresh, start, end in self._stretches]
        entries = np.concatenate([array[firsts[start] : firsts[end]] for array, firsts, start, end in parts])
        return entries, firsts_of(self.items(*(each[1:] - each[:-1] for each in (old_firsts, new_firsts))))
