"""Draws floors, roofs and stairs. The painter is in yards."""

import math
from functools import lru_cache

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from tacmap.geometry.hexes import Box, Grid, Point
from tacmap.ui.map.backdrop.ground_painter import paint_picture
from tacmap.ui.map.drawing import path_through, pen, saved
from tacmap.ui.shell.theme import Theme
from tacmap.views.frame import FloorView, StairsView

_BOARDS = QColor("#8a7358")
_TILES = QColor("#4b4347")
_COURSE_YD = 0.5
_COURSES_FROM_SCALE = 10
_TREADS = 5


@lru_cache(maxsize=64)
def floor_path(rings: tuple[tuple[Point, ...], ...]) -> QPainterPath:
    """A floor's outlines less its holes."""
    path = QPainterPath()
    for ring in rings:
        path.addPath(path_through(ring, closed=True))
    return path


def dim_what_is_below(painter: QPainter, box: Box, theme: Theme) -> None:
    left, top, right, bottom = box
    painter.fillRect(QRectF(left - 1, top - 1, right - left + 2, bottom - top + 2), theme.colour("window", 0.55))


def paint_floor(painter: QPainter, floor: FloorView, images: list[QImage], pixels_a_yard: float, theme: Theme) -> None:
    """Paints a floor, which hides all under it, with its shadow and its picture."""
    path = floor_path(floor.rings)
    for length in (0.15, 0.3, 0.45):
        painter.fillPath(path.translated(length * 0.7, length), QColor(0, 0, 0, 34))
    painter.fillPath(path, theme.colour("ground"))
    painter.fillPath(path, QColor(_BOARDS.red(), _BOARDS.green(), _BOARDS.blue(), 80))
    if floor.picture and images:
        with saved(painter):
            painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
            paint_picture(painter, floor.picture, images, pixels_a_yard)
    painter.strokePath(path, pen(_BOARDS.lighter(130), 1.5))


def paint_roof(painter: QPainter, roof: FloorView, box: Box, scale: float) -> None:
    """Paints a building as it is seen from outside: courses of tiles, and nothing of what is on or under them."""
    path = floor_path(roof.rings)
    painter.fillPath(path, _TILES)
    if scale >= _COURSES_FROM_SCALE:
        left, top, right, bottom = box
        rows = range(math.floor(top / _COURSE_YD), math.ceil(bottom / _COURSE_YD))
        with saved(painter):
            painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
            painter.setPen(pen(_TILES.darker(125), 1))
            painter.drawLines([QLineF(left, row * _COURSE_YD, right, row * _COURSE_YD) for row in rows])


def paint_stairs(painter: QPainter, stairs: StairsView, grid: Grid, theme: Theme) -> None:
    """Paints treads that grow lighter as they rise, and an arrow for the way that they lead."""
    with saved(painter):
        painter.translate(*grid.centre(stairs.hex))
        painter.setPen(pen(_BOARDS.darker(250), 1))
        for tread in range(_TREADS):
            painter.setBrush(_BOARDS.lighter(135 - 16 * tread if stairs.up else 110 - 16 * tread))
            painter.drawRect(QRectF(-0.38, -0.4 + 0.8 * tread / _TREADS, 0.76, 0.8 / _TREADS))
        tip = -0.13 if stairs.up else 0.13
        arrow = path_through(((-0.2, -tip), (0, tip), (0.2, -tip)))
        painter.strokePath(arrow, pen(theme.colour("window"), 4))
        painter.strokePath(arrow, pen(theme.colour("text"), 2))
