"""Writes the text of the players' panels so that none is cut off: it wraps, and then shrinks."""

import math
import re
from collections.abc import Iterable
from contextlib import nullcontext
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QFontMetricsF, QImage, QPainter, QTextLayout, QTextOption, QTransform

from tacmap.text import Text, render, verbatim
from tacmap.ui.map.drawing import saved
from tacmap.ui.shell.theme import DARK, font

_BEFORE_A_LETTER = re.compile(r"(?<=\w) (?=[A-Z]{1,2}\b)")
"""Matches the space before a figure's letter, so that “Guard B” can be kept on one line."""
_BETWEEN_CHINESE = "(?<=[\u3400-\u9fff])(?=[\u3400-\u9fff])"
_LEAST_PIXELS = 11
_LONGEST_UNBROKEN = 28
_SLACK = 4
"""A line's height includes this much space that no letter fills."""
_FROM_THE_LEFT = Qt.AlignmentFlag.AlignLeft
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
TOP = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop


def _words(text: Text | str, language: str) -> str:
    spoken = render(verbatim(text) if isinstance(text, str) else text, language)
    return _BEFORE_A_LETTER.sub("\N{NO-BREAK SPACE}", " ".join(spoken.split()))


def listed(items: Iterable[Text | str], language: str) -> str:
    """Joins phrases with dots. A line breaks between short phrases, not within one."""
    phrases = (_words(each, language) for each in items if each)
    return " · ".join(_unbroken(each) if len(each) <= _LONGEST_UNBROKEN else each for each in phrases)


def _unbroken(phrase: str) -> str:
    """Chinese has no spaces to replace, and would break between any two characters."""
    joined = phrase if phrase.isascii() else re.sub(_BETWEEN_CHINESE, "\N{WORD JOINER}", phrase)
    return joined.replace(" ", "\N{NO-BREAK SPACE}")


class Writer:
    def __init__(self, painter: QPainter, language: str) -> None:
        """The painter's transform must stay as it is."""
        self._painter, self._language = painter, language
        self._to_pixels, ratio = painter.deviceTransform(), painter.device().devicePixelRatioF()
        self._from_pixels = QTransform.fromScale(1 / ratio, 1 / ratio)
        self._to_units = self._to_pixels.inverted()[0]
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
        painter, room = self._painter, box.height() + _SLACK
        layout, height = _fitted(words, box.width(), room, pixels, bold, align)
        pixel = self._to_pixels.map(box.topLeft() - QPointF(0, 0 if align == TOP else _SLACK / 2)).toPoint()
        corner = self._to_units.map(QPointF(pixel))  # Whole pixels keep it sharp.
        painter.setPen(DARK.colour(colour))
        with saved(painter) if height > room else nullcontext():
            if height > room:
                painter.setClipRect(QRectF(corner.x(), corner.y(), box.width(), room), Qt.ClipOperation.IntersectClip)
            layout.draw(painter, corner + QPointF(0, 0 if align == TOP else (room - height) / 2))

    def stamp(self, corner: QPointF, picture: QImage) -> None:
        """Draws a picture that has `scale` pixels to the unit, on whole pixels so that it stays sharp."""
        painter, kept = self._painter, self._painter.worldTransform()
        at = self._to_pixels.map(corner).toPoint()
        painter.setWorldTransform(self._from_pixels)
        painter.drawImage(at, picture)
        painter.setWorldTransform(kept)


def height_of(words: str, width: float, pixels: int, bold: bool = False) -> float:
    """Returns how high words are when wrapped to a width."""
    return _laid_out(words, width, pixels, bold, _FROM_THE_LEFT)[1] if words else 0


@cache
def _font(pixels: int, bold: bool) -> QFont:
    """Returns a font without coloured fringes, which would show on any screen but this one."""
    grey = QFont(font(pixels, bold))
    grey.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return grey


@cache
def _wrapping(across: Qt.AlignmentFlag) -> QTextOption:
    option = QTextOption(across)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    return option


@lru_cache(maxsize=512)
def _laid_out(words: str, width: float, pixels: int, bold: bool, across: Qt.AlignmentFlag) -> tuple[QTextLayout, float]:
    """Returns words wrapped to a width, and their height. Most of a panel's words were on the last one too."""
    layout = QTextLayout(words.replace("\n", "\N{LINE SEPARATOR}"), _font(pixels, bold))
    layout.setTextOption(_wrapping(across))
    layout.setCacheEnabled(True)
    layout.beginLayout()
    leading = QFontMetricsF(layout.font()).leading()
    height = -leading
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, top := math.ceil(height + leading)))
        height = top + line.ascent() + line.descent()
    layout.endLayout()
    return layout, height


@lru_cache(maxsize=256)
def _fitted(
    words: str, width: float, room: float, pixels: int, bold: bool, align: Qt.AlignmentFlag
) -> tuple[QTextLayout, float]:
    """Returns `_laid_out` for words that are made smaller, and at last cut short, until they fit a box."""
    across = align & Qt.AlignmentFlag.AlignHorizontal_Mask
    while _laid_out(words, width, pixels, bold, across)[1] > room and pixels > _LEAST_PIXELS:
        pixels -= 1
    while _laid_out(words, width, pixels, bold, across)[1] > room and len(words) > 8:
        words = words[: len(words) * 9 // 10 - 1] + "…"
    return _laid_out(words, width, pixels, bold, across)
