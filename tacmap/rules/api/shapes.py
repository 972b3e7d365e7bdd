"""Overlay shapes. The rules return what they computed, so what is shaded is what gets hit."""

from typing import Literal

from tacmap.geometry.hexes import Hex, Point
from tacmap.schema import Record
from tacmap.text import Text

Tone = Literal["attack", "danger", "warning", "safe", "fire", "info", "shadow"]
OutcomeIcon = Literal["hit", "missed", "dodged", "blocked", "out"]
"""The marks for what became of a figure. The engine draws them from `Resolution.fates`."""
Icon = Literal["dot", "cross", "fuse", "flame", "missile", "weapon", "eye", "ear", "warning"] | OutcomeIcon


class ShapeStyle(Record, frozen=True, kw_only=True):
    """The fields that every overlay shape has: its colour, its label and who may see it."""

    tone: Tone = "attack"
    label: Text | None = None
    """A few words, drawn on the map."""
    public: bool = False
    """Whether players may see the shape.

    Its place and label must hold no secret but those of the figures in `betrays`.
    """
    betrays: tuple[int, ...] = ()
    """The ids of the figures whose position the shape gives away. Players see it only if they see them all."""
    witnessed: bool = False
    """Whether the players did it or saw it done, so that it shows on any ground that they remember.

    A shape that is not, and names no figure, shows only where they can see now.
    """
    level: str | None = None
    """The floor that the shape lies on. None is drawn on every floor, as a line of fire is."""


class Line(ShapeStyle, frozen=True):
    """A line through points on the map, with its label at the middle."""

    points: tuple[Point, ...]
    dashed: bool = False
    arrow: bool = False
    tracer: bool = False
    """Animated briefly when it is drawn as a result."""
    trail: bool = False
    """Whether it is the way that a figure went. The figure at its end glides along it."""


class Outline(ShapeStyle, frozen=True):
    """A polygon that ignores the hex grid, such as a cone or an arc.

    The label goes at the farthest point from the first.
    """

    points: tuple[Point, ...]
    dashed: bool = False
    filled: bool = False


class Hexes(ShapeStyle, frozen=True):
    """Shaded hexes with a border along their outer edges."""

    hexes: tuple[Hex, ...]
    strengths: tuple[float, ...] = ()
    """The strength of the fill in each hex, from 0 to 1, for graded shading."""
    notes: tuple[str, ...] = ()
    """A very short text for each hex, such as `÷3` or `12%`, shown when the zoom allows."""
    filled: bool = True
    bordered: bool = True
    dashed: bool = False
    burst: bool = False
    """Flashes briefly when it is drawn as a result."""


class Marker(ShapeStyle, frozen=True):
    """An icon at one point on the map."""

    at: Point
    icon: Icon = "dot"


Shape = Line | Outline | Hexes | Marker
