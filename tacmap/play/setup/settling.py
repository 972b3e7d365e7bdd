"""Finds a figure its hex after the map's scale or grid has changed, on its own side of every wall."""

import math
from collections import deque
from collections.abc import Iterator, Set

import shapely

from tacmap.geometry.hexes import Hex, Point, disc, ring
from tacmap.rules.common.space import has_floor
from tacmap.scene import Position, Scene, Token
from tacmap.schema import InputError
from tacmap.text import t

_TALL_YD = 1.5
_CLEARANCE_YD = 0.01
_NEAR_HEXES = 3
_MOST_SEARCHED = 2000


class Walls:
    """What parts the rooms of one floor: walls, doors and windows, open or not, and tall solid objects."""

    def __init__(self, scene: Scene, level: str) -> None:
        self._scene, self._level = scene, level
        here = (each for each in scene.cover if each.level == level and not each.destroyed)
        self._tree = shapely.STRtree(
            [each.shape for each in here if each.line or (each.preset.solid and each.top >= _TALL_YD)]
        )

    def hex_for(self, token: Token, spot: Point, taken: Set[Hex]) -> Hex:
        """Returns the nearest free hex in the room that holds `spot`, or a taken one if the room is full.

        Raises InputError if the room has become too small to hold the middle of any hex.
        """
        fallback = None
        for at in self._room(spot):
            if at not in taken and has_floor(self._scene, Position(at, self._level)):
                return at
            if fallback is None or (token.altitude and at not in taken and fallback in taken):
                fallback = at
        if fallback is None:
            raise InputError(t("scale.no_room", "That would leave no hex in the room where {who} is.", who=token.name))
        return fallback

    def _room(self, spot: Point) -> Iterator[Hex]:
        """Yields the hexes that can be reached from a spot without crossing a wall, those in plain view first."""
        grid = self._scene.grid
        underfoot = set(self._tree.query(shapely.Point(spot), "dwithin", 1e-6).tolist())

        def clear(start: Point, at: Hex) -> bool:
            end = grid.centre(at)
            way = shapely.Point(end) if start == end else shapely.LineString((start, end))
            return start == end == spot or underfoot.issuperset(
                self._tree.query(way, "dwithin", _CLEARANCE_YD if start != spot else 1e-9).tolist()
            )

        near = sorted(disc(grid.hex_at(spot), _NEAR_HEXES), key=lambda at: round(math.dist(grid.centre(at), spot), 6))
        queue: deque[Hex] = deque()
        for at in near:
            if clear(spot, at):
                queue.append(at)
                yield at
        found = set(queue)
        while queue and len(found) < _MOST_SEARCHED:
            last = queue.popleft()
            for at in ring(last, 1):
                if at not in found and clear(grid.centre(last), at):
                    found.add(at)
                    queue.append(at)
                    yield at
