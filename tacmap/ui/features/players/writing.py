"""Writes the text of the players' panels so that none is cut off: it wraps, and then shrinks."""

import re
from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QTextOption

from tacmap.text import Text, render, verbatim
from tacmap.ui.map.drawing import blank, saved, smooth_painter
from tacmap.ui.shell.theme import DARK, font

_BEFORE_A_LETTER = re.compile(r"(?<=\w) (?=[A-Z]{1,2}\b)")
"""Matches the space before a figure's letter, so that “Guard B” can be kept on one line."""
_LEAST_PIXELS = 11
_LONGEST_UNBROKEN = 28
_SLACK = 4
"""A line's height includes this much space that no letter fills."""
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
        return QFontMetrics(font(pixels, bold)).horizontalAdvance(words)

    def height(self, words: str, width: float, pixels: int, bold: bool = False) -> float:
        """Returns how high the words are when wrapped to a width."""
        return _height(words, width, pixels, bold) if words else 0

    def write(
        self, box: QRectF, words: str, pixels: int, colour: str, bold: bool = False, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        """Writes words in a box, smaller if need be. Only what cannot fit even then ends in an ellipsis."""
        if not words or box.height() <= 0:
            return
        to_pixels = self._painter.deviceTransform()
        picture = _written(words, box.width(), box.height() + _SLACK, pixels, colour, bold, align, to_pixels.m11())
        corner = to_pixels.map(box.topLeft() - QPointF(0, 0 if align == TOP else _SLACK / 2)).toPoint()
        with saved(self._painter):
            self._painter.setWorldTransform(to_pixels.inverted()[0], combine=True)
            self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            self._painter.drawImage(corner, picture)


@lru_cache(maxsize=2048)
def _height(words: str, width: float, pixels: int, bold: bool) -> float:
    image = blank(0, 0, 1)
    with QPainter(image) as painter:
        painter.setFont(font(pixels, bold))
        return painter.boundingRect(QRectF(0, 0, width, 1e6), words, _wrapping(TOP)).height()


@lru_cache(maxsize=96)
def _written(
    words: str, width: float, room: float, pixels: int, colour: str, bold: bool, align: Qt.AlignmentFlag, scale: float
) -> QImage:
    """Returns a picture of words fitted to a box. Most of a panel's words were on the last one too."""
    while _height(words, width, pixels, bold) > room and pixels > _LEAST_PIXELS:
        pixels -= 1
    while _height(words, width, pixels, bold) > room and len(words) > 8:
        words = words[: len(words) * 9 // 10 - 1] + "…"
    image = blank(width * scale, room * scale, 1)
    with smooth_painter(image) as painter:
        painter.scale(scale, scale)
        painter.setFont(font(pixels, bold))
        painter.setPen(DARK.colour(colour))
        painter.drawText(QRectF(0, 0, width, room), words, _wrapping(align))
    return image


def _wrapping(align: Qt.AlignmentFlag) -> QTextOption:
    option = QTextOption(align)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    return option
