"""Creatures from above, facing up the screen, on a base of radius 1. `colour` is their side's."""

from itertools import pairwise

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainterPath

from tacmap.geometry.hexes import Point
from tacmap.ui.map.art.parts import (
    INK,
    IVORY,
    Knot,
    Part,
    along,
    curve,
    moved,
    oval,
    pair,
    placed,
    shard,
    symmetric,
    tapered,
    together,
)

_EYE, _GLEAM, _SHADE = QColor("#ffe14d"), QColor(255, 255, 255, 56), QColor(10, 6, 14, 84)
_DIAMOND = shard((0, -0.85), (0.62, 0), (0, 0.85), (-0.62, 0))


def _tinted(natural: str, colour: QColor, share: float) -> QColor:
    """A creature's own colour with some of its side's mixed in."""
    own = QColor(natural)
    channels = (own.red(), colour.red()), (own.green(), colour.green()), (own.blue(), colour.blue())
    return QColor(*(round(mine + (theirs - mine) * share) for mine, theirs in channels))


def _claws(x: float, y: float, degrees: float, size: float) -> QPainterPath:
    claw = shard((-0.22, -0.3), (0, -1.4), (0.22, -0.3))
    return together(placed(claw, x, y, degrees + spread, size) for spread in (-34, 0, 34))


def leathery_wings(hide: QColor, skin: QColor) -> list[Part]:
    shoulder, elbow, wrist = (0.12, -0.26), (0.42, -0.24), (0.66, -0.66)
    tips: tuple[Point, ...] = ((1.3, -0.42), (1.2, 0.1), (0.88, 0.42), (0.5, 0.44), (0.1, 0.26))
    web = QPainterPath(QPointF(*shoulder))
    web.lineTo(*elbow)
    web.lineTo(*wrist)
    web.quadTo(1.02, -0.7, *tips[0])
    for (x, y), (to_x, to_y) in pairwise(tips):
        web.quadTo((x + to_x) * 0.385 + wrist[0] * 0.23, (y + to_y) * 0.385 + wrist[1] * 0.23, to_x, to_y)
    web.closeSubpath()
    fingers = [
        tapered((*wrist, 0.026), ((wrist[0] + x) / 2 + 0.05, (wrist[1] + y) / 2 - 0.05, 0.02), (x, y, 0.004))
        for x, y in tips[1:4]
    ]
    folds = (shard(wrist, (x, y), (x - (y + 0.66) * 0.12 - 0.04, y - 0.16 + (x - 0.66) * 0.2)) for x, y in tips[1:4])
    return [
        Part(pair(web), skin),
        Part(pair(*folds), _SHADE, marking=True),
        Part(pair(*fingers), hide.darker(135), marking=True),
        Part(pair(tapered((*wrist, 0.035), (0.64, -0.76, 0.022), (0.56, -0.83, 0))), IVORY),
        Part(pair(tapered((*wrist, 0.04), (1.0, -0.62, 0.028), (*tips[0], 0.004))), hide),
        Part(pair(tapered((*shoulder, 0.08), (*elbow, 0.055), (0.56, -0.46, 0.04), (0.67, -0.69, 0.045))), hide),
    ]


