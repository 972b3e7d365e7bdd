"""Where two terrains differ, and a cache whose results outlast the changes that lie away from them."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar
from weakref import ReferenceType, ref

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from tacmap.cache import Cache
from tacmap.geometry.terrain import Terrain

V = TypeVar("V")
_COVER_MARGIN_YD = 0.9
"""A field of view is sampled along rays, so cover this near to it can alter a cell."""
_GROUND_MARGIN_YD = 3.5
"""A hex's height also lifts the stretch of wall whose middle is in it."""
_MOST_CHANGES = 2000
_TERRAINS_KEPT = 3
"""For each question: the real terrain, the one that the players believe in, and one to undo to."""


@lru_cache(maxsize=8)
def changes_between(old: Terrain, new: Terrain) -> NDArray[np.object_] | None:
    """Returns boxes round all that differs between two terrains, or None if that may be anywhere."""
    if (old.grid, old.floors, old.stairs, bool(old.ground)) != (new.grid, new.floors, new.stairs, bool(new.ground)):
        return None
    hexes = old.ground.differences(new.ground) if old.ground is not new.ground else np.zeros((0, 2), dtype=np.int64)
    were, are = ({id(each): each for each in terrain.obstacles} for terrain in (old, new))
    pieces = {were[n] for n in were.keys() - are.keys()} ^ {are[n] for n in are.keys() - were.keys()}
    if len(hexes) + len(pieces) > _MOST_CHANGES:
        return None
    centres = new.grid.centres(hexes)
    outlines = np.reshape([(*np.min(each.points, axis=0), *np.max(each.points, axis=0)) for each in pieces], (-1, 4))
    outwards = np.array((-1, -1, 1, 1))
    boxes = np.vstack(
        (np.hstack((centres, centres)) + outwards * _GROUND_MARGIN_YD, outlines + outwards * _COVER_MARGIN_YD)
    )
    return np.asarray(shapely.box(*boxes.T))


class _Result(NamedTuple, Generic[V]):
    terrain: ReferenceType[Terrain]
    value: V
    region: BaseGeometry


class RegionCache(Generic[V]):
    """Keeps results that each depend on one region of the terrain, for as long as nothing changes there."""

    def __init__(self, size: int) -> None:
        self._results: Cache[tuple[_Result[V], ...]] = Cache(size)

    def get(self, terrain: Terrain, question: Hashable, work: Callable[[], tuple[V, BaseGeometry]]) -> V:
        """Returns the answer to a question. If need be, `work` gives it, and the region that it depends on."""
        known = self._results.get(question) or ()
        for result in known:
            if result.terrain() is terrain:
                return result.value
        for result in known:
            changes = changes_between(old, terrain) if (old := result.terrain()) else None
            if changes is not None and not shapely.intersects(result.region, changes).any():
                fresh, known = (
                    result._replace(terrain=ref(terrain)),
                    tuple(each for each in known if each is not result),
                )
                break
        else:
            fresh = _Result(ref(terrain), *work())
        self._results.put(question, (fresh, *known)[:_TERRAINS_KEPT])
        return fresh.value

    def clear(self) -> None:
        self._results.clear()
