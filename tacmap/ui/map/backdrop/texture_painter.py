"""Draws the ground's textures on one tile. The painter is in yards."""

from functools import lru_cache
from itertools import groupby

import numpy as np
import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QTransform

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Box, Floats
from tacmap.scene.annotations import Dressing
from tacmap.scene.textures import Patch, Texture
from tacmap.ui.map.art.textures import SIDE_YD, texture_image
from tacmap.ui.map.drawing import path_of_lines, polygon, saved, smooth_painter

_SOFT_YD = 0.45
"""A brush's edge fades over this distance."""
_FADE = ((0.5, 40), (0.3, 60), (0.1, 85), (-0.1, 115), (-0.3, 160), (-0.5, 255))
"""The rings of a soft edge: how far each lies outside the stroke, as a share of the fade, and its opacity."""
_WANDER_YD = 0.14
_MOST_EDGE_POINTS = 1500


def _brush(texture: Texture, pixels_a_yard: float) -> QBrush:
    image = texture_image(texture, pixels_a_yard)
    brush = QBrush(image)
    brush.setTransform(QTransform.fromScale(SIDE_YD / image.width(), SIDE_YD / image.width()))
    return brush


def _rect(box: Box) -> QRectF:
    return QRectF(box[0], box[1], box[2] - box[0], box[3] - box[1])


def paint_base(painter: QPainter, dressing: Dressing, box: Box) -> None:
    """Fills a tile with the texture of the unpainted ground."""
    if dressing.base != "none":
        painter.fillRect(_rect(box).adjusted(-1, -1, 1, 1), _brush(dressing.base, painter.deviceTransform().m11()))


def _bounds(patch: Patch) -> Box:
    xs, ys = zip(*patch.points, strict=True)
    reach = patch.width / 2 + _SOFT_YD + _WANDER_YD if patch.width else 0
    return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach


@by_identity(4)
def _all_bounds(patches: tuple[Patch, ...]) -> Floats:
    return np.reshape([_bounds(patch) for patch in patches], (-1, 4))


def _wandering(points: Floats) -> Floats:
    """Shifts an outline's points a little, by their place alone, so that an edge does not look ruled."""
    x, y = points.T
    across = np.sin(2.3 * y + 0.7 * x) + 0.6 * np.sin(5.9 * y - 1.9 * x)
    down = np.sin(2.1 * x - 0.9 * y) + 0.6 * np.sin(6.3 * x + 2.2 * y)
    shifted: Floats = points + np.stack((across, down), axis=1) * (_WANDER_YD / 1.6)
    return shifted


@lru_cache(maxsize=1024)
def _rings(patch: Patch) -> tuple[tuple[QPainterPath, int], ...]:
    """A patch as shapes to fill one over another, each with its opacity."""
    if not patch.width:
        path = QPainterPath()
        path.addPolygon(polygon(patch.points))
        return ((path, 255),)
    line, (outs, opacities) = shapely.LineString((*patch.points, patch.points[-1])), zip(*_FADE, strict=True)
    areas = shapely.buffer(line, patch.width / 2 + np.array(outs) * min(_SOFT_YD, patch.width / 2), quad_segs=6)
    fine = shapely.segmentize(shapely.boundary(areas), np.maximum(0.3, shapely.length(areas) / _MOST_EDGE_POINTS))
    edges, ring_of_edge = shapely.get_parts(fine, return_index=True)
    points, edge_of_point = shapely.get_coordinates(edges, return_index=True)
    points, in_ring = _wandering(points), ring_of_edge[edge_of_point] == np.arange(len(_FADE))[:, None]
    return tuple(zip((path_of_lines(points[own], edge_of_point[own]) for own in in_ring), opacities, strict=True))


def _clear(width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    return image


def paint_patches(painter: QPainter, dressing: Dressing, level: str, box: Box) -> None:
    """Draws what has been painted on one level."""
    bounds = _all_bounds(dressing.patches)
    near = np.flatnonzero(((bounds[:, :2] <= box[2:]) & (bounds[:, 2:] >= box[:2])).all(axis=1))
    patches = [dressing.patches[n] for n in near.tolist() if dressing.patches[n].level == level]
    patches = [patch for patch in patches if _rings(patch)[0][0].intersects(_rect(box))]
    if not patches:
        return
    to_pixels, device = painter.deviceTransform(), painter.device()
    painted = _clear(device.width(), device.height())
    with QPainter(painted) as layers:
        for texture, run in groupby(patches, lambda patch: patch.texture):
            layer = _clear(device.width(), device.height())
            with smooth_painter(layer) as brush:
                brush.setTransform(to_pixels)
                for path, opacity in (ring for patch in run for ring in _rings(patch)):
                    brush.fillPath(path, QColor(0, 0, 0, opacity))
                if texture != "none":
                    brush.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                    brush.fillRect(_rect(box).adjusted(-1, -1, 1, 1), _brush(texture, to_pixels.m11()))
            modes = QPainter.CompositionMode
            rubs_out = texture == "none"
            layers.setCompositionMode(
                modes.CompositionMode_DestinationOut if rubs_out else modes.CompositionMode_SourceOver
            )
            layers.drawImage(0, 0, layer)
    painted.setDevicePixelRatio(device.devicePixelRatioF())
    with saved(painter):
        painter.resetTransform()
        painter.drawImage(0, 0, painted)


def changed_boxes(old: Dressing, new: Dressing) -> list[Box]:
    """Returns the bounds of the patches that came or went."""
    if old.patches is new.patches:
        return []
    pairs = enumerate(zip(old.patches, new.patches, strict=False))
    same = next((n for n, (one, other) in pairs if one != other), min(len(old.patches), len(new.patches)))
    return [_bounds(patch) for patch in (*old.patches[same:], *new.patches[same:])]
