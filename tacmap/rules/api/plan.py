"""What the rules say of an action before any die is rolled: all that the panel and the overlays show."""

from typing import Any

from tacmap.geometry.body import ExposureLevel
from tacmap.geometry.profile import Profile
from tacmap.rules.api.action import Shortcut
from tacmap.rules.api.shapes import Shape
from tacmap.rules.engine.modifiers import Modifier
from tacmap.schema import Control, Record
from tacmap.text import Text


class Refusal(Record, frozen=True):
    """A reason why the rules forbid an action."""

    reason: Text
    """The explanation for the GM, as a whole sentence."""
    final: bool = False
    """Whether the GM cannot override it, as when there is no weapon."""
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
    """The chance of hitting the figure. None if this way of attacking is not allowed."""
    injury: float | None = None
    """The expected injury."""
    chosen: bool = False


class Odds(Record, frozen=True):
    """The exact chances of an attack against one target."""

    hit: float
    landed: float
    """The chance to hit and also get past the defence."""
    injury: tuple[float, ...] = ()
    """The chance of each injury total, from 0 up. The last entry may stand for that much or more."""
    expected: float | None = None
    drop: float | None = None
    """The chance to put the target out: 0 HP, Incapacitated, unconscious."""
    assumes: Text | None = None
    """A note of what these odds take for granted, such as the target's defence."""
    contest: bool = False
    """Whether `hit` is the chance to win a contest."""


class TextTable(Record, frozen=True):
    """A small table, such as the victims of a blast or the targets of a spray."""

    headings: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


class Verdict(Record, frozen=True):
    """Whether the rules allow an action. It is cheap to work out, since it holds no odds and no shapes."""

    title: Text
    """The panel's heading, such as "Ash → Guard"."""
    refusals: tuple[Refusal, ...] = ()
    attack: bool = False
    """Whether the action counts as an attack for the `attack_ends_turn` switch."""
    waits: bool = True
    """Whether the action waits for the GM to press Enter. A plain move or a Ready does not."""
    warnings: tuple[Text, ...] = ()
    """Cautions that do not forbid the action, such as a friend in the line of fire."""
    remedy: Shortcut | None = None
    """What the figure can do instead to meet the first warning, such as a Ready."""


class Plan(Verdict, frozen=True):
    """The preview of an action before any die is rolled: its verdict, odds, controls and map shapes."""

    caption: Text | None = None
    """One short line beside the pointer, such as "38% · 11 yd · legs covered"."""
    range_yd: int | None = None
    """The effective range, which the GM may type over."""
    modifiers: tuple[Modifier, ...] = ()
    need: Text | None = None
    """The roll needed, in words, such as "Roll ≤ 9"."""
    odds: Odds | None = None
    controls: tuple[Control, ...] = ()
    """The panel's inputs. Each sets one field of the action's options."""
    locations: tuple[DiagramLocation, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    profile: Profile | None = None
    table: TextTable | None = None
    notes: tuple[Text, ...] = ()
    """Rules that apply by themselves, and advice."""
    shapes: tuple[Shape, ...] = ()
    takes_weapon: bool = True
    """False for an attack that no weapon has a part in, such as forcing a door."""
    attacks_left: Text | None = None
    """How many attacks the figure has in this turn, counting this one, if it can have several."""