def dragon(colour: QColor) -> list[Part]:
    hide, skin = _tinted("#701c30", colour, 0.55), _tinted("#f0d8a0", colour, 0.68)
    spine: tuple[Knot, ...] = (
        (0, -0.86, 0.075), (0.02, -0.62, 0.085), (0, -0.4, 0.13), (0, -0.18, 0.205), (0, 0.1, 0.18), (0, 0.36, 0.165),
        (-0.02, 0.62, 0.1), (0.1, 0.86, 0.07), (0.38, 0.92, 0.048), (0.6, 0.78, 0.03), (0.72, 0.7, 0.016),
    )  # fmt: skip
    skull = symmetric(
        (0, -1.3), (0.06, -1.27), (0.07, -1.14), (0.135, -1.0), (0.145, -0.89), (0.08, -0.8), (0, -0.77)
    )  # fmt: skip
    legs = (
        tapered((0.1, -0.3, 0.08), (0.27, -0.42, 0.055), (0.29, -0.6, 0.045)),
        tapered((0.08, 0.3, 0.11), (0.3, 0.42, 0.085), (0.28, 0.58, 0.045), (0.36, 0.66, 0.045)),
    )
    horns = (
        tapered((0.075, -0.92, 0.04), (0.16, -0.78, 0.032), (0.17, -0.6, 0)),
        tapered((0.13, -0.97, 0.024), (0.2, -0.92, 0.018), (0.26, -0.83, 0)),
    )
    head = [
        Part(skull, hide.lighter(112)),
        Part(pair(*horns), IVORY),
        Part(pair(shard((0.045, -1.09), (0.115, -1.02), (0.11, -0.97), (0.06, -1.01))), _EYE, marking=True),
        Part(pair(oval(0.03, -1.24, 0.011, 0.02)), INK, marking=True),
        Part(tapered((0, -1.2, 0.006), (0, -1.0, 0.028), (0, -0.82, 0.008)), _SHADE, marking=True),
    ]
    return [
        Part(pair(_claws(0.29, -0.58, 5, 0.1), _claws(0.34, 0.64, 130, 0.1)), IVORY),
        Part(pair(*legs), hide.darker(125)),
        *leathery_wings(hide, skin),
        Part(placed(shard((0, -0.2), (0.09, 0.04), (0, 0), (-0.09, 0.04)), 0.7, 0.71, 56), hide),
        Part(tapered(*spine), hide),
        Part(along(spine, shard((-0.9, -0.2), (0, 0.1), (0.9, -0.2), (0, 0.3)), 3), _SHADE, marking=True),
        Part(along(spine, shard((0, -0.3), (0.22, -0.1), (0, 0.5), (-0.22, -0.1)), 2), IVORY, marking=True),
        *moved(head, 0, 0.27, scale=1.25),
    ]


def haunches(fur: QColor) -> list[Part]:
    """Four legs in mid-stride, a tail, and a trunk with no head."""
    legs = (
        tapered((0.18, -0.26, 0.13), (0.33, -0.5, 0.085), (0.33, -0.76, 0.075)),
        tapered((-0.18, -0.26, 0.13), (-0.39, -0.3, 0.09), (-0.42, -0.54, 0.075)),
        tapered((0.14, 0.42, 0.16), (0.36, 0.6, 0.11), (0.38, 0.86, 0.07)),
        tapered((-0.14, 0.5, 0.16), (-0.38, 0.46, 0.11), (-0.45, 0.24, 0.07)),
    )
    paws = (oval(x, y, 0.082, 0.12) for x, y in ((0.33, -0.77), (-0.42, -0.56), (0.38, 0.86), (-0.45, 0.22)))
    trunk = symmetric((0, -0.56), (0.25, -0.44), (0.33, -0.16), (0.24, 0.2), (0.29, 0.5), (0.18, 0.71), (0, 0.76))
    return [
        Part(together(legs), fur.darker(130)),
        Part(together(paws), fur.darker(112), marking=True),
        Part(tapered((0, 0.66, 0.06), (-0.04, 0.9, 0.115), (-0.18, 1.1, 0.095), (-0.38, 1.2, 0)), fur.darker(112)),
        Part(trunk, fur),
        Part(tapered((0, -0.4, 0.1), (0, -0.1, 0.18), (0, 0.25, 0.1), (0, 0.5, 0.13), (0, 0.74, 0)), _SHADE, True),
    ]


