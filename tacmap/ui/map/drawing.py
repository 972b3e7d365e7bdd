"""Small helpers for QPainter."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from tacmap.geometry.hexes import DIRECTIONS, Grid, Hex, Point

# A corner is the mean of three hex centres, so in thirds of a hex every corner is a whole number.
_CORNERS_IN_THIRDS = np.array(DIRECTIONS) + np.roll(DIRECTIONS, 1, axis=0)


def pen(colour: QColor, width: float, dashed: bool = False) -> QPen:
    """Returns a round pen whose width is in pixels, whatever the zoom."""
    result = QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    result.setCosmetic(True)
    if dashed:
        result.setDashPattern([3, 3])
    return result


def polygon(points: Iterable[Point]) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points])


def path_through(points: Iterable[Point], closed: bool = False) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(polygon(points))
    if closed:
        path.closeSubpath()
    return path


@lru_cache(maxsize=256)
def hex_path(grid: Grid, hexes: tuple[Hex, ...]) -> QPainterPath:
    """The outline of a set of hexes, without the edges between them."""
    path = QPainterPath()
    if hexes:
        corners = np.array(list(set(hexes)))[:, None, :] * 3 + _CORNERS_IN_THIRDS
        for ring in shapely.get_rings(shapely.get_parts(shapely.coverage_union_all(shapely.polygons(corners)))):
            path.addPolygon(polygon((grid.centres(shapely.get_coordinates(ring).astype(np.int64)) / 3).tolist()))
            path.closeSubpath()
    return path


def blank(width: float, height: float, ratio: float) -> QImage:
    """A clear image, measured in logical pixels."""
    image = QImage(int(width * ratio + 1), int(height * ratio + 1), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    return image


@contextmanager
def smooth_painter(image: QImage) -> Iterator[QPainter]:
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        yield painter


@contextmanager
def saved(painter: QPainter) -> Iterator[None]:
    """Saves the painter's state, and restores it when the block ends."""
    painter.save()
    try:
        yield
    finally:
        painter.restore()
