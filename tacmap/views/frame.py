"""All that a window needs to draw the map, and nothing else."""

from operator import add, sub

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.cache import by_identity
from tacmap.geometry.body import Posture
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Box, Grid, Hex, Point
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Arms, Badge
from tacmap.scene import GROUND, Map, Picture, Scene, Side
from tacmap.scene.annotations import Dressing
from tacmap.scene.builds import Build
from tacmap.scene.map import Level
from tacmap.schema import Record
from tacmap.views.cover_boxes import CoverBoxes


class TokenView(Record, frozen=True):
    at: Point
    name: str
    initials: str
    side: Side
    bearing: float
    posture: Posture
    radius_yd: float
    health: float | None = None
    out: bool = False
    active: bool = False
    badges: tuple[Badge, ...] = ()
    portrait: str = ""
    selected: bool = False
    unseen: bool = False
    """The players cannot see it."""
    floors_up: int = 0
    """How many levels above the one shown it is, or below if negative."""
    level: str = GROUND
    arms: Arms = "none"
    build: Build = "person"
    outward: int | None = None
    """In a shared hex, the bearing that leads away from the others."""


class CoverView(Record, frozen=True):
    points: tuple[Point, ...]
    closed: bool
    material: str
    height: float
    door: bool = False
    open: bool = False
    destroyed: bool = False
    hidden: bool = False
    to_ceiling: bool = False
    locked: bool = False
    pane: str = "shut"


class FloorView(Record, frozen=True):
    """A floor or a roof, with what stands on it."""

    level: str
    rings: tuple[tuple[Point, ...], ...]
    """Its outlines and its holes, to be filled by the even-odd rule."""
    picture: Picture | None = None
    cover: tuple[CoverView, ...] = ()


class StairsView(Record, frozen=True):
    hex: Hex
    up: bool
    """Whether they lead up from the level shown."""


class Backdrop(Record, frozen=True):
    """The grid, ground, picture and cover: the parts of a frame that seldom change, and are cached in tiles."""

    grid: Grid = Grid()
    ground: Heights = Heights()
    picture: Picture | None = None
    cover: tuple[CoverView, ...] = ()
    """What stands on the ground."""
    level: str = GROUND
    """The level shown."""
    floors: tuple[FloorView, ...] = ()
    """To draw over the ground, lowest first. The last is the level shown, and all under it is dimmed."""
    stairs: tuple[StairsView, ...] = ()
    roofs: tuple[FloorView, ...] = ()
    """The buildings that the players see from outside, to draw only where the fog hides the level shown."""
    dressing: Dressing = Dressing()


class Frame(Record, frozen=True):
    backdrop: Backdrop = Backdrop()
    tokens: tuple[TokenView, ...] = ()
    shapes: tuple[Shape, ...] = ()


def _box_of(view: CoverView) -> Box:
    xs, ys = zip(*view.points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


_COVER_BOXES = CoverBoxes(_box_of)


@by_identity()
def _corners_of_cover(cover: tuple[CoverView, ...]) -> tuple[Point, ...]:
    if not cover:
        return ()
    edges = _COVER_BOXES.follow(cover).edges
    (left, top), (right, bottom) = edges[:2].min(axis=1).tolist(), edges[2:].max(axis=1).tolist()
    return (left, top), (right, bottom)


@by_identity()
def _corners_of_ground(ground: Heights, *, grid: Grid) -> tuple[Point, ...]:
    if not ground:
        return ()
    hexes = ground.hexes
    ends = np.flatnonzero(hexes[1:, 0] != hexes[:-1, 0])  # They are in order, so the outermost end a line of one q.
    xs, ys = grid.centres(hexes[np.concatenate(((0, -1), ends, ends + 1))]).T
    return (float(xs.min()) - 0.6, float(ys.min()) - 0.6), (float(xs.max()) + 0.6, float(ys.max()) + 0.6)


@by_identity()
def corners_of_figures(tokens: tuple[TokenView, ...]) -> tuple[Point, ...]:
    """Returns the top left and the bottom right of the box round some figures, or nothing if there are none."""
    if not tokens:
        return ()
    (xs, ys), radii = zip(*[each.at for each in tokens], strict=True), [each.radius_yd for each in tokens]
    return (min(map(sub, xs, radii)), min(map(sub, ys, radii))), (max(map(add, xs, radii)), max(map(add, ys, radii)))


def extent(frame: Frame) -> Box:
    """Returns the bounding box of the frame's backdrop and tokens, at least 16 by 12 yards."""
    backdrop = frame.backdrop
    points = [*_corners_of_cover(backdrop.cover), *_corners_of_ground(backdrop.ground, grid=backdrop.grid)]
    points += [p for floor in backdrop.floors for ring in floor.rings for p in ring]
    points += [p for each in backdrop.dressing.annotations for p in each.points]
    points += [(x + margin, y + margin) for x, y in corners_of_figures(frame.tokens) for margin in (-1, 1)]
    if picture := backdrop.picture:
        points += [picture.origin, (picture.origin[0] + picture.yards[0], picture.origin[1] + picture.yards[1])]
    xs, ys = ([point[axis] for point in points] or [0.0] for axis in (0, 1))
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    more_x, more_y = max(0, 16 - right + left) / 2, max(0, 12 - bottom + top) / 2
    return left - more_x, top - more_y, right + more_x, bottom + more_y


def rings_of(area: BaseGeometry) -> tuple[tuple[Point, ...], ...]:
    """An area's outlines and holes, for a `FloorView`."""
    return tuple(tuple(ring.coords[:-1]) for ring in shapely.get_rings(shapely.get_parts(area)))


def stairs_on(scene: Scene, level: str) -> tuple[StairsView, ...]:
    """The stairs that have an end on a level."""
    ends = (each for each in scene.map.stairs if level in each.levels)
    return tuple(StairsView(each.hex, level != max(each.levels, key=scene.map.height_of)) for each in ends)


def levels_up_to(scene: Scene, level: str) -> list[Level]:
    """The floors that a map of one level draws, lowest first: those no higher than it, and itself last."""
    lower = (each for each in scene.map.levels if each.height <= scene.map.height_of(level))
    return sorted(lower, key=lambda each: (each.height, each.name == level))


def storeys_from(place: Map, level: str) -> dict[str, int]:
    """For each level, how many storeys it is above this one, or below if negative."""
    heights = sorted({*map(place.height_of, place.level_names)})
    here = heights.index(place.height_of(level))
    return {name: heights.index(place.height_of(name)) - here for name in place.level_names}


def initials(name: str) -> str:
    """Abbreviates a name: "Guard 12" is G12, "Test Pilot" is TP, and a Chinese name is its first character."""
    words = name.split() or ["?"]
    if len(words) > 1 and words[-1].isdigit():
        return words[0][0].upper() + words[-1][-2:]
    if ord(words[0][0]) >= 0x2E80:
        return words[0][0]
    return (words[0][0] + words[-1][0]).upper() if len(words) > 1 else words[0][:2].capitalize()
