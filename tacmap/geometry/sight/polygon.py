"""What can be seen from a point among walls, on the flat."""

import math

import numpy as np

from tacmap.geometry.hexes import Floats, Ints, Point
from tacmap.geometry.runs import spread

RAYS = 1024
RAYS_A_RADIAN = RAYS / math.tau
RAY_ANGLES: Floats = (np.arange(RAYS) + 0.5) / RAYS_A_RADIAN - math.pi
_COS, _SIN = np.cos(RAY_ANGLES), np.sin(RAY_ANGLES)
_NUDGE = 1e-6
_BETWEEN_RAYS = RAY_ANGLES - 0.5 / RAYS_A_RADIAN + _NUDGE / 3
"""Each even ray stands for a wedge, which begins here."""
_GRAINS_A_YARD, _GRAIN_BITS = 4096, 19


class SegmentFan:
    """Edges as seen from the origin. Each spans the angles from `first` to `last`, which may pass pi."""

    def __init__(self, edges: Floats) -> None:
        """`edges` holds the rows x0, y0, x1 and y1."""
        x0, y0, x1, y1 = edges
        self.dx, self.dy, turn = x1 - x0, y1 - y0, x0 * y1 - y0 * x1
        start, end, self.area = np.arctan2(y0, x0), np.arctan2(y1, x1), np.abs(turn)
        self.first, last = np.where(turn > 0, start, end), np.where(turn > 0, end, start)
        self.last = np.where(self.area < 1e-9, self.first, last + math.tau * (last < self.first))

    def _yards(self, edge: Ints, cos: Floats, sin: Floats) -> Floats:
        yards: Floats = self.area[edge] / np.maximum(np.abs(cos * self.dy[edge] - sin * self.dx[edge]), 1e-12)
        return yards

    def crossings(self, angles: Floats, cos: Floats, sin: Floats) -> tuple[Ints, Ints, Floats]:
        """For rays at rising angles: the edge, the ray and the distance of every crossing."""
        twice = np.concatenate((angles, angles + math.tau))
        first = twice.searchsorted(self.first)
        edge, ray = spread(first, twice.searchsorted(self.last) - first)
        ray -= len(angles) * (ray >= len(angles))
        return edge, ray, self._yards(edge, cos[ray], sin[ray])

    def even_crossings(self, rays: Ints | None = None) -> tuple[Ints, Ints, Floats]:
        """`crossings` for `RAY_ANGLES`, or for those of them with these rising numbers."""
        first, end = (np.ceil(at * RAYS_A_RADIAN + (RAYS - 1) / 2).astype(np.int64) for at in (self.first, self.last))
        if rays is None:
            edge, ray = spread(first, end - first)
            ray &= RAYS - 1
        else:
            before = np.bincount(np.concatenate((rays + 1, rays + RAYS + 1)), minlength=2 * RAYS + 1).cumsum()
            edge, nth = spread(before[first], before[end] - before[first])
            ray = np.concatenate((rays, rays))[nth]
        return edge, ray, self._yards(edge, _COS[ray], _SIN[ray])


def places_along(ray: Ints, yards: Floats) -> tuple[Floats, Floats]:
    """Returns x and y of points on the even rays."""
    return yards * _COS[ray], yards * _SIN[ray]


def _not_plainly_hidden(edges: Floats, limits: Floats) -> tuple[Floats, Floats]:
    """Returns the walls that may show, and the angles of their ends that may. A coarse depth buffer drops most."""
    fan, (x0, y0, x1, y1) = SegmentFan(edges), edges
    farthest = np.sqrt(np.maximum(x0 * x0 + y0 * y0, x1 * x1 + y1 * y1))
    nearest = farthest - np.sqrt(fan.dx * fan.dx + fan.dy * fan.dy)
    first, last = (((angle + math.pi) * RAYS_A_RADIAN).astype(np.int64) for angle in (fan.first, fan.last))
    edge, touched = spread(first, last - first + 1)
    covered, depth = np.flatnonzero((touched > first[edge]) & (touched < last[edge])), limits.copy()
    touched &= RAYS - 1
    np.minimum.at(depth, touched[covered], farthest[edge[covered]])
    shows = np.zeros(len(x0), dtype=bool)
    shows[edge[nearest[edge] <= depth[touched]]] = True
    corners = [
        angles[shows & (nearest <= depth[wedges & (RAYS - 1)])]
        for angles, wedges in ((fan.first, first), (fan.last, last))
    ]
    return edges.compress(shows, axis=1), np.concatenate(corners)


