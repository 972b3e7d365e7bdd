"""The one trace for whatever travels: what it meets on its way, and where. The weapon decides what happens there."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from tacmap.geometry.body import NEXT_TO_YD
from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Floats, Point, Point3D
from tacmap.geometry.sight.trace import trace
from tacmap.geometry.terrain import Crossing, Terrain

HIGH_WALL_YD = 3
"""The height of a wall or a cliff that a thrown or bouncing thing does not get over."""

Flight = Literal["straight", "lobbed"]


class Impact(NamedTuple):
    """A piece of cover, a floor or the ground that a travelling thing meets."""

    cover: int | None
    """The cover's id, or None for a floor or the ground."""
    share: float
    """How far along the way it is met, from 0 to 1."""
    point: Point3D
    protection: float
    """What it takes from a blow that goes through it. Infinite for the ground."""
    opaque: bool
    floor: str | None = None
    """The level whose floor it is."""


def trace_flight(
    terrain: Terrain, start: Point3D, end: Point3D, flight: Flight = "straight", level: str = GROUND
) -> list[Impact]:
    """Returns the solid things that a thing meets on its way from one point to another, nearest first."""
    return trace_flights(terrain, start, np.array([end]), flight, level)[0]


def trace_flights(
    terrain: Terrain, start: Point3D, ends: Floats, flight: Flight = "straight", level: str = GROUND
) -> list[list[Impact]]:
    """Does `trace_flight` for each row of `ends` at once.

    A lobbed thing bounces along one `level`, and clears whatever is lower than a high wall. `lob` finds a throw's arc.
    """
    straight = flight == "straight"
    buried = ends[:, 2] < terrain.horizons(start[:2], start[2], ends[:, :2]) - 1e-9 if straight else None
    floors_met = _floors_met(terrain, start, ends)
    found = []
    for n, (end, crossings) in enumerate(zip(ends.tolist(), terrain.crossings(start[:2], ends[:, :2]), strict=True)):
        if buried is None:
            impacts = [*_high_walls(start, end, [each for each in crossings if each.obstacle.level == level])]
            impacts += _cliffs(terrain, start, end) if level == GROUND else ()
        else:
            impacts = [*_layers_met(start, end, crossings), *(_ground_met(terrain, start, end) if buried[n] else ())]
            impacts += floors_met[n]
        found.append(sorted(impacts, key=lambda impact: impact.share))
    return found


def protection_along(terrain: Terrain, start: Point3D, ends: Floats) -> Floats:
    """Returns the summed protection of all that a straight flight meets, for each row of `ends`.

    It is far quicker than `trace_flights`, since it does not say where, and ends above one place share a line.
    """
    places, columns = np.unique(ends[:, :2], axis=0, return_inverse=True)
    return trace(terrain, start, places, columns.ravel(), ends[:, 2]).protection


def _along(start: Point3D, end: Sequence[float], share: float) -> Point3D:
    x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return x, y, z


def _layers_met(start: Point3D, end: Sequence[float], crossings: list[Crossing]) -> Iterator[Impact]:
    for obstacle, enters, leaves, ground in crossings:
        first, last = (start[2] + (end[2] - start[2]) * share - ground for share in (enters, leaves))
        for layer in obstacle.bands:
            bottom = layer.bottom or -math.inf  # Cover that stands on the ground follows it down a slope.
            if layer.solid and min(first, last) <= layer.top and max(first, last) >= bottom:
                outside = first - min(max(first, bottom), layer.top)
                share = enters + (leaves - enters) * outside / (first - last) if outside else enters
                yield Impact(obstacle.id, share, _along(start, end, share), layer.protection, not layer.see_through_yd)


def _floors_met(terrain: Terrain, start: Point3D, ends: Floats) -> list[list[Impact]]:
    met: list[list[Impact]] = [[] for _ in ends]
    for floor in terrain.floors.values():
        shares = floor.shares(start[2], ends[:, 2]).tolist()
        source = (*terrain.standing_place(start[:2]), start[2])
        for n in np.flatnonzero(floor.stops(source, terrain.standing_places(ends[:, :2]), ends[:, 2])).tolist():
            point = _along(start, ends[n].tolist(), shares[n])
            met[n].append(Impact(None, shares[n], point, floor.protection, True, floor.level))
    return met


def _ground_met(terrain: Terrain, start: Point3D, end: Sequence[float]) -> Iterator[Impact]:
    shares, floors = terrain.ground_along(start[:2], (end[0], end[1]))
    heights = start[2] + (end[2] - start[2]) * shares
    for n in np.flatnonzero(np.minimum(heights[:-1], heights[1:]) < floors)[:1].tolist():
        share = float(shares[n] if heights[n] < floors[n] else (floors[n] - start[2]) / (end[2] - start[2]))
        yield Impact(None, share, _along(start, end, share), math.inf, opaque=True)


def _high_walls(start: Point3D, end: Sequence[float], crossings: list[Crossing]) -> Iterator[Impact]:
    for obstacle, enters, _, _ in crossings:
        if obstacle.climb_yd >= HIGH_WALL_YD:
            protection = max((layer.protection for layer in obstacle.bands), default=0)
            opaque = not any(layer.see_through_yd for layer in obstacle.bands)
            yield Impact(obstacle.id, enters, _along(start, end, enters), protection, opaque)


def _cliffs(terrain: Terrain, start: Point3D, end: Sequence[float]) -> Iterator[Impact]:
    if terrain.ground:
        shares, floors = terrain.ground_along(start[:2], (end[0], end[1]))
        for share in shares[1:-1][np.diff(floors) >= HIGH_WALL_YD].tolist():
            yield Impact(None, share, _along(start, end, share), math.inf, opaque=True)


def over_high_wall(terrain: Terrain, start: Point, end: Point, level: str = GROUND) -> bool:
    """Whether a thing lobbed between two points would strike a wall."""
    return any(impact.cover is not None for impact in trace_flight(terrain, (*start, 0), (*end, 0), "lobbed", level))


def passes_own_cover(terrain: Terrain, start: Point, end: Point, level: str = GROUND) -> bool:
    """Whether a line goes over or through cover that is next to its start."""
    crossed = {each.obstacle.id for each in terrain.crossings(start, np.array([end]))[0]}
    return any(each.id in crossed for each in terrain.near(start, NEXT_TO_YD, level))
