"""An immutable sequence that grows at its end and shares the rest.

With a plain tuple, each of the history's thousand states would hold its own copy of the whole log.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar, overload

T = TypeVar("T")
_PAGE = 128


class Journal(Sequence[T]):
    def __init__(self, items: Iterable[T] = (), pages: tuple[tuple[T, ...], ...] = ()) -> None:
        tail = tuple(items)
        full = len(tail) - len(tail) % _PAGE
        self._pages = pages + tuple(tail[start : start + _PAGE] for start in range(0, full, _PAGE)) if full else pages
        self._tail = tail[full:]

    def __add__(self, more: Iterable[T]) -> "Journal[T]":
        return Journal((*self._tail, *more), self._pages)

    def mapped(self, change: Callable[[T], T]) -> "Journal[T]":
        """Changes every item. Pages that come out the same stay shared."""
        pages = tuple(page if (new := tuple(map(change, page))) == page else new for page in self._pages)
        return Journal(map(change, self._tail), pages)

    def __len__(self) -> int:
        return len(self._pages) * _PAGE + len(self._tail)

    def __iter__(self) -> Iterator[T]:
        return chain(*self._pages, self._tail)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...
    def __getitem__(self, index: int | slice) -> T | tuple[T, ...]:
        if isinstance(index, slice):
            return tuple(self[each] for each in range(len(self))[index])
        page, place = divmod(range(len(self))[index], _PAGE)
        return self._pages[page][place] if page < len(self._pages) else self._tail[place]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Journal):
            return (self._tail, self._pages) == (other._tail, other._pages)
        return isinstance(other, tuple) and tuple(self) == other

    def __hash__(self) -> int:
        return len(self)
