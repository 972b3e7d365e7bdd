"""The outlines of the body diagram: a person from the front, and a beast with its limbs spread."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath, QPainterPathStroker, QPolygonF, QTransform

WIDTH, HEIGHT = 140, 172
# Left, top, width, height and corner radius, about the middle. The figure faces the viewer. Later parts lie on top.
_PARTS = {
    "right_leg": (-19, 104, 17, 54, 6), "left_leg": (2, 104, 17, 54, 6),
    "right_foot": (-25, 159, 23, 10, 4), "left_foot": (2, 159, 23, 10, 4),
    "right_arm": (-35, 42, 13, 48, 6), "left_arm": (22, 42, 13, 48, 6),
    "right_hand": (-36, 91, 13, 13, 6), "left_hand": (23, 91, 13, 13, 6),
    "torso": (-20, 41, 40, 50, 7), "chest": (-20, 41, 40, 31, 7), "abdomen": (-19, 73, 38, 18, 4),
    "groin": (-19, 92, 38, 11, 4), "neck": (-7, 32, 14, 8, 2), "head": (-14, 2, 28, 34, 12),
    "face": (-13, 14, 26, 18, 7), "skull": (-14, 1, 28, 12, 6), "eye": (-9, 16, 18, 6, 3),
    "vitals": (-11, 47, 22, 16, 6),
}  # fmt: skip
# Where each chance is written: beside the figure with a leader line, or on the part itself.
_FIGURES = {
    "skull": (-1, 6), "face": (-1, 26), "eye": (1, 16), "neck": (1, 33), "head": (1, 18), "vitals": (1, 50),
    "right_arm": (-1, 66), "left_arm": (1, 72), "right_hand": (-1, 97), "left_hand": (1, 97), "groin": (0, 97),
    "right_leg": (-1, 130), "left_leg": (1, 130), "right_foot": (-1, 164), "left_foot": (1, 164),
    "torso": (0, 77), "chest": (0, 56), "abdomen": (0, 82),
}  # fmt: skip

_TRUNK = {
    "neck": (-5, 25, 10, 17, 3), "torso": (-15, 40, 30, 72, 13), "groin": (-14, 111, 28, 13, 6),
    "face": (-10, 12, 20, 15, 7), "skull": (-11, 1, 22, 10, 5), "eye": (-7, 14, 14, 5, 2),
    "vitals": (-9, 52, 18, 15, 6),
}  # fmt: skip
# A beast's right limbs, each a thickness and a line. With no thickness, the line is an outline.
_LIMBS = {
    "wing": (0, ((-13, 66), (-30, 59), (-42, 66), (-41, 92), (-34, 83), (-28, 89), (-22, 81), (-13, 84))),
    "arm": (7, ((-10, 45), (-21, 39), (-24, 33))), "hand": (9, ((-26, 25), (-26, 24))),
    "foreleg": (8, ((-12, 55), (-29, 52), (-37, 42))), "midleg": (8, ((-12, 92), (-29, 96), (-38, 108))),
    "hindleg": (9, ((-11, 105), (-26, 118), (-27, 136))), "leg": (9, ((-11, 105), (-26, 118), (-27, 136))),
    "foot": (9, ((-27, 146), (-32, 148))),
}  # fmt: skip
_TAIL = ((-8, 108), (8, 108), (7, 134), (9, 152), (17, 170), (3, 157), (-5, 137))
_LIMB_FIGURES = {
    "wing": 74, "arm": 35, "hand": 23, "foreleg": 48, "midleg": 104, "hindleg": 128, "leg": 128, "foot": 147,
}  # fmt: skip
_TRUNK_FIGURES = {
    "skull": (-1, 6), "face": (1, 25), "eye": (1, 15), "neck": (1, 36), "vitals": (1, 60), "torso": (0, 88),
    "groin": (0, 118), "tail": (1, 162),
}  # fmt: skip


class Part(NamedTuple):
    path: QPainterPath
    side: int
    """Where its chance is written: -1 or 1 for beside the figure, and 0 for on the part."""
    y: int


class BodyPlan(NamedTuple):
    parts: dict[str, Part]
    """In the order of painting."""
    margin: int
    """How far from the middle the chances are written."""


def plan_for(parts: Iterable[str]) -> BodyPlan:
    """The person, unless a part is one that only a beast has."""
    return _person() if all(part in _PARTS for part in parts) else _beast()


def _rounded(left: int, top: int, width: int, height: int, radius: int) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(QRectF(left + WIDTH / 2, top, width, height), radius, radius)
    return path


def _limb(thickness: int, points: Iterable[tuple[int, int]], mirror: int = 1) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x, y) for x, y in points]))
    if thickness:
        stroker = QPainterPathStroker()
        stroker.setWidth(thickness)
        stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
        stroker.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        path = stroker.createStroke(path).simplified()
    else:
        path.closeSubpath()
    return QTransform(mirror, 0, 0, 1, WIDTH / 2, 0).map(path)


@cache
def _person() -> BodyPlan:
    return BodyPlan({name: Part(_rounded(*box), *_FIGURES[name]) for name, box in _PARTS.items()}, 39)


@cache
def _beast() -> BodyPlan:
    parts = {
        f"{side}_{name}": Part(_limb(*line, mirror), -mirror, _LIMB_FIGURES[name])
        for name, line in _LIMBS.items()
        for side, mirror in (("right", 1), ("left", -1))
    }
    parts["tail"] = Part(_limb(0, _TAIL), *_TRUNK_FIGURES["tail"])
    return BodyPlan(parts | {name: Part(_rounded(*box), *_TRUNK_FIGURES[name]) for name, box in _TRUNK.items()}, 44)
