"""The parts of a view that must be painted again when its shapes change or are animated."""

from collections.abc import Iterable
from typing import get_args

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QImage

from tacmap.geometry.hexes import CORNER_YD, Grid, Point
from tacmap.rules.api.shapes import Hexes, Line, Marker, OutcomeIcon, Shape
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import path_through
from tacmap.ui.map.token_painter import radius_of
from tacmap.views.frame import Frame

Stamp = tuple[int, int, QImage]
"""A picture, after its left and top."""
OUTCOMES = get_args(OutcomeIcon)
_STROKE_PIXELS = 24
"""How far from its points a shape may paint: its strokes, an arrow's head, a blast's rays or a hex's note."""


def blast_of(grid: Grid, shape: Hexes) -> tuple[Point, float]:
    """Returns the heart of an area, and how many yards it reaches from there."""
    centres = grid.centres(shape.hexes)
    weights = np.array(shape.strengths or (1.0,) * len(centres))
    x, y = centres[weights == weights.max()].mean(axis=0).tolist()
    return (x, y), float(np.hypot(*(centres - (x, y)).T).max()) + 0.5


def _box_and_margin(shape: Shape, frame: Frame, camera: Camera) -> tuple[QRectF, float]:
    """Returns a box in yards, and how many pixels round it a shape covers."""
    if isinstance(shape, Marker):
        radii = [radius_of(token, camera) for token in frame.tokens if token.at == shape.at]
        return QRectF(*shape.at, 0, 0), 2.1 * max((camera.scale / 2, *radii))
    if not isinstance(shape, Hexes):
        return path_through(shape.points).boundingRect(), 0
    if shape.burst:
        heart, reach = blast_of(frame.backdrop.grid, shape)
        return QRectF(*heart, 0, 0), (reach + 0.1) * camera.scale
    centres = frame.backdrop.grid.centres(shape.hexes)
    corners = (QPointF(*each.tolist()) for each in (centres.min(axis=0), centres.max(axis=0)))
    return QRectF(*corners), CORNER_YD * camera.scale


def part_under(shapes: Iterable[Shape], frame: Frame, camera: Camera) -> QRect:
    """Returns a part of a view that holds some of a frame's shapes, without their labels or a legend."""
    part = QRectF()
    for shape in shapes:
        if not isinstance(shape, Hexes) or shape.hexes:
            box, pixels = _box_and_margin(shape, frame, camera)
            pixels += _STROKE_PIXELS
            part |= camera.transform.mapRect(box).adjusted(-pixels, -pixels, pixels, pixels)
    return (part & QRectF(0, 0, camera.width, camera.height)).toAlignedRect()


def _is_animated(shape: Shape) -> bool:
    if isinstance(shape, Marker):
        return shape.icon in OUTCOMES
    return (isinstance(shape, Line) and shape.tracer) or (isinstance(shape, Hexes) and shape.burst)


def animated_part(frame: Frame, camera: Camera) -> QRect:
    """Returns the part of a view that changes while a frame's result is animated."""
    if any(isinstance(shape, Line) and shape.trail for shape in frame.shapes):
        return QRect(0, 0, camera.width, camera.height)  # A figure on the move may push any name aside.
    return part_under(filter(_is_animated, frame.shapes), frame, camera)


def changed_part(old: Frame, new: Frame, camera: Camera) -> QRect:
    """Returns the part of a view in which the shapes of two frames look different, apart from their labels."""
    moved = old.tokens != new.tokens  # A marker fits itself to the figure that it is on.
    kept = [each for each in old.shapes if each in new.shapes and not (moved and isinstance(each, Marker))]
    gone, come = ([each for each in frame.shapes if each not in kept] for frame in (old, new))
    has_a_legend = any(isinstance(shape, Hexes) and shape.strengths and shape.notes for shape in (*gone, *come))
    if has_a_legend or kept != [each for each in new.shapes if each in kept]:
        return QRect(0, 0, camera.width, camera.height)
    return part_under(gone, old, camera) | part_under(come, new, camera)


def part_stamped(stamps: Iterable[Stamp]) -> QRect:
    """Returns the box round some pictures for one screen, with a pixel to spare."""
    if not (listed := [*stamps]):
        return QRect()
    lefts, tops, images = zip(*listed, strict=True)
    ratio = images[0].devicePixelRatio()
    right = max(left + width / ratio for left, width in zip(lefts, map(QImage.width, images), strict=True))
    bottom = max(top + height / ratio for top, height in zip(tops, map(QImage.height, images), strict=True))
    return QRectF(QPointF(min(lefts) - 1, min(tops) - 1), QPointF(right + 1, bottom + 1)).toAlignedRect()


def differing_stamps(old: Iterable[Stamp], new: Iterable[Stamp]) -> list[Stamp]:
    were, are = ({(left, top, id(image)): (left, top, image) for left, top, image in each} for each in (old, new))
    return [were.get(key) or are[key] for key in were.keys() ^ are.keys()]
