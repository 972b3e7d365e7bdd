"""Ways across the map on foot."""

import heapq
import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import DIRECTIONS, Flags, Floats, Hex, distance, line, neighbour
from tacmap.geometry.regions import RegionCache, Strip
from tacmap.geometry.terrain import Terrain

CLIMBABLE_YD = 1.0 + 1e-9
_BLOCK = 8
_ASIDE_YD = 0.01
"""A centre that is further than this from all cover is a standing place as it is."""
_MOST_HEXES = 4000
_MOST_SEARCHED = 15_000
_LONG_SEARCH = 300
"""After so many hexes, a search checks whether the goal is walled in."""

Place = tuple[Hex, str]
"""A hex and a level."""


class Way(NamedTuple):
    places: tuple[Place, ...]
    """Both ends included. Empty if none was found."""
    too_far: bool = False
    """The search gave up, so there may be a longer way."""


_BLOCKS: RegionCache[tuple[int, int, str], list[float]] = RegionCache(2048)
_WITH_RIM = np.indices((_BLOCK + 2, _BLOCK + 2)).reshape(2, -1).T - 1
"""The hexes of a block and those round it, counted from its corner."""
_STARTS = np.repeat(np.indices((_BLOCK, _BLOCK)).reshape(2, -1).T, 6, axis=0)
_STEPS = (np.stack((_STARTS, _STARTS + np.tile(DIRECTIONS, (_BLOCK**2, 1)))) + 1) @ (_BLOCK + 2, 1)
"""The rows of `_WITH_RIM` at which each of a block's steps starts and ends."""
_EITHER_WAY = np.sort(_STEPS, axis=0).T
_, _FIRSTS, _LINE_OF_STEP = np.unique(_EITHER_WAY @ (len(_WITH_RIM), 1), return_index=True, return_inverse=True)
_LINES = _EITHER_WAY[_FIRSTS]
"""As `_STEPS`, with one row for a step and the step back, which cross the same cover."""


@lru_cache(maxsize=1024)
def _block(terrain: Terrain, block_q: int, block_r: int, level: str) -> list[float]:
    """Six heights to get over for each hex of a block: the rise of the ground, or the highest cover crossed."""
    return _BLOCKS.get(terrain, (block_q, block_r, level), lambda: _surveyed(terrain, block_q, block_r, level))


def _surveyed(terrain: Terrain, block_q: int, block_r: int, level: str) -> tuple[list[float], Strip]:
    """Works a block out, and returns it with the circle of the map on which it depends."""
    hexes = _WITH_RIM + np.array((block_q, block_r)) * _BLOCK
    centres, heights = terrain.grid.centres(hexes), terrain.ground.at_each(*hexes.T)
    rise = (heights[_STEPS[1]] - heights[_STEPS[0]]) * (level == GROUND)
    x, y = centres.mean(axis=0).tolist()
    cover = _cover_crossed(terrain, centres, level)[_LINE_OF_STEP]
    return np.maximum(rise, cover).tolist(), Strip((x, y), (x, y), _BLOCK + 2)


def _cover_crossed(terrain: Terrain, centres: Floats, level: str) -> Floats:
    """Returns the highest cover that each of a block's `_LINES` crosses. Only those in its box are tried exactly."""
    highest, tables = np.zeros(len(_LINES)), terrain.index.tables
    near = terrain.shapes.query(shapely.box(*centres.min(axis=0) - 1, *centres.max(axis=0) + 1))
    climbs = np.array([each.climb_yd * (each.level == level) for each in map(terrain.obstacles.__getitem__, near)])
    if not climbs.any():
        return highest
    boxes, places = tables.boxes[near] + _ASIDE_YD * np.array((-1, -1, 1, 1)), centres.copy()
    within = _overlapping(centres, centres, boxes).any(axis=1)
    places[within] = terrain.standing_places(centres[within])
    ends = places[_LINES.T]
    line, nth = (_overlapping(np.minimum(*ends), np.maximum(*ends), boxes) & (climbs > 0)).nonzero()
    crossed = shapely.intersects(shapely.linestrings(places[_LINES[line]]), tables.shapes[near[nth]])
    np.maximum.at(highest, line[crossed], climbs[nth[crossed]])
    return highest


