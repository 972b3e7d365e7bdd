"""What fields of view on the ground and on floors have in common: what is asked, and how the answer is drawn."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Floats, Ints, Point3D
from tacmap.geometry.raster import Raster, each_enclosed
from tacmap.geometry.sight.fields.polygon import Polygons
from tacmap.geometry.sight.fields.rays import RAY_BITS, RAYS, Fans
from tacmap.geometry.sight.fields.sectors import Fanned, Sector, Skyline
from tacmap.geometry.sight.fields.shadows import STEP_BITS, STEP_YD, STEPS, Blinds, Near, Runs
from tacmap.geometry.sight.rows import feet_of, rows_of
from tacmap.geometry.terrain import Terrain

SPARE_YD = 0.75
"""Rays go this far past the polygon, so that it alone draws the edge."""
_EVERY_RAY = np.arange(RAYS)
_CLEARANCE_YD = 0.1


class Look(NamedTuple):
    """A field of view to be traced, or one sector of it."""

    eye: Point3D
    sight_yd: float
    sector: Sector | None = None

    @property
    def rays(self) -> Ints:
        return self.sector.rays() if self.sector else _EVERY_RAY


class Traced(NamedTuple):
    cells: Raster | None
    """None if there are none."""
    region: Fanned
    """Nothing outside it can alter them."""


def fans_of(looks: Sequence[Look]) -> Fans:
    rays = np.concatenate([look.rays + n * RAYS for n, look in enumerate(looks)])
    return Fans(np.array([*zip(*(look.eye for look in looks), strict=True)], dtype=float), rays)


def rows_near(terrain: Terrain, looks: Sequence[Look], reaches_yd: Sequence[float]) -> Near:
    """Returns, for each look, all the rows of each piece of cover that is within its reach."""
    (x, y, radius), pieces = terrain.index.circles, []
    for ((x0, y0, _), _, sector), reach_yd in zip(looks, reaches_yd, strict=True):
        east, south = x - x0, y - y0
        near = east * east + south * south <= (radius + (reach_yd + 1)) ** 2
        if sector:
            one, other = sector.angles
            inside = np.minimum(
                south * math.cos(one) - east * math.sin(one), east * math.sin(other) - south * math.cos(other)
            )
            near &= inside + radius >= -_CLEARANCE_YD
        pieces.append(near.nonzero()[0])
    rows = rows_of(terrain)
    nth, row = rows.of(owners := np.concatenate(pieces))
    eye, foot = np.arange(len(looks)).repeat([*map(len, pieces)])[nth], feet_of(terrain, row)
    return Near(eye, owners[nth], row, rows.hard[row], foot, foot + rows.bottom[row], foot + rows.top[row])


def skylines_of(standing: Blinds, eyes: int) -> list[Skyline]:
    """Returns, for each of so many eyes, its blinds that hide all under their tops."""
    every = (
        (standing.ray & (RAYS - 1)).astype(np.int16),
        standing.yards.astype(np.float32),
        standing.high.astype(np.float32),
    )
    if eyes == 1:
        return [Skyline._make(every)]
    eye = standing.ray >> RAY_BITS
    return [Skyline._make(column[own] for column in every) for own in ((eye == n).nonzero()[0] for n in range(eyes))]


def cells_of(seen: Runs, eyes: Floats, polygons: Polygons) -> list[Raster | None]:
    """Returns, for each eye, the cells of the places in view that are inside its polygon, grown by one."""
    ends = np.array(seen).T.ravel()
    edges, firsts = polygons.edges_of_parts(eyes, ends >> STEP_BITS, (ends & (STEPS - 1)) * STEP_YD)
    return [each and each.grown() for each in each_enclosed(edges, firsts)]
