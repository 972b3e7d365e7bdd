"""A cache whose results outlast the changes of terrain that lie away from them."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar
from weakref import ReferenceType, ref

import numpy as np

from tacmap.cache import Cache
from tacmap.geometry.changes import Changes, changes_between, unlikeness
from tacmap.geometry.hexes import Point
from tacmap.geometry.terrain import Terrain

Q = TypeVar("Q", bound=Hashable)
V = TypeVar("V")
_TERRAINS_KEPT = 3
"""For each question: the real terrain, the one that the players believe in, and one to undo to."""
_TABLES_KEPT, _MOST_KINDS = 4, 64


class Region(Protocol):
    """The part of a terrain on which a result depends."""

    def is_touched(self, changes: Changes) -> bool: ...


class Strip(NamedTuple):
    """All within a distance of a line, or of a point."""

    start: Point
    end: Point
    width_yd: float
    tapering: bool = False
    """It narrows to nothing at its start, as do the lines from an eye to a disc."""

    def is_touched(self, changes: Changes) -> bool:
        ((x0, y0), (x1, y1), width, tapering), (x, y, radius, _) = self, changes.whole
        dx, dy = x1 - x0, y1 - y0
        share = min(1, max(0, ((x - x0) * dx + (y - y0) * dy) / max(dx * dx + dy * dy, 1e-12)))
        if math.hypot(x - x0 - share * dx, y - y0 - share * dy) > radius + width:
            return False
        return bool(changes.near_lines(np.array([self.start]), np.array([self.end]), np.array([width]), tapering)[0])


class _Result(NamedTuple, Generic[V]):
    terrains: list[ReferenceType[Terrain]]
    """The last few on which it is known to hold, the newest first."""
    value: V
    region: Region


class Outdated(NamedTuple, Generic[V]):
    """An answer for another terrain, and what has changed since."""

    value: V
    changes: Changes


class RegionCache(Generic[Q, V]):
    """Keeps results that each depend on one region of the terrain, for as long as nothing changes there."""

    def __init__(self, size: int) -> None:
        self._results: Cache[tuple[_Result[V], ...]] = Cache(size)

    def get(self, terrain: Terrain, question: Q, work: Callable[[], tuple[V, Region]]) -> V:
        """Returns the answer to a question. If need be, `work` gives it, and the region that it depends on."""
        found = self._known(terrain, question)
        return found.value if isinstance(found, _Result) else self._keep(terrain, question, *work())

    def get_each(
        self,
        terrain: Terrain,
        questions: Sequence[Q],
        work: Callable[[dict[Q, Outdated[V] | None]], Iterable[tuple[V, Region]]],
    ) -> list[V]:
        """`get` for several questions. `work` answers all the open ones at once, given any outdated answers."""
        answers, wanted = dict[Q, V](), dict[Q, Outdated[V] | None]()
        for question in questions:
            if isinstance(found := self._known(terrain, question), _Result):
                answers[question] = found.value
            else:
                wanted[question] = found
        for question, answer in zip(wanted, work(wanted) if wanted else (), strict=True):
            answers[question] = self._keep(terrain, question, *answer)
        return [answers[each] for each in questions]

    def _known(self, terrain: Terrain, question: Q) -> _Result[V] | Outdated[V] | None:
        known, here = self._results.get(question) or (), ref(terrain)
        for result in known:
            if here in result.terrains:
                return result
        former = [(old, each) for each in known if (old := each.terrains[0]() or each.terrains[-1]())]
        old, nearest = min(former, key=lambda each: unlikeness(each[0], terrain), default=(None, None))
        if not old or not nearest or (changes := changes_between(old, terrain)) is None:
            return None
        if nearest.region.is_touched(changes):
            return Outdated(nearest.value, changes)
        nearest.terrains[:] = here, *nearest.terrains[: _TERRAINS_KEPT - 1]
        return nearest

    def _keep(self, terrain: Terrain, question: Q, value: V, region: Region) -> V:
        known = _Result([ref(terrain)], value, region), *(self._results.get(question) or ())
        self._results.put(question, known[:_TERRAINS_KEPT])
        return value

    def clear(self) -> None:
        self._results.clear()


class Inherited(Generic[V]):
    """Keeps one table of many results for each terrain. A new terrain's starts from the one that is most like it."""

    def __init__(self, empty: Callable[[], V], carried: Callable[[V, Changes], V]) -> None:
        """`carried` returns a copy of a table without the results that some changes may have altered."""
        self._empty, self._carried = empty, carried
        self._tables: Cache[tuple[tuple[Terrain, V], ...]] = Cache(_MOST_KINDS)

    def get(self, terrain: Terrain, kind: Hashable = None) -> V:
        former = self._tables.get(kind) or ()
        for old, table in former:
            if old is terrain:
                return table
        if former:
            old, table = min(former, key=lambda each: unlikeness(each[0], terrain))
            if (changes := changes_between(old, terrain)) is not None:
                return self.put(terrain, self._carried(table, changes), kind)
        return self.put(terrain, self._empty(), kind)

    def put(self, terrain: Terrain, table: V, kind: Hashable = None) -> V:
        others = (each for each in self._tables.get(kind) or () if each[0] is not terrain)
        self._tables.put(kind, ((terrain, table), *others)[:_TABLES_KEPT])
        return table

    def clear(self) -> None:
        self._tables.clear()
