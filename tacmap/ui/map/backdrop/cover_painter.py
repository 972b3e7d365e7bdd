"""Draws cover so that its material and height read at a glance. The painter is in yards."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from random import Random

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen

from tacmap.scene.materials import materials
from tacmap.text.units import length_figure
from tacmap.ui.map.art.foliage import RADII_YD, paint_clumps
from tacmap.ui.map.drawing import path_through, pen, saved
from tacmap.ui.shell.theme import font
from tacmap.views.frame import CoverView

REACH_YD = 0.6
"""How far beyond its outline a piece may paint, besides an open door's leaf and its label."""
DETAIL_FROM_SCALE = 14
LABELS_FROM_SCALE = 30
_MOST_TUFTS = 400
_DEEPEST_BAGS_YD = 4


def _stroke(colour: QColor, width_yd: float, dashes: list[float] | None = None) -> QPen:
    result = QPen(colour, width_yd, Qt.PenStyle.SolidLine, Qt.PenCapStyle.SquareCap, Qt.PenJoinStyle.MiterJoin)
    if dashes:
        result.setDashPattern(dashes)
        result.setCapStyle(Qt.PenCapStyle.FlatCap)
    return result


def _faded(colour: QColor, alpha: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(alpha * 255))


_path = lru_cache(maxsize=8192)(path_through)
_colour = cache(QColor.fromString)


@lru_cache(maxsize=256)
def _plain_stroke(material: str, width_yd: float) -> QPen:
    return _stroke(_colour(materials()[material].colour), width_yd)


@cache
def _block_style(name: str, sheer: bool) -> tuple[QBrush, QPen]:
    """Returns a block's fill and one-pixel edge. Qt strokes a line of one pixel several times faster than any wider."""
    colour, clear = QColor(materials()[name].colour), sheer or materials()[name].transparent
    return QBrush(_faded(colour, 0.4 if clear else 1)), pen(colour if sheer else colour.darker(200), 1)


@cache
def _patch_style(name: str) -> tuple[QBrush, QPen]:
    colour = QColor(materials()[name].colour)
    return QBrush(_faded(colour, 0.26)), pen(_faded(colour, 0.6), 1, dashed=True)


def _paint_outline(painter: QPainter, cover: CoverView, path: QPainterPath, sheer: bool) -> None:
    fill, edge = _block_style(cover.material, sheer)
    painter.fillPath(path, fill)
    painter.strokePath(path, edge)


def paint_cover(painter: QPainter, cover: CoverView, scale: float, over_picture: bool) -> None:
    material = materials()[cover.material]
    colour, path = _colour(material.colour), _path(cover.points, cover.closed)
    if cover.hidden:
        painter.setOpacity(0.5)
    if cover.destroyed or cover.open:
        painter.strokePath(path, pen(_faded(colour, 0.7), 1.5, dashed=True))
        if not cover.destroyed and not cover.closed:
            leaf = QLineF(QPointF(*cover.points[0]), QPointF(*cover.points[-1]))
            leaf.setAngle(leaf.angle() + 70)
            painter.setPen(_stroke(colour, max(0.1, 2 / scale)))
            painter.drawLine(leaf)
    elif not material.solid:
        _paint_patch(painter, cover, path, colour, scale, over_picture)
    elif cover.closed:
        _paint_block(painter, cover, path, colour, scale, over_picture)
    else:
        _paint_wall(painter, cover, path, colour, scale, over_picture)
    if cover.locked and not (cover.open or cover.destroyed):
        _paint_lock(painter, cover)
    if cover.hidden:
        painter.setOpacity(1)


def _with_shadow(painter: QPainter, cover: CoverView, scale: float, paint: Callable[[QColor], None]) -> None:
    """Paints cover's drop shadow when zoomed in. The higher the cover, the longer its shadow."""
    if scale >= DETAIL_FROM_SCALE:
        length = 0.04 + 0.045 * min(cover.height, 4)
        with saved(painter):
            painter.translate(length * 0.7, length)
            paint(QColor(0, 0, 0, 80))


