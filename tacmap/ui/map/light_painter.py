"""Darkens the map at night, and lets soft pools and beams of light through."""

import math
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QRegion

from tacmap.geometry.beams import Beam
from tacmap.geometry.hexes import Box, Flags
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, Window
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import blank, path_through, smooth_painter
from tacmap.views.light import Night, Pool

Mode = QPainter.CompositionMode
GM_NIGHT, PLAYERS_NIGHT = 0.55, 0.68
"""The opacity of total darkness in each window."""
_NIGHT = (5, 9, 28)
_GLOW = 0.38
_WARMTH = 1.45
"""How much a light's colour is saturated, since a thin glow over night's blue would look grey."""
_SOFT_EDGE_YD = 1.6
_SOFT_SIDE_DEGREES = 7
_FINE_UP_TO_YD = 24
_RIM_CELLS = 3


class _Sprites(NamedTuple):
    """One pool as pictures that lie on the map."""

    box: QRectF
    clearing: QImage
    glow: QImage | None


@lru_cache(maxsize=32)
def _shades_of(rgb: int) -> list[int]:
    return [rgb & 0xFFFFFF | alpha << 24 for alpha in range(256)]


def _softened(cells: Flags) -> np.ndarray:
    """Returns the cells blurred, from 0 to 1, with a rim of `_RIM_CELLS` round them."""
    sums: np.ndarray = np.zeros(np.add(cells.shape, 2 * _RIM_CELLS + 4), dtype=np.uint16)
    sums[_RIM_CELLS + 2 : -_RIM_CELLS - 2, _RIM_CELLS + 2 : -_RIM_CELLS - 2] = cells
    for _ in range(4):
        sums = sums[1:] + sums[:-1]
        sums = sums[:, 1:] + sums[:, :-1]
    return sums.astype(np.float32) / 256


def _tinted(strengths: np.ndarray, colour: QColor) -> QImage:
    alphas = np.ascontiguousarray((strengths * 255).astype(np.uint8))
    image = QImage(alphas.data, alphas.shape[1], alphas.shape[0], alphas.shape[1], QImage.Format.Format_Indexed8)
    image.setColorTable(_shades_of(colour.rgb()))
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _saturated(name: str) -> QColor:
    colour = QColor(name)
    return QColor.fromHsvF(colour.hueF(), min(1, colour.saturationF() * _WARMTH), colour.valueF())


@lru_cache(maxsize=1024)
def _sprites(pool: Pool) -> _Sprites:
    (x0, y0, _), radius, bearing, cone = pool.beam
    columns, rows = zip(*pool.cells.chunks, strict=True)
    stride = 1 if radius <= _FINE_UP_TO_YD else 2 if radius <= 3 * _FINE_UP_TO_YD else 4
    whole = Window((min(columns), min(rows)), (max(columns), max(rows)), stride).onto(pool.cells)
    down, across = np.flatnonzero(whole.any(axis=1)), np.flatnonzero(whole.any(axis=0))
    down, across = (each if len(each) else np.zeros(1, dtype=np.int64) for each in (down, across))
    cells = _softened(whole[down[0] : down[-1] + 1, across[0] : across[-1] + 1])
    step = stride / CELLS_A_YARD
    left, top = (
        min(chunks) * CHUNK / CELLS_A_YARD + (int(used[0]) - _RIM_CELLS) * step
        for chunks, used in ((columns, across), (rows, down))
    )
    east = (left - x0 + (np.arange(cells.shape[1], dtype=np.float32) + 0.5) * step)[None, :]
    south = (top - y0 + (np.arange(cells.shape[0], dtype=np.float32) + 0.5) * step)[:, None]
    away, reach = np.sqrt(east**2 + south**2) + 1e-6, radius + 0.4
    edge = ((reach - away) / min(_SOFT_EDGE_YD, reach)).clip(0, 1)
    if cone < 360:
        ahead = east * math.sin(math.radians(bearing)) - south * math.cos(math.radians(bearing))
        aside = np.degrees(np.arccos((ahead / away).clip(-1, 1)))
        edge *= ((cone / 2 - aside) / min(_SOFT_SIDE_DEGREES, cone / 4)).clip(0, 1)
    lit = cells * edge * (2 - edge) * (1 - pool.darkness / 14)
    glow = lit * _GLOW * (0.4 + 0.9 * (1 - away / reach).clip(0, 1) ** 2)
    box = QRectF(left, top, cells.shape[1] * step, cells.shape[0] * step)
    return _Sprites(box, _tinted(lit, QColor(0, 0, 0)), _tinted(glow, _saturated(pool.colour)) if pool.colour else None)


