"""Catches unexpected errors, so that the fight goes on and the GM has something to report."""

import faulthandler
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from PySide6.QtCore import QObject, Qt, QUrl, Signal, qVersion
from PySide6.QtGui import QDesktopServices, QGuiApplication

from tacmap.files.io.reports import Report, report_folder, write_report
from tacmap.play.run.session import Session
from tacmap.schema import InputError
from tacmap.text import t
from tacmap.ui.shell.workspace import Notice, Workspace

_STEPS_REPORTED = 20


class ErrorCatcher(QObject):
    """Turns uncaught exceptions into bug reports and notices."""

    happened = Signal()
    _caught = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.reports: dict[str, Report] = {}
        """One for each place in the code that has failed."""
        self._told: dict[str, object] = {}
        # Queued, since the error may come from a thread or from the middle of painting.
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Routes uncaught exceptions from every thread here, and logs hard crashes, while the block runs."""
        hooks = sys.excepthook, threading.excepthook
        sys.excepthook = lambda _kind, error, _trace: self._caught.emit(error)
        threading.excepthook = lambda failure: self._caught.emit(failure.exc_value)
        try:
            with _logging_hard_crashes():
                yield
        finally:
            sys.excepthook, threading.excepthook = hooks

    def attempt(self, work: Callable[[], object]) -> None:
        """Runs `work` and reports any exception.

        It is for work done before the event loop runs, where an error would end the program.
        """
        try:
            work()
        except Exception as error:
            self._caught.emit(error)

    def _tell(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self._workspace.noticed.emit(Notice(error.text, error=True))
            return
        place = "".join(traceback.format_tb(error.__traceback__)[-3:])
        if place not in self.reports:
            self.reports[place] = write_report(error, self._facts())
            if sys.stderr:
                print(self.reports[place].text, file=sys.stderr)
        session = self._workspace.session
        if session.pending:  # The action in hand may be what failed.
            self._drop_action_if_broken()
        # Showing the notice repaints the map, so a fault in painting is told only once for each step.
        if self._told.get(place) is not session.history.present:
            self._told[place] = session.history.present
            self.happened.emit()
            self._workspace.noticed.emit(_notice(self.reports[place]))

    def _drop_action_if_broken(self) -> None:
        session = self._workspace.session
        try:
            trial = Session(session.encounter)
            if trial.action:
                trial.plan_of(trial.action)
        except Exception:
            session.cancel()

    def _facts(self) -> list[str]:
        """Returns lines for a bug report: versions, kinds of step and counts, with no names or statistics."""
        session = self._workspace.session
        scene, history = session.scene, session.history
        steps = [moment.label.id for moment in history.moments[: history.index + 1][-_STEPS_REPORTED:]]
        return [
            f"Qt {qVersion()} on {QGuiApplication.platformName()}",
            f"Encounter: {scene.system}, {len(scene.tokens)} tokens, {len(scene.cover)} cover, "
            f"fog {scene.knowledge.fog}",
            f"Last steps: {', '.join(steps)}",
            f"In hand: {session.action.kind if session.action else 'nothing'}",
        ]


def _notice(report: Report) -> Notice:
    copy = (t("error.copy", "Copy the bug report"), partial(QGuiApplication.clipboard().setText, report.text))
    text = t("error.unexpected", "Something went wrong in TacMap. Your encounter is still here.")
    advice = t("error.advice", "Check that your last step took effect. Ctrl+Z takes it back.")
    if report.file is None:
        return Notice(text, (advice,), error=True, buttons=(copy,))
    folder = QUrl.fromLocalFile(str(report.file.parent))
    show = (t("error.folder", "Show the folder"), partial(QDesktopServices.openUrl, folder))
    where = t("error.logged", "The details are in {file}.", file=str(report.file))
    return Notice(text, (advice, where), error=True, buttons=(copy, show))


@contextmanager
def _logging_hard_crashes() -> Iterator[None]:
    """Sends faulthandler's output to crashes.log.

    A crash inside Qt ends Python at once, and only a file that is already open can record it.
    """
    with ExitStack() as stack:
        if not faulthandler.is_enabled():
            with suppress(OSError):
                report_folder().mkdir(parents=True, exist_ok=True)
                faulthandler.enable(stack.enter_context((report_folder() / "crashes.log").open("a")))
                stack.callback(faulthandler.disable)
        yield
