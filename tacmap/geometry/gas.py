"""The hexes that gas or smoke fills: round walls, and through doorways, slits, stairs and holes."""

from collections import deque
from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np
import shapely

from tacmap.geometry.hexes import DIRECTIONS, Hex, disc, neighbour
from tacmap.geometry.paths import Place
from tacmap.geometry.terrain import Obstacle, Terrain

MOST_RADIUS = 100
_STOPPING_YD = 3


def whole_yards(height_yd: float) -> int:
    return int(abs(height_yd) + 1e-6)


def _is_airtight(terrain: Terrain, obstacle: Obstacle) -> bool:
    """Whether it is solid, with no gap, from its foot up to 3 yd or to a lower ceiling."""
    reached, point = 0.0, obstacle.points[0]
    for band in obstacle.bands:
        if band.solid and band.bottom <= reached + 1e-6:
            reached = max(reached, band.top)
    foot = terrain.elevation(terrain.grid.hex_at(point), obstacle.level)
    return reached + 1e-6 >= min(_STOPPING_YD, terrain.ceiling(point, foot) - foot)


def _shut_steps(terrain: Terrain, centre: Hex, radius: int) -> set[tuple[Hex, Hex, str]]:
    """The steps between neighbours that an airtight obstacle lies across, with its level."""
    if not terrain.near(terrain.grid.centre(centre), radius + 1):
        return set()
    starts = np.repeat(np.array([*disc(centre, radius)]), 3, axis=0)
    ends = starts + np.tile(DIRECTIONS[:3], (len(starts) // 3, 1))
    places = [terrain.standing_places(terrain.grid.centres(each)) for each in (starts, ends)]
    steps, owners = terrain.shapes.query(np.asarray(shapely.linestrings(np.stack(places, axis=1))), "intersects")
    airtight = {owner for owner in set(owners.tolist()) if _is_airtight(terrain, terrain.obstacles[owner])}
    shut = set()
    for (q0, r0), (q1, r1), owner in zip(starts[steps].tolist(), ends[steps].tolist(), owners.tolist(), strict=True):
        if owner in airtight:
            level = terrain.obstacles[owner].level
            shut |= {((q0, r0), (q1, r1), level), ((q1, r1), (q0, r0), level)}
    return shut


def _onward(terrain: Terrain, place: Place, shut: set[tuple[Hex, Hex, str]]) -> Iterator[Place]:
    """Yields where gas goes in one step: along its level, down over an edge, up past one, or by stairs."""
    at, level = place
    for direction in range(6):
        onto = neighbour(at, direction)
        if (at, onto, level) not in shut:
            has_floor = terrain.has_floor(onto, level)
            yield onto, level if has_floor else terrain.level_under(onto, terrain.elevation(at, level))
        for floor in terrain.floors.values():
            edge = terrain.has_floor(onto, floor.level) and not terrain.has_floor(at, floor.level)
            if edge and (at, onto, floor.level) not in shut and terrain.level_under(at, floor.height) == level:
                yield onto, floor.level
    for stairway in terrain.stairs:
        if stairway.hex == at and level in stairway.levels:
            yield from ((at, other) for other in stairway.levels)


@lru_cache(maxsize=32)
def gas_spread(terrain: Terrain, centre: Place, radius: int, altitude: float = 0) -> Mapping[Place, int]:
    """The distance of each place that is filled: the greater of the steps to it and its whole yards of height."""
    radius = min(radius, MOST_RADIUS)
    shut, height = _shut_steps(terrain, centre[0], radius), terrain.elevation(*centre) + altitude
    steps, frontier, filled = {centre: 0}, deque([centre]), {}
    while frontier:
        place = frontier.popleft()
        rise_yd = terrain.elevation(*place) - height
        if whole_yards(rise_yd) > radius and rise_yd > 0:
            continue
        filled[place] = max(steps[place], whole_yards(rise_yd))
        for onto in _onward(terrain, place, shut) if steps[place] < radius else ():
            if onto not in steps:
                steps[onto] = steps[place] + 1
                frontier.append(onto)
    return {place: yards for place, yards in filled.items() if yards <= radius}
