"""Keeps the players' window on the screen and painted, on each system."""

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.players.window import PlayerWindow
from tacmap.ui.shell import platform_windows as system
from tacmap.ui.shell.main_window import MainWindow

_MODIFIER_KEYS = (Qt.Key.Key_Control, Qt.Key.Key_Shift, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Meta)

_PLACE = "players_window"
_SETTLE_MS = 500


class Keeper(QObject):
    """Places the players' window when it opens, and raises it when it has a new picture that it cannot paint."""

    def __init__(self, gm: MainWindow, stage: Stage) -> None:
        super().__init__(gm)
        self._gm, self._stage = gm, stage
        self._shared: PlayerWindow | None = None
        self._painted = stage.is_open
        """Whether it has been painted since it was opened or raised. Until then, raising it is of no use."""
        self._return_to_the_gm = False
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._remember_place)
        stage.changed.connect(self._adopt)
        self._adopt()

    def _adopt(self) -> None:
        if self._shared is None and (shared := self._stage.window):
            self._shared = shared
            shared.installEventFilter(self)
            shared.changed.connect(self._raise_if_covered)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(watched, PlayerWindow):
            return False
        if event.type() == QEvent.Type.Show and not event.spontaneous():
            self._painted = False
            self._return_to_the_gm = system.lists_only_focusable_windows() and self._gm.isActiveWindow()
            self._place(watched)
        elif event.type() in (QEvent.Type.Move, QEvent.Type.Resize) and watched.isVisible():
            self._settling.start()
        elif event.type() == QEvent.Type.Close:
            self._remember_place()
        elif event.type() == QEvent.Type.Paint:
            self._painted = True
            if self._return_to_the_gm:
                self._return_to_the_gm = False
                QTimer.singleShot(0, self, self._bring_the_gm_back)
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            self._pass_on(event)
        return False

    def _remember_place(self) -> None:
        """Keeps the window's place and size for the next run."""
        workspace = self._gm.workspace
        if self._shared and self._shared.isVisible() and not self._shared.isFullScreen():
            state = bytes(self._shared.saveGeometry().toBase64().data()).decode()
            workspace.configure(layout={**workspace.settings.layout, _PLACE: state})

    def _place(self, shared: PlayerWindow) -> None:
        if shared.isFullScreen():
            return
        kept = QByteArray.fromBase64(self._gm.workspace.settings.layout.get(_PLACE, "").encode())
        placed = shared.testAttribute(Qt.WidgetAttribute.WA_Moved) or shared.restoreGeometry(kept)
        if not placed and (room := system.room_for(self._gm)):
            shared.setGeometry(system.fitted(shared.size(), room))
        if system.covered_windows_stop():
            self._leave_a_strip(shared)

    def _leave_a_strip(self, shared: PlayerWindow) -> None:
        """Moves the players' window out from under the GM's, and narrows the GM's if it fills the screen."""
        gm, room = self._gm, system.room_for(shared)
        if not room or shared.isFullScreen() or gm.isFullScreen():
            return
        if system.peeks_out(shared.frameGeometry(), gm.frameGeometry(), room):
            return
        corner, narrower = system.with_a_strip(shared.frameGeometry(), gm.frameGeometry(), room)
        shared.move(corner)
        if narrower:
            inside = gm.geometry().adjusted(0, 0, -narrower, 0)
            gm.setWindowState(gm.windowState() & ~Qt.WindowState.WindowMaximized)
            gm.setGeometry(inside)

    def _raise_if_covered(self) -> None:
        shared = self._shared
        if not shared or not system.covered_windows_stop() or not shared.isVisible() or shared.isMinimized():
            return
        if self._gm.isFullScreen() and self._gm.screen() is shared.screen():
            return  # Raising would take the GM to another desktop. The warning that it is stuck says what to do.
        if not shared.windowHandle().isExposed() and (self._painted or shared.stalled):
            self._painted, self._return_to_the_gm = False, self._gm.isActiveWindow()
            self._leave_a_strip(shared)
            shared.raise_()

    def _bring_the_gm_back(self) -> None:
        self._gm.raise_()
        self._gm.activateWindow()

    def _pass_on(self, event: QKeyEvent) -> None:
        """Hands a key, and the keyboard, to the GM's window. After a click in the players', B must still work."""
        if event.key() in _MODIFIER_KEYS:
            return
        self._bring_the_gm_back()
        field, pressed = self._gm.focusWidget() or self._gm, QKeySequence(event.keyCombination())
        claim = QKeyEvent(QEvent.Type.ShortcutOverride, event.key(), event.modifiers(), event.text())
        claim.ignore()
        QApplication.sendEvent(field, claim)
        commands = [action for _, action in self._gm.commands.actions if pressed in action.shortcuts()]
        if commands and not claim.isAccepted():
            commands[0].trigger()
        else:
            QApplication.sendEvent(field, QKeyEvent(QEvent.Type.KeyPress, event.key(), event.modifiers(), event.text()))
