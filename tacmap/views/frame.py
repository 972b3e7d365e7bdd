"""All that a window needs to draw the map, and nothing else."""

from tacmap.geometry.body import Posture
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Box, Grid, Point
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Badge
from tacmap.scene import Picture, Side
from tacmap.schema import Record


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


class Backdrop(Record, frozen=True):
    """The grid, ground, picture and cover: the parts of a frame that seldom change, and are cached in tiles."""

    grid: Grid = Grid()
    ground: Heights = Heights()
    picture: Picture | None = None
    cover: tuple[CoverView, ...] = ()


class Frame(Record, frozen=True):
    backdrop: Backdrop = Backdrop()
    tokens: tuple[TokenView, ...] = ()
    shapes: tuple[Shape, ...] = ()


def extent(frame: Frame) -> Box:
    """Returns the bounding box of the frame's backdrop and tokens, at least 16 by 12 yards."""
    backdrop = frame.backdrop
    points = [p for cover in backdrop.cover for p in cover.points]
    points += [(t.at[0] + side, t.at[1] + side) for t in frame.tokens for side in (-t.radius_yd - 1, t.radius_yd + 1)]
    if backdrop.ground:
        centres = backdrop.grid.centres(backdrop.ground.hexes)
        points += [tuple(centres.min(axis=0) - 0.6), tuple(centres.max(axis=0) + 0.6)]
    if picture := backdrop.picture:
        points += [picture.origin, (picture.origin[0] + picture.yards[0], picture.origin[1] + picture.yards[1])]
    xs, ys = ([point[axis] for point in points] or [0.0] for axis in (0, 1))
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    more_x, more_y = max(0, 16 - right + left) / 2, max(0, 12 - bottom + top) / 2
    return left - more_x, top - more_y, right + more_x, bottom + more_y


def initials(name: str) -> str:
    """Abbreviates a name: "Guard 12" is G12, "Test Pilot" is TP, and a Chinese name is its first character."""
    words = name.split() or ["?"]
    if len(words) > 1 and words[-1].isdigit():
        return words[0][0].upper() + words[-1][-2:]
    if ord(words[0][0]) >= 0x2E80:
        return words[0][0]
    return (words[0][0] + words[-1][0]).upper() if len(words) > 1 else words[0][:2].capitalize()
