"""Which of the even rays from an eye a change can affect, so that only those are traced again."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.changes import Changes, Cylinder
from tacmap.geometry.hexes import Flags, Floats, Ints, Point3D
from tacmap.geometry.mask import Mask
from tacmap.geometry.raster import each_enclosed
from tacmap.geometry.sight.fields.rays import RAYS, RAYS_A_RADIAN

CHEST_YD = 1.5
"""A place is in view if someone standing there would show at this height."""
_BLUR_YD, _BLUR_RAYS = 0.3, 4
"""A change alters cells this far outside its shadow."""
_SPARE_YD = 0.31
"""Rays are traced this far to each side of a stencil, so that its edge lies on cells that are right."""
_NEAREST_STENCIL_YD = 2.5
_CLEARANCE_YD = 0.1
_FLUSH_YD = 1e-3
"""So that a door counts as hidden by a floor or a nearer wall that is just as high."""
_SAMPLING_YD = 0.05
"""The ground is read at intervals, so it may seem this far outside its cylinder."""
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
    near_yd: float
    """Nothing nearer has changed."""

    @property
    def spare(self) -> int:
        """How many rays at each side are traced only so that the others come out right."""
        return math.ceil(_SPARE_YD / self.near_yd * RAYS_A_RADIAN) + 2

    def rays(self, margin: int = 0) -> Ints:
        """Returns the rising numbers of its rays, less a margin at each side."""
        return np.sort(np.arange(self.first + margin, self.end - margin) & (RAYS - 1))

    @property
    def angles(self) -> tuple[float, float]:
        return self.first / RAYS_A_RADIAN - math.pi, self.end / RAYS_A_RADIAN - math.pi


def stencils_of(sectors: Mapping[Sector, float]) -> dict[Sector, Mask]:
    """Returns the cells of each sector that its change may have altered, up to at least its distance."""
    if not sectors:
        return {}
    given = [
        (*each.eye[:2], *each.angles, each.spare / RAYS_A_RADIAN, each.near_yd, far) for each, far in sectors.items()
    ]
    x, y, first, end, spare, near, far = np.array(given).T[..., None]
    angles = first + spare + (end - first - 2 * spare) * _THERE_AND_BACK
    yards = np.where(_ON_THE_FAR_ARC, np.maximum(far, near) * 1.02 + 1, near)
    x, y = x + yards * np.cos(angles), y + yards * np.sin(angles)
    edges = np.array((x[:, :-1], y[:, :-1], x[:, 1:], y[:, 1:])).reshape(4, -1)
    rasters = each_enclosed(edges, np.arange(len(sectors) + 1) * (len(_ON_THE_FAR_ARC) - 1))
    return {sector: raster.mask() for sector, raster in zip(sectors, rasters, strict=True) if raster}


def _rays_through(eye: Point3D, cylinder: Cylinder, spare: int) -> tuple[int, int]:
    """Returns the first ray through a cylinder that the eye is outside, and the one after the last."""
    x, y = cylinder.x - eye[0], cylinder.y - eye[1]
    middle, half = math.atan2(y, x) + math.pi, math.asin(cylinder.radius / math.hypot(x, y))
    return math.floor((middle - half) * RAYS_A_RADIAN) - spare, math.ceil((middle + half) * RAYS_A_RADIAN) + spare


class Skyline(NamedTuple):
    """Things that the rays from an eye meet, each of which hides all that lies beyond it under a slope."""

    ray: NDArray[np.int16] = np.zeros(0, dtype=np.int16)
    yards: NDArray[np.float32] = np.zeros(0, dtype=np.float32)
    slope: NDArray[np.float32] = np.zeros(0, dtype=np.float32)

    def hidden(self, yards: float, slope: float) -> Flags:
        """Flags the rays along which it hides all that is so far off and no steeper."""
        flags = np.zeros(RAYS, dtype=bool)
        flags[self.ray[(self.yards < yards) & (self.slope > slope)]] = True
        return flags

    def pasted(self, other: "Skyline", rays: Ints) -> "Skyline":
        """Returns the other's things along some rays, and its own along the rest."""
        theirs = np.zeros(RAYS, dtype=bool)
        theirs[rays] = True
        kept, taken = ~theirs.take(self.ray), theirs.take(other.ray)
        return Skyline._make(np.concatenate((self[n][kept], other[n][taken])) for n in range(len(self)))


class Fanned(NamedTuple):
    """All that the even rays from an eye reach."""

    eye: Point3D
    reach_yd: float
    depths: Floats
    lowest: Floats
    """The least slope that matters along each ray."""
    base: float = -math.inf
    """The least height that matters."""
    skyline: Skyline = Skyline()
    wall_top: float = -math.inf
    """What is as high as this may cut the polygon, even from behind the skyline."""
    underfoot: float = math.inf
    """The lowest floor that the skyline counts on. It hides only what is under it."""

    def is_touched(self, changes: Changes) -> bool:
        # Ground that changes takes the chests on it along.
        lift = CHEST_YD if changes.of_ground and self.lowest is ANY_SLOPE else 0
        if len(changes.clusters) > 1 and not self._reaches(changes.whole, lift):
            return False
        return any(self._reaches(each, lift) for each in changes.clusters)

    def _reaches(self, cylinder: Cylinder, lift: float) -> bool:
        near, top = math.dist(cylinder[:2], self.eye[:2]) - cylinder.radius, cylinder.top + _CLEARANCE_YD
        if not 0 < near <= self.reach_yd or top < self.base:
            return near <= 0
        first, end = _rays_through(self.eye, cylinder, 0)
        rays = slice(first, end) if first >= 0 and end <= RAYS else np.arange(first, end) & (RAYS - 1)
        reached, rise = self.depths[rays] >= near, cylinder.top + _FLUSH_YD + lift - self.eye[2]
        if top < self.wall_top and np.count_nonzero(reached):
            slope = rise / (max(near - _SAMPLING_YD, 1e-6) if rise > 0 else near + 2 * cylinder.radius + _SAMPLING_YD)
            reached &= self.lowest[rays] <= slope
            if cylinder.top + lift <= self.underfoot + _FLUSH_YD:
                reached &= ~self.skyline.hidden(near - _BLUR_YD, slope)[rays]
        return bool(np.count_nonzero(reached))

    def sector_of(self, changes: Changes) -> Sector | None:
        """Returns a sector that holds all that some changes touch, or None if they are too near or far apart."""
        whole = changes.whole._replace(radius=changes.whole.radius + _BLUR_YD)
        near_yd = math.dist(whole[:2], self.eye[:2]) - whole.radius - 1
        if near_yd < max(_NEAREST_STENCIL_YD, whole.radius / 2 - 1):
            return None
        sector = Sector(self.eye, *_rays_through(self.eye, whole, _BLUR_RAYS), near_yd)
        return sector._replace(first=sector.first - sector.spare, end=sector.end + sector.spare)

    def mended(self, part: "Fanned", sector: Sector) -> "Fanned":
        """Returns it with the rays of a sector that was traced again."""
        depths, lowest, rays = self.depths.copy(), self.lowest, sector.rays(sector.spare)
        depths[rays] = part.depths[rays]
        if lowest is not ANY_SLOPE:
            lowest = lowest.copy()
            lowest[rays] = part.lowest[rays]
        skyline, underfoot = self.skyline.pasted(part.skyline, rays), min(self.underfoot, part.underfoot)
        return self._replace(depths=depths, lowest=lowest, skyline=skyline, underfoot=underfoot)
