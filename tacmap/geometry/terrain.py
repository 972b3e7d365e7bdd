"""Ground and obstacles, indexed so that a line can be traced past them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from tacmap.geometry.floors import GROUND, Floor, Stairway
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import ROW_YD, Flags, Floats, Grid, Hex, Ints, Point, nearest_hexes
from tacmap.geometry.obstacles import Layer as Layer
from tacmap.geometry.obstacles import Obstacle as Obstacle
from tacmap.geometry.obstacles import ObstacleIndex
from tacmap.geometry.runs import spread
from tacmap.geometry.shapes import PatchedTree

ENDLESS_YD = 1e8
"""The top of a wall that nothing can get over. It is finite so that sums with it stay numbers."""
_ON_A_WALL_YD = 1e-3
_STEPS_ASIDE = 0.02 * np.array([(math.cos(turn), math.sin(turn)) for turn in 0.7 + np.arange(16) * math.tau * 7 / 16])
"""Where to stand beside a centre that lies on a wall, best first: to the south-east, then to the north-west."""
_BLOCK_HEXES = 4
_BLOCK = np.indices((_BLOCK_HEXES, _BLOCK_HEXES)).reshape(2, -1).T
_MOST_EDITS = 50
_TOUCH = 1e-7
_SLIVER = 1e-6
_LEVEL = np.array([(0.0, 1.0)]), np.zeros((1, 1))


class Crossing(NamedTuple):
    """Where a line on the map is inside an obstacle, as fractions of its length."""

    obstacle: Obstacle
    enters: float
    leaves: float
    ground: float


class Spans(NamedTuple):
    """Many crossings, with the index of each one's line and of its obstacle."""

    line: Ints
    owner: Ints
    enters: Floats
    leaves: Floats
    ground: Floats


_NO_SPANS = Spans(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0), np.zeros(0), np.zeros(0))


@lru_cache(maxsize=16384)
def _ceiling(floors: tuple[Floor, ...], point: Point, height: float) -> float:
    x, y = np.array([point]).T
    return min((each.height for each in floors if each.plane > height and each.screens_at(x, y)[0]), default=math.inf)


def _edges_of(shapes: NDArray[np.object_]) -> NDArray[np.object_]:
    """Returns the outline of each area, and each line as it is."""
    return np.where(shapely.get_dimensions(shapes) == 2, shapely.boundary(shapes), shapes)


