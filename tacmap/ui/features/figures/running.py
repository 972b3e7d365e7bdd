"""Carries out an action for each of several figures, one after another, as one undo step."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer

from tacmap.rules.api.action import Action
from tacmap.text import Text, t
from tacmap.ui.shell.workspace import Workspace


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

    def _go_on(self) -> None:
        session = self._session
        while self._waiting:
            action, self._moment = self._waiting.pop(0), session.history.present
            session.declare(action)
            question = session.question
            if not (question and question.side in session.scene.switches.own_dice):
                session.roll()
            if session.action:
                self._held = action
                return
            self._count()

    def _count(self) -> None:
        """Joins the step that was just made to those before it."""
        history = self._session.history
        if history.present is self._moment:
            return
        self._done += 1
        if self._done > 1:
            history.join(self._label(history.present.label))
            self._session.cancel()  # Tells the panels.

    def _label(self, last: Text) -> Text:
        return t("history.and_others", "{what}, and {n} more", what=last, n=self._done - 1)

    def _changed(self) -> None:
        session, held = self._session, self._held
        if held is None or _same(session.action, held):
            return
        self._held, present = None, session.history.present
        if present is not self._moment and present.resolved and _same(present.resolved.action, held):
            QTimer.singleShot(0, self, self._resume)  # Once every listener has heard of this step.

    def _resume(self) -> None:
        with self._workspace.reporting():
            self._count()
            self._go_on()


def _same(one: Action | None, other: Action) -> bool:
    return one is not None and (one.actor, one.kind) == (other.actor, other.kind)
