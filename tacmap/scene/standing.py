"""Turns cover into the obstacles that stand in the way. Only the pieces that differ from last time are worked on."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, compress, count
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.cache import Cache, by_identity, common_ends
from tacmap.geometry.floors import GROUND, Floor
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid, Hex
from tacmap.geometry.terrain import Obstacle
from tacmap.scene.cover import Cover
from tacmap.schema import replace

_UNDER_THE_EAVES_YD = 0.3


_Footing = dict[Hex, float] | None
"""The heights of the ground that a piece's obstacles were worked out from, if any."""


class _Built(NamedTuple):
    pieces: list[Cover]
    ground: Heights
    obstacles: tuple[Obstacle, ...]
    counts: list[int]
    footings: list[_Footing]
    """Both have an entry for each piece."""


class Builder:
    """Builds the obstacles of maps that share their floors, their grid and their rule system."""

    def __init__(self, floors: Mapping[str, Floor], grid: Grid, system: str) -> None:
        self._floors, self._grid, self._system = floors, grid, system
        self._built: Cache[_Built] = Cache(5)
        """The last list of each length, such as the real one and the players', and under None the last of all."""

    def obstacles(self, pieces: list[Cover], ground: Heights) -> tuple[Obstacle, ...]:
        """Returns the obstacles of cover as it is built. Those of an unchanged piece stay the same objects."""
        built = self._built.get(len(pieces)) or self._built.get(None) or _Built([], ground, (), [], [])
        if ground is not built.ground:
            shaped = {*map(tuple, ground.differences(built.ground).tolist())} if any(built.footings) else set()
            built = built._replace(ground=ground)
            for n, footing in [*compress(enumerate(built.footings), built.footings)]:
                if footing and not shaped.isdisjoint(footing):
                    built = self._patched(built, n, n + 1, built.pieces[n : n + 1], afresh=True)
        head, tail = common_ends(built.pieces, pieces)
        if head + tail < max(len(pieces), len(built.pieces)):
            built = self._patched(built, head, len(built.pieces) - tail, pieces[head : len(pieces) - tail])
        return self._built.put(None, self._built.put(len(pieces), built._replace(pieces=pieces))).obstacles

    def _patched(self, built: _Built, start: int, end: int, pieces: list[Cover], afresh: bool = False) -> _Built:
        """Returns it with the obstacles of other pieces in place of a stretch of its own."""
        firsts = [*accumulate(built.counts[start:end], initial=sum(built.counts[:start]))]
        known = {} if afresh else dict(zip(map(id, built.pieces[start:end]), count()))
        made = [
            self._standing(piece, built.ground)
            if (n := known.get(id(piece))) is None
            else (built.obstacles[firsts[n] : firsts[n + 1]], built.footings[start + n])
            for piece in pieces
        ]
        middle = tuple(each for obstacles, _ in made for each in obstacles)
        return built._replace(
            obstacles=built.obstacles[: firsts[0]] + middle + built.obstacles[firsts[-1] :],
            counts=built.counts[:start] + [len(obstacles) for obstacles, _ in made] + built.counts[end:],
            footings=built.footings[:start] + [footing for _, footing in made] + built.footings[end:],
        )

    def _standing(self, piece: Cover, ground: Heights) -> tuple[Sequence[Obstacle], _Footing]:
        if not piece.standing:
            return (), None
        parts, footing = _under_ceilings(piece, self._floors, ground, self._grid)
        obstacles = [part.obstacle(self._system) for part in parts]
        if piece.level != GROUND:
            obstacles = [each.raised(piece.level, self._floors[piece.level].height) for each in obstacles]
        return obstacles, footing or None


def _under_ceilings(
    wall: Cover, floors: Mapping[str, Floor], ground: Heights, grid: Grid
) -> tuple[list[Cover], dict[Hex, float]]:
    """Ends a piece that reaches the ceiling at the next floor above it, wherever there is one.

    Returns what is left of it, and the heights of the ground that this was worked out from.
    """
    footing: dict[Hex, float] = {}

    def foot(piece: Cover) -> float:
        if piece.level != GROUND:
            return floors[piece.level].height
        return min(footing.setdefault(at, ground.at(at)) for at in map(grid.hex_at, piece.points))

    def capped(piece: Cover, floor: Floor) -> list[Cover]:
        height = floor.height - foot(piece) if piece.to_ceiling and _reaches(piece, floor) else 0
        return _capped(piece, floor, height) if height > 0 else [piece]

    parts = [wall]
    for floor in sorted(floors.values(), key=lambda each: each.height) if wall.to_ceiling else ():
        parts = [part for piece in parts for part in capped(piece, floor)]
    return parts, footing


@by_identity(100)
def _eaves(floor: Floor) -> BaseGeometry:
    return floor.outline.buffer(_UNDER_THE_EAVES_YD)


def _reaches(piece: Cover, floor: Floor) -> bool:
    return piece.blocks_up_to > piece.top and bool(_eaves(floor).intersects(piece.shape))


def _capped(piece: Cover, floor: Floor, height: float) -> list[Cover]:
    eaves, lowered = _eaves(floor), replace(piece, height=height, to_ceiling=False)
    if piece.polygon or eaves.covers(piece.shape):
        return [lowered if eaves.covers(piece.shape) else piece]
    sides = ((lowered, piece.shape.intersection(eaves)), (piece, piece.shape.difference(eaves)))
    return [
        kind.with_points(tuple(part.coords))
        for kind, shape in sides
        for part in shapely.get_parts(shape)
        if part.length
    ]