class Terrain:
    """The ground, the floors and the obstacles of every level, with their spatial indexes.

    Immutable, and shared for as long as the ground and cover stay the same.
    """

    def __init__(
        self,
        grid: Grid,
        ground: Heights,
        obstacles: Sequence[Obstacle],
        floors: Sequence[Floor] = (),
        stairs: Sequence[Stairway] = (),
        like: Terrain | None = None,
    ) -> None:
        """`like` is a terrain from which this one may differ little. It saves time, and alters no result."""
        last: ObstacleIndex | None = like.index if like else None
        same = last and (last.obstacles is obstacles or last.obstacles == obstacles)
        self.index: ObstacleIndex = last if last and same else ObstacleIndex(obstacles, last)
        self.grid, self.ground, self.obstacles = grid, ground, self.index.obstacles
        self.floors, self.stairs = {floor.level: floor for floor in floors}, tuple(stairs)
        self._standing_places: dict[Point, Point] = self._places_kept_from(like) if like else {}
        self._footholds: dict[tuple[Hex, str], bool] = {}

    def _places_kept_from(self, other: Terrain) -> dict[Point, Point]:
        """Returns the other's standing places that are clear of every obstacle that only one of the two has."""
        places, gone, come = (
            other._standing_places.copy(),
            other.index.not_in(self.index),
            self.index.not_in(other.index),
        )
        if not places or other.grid != self.grid or len(gone) + len(come) > _MOST_EDITS:
            return {}
        if not (gone or come):
            return places
        boxes = np.vstack((other.index.tables.boxes[gone], self.index.tables.boxes[come]))
        points = np.fromiter(chain.from_iterable(places), float).reshape(-1, 1, 2)
        within: Flags = np.all((points > boxes[:, :2] - 1) & (points < boxes[:, 2:] + 1), axis=2)
        for point in [*compress(places, np.count_nonzero(within, axis=1).tolist())]:
            del places[point]
        return places

    def elevation(self, at: Hex, level: str) -> float:
        return self.ground.at(at) if level == GROUND else self.floors[level].height

    def has_floor(self, at: Hex, level: str) -> bool:
        """Whether a figure can stand in a hex of a level."""
        if level == GROUND:
            return True
        if (at, level) not in self._footholds:  # Its neighbours cost little more, and are often asked about next.
            block = _BLOCK + np.array(at) // _BLOCK_HEXES * _BLOCK_HEXES
            places = [((q, r), level) for q, r in block.tolist()]
            self._footholds.update(zip(places, self.have_floor(block, level).tolist(), strict=True))
        return self._footholds[at, level]

    def have_floor(self, hexes: Ints, level: str) -> Flags:
        """`has_floor` for each row. Stairs can be stood on, even in their well."""
        if level == GROUND or self.floors[level].outline.is_empty:
            return np.ones(len(hexes), dtype=bool)
        found = self.floors[level].lies_at(self.standing_places(self.grid.centres(hexes)))
        for stairway in self.stairs:
            if level in stairway.levels:
                found |= (hexes == stairway.hex).all(axis=1)
        return found

    def level_under(self, at: Hex, height: float) -> str:
        """The level on which a thing comes down that is dropped in a hex from a height."""
        lower = (each for each in self.floors.values() if self.ground.at(at) <= each.height <= height)
        under = (each for each in lower if not each.outline.is_empty and self.has_floor(at, each.level))
        floor = max(under, key=lambda each: each.height, default=None)
        return floor.level if floor else GROUND

    def ceiling(self, point: Point, height: float) -> float:
        """The height of the lowest floor over a point, or infinity under the sky."""
        return _ceiling(tuple(self.floors.values()), point, height) if self.floors else math.inf

    def footing(self, owners: Ints, x: Floats, y: Floats) -> Floats:
        """The height of what each of these obstacles stands on, at a point of it."""
        ground = self.ground.at_each(*self.grid.hexes_at(x, y))
        if not self.floors:
            return ground
        floors = self.index.tables.floors[owners]
        return np.where(np.isnan(floors), ground, floors)

    @property
    def edges(self) -> tuple[Floats, Ints]:
        """Every edge as a segment, and the index of its obstacle."""
        return self.index.tables.segments, self.index.edge_owners

    @property
    def shapes(self) -> shapely.STRtree | PatchedTree:
        return self.index.tree

    def parts_near(self, point: Point, reach_yd: float, level: str | None = None) -> list[Obstacle]:
        """The obstacles within reach of a point on the map, on one level or on all."""
        found = self.shapes.query(shapely.Point(point), "dwithin", reach_yd) if self.obstacles else ()
        return [self.obstacles[index] for index in sorted(found) if level in (None, self.obstacles[index].level)]

    def near(self, point: Point, reach_yd: float, level: str | None = None) -> list[Obstacle]:
        """As `parts_near`, with only the first part of each piece of cover."""
        firsts: dict[int, Obstacle] = {}
        for part in self.parts_near(point, reach_yd, level):
            firsts.setdefault(part.id, part)
        return list(firsts.values())

    def standing_place(self, point: Point) -> Point:
        """The point itself, or a hair to one side if it is a hex centre that lies on a solid wall.

        A line that starts on a wall crosses it in no direction, and a step crosses it in all. Sight, fog, fire and
        walking all start from here, so they agree on the side.
        """
        if not self.obstacles or abs(math.remainder(point[self.grid.pointy], ROW_YD)) > 1e-9:
            return point
        if point not in self._standing_places:
            centred = math.dist(point, self.grid.centre(self.grid.hex_at(point))) < 1e-9
            self._standing_places[point] = self._off_the_wall(point) if centred else point
        return self._standing_places[point]

    def standing_places(self, points: Floats) -> Floats:
        """`standing_place` for each row."""
        lines = points[:, int(self.grid.pointy)] / ROW_YD
        rows = np.flatnonzero(np.abs(lines - np.rint(lines)) < 1e-9)
        if not self.obstacles or not len(rows):
            return points
        places = points.astype(float)
        if len(rows) == 1:
            places[rows] = self.standing_place((points.item(rows[0], 0), points.item(rows[0], 1)))
            return places
        near, owners = self.shapes.query(shapely.points(points[rows]), "dwithin", _ON_A_WALL_YD)
        touching = [(x, y) for x, y in places[rows[near]].tolist()]
        if not all(map(self._standing_places.__contains__, touching)):
            self._note_those_off_the_walls(touching, owners)
        for row, point in zip(rows[near].tolist(), touching, strict=True):
            places[row] = self.standing_place(point)
        return places

    def _note_those_off_the_walls(self, points: list[Point], owners: Ints) -> None:
        """Notes which points need no step aside. Each is listed once for every obstacle that it touches."""
        solid = [any(band.solid for band in self.obstacles[n].bands) for n in owners.tolist()]
        on_a_wall = shapely.dwithin(_edges_of(self.shapes.geometries[owners]), shapely.points(points), _ON_A_WALL_YD)
        for point in {*points} - {*compress(points, on_a_wall & solid)}:
            self._standing_places[point] = point

    def _off_the_wall(self, centre: Point) -> Point:
        """The first step aside that is clear of every wall, and outside solid blocks if any is."""
        spot = shapely.Point(centre)
        if not len(near := self.shapes.query(spot, "dwithin", 0.05)):
            return centre
        solids = self.shapes.geometries[[n for n in near if any(band.solid for band in self.obstacles[n].bands)]]
        walls = _edges_of(solids)
        if not shapely.dwithin(walls, spot, _ON_A_WALL_YD).any():
            return centre
        places = centre + _STEPS_ASIDE
        spots = np.asarray(shapely.points(places))[:, None]
        on_a_wall = shapely.dwithin(walls, spots, 2 * _ON_A_WALL_YD).any(axis=1)
        x, y = places[np.lexsort((shapely.contains(solids, spots).sum(axis=1), on_a_wall))[0]].tolist()
        return x, y

    @property
    def bands(self) -> tuple[Ints, Floats]:
        """Where each obstacle's bands begin and the last one's end, and a row for each field of a band."""
        return self.index.tables.first_layer, self.index.tables.layers.T

    def crossings(self, start: Point, ends: Floats) -> list[list[Crossing]]:
        """What each line from the start passes through, nearest first. Heights are not yet considered."""
        found: list[list[Crossing]] = [[] for _ in ends]
        for line, owner, *where in zip(*(column.tolist() for column in self.spans(start, ends)), strict=True):
            found[line].append(Crossing(self.obstacles[owner], *where))
        return found

    def spans(self, start: Point, ends: Floats) -> Spans:
        """Returns what `crossings` does, as arrays sorted by line."""
        if not self.obstacles or not len(ends):
            return _NO_SPANS
        start, ends = self.standing_place(start), self.standing_places(ends)
        hull = shapely.convex_hull(shapely.linestrings(np.vstack((start, ends))))
        if not len(near := self.shapes.query(hull, predicate="intersects")):
            return _NO_SPANS
        rays = ends - start
        starts = np.array([start]).repeat(len(rays), axis=0)
        spans = self.spans_between(starts, rays, *self._meetings(start, rays, near))
        order = np.lexsort((spans.enters, spans.line))
        return Spans._make(column[order] for column in spans)

    def spans_between(self, starts: Floats, rays: Floats, line: Ints, owner: Ints, along: Floats) -> Spans:
        """Pairs off the fractions at which endless lines meet edges, those of each line and obstacle in order."""
        first = np.flatnonzero(self.index.tables.closed[owner])[
            ::2
        ]  # A whole line meets an outline an even number of times.
        leaves = along.copy()
        leaves[first], leaves[first + 1] = along[first + 1], 0
        kept = np.flatnonzero((leaves > _TOUCH) & (along < 1 - _TOUCH))
        enters, leaves = np.maximum(along, _TOUCH), np.minimum(leaves, 1.0)
        line, enters, leaves = line[kept], enters[kept], leaves[kept]
        middles = rays.take(line, axis=0) * (enters + leaves)[:, None] / 2 + starts.take(line, axis=0)
        return Spans(line, owner[kept], enters, leaves, self.footing(owner[kept], *middles.T))

    def _meetings(self, start: Point, rays: Floats, near: Ints) -> tuple[Ints, Ints, Floats]:
        """Where endless lines meet these obstacles' edges: the line, the obstacle and the fraction, so sorted."""
        segments, owners = self.edges
        first = owners.searchsorted(near)
        _, wanted = spread(first, owners.searchsorted(near, "right") - first)
        segments, owners = segments[wanted] - start, owners[wanted]
        # Each end of an edge is strictly left of a ray or it is not, so a ray through a vertex counts it once.
        sides = rays[:, None, None, 0] * segments[None, ..., 1] - rays[:, None, None, 1] * segments[None, ..., 0]
        ray, edge = np.nonzero((sides[..., 0] > 0) != (sides[..., 1] > 0))
        share = sides[ray, edge, 0] / (sides[ray, edge, 0] - sides[ray, edge, 1])
        points = segments[edge, 0] + share[:, None] * (segments[edge, 1] - segments[edge, 0])
        along = (points * rays[ray]).sum(axis=1) / (rays[ray] ** 2).sum(axis=1)
        order = np.lexsort((along, owners[edge], ray))
        return ray[order], owners[edge[order]], along[order]

    def grounds_along(self, starts: Point | Floats, ends: Floats) -> tuple[Floats, Floats]:
        """A row for each line: the fractions at which it may change hex, and the ground between each pair.

        The rows are of one length, so a fraction may be repeated.
        """
        (q0, r0), (q1, r1) = (
            self.grid.axial(each[:, :1] + 1e-7, each[:, 1:] + 2e-7) for each in (np.reshape(starts, (-1, 2)), ends)
        )
        cuts = [np.zeros_like(q1), np.ones_like(q1)]
        # Every hex edge lies on a line where one of these three is a whole number.
        for first, last in ((q0 - r0, q1 - r1), (q0 + 2 * r0, q1 + 2 * r1), (2 * q0 + r0, 2 * q1 + r1)):
            spans = last - first
            wholes = np.ceil(np.minimum(first, last)) + np.arange(math.floor(np.abs(spans).max()) + 1)
            cuts.append((wholes - first) / np.where(spans == 0, 1e-30, spans))
        along = np.sort(np.hstack(cuts).clip(0, 1))
        middle = (along[:, :-1] + along[:, 1:]) / 2
        return along, self.ground.at_each(*nearest_hexes(q0 + (q1 - q0) * middle, r0 + (r1 - r0) * middle))

    def ground_along(self, start: Point, end: Point) -> tuple[Floats, Floats]:
        """The fractions of a line at which it may change hex, from 0 to 1, and the ground between each pair."""
        (along,), (floors,) = self.grounds_along(start, np.array([end]))
        real = np.diff(along) > _SLIVER
        return np.concatenate(((0.0,), along[:-1][real][1:], (1.0,))), floors[real]

    def highest_ground(self, points: Floats) -> float:
        """A height that no ground passes between some points."""
        q, r = self.grid.axial(*points.T)
        return self.ground.highest_between(
            (math.floor(q.min()), math.floor(r.min())), (math.ceil(q.max()), math.ceil(r.max()))
        )

    def horizons(self, start: Point | Floats, height: float | Floats, ends: Floats) -> Floats:
        """The lowest height at each end that the ground lets one see from this height at the start.

        Each line may have a start and a height of its own.
        """
        along, floors = self.grounds_along(start, ends) if self.ground else _LEVEL
        slopes = slopes_over(along, floors - np.reshape(height, (-1, 1)))
        lowest: Floats = np.full(len(ends), height) + slopes.max(axis=1)
        return lowest


def slopes_over(along: Floats, rise: Floats) -> Floats:
    """For each stretch of `grounds_along`, measured from an eye: the least rise over the whole line that clears it."""
    slopes = rise / np.maximum(np.where(rise > 0, along[:, :-1], along[:, 1:]), _TOUCH)
    return np.where(np.diff(along) > _SLIVER, slopes, -np.inf)
