"""Darkens the map at night, and lets soft pools and beams of light through."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from tacmap.cache import by_identity, per_object
from tacmap.geometry.beams import Beam
from tacmap.geometry.hexes import Box
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, Mask, unpacked
from tacmap.ui.map.camera import Camera, Cells
from tacmap.ui.map.drawing import blank, path_through, premultiplied, saved
from tacmap.ui.map.ground_picture import Coat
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
_MOST_SPRITES = 1024
_OPACITIES, _COLOURS = QImage.Format.Format_Alpha8, QImage.Format.Format_ARGB32_Premultiplied
_Block = tuple[int, int, int, int]
"""Left, top, right and bottom, in the cells of one stride."""


class _Sprites(NamedTuple):
    """One pool as pictures that lie on the map."""

    box: QRect
    """In the cells of the stride that they were asked for."""
    clearing: QImage
    glow: QImage | None


def _cells_of(mask: Mask, block: _Block, stride: int) -> np.ndarray:
    """Returns a mask's cells in a block, as ones and zeros."""
    (left, top, right, bottom), side = block, CHUNK // stride
    cells = np.zeros((bottom - top, right - left), dtype=np.uint16)
    for (column, row), chunk in zip(mask.chunks, unpacked(mask.chunks.values(), stride), strict=True):
        x, y = column * side - left, row * side - top
        part = chunk[max(0, -y) : max(0, bottom - top - y), max(0, -x) : max(0, right - left - x)]
        cells[max(0, y) : max(0, y) + len(part), max(0, x) : max(0, x) + part.shape[1]] = part
    return cells


def _softened(cells: np.ndarray, rim: int) -> np.ndarray:
    """Returns cells blurred, from 0 to 256, without a rim of one or two round them."""
    for _ in range(2 * rim):
        cells = cells[1:] + cells[:-1]
        cells = cells[:, 1:] + cells[:, :-1]
    cells <<= 8 - 4 * rim
    return cells


@lru_cache(maxsize=32)
def _shades_of(name: str) -> np.ndarray:
    red, green, blue = (colour := _saturated(name)).red(), colour.green(), colour.blue()
    return np.array([premultiplied(QColor(red, green, blue, alpha)) for alpha in range(256)], dtype=np.uint32)


def _image_of(pixels: np.ndarray, kind: QImage.Format) -> QImage:
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind).copy()


def _saturated(name: str) -> QColor:
    colour = QColor(name)
    return QColor.fromHsvF(colour.hueF(), min(1, colour.saturationF() * _WARMTH), colour.valueF())


