"""Small helpers for QPainter."""

import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from tacmap.geometry.hexes import DIRECTIONS, Floats, Grid, Hex, Ints, Point

# A corner is the mean of three hex centres, so in thirds of a hex every corner is a whole number.
_CORNERS_IN_THIRDS = np.array(DIRECTIONS) + np.roll(DIRECTIONS, 1, axis=0)
_SIDES = [*zip(DIRECTIONS, _CORNERS_IN_THIRDS.tolist(), np.roll(_CORNERS_IN_THIRDS, -1, axis=0).tolist(), strict=True)]
"""The step to each neighbour of a hex, and the corners at the ends of the edge between them."""
_ELEMENT = np.dtype([("kind", ">i4"), ("point", ">f8", 2)])
"""A point of a path in a QDataStream. Its kind is 0 to start a line, or 1 to carry one on."""
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_CLEAR_FORMAT = QImage.Format.Format_ARGB32_Premultiplied


def pen(colour: QColor, width: float, dashed: bool = False) -> QPen:
    """Returns a pen with round corners, whose width is in pixels whatever the zoom."""
    result = QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    result.setCosmetic(True)
    if dashed and width > 1:  # Rounding the ends of each dash would take four times as long.
        result.setCapStyle(Qt.PenCapStyle.FlatCap)
        result.setDashPattern([4, 2])
    elif dashed:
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


def path_of_lines(points: Floats, line_of_each: Ints) -> QPainterPath:
    """Returns a path of many lines, given all their points in order and the number of the line that each is on.

    Qt reads it from a stream, which is some ten times quicker than making an object for each point.
    """
    path, elements = QPainterPath(), np.empty(len(points), _ELEMENT)
    elements["kind"], elements["point"] = np.diff(line_of_each, prepend=-1) == 0, points
    last_start = np.flatnonzero(elements["kind"] == 0).max(initial=0)
    stream = struct.pack(">i", len(points)) + elements.tobytes() + struct.pack(">ii", last_start, path.fillRule().value)
    QDataStream(QByteArray(stream)) >> path
    return path


@lru_cache(maxsize=256)
def hex_path(grid: Grid, hexes: tuple[Hex, ...]) -> QPainterPath:
    """The outline of a set of hexes, without the edges between them."""
    inside, path = {*hexes}, QPainterPath()
    following = {
        (3 * q + q0, 3 * r + r0): (3 * q + q1, 3 * r + r1)
        for q, r in hexes
        for (dq, dr), (q0, r0), (q1, r1) in _SIDES
        if (q + dq, r + dr) not in inside
    }
    while following:  # Three hexes meet at a corner, so only one edge of the outline leaves it.
        ring = [next(iter(following))]
        while (corner := following.pop(ring[-1])) != ring[0]:
            ring.append(corner)
        path.addPolygon(polygon((grid.centres(ring) / 3).tolist()))
        path.closeSubpath()
    return path


def premultiplied(colour: QColor) -> int:
    """Returns a colour as a pixel of a `blank` image."""
    red, green, blue = (round(each * colour.alphaF()) for each in (colour.red(), colour.green(), colour.blue()))
    return colour.alpha() << 24 | red << 16 | green << 8 | blue


def blank(width: float, height: float, ratio: float) -> QImage:
    """A clear image, measured in logical pixels."""
    image = QImage(int(width * ratio + 1), int(height * ratio + 1), _CLEAR_FORMAT)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


def smooth_painter(image: QImage) -> QPainter:
    """Returns a painter that smooths edges and pictures, for use in a `with` block."""
    painter = QPainter(image)
    painter.setRenderHints(SMOOTH)
    return painter


@contextmanager
def saved(painter: QPainter) -> Iterator[None]:
    """Saves the painter's state, and restores it when the block ends."""
    painter.save()
    try:
        yield
    finally:
        painter.restore()
