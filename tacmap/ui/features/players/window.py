"""The window that the GM shares. It has no menus, tooltips or dialogs, and acts on neither keys nor clicks."""

import logging
import math
from contextlib import suppress

from PySide6.QtCore import QEvent, Qt, QThread, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from tacmap.ui.map.images import Images
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.platform_windows import lists_only_focusable_windows
from tacmap.views.presenter import Showing

TITLE = "TacMap: Players"
"""The window's title. It is never translated or changed, since capture programs find a window by its title."""
_PATIENCE_MS = 2000
_SLICE_SECONDS = 0.02


class PlayerWindow(QWidget):
    changed = Signal()
    """Emitted when its picture changes, or when the system stops or resumes painting it."""
    closed = Signal()

    def __init__(self, images: Images) -> None:
        from tacmap.ui.features.players.screen import HEIGHT, WIDTH, Screen

        super().__init__(None, Qt.WindowType.Window)
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus, not lists_only_focusable_windows())
        self.showing = Showing()
        self.stalled = False
        """The system has stopped painting it, so a call shows an old picture."""
        self._images, self._screen = images, Screen(images)
        self._picture: QImage | None = None
        self._watch = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._watch.timeout.connect(self._stall)
        self.setWindowTitle(TITLE)
        self.setAccessibleName(TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(WIDTH // 4, HEIGHT // 4)
        self.resize(WIDTH, HEIGHT)

    def present(self, showing: Showing) -> None:
        if showing != self.showing:
            self.showing = showing
            self.redraw()

    def get_ready_for(self, showing: Showing) -> bool:
        """Draws a little of what it is about to show, and keeps its picture. Returns whether the rest will be quick."""
        # Without a running event loop there is no window to keep alive.
        seconds = _SLICE_SECONDS if QThread.currentThread().loopLevel() else math.inf
        with suppress(Exception):  # `picture` will meet the same fault, and draw the curtain.
            return self._screen.draw_tiles(showing, self.width(), self.height(), self.devicePixelRatioF(), seconds)
        return True

    def redraw(self) -> None:
        self._picture = None
        self.update(0, 0, 1, 1)  # Only a paint shows that the window has not stalled. `_update_changes` adds the rest.
        if self.isVisible() and not self._watch.isActive():
            self._watch.start()
        self.changed.emit()

    def picture(self) -> QImage:
        """Returns the window's cached image, drawing it if need be. If drawing fails, it is the curtain."""
        from tacmap.ui.features.players.screen import Screen

        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            size = (self.width(), self.height(), self.devicePixelRatioF())
            try:
                self._picture = self._screen.picture(self.showing, *size)
            except Exception:  # Half a picture might be the half without its fog.
                logging.getLogger(__name__).exception("The players' picture could not be drawn")
                self._screen, self.showing = Screen(self._images), Showing(language=self.showing.language)
                self._picture = self._screen.picture(self.showing, *size)
                QTimer.singleShot(0, self, self.changed.emit)
                QTimer.singleShot(0, self, self.update)
        return self._picture

    def _stall(self, stalled: bool = True) -> None:
        self._watch.stop()
        if stalled != self.stalled:
            self.stalled = stalled
            self.changed.emit()

    @guarded
    def _update_changes(self) -> None:
        """Draws the picture, and has Qt paint the parts of the window in which it is new."""
        self.picture()
        self.update(self._screen.take_changes())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:  # Qt is about to paint.
            self._update_changes()
        return super().event(event)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        picture = self.picture()
        if unpainted := self._screen.take_changes():  # The system asked for this paint, and it may not cover them.
            self.update(unpainted)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, picture)
        self._stall(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange and self.isMinimized():
            self._stall()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._stall(False)
        self.hide()
        self.closed.emit()