@lru_cache(maxsize=512)
def _falloff(beam: Beam, darkness: int, block: _Block, stride: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns how far a light clears the night in a block of cells, and how it glows there, both from 0 to 255."""
    ((x0, y0, _), radius, bearing, cone), step = beam, stride / CELLS_A_YARD
    east = (np.arange(block[2] - block[0], dtype=np.float32) * step + ((block[0] + 0.5) * step - x0))[None, :]
    south = (np.arange(block[3] - block[1], dtype=np.float32) * step + ((block[1] + 0.5) * step - y0))[:, None]
    away, reach = np.sqrt(east**2 + south**2) + 1e-6, radius + 0.4
    edge = ((reach - away) / min(_SOFT_EDGE_YD, reach)).clip(0, 1)
    if cone < 360:
        ahead = east * math.sin(math.radians(bearing)) - south * math.cos(math.radians(bearing))
        aside = np.degrees(np.arccos((ahead / away).clip(-1, 1)))
        edge *= ((cone / 2 - aside) / min(_SOFT_SIDE_DEGREES, cone / 4)).clip(0, 1)
    lit = edge * (2 - edge) * (255 * (1 - darkness / 14))
    glow = lit * _GLOW * (0.4 + 0.9 * (1 - away / reach).clip(0, 1) ** 2)
    return lit.astype(np.uint8), glow.astype(np.uint8)


def _block_of(pool: Pool, stride: int, rim: int) -> _Block:
    """Returns the cells that are both in a pool's chunks and within its light's reach, with a rim round them."""
    (x, y, _), reach, side = pool.beam.source, pool.beam.radius + 0.5, CHUNK // stride
    (columns, rows), cells_a_yard = zip(*pool.cells.chunks, strict=True), CELLS_A_YARD / stride
    left = max(min(columns) * side, math.floor((x - reach) * cells_a_yard))
    top = max(min(rows) * side, math.floor((y - reach) * cells_a_yard))
    right = min((max(columns) + 1) * side, math.floor((x + reach) * cells_a_yard) + 1)
    bottom = min((max(rows) + 1) * side, math.floor((y + reach) * cells_a_yard) + 1)
    return left - rim, top - rim, right + rim, bottom + rim


def _sprites(pool: Pool, least_stride: int) -> _Sprites:
    radius = pool.beam.radius
    stride = max(least_stride, 1 if radius <= _FINE_UP_TO_YD else 2 if radius <= 3 * _FINE_UP_TO_YD else 4)
    left, top, right, bottom = block = _block_of(pool, stride, rim := 2 if stride == 1 else 1)
    cells = _softened(_cells_of(pool.cells, (left - rim, top - rim, right + rim, bottom + rim), stride), rim)
    (lit, glow), times = _falloff(pool.beam, pool.darkness, block, stride), stride // least_stride
    return _Sprites(
        QRect(left * times, top * times, (right - left) * times, (bottom - top) * times),
        _image_of((cells * lit >> 8).astype(np.uint8), _OPACITIES),
        _image_of(_shades_of(pool.colour).take(cells * glow >> 8), _COLOURS) if pool.colour else None,
    )


@per_object(_MOST_SPRITES)
def _sprites_by_stride(pool: Pool) -> dict[int, _Sprites]:
    return {}


def _sprites_of(pool: Pool, stride: int) -> _Sprites:
    kept = _sprites_by_stride(pool)
    return kept.get(stride) or kept.setdefault(stride, _sprites(pool, stride))


def _box_of(beam: Beam) -> Box:
    """Returns the part of the map that a light's pictures can touch."""
    (x, y, _), reach = beam.source, beam.radius + 2
    return x - reach, y - reach, x + reach, y + reach


@by_identity(4)
def _changes(old: Night | None, new: Night | None) -> list[Box] | None:
    """Returns the boxes of the pools that came or went, or None if the night itself is another."""
    if old is None or new is None or old._replace(pools=new.pools) != new:
        return None
    were, are = (dict(zip(map(id, each.pools), each.pools, strict=True)) for each in (old, new))
    return [*{_box_of((were.get(key) or are[key]).beam) for key in were.keys() ^ are.keys()}]


class NightPainter:
    def __init__(self, deepest: float) -> None:
        """`deepest` is the opacity of total darkness, from 0 to 1."""
        self._deepest = deepest
        self._drawn: tuple[Night, Cells] | None = None
        self._layer = QImage()
        """The night with a pixel for each cell."""

    def coat(self, night: Night | None) -> Coat:
        return Coat(self.paint, night, changes=_changes)

    def paint(self, painter: QPainter, night: Night | None, camera: Camera) -> None:
        if night is None:
            return
        drawn, cells, self._drawn = self._drawn, camera.cells, None
        boxes = _changes(drawn[0], night) if drawn and drawn[1] == cells else None
        if boxes is None:
            self._layer = blank(cells.size[0] - 1, cells.size[1] - 1, 1)
            boxes = [cells.box]
        if boxes:
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            self._render(night, cells, (min(lefts), min(tops), max(rights), max(bottoms)))
        self._drawn = night, cells
        with saved(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(camera.place_of(cells), self._layer)

    def _shade(self, darkness: int) -> QColor:
        return QColor(*_NIGHT, round(255 * self._deepest * (darkness / 10) ** 0.75))

    def _render(self, night: Night, cells: Cells, box: Box) -> None:
        """Draws the layer anew in a box of the map."""
        step, corner = cells.stride / CELLS_A_YARD, QPoint(*cells.first) * (CHUNK // cells.stride)
        left, top, right, bottom = (math.floor(edge / step) for edge in box)
        part = QRect(QPoint(left - 2, top - 2), QPoint(right + 2, bottom + 2)) & self._layer.rect().translated(corner)
        edges = part.left() - 2, part.top() - 2, part.right() + 3, part.bottom() + 3
        west, north, east, south = (edge * step for edge in edges)
        pools = [
            _sprites_of(each, cells.stride)
            for each in night.pools
            if (reach := _box_of(each.beam))[0] < east and reach[2] > west and reach[1] < south and reach[3] > north
        ]
        with QPainter(self._layer) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.translate(-corner)
            painter.setClipRect(part)
            painter.setCompositionMode(Mode.CompositionMode_Source)
            painter.fillRect(part, self._shade(night.darkness))
            self._paint_roofs(painter, night, step)
            painter.setCompositionMode(Mode.CompositionMode_DestinationOut)
            for pool in pools:
                painter.drawImage(pool.box, pool.clearing)
            painter.setCompositionMode(Mode.CompositionMode_SourceOver)
            for pool in pools:
                if pool.glow:
                    painter.drawImage(pool.box, pool.glow)

    def _paint_roofs(self, painter: QPainter, night: Night, step: float) -> None:
        with saved(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(1 / step, 1 / step)
            for rings in night.roofed:
                roof = QPainterPath()
                roof.setFillRule(Qt.FillRule.OddEvenFill)
                for ring in rings:
                    roof.addPath(path_through(ring, closed=True))
                painter.fillPath(roof, self._shade(night.indoors))
