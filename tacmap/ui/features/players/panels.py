"""The turn order, with the players' own numbers, and the log, drawn large enough to survive a video call."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from tacmap.text import t
from tacmap.text.units import length_unit
from tacmap.ui.features.players.writing import RIGHT, TOP, Writer, height_of, listed
from tacmap.ui.map.drawing import blank, pen, smooth_painter
from tacmap.ui.map.token_painter import side_shape
from tacmap.ui.shell.theme import DARK
from tacmap.views.players import PlayerFrame, TurnEntry
from tacmap.views.telling.action_in_hand import PublicLine
from tacmap.views.telling.outcomes import by_action, in_words

_PAD, _RIM = 12, 2
_NAME_ROW, _FACE, _COORDINATE = 26, 34, 50
_LEAST_LOG = 250
_DETAIL_PIXELS, _LOG_PIXELS, _LEAST_LOG_PIXELS = 15, 17, 12
_MOST_SEPARATE_LINES = 9


class _Detail(NamedTuple):
    words: str
    colour: str
    height: float


class _Paragraph(NamedTuple):
    words: str
    bold: bool


@lru_cache(maxsize=128)
def _paragraphs(action: tuple[PublicLine, ...], language: str, unit: str) -> tuple[_Paragraph, ...]:
    """Returns an action's lines in words. The results of a long one, such as a blast, run on in one paragraph.

    `unit` is the unit of length on show, which the words depend on.
    """
    lines = tuple(_Paragraph(words, weight == "heading") for words, weight in in_words(action, language))
    if len(lines) <= _MOST_SEPARATE_LINES:
        return lines
    return lines[0], _Paragraph(" ".join(line.words for line in lines[1:]), False)


class _Look(NamedTuple):
    """All that a row of the turn order depends on, besides its figure."""

    width: float
    scale: float
    language: str
    unit: str


def _details(entry: TurnEntry, look: _Look) -> list[_Detail]:
    """Returns the lines under one of the players' own figures."""
    lines = (((entry.health, *entry.supplies), "text"), (entry.conditions, "warning"))
    phrases = ((listed(items, look.language), colour) for items, colour in lines if items and entry.side == "players")
    width = look.width - _FACE
    return [_Detail(words, colour, min(66, height_of(words, width, _DETAIL_PIXELS))) for words, colour in phrases]


@lru_cache(maxsize=256)
def _height_of_row(entry: TurnEntry, look: _Look) -> float:
    return _NAME_ROW + 4 + sum(each.height for each in _details(entry, look))


@lru_cache(maxsize=48)
def _row(entry: TurnEntry, look: _Look) -> QImage:
    """Returns the picture of a figure's row in the turn order, with a rim for its frame."""
    box = QRectF(_RIM, _RIM, look.width + 8, _height_of_row(entry, look) - 2)
    image = blank((box.right() + _RIM) * look.scale, (box.bottom() + _RIM) * look.scale, 1)
    with smooth_painter(image) as painter:
        painter.scale(look.scale, look.scale)
        writer = Writer(painter, look.language)
        if entry.active:
            painter.setPen(pen(DARK.colour("accent"), 2))
            painter.setBrush(DARK.colour("accent", 0.16))
            painter.drawRoundedRect(box, 7, 7)
        painter.setOpacity(0.65 if entry.out else 1)
        colour, face = DARK.colour("dim" if entry.out else entry.side), QRectF(_RIM, _RIM + 1, _FACE, _NAME_ROW)
        badge = side_shape(entry.side, 11).translated(face.center())
        painter.fillPath(badge, colour.darker(260))
        painter.strokePath(badge, pen(colour, 1.6))
        writer.write(face, entry.initials, 15 - 2 * len(entry.initials[:3]), "text", True, Qt.AlignmentFlag.AlignCenter)
        line = QRectF(face.right() + 2, face.top(), look.width - _FACE, _NAME_ROW)
        name = writer.listed((entry.name, "" if entry.side == "players" else entry.health))
        writer.write(line.adjusted(0, 0, -_COORDINATE, 0), name, 16, "text", entry.side == "players")
        writer.write(line, entry.coordinate, 15, "text", align=RIGHT)
        top = line.bottom() - 2
        for words, tone, height in _details(entry, look):
            writer.write(QRectF(line.left(), top, line.width(), height), words, _DETAIL_PIXELS, tone, align=TOP)
            top += height
    return image


class SidePainter:
    """Draws the side panel of the players' window for one frame.

    The painter is scaled so that sizes are those of a window 720 pixels high.
    """

    def __init__(self, painter: QPainter, box: QRectF, language: str) -> None:
        self._painter, self._box, self._writer = painter, box, Writer(painter, language)
        self._language = language
        self._left, self._width = box.left() + _PAD, box.width() - 2 * _PAD

    def paint(self, frame: PlayerFrame) -> None:
        self._painter.fillRect(self._box.adjusted(-1, -1, 1, 1), DARK.colour("panel"))
        title = t("turn.round", "Round {round}", round=frame.round) if frame.round else t("players.figures", "Figures")
        self._writer.write(QRectF(self._left, 4, self._width, 32), self._writer.words(title), 22, "text", bold=True)
        latest_actions = by_action((*frame.log, *frame.unfolding))
        actions = [_paragraphs(tuple(action), self._language, length_unit()) for action in latest_actions]
        latest = self._height_of(actions[-1], _DETAIL_PIXELS) + 20 if actions else 0
        top = self._order(frame.order, 38, self._box.height() - 38 - max(_LEAST_LOG, latest)) + 6
        self._painter.fillRect(QRectF(self._left, top, self._width, 2), DARK.colour("line"))
        self._log(actions, top + 4)

    def _order(self, order: tuple[TurnEntry, ...], top: float, room: float) -> float:
        """Draws the turn order and returns its bottom edge.

        An order too long to fit starts from the active figure, and leaves out others before the players' own.
        """
        look = _Look(self._width, self._writer.scale, self._language, length_unit())
        heights = [_height_of_row(entry, look) if entry.side == "players" else _NAME_ROW + 4 for entry in order]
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
            self._writer.stamp(QPointF(self._left - 4 - _RIM, top - _RIM), _row(order[n], look))
            top += heights[n]
        if more := len(order) - len(shown):
            rest = QRectF(self._left + _FACE, top, self._width - _FACE, _NAME_ROW)
            self._writer.write(rest, self._writer.words(t("players.more", "and {n} more", n=more)), 15, "dim")
            top += _NAME_ROW
        return top

    def _log(self, actions: Sequence[Sequence[_Paragraph]], top: float) -> None:
        """Draws as many of the last actions as fit. The latest is bright, and is made smaller rather than cut."""
        if not actions:
            return
        bottom, pixels = self._box.bottom() - 6, _LOG_PIXELS
        while pixels > _LEAST_LOG_PIXELS and top + self._height_of(actions[-1], pixels) > bottom:
            pixels -= 1
        heights = accumulate(self._height_of(action, pixels) for action in reversed(actions))
        fitting = max(1, len(list(takewhile(lambda height: top + height <= bottom, heights))))
        for back, action in enumerate(actions[-fitting:], 1 - fitting):
            top += 8
            for words, bold in action:
                height = min(bottom - top, height_of(words, self._width, pixels, bold))
                colour = "dim" if back else "text"
                self._writer.write(QRectF(self._left, top, self._width, height), words, pixels, colour, bold, TOP)
                top += height

    def _height_of(self, action: Sequence[_Paragraph], pixels: int) -> float:
        return 8 + sum(height_of(words, self._width, pixels, bold) for words, bold in action)
