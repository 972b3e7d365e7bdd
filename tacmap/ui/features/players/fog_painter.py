"""Shades what the players cannot see: black for them, a light veil for the GM."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from tacmap.geometry.hexes import Box
from tacmap.geometry.mask import Window
from tacmap.play.knowledge.fog import Fog
from tacmap.ui.map.camera import CHUNK_YD, Camera, Cells
from tacmap.ui.map.drawing import blank, premultiplied, saved, smooth_painter
from tacmap.ui.map.floor_painter import paint_roof
from tacmap.ui.map.ground_picture import Coat
from tacmap.views.frame import FloorView

_BLUR_YD = 0.4


def _windows(cells: Cells) -> tuple[Window, Window]:
    return Window(*cells), Window(*cells)


def _changes(old: Fog, new: Fog) -> list[Box]:
    """Returns the boxes of the chunks in which two fogs differ."""
    places = {
        place
        for was, mask in zip(old, new, strict=True)
        if was is not mask
        for place in was.chunks.keys() | mask.chunks.keys()
        if (bits := was.chunks.get(place)) is not (other := mask.chunks.get(place)) and bits != other
    }
    low, high = -_BLUR_YD, CHUNK_YD + _BLUR_YD
    return [(x * CHUNK_YD + low, y * CHUNK_YD + low, x * CHUNK_YD + high, y * CHUNK_YD + high) for x, y in places]


class FogPainter:
    def __init__(self, colour: QColor, remembered: float, unknown: float) -> None:
        """Sets the fog's colour, and its opacity from 0 to 1 over remembered and unknown ground."""
        alphas = np.interp(range(33), (0, 16, 32), (unknown, remembered, 0)).tolist()
        shades = (QColor(colour.red(), colour.green(), colour.blue(), round(255 * each)) for each in alphas)
        self._colours = np.array([*map(premultiplied, shades)], dtype=np.uint32)
        """By how much of a cell and its neighbours is known or lit, in sixteenths."""
        self._key: object = None
        self._pixels = np.zeros((0, 0), dtype=np.uint32)
        self._veil = QImage()
        self._windows = lru_cache(maxsize=1)(_windows)

    def coat(self, fog: Fog, roofs: tuple[FloorView, ...] = ()) -> Coat:
        return Coat(self.paint, fog, (roofs,), _changes)

    def paint(self, painter: QPainter, fog: Fog, camera: Camera, roofs: tuple[FloorView, ...] = ()) -> None:
        """Paints the fog. Where it lies on one of the `roofs`, it takes the roof's look and hides just as much."""
        if not roofs:
            self._stretch(painter, fog, camera)
            return
        ratio = painter.device().devicePixelRatioF()
        size = int(camera.width * ratio + 1), int(camera.height * ratio + 1), ratio
        if (self._veil.width(), self._veil.height(), self._veil.devicePixelRatio()) != size:
            self._veil = blank(camera.width, camera.height, ratio)
        with smooth_painter(self._veil) as on_veil:
            if painter.hasClipping():
                on_veil.setClipRect(painter.clipBoundingRect().toAlignedRect().adjusted(-2, -2, 2, 2))
            on_veil.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            self._stretch(on_veil, fog, camera)
            on_veil.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            on_veil.setTransform(camera.transform)
            for roof in roofs:
                paint_roof(on_veil, roof, camera.box, camera.scale)
        painter.drawImage(0, 0, self._veil)

    def _stretch(self, painter: QPainter, fog: Fog, camera: Camera) -> None:
        if self._key != (key := (fog, cells := camera.cells)):
            self._pixels, self._key = self._shaded(fog, cells), key
        image = QImage(self._pixels.data, *cells.size, QImage.Format.Format_ARGB32_Premultiplied)
        with saved(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(camera.place_of(cells), image)

    def _shaded(self, fog: Fog, cells: Cells) -> np.ndarray:
        lit, known = (window.onto(mask).view(np.uint8) for window, mask in zip(self._windows(cells), fog, strict=True))
        seen = np.pad(lit + known, 1, mode="edge")
        for _ in range(2):  # A slight blur hides the cells' stairs.
            seen = seen[1:] + seen[:-1]
            seen = seen[:, 1:] + seen[:, :-1]
        pixels: np.ndarray = self._colours.take(seen, mode="wrap")  # It spares a check of each index.
        return pixels
