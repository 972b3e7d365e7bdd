"""The backdrop as cached square tiles in device pixels."""

import math
from collections import OrderedDict, defaultdict
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from tacmap.geometry.hexes import CORNER_YD, Box, Flags, Floats, Ints
from tacmap.scene import GROUND
from tacmap.text.units import length_unit
from tacmap.ui.map.backdrop.cover_painter import (
    DETAIL_FROM_SCALE,
    LABELS_FROM_SCALE,
    REACH_YD,
    paint_cover,
    paint_height,
    paint_wall_shadow,
)
from tacmap.ui.map.backdrop.floor_painter import dim_what_is_below, floor_path, paint_floor, paint_stairs
from tacmap.ui.map.backdrop.ground_painter import (
    CONTOURS_FROM_SCALE,
    TILE,
    Part,
    paint_grid,
    paint_picture,
    paint_terraces,
)
from tacmap.ui.map.backdrop.texture_painter import changed_boxes, paint_base, paint_patches
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import saved, smooth_painter
from tacmap.ui.map.images import Images
from tacmap.ui.shell.theme import Theme
from tacmap.views.cover_boxes import CoverBoxes
from tacmap.views.frame import Backdrop, CoverView, FloorView

_MOST_TILES = 240
_MOST_SPOTS = 150
"""A tile with more changes than this is drawn anew."""
_MOST_FLOOR_PICTURES = 2
"""Floors further below the one shown are drawn plain, so that few pictures need be kept decoded."""
_LABEL_PIXELS, _STROKE_PIXELS = 24.0, 6.0
_OUTWARDS = np.array((-1, -1, 1, 1))
_CONTOUR_YD = 1.7
"""How far from a hex's middle its height has a say in contours and numbers."""
Key = tuple[float, int, int]
"""Identifies a tile: device pixels per yard, column and row."""
_Pixels = tuple[int, int, int, int]
"""Left, top, right and bottom within a tile."""


def _bounds(cover: CoverView) -> Box:
    xs, ys = zip(*cover.points, strict=True)
    reach = REACH_YD + (math.dist(cover.points[0], cover.points[-1]) if cover.open else 0)
    return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach


def _outline_changes(old: FloorView, new: FloorView) -> Floats:
    """Returns the boxes of the outlines that came or went on a floor."""
    rings = {*old.rings} ^ {*new.rings} if old.rings != new.rings else ()
    return np.reshape([_bounds(CoverView(ring, True, "", 0)) for ring in rings], (-1, 4))


def _paint_all(painter: QPainter, cover: list[CoverView], scale: float, over_picture: bool) -> None:
    for each in cover if scale >= DETAIL_FROM_SCALE else ():
        paint_wall_shadow(painter, each, scale, over_picture)
    for each in cover:
        paint_cover(painter, each, scale, over_picture)
    for each in cover if scale >= LABELS_FROM_SCALE else ():
        paint_height(painter, each, scale)


def _box(key: Key) -> Box:
    side = TILE / key[0]
    return key[1] * side, key[2] * side, (key[1] + 1) * side, (key[2] + 1) * side


def _part(key: Key, pixels: _Pixels) -> Part:
    x, y = key[1] * TILE, key[2] * TILE
    return Part((x + pixels[0], y + pixels[1], x + pixels[2], y + pixels[3]), key[0])


def _margin_yd(key: Key, ratio: float) -> float:
    """Returns the room that strokes and labels take round a box at a tile's scale."""
    scale = key[0] / ratio
    if scale < CONTOURS_FROM_SCALE:  # Cover is drawn plain, so its own reach has room for much of a stroke.
        return max(2.2, 5 - REACH_YD * scale) / scale
    return (_LABEL_PIXELS if scale >= LABELS_FROM_SCALE else _STROKE_PIXELS) / scale


def _grown(boxes: Floats, key: Key, ratio: float) -> Floats:
    grown: Floats = boxes + _OUTWARDS * _margin_yd(key, ratio)
    return grown


def _meeting(edges: Floats, boxes: Floats) -> Flags:
    """Returns, in a row for each box, which it meets of those whose `edges` are given."""
    (left, top, right, bottom), boxes = edges, boxes.T[:, :, None]
    return np.asarray((left <= boxes[2]) & (right >= boxes[0]) & (top <= boxes[3]) & (bottom >= boxes[1]))


def _touching(edges: Floats, box: Box, spots: Floats, key: Key, ratio: float) -> list[int]:
    """Returns the indexes of the pieces whose drawing can reach one of some spots within a box of a tile."""
    near = _meeting(edges, _grown(np.array([box]), key, ratio))[0].nonzero()[0]
    if len(spots) > 1:
        near = near[_meeting(edges[:, near], _grown(spots, key, ratio)).any(axis=0)]
    touching: list[int] = near.tolist()
    return touching


