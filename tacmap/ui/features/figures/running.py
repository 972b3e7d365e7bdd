"""Carries out an action for each of several figures, one after another, as one undo step."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject

from tacmap.play.run.session import Session
from tacmap.play.state.history import History
from tacmap.rules.api.action import Action
from tacmap.text import Text, t
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tasks import call_soon


class Runner(QObject):
    """The program rolls at once. A roll that a player makes waits for the total, and the rest follow it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._session = workspace, workspace.session
        self._waiting: list[Action] = []
        self._held: Action | None = None
        """The action that waits in hand for a player's dice."""
        self._moment, self._done = self._session.history.present, 0
        workspace.changed.connect(self._changed)

    def run(self, actions: Sequence[Action]) -> None:
        """Raises InputError."""
        self._waiting, self._held, self._done = list(actions), None, 0
        self._go_on()

    def _go_on(self, resumed: bool = False) -> None:
        todo = len(self._waiting)
        self._session.in_one_go(partial(self._carry_out, resumed), lambda: 1 - len(self._waiting) / max(1, todo))

    def _carry_out(self, resumed: bool, session: Session) -> None:
        """Takes the waiting actions in turn, up to one that needs a player's dice."""
        if resumed:
            self._count(session.history)
        while self._waiting:
            action, self._moment = self._waiting.pop(0), session.history.present
            session.declare(action)
            question = session.question
            if not (question and question.side in session.scene.switches.own_dice):
                session.roll()
            if session.action:
                self._held = action
                return
            self._count(session.history)

    def _count(self, history: History) -> None:
        """Joins the step that was just made to those before it."""
        if history.present is self._moment:
            return
        self._done += 1
        if self._done > 1:
            history.join(self._label(history.present.label))

    def _label(self, last: Text) -> Text:
        return t("history.and_others", "{what}, and {n} more", what=last, n=self._done - 1)

    def _changed(self) -> None:
        session, held = self._session, self._held
        if held is None or _same(session.action, held):
            return
        self._held, present = None, session.history.present
        if present is not self._moment and present.resolved and _same(present.resolved.action, held):
            call_soon(self, self._resume)  # Once every listener has heard of this step.

    def _resume(self) -> None:
        with self._workspace.reporting():
            self._go_on(resumed=True)


def _same(one: Action | None, other: Action) -> bool:
    return one is not None and (one.actor, one.kind) == (other.actor, other.kind)
