"""The whole state of a fight, as one immutable value."""

from typing import Annotated

from tacmap.play.state.journal import Journal
from tacmap.rules.api.action import Action
from tacmap.rules.engine.resolution import Answer, Weight
from tacmap.scene import Scene
from tacmap.schema import Field, Record
from tacmap.text import Name, Text


class Turn(Record, frozen=True):
    """The round, the active figure and the turn order."""

    round: Annotated[int, Field(low=0)] = 0
    """0 until the first turn begins."""
    active: int | None = None
    order: tuple[int, ...] = ()
    """The GM's own order. Empty, the rules give it."""
    free: bool = False
    """No order at all: whoever acts begins a turn."""


class LogLine(Record, frozen=True):
    text: Text
    weight: Weight = "detail"
    public: Text | None = None
    """What the players read, fixed when the line is written."""
    round: int = 0
    missed: bool = False
    """It was written while the players' window was not live, so that window never shows it."""
    called: tuple[Name, ...] = ()
    """For a missed line, what `public` calls each figure. It can be copied for the players only while that holds."""


class Pending(Record, frozen=True):
    """An action in hand. The scene is still the one that it starts from."""

    action: Action
    answers: dict[str, Answer] = {}


class Encounter(Record, frozen=True):
    scene: Scene = Scene()
    turn: Turn = Turn()
    log: Journal[LogLine] = Journal()
    pending: Pending | None = None