def _pixels_of(spots: Floats, key: Key) -> Ints:
    """Returns some boxes in yards as boxes of a tile's pixels."""
    pixels: Ints = (spots * key[0] - np.array(key[1:] * 2) * TILE).clip(0, TILE).round().astype(int)
    return pixels


def _copy(pixels: Ints, source: QImage, tile: QImage) -> None:
    """Copies some boxes of pixels from one picture of a tile to another."""
    old, new = (np.frombuffer(each.bits(), np.uint32).reshape(TILE, TILE) for each in (tile, source))
    for left, top, right, bottom in pixels.tolist():
        old[top:bottom, left:right] = new[top:bottom, left:right]


class Tiles:
    def __init__(self, images: Images) -> None:
        self._images = images
        self._tiles: OrderedDict[Key, QImage] = OrderedDict()
        self._backdrop = Backdrop()
        self._boxes: defaultdict[str, CoverBoxes[CoverView]] = defaultdict(partial(CoverBoxes, _bounds))
        """Those of each level's cover."""
        self._style: object = None
        self._outdated: dict[Key, Floats] = {}
        """For each tile that an edit has touched, the boxes in yards that must be drawn again."""
        self._changes: list[Box] | None = None

    def take_changes(self) -> list[Box] | None:
        """Returns the boxes in yards that were mended since the last call, or None if whole tiles were drawn."""
        changes, self._changes = self._changes, []
        return changes

    def fill(self, backdrop: Backdrop, camera: Camera, theme: Theme, ratio: float, seconds: float = math.inf) -> bool:
        """Draws missing tiles for about `seconds`, the middle ones first. Returns whether all in view are there."""
        levels = self._images.levels(backdrop.picture.hash) if backdrop.picture else []
        floors = [(each.level, each.picture, bool(self._images_of(backdrop, each))) for each in backdrop.floors]
        storeys = (backdrop.level, floors, backdrop.stairs)
        dressing = (backdrop.dressing.base, backdrop.dressing.grid_colour, backdrop.dressing.grid_strength)
        style = (backdrop.grid, backdrop.picture, bool(levels), storeys, dressing, theme, ratio, length_unit())
        self._invalidate(backdrop, style, ratio)
        keys = self._keys(camera, camera.scale * ratio)
        missing = [key for key in keys if key not in self._tiles or key in self._outdated]
        deadline = perf_counter() + seconds
        while missing and perf_counter() < deadline:
            self._draw(missing.pop(), levels, theme, ratio)
        return not missing

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Paints the tiles in view, once `fill` has drawn them all."""
        ratio = painter.device().devicePixelRatioF()
        keys = self._keys(camera, camera.scale * ratio)
        x, y = (round(each * ratio) for each in camera.offset)
        for key in keys:
            self._tiles.move_to_end(key)
            painter.drawImage(QPointF((x + key[1] * TILE) / ratio, (y + key[2] * TILE) / ratio), self._tiles[key])
        while len(self._tiles) > max(_MOST_TILES, 2 * len(keys)):
            self._outdated.pop(self._tiles.popitem(last=False)[0], None)

    def _draw(self, key: Key, levels: list[QImage], theme: Theme, ratio: float) -> None:
        """Draws a tile. Of an outdated one, it draws only the cover near the changes, and keeps the rest."""
        if key not in self._outdated:
            self._tiles[key] = self._render(key, (0, 0, TILE, TILE), np.array([_box(key)]), levels, theme, ratio)
            self._changes = None
            return
        spots = _grown(self._outdated[key], key, ratio)
        pixels = _pixels_of(spots, key)
        (left, top), (right, bottom) = pixels[:, :2].min(axis=0).tolist(), pixels[:, 2:].max(axis=0).tolist()
        if left < right and top < bottom:
            _copy(pixels, self._render(key, (left, top, right, bottom), spots, levels, theme, ratio), self._tiles[key])
            if self._changes is not None:
                self._changes.append(_part(key, (left, top, right, bottom)).box)
        del self._outdated[key]

    def _images_of(self, backdrop: Backdrop, floor: FloorView) -> list[QImage]:
        near = any(floor is each for each in backdrop.floors[-_MOST_FLOOR_PICTURES:])
        return self._images.levels(floor.picture.hash) if floor.picture and near else []

    @staticmethod
    @lru_cache(maxsize=8)
    def _keys(camera: Camera, scale: float) -> list[Key]:
        """Returns the keys of the tiles in view, those nearest the middle last."""
        left, top, right, bottom = (math.floor(edge * scale / TILE) for edge in camera.box)
        keys = [(scale, column, row) for row in range(top, bottom + 1) for column in range(left, right + 1)]
        return sorted(keys, key=lambda key: -abs(2 * key[1] - left - right) - abs(2 * key[2] - top - bottom))

    def _invalidate(self, backdrop: Backdrop, style: object, ratio: float) -> None:
        """Notes where an edit has outdated the tiles."""
        if backdrop is self._backdrop and style == self._style:
            return
        old, self._backdrop = self._backdrop, backdrop
        changed = [np.reshape(changed_boxes(old.dressing, backdrop.dressing), (-1, 4))]
        for level, cover in ((GROUND, backdrop.cover), *((each.level, each.cover) for each in backdrop.floors)):
            changed.append(self._boxes[level].follow(cover).changed)
        shaped = np.zeros((0, 2))
        if backdrop.ground is not old.ground and style == self._style:
            shaped = backdrop.grid.centres(backdrop.ground.differences(old.ground))
        if backdrop.floors is not old.floors and style == self._style:
            changed += map(_outline_changes, old.floors, backdrop.floors)
        if style != self._style:
            self._style = style
            self._tiles.clear()
            self._outdated.clear()
        elif len(boxes := np.vstack(changed)) or len(shaped):
            for pixels_a_yard, keys in groupby(sorted(self._tiles), itemgetter(0)):
                reach = _CONTOUR_YD if pixels_a_yard / ratio >= CONTOURS_FROM_SCALE else CORNER_YD
                self._outdate([*keys], np.vstack((boxes, np.hstack((shaped - reach, shaped + reach)))), ratio)

    def _outdate(self, keys: list[Key], boxes: Floats, ratio: float) -> None:
        """Notes which of some changed boxes touch each of the tiles of one scale."""
        meeting = _meeting(boxes.T, _grown(np.array([*map(_box, keys)]), keys[0], ratio))
        for n in np.flatnonzero(meeting.any(axis=1)).tolist():
            key = keys[n]
            spots = self._outdated[key] = np.vstack((self._outdated.get(key, boxes[:0]), boxes[meeting[n]]))
            if len(spots) > _MOST_SPOTS:
                del self._tiles[key], self._outdated[key]

    def _render(
        self, key: Key, pixels: _Pixels, spots: Floats, levels: list[QImage], theme: Theme, ratio: float
    ) -> QImage:
        """Returns a picture of a tile that is right where the spots lie within some of its pixels."""
        backdrop, part, scale = self._backdrop, _part(key, pixels), key[0] / ratio
        box = part.box

        def touching(level: str, cover: tuple[CoverView, ...]) -> list[CoverView]:
            return [cover[n] for n in _touching(self._boxes[level].follow(cover).edges, box, spots, key, ratio)]

        tile = QImage(TILE, TILE, QImage.Format.Format_RGB32)
        tile.setDevicePixelRatio(ratio)
        tile.fill(theme.colour("window" if levels else "ground"))
        with smooth_painter(tile) as painter:
            left, top, right, bottom = (each / ratio for each in pixels)
            painter.setClipRect(QRectF(left - 1, top - 1, right - left + 2, bottom - top + 2).toAlignedRect())
            painter.translate(-key[1] * TILE / ratio, -key[2] * TILE / ratio)
            painter.scale(scale, scale)
            paint_base(painter, backdrop.dressing, box)
            if backdrop.picture and levels:
                paint_picture(painter, backdrop.picture, levels, key[0])
            paint_patches(painter, backdrop.dressing, GROUND, box)
            if backdrop.ground:
                paint_terraces(painter, backdrop, part, scale, theme)
            paint_grid(painter, backdrop, box, scale, theme)
            _paint_all(painter, touching(GROUND, backdrop.cover), scale, over_picture=bool(levels))
            for floor in backdrop.floors:
                self._paint_floor(painter, floor, touching(floor.level, floor.cover), part, scale, theme)
            reach = 0.5 + _STROKE_PIXELS / scale
            for stairs in backdrop.stairs:
                x, y = backdrop.grid.centre(stairs.hex)
                if box[0] - reach <= x <= box[2] + reach and box[1] - reach <= y <= box[3] + reach:
                    paint_stairs(painter, stairs, backdrop.grid, theme)
        return tile

    def _paint_floor(
        self, painter: QPainter, floor: FloorView, cover: list[CoverView], part: Part, scale: float, theme: Theme
    ) -> None:
        """Paints a floor with its grid and some of its cover. Under the floor shown, all is dimmed first."""
        backdrop, box, images = self._backdrop, part.box, self._images_of(self._backdrop, floor)
        if floor.level == backdrop.level:
            dim_what_is_below(painter, box, theme)
        paint_floor(painter, floor, images, part.pixels_a_yard, theme)
        with saved(painter):
            painter.setClipPath(floor_path(floor.rings), Qt.ClipOperation.IntersectClip)
            paint_patches(painter, backdrop.dressing, floor.level, box)
            paint_grid(painter, backdrop, box, scale, theme)
        _paint_all(painter, cover, scale, over_picture=bool(images))
