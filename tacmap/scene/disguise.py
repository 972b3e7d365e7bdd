"""Cover as the players believe it to be: what is hidden is gone, and a shut secret door is wall."""

import math
from collections.abc import Sequence

import shapely

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Point
from tacmap.scene.cover import Cover
from tacmap.scene.scene import Scene
from tacmap.schema import replace

JOINS_YD = 0.35
"""A secret door belongs to any wall that comes this near."""


def is_wall(cover: Cover) -> bool:
    return cover.preset.solid and cover.standing and not cover.door


def _as_wall(door: Cover, walls: Sequence[Cover], index: shapely.STRtree) -> Cover:
    beside = [walls[n] for n in sorted(index.query(door.shape, predicate="dwithin", distance=JOINS_YD))]
    beside = [wall for wall in beside if wall.level == door.level]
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


@by_identity()
def apparent_cover(cover: tuple[Cover, ...]) -> tuple[Cover, ...]:
    """Returns the cover without hidden pieces, and with shut secret doors disguised as wall.

    Such a door has the make of the wall beside it, and stays marked so that the two can be joined.
    """
    if not any(each.hidden or each.secret for each in cover):
        return cover
    shown = [each for each in cover if not each.hidden or (each.secret and each.standing)]
    walls = [each for each in shown if is_wall(each)]
    index = shapely.STRtree([wall.shape for wall in walls])
    return tuple(_as_wall(each, walls, index) if each.secret and each.standing else each for each in shown)


def apparent_scene(scene: Scene) -> Scene:
    cover = apparent_cover(scene.cover)
    return scene if cover is scene.cover else scene.with_map(cover=cover)