def beast(colour: QColor) -> list[Part]:
    fur = _tinted("#aaa9a4", colour, 0.12)
    ruff = (0.2, -0.68), (0.36, -0.42), (0.27, -0.43), (0.31, -0.2), (0.19, -0.28), (0.14, -0.06), (0.06, -0.18)
    head = symmetric((0, -1.26), (0.075, -1.21), (0.11, -1.0), (0.22, -0.84), (0.21, -0.64), (0, -0.52))
    return [
        *haunches(fur),
        Part(shard(*ruff, (0, -0.02), *((-x, y) for x, y in ruff[::-1])), fur.darker(108)),
        Part(head, fur.lighter(116)),
        Part(pair(shard((0.08, -0.7), (0.23, -0.77), (0.27, -0.48))), fur.darker(170)),
        Part(tapered((0, -1.16, 0.025), (0, -0.9, 0.045), (0, -0.66, 0.07), (0, -0.56, 0)), _SHADE, marking=True),
        Part(
            together((oval(0, -1.22, 0.055, 0.045), pair(placed(oval(0, 0, 0.03, 0.06), 0.11, -0.9, -25)))), INK, True
        ),
    ]


def spider_body(colour: QColor) -> list[Part]:
    """Eight legs, the abdomen and the thorax, with no head."""
    shell = _tinted("#6c5a94", colour, 0.08)
    joints = (
        ((0.1, -0.3), (0.42, -0.62), (0.5, -0.96), (0.36, -1.26)),
        ((0.14, -0.22), (0.6, -0.44), (0.92, -0.58), (1.04, -0.86)),
        ((0.14, -0.12), (0.62, -0.08), (0.96, 0.08), (1.14, 0.38)),
        ((0.1, -0.04), (0.56, 0.22), (0.76, 0.62), (0.7, 1.06)),
    )
    legs = (tapered((*a, 0.06), (*b, 0.072), (*c, 0.052), (*d, 0.012), steps=1) for a, b, c, d in joints)
    chevron = shard((0, 0.02), (0.22, -0.08), (0, 0.18), (-0.22, -0.08))
    return [
        Part(pair(*legs), _tinted("#e0d2b4", colour, 0.12)),
        Part(pair(*(oval(*joint, 0.052, 0.052) for leg in joints for joint in leg[1:3])), shell, marking=True),
        Part(symmetric((0, 0.0), (0.28, 0.1), (0.41, 0.42), (0.29, 0.78), (0, 0.95)), shell),
        Part(together(placed(chevron, 0, 0.26 + 0.2 * n, 0, 1.1 - 0.27 * n) for n in range(3)), colour, marking=True),
        Part(placed(oval(0, 0, 0.05, 0.16), -0.27, 0.34, 14), _GLEAM, marking=True),
        Part(oval(0, -0.2, 0.26, 0.29), shell.lighter(112)),
    ]


def spider(colour: QColor) -> list[Part]:
    eyes = oval(0.055, -0.54, 0.04, 0.04), oval(0.12, -0.47, 0.028, 0.028), oval(0.045, -0.44, 0.022, 0.022)
    return [
        Part(pair(tapered((0.09, -0.55, 0.055), (0.13, -0.7, 0.042), (0.04, -0.84, 0))), IVORY),
        *spider_body(colour),
        Part(oval(0, -0.47, 0.18, 0.16), _tinted("#6c5a94", colour, 0.08)),
        Part(pair(*eyes), _EYE, marking=True),
    ]


