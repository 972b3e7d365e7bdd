"""The even rays from several eyes, numbered straight through, so that one array serves them all.

Ray `n` of eye `e` has the number `e * RAYS + n`. A trace costs mostly by its number of array operations, so several
eyes together take little longer than one.
"""

import math
from functools import cached_property

import numpy as np

from tacmap.geometry.hexes import Floats, Ints
from tacmap.geometry.runs import spread

RAY_BITS = 10
RAYS = 1 << RAY_BITS
RAYS_A_RADIAN = RAYS / math.tau
RAY_ANGLES: Floats = (np.arange(RAYS) + 0.5) / RAYS_A_RADIAN - math.pi
COS, SIN = np.cos(RAY_ANGLES), np.sin(RAY_ANGLES)


class Edges:
    """Edges, each as seen from one eye. It spans the angles from `first` to `last`, which may pass pi."""

    def __init__(self, ends: Floats, eye: Ints) -> None:
        """`ends` holds the rows x0, y0, x1 and y1, measured from each one's eye."""
        x0, y0, x1, y1 = ends
        self.ends, self.eye, self.dx, self.dy = ends, eye, x1 - x0, y1 - y0
        turn, (start, end) = x0 * y1 - y0 * x1, np.arctan2(ends[1::2], ends[::2])
        self.area, forwards = np.abs(turn), turn > 0
        self.first, last = np.where(forwards, start, end), np.where(forwards, end, start)
        self.last = np.where(self.area < 1e-9, self.first, last + math.tau * (last < self.first))

    def yards(self, edge: Ints, cos: Floats, sin: Floats) -> Floats:
        """Returns how far off some edges are, each in a direction in which it lies."""
        yards: Floats = self.area[edge] / np.maximum(np.abs(cos * self.dy[edge] - sin * self.dx[edge]), 1e-12)
        return yards


class Fans:
    """Some eyes, and those of their rays that are followed."""

    def __init__(self, eyes: Floats, rays: Ints) -> None:
        """`eyes` holds the rows x, y and height, and `rays` rises."""
        self.eyes, self.rays, self.size = eyes, rays, eyes.shape[1] * RAYS
        self.x, self.y, self.height = eyes

    def seen(self, edges: Floats, numbers: Ints, eye: Ints) -> Edges:
        """Returns some of the edges in the rows x0, y0, x1 and y1, each as its eye sees it."""
        ends = edges.take(numbers, axis=1)
        ends.reshape(2, 2, -1)[:] -= self.eyes[:2] if self.size == RAYS else self.eyes[:2].take(eye, axis=1)
        return Edges(ends, eye)

    @cached_property
    def _twice_round(self) -> tuple[Ints, Ints]:
        """With each eye's circle gone round twice: how many followed rays come before each ray, and those rays."""
        if len(self.rays) == self.size:
            return np.arange(2 * self.size + 1), self.rays.reshape(-1, 1, RAYS).repeat(2, axis=1).ravel()
        once = self.rays + (self.rays >> RAY_BITS << RAY_BITS)
        places = np.sort(np.concatenate((once, once + RAYS)), kind="stable")
        ends = np.concatenate(((-1,), places, (2 * self.size,)))
        before = np.arange(len(places) + 1).repeat(ends[1:] - ends[:-1])
        return before, (places >> (RAY_BITS + 1) << RAY_BITS) + (places & (RAYS - 1))

    def crossings(self, edges: Edges) -> tuple[Ints, Ints, Floats]:
        """Returns the edge, the ray and the distance of every crossing."""
        (before, rays), circle = self._twice_round, edges.eye * (2 * RAYS)
        first, end = (
            before[np.ceil(angle * RAYS_A_RADIAN + (RAYS - 1) / 2).astype(np.int64) + circle]
            for angle in (edges.first, edges.last)
        )
        edge, nth = spread(first, end - first)
        ray = rays[nth]
        own = ray & (RAYS - 1)
        return edge, ray, edges.yards(edge, COS[own], SIN[own])


def farthest(size: int, ray: Ints, yards: Floats) -> Floats:
    """Returns, for each of so many rays, the greatest of the distances along it, or 0."""
    depths = np.zeros(size)
    np.maximum.at(depths, ray, yards)
    return depths


def widened(depths: Floats) -> Floats:
    """Gives each ray the greatest of its own depth and its neighbours'."""
    own = depths.reshape(-1, RAYS)
    round_again = np.concatenate((own[:, -1:], own, own[:, :1]), axis=1)
    widest: Floats = np.maximum(np.maximum(round_again[:, :-2], round_again[:, 2:]), own)
    return widest.ravel()
