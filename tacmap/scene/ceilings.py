"""Ends the walls that reach the ceiling at the next floor above them."""

from collections.abc import Mapping
from itertools import compress, count
from operator import attrgetter
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.cache import Cache, EachByIdentity, by_identity
from tacmap.geometry.floors import GROUND, Floor
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid, Hex
from tacmap.scene.cover import Cover
from tacmap.schema import replace

_UNDER_THE_EAVES_YD = 0.3
_PIECES_KEPT = 8192


class _Capped(NamedTuple):
    """What is left of some cover. It stays the same objects until the ground under its walls changes."""

    parts: list[Cover]
    footing: dict[Hex, float]
    """The heights that it was worked out from."""
    ground: Heights
    """A ground that has them."""
    keys: tuple[object, ...]
    """What it is filed under, kept so that their ids stay taken."""

    def holds_on(self, ground: Heights) -> bool:
        return ground is self.ground or all(ground.at(at) == height for at, height in self.footing.items())


_WALLS: Cache[_Capped] = Cache(_PIECES_KEPT)
_MAPS: Cache[_Capped] = Cache(6)


def under_ceilings(cover: list[Cover], floors: Mapping[str, Floor], ground: Heights, grid: Grid) -> list[Cover]:
    """Ends what reaches the ceiling at the next floor above it, wherever there is one."""
    if not floors:
        return cover
    key = id(cover), id(floors), grid
    if (known := _MAPS.get(key)) and known.holds_on(ground):
        return known.parts
    parts: list[Cover] = []
    footing, start = {}, 0
    places = [*compress(count(), map(attrgetter("to_ceiling"), cover))]
    for n, wall in zip(places, _walls_on(floors, ground, grid=grid)(map(cover.__getitem__, places)), strict=True):
        parts += cover[start:n] + wall.parts
        footing.update(wall.footing)
        start = n + 1
    return _MAPS.put(key, _Capped(parts + cover[start:], footing, ground, (cover, floors))).parts


@by_identity(3)
def _walls_on(floors: Mapping[str, Floor], ground: Heights, *, grid: Grid) -> EachByIdentity[Cover, _Capped]:
    return EachByIdentity(lambda wall: _under_floors(wall, floors, ground, grid))


def _under_floors(wall: Cover, floors: Mapping[str, Floor], ground: Heights, grid: Grid) -> _Capped:
    key = id(wall), id(floors), grid
    if (known := _WALLS.get(key)) and known.holds_on(ground):
        return known
    footing: dict[Hex, float] = {}

    def foot(piece: Cover) -> float:
        if piece.level != GROUND:
            return floors[piece.level].height
        return min(footing.setdefault(at, ground.at(at)) for at in map(grid.hex_at, piece.points))

    def capped(piece: Cover, floor: Floor) -> list[Cover]:
        height = floor.height - foot(piece) if piece.to_ceiling and _reaches(piece, floor) else 0
        return _capped(piece, floor, height=height) if height > 0 else [piece]

    parts = [wall]
    for floor in sorted(floors.values(), key=lambda each: each.height):
        parts = [part for piece in parts for part in capped(piece, floor)]
    return _WALLS.put(key, _Capped(parts, footing, ground, (wall, floors)))


@by_identity(100)
def _eaves(floor: Floor) -> BaseGeometry:
    return floor.outline.buffer(_UNDER_THE_EAVES_YD)


@by_identity(_PIECES_KEPT)
def _reaches(piece: Cover, floor: Floor) -> bool:
    return piece.blocks_up_to > piece.top and bool(_eaves(floor).intersects(piece.shape))


@by_identity(_PIECES_KEPT)
def _capped(piece: Cover, floor: Floor, *, height: float) -> list[Cover]:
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
