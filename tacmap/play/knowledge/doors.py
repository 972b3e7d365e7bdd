"""What the players believe of each door and window: out of sight, it stays as they last saw it."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.cache import EachByIdentity, by_identity
from tacmap.geometry.hexes import Floats, Point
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


def _swings(cover: Cover) -> bool:
    return not cover.destroyed and (cover.door or _has_a_pane(cover))


def as_last_seen(cover: Cover, left_open: Collection[int]) -> Cover:
    """Returns a door or a window open only if its id is among some, and any other piece as it is."""
    return swung(cover) if _swings(cover) and _is_open(cover) != (cover.id in left_open) else cover


class _Doorway(NamedTuple):
    id: int
    level: str
    open: bool
    cells: Mask


def _doorway(cover: Cover) -> _Doorway | None:
    """Returns None for all but a door, or a window that can be opened."""
    if not _swings(cover):
        return None
    return _Doorway(cover.id, cover.level, _is_open(cover), _cells_along(cover.points + cover.polygon[:1]))


@lru_cache(maxsize=4096)
def _cells_along(line: tuple[Point, ...]) -> Mask:
    return Mask.at(points_along(line))


def points_along(line: tuple[Point, ...]) -> Floats:
    """Returns the points at which a door or a window is tested for being in view."""
    points = shapely.line_interpolate_point(shapely.LineString(line), _ALONG_A_DOOR, normalized=True)
    return shapely.get_coordinates(points)


_doorways_of = EachByIdentity(_doorway)


@by_identity()
def _doorways(cover: tuple[Cover, ...]) -> list[_Doorway]:
    return [*filter(None, _doorways_of(cover))]


def misjudged(scene: Scene, lit: Mask | Mapping[str, Mask]) -> frozenset[int]:
    """Returns the ids of the doors that were opened or shut since the players last saw them.

    `lit` is what is now in view, on the ground or by level.
    """
    left_open, in_view = {*scene.knowledge.left_open}, {GROUND: lit} if isinstance(lit, Mask) else lit
    changed = (door for door in _doorways(scene.cover) if door.open != (door.id in left_open))
    return frozenset(
        door.id for door in changed if not (door.level in in_view and door.cells.meets(in_view[door.level]))
    )


def believed_open(scene: Scene, lit: Mask | Mapping[str, Mask]) -> tuple[int, ...]:
    """Returns the ids of the doors that the players think are open."""
    wrong, knowledge = misjudged(scene, lit), scene.knowledge
    standing = tuple(door.id for door in _doorways(scene.cover) if door.open != (door.id in wrong))
    wrecked = (scene.find_cover(each.id) for each in knowledge.former_cover if each.id in knowledge.left_open)
    return standing + tuple(each.id for each in wrecked if each and not _swings(each))  # It may be mended unseen.
