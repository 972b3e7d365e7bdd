"""What the rules say of an action before any die is rolled: all that the panel and the overlays show."""

from typing import Any

from tacmap.geometry.body import ExposureLevel
from tacmap.geometry.profile import Profile
from tacmap.rules.api.shapes import Shape
from tacmap.rules.engine.modifiers import Modifier
from tacmap.schema import Control, Record
from tacmap.text import Text


class Refusal(Record, frozen=True):
    reason: Text
    """A whole sentence."""
    final: bool = False
    """It cannot be done even if the GM insists, as when there is no weapon."""
    field: str = ""
    """The option that makes no sense, such as an unknown location. In a file's step, that is bad input."""


class DiagramLocation(Record, frozen=True):
    """A hit location on the body diagram."""

    key: str
    label: Text
    parts: tuple[str, ...]
    """The parts of the diagram that it covers, from `geometry.body.PARTS`. With none, it is listed beside it."""
    exposure: ExposureLevel
    chance: float | None = None
    options: Any = None
    """The action's options that aim there. None if the system has no called shots."""
    chosen: bool = False


class Alternative(Record, frozen=True):
    """Another way to make the same attack."""

    label: Text
    options: Any
    chance: float | None
    """Of hitting the figure. None if the way is closed."""
    injury: float | None = None
    """Expected."""
    chosen: bool = False


class Odds(Record, frozen=True):
    """Exact figures for one target."""

    hit: float
    landed: float
    """To hit after the defence."""
    injury: tuple[float, ...] = ()
    """The chance of each total, from 0 up. The last entry may stand for that much or more."""
    expected: float | None = None
    drop: float | None = None
    """The chance to put the target out: 0 HP, Incapacitated, unconscious."""
    assumes: Text | None = None
    """The defence, and anything else that the figures take for granted."""


class TextTable(Record, frozen=True):
    """A small table, such as the victims of a blast or the targets of a spray."""

    headings: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


class Plan(Record, frozen=True):
    title: Text
    """Such as "Ash → Guard"."""
    refusals: tuple[Refusal, ...] = ()
    attack: bool = False
    """It is an attack, for the switch that ends the turn."""
    waits: bool = True
    """It waits for Enter. A plain move or a Ready does not."""
    caption: Text | None = None
    """One short line beside the pointer, such as "38% · 11 yd · legs covered"."""
    range_yd: int | None = None
    """The effective range, which the GM may type over."""
    modifiers: tuple[Modifier, ...] = ()
    need: Text | None = None
    """Such as "Roll ≤ 9"."""
    odds: Odds | None = None
    controls: tuple[Control, ...] = ()
    """Each sets one field of the action's options."""
    locations: tuple[DiagramLocation, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    profile: Profile | None = None
    table: TextTable | None = None
    warnings: tuple[Text, ...] = ()
    """Such as a friend in the line."""
    notes: tuple[Text, ...] = ()
    """Rules that apply by themselves, and advice."""
    shapes: tuple[Shape, ...] = ()
