"""Wound tracks: rows of boxes, each under its name."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tacmap.rules.api.status import Track
from tacmap.ui.map.drawing import pen
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import font, theme
from tacmap.ui.widgets.flow import Flow

_BOX, _STEP = 11, 14


class _TrackView(QWidget):
    def __init__(self, track: Track) -> None:
        super().__init__()
        self._track = track
        self.setAccessibleName(
            tr("track.name", "{name}: {marked} of {boxes}", name=track.label, marked=track.marked, boxes=track.boxes)
        )

    def sizeHint(self) -> QSize:
        name = QFontMetrics(font(11)).horizontalAdvance(words(self._track.label))
        return QSize(max(name, self._track.boxes * _STEP) + 8, 29)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        track, colours = self._track, theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11))
            painter.setPen(colours.colour("text" if track.marked else "dim"))
            painter.drawText(QRectF(0, 0, self.width(), 14), Qt.AlignmentFlag.AlignLeft, words(track.label))
            for box in range(track.boxes):
                marked = box < track.marked
                painter.setPen(pen(colours.colour("danger" if marked else "dim"), 1))
                painter.setBrush(colours.colour("danger" if marked else "window"))
                painter.drawRoundedRect(QRectF(0.5 + box * _STEP, 16.5, _BOX, _BOX), 2, 2)


class Tracks(Flow):
    _shown: tuple[Track, ...] | None = None

    def present(self, tracks: tuple[Track, ...]) -> None:
        if tracks != self._shown:
            self._shown = tracks
            self.fill(map(_TrackView, tracks))
