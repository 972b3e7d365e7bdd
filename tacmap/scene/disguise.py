"""Cover as the players believe it to be: what is hidden is gone, and a shut secret door is wall."""

import math
from collections.abc import Sequence
from itertools import compress, count

import shapely

from tacmap.cache import EachByIdentity, by_identity
from tacmap.geometry.hexes import Point
from tacmap.scene.cover import Cover
from tacmap.scene.nearby import cover_round
from tacmap.scene.scene import Scene
from tacmap.schema import replace

JOINS_YD = 0.35
"""A secret door belongs to any wall that comes this near."""


def is_wall(cover: Cover) -> bool:
    return cover.preset.solid and cover.standing and not cover.door


@by_identity(1024)
def _as_wall(door: Cover, *near: Cover) -> Cover:
    """Returns a secret door as one of the walls that it joins, which are among those `near` it."""
    beside = [wall for wall in near if wall.level == door.level and shapely.dwithin(wall.shape, door.shape, JOINS_YD)]
    like = max(beside, key=lambda wall: (not wall.preset.glazed, wall.blocks_up_to), default=None)
    like = like or (Cover(to_ceiling=door.to_ceiling) if door.preset.door else door)
    look = Cover(
        door.id, material=like.material, height=like.height, base=like.base, level=door.level, opening=like.opening
    )
    look = replace(look, to_ceiling=like.to_ceiling)
    corners = [point for wall in beside for point in wall.points]
    line = tuple(_snapped(point, corners) for point in door.line)  # Light through a crack would give it away.
    return replace(look, polygon=door.polygon, line=line if len(set(line)) > 1 else door.line, secret=True)


def _snapped(point: Point, corners: Sequence[Point]) -> Point:
    near = (corner for corner in corners if math.dist(corner, point) <= JOINS_YD)
    return min(near, key=lambda corner: math.dist(corner, point), default=point)


_are_disguised = EachByIdentity[Cover, bool](lambda cover: cover.hidden or cover.secret)


@by_identity()
def apparent_cover(cover: tuple[Cover, ...]) -> tuple[Cover, ...]:
    """Returns the cover without hidden pieces, and with shut secret doors disguised as wall.

    Such a door has the make of the wall beside it, and stays marked so that the two can be joined.
    """
    if not (places := [*compress(count(), _are_disguised(cover))]):
        return cover
    shown = [*cover]
    for n in reversed(places):
        if (piece := cover[n]).secret and piece.standing:
            near = cover_round(cover, piece.shape.bounds, 2 * JOINS_YD)
            shown[n] = _as_wall(piece, *(each for each in near if is_wall(each) and not each.hidden))
        elif piece.hidden:
            del shown[n]
    return tuple(shown)


def apparent_scene(scene: Scene) -> Scene:
    cover = apparent_cover(scene.cover)
    return scene if cover is scene.cover else scene.with_map(cover=cover)
