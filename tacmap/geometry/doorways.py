"""Cuts doorways out of the line of a wall."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from tacmap.geometry.hexes import Point

Polyline = tuple[Point, ...]
ALONG_A_WALL = 0.12
"""A door this near a wall, and roughly parallel, lies along it."""
_LEAST_SHARED = 0.02


def distinct(points: Sequence[Point]) -> Polyline:
    """The points, rounded, with none that repeats the one before."""
    return tuple(point for point, _ in groupby((round(x, 5), round(y, 5)) for x, y in points))


def without_doorways(wall: Polyline, doorways: Iterable[tuple[Point, Point]]) -> list[Polyline]:
    """What is left of a wall once every doorway that lies along it is cut out."""
    pieces = [wall]
    for start, end in doorways:
        if start != end:
            pieces = [part for piece in pieces for part in _without(piece, start, end)]
    return pieces


def lies_along(wall: Polyline, start: Point, end: Point) -> bool:
    return start != end and any(_shared(a, b, start, end) is not None for a, b in pairwise(wall))


def _without(wall: Polyline, start: Point, end: Point) -> list[Polyline]:
    """Cuts one doorway out of a wall.

    Each cut end is joined to its doorpost, so that no sight line slips between them.
    """
    pieces: list[list[Point]] = [[wall[0]]]
    for a, b in pairwise(wall):
        if (shared := _shared(a, b, start, end)) is None:
            pieces[-1].append(b)
            continue
        near, far = (start, end) if shared else (end, start)
        before = len(pieces[-1]) > 1 or _beyond(a, near, far)
        pieces[-1] = [*pieces[-1], _foot(near, a, b), near] if before else []
        pieces.append([far, _foot(far, a, b), b] if _beyond(b, far, near) else [b])
    return [line for line in map(distinct, pieces) if len(line) > 1]


def _seen_from(point: Point, start: Point, end: Point) -> Point:
    """How far along the line from start to end, and how far to its side."""
    length = math.dist(start, end)
    ux, uy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    x, y = point[0] - start[0], point[1] - start[1]
    return x * ux + y * uy, y * ux - x * uy


def _beyond(point: Point, post: Point, other_post: Point) -> bool:
    return _seen_from(point, post, other_post)[0] < 0


def _foot(point: Point, a: Point, b: Point) -> Point:
    share = min(1, max(0, _seen_from(point, a, b)[0] / math.dist(a, b)))
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def _shared(a: Point, b: Point, start: Point, end: Point) -> bool | None:
    """None unless the segment runs along the doorway; then whether it runs the same way."""
    (along_a, side_a), (along_b, side_b) = _seen_from(a, start, end), _seen_from(b, start, end)
    low, high = max(0, min(along_a, along_b)), min(math.dist(start, end), max(along_a, along_b))
    if high - low < _LEAST_SHARED:
        return None
    slope = (side_b - side_a) / (along_b - along_a)
    apart = max(abs(side_a + slope * (along - along_a)) for along in (low, high))
    return along_b > along_a if abs(slope) < 0.5 and apart <= ALONG_A_WALL else None
