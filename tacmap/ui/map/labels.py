"""Labels that keep their size as the map zooms, and keep out of each other's way."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter

from tacmap.ui.map.damage import Stamp
from tacmap.ui.map.drawing import blank, pen, smooth_painter
from tacmap.ui.shell.theme import Theme, font

_CELL = 48
_ROOM_FOR_A_NAME = 18
Rect = tuple[float, float, float, float]


class Label(NamedTuple):
    lines: tuple[tuple[str, str], ...]
    """The lines, each a text and the name of its colour."""
    at: QPointF
    clearance: float = 0
    """How many pixels from its point it goes. 0 puts it on the point."""
    strong: bool = False
    """Outlined, and shown even if it must overlap."""
    above: bool = False
    """Whether to try above its point before below."""
    names_a_figure: bool = False
    """Hemmed in by other figures, it goes on its own one, if that is drawn large enough to show round it."""


LabelPlaces = dict[tuple[tuple[str, str], ...], tuple[QPointF, QImage]]
"""By their lines, the pictures of a frame's labels, each with how far from its point it was put."""


def _wrapped(text: str, metrics: QFontMetrics, most: int) -> list[str]:
    """Splits a list joined by " · " into two lines if it is too long for one."""
    parts = text.split(" · ")
    fit = max(1, sum(metrics.horizontalAdvance(" · ".join(parts[: n + 1])) <= most for n in range(len(parts))))
    return [" · ".join(each) for each in (parts[:fit], parts[fit:]) if each]


@lru_cache(maxsize=1024)
def pill(lines: tuple[tuple[str, str], ...], strong: bool, pixels: int, theme: Theme, ratio: float) -> QImage:
    """Renders a label's lines on a rounded background."""
    most, small = pixels * (44 if strong else 15), QFontMetrics(font(pixels - 1))
    lines = (lines[0], *((part, colour) for text, colour in lines[1:] for part in _wrapped(text, small, most)))
    fonts = [font(pixels + strong, bold=strong)] + [font(pixels - 1)] * (len(lines) - 1)
    metrics = [QFontMetrics(each) for each in fonts]
    texts = [
        m.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, most)
        for m, (text, _) in zip(metrics, lines, strict=True)
    ]
    step, pad = pixels + 3, 4 if strong else 1
    width = max(m.horizontalAdvance(text) for m, text in zip(metrics, texts, strict=True)) + 8 + 2 * pad
    image = blank(width, step * len(lines) + 2 * pad, ratio)
    with smooth_painter(image) as painter:
        painter.setPen(pen(theme.colour(lines[0][1], 0.7), 1) if strong else Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("window", 0.92 if strong else 0.74))
        painter.drawRoundedRect(QRectF(0.5, 0.5, width - 1, step * len(lines) + 2 * pad - 1), 5, 5)
        for row, (text, (_, colour)) in enumerate(zip(texts, lines, strict=True)):
            painter.setFont(fonts[row])
            painter.setPen(theme.colour(colour))
            painter.drawText(
                QRectF(0, pad + row * step, width, step), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text
            )
    return image


