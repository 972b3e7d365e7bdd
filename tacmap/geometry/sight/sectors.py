"""Which of the even rays from an eye a change can affect, so that only those are traced again."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tacmap.geometry.changes import Changes, Cylinder
from tacmap.geometry.hexes import Floats, Ints, Point3D
from tacmap.geometry.mask import Mask
from tacmap.geometry.raster import each_enclosed
from tacmap.geometry.sight.rays import RAYS, RAYS_A_RADIAN

_BLUR_YD, _BLUR_RAYS = 0.3, 4
"""A change alters cells this far outside its shadow."""
_SPARE_RAYS = 20
_STENCIL_FROM_YD = 2.5
"""From here on the spare rays are more than a cell wide, so the stencil's edge lies on cells that are right."""
_CLEARANCE_YD = 0.1
_THERE_AND_BACK = np.array([*range(9), *range(8, -1, -1), 0]) / 8
_ON_THE_FAR_ARC = np.array([False] * 9 + [True] * 9 + [False])
"""The corners of a stencil: how far across its sector each lies, and on which arc."""
ANY_SLOPE = np.full(RAYS, -np.inf)


class Sector(NamedTuple):
    """A wedge of a field of view, of under a third of a circle."""

    eye: Point3D
    first: int
    end: int
    """The numbers of the rays that are traced. They may run past either end of the circle."""

    def rays(self, margin: int = 0) -> Ints:
        """Returns the rising numbers of its rays, less a margin at each side."""
        return np.sort(np.arange(self.first + margin, self.end - margin) & (RAYS - 1))

    @property
    def angles(self) -> tuple[float, float]:
        return self.first / RAYS_A_RADIAN - math.pi, self.end / RAYS_A_RADIAN - math.pi


def stencils_of(sectors: Collection[Sector], reach_yd: float) -> dict[Sector, Mask]:
    """Returns the cells of each sector that its change may have altered, up to at least some distance."""
    if not sectors:
        return {}
    x, y, first, end = np.array([(*each.eye[:2], *each.angles) for each in sectors]).T[..., None]
    spare = _SPARE_RAYS / RAYS_A_RADIAN
    angles = first + spare + (end - first - 2 * spare) * _THERE_AND_BACK
    yards = np.where(_ON_THE_FAR_ARC, reach_yd * 1.02 + 1, _STENCIL_FROM_YD)
    x, y = x + yards * np.cos(angles), y + yards * np.sin(angles)
    edges = np.array((x[:, :-1], y[:, :-1], x[:, 1:], y[:, 1:])).reshape(4, -1)
    rasters = each_enclosed(edges, np.arange(len(sectors) + 1) * (len(yards) - 1))
    return {sector: raster.mask() for sector, raster in zip(sectors, rasters, strict=True) if raster}


def _rays_through(eye: Point3D, cylinder: Cylinder, spare: int) -> tuple[int, int]:
    """Returns the first ray through a cylinder that the eye is outside, and the one after the last."""
    x, y = cylinder.x - eye[0], cylinder.y - eye[1]
    middle, half = math.atan2(y, x) + math.pi, math.asin(cylinder.radius / math.hypot(x, y))
    return math.floor((middle - half) * RAYS_A_RADIAN) - spare, math.ceil((middle + half) * RAYS_A_RADIAN) + spare


class Fanned(NamedTuple):
    """All that the even rays from an eye reach."""

    eye: Point3D
    reach_yd: float
    depths: Floats
    lowest: Floats
    """The least slope that matters along each ray."""
    base: float = -math.inf
    """The least height that matters."""

    def is_touched(self, changes: Changes) -> bool:
        if len(changes.clusters) > 1 and not self._reaches(changes.whole):
            return False
        return any(map(self._reaches, changes.clusters))

    def _reaches(self, cylinder: Cylinder) -> bool:
        near = math.dist(cylinder[:2], self.eye[:2]) - cylinder.radius
        if not 0 < near <= self.reach_yd or cylinder.top + _CLEARANCE_YD < self.base:
            return near <= 0
        (first, end), rise = _rays_through(self.eye, cylinder, 1), cylinder.top - self.eye[2] + _CLEARANCE_YD
        rays = slice(first, end) if first >= 0 and end <= RAYS else np.arange(first, end) & (RAYS - 1)
        slope = rise / (near if rise > 0 else near + 2 * cylinder.radius)
        return bool(np.count_nonzero((self.depths[rays] >= near) & (self.lowest[rays] <= slope)))

    def sector_of(self, changes: Changes) -> Sector | None:
        """Returns a sector that holds all that some changes touch, or None if they are too near or far apart."""
        whole = changes.whole._replace(radius=changes.whole.radius + _BLUR_YD)
        if math.dist(whole[:2], self.eye[:2]) < max(whole.radius + _STENCIL_FROM_YD + 1, 1.5 * whole.radius):
            return None
        return Sector(self.eye, *_rays_through(self.eye, whole, _BLUR_RAYS + _SPARE_RAYS))

    def mended(self, part: "Fanned", sector: Sector) -> "Fanned":
        """Returns it with the rays of a sector that was traced again."""
        depths, lowest, rays = self.depths.copy(), self.lowest.copy(), sector.rays(_SPARE_RAYS)
        depths[rays], lowest[rays] = part.depths[rays], part.lowest[rays]
        return self._replace(depths=depths, lowest=lowest)