def _pixels_of(beam: Beam, camera: Camera) -> QRect:
    """Returns the part of the screen that a light's pictures can touch."""
    (left, top), scale = camera.offset, camera.scale
    x, y, reach = beam.source[0] * scale + left, beam.source[1] * scale + top, (beam.radius + 1) * scale + 3
    return QRect(int(x - reach), int(y - reach), int(2 * reach) + 2, int(2 * reach) + 2)


def _reaches(beam: Beam, box: Box) -> bool:
    (x, y, _), reach = beam.source, beam.radius + 1
    return box[0] - reach <= x <= box[2] + reach and box[1] - reach <= y <= box[3] + reach


class NightPainter:
    def __init__(self, deepest: float) -> None:
        """`deepest` is the opacity of total darkness, from 0 to 1."""
        self._deepest = deepest
        self._drawn: tuple[Night, Camera] | None = None
        self._layer = QImage()

    def paint(self, painter: QPainter, night: Night | None, camera: Camera) -> None:
        if night is None:
            return
        if self._drawn != (night, camera):
            region = self._changes(night, camera)
            if region is None:
                self._layer = blank(camera.width, camera.height, 1)
            self._render(night, camera, QRegion(self._layer.rect()) if region is None else region)
            self._drawn = night, camera
        painter.drawImage(0, 0, self._layer)

    def _shade(self, darkness: int) -> QColor:
        return QColor(*_NIGHT, round(255 * self._deepest * (darkness / 10) ** 0.75))

    def _changes(self, night: Night, camera: Camera) -> QRegion | None:
        """Returns the part of the layer in which a pool has come or gone, or None if all of it must be drawn anew."""
        if self._drawn is None or (self._drawn[0]._replace(pools=night.pools), self._drawn[1]) != (night, camera):
            return None
        old, new = ({id(pool): pool for pool in each.pools} for each in (self._drawn[0], night))
        gone, come = ({one[key] for key in one.keys() - other.keys()} for one, other in ((old, new), (new, old)))
        return reduce(or_, (QRegion(_pixels_of(each.beam, camera)) for each in gone ^ come), QRegion())

    def _render(self, night: Night, camera: Camera, region: QRegion) -> None:
        region = region.intersected(self._layer.rect())
        bounds = QRectF(region.boundingRect().adjusted(-2, -2, 2, 2))
        box = (*camera.to_map(bounds.topLeft()), *camera.to_map(bounds.bottomRight()))
        near = (each for each in night.pools if _reaches(each.beam, box))
        pools = [_sprites(each) for each in near if region.intersects(_pixels_of(each.beam, camera))]
        with smooth_painter(self._layer) as painter:
            painter.setClipRegion(region)
            painter.setCompositionMode(Mode.CompositionMode_Source)
            painter.fillRect(region.boundingRect(), self._shade(night.darkness))
            painter.setTransform(camera.transform)
            for rings in night.roofed:
                roof = QPainterPath()
                roof.setFillRule(Qt.FillRule.OddEvenFill)
                for ring in rings:
                    roof.addPath(path_through(ring, closed=True))
                painter.fillPath(roof, self._shade(night.indoors))
            painter.setCompositionMode(Mode.CompositionMode_DestinationOut)
            for pool in pools:
                painter.drawImage(pool.box, pool.clearing)
            painter.setCompositionMode(Mode.CompositionMode_SourceOver)
            for pool in pools:
                if pool.glow:
                    painter.drawImage(pool.box, pool.glow)
