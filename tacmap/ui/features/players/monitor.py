"""What the GM sees of the players' window: its state, a live thumbnail, and its marks on the GM's own map."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tacmap.text import Text, t
from tacmap.ui.features.players.marks import paint_ping
from tacmap.ui.features.players.stage import Stage, WindowState
from tacmap.ui.features.players.veil import Veil
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import pen
from tacmap.ui.map.ground_picture import Coat
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import icon, theme
from tacmap.ui.shell.workspace import Notice
from tacmap.ui.tools.ruler import RulerTool
from tacmap.ui.widgets.basic import button, label, tip
from tacmap.views.places import hex_names

_STATES: dict[WindowState, tuple[Text, str, str]] = {
    "closed": (t("players.closed", "Players: off"), "screen", "dim"),
    "live": (t("players.live", "Players: live"), "screen", "safe"),
    "frozen": (t("players.frozen", "Players: frozen"), "freeze", "info"),
    "curtain": (t("players.curtained", "Players: curtain"), "curtain", "warning"),
    "stalled": (t("players.stalled", "Players: stuck"), "warning", "danger"),
}
"""The label, icon and colour for each state of the players' window."""
_WAITING = t("players.waiting", "Players: waiting")
"""In place of "frozen" when the picture will go live by itself, after Set-up or another scene."""
_STALLED = Notice(
    t("players.stalled_notice", "The system has stopped drawing the players' window."),
    (t("players.stalled_advice", "They may see an old picture. Restore the window, or leave a corner of it showing."),),
    error=True,
)
_THUMBNAIL_WIDTH, _THUMBNAIL_HEIGHT = 176, 99


class Thumbnail(QWidget):
    """A small live copy of the players' window in a corner of the GM's map. The pointer goes through it."""

    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent)
        self._stage = stage
        self._small = (0, QImage())
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(tr("players.thumbnail", "Thumbnail of the players' view"))
        self.setFixedSize(_THUMBNAIL_WIDTH, _THUMBNAIL_HEIGHT)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if self._stage.window is None:
            return
        picture = self._stage.window.picture()
        if picture.cacheKey() != self._small[0]:
            size, smooth = self.size() * self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
            self._small = picture.cacheKey(), picture.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, smooth)
        with QPainter(self) as painter:
            box = QRectF(QPointF(), self._small[1].deviceIndependentSize())
            box.moveCenter(QRectF(self.rect()).center())
            painter.fillRect(self.rect(), theme().colour("shadow"))
            painter.drawImage(box, self._small[1])
            painter.setPen(pen(theme().colour(_STATES[self._stage.state][2]), 2))
            painter.drawRect(QRectF(self.rect()).adjusted(1, 1, -1, -1))


class Monitor(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        stage = window.workspace.part(Stage)
        self._window, self._workspace, self._stage = window, window.workspace, stage
        self._veil = Veil(theme())
        self._shown: tuple[object, ...] = ()
        self._freeze = self._freeze_now()
        self.wants_thumbnail = True
        self.thumbnail = Thumbnail(window.view, stage)
        self.button = button("")
        self.button.setMenu(window.commands.menus["players"])
        tip(self.button, tr("players.button_tip", "The window to share with your players (Ctrl+P)"))
        self.place = label(role="strong")
        self.place.setAccessibleName(tr("players.coordinate", "Coordinate"))
        window.top_bar.addWidget(self.button)
        window.status_bar.addWidget(self.place)
        window.view.under.append(self._coats)
        window.view.over.append(self._paint_over)
        stage.changed.connect(self._present)
        window.view.pointed.connect(self._pointed)
        window.view.camera_moved.connect(self.camera_moved)
        self._workspace.previewed.connect(self._previewed)
        self._present()

    def toggle_thumbnail(self) -> None:
        self.wants_thumbnail = not self.wants_thumbnail
        self._present()

    def _present(self) -> None:
        state = self._stage.state
        presenter = self._stage.presenter
        text = _WAITING if state == "frozen" and not presenter.frozen else _STATES[state][0]
        self._tell_of_the_freeze()
        if (state, text, presenter.pinged) != self._shown:
            if state == "stalled" and state not in self._shown:
                self._workspace.noticed.emit(_STALLED._replace(holds=lambda: self._stage.state == "stalled"))
            self._shown = (state, text, presenter.pinged)
            self.button.setText(words(text))
            self.button.setIcon(icon(_STATES[state][1]))
            self.button.setStyleSheet(f"color: {getattr(theme(), _STATES[state][2])}")
            self._workspace.tag_with_letters(state != "closed")
            self._window.commands.refresh()
            self._window.view.update()
        self.thumbnail.setVisible(shown := self.wants_thumbnail and state != "closed")
        self._window.notices.keep_off(self.thumbnail.size() if shown else QSize(0, 0))
        self.thumbnail.update()

    def _freeze_now(self) -> tuple[bool, bool]:
        """Whether the GM has frozen the picture, and whether something else would hold it anyway."""
        presenter = self._stage.presenter
        otherwise = presenter.curtain or presenter.setting_up or self._workspace.session.preparing
        return presenter.frozen and presenter.is_open, otherwise

    def _tell_of_the_freeze(self) -> None:
        """Tells of a freeze that makes no difference when it is made, and again when it begins to make one."""
        before, self._freeze = self._freeze, (now := self._freeze_now())
        if now == (True, True) and not before[0]:
            text = t("players.frozen_later", "The players' picture will now stay frozen until you press Z again.")
        elif now == (True, False) and before[1]:
            text = t("players.still_frozen", "The players' picture is still frozen.")
        else:
            return
        thaw = t("players.unfreeze", "Unfreeze (Z)"), self._stage.toggle_freeze
        self._workspace.noticed.emit(Notice(text, buttons=(thaw,), holds=lambda: self._freeze_now() == now))

    def camera_moved(self) -> None:
        """Keeps the thumbnail in its corner, and tells the stage what the GM is looking at."""
        view = self._window.view
        self.thumbnail.move(view.width() - _THUMBNAIL_WIDTH - 6, view.height() - _THUMBNAIL_HEIGHT - 6)
        self._stage.gm_looks_at(view.camera.box)

    def _pointed(self) -> None:
        pointer = self._window.view.pointer
        self.place.setText(hex_names(self._workspace.scene.map).of(pointer.hex) if pointer else "")

    def _previewed(self) -> None:
        tool = self._window.view.tool
        self._stage.measure(tool.shared if isinstance(tool, RulerTool) else None)

    def _coats(self) -> Iterator[Coat]:
        scene = self._workspace.scene
        if scene.knowledge.fog == "sight" and not any(token.side == "players" for token in scene.tokens):
            return iter(())  # Until the party comes, the shade would lie over all that the GM is preparing.
        return self._veil.coats(self._workspace.scene, self._workspace.level, self._workspace.followed_draft)

    def _paint_over(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        if self._stage.presenter.pinged:
            paint_ping(
                painter, hex_names(self._workspace.scene.map), self._stage.presenter.pinged, camera, theme(), labels
            )
