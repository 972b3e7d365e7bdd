"""Axial hexes, one yard across."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from tacmap.schema import Record

Hex = tuple[int, int]
Point = tuple[float, float]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
DIRECTIONS: tuple[Hex, ...] = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
ROW_YD = math.sqrt(3) / 2
CORNER_YD = 1 / math.sqrt(3)
FARTHEST = 100_000
"""The greatest coordinate, in hexes or yards."""
Flags = NDArray[np.bool_]
Point3D = tuple[float, float, float]
"""x, y and height."""
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in yards."""


def distance(a: Hex, b: Hex) -> int:
    dq, dr = a[0] - b[0], a[1] - b[1]
    return max(abs(dq), abs(dr), abs(dq + dr))


def neighbour(origin: Hex, direction: int, steps: int = 1) -> Hex:
    dq, dr = DIRECTIONS[direction % 6]
    return origin[0] + dq * steps, origin[1] + dr * steps


def ring(centre: Hex, radius: int) -> Iterator[Hex]:
    if radius == 0:
        yield centre
    for side in range(6):
        corner = neighbour(centre, side, radius)
        for step in range(radius):
            yield neighbour(corner, side + 2, step)


def disc(centre: Hex, radius: int) -> Iterator[Hex]:
    """Yields every hex within the radius, nearest first."""
    for each in range(radius + 1):
        yield from ring(centre, each)


def nearest_hex(q: float, r: float) -> Hex:
    whole_q, whole_r, whole_s = round(q), round(r), round(-q - r)
    off_q, off_r, off_s = abs(whole_q - q), abs(whole_r - r), abs(whole_s + q + r)
    if off_q > off_r and off_q > off_s:
        return -whole_r - whole_s, whole_r
    return whole_q, -whole_q - whole_s if off_r > off_s else whole_r


def nearest_hexes(q: Floats, r: Floats) -> tuple[Ints, Ints]:
    whole_q, whole_r, whole_s = np.rint(q), np.rint(r), np.rint(-q - r)
    off_q, off_r, off_s = np.abs(whole_q - q), np.abs(whole_r - r), np.abs(whole_s + q + r)
    fix_q = (off_q > off_r) & (off_q > off_s)
    fix_r = ~fix_q & (off_r > off_s)
    return (
        np.where(fix_q, -whole_r - whole_s, whole_q).astype(np.int64),
        np.where(fix_r, -whole_q - whole_s, whole_r).astype(np.int64),
    )


def line(a: Hex, b: Hex, lean: int = 1) -> list[Hex]:
    """One hex for each yard from a to b, both included. Along an edge, `lean` (1 or -1) picks the side."""
    steps, nudge = max(1, distance(a, b)), lean * 1e-7
    hexes = [
        nearest_hex(a[0] + (b[0] - a[0]) * n / steps + nudge, a[1] + (b[1] - a[1]) * n / steps + 2 * nudge)
        for n in range(steps + 1)
    ]
    return hexes if a != b else [a]


def directions_to(a: Hex, b: Hex) -> tuple[int, ...]:
    """The hex side that a line from a to b leaves through; two when it runs exactly through a corner."""
    dq, dr = b[0] - a[0], b[1] - a[1]
    along = [2 * dq * q + 2 * dr * r + dq * r + dr * q for q, r in DIRECTIONS]
    return tuple(side for side in range(6) if along[side] == max(along))


def facing_towards(a: Hex, b: Hex, present: int = 0) -> int:
    """Returns the facing from a towards b. Of two equally good, it takes the one nearer the present."""
    return min(directions_to(a, b), key=lambda side: turns_between(side, present))


def turns_between(a: int, b: int) -> int:
    return min((a - b) % 6, (b - a) % 6)


class Grid(Record, frozen=True):
    """Where hexes lie. A pointy-topped grid is the flat-topped one turned 30 degrees anticlockwise."""

    pointy: bool = False

    def centre(self, at: Hex) -> Point:
        q, r = at
        return (q + r / 2, r * ROW_YD) if self.pointy else (q * ROW_YD, r + q / 2)

    def centres(self, hexes: Iterable[Hex] | Ints) -> Floats:
        q, r = np.asarray(hexes if isinstance(hexes, np.ndarray) else list(hexes), dtype=float).reshape(-1, 2).T
        return np.stack((q + r / 2, r * ROW_YD) if self.pointy else (q * ROW_YD, r + q / 2), axis=1)

    def axial(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Fractional hex coordinates."""
        return (x - y / ROW_YD / 2, y / ROW_YD) if self.pointy else (x / ROW_YD, y - x / ROW_YD / 2)

    def hex_at(self, point: Point) -> Hex:
        x, y = point
        return nearest_hex(*((x - y / ROW_YD / 2, y / ROW_YD) if self.pointy else (x / ROW_YD, y - x / ROW_YD / 2)))

    def hexes_at(self, x: Floats, y: Floats) -> tuple[Ints, Ints]:
        return nearest_hexes(*self.axial(x, y))

    def bearing(self, facing: int) -> float:
        """Degrees clockwise from north."""
        return (facing * 60 - (30 if self.pointy else 0)) % 360

    def bearing_to(self, a: Hex, b: Hex) -> float:
        x, y = self.centre((b[0] - a[0], b[1] - a[1]))
        return math.degrees(math.atan2(x, -y)) % 360

    def corners(self, at: Hex = (0, 0)) -> Floats:
        """Returns a hex's six corners, clockwise. The side towards direction n runs from corner n to corner n + 1."""
        angles = np.radians(self.bearing(0) - 30 + 60 * np.arange(6))
        corners: Floats = self.centre(at) + CORNER_YD * np.stack((np.sin(angles), -np.cos(angles)), axis=1)
        return corners

    def hexes_in_box(self, left: float, top: float, right: float, bottom: float) -> Ints:
        """The hexes whose centres are in the box, as rows of q and r."""
        corners = [self.axial(x, y) for x in (left, right) for y in (top, bottom)]  # type: ignore[arg-type]
        qs, rs = (np.arange(math.floor(min(axis)), math.ceil(max(axis)) + 1) for axis in zip(*corners, strict=True))
        q = qs[:, None]
        x, y = (q + rs / 2, rs * ROW_YD) if self.pointy else (q * ROW_YD, rs + q / 2)
        columns, rows = ((x >= left) & (x <= right) & (y >= top) & (y <= bottom)).nonzero()
        inside: Ints = np.stack((qs[columns], rs[rows]), axis=1)
        return inside

    def hexes_within(self, shape: BaseGeometry, reach_yd: float = 0) -> list[Hex]:
        """The hexes whose centres are in the shape or within reach of it, boundary included."""
        if shape.is_empty:
            return []
        left, top, right, bottom = shape.bounds
        reach = reach_yd + 1e-6
        hexes = self.hexes_in_box(left - reach, top - reach, right + reach, bottom + reach)
        inside = shapely.dwithin(shape, shapely.points(self.centres(hexes)), reach)
        return [(q, r) for q, r in hexes[inside].tolist()]

    def border(self, hexes: Iterable[Hex]) -> Floats:
        """The outer edges of a set of hexes, as an array of segments."""
        inside, corners = set(hexes), self.corners()
        edges = [(*at, side) for at in inside for side in range(6) if neighbour(at, side) not in inside]
        rows = np.array(sorted(edges), dtype=np.int64).reshape(-1, 3)
        centres, sides = self.centres(rows[:, :2]), rows[:, 2]
        return np.stack((centres + corners[sides], centres + corners[(sides + 1) % 6]), axis=1)
