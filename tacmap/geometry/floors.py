"""Floors and roofs as level planes with an outline, and the stairs between them."""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.geometry.hexes import FARTHEST, Flags, Floats, Hex, Ints, Point, Point3D
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, ChunkIndex, Mask
from tacmap.geometry.raster import enclosed

GROUND = "ground"
"""The level that every map has. Its height differs from hex to hex."""
_OVERHANG_YD = 0.01
_UNDERSIDE_YD = 1e-6
_RIM_YD = 0.2
_BLOCK = 8
"""Its cells are worked out for a square of so many chunks each way at a time."""
_EVERYWHERE = shapely.box(-4 * FARTHEST, -4 * FARTHEST, 4 * FARTHEST, 4 * FARTHEST)

Outlines = Sequence[Sequence[Point]]


class Stairway(NamedTuple):
    hex: Hex
    levels: tuple[str, str]


def area_within(outlines: Outlines) -> BaseGeometry:
    """All that lies inside any of the outlines, which may overlap or cross themselves."""
    polygons = [shapely.Polygon(outline) for outline in outlines]
    parts = [shapely.make_valid(each, method="structure", keep_collapsed=False) for each in polygons]
    return shapely.union_all(parts) if parts else shapely.Polygon()


def edges_of(shape: BaseGeometry) -> Floats:
    """The edges of an area, those of its holes included, as an array of segments."""
    points, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(shape)), return_index=True)
    edges: Floats = np.stack((points[:-1], points[1:]), axis=1)[ring[:-1] == ring[1:]]
    return edges


class Parts(NamedTuple):
    """The edges of some areas, each of which may be in several buildings."""

    edges: Floats
    """The rows x0, y0, x1 and y1."""
    areas: Ints
    """Whose each edge is."""
    boxes: Floats
    """The rows left, top, right and bottom of each edge's building."""

    def near(self, x: Floats, y: Floats, reaches_yd: Floats) -> tuple[Ints, Ints]:
        """Pairs the number of each point with all the edges of each building that may lie within its reach."""
        (left, top, right, bottom), x, y = self.boxes, x[:, None], y[:, None]
        gaps = np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom))
        point, edge = (gaps <= reaches_yd[:, None]).nonzero()
        return point, edge


def parts_of(areas: Sequence[BaseGeometry]) -> Parts:
    parts, owners = shapely.get_parts(areas, return_index=True)
    edges = [*map(edges_of, parts)]
    counts = np.array([*map(len, edges)], dtype=np.int64)
    return Parts(
        np.concatenate([np.zeros((0, 2, 2)), *edges]).reshape(-1, 4).T.copy(),
        owners.repeat(counts),
        np.reshape(shapely.bounds(parts), (-1, 4)).repeat(counts, axis=0).T.copy(),
    )


class Floor:
    """One level's floor. A level with no outline hides nothing, and can be stood on anywhere."""

    def __init__(
        self, number: int, level: str, height: float, outlines: Outlines, holes: Outlines, protection: float
    ) -> None:
        self.id = -1 - number
        """What stands for it among the ids of obstacles."""
        self.level, self.height, self.protection = level, height, protection
        self.outline = area_within(outlines)
        self.shape = self.outline.difference(area_within(holes))
        self._blocks: dict[tuple[int, int], Mask] = {}

    @cached_property
    def screen(self) -> BaseGeometry:
        """What stops a line. It overhangs a little, so that none slips between a wall's top and the floor on it."""
        return self.shape.buffer(_OVERHANG_YD, join_style="mitre")

    @cached_property
    def screen_edges(self) -> Floats:
        return edges_of(self.screen)

    def cells_in(self, chunks: Iterable[ChunkIndex]) -> Mask:
        """Its fog cells in at least some chunks."""
        return Mask().union(*map(self._block, {(column // _BLOCK, row // _BLOCK) for column, row in chunks}))

    def _block(self, place: tuple[int, int]) -> Mask:
        if place not in self._blocks:
            low, high = ((np.add(place, n) * _BLOCK * CHUNK / CELLS_A_YARD) for n in (0, 1))
            edges = np.zeros((0, 2, 2))
            if ((self._boxes[:, :2] < high + 1) & (self._boxes[:, 2:] > low - 1)).all(axis=1).any():
                edges = edges_of(self.screen.intersection(shapely.box(*low, *high)))
            self._blocks[place] = enclosed(edges.reshape(-1, 4).T).mask() if len(edges) else Mask()
        return self._blocks[place]

    @cached_property
    def rim(self) -> Parts:
        """Its outline with the foot of the walls round it, which is in view with it. Without one, everywhere."""
        return parts_of([_EVERYWHERE if self.outline.is_empty else self.outline.buffer(_RIM_YD, join_style="mitre")])

    @cached_property
    def _boxes(self) -> Floats:
        return np.reshape(shapely.bounds(shapely.get_parts(self.outline)), (-1, 4))

    def comes_within(self, point: Point, reach_yd: float) -> bool:
        """Whether any of it may lie so near to a point."""
        gaps = np.maximum(np.maximum(self._boxes[:, :2] - point, point - self._boxes[:, 2:]), 0)
        return bool(np.hypot(*gaps.T).min(initial=np.inf) <= reach_yd)

    @property
    def plane(self) -> float:
        """The height at which it stops a line: just under whatever lies on it."""
        return self.height - _UNDERSIDE_YD

    @cached_property
    def _prepared(self) -> tuple["_Prepared", "_Prepared"]:
        return _Prepared(self.shape), _Prepared(self.screen)

    def lies_at(self, points: Floats) -> Flags:
        """Whether there is floor at each row of x and y."""
        return self._prepared[0].holds(points[:, 0], points[:, 1])

    def screens_at(self, x: Floats, y: Floats) -> Flags:
        return self._prepared[1].holds(x, y)

    def shares(self, start_height: float | Floats, end_heights: Floats) -> Floats:
        """How far along each line its plane is crossed, or NaN if both ends are on one side."""
        crosses = (start_height > self.plane) != (end_heights > self.plane)
        rise = np.where(crosses, end_heights - start_height, np.nan)
        shares: Floats = (self.plane - start_height) / rise
        return shares

    def stops(self, source: Point3D | Floats, ends: Floats, heights: Floats) -> Flags:
        """Whether it lies across each line to a row of `ends` at its height. Each may have its own source."""
        sources = np.reshape(source, (-1, 3))
        crosses: Flags = (heights > self.plane) != (sources[:, 2] > self.plane)
        if not crosses.any():
            return crosses
        x, y = (sources[:, :2] + (ends - sources[:, :2]) * self.shares(sources[:, 2], heights)[:, None]).T
        crosses[crosses] = self.screens_at(x[crosses], y[crosses])
        return crosses


class _Prepared(threading.local):
    """An area that is quick to test points against. Each thread has a copy, since they may not share a prepared one."""

    def __init__(self, shape: BaseGeometry) -> None:
        self._shape, self._box = shapely.force_2d(shape), shape.bounds
        shapely.prepare(self._shape)

    def holds(self, x: Floats, y: Floats) -> Flags:
        left, top, right, bottom = self._box
        inside: Flags = (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
        inside[inside] = shapely.intersects_xy(self._shape, x[inside], y[inside])
        return inside