def serpent(colour: QColor) -> list[Part]:
    scales = _tinted("#6fae4a", colour, 0.14)
    coils: tuple[Knot, ...] = (
        (0, -0.8, 0.1), (-0.04, -0.56, 0.11), (-0.4, -0.42, 0.13), (-0.54, -0.16, 0.145), (-0.24, -0.02, 0.155),
        (0.2, -0.16, 0.16), (0.56, -0.04, 0.16), (0.54, 0.3, 0.15), (0.14, 0.38, 0.135), (-0.3, 0.34, 0.115),
        (-0.5, 0.56, 0.09), (-0.24, 0.76, 0.07), (0.14, 0.72, 0.045), (0.44, 0.8, 0.005),
    )  # fmt: skip
    tongue = pair(tapered((0, -1.1, 0.018), (0.005, -1.27, 0.016), (0.07, -1.38, 0.004)))
    return [
        Part(tapered(*coils), scales),
        Part(along(coils, _DIAMOND, 2), scales.darker(250), marking=True),
        Part(along(coils, placed(_DIAMOND, 0, 0, 0, 0.42), 2), IVORY, marking=True),
        Part(tongue, QColor("#f0506a"), marking=True),
        Part(symmetric((0, -1.17), (0.1, -1.12), (0.17, -0.95), (0.21, -0.8), (0.11, -0.68), (0, -0.66)), scales),
        Part(shard((0, -1.02), (0.11, -0.76), (0, -0.82), (-0.11, -0.76)), scales.darker(250), marking=True),
        Part(pair(oval(0.115, -0.99, 0.038, 0.055)), _EYE, marking=True),
        Part(pair(oval(0.115, -0.99, 0.012, 0.045)), INK, marking=True),
    ]


def _feather(x: float, y: float, degrees: float, length: float) -> QPainterPath:
    """A feather that hangs from a point, swung out to the right by so many degrees."""
    vane = tapered((0, 0, 0.05), (0, length * 0.6, 0.085), (0, length * 0.9, 0.058), (0, length, 0.008), steps=3)
    return placed(vane, x, y, -degrees)


def feathered_wings(plumage: QColor) -> list[Part]:
    flights = (
        (0.7, -0.42, 98, 0.62), (0.7, -0.38, 80, 0.64), (0.68, -0.34, 62, 0.62), (0.64, -0.3, 44, 0.6),
        (0.56, -0.28, 28, 0.58), (0.45, -0.26, 16, 0.56), (0.33, -0.24, 8, 0.53), (0.2, -0.22, 2, 0.5),
    )  # fmt: skip
    coverts = tapered((0.08, -0.16, 0.2), (0.4, -0.25, 0.19), (0.68, -0.36, 0.15), (0.98, -0.46, 0.01))
    return [
        Part(pair(*(_feather(*each) for each in flights[::2])), plumage.darker(128)),
        Part(pair(*(_feather(*each) for each in flights[1::2])), plumage.darker(108)),
        Part(pair(coverts), plumage.lighter(112)),
        Part(
            pair(*(placed(_DIAMOND, 0.28 + 0.15 * n, -0.16 - 0.055 * n, -18 * n, 0.07) for n in range(4))), _SHADE, True
        ),
    ]


def bird(colour: QColor) -> list[Part]:
    plumage = _tinted("#b08350", colour, 0.22)
    head = symmetric((0, -0.88), (0.11, -0.81), (0.15, -0.62), (0.17, -0.42), (0.07, -0.4), (0, -0.3))
    return [
        Part(pair(_feather(0.03, 0.32, 26, 0.6)), IVORY.darker(122)),
        Part(pair(_feather(0.02, 0.34, 12, 0.64)), IVORY.darker(110)),
        Part(_feather(0, 0.34, 0, 0.68), IVORY),
        *feathered_wings(plumage),
        Part(symmetric((0, -0.56), (0.17, -0.42), (0.22, -0.08), (0.14, 0.32), (0, 0.54)), plumage),
        Part(shard((-0.075, -0.82), (0, -1.1), (0.075, -0.82)), QColor("#f5bd2f")),
        Part(head, IVORY),
        Part(pair(oval(0.085, -0.73, 0.026, 0.04)), INK, marking=True),
    ]


