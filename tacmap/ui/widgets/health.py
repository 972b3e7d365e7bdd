"""A bar of health with its number written on it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import font, theme


def paint_health(painter: QPainter, box: QRectF, share: float) -> None:
    """Fills a share of the box, faintly enough for text to be read over it."""
    tone = "safe" if share > 2 / 3 else "warning" if share > 1 / 3 else "danger"
    painter.setPen(Qt.PenStyle.NoPen)
    for part, alpha in ((1.0, 0.1), (max(0.0, min(1.0, share)), 0.26)):
        painter.setBrush(theme().colour(tone, alpha))
        painter.drawRoundedRect(QRectF(box.x(), box.y(), box.width() * part, box.height()), 3, 3)


class HealthBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._share, self.text, self.reserves = 1.0, "", ""
        self.setFixedHeight(22)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def present(self, share: float, text: str, reserves: str) -> None:
        """Shows the health at the left of the bar, and what else runs down at its right."""
        self._share, self.text, self.reserves = share, text, reserves
        self.setAccessibleName(f"{text} {reserves}")
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_health(painter, QRectF(self.rect()), self._share)
            box = self.rect().adjusted(7, 0, -7, 0)
            painter.setPen(theme().colour("text"))
            painter.setFont(font(13, bold=True))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, self.text)
            room = box.width() - painter.fontMetrics().horizontalAdvance(self.text) - 10
            painter.setFont(font(12))
            shown = painter.fontMetrics().elidedText(self.reserves, Qt.TextElideMode.ElideRight, room)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, shown)
