"""The field of view among floors, where a line can pass under one thing and over another many times.

Arrays have a row for each step outwards and a column for each ray. Heights count from the eye. Only the rays that
meet a thing are tried against it.
"""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.geometry.floors import Floor, edges_of
from tacmap.geometry.hexes import Flags, Floats, Ints, Point3D
from tacmap.geometry.sight.polygon import SegmentFan


def _hands(ray: Ints) -> Iterator[Ints]:
    """Deals the indexes of crossings into hands that hold at most one for each ray."""
    order = ray.argsort(kind="stable")
    nth = np.arange(len(ray)) - ray[order].searchsorted(ray[order])
    return (order[nth == n] for n in range(nth.max(initial=-1) + 1))


def hide_behind_layers(seen: Flags, radii: Floats, slopes: Floats, ray: Ints, layers: Floats) -> None:
    """Clears the places whose line meets a layer of cover.

    The rows of `layers` are how far along its ray each lies, and the slopes of its bottom and top.
    """
    farthest = np.where(seen.any(axis=0), radii[::-1][seen[::-1].argmax(axis=0)], 0)
    matters = (layers[0] < farthest[ray]) & (layers[1] <= slopes.max(axis=0)[ray])
    rays, ray = np.unique(ray[matters], return_inverse=True)
    slopes, left = np.ascontiguousarray(slopes[:, rays].T), np.ascontiguousarray(seen[:, rays].T)
    layers = layers[:, matters]
    for hand in _hands(ray):
        (near, bottom, top), these = layers[:, hand, None], slopes[ray[hand]]
        left[ray[hand]] &= (radii <= near) | (these < bottom) | (these > top)
    seen[:, rays] = left.T


def steps_within(shape: BaseGeometry, eye: Point3D, radii: Floats, angles: Floats) -> Flags:
    """Flags the places that lie in an area, by step outwards and by ray."""
    _, ray, distances = SegmentFan(edges_of(shape) - eye[:2]).crossings(angles)
    flips = np.zeros((len(radii) + 1, len(angles)), dtype=bool)
    np.logical_xor.at(flips, (radii.searchsorted(distances), ray), True)
    inside: Flags = np.logical_xor.accumulate(flips[::-1])[-2::-1]  # An odd number of edges lie beyond what is inside.
    return inside


def hide_behind_floor(seen: Flags, floor: Floor, eye: Point3D, radii: Floats, angles: Floats, rises: Floats) -> None:
    """Clears the places, each `rises` above the eye, whose line goes through a floor."""
    crosses = (seen & ((rises > floor.plane - eye[2]) != (eye[2] > floor.plane))).any(axis=0)
    if not crosses.any() or not shapely.dwithin(floor.screen, shapely.Point(eye[:2]), radii[-1]):
        return
    _, ray, distances = SegmentFan(floor.screen_edges - eye[:2]).crossings(angles)
    distances, (rays, ray) = (
        distances[crosses[ray]].astype(np.float32),
        np.unique(ray[crosses[ray]], return_inverse=True),
    )
    heights = np.ascontiguousarray(np.broadcast_to(rises, seen.shape)[:, rays].T) + np.float32(eye[2])
    yards = radii * floor.shares(eye[2], heights)
    inside = np.zeros(yards.shape, dtype=bool)
    for hand in _hands(ray):  # A point is inside if an odd number of edges lie beyond it.
        inside[ray[hand]] ^= yards[ray[hand]] < distances[hand, None]
    seen[:, rays] &= ~inside.T