def _wall_width(cover: CoverView, scale: float, slim: bool) -> float:
    thin = 0.1 if slim and cover.material == "wall" else 0.17 if cover.door else 0.22
    return max(2 / scale, 0.36 if cover.material == "sandbags" else thin)


def paint_wall_shadow(painter: QPainter, cover: CoverView, scale: float, over_picture: bool) -> None:
    """Paints a standing wall's soft shadow. All are painted before any cover, so that none falls on another wall."""
    if cover.closed or cover.open or cover.destroyed or not materials()[cover.material].solid:
        return

    def paint(shade: QColor) -> None:
        for spread_yd in (0, 0.12, 0.24):
            width = _wall_width(cover, scale, over_picture) + spread_yd
            painter.strokePath(_path(cover.points, False), _stroke(_faded(shade, 0.11), width))

    _with_shadow(painter, cover, scale, paint)


def _paint_lock(painter: QPainter, cover: CoverView) -> None:
    """Paints a padlock on the middle of a door."""
    with saved(painter):
        painter.translate((QPointF(*cover.points[0]) + QPointF(*cover.points[len(cover.points) // 2])) / 2)
        painter.setPen(_stroke(QColor("#15181d"), 0.06))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(0, -0.08), 0.1, 0.12)
        painter.setPen(_stroke(QColor("#15181d"), 0.03))
        painter.setBrush(QColor("#f2d16b"))
        painter.drawRect(QRectF(-0.16, -0.06, 0.32, 0.24))


def _paint_bags(painter: QPainter, path: QPainterPath, colour: QColor, width: float, scale: float) -> None:
    for shade, extra in ((colour.darker(210), 2 / scale), (colour, 0)):
        bag = _stroke(shade, width + extra, [0.26 / (width + extra), (width + 0.02) / (width + extra)])
        bag.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.strokePath(path, bag)


def _paint_wall(
    painter: QPainter, cover: CoverView, path: QPainterPath, colour: QColor, scale: float, slim: bool
) -> None:
    bags = cover.material == "sandbags"
    width = _wall_width(cover, scale, slim)
    if scale < DETAIL_FROM_SCALE:
        painter.strokePath(path, _plain_stroke(cover.material, width))
        return
    dark = colour.darker(210)
    if bags:
        _paint_bags(painter, path, colour, width, scale)
        return
    painter.strokePath(path, _stroke(dark, width + 2 / scale))
    painter.strokePath(path, _stroke(colour, width))
    if "brick" in cover.material:
        painter.strokePath(path, _stroke(colour.darker(150), width, [0.2, 2.0]))
    elif cover.material == "firing_slit":
        painter.strokePath(path, _stroke(dark, width / 3, [7, 4]))
    elif cover.pane != "shut":
        _paint_empty_frame(painter, cover, path, dark, width)
    elif cover.material in ("window", "glass"):
        painter.strokePath(path, _stroke(QColor("white"), width / 4))


def _paint_empty_frame(painter: QPainter, cover: CoverView, path: QPainterPath, dark: QColor, width: float) -> None:
    """Paints a window with no glass in it: the shards of a broken pane, or an open one swung out."""
    painter.strokePath(path, _stroke(dark, width * 0.7))
    if cover.pane == "broken":
        painter.strokePath(path, _stroke(QColor("white"), width / 3, [1, 4]))
        return
    leaf = QLineF(QPointF(*cover.points[0]), QPointF(*cover.points[-1]))
    leaf.setLength(min(leaf.length(), REACH_YD / 2))
    leaf.setAngle(leaf.angle() + 50)
    painter.setPen(_stroke(QColor("white"), width / 3))
    painter.drawLine(leaf)


def _paint_block(
    painter: QPainter, cover: CoverView, path: QPainterPath, colour: QColor, scale: float, sheer: bool
) -> None:
    if not sheer:
        _with_shadow(painter, cover, scale, lambda shade: painter.fillPath(path, shade))
    _paint_outline(painter, cover, path, sheer)
    if scale < DETAIL_FROM_SCALE or len(cover.points) != 4 or sheer:
        return
    a, b, c, d = (QPointF(*point) for point in cover.points)
    if QLineF(a, b).length() < QLineF(b, c).length():
        a, b, c, d = b, c, d, a

    def inset(start: float, end: float, margin: float) -> QPainterPath:
        spots = ((start, margin), (end, margin), (end, 1 - margin), (start, 1 - margin))
        corners = ((a + (b - a) * u) * (1 - v) + (d + (c - d) * u) * v for u, v in spots)
        return path_through(((p.x(), p.y()) for p in corners), closed=True)

    if cover.material == "car":
        painter.fillPath(inset(0.24, 0.82, 0.1), QColor("#27333f"))
        painter.fillPath(inset(0.38, 0.72, 0.17), colour.lighter(112))
    elif cover.material == "sandbags" and (depth := QLineF(b, c).length()) <= _DEEPEST_BAGS_YD:
        rows = max(1, round(depth / 0.45))
        painter.fillPath(path, colour.darker(150))
        with saved(painter):
            painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
            for share in ((row + 0.5) / rows for row in range(rows)):
                ends = (a + (d - a) * share, b + (c - b) * share)
                _paint_bags(painter, path_through((p.x(), p.y()) for p in ends), colour, depth / rows * 0.9, scale)
    elif cover.material == "crate":
        painter.fillPath(inset(0.14, 0.86, 0.14), colour.darker(118))
        painter.setPen(_stroke(colour, 0.08))
        painter.drawLines(
            [QLineF(a * 0.85 + c * 0.15, a * 0.15 + c * 0.85), QLineF(b * 0.85 + d * 0.15, b * 0.15 + d * 0.85)]
        )


def _paint_patch(
    painter: QPainter, cover: CoverView, path: QPainterPath, colour: QColor, scale: float, sheer: bool
) -> None:
    """Paints smoke, brush or rubble: a soft fill with puffs, tufts or stones."""
    if not cover.closed:
        painter.strokePath(path, _stroke(_faded(colour, 0.55), 0.5))
        return
    if cover.material in RADII_YD and scale >= DETAIL_FROM_SCALE and not sheer:  # A picture has its own trees.
        painter.fillPath(path, _faded(colour, 0.16))
        painter.strokePath(path, pen(_faded(colour, 0.35), 1, dashed=True))
        paint_clumps(painter, cover.material, cover.points, colour)
        return
    fill, edge = _patch_style(cover.material)
    painter.fillPath(path, fill)
    painter.strokePath(path, edge)
    if scale < DETAIL_FROM_SCALE:
        return
    size, alpha = {"smoke": (0.8, 0.13), "rubble": (0.13, 0.8), "woods": (0.7, 0.4)}.get(cover.material, (0.36, 0.55))
    bounds, random = path.boundingRect(), Random(len(cover.points))
    with saved(painter):
        painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
        painter.setPen(Qt.PenStyle.NoPen)
        for _ in range(min(_MOST_TUFTS, math.ceil(bounds.width() * bounds.height() * min(5, 0.6 / size**2)))):
            at = bounds.topLeft() + QPointF(random.random() * bounds.width(), random.random() * bounds.height())
            radius = size * random.uniform(0.6, 1.1)
            painter.setBrush(_faded(colour.lighter(random.randint(75, 125)), alpha))
            painter.drawEllipse(at, radius, radius)


def paint_height(painter: QPainter, cover: CoverView, scale: float) -> None:
    """Writes the cover's height on it, unless it is the usual 3 yd, very low, open or destroyed."""
    if cover.height == 3 or cover.height < 0.3 or cover.open or cover.destroyed:
        return
    if cover.closed:
        spot = shapely.Polygon(cover.points).representative_point()
    else:  # Near an end, since figures stand at the middle.
        line = shapely.LineString(cover.points)
        spot = line.interpolate(min(0.6, line.length / 2))
    at, text = painter.worldTransform().map(QPointF(spot.x, spot.y)), f"↕{length_figure(cover.height)}"
    with saved(painter):
        painter.resetTransform()
        painter.setFont(font(9))
        width = painter.fontMetrics().horizontalAdvance(text) + 6
        box = QRectF(at.x() - width / 2, at.y() - 6, width, 12)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(15, 18, 22, 95))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(235, 238, 243, 195))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
