"""Overlay shapes. The rules return what they computed, so what is shaded is what gets hit."""

from typing import Literal

from tacmap.geometry.hexes import Hex, Point
from tacmap.schema import Record
from tacmap.text import Text

Tone = Literal["attack", "danger", "warning", "safe", "fire", "info", "shadow"]
Icon = Literal["dot", "cross", "fuse", "flame", "missile", "weapon", "eye", "ear", "warning"]


class ShapeStyle(Record, frozen=True, kw_only=True):
    tone: Tone = "attack"
    label: Text | None = None
    """A few words, drawn on the map."""
    public: bool = False
    """Players may see it: its place and its label hold no secret but those of the figures in `betrays`."""
    betrays: tuple[int, ...] = ()
    """Figures whose place it gives away. Players see it only if they see them all."""


class Line(ShapeStyle, frozen=True):
    """The label goes at the middle."""

    points: tuple[Point, ...]
    dashed: bool = False
    arrow: bool = False
    tracer: bool = False
    """Animated briefly when it is drawn as a result."""


class Outline(ShapeStyle, frozen=True):
    """A true shape, such as a cone or an arc. The label goes at the farthest point from the first."""

    points: tuple[Point, ...]
    dashed: bool = False
    filled: bool = False


class Hexes(ShapeStyle, frozen=True):
    """Shaded hexes with a border along their outer edges."""

    hexes: tuple[Hex, ...]
    strengths: tuple[float, ...] = ()
    """From 0 to 1 for each hex, for a graded fill."""
    notes: tuple[str, ...] = ()
    """A very short figure for each hex, such as `÷3` or `12%`, shown when the zoom allows."""
    filled: bool = True
    bordered: bool = True
    dashed: bool = False
    burst: bool = False
    """Flashes briefly when it is drawn as a result."""


class Marker(ShapeStyle, frozen=True):
    at: Point
    icon: Icon = "dot"


Shape = Line | Outline | Hexes | Marker
