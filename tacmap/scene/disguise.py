"""Cover as the players believe it to be: what is hidden is gone, and a shut secret door is wall."""

import math
from collections.abc import Sequence
from itertools import compress, count

import numpy as np
import shapely

from tacmap.cache import EachByIdentity, by_identity
from tacmap.geometry.hexes import Point
from tacmap.scene.cover import Cover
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


def _box_of_wall(cover: Cover) -> bytes:
    """Returns the box of a wall that the players may see, as the bytes of an array. Other cover's is not numbers."""
    shown = is_wall(cover) and not cover.hidden
    return np.array(cover.shape.bounds if shown else (math.nan,) * 4).tobytes()


_boxes_of_walls = EachByIdentity(_box_of_wall)
_are_disguised = EachByIdentity[Cover, bool](lambda cover: cover.hidden or cover.secret)


@by_identity()
def apparent_cover(cover: tuple[Cover, ...]) -> tuple[Cover, ...]:
    """Returns the cover without hidden pieces, and with shut secret doors disguised as wall.

    Such a door has the make of the wall beside it, and stays marked so that the two can be joined.
    """
    if not (places := [*compress(count(), _are_disguised(cover))]):
        return cover
    shown, boxes = [*cover], None
    for n in reversed(places):
        if (piece := cover[n]).secret and piece.standing:
            boxes = np.frombuffer(b"".join(_boxes_of_walls(cover))).reshape(-1, 4).T if boxes is None else boxes
            left, top, right, bottom = piece.shape.bounds
            gaps = np.maximum(
                np.maximum(boxes[0] - right, left - boxes[2]), np.maximum(boxes[1] - bottom, top - boxes[3])
            )
            shown[n] = _as_wall(piece, *(cover[near] for near in np.flatnonzero(gaps <= 2 * JOINS_YD).tolist()))
        elif piece.hidden:
            del shown[n]
    return tuple(shown)


def apparent_scene(scene: Scene) -> Scene:
    cover = apparent_cover(scene.cover)
    return scene if cover is scene.cover else scene.with_map(cover=cover)
