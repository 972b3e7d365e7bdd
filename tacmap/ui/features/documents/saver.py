"""Writes a `.tacmap` file in a thread, so that play goes on while a large one is packed and tested."""

from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from tacmap.files.store.saves import fingerprint, save
from tacmap.play.state.campaign import Campaign
from tacmap.play.state.encounter import Encounter
from tacmap.text import t
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.ui.tasks import finishes_soon, run_task

_AT_ONCE_SECONDS = 0.05


class Saving(NamedTuple):
    """A save in progress. `fingerprint` resolves when the file has been written."""

    path: Path
    encounter: Encounter
    campaign: Campaign
    fingerprint: Future[str]


class Saver(QObject):
    """Saves the encounter in a thread, one file at a time. It outlives the window."""

    saved = Signal(Saving)
    busy_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.saving: Saving | None = None

    def start(self, path: Path) -> bool:
        """Starts a save, and returns False if it has already failed.

        A quick one is over at once, with no flash of a progress bar.
        """
        self.finish()
        session, pictures = self._workspace.session, dict(self._workspace.pictures)
        encounter, campaign = session.encounter, session.campaign

        def write() -> str:
            save(path, encounter, pictures, campaign)
            return fingerprint(path)

        written = run_task("save", write, self, self._finish_if_done)
        self.saving = Saving(path, encounter, campaign, written)
        if finishes_soon(written, _AT_ONCE_SECONDS):
            return self.finish()
        self.busy_changed.emit()
        return True

    def _finish_if_done(self) -> None:
        if self.saving and self.saving.fingerprint.done():
            self._collect(self.saving)

    def finish(self) -> bool:
        """Waits for the save in hand, and any that follows on from it. False if the last one failed."""
        sound = True
        while self.saving:
            sound = self._collect(self.saving)
        return sound

    def _collect(self, saving: Saving) -> bool:
        self.saving = None
        try:
            with self._workspace.reporting():
                saving.fingerprint.result()
                self.saved.emit(saving)
                self._workspace.noticed.emit(Notice(t("file.saved", "Saved {name}.", name=saving.path.name)))
                return True
            return False
        finally:
            self.busy_changed.emit()
