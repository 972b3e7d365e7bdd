"""What can be seen from points among walls, on the flat."""

import math

import numpy as np

from tacmap.geometry.hexes import Floats, Ints, Point
from tacmap.geometry.runs import spread
from tacmap.geometry.sight.fields.rays import RAY_ANGLES, RAY_BITS, RAYS, RAYS_A_RADIAN, Edges, farthest, widened

_NUDGE = 1e-6
_BETWEEN_RAYS = RAY_ANGLES - 0.5 / RAYS_A_RADIAN + _NUDGE / 3
"""Each even ray stands for a wedge, which begins here."""
_EYE_APART = 16.0
"""An angle plus this for each earlier eye sorts by eye and then by angle, even if it is a whole turn out."""
_GRAINS_A_YARD, _GRAIN_BITS = 4096, 19


def _not_plainly_hidden(walls: Edges, limits: Floats) -> tuple[Ints, Ints, Floats]:
    """Returns the walls that may show, and the eye and angle of each end that may. A coarse depth buffer drops most."""
    x0, y0, x1, y1 = walls.ends
    far = np.sqrt(np.maximum(x0 * x0 + y0 * y0, x1 * x1 + y1 * y1))
    near, circle = far - np.sqrt(walls.dx * walls.dx + walls.dy * walls.dy), walls.eye << RAY_BITS
    angles = np.array((walls.first, walls.last))
    first, last = wedges = ((angles + math.pi) * RAYS_A_RADIAN).astype(np.int64)
    wall, touched = spread(first, last - first + 1)
    covered, depth = ((touched > first[wall]) & (touched < last[wall])).nonzero()[0], limits.copy()
    touched &= RAYS - 1
    touched += circle[wall]
    np.minimum.at(depth, touched[covered], far[wall[covered]])
    shows = np.zeros(len(x0), dtype=bool)
    shows[wall[near[wall] <= depth[touched]]] = True
    end, wall = (near <= depth[(wedges & (RAYS - 1)) + circle]).nonzero()
    return shows.nonzero()[0], walls.eye[wall], angles[end, wall]


class Polygons:
    """All that each of some eyes sees among walls, which may cross each other.

    Rays pass either side of every wall's ends. Those between the even rays round the rim, and find where walls cross.
    """

    def __init__(self, walls: Edges, limits: Floats) -> None:
        """`limits` is how far to look along each even ray. A ray that is not followed has 0."""
        shown, eye, ends = _not_plainly_hidden(walls, limits)
        ends, rims = np.concatenate((ends - _NUDGE, ends + _NUDGE)), (widened(limits) > 0).nonzero()[0]
        ends += math.tau * (ends < -math.pi) - math.tau * (ends >= math.pi)
        angles, eye = (
            np.concatenate((ends, _BETWEEN_RAYS[rims & (RAYS - 1)])),
            np.concatenate((eye, eye, rims >> RAY_BITS)),
        )
        keys = angles + eye * _EYE_APART
        order = keys.argsort(kind="stable")
        angles, keys, self._eye, self._size = angles[order], keys[order], eye[order], len(limits)
        self._cos, self._sin = np.cos(angles), np.sin(angles)
        self._wedges = (((angles + math.pi) * RAYS_A_RADIAN).astype(np.int64) & (RAYS - 1)) + (self._eye << RAY_BITS)
        # A wall that passes pi is listed again, a whole turn back.
        wall = np.concatenate((shown, shown[walls.last[shown] > math.pi]))
        origins = walls.eye[wall] * _EYE_APART
        origins[len(shown) :] -= math.tau
        first = keys.searchsorted(walls.first[wall] + origins)
        nth, ray = spread(first, keys.searchsorted(walls.last[wall] + origins) - first)
        self._yards = limits[self._wedges]
        np.minimum.at(self._yards, ray, walls.yards(wall[nth], self._cos[ray], self._sin[ray]))

    def depths(self) -> Floats:
        """Returns how far they reach anywhere in each even ray's wedge, or in a neighbour's."""
        return widened(farthest(self._size, self._wedges, self._yards))

    def outline(self, eye: Point) -> Floats:
        """Returns the only polygon as rows of x and y round its eye."""
        return np.stack((eye[0] + self._yards * self._cos, eye[1] + self._yards * self._sin), axis=1)

    def edges_of_parts(self, eyes: Floats, ray: Ints, yards: Floats) -> tuple[Floats, Ints]:
        """Returns the edges of some parts of them, as the rows x0, y0, x1 and y1, and where each eye's begin.

        `eyes` holds the rows x and y. The parts are stretches of the even rays' wedges, within 128 yd. Their ends are
        listed in order.
        """
        counts = np.bincount(ray, minlength=self._size)
        first, end = spread((counts.cumsum() - counts)[self._wedges], counts[self._wedges])
        starts, following = self._eye.searchsorted(np.arange(eyes.shape[1] + 1)), np.arange(1, len(self._eye) + 1)
        some = starts[1:] > starts[:-1]
        following[starts[1:][some] - 1] = starts[:-1][some]
        # Each end is a chord between two of the polygon's angles. Whole grains make the edges meet exactly.
        walls, ends = ((each * _GRAINS_A_YARD).astype(np.int64) for each in (self._yards, yards[end]))
        chords = np.array([(side << _GRAIN_BITS) + np.minimum(ends, walls[side]) for side in (first, following[first])])
        # Along each angle, the chords' ends pair off into the edges between what is in on one side only.
        sides = np.sort(chords.ravel(), kind="stable").reshape(-1, 2).T  # This sort only merges runs that are in order.
        corners = np.concatenate((chords, sides.compress(sides[0] != sides[1], axis=1)), axis=1)
        if eyes.shape[1] > 1:
            corners = corners.take((corners[0] >> _GRAIN_BITS).argsort(kind="stable"), axis=1)
        angle, away = corners >> _GRAIN_BITS, (corners & ((1 << _GRAIN_BITS) - 1)) / _GRAINS_A_YARD
        eye, edges = self._eye[angle[0]], np.empty((4, angle.shape[1]))
        np.add(eyes[0][eye], away * self._cos[angle], out=edges[::2])
        np.add(eyes[1][eye], away * self._sin[angle], out=edges[1::2])
        return edges, eye.searchsorted(np.arange(eyes.shape[1] + 1))


def visibility_polygon(segments: Floats, eye: Point, reach_yd: float) -> Floats:
    """The outline of all that the eye sees, as rows of x and y."""
    walls = Edges((segments - eye).reshape(-1, 4).T, np.zeros(len(segments), dtype=np.int64))
    return Polygons(walls, np.full(RAYS, float(reach_yd))).outline(eye)
