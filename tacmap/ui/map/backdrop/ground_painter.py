"""Draws the picture, the terraces and the grid of one tile. The painter is in yards."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QTransform

from tacmap.geometry.area import pixel_values
from tacmap.geometry.hexes import DIRECTIONS, Box, Grid, Ints
from tacmap.scene import Picture
from tacmap.scene.annotations import Dressing
from tacmap.text.units import length_figure
from tacmap.ui.map.annotation_painter import INK_COLOURS
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import blank, path_of_lines, pen, premultiplied, saved, smooth_painter
from tacmap.ui.shell.theme import DARK, Theme, font
from tacmap.views.frame import Backdrop

_GRID_FROM_SCALE = 9
_BOLD_ON_PICTURES_FROM_SCALE = 26
CONTOURS_FROM_SCALE = 9
_NUMBERS_FROM_SCALE = 20
_SELF_AND_NEIGHBOURS = np.array(((0, 0), *DIRECTIONS))
TILE = 256


class Part(NamedTuple):
    """All or some of one tile."""

    pixels: tuple[int, int, int, int]
    """Left, top, right and bottom, in device pixels from the map's origin."""
    pixels_a_yard: float

    @property
    def box(self) -> Box:
        left, top, right, bottom = (each / self.pixels_a_yard for each in self.pixels)
        return left, top, right, bottom


def _is_busy(backdrop: Backdrop) -> bool:
    """Whether a picture or a texture takes the place of the theme's plain ground."""
    return bool(backdrop.picture) or backdrop.dressing.base != "none"


def map_theme(backdrop: Backdrop, theme: Theme) -> Theme:
    """Returns the colours to draw over a map in. Textures are dark enough to need the dark theme's in either."""
    return theme if backdrop.dressing.base == "none" else DARK


def paint_picture(painter: QPainter, picture: Picture, levels: list[QImage], pixels_a_yard: float) -> None:
    """Draws the map's picture, from the smallest level that is sharp enough."""
    level = next((each for each in reversed(levels) if each.width() >= picture.yards[0] * pixels_a_yard), levels[0])
    painter.drawImage(QRectF(*picture.origin, *picture.yards), level)


def paint_terraces(painter: QPainter, backdrop: Backdrop, part: Part, scale: float, theme: Theme) -> None:
    """Tints part of a tile by ground height, with contours and heights when zoomed in."""
    left, top, right, bottom = part.box
    hexes = None
    if scale >= CONTOURS_FROM_SCALE:
        hexes = backdrop.grid.hexes_in_box(left - 1.2, top - 1.2, right + 1.2, bottom + 1.2)
        if not backdrop.ground.at_each(*hexes.T).any():
            return
    tints = _tints(theme, 1.0 if backdrop.picture else 0.72)

    def tint_of(q: Ints, r: Ints) -> NDArray[np.uint32]:
        heights = backdrop.ground.at_each(q, r)
        shades: Ints = (128 + 127 * heights / (np.abs(heights) + 3)).astype(np.int64)
        return tints.take(shades)

    xs, ys = ((np.arange(part.pixels[n], part.pixels[n + 2]) + 0.5) / part.pixels_a_yard for n in (0, 1))
    colours = pixel_values(backdrop.grid, xs, ys, tint_of)
    image = QImage(colours.data, len(xs), len(ys), QImage.Format.Format_ARGB32_Premultiplied)
    with saved(painter):
        painter.setWorldTransform(QTransform.fromScale(*(1 / painter.device().devicePixelRatioF(),) * 2))
        painter.drawImage(part.pixels[0] % TILE, part.pixels[1] % TILE, image)
    if hexes is not None:
        _paint_contours(painter, backdrop, hexes, scale, theme)


@lru_cache(maxsize=4)
def _tints(theme: Theme, strength: float) -> NDArray[np.uint32]:
    def tint(shade: int) -> QColor:
        return theme.colour("high_ground" if shade > 128 else "low_ground", strength * abs(shade - 128) / 128)

    return np.array([premultiplied(tint(shade)) for shade in range(256)], dtype=np.uint32)


_corners = lru_cache(maxsize=2)(Grid.corners)


