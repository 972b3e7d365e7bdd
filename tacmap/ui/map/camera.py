"""What part of the map a window shows."""

import math
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from tacmap.geometry.hexes import FARTHEST, Box, Point
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, ChunkIndex

LEAST_SCALE, MOST_SCALE = 0.2, 200.0
CHUNK_YD = CHUNK / CELLS_A_YARD
_LEAST_CELL_PIXELS = 1.5


class Cells(NamedTuple):
    """Every `stride`th fog cell of a block of chunks. Fog and night are drawn a pixel to each, and then stretched."""

    first: ChunkIndex
    last: ChunkIndex
    stride: int

    @property
    def size(self) -> tuple[int, int]:
        across, down = ((self.last[n] - self.first[n] + 1) * (CHUNK // self.stride) for n in (0, 1))
        return across, down

    @property
    def box(self) -> Box:
        (left, top), (right, bottom) = self.first, self.last
        return left * CHUNK_YD, top * CHUNK_YD, (right + 1) * CHUNK_YD, (bottom + 1) * CHUNK_YD


class Camera(NamedTuple):
    """An immutable view of the map, which converts between yards and screen pixels."""

    centre: Point = (0.0, 0.0)
    scale: float = 32.0
    """The zoom, in pixels per yard."""
    width: int = 800
    height: int = 600

    @property
    def offset(self) -> tuple[int, int]:
        """Where the map's origin is on screen. Whole pixels keep the tiles crisp."""
        return round(self.width / 2 - self.centre[0] * self.scale), round(self.height / 2 - self.centre[1] * self.scale)

    @property
    def transform(self) -> QTransform:
        return QTransform(self.scale, 0, 0, self.scale, *self.offset)

    @property
    def box(self) -> Box:
        """The part of the map in view: left, top, right and bottom, in yards."""
        (x, y), scale = self.offset, self.scale
        return -x / scale, -y / scale, (self.width - x) / scale, (self.height - y) / scale

    @property
    def cells(self) -> Cells:
        """The cells that cover the view, thinned until none is much smaller than a pixel."""
        left, top, right, bottom = (math.floor(edge / CHUNK_YD) for edge in self.box)
        halvings = max(0, math.ceil(math.log2(_LEAST_CELL_PIXELS * CELLS_A_YARD / self.scale)))
        return Cells((left, top), (right, bottom), min(CHUNK, 2**halvings))

    def place_of(self, cells: Cells) -> QRectF:
        """Returns where some cells lie on screen, with a pixel to spare so that rounding leaves no gap."""
        return QRectF(self.to_screen(cells.box[:2]), self.to_screen(cells.box[2:])).adjusted(0, 0, 1, 1)

    def to_screen(self, point: Point) -> QPointF:
        x, y = self.offset
        return QPointF(point[0] * self.scale + x, point[1] * self.scale + y)

    def to_map(self, pixel: QPointF) -> Point:
        x, y = self.offset
        return (pixel.x() - x) / self.scale, (pixel.y() - y) / self.scale

    def at(self, centre: Point) -> "Camera":
        """Returns this camera centred on a point, kept within the map's limits."""
        x, y = (max(-FARTHEST / 2, min(FARTHEST / 2, each)) for each in centre)
        return self._replace(centre=(x, y))

    def panned(self, by: QPointF) -> "Camera":
        return self.at((self.centre[0] - by.x() / self.scale, self.centre[1] - by.y() / self.scale))

    def zoomed(self, factor: float, about: QPointF) -> "Camera":
        """Returns this camera zoomed so that the point under the pixel `about` stays there."""
        scale = max(LEAST_SCALE, min(MOST_SCALE, self.scale * factor))
        shift = 1 / self.scale - 1 / scale
        x, y = (
            self.centre[0] + (about.x() - self.width / 2) * shift,
            self.centre[1] + (about.y() - self.height / 2) * shift,
        )
        return self._replace(scale=scale).at((x, y))

    def framing(self, box: Box, margin: float = 16) -> "Camera":
        """Returns this camera fitted to a box of the map, with a margin in pixels."""
        left, top, right, bottom = box
        scale = min((self.width - 2 * margin) / (right - left), (self.height - 2 * margin) / (bottom - top))
        return self._replace(
            centre=((left + right) / 2, (top + bottom) / 2), scale=max(LEAST_SCALE, min(MOST_SCALE, scale))
        )

    def shows(self, point: Point, margin: float = 0) -> bool:
        """Whether a map point is in view, at least `margin` pixels from the edge."""
        left, top = self.offset
        x, y = point[0] * self.scale + left, point[1] * self.scale + top
        return margin <= x <= self.width - margin and margin <= y <= self.height - margin
