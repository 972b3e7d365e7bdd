"""Where a remembered piece of cover differs from the real one, and how much of that a view shows.

A wall is compared stretch by stretch, at points along it. Any other piece is seen whole or not at all.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.hexes import Flags, Floats, Point
from tacmap.geometry.terrain import Terrain
from tacmap.play.knowledge.doors import as_last_seen, points_along
from tacmap.scene import Cover
from tacmap.schema import replace

_STEP_YD = 1 / 12
"""Less than a crack, so that stretches which were seen at different times join up."""
_MOST_STEPS = 20_000
_SHORTEST_RUN = 5
"""Fewer points of a wall in view are only its butt, on the far side of another."""
_BLEED_YD = 0.3
"""A view reaches up to this far past a thin wall."""
_ON_A_LINE_YD = 0.01
_SMALL_YD, _INSIDE_YD, _MOST_ACROSS = 1.5, 0.5, 100


def _is_whole(piece: Cover) -> bool:
    return bool(piece.polygon) or piece.door or piece.is_opening


def _make(piece: Cover) -> Cover:
    """Returns a piece without its outline, and without all that cannot be seen or that `left_open` remembers."""
    shut = as_last_seen(piece, left_open=())
    return replace(shut, name="", polygon=(), line=(), protection=None, other_protection={}, hp=None, injury=0)


def looks_like(piece: Cover, other: Cover) -> bool:
    return piece is other or (
        (piece.polygon, piece.line) == (other.polygon, other.line) and _make(piece) == _make(other)
    )


def _distances(line: Floats) -> Floats:
    return np.concatenate(((0.0,), np.hypot(*np.diff(line, axis=0).T).cumsum()))


def _along(outline: Sequence[Point]) -> Floats:
    """Returns evenly spaced points from one end of a line to the other."""
    line = np.array(outline, dtype=float)
    corners = _distances(line)
    steps = np.linspace(0, corners[-1], min(_MOST_STEPS, int(corners[-1] / _STEP_YD) + 1) + 1)
    return np.stack([np.interp(steps, corners, axis) for axis in line.T], axis=1)


@lru_cache(maxsize=8192)
def points_over(outline: tuple[Point, ...]) -> Floats:
    """Returns points round an area, and within a large one, where a figure may have none of its edge in view."""
    edge = _along((*outline, outline[0]))
    low, high = edge.min(axis=0), edge.max(axis=0)
    if (high - low).max() <= _SMALL_YD:
        return edge
    step = max(_INSIDE_YD, (high - low).max() / _MOST_ACROSS)
    inside = np.mgrid[low[0] : high[0] : step, low[1] : high[1] : step].reshape(2, -1)
    return np.vstack((edge, inside.T[shapely.contains_xy(shapely.Polygon(outline), *inside)]))


def _runs(flags: Flags) -> list[list[int]]:
    padded = np.concatenate(((False,), flags, (False,)))
    runs: list[list[int]] = np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2).tolist()
    return runs


class Doubt(NamedTuple):
    """A piece that they remember, or a real one, compared with the other."""

    piece: Cover
    points: Floats
    differs: Flags
    """For each point, whether the other has nothing like it there."""

    @staticmethod
    def about(piece: Cover, others: Sequence[Cover]) -> "Doubt":
        if _is_whole(piece):
            points = points_over(piece.polygon) if piece.polygon else points_along(piece.line)
            return Doubt(piece, points, np.full(len(points), not any(looks_like(piece, each) for each in others)))
        points, make = _along(piece.line), _make(piece)
        differs: Flags = np.ones(len(points), dtype=bool)
        if alike := [each.line for each in others if each.line and _make(each) == make]:
            shapely.prepare(lines := shapely.MultiLineString(alike))
            differs = ~np.asarray(shapely.dwithin(lines, shapely.points(points), _ON_A_LINE_YD))
        return Doubt(piece, points, differs)

    def seen(self, lit: Flags, terrain: Terrain) -> Flags:
        """Returns which of the points that differ they have now seen, given those that lie in view."""
        if not (lit & self.differs).any():
            return np.zeros_like(lit)
        if _is_whole(self.piece):
            return np.full_like(lit, lit.all() or not self._only_bleeds(lit, terrain))
        if lit.all():
            return self.differs
        seen = np.zeros_like(lit)
        for start, stop in _runs(lit):
            seen[start:stop] = stop - start >= _SHORTEST_RUN
        if not seen.any() or self._only_bleeds(seen, terrain):
            return np.zeros_like(lit)
        for start, stop in _runs(~seen):
            seen[start:stop] = stop - start < _SHORTEST_RUN
        return seen & self.differs

    def _only_bleeds(self, lit: Flags, terrain: Terrain) -> bool:
        """Whether it stands against a thin wall, and all of it that is in view may lie behind that."""
        piece, points = self.piece, self.points[lit]
        if piece.door or piece.is_opening:
            return False
        low, high = points.min(axis=0), points.max(axis=0)
        near = terrain.parts_near(tuple((low + high) / 2), float(np.hypot(*(high - low))) / 2 + _BLEED_YD, piece.level)
        lowest = 0 if piece.polygon else piece.top
        walls = [each.points for each in near if each.id != piece.id and not each.closed and each.climb_yd > lowest]
        if not walls:
            return False
        shapely.prepare(lines := shapely.MultiLineString(walls))
        return bool(shapely.dwithin(lines, shapely.points(points), _BLEED_YD).all())

    def parts(self, kept: Flags, overlap: int = 0) -> Iterator[Cover]:
        """Yields the parts of the piece at some of its points, each longer by so many points at both ends."""
        if kept.all():
            yield self.piece
        elif kept.any():
            corners, last = _distances(np.array(self.piece.line, dtype=float)), len(kept) - 1
            corners /= corners[-1]
            for start, stop in _runs(kept):
                first, final = max(0, start - overlap), min(last, stop - 1 + overlap)
                inner = compress(self.piece.line, (corners > first / last) & (corners < final / last))
                if len({*(line := (self._point(first), *inner, self._point(final)))}) > 1:
                    yield self.piece.with_points(line)

    def _point(self, n: int) -> Point:
        x, y = self.points[n].tolist()
        return round(x, 6), round(y, 6)
