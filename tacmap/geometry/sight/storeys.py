"""The field of view among floors, where a line can pass under one thing and over another many times.

Arrays have a row for each step outwards from the eye and a column for each ray. Heights count from the eye.
"""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.geometry.floors import Floor, edges_of
from tacmap.geometry.hexes import Flags, Floats, Ints, Point3D
from tacmap.geometry.sight.polygon import RAY_ANGLES, RAYS, SegmentFan


def _one_for_each_ray(ray: Ints, *columns: Floats) -> Iterator[Floats]:
    """Deals crossings into hands that hold at most one for each ray, with infinity for a ray that has none left."""
    order = ray.argsort(kind="stable")
    nth = np.arange(len(ray)) - ray[order].searchsorted(ray[order])
    hands = np.full((nth.max(initial=-1) + 1, len(columns), RAYS), np.inf, dtype=np.float32)
    hands[nth, :, ray[order]] = np.column_stack(columns)[order]
    yield from hands


def behind_layers(radii: Floats, slopes: Floats, ray: Ints, yards: Floats, low: Floats, high: Floats) -> Flags:
    """Flags the places whose line meets a layer of cover. Each lies so far along a ray, between two slopes."""
    hidden = np.zeros(slopes.shape, dtype=bool)
    matters = (low <= slopes.max(axis=0)[ray]) & (high >= slopes.min(axis=0)[ray])
    for near, bottom, top in _one_for_each_ray(ray[matters], yards[matters], low[matters], high[matters]):
        hidden |= (radii > near) & (slopes >= bottom) & (slopes <= top)
    return hidden


def within(shape: BaseGeometry, eye: Point3D, yards: Floats) -> Flags:
    """Flags the points, each so far along its ray, that lie in an area."""
    _, ray, distances = SegmentFan(edges_of(shape) - eye[:2]).crossings(RAY_ANGLES)
    inside = np.zeros((len(yards), RAYS), dtype=bool)
    for (edge,) in _one_for_each_ray(ray, distances):  # A point is inside if an odd number of edges lie beyond it.
        inside ^= (yards < edge) & np.isfinite(edge)
    return inside


def behind_floor(floor: Floor, eye: Point3D, radii: Floats, rises: Floats) -> Flags:
    """Flags the places, each `rises` above the eye, whose line goes through a floor."""
    shares = floor.shares(eye[2], rises + eye[2])
    if np.isnan(shares).all() or not shapely.dwithin(floor.screen, shapely.Point(eye[:2]), radii.max()):
        return np.zeros(shares.shape, dtype=bool)
    return within(floor.screen, eye, radii * shares)
