"""Draws a figure from above, facing up the screen, on a base of radius 1."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPainterPathStroker, QPen, QRadialGradient

from tacmap.geometry.body import Posture
from tacmap.geometry.hexes import Point
from tacmap.rules.api.status import Arms, Build
from tacmap.ui.map.drawing import path_through

_INK, _SKIN, _BOOT = QColor("#14161b"), QColor("#e0b184"), QColor("#3a3530")
_GUN, _STEEL, _WOOD = QColor("#c3ccd6"), QColor("#f1f5f9"), QColor("#b98548")


class Part(NamedTuple):
    path: QPainterPath
    colour: QColor


def _oval(x: float, y: float, across: float, along: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(x, y), across, along)
    return path


def _slab(left: float, top: float, right: float, bottom: float, corner: float = 0.04) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(QRectF(left, top, right - left, bottom - top), corner, corner)
    return path


def _thickened(line: QPainterPath, width: float) -> QPainterPath:
    stroker = QPainterPathStroker()
    stroker.setWidth(width)
    stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
    stroker.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    stroker.setCurveThreshold(0.002)
    return stroker.createStroke(line)


def _limb(width: float, *points: Point) -> QPainterPath:
    return _thickened(path_through(points), width)


_HANDS: dict[Arms, tuple[tuple[Point, Point], tuple[Point, Point]]] = {
    "none": (((-0.68, -0.05), (-0.58, -0.42)), ((0.68, -0.05), (0.58, -0.42))),
    "pistol": (((-0.42, -0.36), (-0.04, -0.76)), ((0.46, -0.36), (0.1, -0.76))),
    "long_gun": (((-0.42, -0.42), (0.16, -0.86)), ((0.68, -0.2), (0.32, -0.46))),
    "bow": (((-0.36, -0.45), (-0.06, -0.95)), ((0.66, -0.08), (0.14, -0.36))),
    "blade": (((-0.7, -0.14), (-0.46, -0.48)), ((0.72, -0.14), (0.6, -0.52))),
    "pole": (((-0.34, -0.44), (0.34, -0.66)), ((0.74, 0.14), (0.52, -0.06))),
}
"""The left arm's elbow and hand, and then the right's."""


def _weapon(arms: Arms) -> list[Part]:
    if arms == "pistol":
        return [Part(_slab(-0.06, -1.3, 0.14, -0.74), _GUN)]
    if arms == "long_gun":
        return [
            Part(_slab(0.17, -1.6, 0.32, -0.9, 0.02), _GUN),
            Part(_slab(0.14, -1.1, 0.35, -0.02), _WOOD),
            Part(_slab(0.14, -0.78, 0.35, -0.36), _GUN),
        ]
    if arms == "bow":
        bow = QPainterPath(QPointF(-0.82, -0.68))
        bow.quadTo(0, -1.38, 0.78, -0.68)
        return [
            Part(_limb(0.03, (-0.82, -0.68), (0.08, -0.36), (0.78, -0.68)), _STEEL),
            Part(_thickened(bow, 0.13), _WOOD),
            Part(_limb(0.06, (0.06, -0.36), (0.02, -1.4)), _STEEL),
        ]
    if arms == "blade":
        edge = ((0.48, -0.66), (0.24, -1.36), (0.26, -1.58), (0.42, -1.42), (0.66, -0.72))
        return [Part(path_through(edge, closed=True), _STEEL), Part(_limb(0.1, (0.36, -0.6), (0.78, -0.74)), _WOOD)]
    if arms == "pole":
        head = ((0.08, -1.2), (0.07, -1.62), (0.31, -1.27), (0.22, -1.1))
        return [Part(_limb(0.11, (0.72, 0.68), (0.2, -1.16)), _WOOD), Part(path_through(head, closed=True), _STEEL)]
    return []


def _legs(posture: Posture, cloth: QColor) -> list[Part]:
    """The legs and boots, which are what tell the postures apart."""
    left_and_right: dict[Posture, tuple[tuple[Point, ...], tuple[Point, ...]]] = {
        "standing": (((-0.24, 0.1), (-0.27, -0.3)), ((0.24, 0.1), (0.3, 0.42))),
        "crouching": (((-0.2, 0.3), (-0.66, -0.42), (-0.6, -0.5)), ((0.2, 0.3), (0.72, 0.34), (0.6, 0.62))),
        "kneeling": (((-0.24, 0.1), (-0.36, -0.55)), ((0.24, 0.1), (0.4, 0.88))),
        "sitting": (((-0.24, 0.1), (-0.5, -0.88)), ((0.24, 0.1), (0.56, -0.88))),
        "crawling": (((-0.18, 0.7), (-0.62, 0.8), (-0.5, 1.3)), ((0.18, 0.7), (0.4, 1.1), (0.3, 1.5))),
        "prone": (((-0.17, 0.7), (-0.5, 1.75)), ((0.17, 0.7), (0.42, 1.78))),
    }
    legs = left_and_right[posture]
    return [
        *(Part(_oval(*leg[-1], 0.17, 0.23), _BOOT) for leg in legs),
        *(Part(_limb(0.32, *leg[:-1], _short_of(leg[-2], leg[-1])), cloth) for leg in legs),
    ]


def _short_of(start: Point, end: Point) -> Point:
    return end[0] + (start[0] - end[0]) * 0.25, end[1] + (start[1] - end[1]) * 0.25


def _person(posture: Posture, arms: Arms, colour: QColor) -> list[Part]:
    parts = _legs(posture, colour.darker(165))
    if posture in ("crawling", "prone"):
        parts.append(Part(_slab(-0.42, -0.05, 0.42, 0.92, 0.3), colour))
    limbs = list(zip((-0.48, 0.48), _HANDS[arms], strict=True))
    parts += [Part(_limb(0.27, (shoulder, 0.08), *arm), colour.darker(118)) for shoulder, arm in limbs]
    parts += [Part(_oval(*arm[1], 0.14, 0.14), _SKIN) for _, arm in limbs]
    parts.append(Part(_oval(0, 0.1, 0.7, 0.36), colour))
    parts += _weapon(arms)
    return [*parts, Part(_oval(0, -0.12, 0.26, 0.28), _SKIN), Part(_oval(0, 0.0, 0.3, 0.29), colour.darker(260))]


def _beast(colour: QColor) -> list[Part]:
    dark, sides = colour.darker(165), (-1, 1)
    return [
        Part(_limb(0.13, (0, 0.7), (0.12, 1.05), (0.36, 1.2)), dark),
        *(Part(_limb(0.22, (0.2 * s, y), (0.52 * s, y - 0.22)), dark) for s in sides for y in (-0.25, 0.66)),
        Part(_oval(0, 0.14, 0.42, 0.74), colour),
        Part(_oval(0, 0.12, 0.11, 0.52), dark),
        Part(_oval(0, -1.02, 0.15, 0.24), dark),
        Part(_oval(0, -0.7, 0.29, 0.32), colour),
        *(Part(_oval(0.25 * s, -0.55, 0.1, 0.15), dark) for s in sides),
    ]


def _vehicle(colour: QColor) -> list[Part]:
    glass, sides = QColor("#22384a"), (-1, 1)
    return [
        *(Part(_slab(0.5 * s - 0.09, y, 0.5 * s + 0.09, y + 0.36), _INK) for s in sides for y in (-0.72, 0.34)),
        Part(_slab(-0.52, -0.98, 0.52, 0.92, 0.2), colour),
        Part(_slab(-0.43, -0.46, 0.43, 0.7, 0.14), glass),
        Part(_slab(-0.37, -0.2, 0.37, 0.52, 0.08), colour),
        *(Part(_oval(0.32 * s, -0.9, 0.11, 0.05), QColor("#fff3c4")) for s in sides),
    ]


def _fill(part: Part) -> QBrush:
    """The part's colour, lighter in the middle so that it looks round."""
    box = part.path.boundingRect()
    light = QRadialGradient(box.center(), max(box.width(), box.height()) * 0.62)
    light.setColorAt(0, part.colour.lighter(122))
    light.setColorAt(1, part.colour.darker(112))
    return QBrush(light)


def _paint_parts(painter: QPainter, parts: Iterable[Part], radius: float) -> None:
    edge = QPen(_INK, min(0.13, 1.3 / radius + 0.02))
    edge.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    for part in parts:
        painter.strokePath(part.path, edge)
        painter.fillPath(part.path, _fill(part))


def paint_figure(painter: QPainter, build: Build, posture: Posture, arms: Arms, colour: QColor, radius: float) -> None:
    """Draws a figure at the painter's origin, for a base of `radius` pixels. It changes the painter's transform."""
    painter.scale(radius, radius)
    if build != "person":
        _paint_parts(painter, _beast(colour) if build == "beast" else _vehicle(colour), radius)
        return
    if posture in ("crawling", "prone"):
        painter.scale(0.8, 0.8)
        painter.translate(0, -0.4)
    _paint_parts(painter, _person(posture, arms, colour), radius)
