"""The turn order, with the players' own numbers, and the log, drawn large enough to survive a video call."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from tacmap.text import t
from tacmap.ui.features.players.writing import RIGHT, TOP, Writer
from tacmap.ui.map.drawing import pen
from tacmap.ui.map.token_painter import side_shape
from tacmap.ui.shell.theme import DARK
from tacmap.views.players import PlayerFrame, TurnEntry
from tacmap.views.telling.action_in_hand import PublicLine
from tacmap.views.telling.outcomes import by_action, in_words

_PAD = 12
_NAME_ROW, _FACE, _COORDINATE = 26, 34, 50
_LEAST_LOG = 250
_DETAIL_PIXELS, _LOG_PIXELS, _LEAST_LOG_PIXELS = 15, 17, 12
_MOST_SEPARATE_LINES = 9


class _Paragraph(NamedTuple):
    words: str
    bold: bool


class SidePainter:
    """Draws the side panel of the players' window for one frame.

    The painter is scaled so that sizes are those of a window 720 pixels high.
    """

    def __init__(self, painter: QPainter, box: QRectF, language: str) -> None:
        self._painter, self._box, self._writer = painter, box, Writer(painter, language)
        self._language = language
        self._left, self._width = box.left() + _PAD, box.width() - 2 * _PAD

    def paint(self, frame: PlayerFrame) -> None:
        self._painter.fillRect(self._box, DARK.colour("panel"))
        title = t("turn.round", "Round {round}", round=frame.round) if frame.round else t("players.figures", "Figures")
        self._writer.write(QRectF(self._left, 4, self._width, 32), self._writer.words(title), 22, "text", bold=True)
        actions = [self._paragraphs(action) for action in by_action((*frame.log, *frame.unfolding))]
        latest = self._height_of(actions[-1], _DETAIL_PIXELS) + 20 if actions else 0
        top = self._order(frame.order, 38, self._box.height() - 38 - max(_LEAST_LOG, latest)) + 6
        self._painter.fillRect(QRectF(self._left, top, self._width, 2), DARK.colour("line"))
        self._log(actions, top + 4)

    def _order(self, order: tuple[TurnEntry, ...], top: float, room: float) -> float:
        """Draws the turn order and returns its bottom edge.

        An order too long to fit starts from the active figure, and leaves out others before the players' own.
        """
        heights = [self._height(entry) for entry in order]
        shown = list(range(len(order)))
        if sum(heights) > room:
            first = next((n for n, entry in enumerate(order) if entry.active), 0)
            shown = shown[first:] + shown[:first]
            spare = sorted(shown[1:], key=lambda n: (order[n].side != "players", order[n].out))
            height = sum(heights)
            while spare and height > room - _NAME_ROW:
                height -= heights[spare.pop()]
            shown = [first, *sorted(spare, key=shown.index)]
        for n in shown:
            self._entry(order[n], QRectF(self._left - 4, top, self._width + 8, heights[n] - 2))
            top += heights[n]
        if more := len(order) - len(shown):
            rest = QRectF(self._left + _FACE, top, self._width - _FACE, _NAME_ROW)
            self._writer.write(rest, self._writer.words(t("players.more", "and {n} more", n=more)), 15, "dim")
            top += _NAME_ROW
        return top

    def _details(self, entry: TurnEntry) -> list[tuple[str, str, float]]:
        """Returns the lines under one of the players' own figures, each with its colour and height."""
        if entry.side != "players":
            return []
        lines = (((entry.health, *entry.supplies), "text"), (entry.conditions, "warning"))
        listed = ((self._writer.listed(items), colour) for items, colour in lines if items)
        width = self._width - _FACE
        return [(words, colour, min(66, self._writer.height(words, width, _DETAIL_PIXELS))) for words, colour in listed]

    def _height(self, entry: TurnEntry) -> float:
        return _NAME_ROW + 4 + sum(height for _, _, height in self._details(entry))

    def _entry(self, entry: TurnEntry, box: QRectF) -> None:
        painter, writer = self._painter, self._writer
        if entry.active:
            painter.setPen(pen(DARK.colour("accent"), 2))
            painter.setBrush(DARK.colour("accent", 0.16))
            painter.drawRoundedRect(box, 7, 7)
        painter.setOpacity(0.65 if entry.out else 1)
        colour, face = (
            DARK.colour("dim" if entry.out else entry.side),
            QRectF(box.left(), box.top() + 1, _FACE, _NAME_ROW),
        )
        badge = side_shape(entry.side, 11).translated(face.center())
        painter.fillPath(badge, colour.darker(260))
        painter.strokePath(badge, pen(colour, 1.6))
        writer.write(face, entry.initials, 15 - 2 * len(entry.initials[:3]), "text", True, Qt.AlignmentFlag.AlignCenter)
        line = QRectF(face.right() + 2, face.top(), self._width - _FACE, _NAME_ROW)
        name = writer.listed((entry.name, "" if entry.side == "players" else entry.health))
        writer.write(line.adjusted(0, 0, -_COORDINATE, 0), name, 16, "text", entry.side == "players")
        writer.write(line, entry.coordinate, 15, "text", align=RIGHT)
        top = line.bottom() - 2
        for words, tone, height in self._details(entry):
            writer.write(QRectF(line.left(), top, line.width(), height), words, _DETAIL_PIXELS, tone, align=TOP)
            top += height
        painter.setOpacity(1)

    def _paragraphs(self, action: Sequence[PublicLine]) -> list[_Paragraph]:
        """Returns an action's lines in words. The results of a long one, such as a blast, run on in one paragraph."""
        lines = [_Paragraph(words, weight == "heading") for words, weight in in_words(action, self._language)]
        if len(lines) <= _MOST_SEPARATE_LINES:
            return lines
        return [lines[0], _Paragraph(" ".join(line.words for line in lines[1:]), False)]

    def _log(self, actions: Sequence[list[_Paragraph]], top: float) -> None:
        """Draws as many of the last actions as fit. The latest is bright, and is made smaller rather than cut."""
        if not actions:
            return
        bottom, pixels = self._box.bottom() - 6, _LOG_PIXELS
        while pixels > _LEAST_LOG_PIXELS and top + self._height_of(actions[-1], pixels) > bottom:
            pixels -= 1
        heights = accumulate(self._height_of(action, pixels) for action in reversed(actions))
        fitting = max(1, len(list(takewhile(lambda height: top + height <= bottom, heights))))
        for action in actions[-fitting:]:
            top += 8
            for words, bold in action:
                height = min(bottom - top, self._writer.height(words, self._width, pixels, bold))
                colour = "text" if action is actions[-1] else "dim"
                self._writer.write(QRectF(self._left, top, self._width, height), words, pixels, colour, bold, TOP)
                top += height

    def _height_of(self, action: Sequence[_Paragraph], pixels: int) -> float:
        return 8 + sum(self._writer.height(words, self._width, pixels, bold) for words, bold in action)
