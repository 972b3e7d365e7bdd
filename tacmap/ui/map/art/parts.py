"""The shapes that figures are made of, in units of their base's radius, and how they are shaded."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPainterPathStroker, QRadialGradient, QTransform

from tacmap.geometry.hexes import Floats, Point
from tacmap.ui.map.drawing import path_through

INK, IVORY = QColor("#14161b"), QColor("#f3e9cf")
Knot = tuple[float, float, float]
"""A point on the middle line of a body or a limb, and half its width there."""
_STEPS = 5


class Part(NamedTuple):
    path: QPainterPath
    colour: QColor
    marking: bool = False
    """A flat patch with no outline, such as a stripe or an eye."""


def oval(x: float, y: float, across: float, along: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(x, y), across, along)
    return path


def slab(left: float, top: float, right: float, bottom: float, corner: float = 0.04) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(QRectF(left, top, right - left, bottom - top), corner, corner)
    return path


def thickened(line: QPainterPath, width: float) -> QPainterPath:
    stroker = QPainterPathStroker()
    stroker.setWidth(width)
    stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
    stroker.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    stroker.setCurveThreshold(0.002)
    return stroker.createStroke(line)


def limb(width: float, *points: Point) -> QPainterPath:
    return thickened(path_through(points), width)


def shard(*corners: Point) -> QPainterPath:
    return path_through(corners, closed=True)


def curve(knots: Sequence[Sequence[float]], steps: int = _STEPS) -> Floats:
    """Returns points along a Catmull-Rom curve through the knots."""
    k = np.array([knots[0], *knots, knots[-1]], dtype=float)[:, None]
    a, b, c, d, t = k[:-3], k[1:-2], k[2:-1], k[3:], (np.arange(steps) / steps)[:, None]
    spans = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
    return np.vstack([*spans, k[-1]])


def tapered(*knots: Knot, steps: int = _STEPS) -> QPainterPath:
    """Returns a body, a tail or a horn that bends and swells through its knots. One step gives sharp joints."""
    line = curve(knots, steps)
    ahead = np.gradient(line[:, :2], axis=0)
    aside = ahead[:, ::-1] * (1, -1) / np.hypot(*ahead.T)[:, None] * line[:, 2:]
    path = shard(*np.vstack([line[:, :2] + aside, (line[:, :2] - aside)[::-1]]).tolist())
    path.setFillRule(Qt.FillRule.WindingFill)
    return path


def symmetric(*right_side: Point) -> QPainterPath:
    """Returns a rounded outline from its right half, which starts and ends on the middle line."""
    return shard(*curve([*right_side, *((-x, y) for x, y in right_side[-2::-1])], 4).tolist())


def together(paths: Iterable[QPainterPath]) -> QPainterPath:
    """Returns many shapes as one, which is quicker to draw."""
    whole = QPainterPath()
    whole.setFillRule(Qt.FillRule.WindingFill)
    for path in paths:
        whole.addPath(path)
    return whole


def pair(*paths: QPainterPath) -> QPainterPath:
    """Returns shapes of the right side together with their mirror images."""
    right = together(paths)
    return together((right, QTransform.fromScale(-1, 1).map(right).toReversed()))


def placed(path: QPainterPath, x: float, y: float, degrees: float = 0, scale: float = 1) -> QPainterPath:
    return QTransform().translate(x, y).rotate(degrees).scale(scale, scale).map(path)


def moved(parts: Iterable[Part], x: float, y: float, degrees: float = 0, scale: float = 1) -> list[Part]:
    return [part._replace(path=placed(part.path, x, y, degrees, scale)) for part in parts]


def along(knots: Sequence[Knot], shape: QPainterPath, steps: int) -> QPainterPath:
    """Repeats a shape down a body, turned with it and scaled by its half width: spines, or a snake's pattern."""
    line = curve(knots, steps).tolist()
    return together(
        placed(shape, x, y, math.degrees(math.atan2(before[0] - after[0], after[1] - before[1])), half)
        for before, (x, y, half), after in zip(line, line[1:], line[2:], strict=False)
    )


def brush_of(part: Part) -> QBrush:
    """The part's colour, lighter in the middle so that it looks round."""
    if part.marking:
        return QBrush(part.colour)
    box = part.path.boundingRect()
    light = QRadialGradient(box.center(), max(box.width(), box.height()) * 0.6)
    light.setColorAt(0, part.colour.lighter(122))
    light.setColorAt(1, part.colour.darker(122))
    return QBrush(light)
