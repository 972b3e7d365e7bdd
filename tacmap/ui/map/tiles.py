"""The backdrop as cached square tiles in device pixels."""

import math
from collections import OrderedDict
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from tacmap.geometry.hexes import Box, Flags, Floats
from tacmap.text.units import length_unit
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.cover_painter import LABELS_FROM_SCALE, REACH_YD, paint_cover, paint_height
from tacmap.ui.map.drawing import smooth_painter
from tacmap.ui.map.ground_painter import paint_grid, paint_picture, paint_terraces
from tacmap.ui.map.images import Images
from tacmap.ui.shell.theme import Theme
from tacmap.views.frame import Backdrop, CoverView

TILE = 256
_MOST_TILES = 240
_LABEL_PIXELS, _STROKE_PIXELS = 24, 6
Key = tuple[float, int, int]
"""Identifies a tile: device pixels per yard, column and row."""


def _bounds(cover: CoverView) -> Box:
    xs, ys = zip(*cover.points, strict=True)
    reach = REACH_YD + (math.dist(cover.points[0], cover.points[-1]) if cover.open else 0)
    return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach


def _box(key: Key) -> Box:
    side = TILE / key[0]
    return key[1] * side, key[2] * side, (key[1] + 1) * side, (key[2] + 1) * side


def _touching(boxes: Floats, key: Key, ratio: float) -> Flags:
    left, top, right, bottom = _box(key)
    scale = key[0] / ratio
    more = (_LABEL_PIXELS if scale >= LABELS_FROM_SCALE else _STROKE_PIXELS) / scale
    touching: Flags = (
        (boxes[:, 0] <= right + more)
        & (boxes[:, 2] >= left - more)
        & (boxes[:, 1] <= bottom + more)
        & (boxes[:, 3] >= top - more)
    )
    return touching


class Tiles:
    def __init__(self, images: Images) -> None:
        self._images = images
        self._tiles: OrderedDict[Key, QImage] = OrderedDict()
        self._backdrop = Backdrop()
        self._cover_boxes = np.zeros((0, 4))
        self._style: object = None

    def fill(self, backdrop: Backdrop, camera: Camera, theme: Theme, ratio: float, seconds: float = math.inf) -> bool:
        """Draws missing tiles for about `seconds`, the middle ones first. Returns whether all in view are there."""
        levels = self._images.levels(backdrop.picture.hash) if backdrop.picture else []
        self._invalidate(backdrop, (backdrop.grid, backdrop.picture, bool(levels), theme, ratio, length_unit()), ratio)
        missing = [key for key in self._keys(camera, camera.scale * ratio) if key not in self._tiles]
        deadline = perf_counter() + seconds
        while missing and perf_counter() < deadline:
            key = missing.pop()
            self._tiles[key] = self._render(key, levels, theme, ratio)
        return not missing

    def paint(self, painter: QPainter, backdrop: Backdrop, camera: Camera, theme: Theme) -> None:
        ratio = painter.device().devicePixelRatioF()
        self.fill(backdrop, camera, theme, ratio)
        keys = self._keys(camera, camera.scale * ratio)
        x, y = (round(each * ratio) for each in camera.offset)
        for key in keys:
            self._tiles.move_to_end(key)
            painter.drawImage(QPointF((x + key[1] * TILE) / ratio, (y + key[2] * TILE) / ratio), self._tiles[key])
        while len(self._tiles) > max(_MOST_TILES, 2 * len(keys)):
            self._tiles.popitem(last=False)

    @staticmethod
    def _keys(camera: Camera, scale: float) -> list[Key]:
        """Returns the keys of the tiles in view, those nearest the middle last."""
        left, top, right, bottom = (math.floor(edge * scale / TILE) for edge in camera.box)
        keys = [(scale, column, row) for row in range(top, bottom + 1) for column in range(left, right + 1)]
        return sorted(keys, key=lambda key: -abs(2 * key[1] - left - right) - abs(2 * key[2] - top - bottom))

    def _invalidate(self, backdrop: Backdrop, style: object, ratio: float) -> None:
        """Drops only the tiles that an edit touches."""
        old, self._backdrop = self._backdrop, backdrop
        changed = [np.zeros((0, 4))]
        if backdrop.cover is not old.cover and backdrop.cover != old.cover:
            changed.append(self._take_cover(old.cover, backdrop.cover))
        if backdrop.ground is not old.ground and style == self._style:
            centres = backdrop.grid.centres(backdrop.ground.differences(old.ground))
            changed.append(np.hstack((centres - 1.7, centres + 1.7)))
        if style != self._style:
            self._style = style
            self._tiles.clear()
        elif len(boxes := np.vstack(changed)):
            for key in [key for key in self._tiles if _touching(boxes, key, ratio).any()]:
                del self._tiles[key]

    def _take_cover(self, old: tuple[CoverView, ...], new: tuple[CoverView, ...]) -> Floats:
        """Returns the boxes of the pieces that came or went. Most are the same objects, which spares hashing them."""
        rows, boxes = {id(each): row for row, each in enumerate(old)}, self._cover_boxes
        found = np.array([rows.pop(id(each), -1) for each in new], dtype=np.int64)
        gone = {old[row]: row for row in rows.values()}
        fresh = np.flatnonzero(found < 0).tolist()
        found[fresh] = [gone.pop(new[n], -1) for n in fresh]
        added = found < 0
        self._cover_boxes = np.zeros((len(new), 4))
        self._cover_boxes[~added] = boxes[found[~added]]
        self._cover_boxes[added] = np.reshape([_bounds(new[n]) for n in np.flatnonzero(added)], (-1, 4))
        return np.vstack((self._cover_boxes[added], np.delete(boxes, found[~added], axis=0)))

    def _render(self, key: Key, levels: list[QImage], theme: Theme, ratio: float) -> QImage:
        backdrop, box, scale = self._backdrop, _box(key), key[0] / ratio
        tile = QImage(TILE, TILE, QImage.Format.Format_RGB32)
        tile.setDevicePixelRatio(ratio)
        tile.fill(theme.colour("window" if levels else "ground"))
        with smooth_painter(tile) as painter:
            painter.translate(-key[1] * TILE / ratio, -key[2] * TILE / ratio)
            painter.scale(scale, scale)
            if backdrop.picture and levels:
                paint_picture(painter, backdrop.picture, levels, key[0])
            if backdrop.ground:
                paint_terraces(painter, backdrop, box, scale, TILE, theme)
            paint_grid(painter, backdrop, box, scale, theme)
            cover = [backdrop.cover[index] for index in np.flatnonzero(_touching(self._cover_boxes, key, ratio))]
            for each in cover:
                paint_cover(painter, each, scale, over_picture=bool(levels))
            for each in cover if scale >= LABELS_FROM_SCALE else ():
                paint_height(painter, each, scale)
        return tile