def _paint_contours(painter: QPainter, backdrop: Backdrop, hexes: Ints, scale: float, theme: Theme) -> None:
    grid, ground = backdrop.grid, backdrop.ground
    around = ground.at_each(*(hexes[:, None] + _SELF_AND_NEIGHBOURS).T).T
    heights, drops = around[:, 0], around[:, :1] - around[:, 1:]
    centres, corners = grid.centres(hexes), _corners(grid)
    for chosen, width in (((drops > 0) & (drops <= 1), 1.0), (drops > 1, 2.4)):  # A drop too high to climb is bolder.
        rows, sides = np.nonzero(chosen)
        if len(rows):
            ends = np.hstack((centres[rows] + corners[sides], centres[rows] + corners[(sides + 1) % 6]))
            lines = [QLineF(*row) for row in ends.tolist()]
            width += bool(backdrop.picture)  # A picture's own lines would drown a thin edge.
            with saved(painter):
                painter.translate(1.2 / scale, 1.6 / scale)
                painter.setPen(pen(QColor(0, 0, 0, 70), width + (scale >= _NUMBERS_FROM_SCALE)))
                painter.drawLines(lines)
            painter.setPen(pen(theme.colour("high_ground", 0.75), width))
            painter.drawLines(lines)
    if scale >= _NUMBERS_FROM_SCALE:
        # Every third hex is numbered, and so is any that stands alone, which keeps a plateau quiet.
        numbered = (heights != 0) & (((hexes[:, 0] - hexes[:, 1]) % 3 == 0) | ((drops != 0).sum(axis=1) >= 5))
        transform = painter.worldTransform()
        with saved(painter):
            painter.resetTransform()
            painter.setFont(font(round(min(13, scale * 0.33))))
            painter.setPen(DARK.colour("text", 0.9) if _is_busy(backdrop) else theme.colour("text", 0.55))
            for centre, height in zip(centres[numbered].tolist(), heights[numbered].tolist(), strict=True):
                at = transform.map(QPointF(*centre))
                painter.drawText(
                    QRectF(at.x() - 30, at.y() - 10, 60, 20), Qt.AlignmentFlag.AlignCenter, length_figure(height)
                )


@lru_cache(maxsize=64)
def _lattice(grid: Grid, across_yd: int, down_yd: int) -> QPainterPath:
    centres = grid.centres(grid.hexes_in_box(-2, -2, across_yd + 2, down_yd + 2))
    return path_of_lines((centres[:, None] + grid.corners()[:4]).reshape(-1, 2), np.arange(len(centres)).repeat(4))


def paint_grid(painter: QPainter, backdrop: Backdrop, box: Box, scale: float, theme: Theme) -> None:
    """Draws the hex lines. Over a picture or a texture each has an edge of the opposite shade, to show on any."""
    dressing = backdrop.dressing
    if scale < _GRID_FROM_SCALE or not dressing.grid_strength:
        return
    busy = _is_busy(backdrop)
    strength = min(1.0, (scale - _GRID_FROM_SCALE + 2) / 14) * dressing.grid_strength / 100
    strength **= 1.45 if busy else 2
    line, edge = _grid_colours(dressing, DARK if busy else theme)
    lattice = _lattice(backdrop.grid, math.ceil(box[2] - box[0]), math.ceil(box[3] - box[1]))
    with saved(painter):
        painter.setOpacity(max(strength, 0.04))
        painter.translate(*backdrop.grid.centre(backdrop.grid.hex_at(box[:2])))
        if busy:
            painter.strokePath(lattice.translated(1 / scale, 1 / scale), pen(edge, 1))
        painter.strokePath(lattice, pen(line, 1))


def _grid_colours(dressing: Dressing, theme: Theme) -> tuple[QColor, QColor]:
    """Returns the colours of the grid's lines and of their edges."""
    line = QColor(INK_COLOURS.get(dressing.grid_colour, theme.grid))
    return line, QColor("black" if line.lightness() > 100 else "white")


class BoldGrid:
    """Draws hex lines that survive video compression: light with a dark edge, so that they show on any picture."""

    def __init__(self) -> None:
        self._key: object = None
        self._lines = QImage()

    def paint(
        self, painter: QPainter, grid: Grid, camera: Camera, theme: Theme, dressing: Dressing, on_a_picture: bool
    ) -> None:
        """On a picture, which may have squares of its own, small hexes keep only their fine lines."""
        least = _BOLD_ON_PICTURES_FROM_SCALE if on_a_picture else _GRID_FROM_SCALE
        if camera.scale < least or not dressing.grid_strength:
            return
        ratio = painter.device().devicePixelRatioF()
        colours = _grid_colours(dressing, theme)
        if self._key != (key := (grid, camera, colours, ratio)):
            self._key, self._lines = key, self._drawn(grid, camera, colours, ratio)
        with saved(painter):
            painter.setOpacity(0.005 * dressing.grid_strength * min(1.0, (camera.scale - least + 4) / 14))
            painter.drawImage(0, 0, self._lines)

    @staticmethod
    def _drawn(grid: Grid, camera: Camera, colours: tuple[QColor, QColor], ratio: float) -> QImage:
        left, top, right, bottom = camera.box
        corners = (
            grid.centres(grid.hexes_in_box(left - 1, top - 1, right + 1, bottom + 1))[:, None] + grid.corners()[:4]
        )
        pixels = corners * camera.scale + camera.offset
        lines = [
            QLineF(*row) for row in np.concatenate((pixels[:, :-1], pixels[:, 1:]), axis=2).reshape(-1, 4).tolist()
        ]
        image = blank(camera.width, camera.height, ratio)
        with smooth_painter(image) as painter:
            # Qt draws lines of one pixel far faster than wider ones.
            for colour, shift in zip(reversed(colours), (1, -1), strict=True):
                painter.translate(shift, shift)
                painter.setPen(pen(colour, 1))
                painter.drawLines(lines)
        return image
