"""Which figures a group of watchers can see. Each verdict is kept until something changes along its line."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, compress, filterfalse
from operator import attrgetter
from weakref import ReferenceType, ref

import numpy as np

from tacmap.cache import Cache
from tacmap.geometry.body import NEXT_TO_YD, Body
from tacmap.geometry.changes import changes_between
from tacmap.geometry.sight.exposure import LEAN_YD, exposure
from tacmap.geometry.sight.pairs import HALF_WIDTH_YD, judged
from tacmap.geometry.terrain import Terrain

_CORRIDOR_YD = max(LEAN_YD, HALF_WIDTH_YD) + 0.05
"""Every line between two man-sized figures keeps this near to the one between their centres."""
_BESIDE_YD = NEXT_TO_YD + 0.05
"""Cover this near to either decides where they look from, and how they stand."""
_MOST_REMEMBERED = 5000
_PAIRS_AT_ONCE = 1024

Verdicts = dict[Body, bool | None]
"""None is for a figure that may be seen or not by its stance, until `exposure` has been asked."""
_LATEST: Cache[tuple[ReferenceType[Terrain], Verdicts]] = Cache(512)


@lru_cache(maxsize=512)
def _verdicts(terrain: Terrain, watcher: Body) -> Verdicts:
    """Returns the cache of which figures this watcher sees.

    The caller fills it, so that a move costs only the lines to and from the figure that moved. It starts with the
    last terrain's verdicts whose lines pass clear of every change.
    """
    latest, verdicts = _LATEST.get(watcher), Verdicts()
    if latest and (old := latest[0]()) and (changes := changes_between(old, terrain)) is not None:
        verdicts = latest[1].copy()
        places = np.fromiter(chain.from_iterable(map(attrgetter("at"), verdicts)), float).reshape(-1, 2)
        scales = np.fromiter(map(attrgetter("scale"), verdicts), float).clip(max(1, watcher.scale))
        here = np.array([watcher.at])
        if changes.near(here, _BESIDE_YD * np.array([max(1, watcher.scale)]))[0]:
            stale = np.ones(len(places), dtype=bool)
        else:
            stale = changes.near_lines(here, places, _CORRIDOR_YD * scales) | changes.near(places, _BESIDE_YD * scales)
        for target in [*compress(verdicts, stale.tolist())]:
            del verdicts[target]
    _LATEST.put(watcher, (ref(terrain), verdicts))
    return verdicts


@lru_cache(maxsize=4)
def _placer(terrain: Terrain) -> Callable[[Body], Body]:
    """Returns a function that places a figure, and leaves out what has no bearing on whether it is seen."""
    return lru_cache(maxsize=_MOST_REMEMBERED)(lambda body: _unturned(body).placed(terrain))


@lru_cache(maxsize=_MOST_REMEMBERED)
def _unturned(body: Body) -> Body:
    return body._replace(bearing=0, two_handed=False)


def forget_verdicts() -> None:
    _verdicts.cache_clear()
    _seen.cache_clear()
    _LATEST.clear()


def seen_by_any(terrain: Terrain, watchers: Sequence[Body], targets: Sequence[Body]) -> list[bool]:
    placed = _placer(terrain)
    return _seen(terrain, (*map(placed, watchers),), (*map(placed, targets),)).copy()


@lru_cache(maxsize=32)
def _seen(terrain: Terrain, watchers: tuple[Body, ...], targets: tuple[Body, ...]) -> list[bool]:
    """`seen_by_any` for placed figures. One action asks it of several scenes, in most of which nobody has moved."""
    known, wanted = {watcher: _verdicts(terrain, watcher) for watcher in watchers}, dict.fromkeys(targets)
    for verdicts in known.values():
        if len(verdicts) > _MOST_REMEMBERED + len(wanted):
            verdicts.clear()
    fresh = [(watcher, target) for watcher, own in known.items() for target in filterfalse(own.__contains__, wanted)]
    for start in range(0, len(fresh), _PAIRS_AT_ONCE):
        pairs = fresh[start : start + _PAIRS_AT_ONCE]
        for (watcher, target), verdict in zip(pairs, judged(terrain, pairs), strict=True):
            known[watcher][target] = verdict

    def seen(target: Body, *found: bool | None) -> bool:
        if True in found or None not in found:
            return True in found
        for watcher, verdicts in known.items():
            if verdicts[target] is None:
                verdicts[target] = exposure(terrain, watcher, target).seen
            if verdicts[target]:
                return True
        return False

    return [*map(seen, targets, *(map(verdicts.__getitem__, targets) for verdicts in known.values()))]
