"""The one way to run work off the window's thread.

Each lane is one thread, so its tasks finish in order and a slow import never holds up an autosave. A task may read
immutable state and the locked caches. It touches no widget: its result comes back through `then`.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import count
from threading import main_thread
from time import perf_counter
from typing import Literal, TypeVar, get_args

from PySide6.QtCore import QObject, Qt, QThread, Signal
from shiboken6 import isValid

from tacmap.play.odds.maps import Work

_QUIET_SECONDS = 0.1
_ABANDONED = object()
Lane = Literal["rules", "odds", "save", "autosave", "imports", "pictures"]
T = TypeVar("T")
_LANES = {lane: ThreadPoolExecutor(1, lane) for lane in get_args(Lane)}


class _Relay(QObject):
    """Carries calls back to the window's thread. It is never deleted, so the worker can always signal it."""

    called = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.held: list[Callable[[], None]] | None = None
        self.called.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, call: Callable[[], None]) -> None:
        if self.held is None:
            call()
        else:
            self.held.append(call)

    def call(self, owner: QObject, call: Callable[[], None]) -> None:
        """Has the window's thread make a call, if its owner still exists by then. Any thread may use it."""
        with suppress(RuntimeError):  # The program may have closed meanwhile.
            self.called.emit(lambda: call() if isValid(owner) else None)


_relay = cache(_Relay)


def call_soon(owner: QObject, call: Callable[[], None]) -> None:
    """Makes a call once the present event has been handled, and never within `holding_calls`."""
    _relay().call(owner, call)


@contextmanager
def holding_calls() -> Iterator[None]:
    """Puts off what tasks call back, and `call_soon`, until after the block."""
    relay = _relay()
    held = relay.held = []
    try:
        yield
    finally:
        relay.held = None
        for call in held:
            relay.called.emit(call)


def run_task(lane: Lane, work: Callable[[], T], owner: QObject, then: Callable[[], None]) -> Future[T]:
    """Starts work in a lane. Call it from the window's thread.

    When the work has returned or raised, `then` is called on the window's thread, unless `owner` has been deleted.
    """
    when_done(task := start_task(lane, work), owner, then)
    return task


def when_done(task: Future[T], owner: QObject, then: Callable[[], None]) -> None:
    """Calls `then` once a task has returned or raised, as `run_task` does. Call it from the window's thread."""
    relay = _relay()
    task.add_done_callback(lambda _: relay.call(owner, then))


def start_task(lane: Lane, work: Callable[[], T]) -> Future[T]:
    """Starts work in a lane, with no call back. Any thread may use it."""
    return _LANES[lane].submit(work)


def finishes_soon(task: Future[T], seconds: float, seconds_at_start: float | None = None) -> bool:
    """Waits a moment for a task, so that a quick one shows no flash of a progress bar. Returns whether it is done.

    Before the event loop runs there is nothing to freeze, so it waits for `seconds_at_start`: None is without limit.
    """
    return bool(wait([task], seconds if QThread.currentThread().loopLevel() else seconds_at_start).done)


class Background(QObject):
    """Runs one generator at a time in the odds lane. Starting another abandons the last at its next yield."""

    progressed = Signal(float)
    """Emits the share done, only for work that is taking long enough to notice."""
    done = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._numbers = count(1)
        self._latest = self._cancelled = 0

    def start(self, work: Work[object]) -> None:
        number = self._latest = next(self._numbers)
        self.busy = True
        task: Future[object] = run_task(
            "odds", partial(self._run, work, number, _relay()), self, lambda: self._deliver(number, task)
        )

    def cancel(self) -> None:
        self._latest = self._cancelled = next(self._numbers)
        self.busy = False

    def _tell(self, number: int, share: float) -> None:
        if number == self._latest:
            self.progressed.emit(share)

    def _run(self, work: Work[object], number: int, relay: _Relay) -> object:
        told = perf_counter()
        try:
            while number == self._latest and isValid(self) and main_thread().is_alive():
                share = next(work)
                if perf_counter() - told > _QUIET_SECONDS:
                    told = perf_counter()
                    relay.call(self, partial(self._tell, number, share))
        except StopIteration as stop:
            return stop.value
        return _ABANDONED

    def _deliver(self, number: int, task: Future[object]) -> None:
        """Emits the result, or raises the work's error, unless it was cancelled.

        Work that was finished but overtaken still counts, or nothing would show during a fast drag.
        """
        if number > self._cancelled:
            self.busy = self.busy and number != self._latest
            if (result := task.result()) is not _ABANDONED:
                self.done.emit(result)
