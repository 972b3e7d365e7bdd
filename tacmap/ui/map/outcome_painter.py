"""Draws tracers, blasts and what became of a victim, in screen pixels. Each differs in shape, not only in colour."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from tacmap.rules.api.shapes import Marker, Tone
from tacmap.ui.map.drawing import path_through, pen, saved
from tacmap.ui.shell.theme import Theme

_TRACER_PASSES = 2
_SPIKES = 10


def paint_tracer(painter: QPainter, path: QPainterPath, theme: Theme, progress: float) -> None:
    """Draws a streak along a line of fire. It runs more than once, for a stream that drops frames."""
    head = progress * _TRACER_PASSES % 1
    for colour, width in (("fire", 8), ("text", 4)):
        painter.setPen(pen(theme.colour(colour), width))
        painter.drawLine(path.pointAtPercent(max(0, head - 0.25)), path.pointAtPercent(head))


def paint_blast(painter: QPainter, at: QPointF, reach: float, theme: Theme, tone: Tone, progress: float) -> None:
    """Draws a ring that spreads from the heart of an area, and rays there that stay."""
    with saved(painter):
        painter.translate(at)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if progress < 1:
            painter.setPen(pen(theme.colour(tone, 1 - progress**2), 7))
            painter.drawEllipse(QPointF(), reach * math.sqrt(progress), reach * math.sqrt(progress))
        painter.setPen(pen(theme.colour(tone), 3))
        for _ in range(8):
            painter.rotate(45)
            painter.drawLine(QPointF(6, 0), QPointF(min(20, reach), 0))


def paint_outcome(painter: QPainter, mark: Marker, at: QPointF, radius: float, theme: Theme, progress: float) -> None:
    """Draws a mark round a token of this radius. It starts large, and then stays until the next action."""
    path = _outline(mark, radius * (1 + 0.5 * (1 - progress) ** 2) + 1).translated(at)
    painter.strokePath(path, pen(theme.colour("window", 0.8), 5))
    painter.strokePath(path, pen(theme.colour(mark.tone), 2.6))


def _outline(mark: Marker, radius: float) -> QPainterPath:
    """Returns a star for a hit, a double frame for a fall, swerves for a dodge, a shield, or a broken ring."""
    path = QPainterPath()
    if mark.icon == "hit":
        spike = min(10, 2 + radius / 4)
        corners = ((n * math.pi / _SPIKES, radius + (spike if n % 2 else 0)) for n in range(2 * _SPIKES))
        return path_through(((far * math.cos(turn), far * math.sin(turn)) for turn, far in corners), closed=True)
    if mark.icon == "blocked":
        shield = ((-1, -0.9), (0, -1.15), (1, -0.9), (1, 0.5), (0, 1.4), (-1, 0.5))
        return path_through(((x * radius, y * radius) for x, y in shield), closed=True)
    if mark.icon == "out":
        for half in (radius, radius + 5):
            path.addRect(QRectF(-half, -half, 2 * half, 2 * half))
    elif mark.icon == "dodged":
        for side in (-1, 1):
            for x in (radius, radius + 6):
                path.addPath(path_through(((side * x, -9), (side * (x + 5), 0), (side * x, 9))))
    else:
        ring = QRectF(-radius - 2, -radius - 2, 2 * radius + 4, 2 * radius + 4)
        for start in range(20, 360, 90):
            path.arcMoveTo(ring, start)
            path.arcTo(ring, start, 50)
    return path
