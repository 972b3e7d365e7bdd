"""One undo history for everything. States share their unchanged parts, so no edit needs an inverse."""

from typing import NamedTuple

from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import TextTable
from tacmap.rules.api.shapes import Shape
from tacmap.rules.engine.resolution import Answer, Question
from tacmap.text import Text

MOST_MOMENTS = 1000


class Resolved(NamedTuple):
    """How an action came out, kept so that one of its rolls can be corrected."""

    before: Encounter
    action: Action
    asked: tuple[tuple[Question, Answer], ...]
    shapes: tuple[Shape, ...]
    summary: TextTable | None
    missed: bool = False
    """Whether it happened while the players' window was not live."""
    attack: bool = False


class Moment(NamedTuple):
    """One step of the undo history: its label, the state after it, and any action that led there."""

    label: Text
    encounter: Encounter
    resolved: Resolved | None = None
    earlier: tuple[Resolved, ...] = ()
    """The actions that the same step carried out before `resolved`."""

    @property
    def actions(self) -> tuple[Resolved, ...]:
        return (*self.earlier, self.resolved) if self.resolved else ()


class History:
    def __init__(self, first: Moment) -> None:
        self.moments = [first]
        self.index = 0
        self._maps = [object()]

    @property
    def present(self) -> Moment:
        return self.moments[self.index]

    @property
    def map_key(self) -> object:
        """An object that identifies the present map, so that an undo or redo onto another can be detected."""
        return self._maps[self.index]

    def mark_new_map(self) -> None:
        """Notes that the present moment replaced or rescaled the map."""
        self._maps[self.index :] = [object()] * (len(self._maps) - self.index)

    def add(self, moment: Moment) -> None:
        """Appends a step and makes it the present, discarding whatever could have been redone."""
        self._maps = [*self._maps[: self.index + 1], self.map_key][-MOST_MOMENTS:]
        self.moments = [*self.moments[: self.index + 1], moment][-MOST_MOMENTS:]
        self.index = len(self.moments) - 1

    def join(self, label: Text) -> None:
        """Makes the present step and the one before it a single step."""
        last, previous = self.present, self.moments[self.index - 1]
        self.go_to(self.index - 2)
        self.add(last._replace(label=label, earlier=(*previous.actions, *last.earlier)))

    def go_to(self, index: int) -> None:
        self.index = max(0, min(len(self.moments) - 1, index))
