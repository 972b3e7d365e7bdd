"""Keeps the window alive, and shows progress, while the session waits for slow work."""

import gc
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from functools import partial
from threading import current_thread, main_thread
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, QThread, Signal
from PySide6.QtGui import QWindow
from PySide6.QtWidgets import QProgressBar, QWidget

from tacmap.play.run.waiting import Share
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tasks import call_soon, holding_calls, start_task
from tacmap.ui.widgets.basic import MARGIN, column, label, named

T = TypeVar("T")
QUIET_SECONDS = 0.1
_FRAME_SECONDS = 0.04
_WIDTH = 260
_STEPS = 1000
_FRAMES_TO_HALF_WAY = 25


class Waiting(QObject):
    """The window's `Waiter`. It does work in the `rules` lane, and returns its result like a plain call.

    For the first 100 ms it only waits, so no event comes between a quick action and its result. After that the windows
    are painted and can be moved. Keys, clicks, timers, other tasks' results and closing wait their turn, in order.
    """

    progressed = Signal(float)
    ended = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._busy = False
        workspace.session.waiter = self.result_of

    def result_of(self, work: Callable[[], T], share: Share | None) -> T:
        if self._busy or current_thread() is not main_thread() or not QThread.currentThread().loopLevel():
            return work()  # There is no running window to keep alive, or this is part of the work that it waits for.
        self._busy, collecting = True, gc.isenabled()
        gc.disable()  # The collector would delete Qt's objects on the wrong thread.
        try:
            task: Future[T] = start_task("rules", partial(copy_context().run, work))
            if not wait([task], QUIET_SECONDS).done:
                self._stay_alive(task, share)
            return task.result()
        finally:
            self._busy = False
            if collecting:
                gc.enable()

    def _stay_alive(self, task: Future[T], share: Share | None) -> None:
        """Handles all events but input until the task ends. With no `share`, the bar fills ever more slowly."""
        application, frames = QCoreApplication.instance(), 0
        assert application
        application.installEventFilter(self)
        try:
            with holding_calls():
                while not task.done():
                    frames += 1
                    self.progressed.emit(share() if share else frames / (frames + _FRAMES_TO_HALF_WAY))
                    application.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
                    wait([task], _FRAME_SECONDS)
        finally:
            application.removeEventFilter(self)
            self.ended.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Holds back what could change the session. A timer whose event is dropped fires again."""
        if event.type() == QEvent.Type.Close and isinstance(watched, QWidget | QWindow):
            event.ignore()
            call_soon(watched, partial(_close, watched))
            return True
        if event.type() == QEvent.Type.Quit:
            event.ignore()
            call_soon(self, QCoreApplication.quit)
            return True
        if QEvent.Type.User.value <= event.type().value:
            call_soon(watched, partial(QCoreApplication.postEvent, watched, QEvent(event.type())))
            return True
        return event.type() == QEvent.Type.Timer


def _close(window: QWidget | QWindow) -> None:
    window.close()


class WaitingCard(QWidget):
    """The card over the map that shows the progress of slow work."""

    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        named(self, "card")
        self._view = view
        self.bar = QProgressBar(textVisible=False, maximum=_STEPS)
        self.bar.setAccessibleName(tr("loading.progress", "Progress"))
        self.setLayout(column(label(tr("waiting.title", "Working it out…"), "strong"), self.bar, gap=8, margin=MARGIN))
        self.hide()
        waiting = view.workspace.part(Waiting)
        waiting.progressed.connect(self._present)
        waiting.ended.connect(self.hide)

    def _present(self, share: float) -> None:
        self.bar.setValue(round(share * _STEPS))
        self.resize(_WIDTH, self.sizeHint().height())
        self.move((self._view.width() - _WIDTH) // 2, MARGIN)
        self.show()
        self.raise_()
