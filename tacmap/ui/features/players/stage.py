"""Joins the presenter, which decides what the players see, to their window and to Qt's timers."""

from typing import Literal

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QSize, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QImage, QScreen

from tacmap.files.store.scenes import unpack
from tacmap.geometry.hexes import Box, Hex
from tacmap.text import Text, t
from tacmap.ui.features.players.curtain_notice import curtain_notice
from tacmap.ui.features.players.window import PlayerWindow
from tacmap.ui.shell.language import language
from tacmap.ui.shell.platform_windows import pull_onto_the_screen
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.views.presenter import Follow, Presenter
from tacmap.views.shading import Shading

WindowState = Literal["closed", "live", "frozen", "curtain", "stalled"]
_PING_MS = 4000
_ANIMATION_MS = 1500
_AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1
"""Qt paints a window at the low priority."""


class Stage(QObject):
    """Opens the players' window, and keeps it showing what the presenter says.

    It belongs to the workspace, so the shared window stays open while the GM's is rebuilt.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.window: PlayerWindow | None = None
        self.presenter = Presenter(
            workspace.session, self._report_failure, lambda each: unpack(each, workspace.pictures)
        )
        self.is_behind = False
        """Whether the players' next frame is waiting for the GM's window to be painted, or for its own tiles."""
        self._was_live = False
        self._has_a_result = False
        """Whether the presenter has a result whose animation has not begun."""
        self._ping_timer = QTimer(self, singleShot=True, interval=_PING_MS)
        self._ping_timer.timeout.connect(self._end_ping)
        self._animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_ANIMATION_MS)
        self._animation.valueChanged.connect(self._animate)
        self.changed.connect(self._tell_the_presenter)
        self.changed.connect(workspace.circumstances_changed)
        workspace.changed.connect(self.refresh)
        workspace.fog_taken_off.connect(self._fog_taken_off)
        workspace.settings_changed.connect(self._present)
        workspace.reframed.connect(self._new_map)
        workspace.images.decoded.connect(self._decoded)

    @property
    def is_open(self) -> bool:
        return self.window is not None and self.window.isVisible()

    @property
    def state(self) -> WindowState:
        if self.window is None or not self.is_open:
            return "closed"
        if self.window.stalled:
            return "stalled"
        return "curtain" if self.window.showing.frame is None else "frozen" if self.presenter.held else "live"

    @property
    def language(self) -> str:
        chosen = self._workspace.settings.player_language
        return language() if chosen == "same" else chosen

    def _made(self) -> PlayerWindow:
        if self.window is None:
            self.window = PlayerWindow(self._workspace.images)
            self.window.changed.connect(self.changed)
            self.window.closed.connect(self._closed)
            self.destroyed.connect(self.window.deleteLater)
        return self.window

    def open(self, size: QSize | None = None, display: QScreen | None = None) -> None:
        """Shows the players' window, optionally at a size in the screen's own pixels or full screen on a display."""
        window = self._made()
        unasked = not self.is_open and self.presenter.needs_consent()
        self.presenter.curtain |= unasked
        self._catch_up(live=True)
        if display:
            window.setScreen(display)
            window.move(display.geometry().topLeft())
            window.setWindowState(Qt.WindowState.WindowFullScreen)  # `showFullScreen` would ask for the focus.
            window.setVisible(True)
        elif size:
            window.showNormal()
            window.resize(size / window.devicePixelRatioF())
            pull_onto_the_screen(window)
        else:
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
            window.show()
        self.changed.emit()
        if unasked:
            self.offer_to_lift()

    def offer_to_lift(self, news: Text | None = None) -> None:
        """Tells the GM that the curtain is drawn, and asks how much to show if the map has no fog."""
        self._workspace.noticed.emit(curtain_notice(self._workspace, self.presenter, self._lift_curtain, news))

    def _lift_curtain(self) -> None:
        if self.presenter.lift_curtain():
            self.refresh()
            self._present()
            if self._waits_for_set_up():
                text = t("players.until_set_up_ends", "They see the curtain until you leave Set-up, with U.")
                self._workspace.noticed.emit(Notice(text, stays=True, holds=self._waits_for_set_up))
        else:
            self.offer_to_lift()

    def _waits_for_set_up(self) -> bool:
        return self.state == "curtain" and self._workspace.setting_up and not self.presenter.curtain

    def _fog_taken_off(self) -> None:
        """Takes fog turned off by hand, as the players watch, for the GM's choice to show them everything."""
        if self.presenter.is_live:
            self.presenter.allow_whole_map()

    def close(self) -> None:
        if self.window:
            self.window.close()

    def _closed(self) -> None:
        self.presenter.forget_picture()
        self._present()

    def picture(self) -> QImage:
        """Returns an image of what the players see.

        With the window closed, it also tells of the actions that they missed.
        """
        window = self._made()
        self.presenter.note_a_copy()
        self._catch_up(live=self.is_open)
        picture = window.picture()
        if not self.is_open:
            self._closed()
        return picture

    def refresh(self) -> None:
        """Brings the players' window up to date with the encounter, unless it is frozen or curtained.

        If it was live and stays so, their frame is built once the GM's window has been painted, and until then they
        keep the picture that they have. Any other change, such as the curtain, is made at once.
        """
        self._tell_the_presenter()
        self.presenter.curtain_new_map()
        unasked = self.presenter.curtain_unfogged_map()
        self.presenter.tell_the_session()
        if self._was_live and self.presenter.is_live:
            if self.presenter.note_play(live=True):
                self._catch_up_later()
        elif self.is_open:
            self._catch_up(live=True)
        if unasked:
            self.offer_to_lift()

    def _catch_up_later(self) -> None:
        if not self.is_behind:
            self.is_behind = True
            QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), _AFTER_PAINTING)

    def customEvent(self, event: QEvent) -> None:
        """Builds the players' frame and shows it. If it needs many new tiles, it draws a few and comes back."""
        self.is_behind = False
        if self.window and self.is_open:
            self._has_a_result |= self.presenter.catch_up(live=True)
            if self.window.get_ready_for(self.presenter.showing()):
                self._catch_up(live=True)
            else:
                self._catch_up_later()

    def _catch_up(self, live: bool) -> None:
        if self.presenter.catch_up(live) or self._has_a_result:
            self._has_a_result = False
            self.presenter.animate(0)
            self._animation.stop()
            self._animation.start()
        self._present()

    def _present(self) -> None:
        showing, self._was_live = self.presenter.showing(), self.presenter.is_live
        if self.window:
            self.window.present(showing._replace(language=self.language))
        self.changed.emit()

    def follow_the_language(self) -> None:
        """Words the picture anew, once the GM's window has taken up another language."""
        self._present()

    def set_follow(self, follow: Follow) -> None:
        self.presenter.follow = follow
        self._present()

    def gm_looks_at(self, box: Box) -> None:
        if self.presenter.gm_looks_at(box, self._workspace.tokens):
            self._present()

    def toggle_freeze(self) -> None:
        self.presenter.frozen = not self.presenter.frozen
        self.refresh()

    def toggle_curtain(self) -> None:
        if self.presenter.curtain:
            self._lift_curtain()
        else:
            self.presenter.curtain = True
            self.refresh()
            self._present()

    def _new_map(self) -> None:
        self._workspace.session.history.mark_new_map()
        self.refresh()

    def _decoded(self) -> None:
        frame = self.window.showing.frame if self.window else None
        if self.window and frame:  # It may be any floor's picture.
            self.window.redraw()

    def _animate(self, progress: float) -> None:
        if self.presenter.animate(progress):
            self._present()

    def ping(self, at: Hex) -> None:
        """Marks a hex for a few seconds."""
        self.presenter.ping(at)
        self._ping_timer.start()
        self._present()

    def _end_ping(self) -> None:
        self.presenter.end_ping()
        self._present()

    def shade(self, shading: Shading | None) -> None:
        if self.presenter.shade(shading):
            self._present()

    def measure(self, span: tuple[Hex, Hex] | None) -> None:
        if self.presenter.measure(span):
            self._present()

    def _tell_the_presenter(self) -> None:
        self.presenter.is_open, self.presenter.setting_up = self.is_open, self._workspace.setting_up
        self.presenter.tell_the_session()

    def _report_failure(self, error: Exception) -> None:
        text = t("players.failed", "The players see the curtain: their view failed ({why}).", why=repr(error))
        self._workspace.noticed.emit(Notice(text, error=True))
