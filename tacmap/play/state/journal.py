"""An immutable sequence that grows at its end and shares the rest.

With a plain tuple, each of the history's thousand states would hold its own copy of the whole log.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Generic, TypeVar, overload

T = TypeVar("T")
PAGE_LENGTH = 128


class Page(Generic[T]):
    """`PAGE_LENGTH` items. A page from a file is given a function for them, which is called when they are wanted."""

    def __init__(self, items: tuple[T, ...] | Callable[[], tuple[T, ...]], text: bytes = b"") -> None:
        self._items = items
        self.text = text
        """The page as a file holds it. It is empty until that text is known to read back."""

    @property
    def items(self) -> tuple[T, ...]:
        if callable(items := self._items):
            items = self._items = items()
        return items

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Page) and (bool(self.text and self.text == other.text) or self.items == other.items)


class Journal(Sequence[T]):
    """Whole `pages`, and then a `tail` that is shorter than a page."""

    def __init__(self, items: Iterable[T] = (), pages: tuple[Page[T], ...] = ()) -> None:
        tail = tuple(items)
        full = len(tail) - len(tail) % PAGE_LENGTH
        self.pages = pages + tuple(Page(tail[start : start + PAGE_LENGTH]) for start in range(0, full, PAGE_LENGTH))
        self.tail = tail[full:]

    def __add__(self, more: Iterable[T]) -> "Journal[T]":
        return Journal((*self.tail, *more), self.pages)

    def mapped(self, change: Callable[[T], T]) -> "Journal[T]":
        """Changes every item. Pages that come out the same stay shared."""
        pages = (page if (new := tuple(map(change, page.items))) == page.items else Page(new) for page in self.pages)
        return Journal(map(change, self.tail), tuple(pages))

    def __len__(self) -> int:
        return len(self.pages) * PAGE_LENGTH + len(self.tail)

    def __iter__(self) -> Iterator[T]:
        return chain(chain.from_iterable(page.items for page in self.pages), self.tail)

    def __reversed__(self) -> Iterator[T]:
        return chain(reversed(self.tail), chain.from_iterable(reversed(page.items) for page in reversed(self.pages)))

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...
    def __getitem__(self, index: int | slice) -> T | tuple[T, ...]:
        if isinstance(index, slice):
            return tuple(self[each] for each in range(len(self))[index])
        page, place = divmod(range(len(self))[index], PAGE_LENGTH)
        return self.pages[page].items[place] if page < len(self.pages) else self.tail[place]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Journal):
            return len(self) == len(other) and (self.tail, self.pages) == (other.tail, other.pages)
        return isinstance(other, tuple) and tuple(self) == other

    def __hash__(self) -> int:
        return len(self)
