"""Obstacles, and the arrays that hold all of a map's. Those of an edited map are patched from the last ones."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from tacmap.cache import by_identity
from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Flags, Floats, Ints, Point
from tacmap.geometry.runs import spread

_SKIRTING_YD = 1e-7


class Layer(NamedTuple):
    """One layer of an obstacle, in yards above the ground or floor under it. A window has three."""

    bottom: float
    top: float
    protection: float
    see_through_yd: float
    """The depth of it that hides: 0 for anything opaque, infinity for glass."""
    solid: bool


class Obstacle(NamedTuple):
    id: int
    """Its cover's. The parts of a wall on either side of a door share one."""
    points: tuple[Point, ...]
    closed: bool
    bands: tuple[Layer, ...]
    climb_yd: float
    """The height that a walker must get over; 0 if he can walk through or under it."""
    level: str = GROUND
    floor: float | None = None
    """The height of the floor that it stands on, or None on the ground."""

    def raised(self, level: str, floor: float) -> Obstacle:
        """The same obstacle on a floor. Unlike one on the ground, it hides nothing below its foot."""
        bands = tuple(band._replace(bottom=band.bottom or _SKIRTING_YD) for band in self.bands)
        return self._replace(bands=bands, level=level, floor=floor)


class Tables(NamedTuple):
    """Obstacles as arrays, in their order."""

    segments: Floats
    """Every edge."""
    first_edge: Ints
    """Where each obstacle's edges begin, and the last one's end."""
    layers: Floats
    """A row for each layer, with the fields of `Layer`."""
    first_layer: Ints
    shapes: NDArray[np.object_]
    boxes: Floats
    closed: Flags
    floors: Floats
    """NaN for what stands on the ground."""


def _firsts(counts: Sequence[int] | Ints) -> Ints:
    return np.concatenate(((0,), np.cumsum(counts, dtype=np.int64)))


def _tables_of(obstacles: Sequence[Obstacle]) -> Tables:
    chains = [each.points + each.points[:1] if each.closed else each.points for each in obstacles]
    points = np.array([point for chain in chains for point in chain], dtype=float).reshape(-1, 2)
    sizes = np.array([len(chain) for chain in chains], dtype=np.int64)
    closed = np.array([each.closed for each in obstacles], dtype=bool)
    owners, ring = np.repeat(np.arange(len(sizes)), sizes), np.repeat(closed, sizes)
    shapes = np.empty(len(sizes), dtype=object)
    shapely.linearrings(points[ring], indices=owners[ring], out=shapes)
    shapes[closed] = shapely.polygons(shapes[closed])
    shapely.linestrings(points[~ring], indices=owners[~ring], out=shapes)
    layers = [number for each in obstacles for band in each.bands for number in band]
    return Tables(
        np.stack((points[:-1], points[1:]), axis=1)[owners[:-1] == owners[1:]],
        _firsts(sizes - 1),
        np.array(layers, dtype=float).reshape(-1, len(Layer._fields)),
        _firsts([len(each.bands) for each in obstacles]),
        shapes,
        shapely.bounds(shapes),
        closed,
        np.array([math.nan if each.floor is None else each.floor for each in obstacles]),
    )


def _picked(old: Tables, new: Tables, order: Ints) -> Tables:
    """Returns the tables of some obstacles, which are numbered through the old ones and on through the new."""

    def rows(old_rows: Floats, old_firsts: Ints, new_rows: Floats, new_firsts: Ints) -> tuple[Floats, Ints]:
        firsts = np.concatenate((old_firsts[:-1], new_firsts + len(old_rows)))
        counts = np.diff(firsts)[order]
        return np.concatenate((old_rows, new_rows)).take(spread(firsts[order], counts)[1], axis=0), _firsts(counts)

    singles = (np.concatenate(pair).take(order, axis=0) for pair in zip(old[4:], new[4:], strict=True))
    return Tables._make((*rows(*old[:2], *new[:2]), *rows(*old[2:4], *new[2:4]), *singles))


@by_identity(4)
def _places(own: tuple[Ints, Ints], others: tuple[Ints, Ints]) -> Ints:
    (order, mine), (their_order, theirs), places = own, others, np.full(len(own[0]), -1)
    if len(theirs):
        found = theirs.searchsorted(mine).clip(max=len(theirs) - 1)
        places[order] = np.where(theirs[found] == mine, their_order[found], -1)
    return places


class ObstacleIndex:
    """A map's obstacles, with their arrays and their spatial index. Immutable."""

    def __init__(self, obstacles: Sequence[Obstacle], like: ObstacleIndex | None = None) -> None:
        """What `like` has worked out is used again, for the obstacles that are the same objects in both."""
        self.obstacles = tuple(obstacles)
        self._identities = np.fromiter(map(id, self.obstacles), np.int64, len(self.obstacles))
        if like and "tables" in vars(like):
            order = self.places_in(like)
            fresh = np.flatnonzero(order < 0)
            order[fresh] = len(like.obstacles) + np.arange(len(fresh))
            self.tables = _picked(like.tables, _tables_of([self.obstacles[n] for n in fresh.tolist()]), order)

    @cached_property
    def tables(self) -> Tables:
        return _tables_of(self.obstacles)

    @cached_property
    def edge_owners(self) -> Ints:
        return np.repeat(np.arange(len(self.obstacles)), np.diff(self.tables.first_edge))

    @cached_property
    def ids(self) -> Ints:
        return np.fromiter(map(attrgetter("id"), self.obstacles), np.int64)

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.tables.shapes)

    @cached_property
    def circles(self) -> Floats:
        """The rows x, y and radius of a circle round each obstacle."""
        left, top, right, bottom = self.tables.boxes.T
        return np.stack(((left + right) / 2, (top + bottom) / 2, np.hypot(right - left, bottom - top) / 2))

    @cached_property
    def _by_identity(self) -> tuple[Ints, Ints]:
        order = self._identities.argsort()
        return order, self._identities[order]

    def places_in(self, other: ObstacleIndex) -> Ints:
        """Returns where each obstacle, as an object, is in the other's list, or -1."""
        return _places(self._by_identity, other._by_identity).copy()

    def not_in(self, other: ObstacleIndex) -> list[int]:
        """Returns the places of the obstacles that are not among the other's, as objects."""
        return [] if other is self else np.flatnonzero(self.places_in(other) < 0).tolist()
