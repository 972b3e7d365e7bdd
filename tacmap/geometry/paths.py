"""Ways across the map on foot."""

import heapq
import math
from collections.abc import Callable, Container, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely

from tacmap.geometry.hexes import DIRECTIONS, Hex, distance, line, neighbour
from tacmap.geometry.terrain import Terrain

CLIMBABLE_YD = 1.0 + 1e-9
_BLOCK = 16
_MOST_HEXES = 4000


@lru_cache(maxsize=256)
def _block(terrain: Terrain, block_q: int, block_r: int) -> list[list[list[float]]]:
    """For each hex of a block and each direction: the rise of the ground, and the highest cover crossed."""
    span = np.arange(_BLOCK)
    hexes = np.stack(np.meshgrid(span + block_q * _BLOCK, span + block_r * _BLOCK, indexing="ij"), -1).reshape(-1, 2)
    starts = np.repeat(hexes, 6, axis=0)
    ends = starts + np.tile(DIRECTIONS, (len(hexes), 1))
    rise = terrain.ground.at_each(*ends.T) - terrain.ground.at_each(*starts.T)
    cover = np.zeros(len(starts))
    if terrain.obstacles:
        corner = hexes[0] - 1
        with_rim = np.indices((_BLOCK + 2, _BLOCK + 2)).reshape(2, -1).T + corner
        places = terrain.standing_places(terrain.grid.centres(with_rim))
        rows_of_steps = (np.stack((starts, ends), axis=1) - corner) @ (_BLOCK + 2, 1)
        lines = np.asarray(shapely.linestrings(places[rows_of_steps]))
        steps, obstacles = terrain.shapes.query(lines, predicate="intersects")
        np.maximum.at(cover, steps, [terrain.obstacles[index].climb_yd for index in obstacles])
    rows: list[list[list[float]]] = np.stack((rise, cover), axis=1).reshape(-1, 6, 2).tolist()
    return rows


def climb_yd(terrain: Terrain, start: Hex, end: Hex, altitude: float = 0) -> float:
    """Returns the height to get over between neighbouring hexes: a rise, or cover."""
    (block_q, q), (block_r, r) = divmod(start[0], _BLOCK), divmod(start[1], _BLOCK)
    rise, cover = _block(terrain, block_q, block_r)[q * _BLOCK + r][
        DIRECTIONS.index((end[0] - start[0], end[1] - start[1]))
    ]
    return max(0.0, rise - altitude, cover - altitude)


def _steps(terrain: Terrain, at: Hex, altitude: float, closed: Container[Hex]) -> Iterator[tuple[Hex, bool]]:
    for direction in range(6):
        onto = neighbour(at, direction)
        if onto not in closed and (climb := climb_yd(terrain, at, onto, altitude)) <= CLIMBABLE_YD:
            yield onto, climb > 0


def find_path(
    terrain: Terrain, start: Hex, goal: Hex, altitude: float = 0, closed: Container[Hex] = ()
) -> list[Hex] | None:
    """Returns the cheapest path, both ends included, or None if none is found.

    Of equal paths it takes the straightest. A climb counts as one more hex.
    """
    straight = line(start, goal)
    if all(b not in closed and not climb_yd(terrain, a, b, altitude) for a, b in pairwise(straight)):
        return straight
    (x0, y0), (x1, y1) = terrain.grid.centre(start), terrain.grid.centre(goal)
    best: dict[Hex, tuple[float, Hex]] = {start: (0, start)}
    frontier = [(0.0, 0.0, start)]
    while frontier and len(best) < _MOST_HEXES:
        _, cost, at = heapq.heappop(frontier)
        if at == goal:
            path = [goal]
            while path[-1] != start:
                path.append(best[path[-1]][1])
            return path[::-1]
        if cost > best[at][0]:
            continue
        for onto, climbs in _steps(terrain, at, altitude, closed):
            x, y = terrain.grid.centre(onto)
            astray = abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) * 1e-7
            if (total := cost + 1 + climbs + astray) < best.get(onto, (math.inf,))[0]:
                best[onto] = (total, at)
                heapq.heappush(frontier, (total + distance(onto, goal), total, onto))
    return None


def reachable(
    terrain: Terrain,
    start: Hex,
    facing: int,
    budget: float,
    step: Callable[[int, int, Hex, bool], list[tuple[float, int]]],
    altitude: float = 0,
    closed: Container[Hex] = (),
) -> dict[Hex, float]:
    """The least cost of each hex within the budget.

    `step(facing, direction, onto, climbs)` lists the ways to take one step, each a cost and the facing after it.
    """
    costs: dict[Hex, float] = {}
    done: set[tuple[Hex, int]] = set()
    frontier = [(0.0, start, facing)]
    while frontier and len(costs) < _MOST_HEXES:
        cost, at, facing = heapq.heappop(frontier)
        if (at, facing) in done:
            continue
        done.add((at, facing))
        costs.setdefault(at, cost)
        for onto, climbs in _steps(terrain, at, altitude, closed):
            for price, turned in step(facing, DIRECTIONS.index((onto[0] - at[0], onto[1] - at[1])), onto, climbs):
                if cost + price <= budget and (onto, turned) not in done:
                    heapq.heappush(frontier, (cost + price, onto, turned))
    return costs