def fish(colour: QColor) -> list[Part]:
    skin = _tinted("#7e9db3", colour, 0.15)
    spine: tuple[Knot, ...] = (
        (0, -1.2, 0.02), (0, -1.04, 0.16), (0, -0.66, 0.28), (0, -0.2, 0.29), (0.04, 0.3, 0.18), (0.16, 0.8, 0.05),
    )  # fmt: skip
    fins = tapered((0.16, -0.44, 0.2), (0.54, -0.22, 0.12), (0.82, 0.14, 0)), shard((0.1, 0.2), (0.4, 0.5), (0, 0.44))
    gills = (tapered((0.13, y, 0.004), (0.2, y + 0.01, 0.014), (0.26, y + 0.05, 0.004)) for y in (-0.72, -0.64, -0.56))
    return [
        Part(pair(*fins), skin.darker(125)),
        Part(shard((0.12, 0.68), (0.64, 1.0), (0.24, 0.94), (-0.06, 1.2)), skin.darker(125)),
        Part(tapered(*spine), skin),
        Part(tapered((0, -0.42, 0.01), (0, -0.2, 0.06), (0.06, 0.2, 0)), skin.darker(160)),
        Part(pair(oval(0.14, -0.94, 0.028, 0.04), *gills), INK, marking=True),
    ]


def _staring_eye(iris: QColor) -> list[Part]:
    return [
        Part(oval(0, 0, 1, 0.86), IVORY),
        Part(oval(0, -0.2, 0.56, 0.56), iris.darker(125), marking=True),
        Part(oval(0, -0.24, 0.17, 0.42), INK, marking=True),
        Part(oval(-0.26, -0.4, 0.12, 0.12), QColor("white"), marking=True),
    ]


def tentacled(colour: QColor) -> list[Part]:
    skin = _tinted("#a566b5", colour, 0.2)
    arm: tuple[Knot, ...] = (
        (0, -0.1, 0.13), (0.08, -0.48, 0.11), (-0.06, -0.8, 0.075), (0.04, -1.06, 0.045), (0.22, -1.04, 0.008),
    )  # fmt: skip
    turns, suckers = (20, 62, 104, 146), along(arm, oval(0, 0, 0.42, 0.42), 2)
    return [
        Part(pair(*(placed(tapered(*arm), 0, 0, turn) for turn in turns)), skin.darker(112)),
        Part(pair(*(placed(suckers, 0, 0, turn) for turn in turns)), IVORY, marking=True),
        Part(symmetric((0, -0.44), (0.26, -0.32), (0.28, -0.04), (0.39, 0.28), (0.26, 0.6), (0, 0.7)), skin),
        Part(oval(-0.14, 0.28, 0.08, 0.18), _GLEAM, marking=True),
        *(part for x in (-0.19, 0.19) for part in moved(_staring_eye(_EYE), x, -0.26, 150 * x, 0.12)),
    ]


def blob(colour: QColor) -> list[Part]:
    slime = _tinted("#7fbf6a", colour, 0.2)
    lobes = (
        (0, -0.96), (0.26, -0.8), (0.4, -0.56), (0.76, -0.48), (0.82, -0.18), (0.66, 0.08), (0.8, 0.42), (0.54, 0.66),
        (0.24, 0.64), (-0.02, 0.86), (-0.34, 0.74), (-0.46, 0.46), (-0.8, 0.3), (-0.82, -0.02), (-0.6, -0.24),
        (-0.6, -0.58), (-0.3, -0.74),
    )  # fmt: skip
    body = shard(*curve((*lobes, lobes[0])).tolist())
    bubbles = ((0.42, 0.3, 0.12), (-0.4, 0.14, 0.09), (-0.08, 0.5, 0.07), (0.52, -0.26, 0.06), (0.14, 0.26, 0.05))
    return [
        Part(body, slime.darker(115)),
        Part(placed(body, 0, -0.02, 0, 0.76), _GLEAM, marking=True),
        Part(together(oval(x, y, size, size) for x, y, size in bubbles), _SHADE, marking=True),
        *moved(_staring_eye(colour), 0, -0.32, 0, 0.34),
    ]
