"""Runs long calculations, such as odds maps, in a worker thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import count
from threading import main_thread
from time import perf_counter

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from tacmap.play.odds.maps import Work

_QUIET_SECONDS = 0.1
# One thread: more would only fight the window for the interpreter, and the caches expect no more.
_WORKER = ThreadPoolExecutor(1, "odds")


class _Relay(QObject):
    """Carries calls back to the window's thread. It is never deleted, so the worker can always signal it."""

    called = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.called.connect(self._call)

    def _call(self, call: Callable[[], None]) -> None:
        call()


_relay = cache(_Relay)


class Background(QObject):
    """Runs one generator at a time in the worker thread. Starting another abandons the last at its next yield."""

    progressed = Signal(float)
    """Emits the share done, only for work that is taking long enough to notice."""
    done = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._numbers = count(1)
        self._latest = self._cancelled = 0

    def start(self, work: Work[object]) -> None:
        self._latest, self.busy = next(self._numbers), True
        _WORKER.submit(self._run, work, self._latest, _relay())

    def cancel(self) -> None:
        self._latest = self._cancelled = next(self._numbers)
        self.busy = False

    def _run(self, work: Work[object], number: int, relay: _Relay) -> None:
        told = perf_counter()
        try:
            while number == self._latest and isValid(self) and main_thread().is_alive():
                share = next(work)
                if perf_counter() - told > _QUIET_SECONDS:
                    told = perf_counter()
                    relay.called.emit(partial(self._tell, number, share))
        except StopIteration as stop:
            relay.called.emit(partial(self._deliver, number, stop.value))
        except Exception as error:
            relay.called.emit(partial(self._deliver, number, error))

    def _tell(self, number: int, share: float) -> None:
        if isValid(self) and number == self._latest:
            self.progressed.emit(share)

    def _deliver(self, number: int, result: object) -> None:
        """Emits the result, or raises the work's error, unless it was cancelled.

        Work that was finished but overtaken still counts, or nothing would show during a fast drag.
        """
        if isValid(self) and number > self._cancelled:
            self.busy = number != self._latest
            if isinstance(result, Exception):
                raise result
            self.done.emit(result)
