"""Shades what the players cannot see: black for them, a light veil for the GM."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Box
from tacmap.geometry.mask import CHUNK, ChunkIndex, Mask, Window
from tacmap.play.knowledge.fog import Fog
from tacmap.ui.map.backdrop.floor_painter import floor_path, paint_roof
from tacmap.ui.map.camera import CHUNK_YD, Camera, Cells
from tacmap.ui.map.drawing import blank, saved, smooth_painter
from tacmap.ui.map.ground_picture import Coat
from tacmap.views.frame import FloorView

_BLUR_YD = 0.4


@by_identity(4)
def _chunks_changed(old: Fog, new: Fog) -> set[ChunkIndex]:
    return new.lit.differences(old.lit) | new.known.differences(old.known)


def _changes(old: Fog, new: Fog) -> list[Box]:
    """Returns a box round the chunks in which two fogs differ, for each row of chunks."""
    rows = defaultdict(list)
    for column, row in _chunks_changed(old, new):
        rows[row].append(column)
    low, high = -_BLUR_YD, CHUNK_YD + _BLUR_YD
    return [
        (min(columns) * CHUNK_YD + low, row * CHUNK_YD + low, max(columns) * CHUNK_YD + high, row * CHUNK_YD + high)
        for row, columns in rows.items()
    ]


class _Layer:
    """The fog with a pixel for each of some cells. It is shaded again only round the chunks that change."""

    def __init__(self, cells: Cells, colours: list[int]) -> None:
        self.cells, self._colours = cells, colours
        self._windows = Window(*cells), Window(*cells)
        self._fog = Fog(Mask(), Mask())
        self._image = QImage(*cells.size, QImage.Format.Format_ARGB32_Premultiplied)
        self._image.fill(QColor.fromRgba(colours[0]))

    def picture(self, fog: Fog) -> QImage:
        (left, top), (right, bottom), stride = self.cells
        changed = _chunks_changed(self._fog, fog)
        if places := [(x - left, y - top) for x, y in changed if left <= x <= right and top <= y <= bottom]:
            (columns, rows), side = zip(*places, strict=True), CHUNK // stride
            across, down = (max(each) - min(each) + 1 for each in (columns, rows))
            part = QRect(min(columns) * side - 1, min(rows) * side - 1, across * side + 2, down * side + 2)
            self._shade(fog, part & self._image.rect())
        self._fog = fog
        return self._image

    def _shade(self, fog: Fog, part: QRect) -> None:
        wide = part.adjusted(-1, -1, 1, 1)
        held = wide & self._image.rect()
        within = np.s_[held.top() : held.bottom() + 1, held.left() : held.right() + 1]
        lit, known = (window.onto(mask)[within].view(np.uint8) for window, mask in zip(self._windows, fog, strict=True))
        seen = lit + known
        if held != wide:
            above, before = held.top() - wide.top(), held.left() - wide.left()
            seen = np.pad(seen, ((above, wide.bottom() - held.bottom()), (before, wide.right() - held.right())), "edge")
        for _ in range(2):  # A slight blur hides the cells' stairs.
            seen = seen[1:] + seen[:-1]
            seen = seen[:, 1:] + seen[:, :-1]
        shades = QImage(seen.data, part.width(), part.height(), part.width(), QImage.Format.Format_Indexed8)
        shades.setColorTable(self._colours)
        with QPainter(self._image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.drawImage(part.topLeft(), shades.convertToFormat(self._image.format()))


class _Shade:
    """One way of colouring the fog, with its last layer."""

    def __init__(self, colour: QColor, remembered: float, unknown: float) -> None:
        alphas = np.interp(range(33), (0, 16, 32), (unknown, remembered, 0)).tolist()
        shades = (QColor(colour.red(), colour.green(), colour.blue(), round(255 * each)) for each in alphas)
        self._colours = [each.rgba() for each in shades]
        """By how much of a cell and its neighbours is known or lit, in sixteenths."""
        self._layer: _Layer | None = None

    def paint(self, painter: QPainter, fog: Fog, camera: Camera) -> None:
        layer, cells, self._layer = self._layer, camera.cells, None  # A layer that fails half way is not kept.
        layer = layer if layer and layer.cells == cells else _Layer(cells, self._colours)
        image, self._layer = layer.picture(fog), layer
        with saved(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(camera.place_of(cells), image)


class FogPainter:
    def __init__(self, colour: QColor, remembered: float, unknown: float) -> None:
        """Sets the fog's colour, and its opacity from 0 to 1 over remembered and unknown ground."""
        self._fog, self._unknown = _Shade(colour, remembered, unknown), _Shade(colour, 0, unknown)
        self._veil = QImage()

    def coat(self, fog: Fog, roofs: tuple[FloorView, ...] = ()) -> Coat:
        return Coat(self.paint, fog, (roofs,), _changes)

    def paint(self, painter: QPainter, fog: Fog, camera: Camera, roofs: tuple[FloorView, ...] = ()) -> None:
        """Paints the fog. Unknown ground under one of the `roofs` takes its look, and remembered rooms do not."""
        self._fog.paint(painter, fog, camera)
        view = QRect(0, 0, camera.width + 1, camera.height + 1)
        shown = painter.clipBoundingRect().toAlignedRect().adjusted(-2, -2, 2, 2) if painter.hasClipping() else view
        parts = QRegion()
        for ring in {ring for roof in roofs for ring in roof.rings}:
            box = camera.transform.mapRect(floor_path((ring,)).boundingRect())
            parts += box.toAlignedRect().adjusted(-2, -2, 2, 2) & shown
        if not parts.isEmpty():
            veil = self._roofs_in(parts, fog, camera, roofs, painter.device().devicePixelRatioF())
            with saved(painter):
                painter.setClipRegion(parts, Qt.ClipOperation.IntersectClip)
                painter.drawImage(0, 0, veil)

    def _roofs_in(self, parts: QRegion, fog: Fog, camera: Camera, roofs: tuple[FloorView, ...], ratio: float) -> QImage:
        """Returns a picture of the roofs over unknown ground, which holds only within some parts of the view."""
        size = int(camera.width * ratio + 1), int(camera.height * ratio + 1), ratio
        if (self._veil.width(), self._veil.height(), self._veil.devicePixelRatio()) != size:
            self._veil = blank(camera.width, camera.height, ratio)
        with smooth_painter(self._veil) as on_veil:
            on_veil.setClipRegion(parts)
            on_veil.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            on_veil.fillRect(parts.boundingRect(), Qt.GlobalColor.transparent)
            on_veil.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            with saved(on_veil):
                on_veil.setTransform(camera.transform)
                for roof in roofs:
                    paint_roof(on_veil, roof, camera.box, camera.scale)
            on_veil.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
            self._unknown.paint(on_veil, fog, camera)
        return self._veil
