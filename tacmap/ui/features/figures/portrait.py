"""The selected figure's portrait, or its initials in its side's shape."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tacmap.scene import Token
from tacmap.ui.map.drawing import pen, saved
from tacmap.ui.map.images import Images
from tacmap.ui.map.token_painter import side_shape
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import font, theme
from tacmap.views.frame import initials

_SIZE, _RADIUS = 46, 20


class Portrait(QWidget):
    def __init__(self, images: Images) -> None:
        super().__init__()
        self._images = images
        self._tokens: list[Token] = []
        self.setFixedSize(_SIZE, _SIZE)

    def present(self, tokens: list[Token]) -> None:
        """Shows one figure's face, or the count of several."""
        self._tokens = tokens
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._tokens:
            return
        token, count = self._tokens[0], len(self._tokens)
        side = token.side if all(each.side == token.side for each in self._tokens) else "neutral"
        shape, colour = side_shape(side, _RADIUS).translated(_SIZE / 2, _SIZE / 2), theme().colour(side)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillPath(shape, colour.darker(theme().face_darkness))
            if count == 1 and (image := self._images.portrait(token.portrait)):
                least = min(image.width(), image.height())
                with saved(painter):
                    painter.setClipPath(shape)
                    painter.drawImage(shape.boundingRect(), image, QRectF((image.width() - least) / 2, 0, least, least))
            else:
                painter.setFont(font(15, bold=True))
                painter.setPen(QColor("white"))
                text = initials(token.name) if count == 1 else str(count)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
            painter.strokePath(shape, pen(colour, 2.5))
