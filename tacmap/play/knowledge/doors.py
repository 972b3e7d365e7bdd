"""What the players believe of each door and window: out of sight, it stays as they last saw it."""

from collections.abc import Mapping

import numpy as np
import shapely

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Floats
from tacmap.geometry.mask import Mask
from tacmap.scene import GROUND, Cover, Scene
from tacmap.schema import replace

_ALONG_A_DOOR = np.linspace(0.2, 0.8, 13)
"""Where a door is tested for being in view, as fractions of its length.

They keep clear of its ends, where light may come from another room.
"""


def _has_a_pane(cover: Cover) -> bool:
    return cover.is_window and cover.pane != "broken"


def _is_open(cover: Cover) -> bool:
    return cover.open if cover.door else cover.pane == "open"


def swung(cover: Cover) -> Cover:
    """Returns a door or a window open if it was shut, and shut if it was open."""
    if cover.door:
        return replace(cover, open=not cover.open)
    return replace(cover, pane="shut" if _is_open(cover) else "open")


@by_identity()
def _doorways(cover: tuple[Cover, ...]) -> tuple[list[Cover], Floats]:
    doors = [each for each in cover if not each.destroyed and (each.door or _has_a_pane(each))]
    lines = np.array([shapely.LineString(each.points + each.polygon[:1]) for each in doors], dtype=object)
    points = shapely.line_interpolate_point(lines[:, None], _ALONG_A_DOOR, normalized=True)
    return doors, shapely.get_coordinates(points)


def believed_open(scene: Scene, lit: Mask | Mapping[str, Mask]) -> tuple[int, ...]:
    """Returns the ids of the doors that the players think are open, given what is now in view on each level."""
    doors, points = _doorways(scene.cover)
    in_view = np.zeros(len(doors), dtype=bool)
    for level, mask in ({GROUND: lit} if isinstance(lit, Mask) else lit).items():
        there = np.array([door.level == level for door in doors], dtype=bool)
        on_level = points.reshape(-1, len(_ALONG_A_DOOR), 2)[there]
        in_view[there] = mask.holds(on_level).reshape(-1, len(_ALONG_A_DOOR)).any(axis=1)
    return tuple(
        door.id
        for door, seen in zip(doors, in_view, strict=True)
        if (_is_open(door) if seen else door.id in scene.knowledge.left_open)
    )


def misjudged(scene: Scene, lit: Mask | Mapping[str, Mask]) -> frozenset[int]:
    """Returns the ids of the doors that were opened or shut since the players last saw them."""
    return frozenset(believed_open(scene, lit)) ^ {door.id for door in _doorways(scene.cover)[0] if _is_open(door)}
