"""Ground and obstacles, indexed so that a line can be traced past them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Floats, Grid, Ints, Point, nearest_hexes

_TOUCH = 1e-7
_SLIVER = 1e-6
_LEVEL = np.array([(0.0, 1.0)]), np.zeros((1, 1))


class Band(NamedTuple):
    """One layer of an obstacle, in yards above the ground under it. A window has three."""

    bottom: float
    top: float
    protection: float
    see_through_yd: float
    """The depth of it that hides: 0 for anything opaque, infinity for glass."""
    solid: bool


class Obstacle(NamedTuple):
    id: int
    points: tuple[Point, ...]
    closed: bool
    bands: tuple[Band, ...]
    climb_yd: float
    """The height that a walker must get over; 0 if he can walk through or under it."""


class Crossing(NamedTuple):
    """Where a line on the map is inside an obstacle, as fractions of its length."""

    obstacle: Obstacle
    enters: float
    leaves: float
    ground: float


class Terrain:
    """Immutable, and shared for as long as the ground and cover stay the same."""

    def __init__(self, grid: Grid, ground: Heights, obstacles: Sequence[Obstacle]) -> None:
        self.grid, self.ground, self.obstacles = grid, ground, tuple(obstacles)

    @cached_property
    def edges(self) -> tuple[Floats, Ints]:
        """Every edge as a segment, and the index of its obstacle."""
        chains = [o.points + o.points[:1] if o.closed else o.points for o in self.obstacles]
        points = np.array([p for chain in chains for p in chain], dtype=float).reshape(-1, 2)
        owners = np.repeat(np.arange(len(chains)), [len(chain) for chain in chains]).astype(np.int64)
        joined = owners[:-1] == owners[1:]
        return np.stack((points[:-1], points[1:]), axis=1)[joined], owners[:-1][joined]

    @cached_property
    def shapes(self) -> shapely.STRtree:
        points = np.array([point for each in self.obstacles for point in each.points], dtype=float).reshape(-1, 2)
        sizes, closed = (
            np.array([(len(each.points), each.closed) for each in self.obstacles], dtype=int).reshape(-1, 2).T
        )
        owners, ring = np.repeat(np.arange(len(sizes)), sizes), np.repeat(closed > 0, sizes)
        shapes = np.empty(len(sizes), dtype=object)
        shapely.linearrings(points[ring], indices=owners[ring], out=shapes)
        shapes[closed > 0] = shapely.polygons(shapes[closed > 0])
        shapely.linestrings(points[~ring], indices=owners[~ring], out=shapes)
        return shapely.STRtree(shapes)

    def near(self, point: Point, reach_yd: float) -> list[Obstacle]:
        found = self.shapes.query(shapely.Point(point), predicate="dwithin", distance=reach_yd)
        return [self.obstacles[index] for index in sorted(found)]

    def crossings(self, start: Point, ends: Floats) -> list[list[Crossing]]:
        """What each line from the start passes through, nearest first. Heights are not yet considered."""
        found: list[list[Crossing]] = [[] for _ in ends]
        if not self.obstacles or not len(ends):
            return found
        hull = shapely.convex_hull(shapely.linestrings(np.vstack((start, ends))))
        if not len(near := self.shapes.query(hull, predicate="intersects")):
            return found
        segments, owners = self.edges
        first = owners.searchsorted(near)
        wanted = np.concatenate(list(map(np.arange, first, owners.searchsorted(near, "right"))))
        segments, owners = segments[wanted] - start, owners[wanted]
        rays = ends - start
        # Each end of an edge is strictly left of a ray or it is not, so a ray through a vertex counts it once.
        sides = rays[:, None, None, 0] * segments[None, ..., 1] - rays[:, None, None, 1] * segments[None, ..., 0]
        ray, edge = np.nonzero((sides[..., 0] > 0) != (sides[..., 1] > 0))
        share = sides[ray, edge, 0] / (sides[ray, edge, 0] - sides[ray, edge, 1])
        points = segments[edge, 0] + share[:, None] * (segments[edge, 1] - segments[edge, 0])
        along = (points * rays[ray]).sum(axis=1) / (rays[ray] ** 2).sum(axis=1)
        spans = list(self._spans(ray, owners[edge], along))
        middles = np.array([rays[n] * (a + b) / 2 for n, _, a, b in spans]).reshape(-1, 2) + start
        floors = self.ground.at_each(*self.grid.hexes_at(middles[:, 0], middles[:, 1])).tolist()
        for (n, obstacle, enters, leaves), floor in zip(spans, floors, strict=True):
            found[n].append(Crossing(obstacle, enters, leaves, floor))
        return [sorted(each, key=lambda crossing: crossing.enters) for each in found]

    def _spans(self, rays: Ints, owners: Ints, along: Floats) -> list[tuple[int, Obstacle, float, float]]:
        rows = iter(sorted(zip(rays.tolist(), owners.tolist(), along.tolist(), strict=True)))
        spans = []
        for ray, owner, enters in rows:
            obstacle = self.obstacles[owner]
            leaves = (
                next(rows)[2] if obstacle.closed else enters
            )  # A whole line meets an outline an even number of times.
            if leaves > _TOUCH and enters < 1 - _TOUCH:
                spans.append((ray, obstacle, max(enters, _TOUCH), min(leaves, 1.0)))
        return spans

    def _grounds_along(self, start: Point, ends: Floats) -> tuple[Floats, Floats]:
        """A row for each line: the fractions at which it may change hex, and the ground between each pair.

        The rows are of one length, so a fraction may be repeated.
        """
        places = np.vstack((start, ends))
        q, r = self.grid.axial(places[:, :1] + 1e-7, places[:, 1:] + 2e-7)
        cuts = [np.tile((0.0, 1.0), (len(ends), 1))]
        # Every hex edge lies on a line where one of these three is a whole number.
        for each in (q - r, q + 2 * r, 2 * q + r):
            wholes, spans = np.arange(math.ceil(each.min()), math.floor(each.max()) + 1), each[1:] - each[0]
            cuts.append((wholes - each[0]) / np.where(spans == 0, 1e-30, spans))
        along = np.sort(np.hstack(cuts).clip(0, 1))
        middle = (along[:, :-1] + along[:, 1:]) / 2
        hexes = nearest_hexes(q[0] + (q[1:] - q[0]) * middle, r[0] + (r[1:] - r[0]) * middle)
        return along, self.ground.at_each(*hexes)

    def ground_along(self, start: Point, end: Point) -> tuple[Floats, Floats]:
        """The fractions of a line at which it may change hex, from 0 to 1, and the ground between each pair."""
        (along,), (floors,) = self._grounds_along(start, np.array([end]))
        real = np.diff(along) > _SLIVER
        return np.concatenate(((0.0,), along[:-1][real][1:], (1.0,))), floors[real]

    def horizons(self, start: Point, height: float, ends: Floats) -> Floats:
        """The lowest height at each end that the ground lets one see from this height at the start."""
        along, floors = self._grounds_along(start, ends) if self.ground else _LEVEL
        rise = floors - height
        slopes = rise / np.maximum(np.where(rise > 0, along[:, :-1], along[:, 1:]), _TOUCH)
        lowest: Floats = np.full(len(ends), height) + np.where(np.diff(along) > _SLIVER, slopes, -np.inf).max(axis=1)
        return lowest
