"""Draws a figure from above, facing up the screen, on a base of radius 1."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen

from tacmap.geometry.body import Posture
from tacmap.geometry.hexes import Point
from tacmap.rules.api.status import Arms
from tacmap.scene.builds import Build
from tacmap.ui.map.art import creatures
from tacmap.ui.map.art.parts import (
    INK,
    Part,
    brush_of,
    limb,
    moved,
    oval,
    pair,
    placed,
    slab,
    symmetric,
    thickened,
    together,
)
from tacmap.ui.map.drawing import path_through

_SKIN, _HAIR, _BOOT = QColor("#e8bc90"), QColor("#5a3a26"), QColor("#5b4a3c")
_GUN, _STEEL, _WOOD = QColor("#c3ccd6"), QColor("#f1f5f9"), QColor("#b98548")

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
        return [Part(slab(-0.06, -1.3, 0.14, -0.74), _GUN)]
    if arms == "long_gun":
        return [
            Part(slab(0.17, -1.6, 0.32, -0.9, 0.02), _GUN),
            Part(slab(0.14, -1.1, 0.35, -0.02), _WOOD),
            Part(slab(0.14, -0.78, 0.35, -0.36), _GUN),
        ]
    if arms == "bow":
        bow = QPainterPath(QPointF(-0.82, -0.68))
        bow.quadTo(0, -1.38, 0.78, -0.68)
        return [
            Part(limb(0.03, (-0.82, -0.68), (0.08, -0.36), (0.78, -0.68)), _STEEL),
            Part(thickened(bow, 0.13), _WOOD),
            Part(limb(0.06, (0.06, -0.36), (0.02, -1.4)), _STEEL),
        ]
    if arms == "blade":
        edge = ((0.48, -0.66), (0.24, -1.36), (0.26, -1.58), (0.42, -1.42), (0.66, -0.72))
        return [Part(path_through(edge, closed=True), _STEEL), Part(limb(0.1, (0.36, -0.6), (0.78, -0.74)), _WOOD)]
    if arms == "pole":
        head = ((0.08, -1.2), (0.07, -1.62), (0.31, -1.27), (0.22, -1.1))
        return [Part(limb(0.11, (0.72, 0.68), (0.2, -1.16)), _WOOD), Part(path_through(head, closed=True), _STEEL)]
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
        *(Part(oval(*leg[-1], 0.17, 0.23), _BOOT) for leg in legs),
        *(Part(limb(0.32, *leg[:-1], _short_of(leg[-2], leg[-1])), cloth) for leg in legs),
    ]


def _short_of(start: Point, end: Point) -> Point:
    return end[0] + (start[0] - end[0]) * 0.25, end[1] + (start[1] - end[1]) * 0.25


def _upper_body(arms: Arms, colour: QColor) -> list[Part]:
    limbs = list(zip((-0.48, 0.48), _HANDS[arms], strict=True))
    hair = symmetric((0, -0.2), (0.2, -0.22), (0.31, -0.04), (0.24, 0.2), (0, 0.3))
    return [
        Part(together(limb(0.27, (shoulder, 0.08), *arm) for shoulder, arm in limbs), colour.darker(112)),
        Part(together(oval(*arm[1], 0.14, 0.14) for _, arm in limbs), _SKIN),
        Part(symmetric((0, -0.24), (0.46, -0.2), (0.7, 0.06), (0.52, 0.38), (0, 0.5)), colour),
        Part(pair(placed(oval(0, 0, 0.15, 0.22), 0.52, 0.08, -12)), colour.lighter(120), marking=True),
        *_weapon(arms),
        Part(oval(0, -0.13, 0.26, 0.29), _SKIN),
        Part(hair, _HAIR),
    ]


def _person(posture: Posture, arms: Arms, colour: QColor) -> list[Part]:
    legs = _legs(posture, colour.darker(150))
    if posture not in ("crawling", "prone"):
        return [*legs, *_upper_body(arms, colour)]
    back = Part(slab(-0.42, -0.05, 0.42, 0.92, 0.3), colour)
    return moved([*legs, back, *_upper_body(arms, colour)], 0, -0.32, scale=0.8)


def _vehicle(colour: QColor) -> list[Part]:
    glass, sides = QColor("#22384a"), (-1, 1)
    return [
        *(Part(slab(0.5 * s - 0.09, y, 0.5 * s + 0.09, y + 0.36), INK) for s in sides for y in (-0.72, 0.34)),
        Part(slab(-0.52, -0.98, 0.52, 0.92, 0.2), colour),
        Part(slab(-0.43, -0.46, 0.43, 0.7, 0.14), glass),
        Part(slab(-0.37, -0.2, 0.37, 0.52, 0.08), colour),
        *(Part(oval(0.32 * s, -0.9, 0.11, 0.05), QColor("#fff3c4")) for s in sides),
    ]


_WITHOUT_HANDS: dict[Build, Callable[[QColor], list[Part]]] = {
    "beast": creatures.beast,
    "dragon": creatures.dragon,
    "spider": creatures.spider,
    "serpent": creatures.serpent,
    "bird": creatures.bird,
    "fish": creatures.fish,
    "tentacled": creatures.tentacled,
    "blob": creatures.blob,
    "vehicle": _vehicle,
}


def _parts(build: Build, posture: Posture, arms: Arms, colour: QColor) -> list[Part]:
    if build in _WITHOUT_HANDS:
        return _WITHOUT_HANDS[build](colour)
    if build == "person":
        return _person(posture, arms, colour)
    if build == "winged_person":
        wings = moved(creatures.feathered_wings(QColor("#d9d4c8")), 0, 0.5)
        return [*wings, *moved(_person(posture, arms, colour), 0, -0.08, scale=0.8)]
    horse = moved(creatures.haunches(QColor("#b98a58")), 0, 0.14, scale=0.9)
    below = creatures.spider_body(colour) if build == "spider_person" else horse
    return [*below, *moved(_upper_body(arms, colour), 0, -0.4, scale=0.62)]


@lru_cache(maxsize=512)
def _layers(build: Build, posture: Posture, arms: Arms, rgb: int) -> tuple[tuple[QPainterPath, QBrush, bool], ...]:
    """Each part's outline and fill, and whether it is inked. They serve every size and facing."""
    return tuple((part.path, brush_of(part), not part.marking) for part in _parts(build, posture, arms, QColor(rgb)))


def shows_posture(build: Build) -> bool:
    return build in ("person", "winged_person")


def paint_figure(painter: QPainter, build: Build, posture: Posture, arms: Arms, colour: QColor, radius: float) -> None:
    """Draws a figure at the painter's origin, for a base of `radius` pixels. It changes the painter's transform."""
    painter.scale(radius, radius)
    edge = QPen(INK, min(0.12, 1.0 / radius + 0.014))
    edge.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    for path, brush, inked in _layers(build, posture, arms, colour.rgb()):
        if inked:
            painter.strokePath(path, edge)
        painter.fillPath(path, brush)
