"""Shades what the players cannot see: black for them, a light veil for the GM."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, ChunkIndex, Window
from tacmap.play.knowledge.fog import Fog
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import blank, smooth_painter
from tacmap.ui.map.floor_painter import paint_roof
from tacmap.views.frame import FloorView

_CHUNK_YD = CHUNK / CELLS_A_YARD
_LEAST_CELL_PIXELS = 1.5


def _windows(first: ChunkIndex, last: ChunkIndex, stride: int) -> tuple[Window, Window]:
    return Window(first, last, stride), Window(first, last, stride)


class FogPainter:
    def __init__(self, colour: QColor, remembered: float, unknown: float) -> None:
        """Sets the fog's colour, and its opacity from 0 to 1 over remembered and unknown ground."""
        self._levels = np.array([round(255 * each) for each in (unknown, remembered, 0)], dtype=np.uint16)
        self._colours = [QColor(colour.red(), colour.green(), colour.blue(), alpha).rgba() for alpha in range(256)]
        self._key: object = None
        self._veil = QImage()
        self._windows = lru_cache(maxsize=1)(_windows)

    def paint(self, painter: QPainter, fog: Fog, camera: Camera, roofs: tuple[FloorView, ...] = ()) -> None:
        """Paints the fog. Where it lies on one of the `roofs`, it takes the roof's look and hides just as much."""
        ratio = painter.device().devicePixelRatioF()
        if self._key != (key := (fog, camera, ratio, roofs)):
            self._key, self._veil = key, self._render(fog, camera, ratio)
            with smooth_painter(self._veil) as on_veil:
                on_veil.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
                on_veil.setTransform(camera.transform)
                for roof in roofs:
                    paint_roof(on_veil, roof, camera.box, camera.scale)
        painter.drawImage(0, 0, self._veil)

    def _render(self, fog: Fog, camera: Camera, ratio: float) -> QImage:
        left, top, right, bottom = (math.floor(edge / _CHUNK_YD) for edge in camera.box)
        stride = min(CHUNK, 2 ** max(0, math.ceil(math.log2(_LEAST_CELL_PIXELS * CELLS_A_YARD / camera.scale))))
        windows = self._windows((left, top), (right, bottom), stride)
        lit, known = (window.onto(mask).view(np.uint8) for window, mask in zip(windows, fog, strict=True))
        shade = np.pad(self._levels.take(lit + known), 1, mode="edge")
        shade = shade[:-2] + 2 * shade[1:-1] + shade[2:]  # A slight blur hides the cells' stairs.
        alphas = ((shade[:, :-2] + 2 * shade[:, 1:-1] + shade[:, 2:]) >> 4).astype(np.uint8)
        cells = QImage(alphas.data, alphas.shape[1], alphas.shape[0], alphas.shape[1], QImage.Format.Format_Indexed8)
        cells.setColorTable(self._colours)
        corners = ((left * _CHUNK_YD, top * _CHUNK_YD), ((right + 1) * _CHUNK_YD, (bottom + 1) * _CHUNK_YD))
        veil = blank(camera.width, camera.height, ratio)
        with smooth_painter(veil) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            box = QRectF(camera.to_screen(corners[0]), camera.to_screen(corners[1])).adjusted(0, 0, 1, 1)
            painter.drawImage(box, cells.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))
        return veil
