"""The boxes round a long list of cover, kept up to date as a few of its pieces come and go."""

from collections.abc import Callable, Hashable, Sequence
from itertools import compress, count
from operator import is_not
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from tacmap.geometry.hexes import Box, Floats, Ints

Piece = TypeVar("Piece", bound=Hashable)
_FEW = 32


class Followed(NamedTuple):
    edges: Floats
    """Rows of left, top, right and bottom, with a column for each piece."""
    changed: Floats
    """A row for each box of a piece that came or went."""


def places_in(old: Sequence[Piece], new: Sequence[Piece]) -> Ints:
    """Returns, for each new piece, the place of that same object among the old ones, or -1."""
    if not old:
        return np.full(len(new), -1)
    if len(old) == len(new) and len(replaced := [*compress(count(), map(is_not, old, new))]) <= _FEW:
        places = np.arange(len(new))
        places[replaced] = -1
        return places
    were, are = (np.fromiter(map(id, each), np.uint64, len(each)) for each in (old, new))
    order = were.argsort()
    places, turns = np.empty(len(new), dtype=np.int64), are.argsort()  # Searching in order is much the quicker.
    places[turns] = order.take(were[order].searchsorted(are[turns]), mode="clip")
    return np.where(were[places] == are, places, -1)


class CoverBoxes(Generic[Piece]):
    def __init__(self, box_of: Callable[[Piece], Box]) -> None:
        self._box_of = box_of
        self._last: tuple[Sequence[Piece], Floats] = (), np.zeros((4, 0))

    def follow(self, cover: Sequence[Piece]) -> Followed:
        """Returns the boxes of some cover, and those in which it differs from the cover that was last given."""
        old, old_edges = self._last
        if cover is old:
            return Followed(old_edges, np.zeros((0, 4)))
        places, left_over = places_in(old, cover), np.ones(len(old) + 1, dtype=bool)
        left_over[places] = False
        equals = {old[n]: n for n in np.flatnonzero(left_over[:-1]).tolist()}
        fresh = np.flatnonzero(places < 0).tolist()
        places[fresh] = [equals.pop(cover[n], -1) for n in fresh]
        left_over[places[fresh]] = False
        added = np.flatnonzero(places < 0)
        come = np.reshape([self._box_of(cover[n]) for n in added.tolist()], (-1, 4))
        edges = old_edges.take(places, axis=1) if old else np.zeros((4, len(cover)))
        edges[:, added] = come.T
        self._last = cover, edges
        return Followed(edges, np.vstack((come, old_edges[:, left_over[:-1]].T)))
