"""Brings the players' window back, behind the curtain, after a run that died with it open."""

from contextlib import suppress

from PySide6.QtCore import QCoreApplication, QLockFile, QObject, Qt, QTimer

from tacmap.files.store.settings import home
from tacmap.text import t
from tacmap.ui.features.documents.opener import Opener
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Workspace

MARK = "players-window.lock"
_BACK = t("sharing.reopened", "The players' window is open again. Share it anew in your call.")


class OpenMark(QObject):
    """Holds a lock file while the players' window is open. One that no running copy holds was left by a crash."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._stage, self._path, self._was_open = workspace.part(Stage), home() / MARK, False
        self._lock = QLockFile(str(self._path))
        self._lock.setStaleLockTime(0)  # Only its holder's death makes it stale.
        self._stage.changed.connect(self._follow)
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self.let_go)

    def take_over(self) -> bool:
        """Takes a mark that a dead run left, and returns whether there was one."""
        return not self._was_open and self._path.exists() and self._lock.tryLock(0)

    def _follow(self) -> None:
        if self._stage.is_open == self._was_open:
            return
        self._was_open = self._stage.is_open
        if not self._was_open:
            self.let_go()
        elif not self._lock.isLocked():
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)

    def let_go(self) -> None:
        self._lock.unlock()


class Reopener(QObject):
    """Looks for a dead run's mark, once the encounter that TacMap starts with has been read."""

    def __init__(self, gm: MainWindow) -> None:
        super().__init__(gm)
        self._gm, self._mark = gm, gm.workspace.part(OpenMark)
        QTimer.singleShot(0, self, self._look)

    def _look(self) -> None:
        opener = self._gm.workspace.part(Opener)
        if opener.opening:
            opener.busy_changed.connect(self._look_soon, Qt.ConnectionType.SingleShotConnection)
        elif self._mark.take_over():
            self._reopen()

    def _look_soon(self) -> None:
        QTimer.singleShot(0, self, self._look)

    def _reopen(self) -> None:
        """Opens the window. A warning or a question about the recovered encounter comes before the news of it."""
        workspace, earlier = self._gm.workspace, self._gm.notices.notice
        stage = workspace.part(Stage)
        stage.presenter.curtain = True
        stage.open()
        self._gm.raise_()
        self._gm.activateWindow()
        if earlier and (earlier.error or earlier.buttons):
            workspace.noticed.emit(earlier)
        else:
            stage.offer_to_lift(_BACK)
