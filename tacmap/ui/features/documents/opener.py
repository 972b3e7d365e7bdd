"""Reads a file or a scene in a thread, so that the window answers while a large one is opened."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from threading import Event, main_thread
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from tacmap.files.format.log import collector_paused
from tacmap.play.odds.maps import Work
from tacmap.play.state.encounter import Encounter
from tacmap.scene import GROUND
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tasks import finishes_soon, run_task
from tacmap.views.ahead import sight_and_light
from tacmap.views.gm import gm_frame

T = TypeVar("T")
_AT_ONCE_SECONDS = 0.08
_DIALOG_POLL_MS = 200


def first_sight(encounter: Encounter) -> Work[None]:
    """Works out who is seen, the fog and the lights, which the first picture will then find in their caches."""
    scene, active = encounter.scene, encounter.turn.active
    level = GROUND if active is None else scene.token(active).level
    with suppress(Exception):  # The window will meet the same fault and report it, with the encounter open.
        yield 0.3
        gm_frame(scene, active, level=level)
    yield from sight_and_light(scene, level)


class Opening(Generic[T]):
    """One thing being read. `share` is how much of it is done."""

    def __init__(self, name: str, work: Work[T], then: Callable[[T], object], opener: "Opener") -> None:
        self.name, self.then, self.share = name, then, 0.1
        self.abandoned = Event()
        self.task: Future[Any] = run_task("imports", partial(self._run, work), opener, opener.deliver)

    @collector_paused()  # It would delete Qt's objects on the wrong thread.
    def _run(self, work: Work[T]) -> object:
        try:
            while not self.abandoned.is_set() and main_thread().is_alive():
                self.share = next(work)
        except StopIteration as stop:
            return stop.value
        return None


class Opener(QObject):
    """Reads one thing at a time, and abandons it if another is asked for or opened. It outlives the window."""

    busy_changed = Signal()
    arriving = Signal()
    """The open encounter is about to be replaced, so whatever is half done in it must be entered or dropped."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.opening: Opening[Any] | None = None
        self.seconds_at_start: float | None = None
        """How long to wait before the event loop runs. None is until the work is done."""

    def start(self, name: str, work: Work[T], then: Callable[[T], object]) -> None:
        """Runs `work` in a thread, and gives its result to `then`. An InputError in either becomes a notice.

        Quick work is over at once, with no flash of a progress bar.
        """
        self.cancel()
        self.opening = Opening(name, work, then, self)
        finishes_soon(self.opening.task, _AT_ONCE_SECONDS, self.seconds_at_start)
        self.deliver()
        self.busy_changed.emit()

    def cancel(self) -> None:
        if self.opening:
            self.opening.abandoned.set()
            self.opening = None
            self.busy_changed.emit()

    def deliver(self) -> None:
        """Hands over what has been read. It waits for any dialog or menu, which is about the encounter that is open."""
        if not (opening := self.opening) or not opening.task.done():
            return
        if QApplication.activeModalWidget() or QApplication.activePopupWidget():
            QTimer.singleShot(_DIALOG_POLL_MS, self, self.deliver)
            return
        self.cancel()
        with self._workspace.reporting():
            result = opening.task.result()
            self.arriving.emit()
            opening.then(result)
