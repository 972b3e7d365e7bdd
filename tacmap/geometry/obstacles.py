"""Obstacles, and the arrays that hold all of a map's. Those of an edited map are patched from the last ones."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import count, repeat
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from tacmap.cache import by_identity, common_ends
from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Flags, Floats, Ints, Point
from tacmap.geometry.shapes import PatchedTree
from tacmap.geometry.splice import Splice, firsts_of

_SKIRTING_YD = 1e-7
_MOST_PATCHES = 40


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
    ids: Ints
    circles: Floats
    """A row for each, with the x, y and radius of a circle round it."""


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
    boxes = shapely.bounds(shapes)
    return Tables(
        np.stack((points[:-1], points[1:]), axis=1)[owners[:-1] == owners[1:]],
        firsts_of(sizes - 1),
        np.array(layers, dtype=float).reshape(-1, len(Layer._fields)),
        firsts_of([len(each.bands) for each in obstacles]),
        shapes,
        boxes,
        closed,
        np.array([math.nan if each.floor is None else each.floor for each in obstacles]),
        np.array([each.id for each in obstacles], dtype=np.int64),
        np.column_stack(((boxes[:, :2] + boxes[:, 2:]) / 2, np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T) / 2)),
    )


def _spliced(splice: Splice, old: Tables, new: Tables) -> Tables:
    edges, layers = splice.runs(*old[:2], *new[:2]), splice.runs(*old[2:4], *new[2:4])
    return Tables._make((*edges, *layers, *map(splice.items, old[4:], new[4:])))


@by_identity(6)
def _places(own: tuple[Obstacle, ...], others: tuple[Obstacle, ...]) -> Ints:
    """Returns where each obstacle, as an object, is among others, or -1."""
    (head, tail), places = common_ends(others, own), np.arange(len(own))
    places[len(own) - tail :] += len(others) - len(own)
    known = dict(zip(map(id, others[head : len(others) - tail]), count(head)))
    places[head : len(own) - tail] = [*map(known.get, map(id, own[head : len(own) - tail]), repeat(-1))]
    return places


class ObstacleIndex:
    """A map's obstacles, with their arrays and their spatial index. Immutable."""

    def __init__(self, obstacles: Sequence[Obstacle], like: ObstacleIndex | None = None) -> None:
        """What `like` has worked out is used again, for the obstacles that are the same objects in both."""
        self.obstacles = tuple(obstacles)
        if like and "tables" in vars(like):
            splice = self.splice_from(like)
            fresh = [self.obstacles[n] for n in splice.fresh.tolist()]
            self.tables = _spliced(splice, like.tables, _tables_of(fresh) if fresh else like.tables)
            if tree := vars(like).get("tree"):
                self._patch_the_tree(tree, _places(self.obstacles, like.obstacles))

    def _patch_the_tree(self, last: shapely.STRtree | PatchedTree, places: Ints) -> None:
        if isinstance(last, PatchedTree):
            places, last = np.append(last.places, -1)[places], last.base
        if np.count_nonzero(places < 0) <= _MOST_PATCHES:
            self.tree = PatchedTree(self.tables.shapes, last, places)

    @cached_property
    def tables(self) -> Tables:
        return _tables_of(self.obstacles)

    @cached_property
    def edge_owners(self) -> Ints:
        return np.repeat(np.arange(len(self.obstacles)), np.diff(self.tables.first_edge))

    @cached_property
    def tree(self) -> shapely.STRtree | PatchedTree:
        return shapely.STRtree(self.tables.shapes)

    @cached_property
    def circles(self) -> Floats:
        """The rows x, y and radius of a circle round each obstacle."""
        return self.tables.circles.T.copy()

    def splice_from(self, other: ObstacleIndex) -> Splice:
        """Returns how its obstacles, as objects, follow from the other's."""
        return Splice(_places(self.obstacles, other.obstacles))

    def not_in(self, other: ObstacleIndex) -> list[int]:
        """Returns the places of the obstacles that are not among the other's, as objects."""
        return [] if other is self else (_places(self.obstacles, other.obstacles) < 0).nonzero()[0].tolist()
