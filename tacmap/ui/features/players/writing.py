"""Writes the text of the players' panels so that none is cut off: it wraps, and then shrinks."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QTextOption

from tacmap.text import Text, render, verbatim
from tacmap.ui.shell.theme import DARK, font

_BEFORE_A_LETTER = re.compile(r"(?<=\w) (?=[A-Z]{1,2}\b)")
"""Matches the space before a figure's letter, so that “Guard B” can be kept on one line."""
_LEAST_PIXELS = 11
_LONGEST_UNBROKEN = 28
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
TOP = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop


class Writer:
    def __init__(self, painter: QPainter, language: str) -> None:
        self._painter, self._language = painter, language

    def words(self, text: Text | str) -> str:
        spoken = render(verbatim(text) if isinstance(text, str) else text, self._language)
        return _BEFORE_A_LETTER.sub("\N{NO-BREAK SPACE}", " ".join(spoken.split()))

    def listed(self, items: Iterable[Text | str]) -> str:
        """Joins phrases with dots. A line breaks between short phrases, not within one."""
        phrases = (self.words(each) for each in items if each)
        return " · ".join(
            each.replace(" ", "\N{NO-BREAK SPACE}") if len(each) <= _LONGEST_UNBROKEN else each for each in phrases
        )

    def width(self, words: str, pixels: int, bold: bool = False) -> float:
        self._painter.setFont(font(pixels, bold))
        return self._painter.fontMetrics().horizontalAdvance(words)

    def height(self, words: str, width: float, pixels: int, bold: bool = False) -> float:
        """Returns how high the words are when wrapped to a width."""
        self._painter.setFont(font(pixels, bold))
        return self._painter.boundingRect(QRectF(0, 0, width, 1e6), words, _wrapping(TOP)).height() if words else 0

    def write(
        self, box: QRectF, words: str, pixels: int, colour: str, bold: bool = False, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        """Writes words in a box, smaller if need be. Only what cannot fit even then ends in an ellipsis."""
        room = box.height() + 4  # A line's height includes space that no letter fills.
        while self.height(words, box.width(), pixels, bold) > room and pixels > _LEAST_PIXELS:
            pixels -= 1
        while self.height(words, box.width(), pixels, bold) > room and len(words) > 8:
            words = words[: len(words) * 9 // 10 - 1] + "…"
        self._painter.setPen(DARK.colour(colour))
        self._painter.drawText(
            box.adjusted(0, 0, 0, 4) if align == TOP else box.adjusted(0, -2, 0, 2), words, _wrapping(align)
        )


def _wrapping(align: Qt.AlignmentFlag) -> QTextOption:
    option = QTextOption(align)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    return option
