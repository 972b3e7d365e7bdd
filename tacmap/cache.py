"""The one cache for results whose arguments are too large to hash. Any thread may use it."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import wraps
from itertools import compress, count
from operator import is_not, not_
from threading import Lock
from typing import Generic, ParamSpec, TypeVar

P = ParamSpec("P")
K = TypeVar("K")
V = TypeVar("V")
_STRETCH = 128


class Cache(Generic[V]):
    """Keeps the `size` values that were used last."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, Lock()
        self._values: OrderedDict[Hashable, V] = OrderedDict()

    def get(self, key: Hashable) -> V | None:
        with self._lock:
            value = self._values.get(key)
            if value is not None:
                self._values.move_to_end(key)
            return value

    def put(self, key: Hashable, value: V, overwrite: bool = True) -> V:
        """Stores a value and returns the one that is now kept."""
        with self._lock:
            old = self._values.pop(key, value)
            kept = self._values[key] = value if overwrite else old
            if len(self._values) > self._size:
                self._values.popitem(last=False)
            return kept

    def clear(self) -> None:
        with self._lock:
            self._values.clear()


class EachByIdentity(Generic[K, V]):
    """Maps a function over a long list, most of whose items are the same objects as in the last few lists."""

    def __init__(self, function: Callable[[K], V], spare: int = 10_000) -> None:
        """`spare` is how many results it may keep for items that are no longer in the list."""
        self._function, self._spare = function, spare
        self._known: tuple[dict[int, V], list[K]] = {}, []
        """The results by identity, and their items, which are kept so that their ids stay taken."""
        self._lists: Cache[tuple[list[K], list[V]]] = Cache(8)
        """The last list of each length with its results, to compare the next one with place by place."""

    def __call__(self, items: Iterable[K]) -> list[V]:
        listed = [*items]
        if last := self._lists.get(len(listed)):
            (head, tail), values = common_ends(last[0], listed), last[1].copy()
            places = [*compress(count(head), map(is_not, listed[head : len(listed) - tail], last[0][head:]))]
            for n, value in zip(places, self._looked_up([listed[n] for n in places]), strict=True):
                values[n] = value
        else:
            values = self._looked_up(listed)
        if len(self._known[1]) > 2 * len(listed) + self._spare:
            self._known = dict(zip(map(id, listed), values, strict=True)), listed.copy()
            self._lists.clear()
        self._lists.put(len(listed), (listed, values))
        return values.copy()

    def _looked_up(self, items: list[K]) -> list[V]:
        (known, kept), ids = self._known, [*map(id, items)]
        for each in compress(items, map(not_, map(known.__contains__, ids))):
            kept.append(each)
            known.setdefault(id(each), self._function(each))
        return [*map(known.__getitem__, ids)]


def common_ends(old: Sequence[K], new: Sequence[K]) -> tuple[int, int]:
    """Returns how many items two lists share at their start, and how many of the rest at their end.

    Long stretches are compared at once, which is many times quicker. There, equal items count as the same.
    """
    head, tail, most = 0, 0, min(len(old), len(new))
    if old is new or (most >= _STRETCH and old == new):
        return most, 0
    while head + _STRETCH <= most and old[head : head + _STRETCH] == new[head : head + _STRETCH]:
        head += _STRETCH
    head = next(compress(count(head), map(is_not, old[head:most], new[head:most])), most)
    while (
        head + tail + _STRETCH <= most
        and old[-tail - _STRETCH : -tail or None] == new[-tail - _STRETCH : -tail or None]
    ):
        tail += _STRETCH
    ends = (reversed(each[head : len(each) - tail]) for each in (old, new))
    return head, next(compress(count(tail), map(is_not, *ends)), most - head)


def differing(old: Sequence[K], new: Sequence[K]) -> tuple[Sequence[K], Sequence[K]]:
    """Returns two lists without their `common_ends`, or the places between where both hold the same object."""
    head, tail = common_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    changed = [*map(is_not, old, new)]
    return [*compress(old, changed), *old[len(changed) :]], [*compress(new, changed), *new[len(changed) :]]


def by_identity(size: int = 6) -> Callable[[Callable[P, V]], Callable[P, V]]:
    """Caches a function by the identity of its positional arguments and the value of its keyword arguments.

    States share their unchanged parts, so identity is enough. The function runs outside the lock, and the window's
    thread never waits for another's sum. If two threads race, both get the result that was stored first.
    """

    def decorate(function: Callable[P, V]) -> Callable[P, V]:
        cache: Cache[tuple[object, V]] = Cache(size)

        @wraps(function)
        def cached(*arguments: P.args, **values: P.kwargs) -> V:
            key = (*map(id, arguments), *values.items())
            # The arguments are kept so that their ids stay taken.
            return (cache.get(key) or cache.put(key, (arguments, function(*arguments, **values)), overwrite=False))[1]

        cached.cache_clear = cache.clear  # type: ignore[attr-defined]
        return cached

    return decorate


def per_object(size: int) -> Callable[[Callable[P, V]], Callable[P, V]]:
    """Keeps a function's last result for each first argument, by identity, while the other arguments stay equal.

    It suits what every frame asks about every figure. Arguments must be positional, and need not be hashable.
    """

    def decorate(function: Callable[P, V]) -> Callable[P, V]:
        known: dict[int, tuple[object, V]] = {}

        @wraps(function)
        def cached(*arguments: P.args, **values: P.kwargs) -> V:
            found = known.get(id(arguments[0]))
            if found is None or found[0] != arguments:
                if len(known) >= size:
                    known.clear()
                found = known[id(arguments[0])] = arguments, function(*arguments, **values)
            return found[1]

        cached.cache_clear = known.clear  # type: ignore[attr-defined]
        return cached

    return decorate
