"""Writes the text of the players' panels so that none is cut off: it wraps, and then shrinks."""

import re
from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QTextOption, QTransform

from tacmap.text import Text, render, verbatim
from tacmap.ui.map.drawing import blank, smooth_painter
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


def _words(text: Text | str, language: str) -> str:
    spoken = render(verbatim(text) if isinstance(text, str) else text, language)
    return _BEFORE_A_LETTER.sub("\N{NO-BREAK SPACE}", " ".join(spoken.split()))


def listed(items: Iterable[Text | str], language: str) -> str:
    """Joins phrases with dots. A line breaks between short phrases, not within one."""
    phrases = (_words(each, language) for each in items if each)
    return " · ".join(
        each.replace(" ", "\N{NO-BREAK SPACE}") if len(each) <= _LONGEST_UNBROKEN else each for each in phrases
    )


class Writer:
    def __init__(self, painter: QPainter, language: str) -> None:
        """The painter's transform must stay as it is."""
        self._painter, self._language = painter, language
        self._to_pixels, ratio = painter.deviceTransform(), painter.device().devicePixelRatioF()
        self._from_pixels = QTransform.fromScale(1 / ratio, 1 / ratio)
        self.scale = self._to_pixels.m11()

    def words(self, text: Text | str) -> str:
        return _words(text, self._language)

    def listed(self, items: Iterable[Text | str]) -> str:
        return listed(items, self._language)

    def width(self, words: str, pixels: int, bold: bool = False) -> float:
        return QFontMetrics(font(pixels, bold)).horizontalAdvance(words)

    def write(
        self, box: QRectF, words: str, pixels: int, colour: str, bold: bool = False, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        """Writes words in a box, smaller if need be. Only what cannot fit even then ends in an ellipsis."""
        if not words or box.height() <= 0:
            return
        picture = _written(words, box.width(), box.height() + _SLACK, pixels, colour, bold, align, self.scale)
        self.stamp(box.topLeft() - QPointF(0, 0 if align == TOP else _SLACK / 2), picture)

    def stamp(self, corner: QPointF, picture: QImage) -> None:
        """Draws a picture that has `scale` pixels to the unit, on whole pixels so that it stays sharp."""
        painter, kept = self._painter, self._painter.worldTransform()
        at = self._to_pixels.map(corner).toPoint()
        painter.setWorldTransform(self._from_pixels)
        painter.drawImage(at, picture)
        painter.setWorldTransform(kept)


def height_of(words: str, width: float, pixels: int, bold: bool = False) -> float:
    """Returns how high words are when wrapped to a width."""
    return _size_of(words, width, pixels, bold)[1] if words else 0


@lru_cache(maxsize=2048)
def _size_of(words: str, width: float, pixels: int, bold: bool) -> tuple[float, float]:
    """Returns how far right words reach, and how high they are, when wrapped to a width."""
    image = blank(0, 0, 1)
    with QPainter(image) as painter:
        painter.setFont(font(pixels, bold))
        box = painter.boundingRect(QRectF(0, 0, width, 1e6), words, _wrapping(TOP))
    return box.right(), box.height()


@lru_cache(maxsize=96)
def _written(
    words: str, width: float, room: float, pixels: int, colour: str, bold: bool, align: Qt.AlignmentFlag, scale: float
) -> QImage:
    """Returns a picture of words fitted to a box. Most of a panel's words were on the last one too."""
    while height_of(words, width, pixels, bold) > room and pixels > _LEAST_PIXELS:
        pixels -= 1
    while height_of(words, width, pixels, bold) > room and len(words) > 8:
        words = words[: len(words) * 9 // 10 - 1] + "…"
    used = _size_of(words, width, pixels, bold)[0] + pixels if align in (LEFT, TOP) else width
    image = blank(min(width, used) * scale, room * scale, 1)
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
