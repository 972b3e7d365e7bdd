"""Writes the open encounter to the autosave folder soon after each change, in a thread of its own."""

from concurrent.futures import Future
from datetime import UTC, datetime
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from tacmap.files.io.reports import write_report
from tacmap.files.store.autosaves import Autosaves, Snapshot
from tacmap.files.store.versions import Version
from tacmap.schema import InputError
from tacmap.text import Text, t, verbatim
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tasks import run_task

_DELAY_MS = 250
"""The wait before writing. It lets the action be painted first, and gathers a run of key presses into one version."""
_FIRST_RETRY_MS, _SLOWEST_RETRY_MS = 1_000, 30_000
"""The wait doubles after each failure, since a large encounter takes a while to pack."""


class Autosaver(QObject):
    status_changed = Signal()
    """Autosave has begun to fail, or works again."""

    def __init__(self, workspace: Workspace, store: Autosaves) -> None:
        super().__init__(workspace)
        self.store, self._pictures = store, workspace.pictures
        self.fault: Text | None = None
        self.latest: Version | None = None
        self._waiting: Snapshot | None = None
        self._failed: Snapshot | None = None
        self._writing: tuple[Snapshot, Future[Version]] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._start)
        self._retry_timer = QTimer(self, singleShot=True)
        self._retry_timer.timeout.connect(self._retry)
        self._retry_ms = _FIRST_RETRY_MS

    @property
    def idle(self) -> bool:
        """Whether no snapshot is queued or being written."""
        return self._waiting is None and self._writing is None

    def offer(self, snapshot: Snapshot) -> None:
        """Queues a snapshot to be written soon, replacing any that is still waiting."""
        self._waiting, self._failed = snapshot, None
        self._retry_timer.stop()
        if not self._timer.isActive():
            self._timer.start()

    def flush(self) -> bool:
        """Waits until the last state offered is on disk, and says whether it is."""
        self._timer.stop()
        self._collect()
        self._retry()
        self._collect()
        return self._failed is None

    def _retry(self) -> None:
        """Writes the newest state that is not on disk, if there is one."""
        self._retry_timer.stop()
        self._waiting = self._waiting or self._failed
        self._start()

    def _start(self) -> None:
        if self._waiting and not self._writing:
            task = run_task("autosave", partial(self._write, self._waiting), self, self._collect_if_done)
            self._writing, self._waiting = (self._waiting, task), None

    def _write(self, snapshot: Snapshot) -> Version:
        try:
            return self.store.write(snapshot, self._pictures)
        finally:
            self.store.thin(datetime.now(UTC))

    def _collect_if_done(self) -> None:
        if self._writing and self._writing[1].done():
            self._collect()
            if not self._timer.isActive():
                self._start()

    def _collect(self) -> None:
        if self._writing is None:
            return
        (snapshot, written), self._writing = self._writing, None
        error, failing = written.exception(), self.fault is not None
        if error is None:
            self.latest, self._failed, self.fault = written.result(), None, None
        elif isinstance(error, InputError):
            self._failed, self.fault = snapshot, error.text
        elif snapshot is not self._failed:  # A retry that fails again needs no second report.
            report = write_report(error)
            self._failed = snapshot
            self.fault = (
                t("error.logged", "The details are in {file}.", file=str(report.file))
                if report.file
                else verbatim(repr(error))
            )
        if error is None:
            self._retry_ms = _FIRST_RETRY_MS
        elif self._waiting is None:
            self._retry_timer.start(self._retry_ms)
            self._retry_ms = min(2 * self._retry_ms, _SLOWEST_RETRY_MS)
        if failing != (self.fault is not None):
            self.status_changed.emit()
