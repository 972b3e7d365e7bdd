"""The gate between the GM's encounter and the players' window: it decides what is shown, and when."""

import logging
from typing import Literal

from PySide6.QtCore import QObject, QSize, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QImage, QScreen

from tacmap.geometry.hexes import Box, Hex
from tacmap.play.knowledge.audience import is_seen
from tacmap.play.state.history import History
from tacmap.text import t
from tacmap.ui.features.players.screen import Showing
from tacmap.ui.features.players.window import PlayerWindow
from tacmap.ui.shell.language import language
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.views.framing import round_the_figures
from tacmap.views.players import PlayerFrame, known_extent, last_shapes, player_frame
from tacmap.views.shading import Shading

Follow = Literal["figures", "all", "gm", "active", "stay"]
WindowState = Literal["closed", "live", "frozen", "curtain", "stalled"]
_PING_MS = 4000
_ANIMATION_MS = 600
_ROUND_ACTIVE_YD = (14, 10)


class Stage(QObject):
    """Controls the players' window: its frame, camera, freeze, curtain and pings.

    It belongs to the workspace, so the shared window stays open while the GM's is rebuilt.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.window: PlayerWindow | None = None
        self.frozen = self.curtain = False
        self.follow: Follow = "figures"
        self.pinged: Hex | None = None
        self._showing = Showing()
        self._built_from: tuple[object, object] = (None, None)
        self._gm_box: Box | None = None
        self._map_key = workspace.session.history.map_key
        self._copied_from: History | None = None
        self._ping_is_public = False
        self._ping_timer = QTimer(self, singleShot=True, interval=_PING_MS)
        self._ping_timer.timeout.connect(self._end_ping)
        self._animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_ANIMATION_MS)
        self._animation.valueChanged.connect(self._animate)
        self.changed.connect(self._tell_the_session)
        workspace.changed.connect(self.refresh)
        workspace.settings_changed.connect(self._present)
        workspace.reframed.connect(self._new_map)
        workspace.images.decoded.connect(self._decoded)

    @staticmethod
    def of(workspace: Workspace) -> "Stage":
        """Returns the workspace's stage, creating it on first use."""
        return workspace.findChild(Stage) or Stage(workspace)

    @property
    def is_open(self) -> bool:
        return self.window is not None and self.window.isVisible()

    @property
    def held(self) -> bool:
        """Whether the picture is frozen, by the GM or by Set-up mode."""
        return self.frozen or self._workspace.setting_up

    @property
    def follows_play(self) -> bool:
        """Whether the picture keeps up with play, being neither frozen nor curtained.

        Behind the curtain the last picture is kept, since lifting it while frozen must show nothing new.
        """
        return not (self.held or self.curtain)

    @property
    def is_live(self) -> bool:
        """Whether the window is open and showing play as it happens."""
        return self.is_open and self.follows_play and self._showing.frame is not None

    @property
    def state(self) -> WindowState:
        if self.window is None or not self.is_open:
            return "closed"
        if self.window.stalled:
            return "stalled"
        return "curtain" if self.window.showing.frame is None else "frozen" if self.held else "live"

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
        self._catch_up(live=True)
        if display:
            window.setScreen(display)
            window.move(display.geometry().topLeft())
            window.setWindowState(Qt.WindowState.WindowFullScreen)  # `showFullScreen` would ask for the focus.
            window.setVisible(True)
        elif size:
            window.showNormal()
            window.resize(size / window.devicePixelRatioF())
        else:
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
            window.show()
        self.changed.emit()

    def close(self) -> None:
        if self.window:
            self.window.close()

    def _closed(self) -> None:
        self._showing, self._built_from = Showing(), (None, None)
        self._present()

    def picture(self) -> QImage:
        """Returns an image of what the players see.

        With the window closed, it also tells of the actions that they missed.
        """
        window = self._made()
        self.note_a_copy()
        self._catch_up(live=self.is_open)
        picture = window.picture()
        if not self.is_open:
            self._closed()
        return picture

    def note_a_copy(self) -> None:
        """Records that a picture or log was copied with the window closed, so that figures' letters stay fixed.

        Players who are sent copies in place of the window rely on the letters in them.
        """
        if not self.is_open:
            self._copied_from = self._workspace.session.history
            self._tell_the_session()

    def _tell_the_session(self) -> None:
        session = self._workspace.session
        by_copies = self._copied_from is session.history and not self.is_open and self.follows_play
        session.explores = not self._workspace.setting_up
        session.watched, session.fixes_letters = self.is_live, self.is_live or by_copies

    def refresh(self) -> None:
        """Brings the players' window up to date with the encounter, unless it is frozen or curtained."""
        self._curtain_another_map()
        self._tell_the_session()
        if self.is_open:
            self._catch_up(live=True)

    def _curtain_another_map(self) -> None:
        """Draws the curtain when the map changes, since a new map may not have its fog yet.

        A frozen picture stays, and the curtain falls when it is let go.
        """
        key = self._workspace.session.history.map_key
        if key is not self._map_key and not self.held:
            self._map_key = key
            if self.is_open:
                self.curtain = True
                self._showing, self._built_from, self._ping_is_public = Showing(), (None, None), False

    def _catch_up(self, live: bool) -> None:
        """Rebuilds the players' frame if play has moved on, and presents it.

        It uses only the committed encounter and the declared action, never a drag in progress.
        """
        session = self._workspace.session
        moment, before = session.history.present, self._built_from
        if self.follows_play and not (moment is before[0] and session.action is before[1]):
            self._built_from = (moment, session.action)
            frame, old = self._frame(live), self._showing.frame
            self._showing = self._showing._replace(frame=frame, ruler=None)
            if frame and old and moment is not before[0] and moment.resolved and frame.map.shapes != old.map.shapes:
                self._animation.stop()
                self._animation.start()
        self._present()

    def _frame(self, live: bool) -> PlayerFrame | None:
        session = self._workspace.session
        try:
            return player_frame(session.encounter, last_shapes(session.history, live), live)
        except Exception as error:  # Whatever went wrong, the curtain gives nothing away.
            logging.getLogger(__name__).exception("The players' frame could not be built")
            text = t("players.failed", "The players see the curtain: their view failed ({why}).", why=repr(error))
            self._workspace.noticed.emit(Notice(text, error=True))
            return None

    def _present(self) -> None:
        if self.follows_play:
            self._showing = self._showing._replace(box=self._box(), ping=self._public_ping)
        if self.window:
            showing = Showing() if self.curtain else self._showing
            self.window.present(showing._replace(language=self.language))
        self.changed.emit()

    def _box(self) -> Box | None:
        frame, box = self._showing.frame, self._showing.box
        if self.follow == "all" or frame is None:
            return None
        if self.follow == "gm":
            return self._gm_box or box
        if self.follow == "figures":
            pointed = (*(self._showing.ruler or ()), *([self._public_ping] if self._public_ping else ()))
            return round_the_figures(frame, box, map(frame.map.backdrop.grid.centre, pointed))
        active = next((token.at for token in frame.map.tokens if token.active), None)
        if self.follow == "active" and active:
            (x, y), (across, down) = active, _ROUND_ACTIVE_YD
            return x - across, y - down, x + across, y + down
        return box or known_extent(frame)

    def set_follow(self, follow: Follow) -> None:
        self.follow = follow
        self._present()

    def gm_looks_at(self, box: Box) -> None:
        """Points the players' camera at the GM's view, if it is set to follow that.

        It does not while the GM is busy with an unseen figure, since the camera would point it out.
        """
        workspace, scene = self._workspace, self._workspace.scene
        busy_with = (*workspace.tokens, scene.find(workspace.session.encounter.turn.active))
        if self.follow == "gm" and all(is_seen(scene, token) for token in busy_with if token):
            self._gm_box = box
            self._present()

    def toggle_freeze(self) -> None:
        self.frozen = not self.frozen
        self.refresh()

    def toggle_curtain(self) -> None:
        self.curtain = not self.curtain
        self.refresh()
        self._present()

    def _new_map(self) -> None:
        self._workspace.session.history.mark_new_map()
        self.refresh()

    def _decoded(self) -> None:
        frame = self.window.showing.frame if self.window else None
        if self.window and frame and frame.map.backdrop.picture == self._workspace.scene.picture:
            self.window.redraw()

    def _animate(self, progress: float) -> None:
        self._showing = self._showing._replace(progress=progress)
        self._present()

    @property
    def _public_ping(self) -> Hex | None:
        return self.pinged if self._ping_is_public else None

    def ping(self, at: Hex) -> None:
        """Marks a hex for a few seconds. A ping made behind the curtain or a frozen picture stays with the GM."""
        self.pinged, self._ping_is_public = at, self.follows_play
        self._ping_timer.start()
        self._present()

    def _end_ping(self) -> None:
        self.pinged = None
        self._showing = self._showing._replace(ping=None)
        self._present()

    @property
    def frame(self) -> PlayerFrame | None:
        return self._showing.frame

    def shade(self, shading: Shading | None) -> None:
        """Sets or clears the players' odds map, which must have been worked out from their own frame."""
        if shading is not self._showing.shading and self.follows_play:
            self._showing = self._showing._replace(shading=shading)
            self._present()

    def measure(self, span: tuple[Hex, Hex] | None) -> None:
        """Sets or clears the players' ruler. One that ends in the fog or on an unseen figure stays with the GM."""
        scene, frame = self._workspace.scene, self._showing.frame
        if span and frame:
            ends = [scene.grid.centre(at) for at in span]
            on_unseen = any(not is_seen(scene, token) for at in span for token in scene.tokens_at(at))
            span = None if on_unseen or (frame.fog and not frame.fog.knows(ends).all()) else span
        if span != self._showing.ruler and self.follows_play:
            self._showing = self._showing._replace(ruler=span)
            self._present()