def _overlapping(lows: Floats, highs: Floats, boxes: Floats) -> Flags:
    """Returns, in a row for each box from a low to a high corner, which of some other boxes it meets."""
    (left, top, right, bottom), (x0, y0), (x1, y1) = boxes.T, lows.T[..., None], highs.T[..., None]
    met: Flags = (x0 <= right) & (x1 >= left) & (y0 <= bottom) & (y1 >= top)
    return met


def _heights_round(terrain: Terrain, at: Hex, level: str) -> list[float]:
    """The height to get over in each direction from a hex."""
    (block_q, q), (block_r, r) = divmod(at[0], _BLOCK), divmod(at[1], _BLOCK)
    first = 6 * (q * _BLOCK + r)
    return _block(terrain, block_q, block_r, level)[first : first + 6]


def climb_yd(terrain: Terrain, start: Hex, end: Hex, altitude: float = 0, level: str = GROUND) -> float:
    """Returns the height to get over between neighbouring hexes of a level: a rise, or cover."""
    direction = DIRECTIONS.index((end[0] - start[0], end[1] - start[1]))
    return max(0.0, _heights_round(terrain, start, level)[direction] - altitude)


def stairs_cost(terrain: Terrain, at: Hex, one: str, other: str) -> int:
    """The movement points for the stairs between two levels: one, and one for each yard or part of one."""
    return 1 + math.ceil(abs(terrain.elevation(at, one) - terrain.elevation(at, other)) - 1e-9)


def _steps(terrain: Terrain, at: Hex, altitude: float, level: str) -> Iterator[tuple[int, Hex, bool]]:
    """Yields the direction and hex of each step that can be taken, and whether it climbs. A flyer needs no floor."""
    heights, anywhere = _heights_round(terrain, at, level), altitude or level == GROUND
    for direction, (dq, dr) in enumerate(DIRECTIONS):
        onto, climb = (at[0] + dq, at[1] + dr), heights[direction] - altitude
        if climb <= CLIMBABLE_YD and (anywhere or terrain.has_floor(onto, level)):
            yield direction, onto, climb > 0


def _by_stairs(terrain: Terrain, place: Place) -> Iterator[tuple[Place, int]]:
    at, level = place
    for stairway in terrain.stairs:
        if stairway.hex == at and level in stairway.levels:
            other = stairway.levels[1 - stairway.levels.index(level)]
            yield (at, other), stairs_cost(terrain, at, level, other)


def _walled_in(terrain: Terrain, start: Place, goal: Place, altitude: float, closed: Container[Place]) -> bool:
    """Whether the goal can be reached only from a small area that does not hold the start."""
    found, frontier = {goal}, [goal]
    for place in frontier:
        if place == start or len(found) > _MOST_HEXES:
            return False
        at, level = place
        beside = (neighbour(at, direction) for direction in range(6))
        sources = [(each, level) for each in beside if climb_yd(terrain, each, at, altitude, level) <= CLIMBABLE_YD]
        for source in (*sources, *(other for other, _ in _by_stairs(terrain, place))):
            passable = source == start or (source not in closed and (altitude or terrain.has_floor(*source)))
            if passable and source not in found:
                found.add(source)
                frontier.append(source)
    return True


