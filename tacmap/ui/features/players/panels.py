"""The turn order, the declared attack and the log, drawn large enough to survive a video call."""

import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from tacmap.text import Text, percent, render, t
from tacmap.ui.map.drawing import pen
from tacmap.ui.map.token_painter import side_shape
from tacmap.ui.shell.theme import DARK, font
from tacmap.views.declared import Declared
from tacmap.views.players import PlayerFrame, PublicLine, TurnEntry

_BEFORE_A_LETTER = re.compile(r"(?<=\w) (?=[A-Z]{1,2}\b)")
"""Matches the space before a figure's letter, so that “Guard B” can be kept on one line."""
_PAD = 12
_ROW = 36
_LEAST_LOG = 170
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft


class SidePainter:
    """Draws the side panel of the players' window for one frame.

    The painter is scaled so that sizes are those of a window 720 pixels high.
    """

    def __init__(self, painter: QPainter, box: QRectF, language: str) -> None:
        self._painter, self._box, self._language = painter, box, language
        self._left, self._width = box.left() + _PAD, box.width() - 2 * _PAD

    def paint(self, frame: PlayerFrame) -> None:
        self._painter.fillRect(self._box, DARK.colour("panel"))
        title = t("turn.round", "Round {round}", round=frame.round) if frame.round else t("players.figures", "Figures")
        self._write(QRectF(self._left, 6, self._width, 36), title, 22, "text", bold=True)
        top = self._order(frame.order, 46) + 8
        self._painter.fillRect(QRectF(self._left, top, self._width, 1), DARK.colour("line"))
        if frame.declared:
            top = self._declared(frame.declared, top + 10)
        self._log(frame.log, top + 8)

    def _words(self, text: Text | str) -> str:
        plain = " ".join((text if isinstance(text, str) else render(text, self._language)).split())
        return _BEFORE_A_LETTER.sub("\N{NO-BREAK SPACE}", plain)

    def _write(
        self,
        box: QRectF,
        text: Text | str,
        pixels: int,
        colour: str,
        bold: bool = False,
        align: Qt.AlignmentFlag = _LEFT,
    ) -> None:
        self._painter.setFont(font(pixels, bold))
        self._painter.setPen(DARK.colour(colour))
        shown = self._painter.fontMetrics().elidedText(self._words(text), Qt.TextElideMode.ElideRight, int(box.width()))
        self._painter.drawText(box, align, shown)

    def _order(self, order: tuple[TurnEntry, ...], top: float) -> float:
        """Draws the turn order and returns its bottom edge. An order too long to fit starts from the active figure."""
        room = max(1, int((self._box.height() - top - _LEAST_LOG - 100) // _ROW))
        if len(order) > room:
            first = next((n for n, place in enumerate(order) if place.active), 0)
            order, more = (order[first:] + order[:first])[: room - 1], len(order) - room + 1
            rest = QRectF(self._left + 38, top + len(order) * _ROW, self._width - 38, 24)
            self._write(rest, t("players.more", "and {n} more", n=more), 14, "dim")
            end = rest.bottom()
        else:
            end = top + len(order) * _ROW
        for n, place in enumerate(order):
            self._place(place, QRectF(self._left - 4, top + n * _ROW, self._width + 8, _ROW - 1))
        return end

    def _place(self, place: TurnEntry, box: QRectF) -> None:
        painter = self._painter
        if place.active:
            painter.setPen(pen(DARK.colour("accent"), 2))
            painter.setBrush(DARK.colour("accent", 0.16))
            painter.drawRoundedRect(box, 7, 7)
        painter.setOpacity(0.5 if place.out else 1)
        colour = DARK.colour("dim" if place.out else place.side)
        badge = side_shape(place.side, 12.5).translated(box.left() + 21, box.center().y())
        painter.fillPath(badge, colour.darker(260))
        painter.strokePath(badge, pen(colour, 1.6))
        face = QRectF(box.left(), box.top(), 42, box.height())
        self._write(face, place.initials, 15 - 2 * len(place.initials[:3]), "text", True, Qt.AlignmentFlag.AlignCenter)
        self._write(QRectF(face.right(), box.top() + 1, box.width() - 48, 18), place.name, 15, "text", place.active)
        under = QRectF(face.right(), box.top() + 17, box.width() - 50, 16)
        self._write(under.adjusted(0, 0, -54, 0), place.health, 13, "dim")
        self._write(under, place.coordinate, 13, "dim", align=_RIGHT)
        painter.setOpacity(1)

    def _declared(self, declared: Declared, top: float) -> float:
        box = QRectF(self._left - 4, top, self._width + 8, 36 if declared.chance is None else 68)
        self._painter.setPen(pen(DARK.colour("attack"), 1.5))
        self._painter.setBrush(DARK.colour("raised"))
        self._painter.drawRoundedRect(box, 7, 7)
        self._write(QRectF(self._left + 6, top + 6, self._width - 12, 24), declared.title, 15, "text", bold=True)
        if declared.chance is not None:
            chance = t("players.chance", "{chance} to hit", chance=percent(declared.chance))
            self._write(QRectF(self._left + 6, top + 30, self._width - 12, 32), chance, 24, "attack", bold=True)
        return box.bottom()

    def _log(self, log: tuple[PublicLine, ...], top: float) -> None:
        """Draws as many of the log's last lines as fit. The latest action is bright."""
        painter, room = self._painter, self._box.bottom() - _PAD - top
        rows: list[tuple[PublicLine, float, bool]] = []
        latest = True
        for told in reversed(log):
            heading = told.weight == "heading"
            painter.setFont(font(15, bold=heading))
            wanted = painter.boundingRect(QRectF(0, 0, self._width, 0), _WRAPPED, self._words(told.text)).height()
            room -= (height := min(wanted, 76) + 2) + 6 * heading
            if room < 0:
                break
            rows.append((told, height, latest))
            latest &= not heading
        for told, height, bright in reversed(rows):
            top += 6 * (told.weight == "heading")
            painter.setFont(font(15, bold=told.weight == "heading"))
            painter.setPen(DARK.colour("text" if bright else "dim"))
            painter.drawText(QRectF(self._left, top, self._width, height), _WRAPPED, self._words(told.text))
            top += height