class Labels:
    """Gathers a frame's labels, then places them, the strong ones first."""

    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self.stamps: list[Stamp] = []
        """What `paint` has drawn."""
        self._labels: list[Label] = []
        self._taken: defaultdict[tuple[int, int], list[Rect]] = defaultdict(list)

    def add(self, label: Label) -> None:
        self._labels.append(label)

    def keep_clear(self, rect: Rect) -> None:
        """Reserves a screen rectangle that labels should not cover."""
        for cell in self._cells(rect):
            self._taken[cell].append(rect)

    def _cells(self, rect: Rect) -> Iterator[tuple[int, int]]:
        left, top, right, bottom = rect
        for column in range(int(max(0, left) // _CELL), int(min(self._width, right) // _CELL) + 1):
            for row in range(int(max(0, top) // _CELL), int(min(self._height, bottom) // _CELL) + 1):
                yield column, row

    def _free(self, rect: Rect) -> bool:
        left, top, right, bottom = rect
        return not any(
            left < r and right > lf and top < b and bottom > tp
            for cell in self._cells(rect)
            for lf, tp, r, b in self._taken.get(cell, ())
        )

    def _places(self, label: Label, width: float, height: float) -> Iterator[Rect]:
        x, y, gap = label.at.x(), label.at.y(), label.clearance
        across, down = gap + width / 2 + 1, gap + height / 2 + 1
        first = -down if label.above else down
        offsets = ([(0.0, 0.0)] if not gap else []) + [(0, first), (0, -first), (across, 0), (-across, 0)]
        if label.strong:
            offsets += [(0, sign * (down + rows * height)) for rows in (0.7, 1.4, 2.1) for sign in (-1, 1)]
            offsets += [(sign * 2 * across, 0) for sign in (-1, 1)]
        elif len(label.lines) > 1 or label.names_a_figure:
            offsets += [(side * (width / 2 - gap / 2), dy) for dy in (first, -first) for side in (-1, 1)]
        for dx, dy in offsets:
            left = max(2, min(self._width - width - 2, x + dx - width / 2))
            top = max(2, min(self._height - height - 2, y + dy - height / 2))
            yield left, top, left + width, top + height

    def _in_view(self, label: Label) -> bool:
        return -20 <= label.at.x() <= self._width + 20 and -20 <= label.at.y() <= self._height + 20

    def paint(self, painter: QPainter, pixels: int, theme: Theme) -> LabelPlaces:
        """Paints each label where there is room for it, and returns where they went."""
        ratio, went = painter.device().devicePixelRatioF(), LabelPlaces()
        for label in sorted(filter(self._in_view, self._labels), key=lambda each: not each.strong):
            if found := self._placed(label, pixels, theme, ratio):
                left, top, image = found
                self.stamps.append(stamp := (round(left), round(top), image))
                painter.drawImage(*stamp)
                went[label.lines] = QPointF(left, top) - label.at, image
        return went

    def _placed(self, label: Label, pixels: int, theme: Theme, ratio: float) -> tuple[float, float, QImage] | None:
        """Takes a place for a label. Returns its left, its top and its picture, or None if there is no room."""
        for lines in dict.fromkeys((label.lines, label.lines[:1])):  # In a crowd, a name is better than nothing.
            image = pill(lines, label.strong, pixels, theme, ratio)
            size = image.width() / ratio, image.height() / ratio
            place = next(filter(self._free, self._places(label, *size)), None)
            if place := place or (next(self._places(label, *size)) if label.strong else None):
                self.keep_clear(place)
                return place[0], place[1], image
        roomy = label.names_a_figure and label.clearance >= _ROOM_FOR_A_NAME
        return _on_its_figure(label, pixels, theme, ratio) if roomy else None

    def paint_as_before(self, painter: QPainter, pixels: int, theme: Theme, went: LabelPlaces) -> None:
        """Paints the weak labels as far from their points as an earlier frame put them, and then the strong ones."""
        for label in self._labels:
            if not label.strong and (place := went.get(label.lines)):
                painter.drawImage((label.at + place[0]).toPoint(), place[1])
        self._labels = [each for each in self._labels if each.strong]
        self.paint(painter, pixels, theme)


def _on_its_figure(label: Label, pixels: int, theme: Theme, ratio: float) -> tuple[float, float, QImage]:
    """Lays a name across the foot of its figure, cut in the middle to the figure's width."""
    (name, colour), metrics = label.lines[0], QFontMetrics(font(pixels - 2))
    short = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, round(2 * label.clearance) - 6)
    image = pill(((short, colour),), False, pixels - 2, theme, ratio)
    size = image.deviceIndependentSize()
    left, top = label.at.x() - size.width() / 2, label.at.y() + label.clearance - size.height() - 4
    return left, top, image