def wedge_of(angles: Floats) -> Ints:
    """Returns the even ray that is nearest to each angle."""
    return ((angles + math.pi) * RAYS_A_RADIAN).astype(np.int64) & (RAYS - 1)


class Polygon:
    """All that an eye at the origin sees among walls, which may cross each other.

    Rays pass either side of every wall's ends. Those between the even rays round the rim, and find where walls cross.
    """

    def __init__(self, edges: Floats, limits: Floats) -> None:
        """`limits` is how far to look along each even ray."""
        edges, ends = _not_plainly_hidden(edges, limits)
        fan = SegmentFan(edges)
        ends = np.concatenate((ends - _NUDGE, ends + _NUDGE))
        ends += math.tau * (ends < -math.pi) - math.tau * (ends >= math.pi)
        angles = np.sort(np.concatenate((ends, _BETWEEN_RAYS)))
        self._cos, self._sin, self._wedges = np.cos(angles), np.sin(angles), wedge_of(angles)
        _, ray, yards = fan.crossings(angles, self._cos, self._sin)
        self._yards = limits[self._wedges]
        np.minimum.at(self._yards, ray, yards)

    def depths(self) -> Floats:
        """Returns how far it reaches anywhere in each even ray's wedge, or in a neighbour's."""
        depths = np.zeros(RAYS)
        np.maximum.at(depths, self._wedges, self._yards)
        return widened(depths)

    def outline(self, eye: Point) -> Floats:
        """Returns it as rows of x and y round an eye."""
        return np.stack((eye[0] + self._yards * self._cos, eye[1] + self._yards * self._sin), axis=1)

    def edges_of_parts(self, eye: Point, ray: Ints, yards: Floats) -> Floats:
        """Returns the edges of some parts of it round an eye, as the rows x0, y0, x1 and y1.

        The parts are stretches of the even rays' wedges, within 128 yd. Their ends are listed in order.
        """
        counts = np.bincount(ray, minlength=RAYS)
        first, end = spread((counts.cumsum() - counts)[self._wedges], counts[self._wedges])
        second = first + 1
        second[second == len(self._wedges)] = 0
        # Each end is a chord between two of the polygon's angles. Whole grains make the edges meet exactly.
        walls, ends = ((each * _GRAINS_A_YARD).astype(np.int64) for each in (self._yards, yards[end]))
        chords = np.stack([(side << _GRAIN_BITS) + np.minimum(ends, walls[side]) for side in (first, second)])
        # Along each angle, the chords' ends pair off into the edges between what is in on one side only.
        sides = np.sort(chords.ravel()).reshape(-1, 2).T
        corners = np.hstack((chords, sides.compress(sides[0] != sides[1], axis=1)))
        angle, away = corners >> _GRAIN_BITS, (corners & ((1 << _GRAIN_BITS) - 1)) / _GRAINS_A_YARD
        x, y = eye[0] + away * self._cos[angle], eye[1] + away * self._sin[angle]
        return np.stack((x[0], y[0], x[1], y[1]))


def widened(depths: Floats) -> Floats:
    """Gives each even ray the greatest of its own depth and its neighbours'."""
    round_again = np.concatenate((depths[-1:], depths, depths[:1]))
    widest: Floats = np.maximum(np.maximum(round_again[:-2], round_again[2:]), depths)
    return widest


def visibility_polygon(segments: Floats, eye: Point, reach_yd: float) -> Floats:
    """The outline of all that the eye sees, as rows of x and y."""
    return Polygon((segments - eye).reshape(-1, 4).T, np.full(RAYS, float(reach_yd))).outline(eye)
