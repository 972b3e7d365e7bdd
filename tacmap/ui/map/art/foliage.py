"""Draws bushes, trees and smoke as heaps of small pictures. The painter is in yards."""

import math
from functools import cache, lru_cache
from random import Random

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRadialGradient

from tacmap.geometry.hexes import Point
from tacmap.ui.map.drawing import blank, smooth_painter

RADII_YD = {"brush": 0.62, "thicket": 0.7, "woods": 1.25, "smoke": 1.3}
"""The size of one clump of each material that is drawn so."""
_OVERHANG_YD = 0.5
_MOST_CLUMPS = 400
_KINDS = 4
_PIXELS = 128


def _blob(painter: QPainter, at: QPointF, radius: float, inner: QColor, outer: QColor) -> None:
    shade = QRadialGradient(at, radius, at - QPointF(radius, radius) * 0.3)
    shade.setColorAt(0, inner)
    shade.setColorAt(1, outer)
    painter.setBrush(shade)
    painter.drawEllipse(at, radius, radius)


@cache
def _clump(colour_name: str, smoke: bool, kind: int) -> QImage:
    image, colour, random = blank(_PIXELS, _PIXELS, 1), QColor(colour_name), Random(kind)

    def scattered(reach: float) -> QPointF:
        turn, far = random.uniform(0, math.tau), reach * math.sqrt(random.random())
        return QPointF(far * math.cos(turn), far * math.sin(turn))

    with smooth_painter(image) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.translate(_PIXELS / 2, _PIXELS / 2)
        painter.scale(_PIXELS / 2, _PIXELS / 2)
        if smoke:
            for _ in range(7):
                red, green, blue = colour.lighter(random.randint(85, 125)).getRgb()[:3]  # type: ignore[index]
                _blob(painter, scattered(0.45), 0.55, QColor(red, green, blue, 105), QColor(red, green, blue, 0))
            return image
        _blob(painter, QPointF(0.08, 0.1), 0.9, QColor(0, 0, 0, 255), QColor(0, 0, 0, 0))
        for reach, light, count in ((0.66, 70, 70), (0.52, 92, 45), (0.32, 115, 18)):
            for _ in range(count):
                leaf = colour.lighter(light + random.randint(-8, 8))
                at = scattered(reach) - QPointF(1, 1) * (0.7 - reach) * 0.35
                _blob(painter, at, random.uniform(0.1, 0.17), leaf.lighter(115), leaf.darker(125))
    return image


@lru_cache(maxsize=512)
def _places(outline: tuple[Point, ...], radius: float) -> list[tuple[QRectF, int]]:
    """Where the clumps stand inside an outline, and which picture each has."""
    area, random = shapely.Polygon(outline), Random(len(outline))
    if not area.area:
        return []
    radius = min(radius, _OVERHANG_YD + 0.9 * area.area / area.length)
    inner = area.buffer(-max(0, radius - _OVERHANG_YD))
    left, top, right, bottom = area.bounds
    step = max(radius * 0.85, math.sqrt((right - left) * (bottom - top) / _MOST_CLUMPS))
    spots = [
        (left + (column + random.random() * 0.7) * step, top + (row + random.random() * 0.7) * step)
        for row in range(math.ceil((bottom - top) / step))
        for column in range(math.ceil((right - left) / step))
    ]
    random.shuffle(spots)
    spots = [spot for spot in spots if shapely.contains_xy(inner, *spot)]
    # In a small or narrow patch those may all miss, so its rim gets a clump wherever none is near.
    rim = shapely.boundary(area if inner.is_empty else inner)
    shares = np.linspace(0, 1, min(_MOST_CLUMPS, math.ceil(2 * rim.length / step)), endpoint=False)
    for x, y in shapely.get_coordinates(shapely.line_interpolate_point(rim, shares, normalized=True)).tolist():
        if all(math.dist((x, y), spot) > step for spot in spots):
            spots.append((x, y))
    return [(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), n % _KINDS) for n, (x, y) in enumerate(spots)]


def paint_clumps(painter: QPainter, material: str, outline: tuple[Point, ...], colour: QColor) -> None:
    for box, kind in _places(outline, RADII_YD[material]):
        painter.drawImage(box, _clump(colour.name(), material == "smoke", kind))
