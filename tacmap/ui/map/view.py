"""The GM's map: it pans and zooms, and hands the pointer to the tool in use."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from tacmap.ui.map.camera import Camera
from tacmap.ui.map.damage import animated_part
from tacmap.ui.map.ground_picture import Coat
from tacmap.ui.map.map_painter import MapPainter, PaintLayer
from tacmap.ui.shell.language import language, tr
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.platform_keys import NOTCH, Scrolling
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools.tool import SLOP_PIXELS, Drag, Pointer, Tool
from tacmap.views.frame import extent

MouseButton = Qt.MouseButton
KeyModifier = Qt.KeyboardModifier
ZOOM_STEP = 1.2
_ANIMATION_MS = 380


class MapView(QWidget):
    pointed = Signal()
    camera_moved = Signal()
    framed_anew = Signal()
    """A new map or encounter has been fitted into the view."""
    tool_changed = Signal()
    turn_wanted = Signal(int)
    menu_wanted = Signal()

    def __init__(self, workspace: Workspace, tool: Tool) -> None:
        super().__init__()
        self.workspace, self.tool = workspace, tool
        self.camera = Camera()
        self.pointer: Pointer | None = None
        self.sharp = True
        """Whether every tile in view was drawn at the present scale."""
        self.under: list[Callable[[], Iterable[Coat]]] = []
        """What each feature paints on the ground."""
        self.over: list[PaintLayer] = []
        self._painter = MapPainter(workspace.images)
        self._drag: Drag | None = None
        self._pan: tuple[QPointF, QPointF] | None = None
        self._space = False
        self._framed = True
        self._turning = 0
        self._scrolling = Scrolling()
        self._seen = workspace.session.history.present
        self._animation = QVariantAnimation(self)
        self._animation.setStartValue(0.0)
        self._animation.setEndValue(1.0)
        self._animation.setDuration(_ANIMATION_MS)
        self._animation.valueChanged.connect(self._animate)
        self._animated = QRect()
        self._refilling = QTimer(self)
        self._refilling.timeout.connect(self._refill)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(tr("map.name", "Map"))
        self.setMinimumSize(320, 240)
        workspace.changed.connect(self._changed)
        workspace.previewed.connect(self._repaint)
        workspace.reframed.connect(self.frame_all)
        workspace.reframed.connect(self.framed_anew)
        workspace.images.decoded.connect(self._repaint)

    def _repaint(self) -> None:
        self.update()

    def _animate(self) -> None:
        self.update(self._animated)

    def _changed(self) -> None:
        self.tool.encounter_changed()
        before, self._seen = self._seen, self.workspace.session.history.present
        if self._seen is not before:
            if self._drag and not self._drag.gi_running:  # type: ignore[attr-defined]
                self.abort_drag()  # It began on a scene that is gone.
            if self._seen.resolved and self._seen.resolved.shapes:
                self._animation.stop()
                self._animation.start()
                self._animation.pause()  # Its time runs from its first picture, so that none of it is missed.
            active = self.workspace.scene.find(self._seen.encounter.turn.active)
            if active and active.id != before.encounter.turn.active and not self._drag:
                self.bring_into_view(self.workspace.scene.grid.centre(active.hex))
        self.update()

    def use(self, tool: Tool) -> None:
        """Switches to a tool, cancelling any drag and the last tool's unfinished work."""
        self.abort_drag()
        self.tool.cancel()
        self.tool = tool
        self.setCursor(tool.cursor)
        self.workspace.show(Preview())
        self.tool_changed.emit()

    def look(self, camera: Camera, fitted: bool = False) -> None:
        """Sets the camera. Unless it is `fitted` to the map, it stays as it is when the window is resized."""
        self.camera, self._framed = camera, fitted
        self.camera_moved.emit()
        self.update()

    def frame_all(self) -> None:
        """Fits the whole map in view, and goes on fitting as the window is resized until the GM pans or zooms."""
        self.look(self.camera.framing(extent(self.workspace.frame)), fitted=True)

    def bring_into_view(self, point: tuple[float, float]) -> None:
        if not self.camera.shows(point, margin=12):
            self.look(self.camera.at(point))

    def zoom(self, factor: float) -> None:
        self.look(self.camera.zoomed(factor, self.pointer.pixel if self.pointer else QPointF(self.rect().center())))

    def pointer_at(self, pixel: QPointF, keys: KeyModifier = KeyModifier.NoModifier, released: bool = False) -> Pointer:
        at = self.camera.to_map(pixel)
        shift, ctrl, alt = (
            bool(keys & key)
            for key in (KeyModifier.ShiftModifier, KeyModifier.ControlModifier, KeyModifier.AltModifier)
        )
        under, level = self.workspace.scene.grid.hex_at(at), self.workspace.level
        return Pointer(pixel, at, under, self.camera, shift, ctrl, alt, released, level)

    @property
    def fitted(self) -> bool:
        """Whether the view fits the whole map, and the GM has not panned or zoomed since."""
        return self._framed

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def abort_drag(self) -> bool:
        """Cancels the drag under way, and returns whether there was one."""
        drag, self._drag = self._drag, None
        if drag:
            drag.close()
            self.workspace.show(Preview())
        return drag is not None

    def _send(self, pointer: Pointer | None) -> None:
        """Sends the pointer to the drag's generator. None starts the drag."""
        assert self._drag
        try:
            self._drag.send(pointer)  # type: ignore[arg-type]
        except StopIteration:
            self._drag = None
            if not self.workspace.preview.stays:
                self.workspace.show(Preview())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == MouseButton.RightButton and self.abort_drag():
            return
        if event.button() in (MouseButton.RightButton, MouseButton.MiddleButton) or self._space:
            self._pan = (event.position(), event.position())
        elif event.button() == MouseButton.LeftButton:
            self.abort_drag()
            self.pointer = self.pointer_at(event.position(), event.modifiers())
            twice = event.type() == QEvent.Type.MouseButtonDblClick
            self._drag = self.tool.double_click(self.pointer) if twice else self.tool.press(self.pointer)
            if self._drag:
                self._send(None)
            self.pointed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan:
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.look(self.camera.panned(event.position() - self._pan[1]))
            self._pan = (self._pan[0], event.position())
        self.pointer = self.pointer_at(event.position(), event.modifiers())
        if self._drag:
            self._send(self.pointer)
        elif not self._pan:
            self.tool.hover(self.pointer)
        self.pointed.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.pointer = self.pointer_at(event.position(), event.modifiers())
        if pan := self._pan:
            self._pan = None
            self.setCursor(self.tool.cursor)
            if (
                event.button() == MouseButton.RightButton
                and (event.position() - pan[0]).manhattanLength() < SLOP_PIXELS
            ):
                self.menu_wanted.emit()
        elif self._drag and event.button() == MouseButton.LeftButton:
            if self.rect().contains(event.position().toPoint()) or not self._carries_a_figure():
                self._send(self.pointer._replace(released=True))
            self.abort_drag()  # A figure dropped off the map stays where it was, and makes no attack.
        self.pointed.emit()

    def _carries_a_figure(self) -> bool:
        draft, action = self.workspace.preview.scene, self.workspace.preview.action
        return bool(action or (draft and any(draft.token(each.id).hex != each.hex for each in self.workspace.tokens)))

    def leaveEvent(self, event: QEvent) -> None:
        if not self._drag:
            self.pointer = None
            self.tool.hover(None)
            self.pointed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        angle, keys, setting = event.angleDelta(), event.modifiers(), self.workspace.settings.scrolling
        trackpad = self._scrolling.is_trackpad(event)
        if keys & KeyModifier.ShiftModifier:
            self._turning -= angle.y() or angle.x()
            if steps := int(self._turning / NOTCH):
                self._turning -= steps * NOTCH
                self.turn_wanted.emit(steps)
        elif not keys & KeyModifier.ControlModifier and (
            setting == "pans" or (setting == "auto" and (trackpad or angle.x()))
        ):
            self.look(
                self.camera.panned(QPointF(angle) / 2 if event.pixelDelta().isNull() else QPointF(event.pixelDelta()))
            )
        else:
            self.look(self.camera.zoomed(ZOOM_STEP ** (angle.y() / NOTCH), event.position()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.look(self.camera.zoomed(1 + event.value(), event.position()))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._space |= event.key() == Qt.Key.Key_Space
        event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._space &= event.key() != Qt.Key.Key_Space or event.isAutoRepeat()
        event.ignore()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.camera = self.camera._replace(width=self.width(), height=self.height())
        if self._framed:
            self.frame_all()
        self.camera_moved.emit()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        running = self._animation.state() != QVariantAnimation.State.Stopped
        frame = self.workspace.frame
        self._note_the_cards(event.rect())
        self._animated = animated_part(frame, self.camera) if running else QRect()
        with QPainter(self) as painter:
            self.sharp = self._painter.paint(
                painter,
                frame,
                self.camera,
                theme(),
                language(),
                under=[coat for coats in self.under for coat in coats()],
                over=(self.tool.paint, *self.over),  # The features' marks get a click first, so they lie on top.
                progress=self._animation.currentValue() if running else 1.0,
                hurry=True,
            )
        if self._animation.state() == QVariantAnimation.State.Paused:
            self._animation.resume()
        if not self.sharp:
            self._refilling.start()

    def _note_the_cards(self, painting: QRect) -> None:
        """Tells the tool where cards lie over the map. Its marks may move aside, beyond the part being painted."""
        cards = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        covered = tuple(QRectF(each.geometry()) for each in cards if not each.isHidden())
        if covered != self.tool.covered and painting != self.rect():
            self.update()
        self.tool.covered = covered

    def _refill(self) -> None:
        if self._painter.refill(self.workspace.frame.backdrop, self.camera, theme(), self.devicePixelRatioF()):
            self._refilling.stop()
            self.update()
