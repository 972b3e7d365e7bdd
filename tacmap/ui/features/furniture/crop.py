"""The card in which a portrait is moved and zoomed inside its ring."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from tacmap.ui.map.drawing import pen
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import theme
from tacmap.ui.widgets.basic import back_to_the_map, button, column, label, named, row

_PORTRAIT_PIXELS = 256
_VIEW, _RING = 220, 180
_SETTLE_MS = 400
_NUDGES = {Qt.Key.Key_Left: (-8, 0), Qt.Key.Key_Right: (8, 0), Qt.Key.Key_Up: (0, -8), Qt.Key.Key_Down: (0, 8)}


class CropView(QWidget):
    moved = Signal()
    wheeled = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(_VIEW, _VIEW)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("portrait.crop", "Crop the picture"))
        self._image, self._square, self._held = QImage(), QRectF(), QPointF()

    def begin(self, image: QImage) -> None:
        """Starts with the largest square, near the top of a tall picture, where a face usually is."""
        side = min(image.width(), image.height())
        self._image = image
        self._square = QRectF((image.width() - side) / 2, (image.height() - side) / 6, side, side)
        self.update()

    @property
    def cropped(self) -> QImage:
        square = self._image.copy(self._square.toRect())
        return square.scaled(_PORTRAIT_PIXELS, _PORTRAIT_PIXELS, mode=Qt.TransformationMode.SmoothTransformation)

    def zoom(self, percent: int) -> None:
        self._set(self._square.center(), max(1, min(self._image.width(), self._image.height()) * 100 / percent))

    def _shift(self, pixels: QPointF) -> None:
        self._set(self._square.center() - pixels * (self._square.width() / _RING), self._square.width())

    def _set(self, centre: QPointF, side: float) -> None:
        left = max(0, min(self._image.width() - side, centre.x() - side / 2))
        top = max(0, min(self._image.height() - side, centre.y() - side / 2))
        self._square = QRectF(left, top, side, side)
        self.update()
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._shift(event.position() - self._held)
        self._held = event.position()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.wheeled.emit(event.angleDelta().y() // 6)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if nudge := _NUDGES.get(Qt.Key(event.key())):
            self._shift(QPointF(*nudge))
        else:
            event.ignore()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        ring, outside = QPainterPath(), QPainterPath()
        ring.addEllipse(QPointF(_VIEW / 2, _VIEW / 2), _RING / 2, _RING / 2)
        outside.addRect(self.rect())
        outside.addPath(ring)
        scale = _RING / max(1, self._square.width())
        corner = QPointF(_VIEW / 2, _VIEW / 2) - self._square.center() * scale
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(corner, self._image.size().toSizeF() * scale), self._image)
            painter.fillPath(outside, theme().colour("panel", 0.75))
            painter.strokePath(ring, pen(theme().colour("accent"), 2))


class CropCard(QWidget):
    """Floats over the map and blocks nothing. Each change takes effect as soon as the GM pauses."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        named(self, "card")
        self._view = view
        self._apply: Callable[[QImage], None] | None = None
        self.crop, self.slider = CropView(), QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(100, 600)
        self.slider.setSingleStep(10)
        self.slider.setAccessibleName(tr("portrait.zoom", "Zoom"))
        self.slider.valueChanged.connect(self.crop.zoom)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._settle)
        self.crop.moved.connect(self._settling.start)
        self.crop.wheeled.connect(self._wheeled)
        help_line = label(tr("portrait.how", "Drag to move, scroll to zoom."), "dim")
        done = button(tr("portrait.done", "Done"), self.finish, "primary")
        self.setLayout(column(self.crop, help_line, row(self.slider, done), margin=8))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def begin(self, image: QImage, apply: Callable[[QImage], None]) -> None:
        """Applies the first crop at once, and shows the card."""
        self.finish()
        self.slider.setValue(100)
        self._settling.stop()
        self.crop.begin(image)
        self._apply = apply
        self._settle()
        self.adjustSize()
        self.move(self._view.width() - self.width() - 10, 10)
        self.show()
        self.raise_()
        self.crop.setFocus()

    def _wheeled(self, by: int) -> None:
        self.slider.setValue(self.slider.value() + by)

    def _settle(self) -> None:
        if self._apply:
            self._apply(self.crop.cropped)

    def finish(self) -> None:
        if self._settling.isActive():
            self._settle()
        self.drop()

    def drop(self) -> None:
        """Closes the card without applying a change that is still waiting."""
        self._settling.stop()
        self._apply = None
        if self.isAncestorOf(self.window().focusWidget()):
            back_to_the_map(self)
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish()
        else:
            event.ignore()