@lru_cache(maxsize=32)
def find_way(
    terrain: Terrain, start: Place, goal: Place, altitude: float = 0, closed: frozenset[Place] = frozenset()
) -> Way:
    """Finds the cheapest way, by stairs if need be.

    Of equal ways it takes the straightest. A climb counts as one more hex.
    """
    level, straight = start[1], line(start[0], goal[0])
    if level == goal[1] and all(
        (b, level) not in closed
        and not climb_yd(terrain, a, b, altitude, level)
        and (altitude or terrain.has_floor(b, level))
        for a, b in pairwise(straight)
    ):
        return Way(tuple((at, level) for at in straight))
    (x0, y0), (x1, y1) = terrain.grid.centre(start[0]), terrain.grid.centre(goal[0])
    best: dict[Place, tuple[float, Place]] = {start: (0, start)}
    frontier, searched = [(0.0, 0.0, start)], 0
    while frontier and len(best) < _MOST_SEARCHED:
        _, cost, place = heapq.heappop(frontier)
        if place == goal:
            path = [goal]
            while path[-1] != start:
                path.append(best[path[-1]][1])
            return Way(tuple(path[::-1]))
        if cost > best[place][0]:
            continue
        if (searched := searched + 1) == _LONG_SEARCH and _walled_in(terrain, start, goal, altitude, closed):
            return Way(())
        at, level = place
        steps = [((onto, level), 1 + climbs) for _, onto, climbs in _steps(terrain, at, altitude, level)]
        for onto, price in (*steps, *_by_stairs(terrain, place)):
            if onto in closed or cost + price >= (known := best.get(onto, (math.inf,))[0]):
                continue
            x, y = terrain.grid.centre(onto[0])
            astray = abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) * 1e-7
            if (total := cost + price + astray) < known:
                best[onto] = (total, place)
                heapq.heappush(frontier, (total + distance(onto[0], goal[0]), total, onto))
    return Way((), too_far=bool(frontier))


def find_path(
    terrain: Terrain, start: Hex, goal: Hex, altitude: float = 0, closed: Iterable[Hex] = (), level: str = GROUND
) -> list[Hex] | None:
    """Returns the hexes of the cheapest way that stays on one level, both ends included, or None if none is found."""
    stairs = ((each.hex, other) for each in terrain.stairs for other in each.levels if other != level)
    shut = frozenset((*stairs, *((at, level) for at in closed)))
    return [at for at, _ in find_way(terrain, (start, level), (goal, level), altitude, shut).places] or None


Turning = Sequence[Sequence[Sequence[tuple[int, int]]]]
"""By facing and then by direction, the ways to take one step: each a cost of 1 or more, and the facing after it."""
_ANY_WAY: Turning = [[[(1, 0)]] * 6]


def reachable(
    terrain: Terrain,
    start: Place,
    budget: float,
    altitude: float = 0,
    closed: Container[Hex] = (),
    extra: Callable[[Hex, bool], float] = lambda _onto, climbs: climbs,
    facing: int = 0,
    turning: Turning = _ANY_WAY,
) -> dict[Hex, float]:
    """Returns the least cost of each hex of the start's level that is within the budget.

    A step costs what `turning` says, and `extra(onto, climbs)` more. By default that is 1, or 2 for a climb.
    """
    costs: dict[Hex, float] = {}
    exits: dict[Hex, list[tuple[int, Hex, float]]] = {}
    least = {(start[0], facing): 0.0}
    frontier = [(0.0, start[0], facing)]
    while frontier and len(costs) < _MOST_HEXES:
        cost, at, facing = heapq.heappop(frontier)
        costs.setdefault(at, cost)
        if cost + 1 > budget or cost > least[at, facing]:
            continue
        if at not in exits:
            steps = _steps(terrain, at, altitude, start[1])
            exits[at] = [(way, onto, extra(onto, climbs)) for way, onto, climbs in steps if onto not in closed]
        for direction, onto, more in exits[at]:
            for price, turned in turning[facing][direction]:
                if (total := cost + price + more) <= budget and total < least.get((onto, turned), math.inf):
                    least[onto, turned] = total
                    heapq.heappush(frontier, (total, onto, turned))
    return costs
