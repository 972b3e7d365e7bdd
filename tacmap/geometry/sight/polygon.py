"""What can be seen from a point among walls, on the flat."""

import math

import numpy as np

from tacmap.geometry.hexes import Floats, Ints, Point
from tacmap.geometry.runs import spread

RAYS = 1024
RAY_ANGLES: Floats = (np.arange(RAYS) + 0.5) * (math.tau / RAYS) - math.pi
_NUDGE = 1e-6


class SegmentFan:
    """Segments as seen from the origin. Each spans the angles from `first` to `last`, which may pass pi."""

    def __init__(self, segments: Floats) -> None:
        x0, y0, x1, y1 = segments.reshape(-1, 4).T
        self.dx, self.dy, self.turn = x1 - x0, y1 - y0, x0 * y1 - y0 * x1
        start, end = np.arctan2(y0, x0), np.arctan2(y1, x1)
        self.first, last = np.where(self.turn > 0, start, end), np.where(self.turn > 0, end, start)
        edge_on = np.abs(self.turn) < 1e-9
        self.last = np.where(edge_on, self.first, np.where(last < self.first, last + math.tau, last))

    def crossings(self, angles: Floats) -> tuple[Ints, Ints, Floats]:
        """For rays at rising angles: the segment, the ray and the distance of every crossing."""
        twice = np.concatenate((angles, angles + math.tau))
        first = twice.searchsorted(self.first)
        segment, ray = spread(first, twice.searchsorted(self.last) - first)
        ray %= len(angles)
        across = np.cos(angles)[ray] * self.dy[segment] - np.sin(angles)[ray] * self.dx[segment]
        return segment, ray, np.abs(self.turn[segment]) / np.abs(across).clip(min=1e-12)


def _not_plainly_hidden(segments: Floats, reach_yd: float) -> Floats:
    """A coarse depth buffer drops most walls, and never one that shows."""
    fan, (x0, y0, x1, y1) = SegmentFan(segments), segments.reshape(-1, 4).T
    farthest = np.sqrt(np.maximum(x0 * x0 + y0 * y0, x1 * x1 + y1 * y1))
    nearest = farthest - np.sqrt(fan.dx * fan.dx + fan.dy * fan.dy)
    first, last = (((angle + math.pi) * (RAYS / math.tau)).astype(np.int64) for angle in (fan.first, fan.last))
    depth = np.full(2 * RAYS + 1, float(reach_yd))
    segment, covered = spread(first + 1, (last - first - 1).clip(min=0))
    np.minimum.at(depth, covered, farthest[segment])
    depth = np.minimum(depth[:RAYS], depth[RAYS:-1])
    segment, touched = spread(first, last - first + 1)
    shows = np.zeros(len(segments), dtype=bool)
    shows[segment[nearest[segment] <= depth[touched % RAYS]]] = True
    kept: Floats = segments[shows]
    return kept


def visibility_polygon(segments: Floats, eye: Point, reach_yd: float) -> Floats:
    """The outline of all that the eye sees, as rows of x and y. The segments may cross each other.

    Rays pass either side of every wall's ends. An even fan of others rounds the rim, and finds where walls cross.
    """
    fan = SegmentFan(_not_plainly_hidden(segments - eye, reach_yd))
    ends = np.concatenate((fan.first, fan.last))
    angles = np.unique((np.concatenate((ends - _NUDGE, ends + _NUDGE, RAY_ANGLES)) + math.pi) % math.tau - math.pi)
    _, ray, distances = fan.crossings(angles)
    depth = np.full(len(angles), float(reach_yd))
    np.minimum.at(depth, ray, distances)
    outline: Floats = eye + depth[:, None] * np.stack((np.cos(angles), np.sin(angles)), axis=1)
    return outline
