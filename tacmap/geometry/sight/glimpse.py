"""The ground in view round one figure, by exact lines, for when it is seen beyond the field of view."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.body import Body
from tacmap.geometry.changes import Changes
from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Flags, Floats, Point, Point3D
from tacmap.geometry.mask import CELLS_A_YARD, Mask
from tacmap.geometry.raster import filled
from tacmap.geometry.regions import RegionCache, Strip
from tacmap.geometry.runs import run_starts
from tacmap.geometry.sight.fields.field import SIGHT_YD
from tacmap.geometry.sight.fields.polygon import visibility_polygon
from tacmap.geometry.sight.fields.sectors import CHEST_YD
from tacmap.geometry.sight.trace import OPAQUE, shades
from tacmap.geometry.terrain import Terrain, slopes_over

_RADIUS_YD = 8
_OVERLAP_YD = 2
"""How far it reaches back into the field of view, so that no seam shows."""
_SAMPLE_YD = 0.5
_SIDE = 2 * _RADIUS_YD * CELLS_A_YARD + 1
_OWN_HEX_YD = 0.6
_ROUND: RegionCache[Hashable, Mask] = RegionCache(2048)


class _Reached(NamedTuple):
    """The rays from an eye as far as they matter, and the disc that they lead to."""

    eye: Point
    ends: Floats
    at: Point

    def is_touched(self, changes: Changes) -> bool:
        if not Strip(self.eye, self.at, _RADIUS_YD + 2, tapering=True).is_touched(changes):
            return False
        # Other ground there puts the chests at other heights.
        if Strip(self.at, self.at, 1.6 * _RADIUS_YD if changes.of_ground else 2 * _OWN_HEX_YD).is_touched(changes):
            return True
        return bool(changes.near_lines(np.array([self.eye]), self.ends, np.zeros(len(self.ends))).any())


def ground_round(terrain: Terrain, eye: Point3D, figure: Body) -> Mask:
    """What an eye sees near a figure, where its field of view does not reach. The figure's own spot is included."""
    at, level = figure.at, figure.level

    def spot() -> Mask:
        return _ROUND.get(terrain, (at, level), lambda: (_spot(terrain, at, level), Strip(at, at, 2 * _OWN_HEX_YD)))

    def work() -> tuple[Mask, _Reached]:
        cells, region = _beyond_sight(terrain, eye, at, level)
        return cells | spot(), region

    return spot() if math.dist(eye[:2], at) + _RADIUS_YD <= SIGHT_YD else _ROUND.get(terrain, (eye, at, level), work)


def forget_glimpses() -> None:
    _ROUND.clear()


def _spot(terrain: Terrain, at: Point, level: str) -> Mask:
    """The cells that a figure stands on, up to any wall beside it."""
    at, (segments, owners) = terrain.standing_place(at), terrain.edges
    near = terrain.shapes.query(shapely.Point(at), "dwithin", _OWN_HEX_YD) if terrain.obstacles else ()
    walls = [n for n in near if terrain.obstacles[n].climb_yd and terrain.obstacles[n].level == level]
    return filled(visibility_polygon(segments[np.isin(owners, walls)], at, _OWN_HEX_YD)).mask()


def _beyond_sight(terrain: Terrain, eye: Point3D, at: Point, level: str) -> tuple[Mask, _Reached]:
    """The part of a disc that is in view. A cell counts if all four of the samples round it show."""
    eye = (*terrain.standing_place(eye[:2]), eye[2])
    away, bearing = math.dist(eye[:2], at), math.atan2(at[1] - eye[1], at[0] - eye[0])
    yards = np.arange(max(away - _RADIUS_YD, SIGHT_YD - _OVERLAP_YD), away + _RADIUS_YD + 2 * _SAMPLE_YD, _SAMPLE_YD)
    turn = _SAMPLE_YD / away
    aside = math.ceil(math.asin(_RADIUS_YD / away) / turn) + 0.5
    shows, ends = _chests_shown(terrain, eye, bearing + np.arange(-aside, aside + 1) * turn, yards, level)
    region = _Reached(eye[:2], ends, at)
    if not (squares := shows[1:, 1:] & shows[1:, :-1] & shows[:-1, 1:] & shows[:-1, :-1]).any():
        return Mask(), region
    left, top = (math.floor((each - _RADIUS_YD) * CELLS_A_YARD) for each in at)
    steps = (np.arange(_SIDE) + 0.5) / CELLS_A_YARD
    east, south = steps + (left / CELLS_A_YARD - at[0]), steps[:, None] + (top / CELLS_A_YARD - at[1])
    cos, sin = math.cos(bearing), math.sin(bearing)
    ahead, across = (away + east * cos) + south * sin, south * cos - east * sin
    ray = np.arctan(across / ahead) / turn + aside
    step = (np.sqrt(ahead * ahead + across * across) - yards[0]) / _SAMPLE_YD
    cells = squares.take(ray.astype(np.int64) * squares.shape[1] + step.astype(np.int64), mode="clip")
    return Mask.of(cells & (step >= 0) & (east * east + south * south <= _RADIUS_YD**2), (left, top)), region


def _chests_shown(terrain: Terrain, eye: Point3D, angles: Floats, yards: Floats, level: str) -> tuple[Flags, Floats]:
    """By ray and distance: whether the chest of someone standing there would show. Each ray is traced only once.

    It also returns the point on each ray up to which that depends on the terrain.
    """
    x, y = eye[0] + np.outer(np.cos(angles), yards), eye[1] + np.outer(np.sin(angles), yards)
    points, shares = np.column_stack((x.ravel(), y.ravel())), yards / yards[-1]
    ends = np.column_stack((x[:, -1], y[:, -1]))
    if level == GROUND:
        chests, shows = terrain.ground.at_each(*terrain.grid.hexes_at(x, y)) + CHEST_YD, np.ones(x.shape, dtype=bool)
    else:
        floor = terrain.floors[level]
        chests, shows = np.full(x.shape, floor.height + CHEST_YD), floor.lies_at(points).reshape(x.shape)
    rises = (chests - eye[2]) / shares  # Each line as it would be at the ray's end.
    murk, stops = _murk(terrain, eye, ends, shares, eye[2] + rises)
    shows &= murk <= 1 + 1e-9
    if len(left := np.flatnonzero(shows.any(axis=1))):
        shows[left] &= rises[left] >= _horizons(terrain, eye, ends[left], shares) - 1e-9
    for floor in terrain.floors.values():
        shows[shows] = ~floor.stops(eye, points[shows.ravel()], chests[shows])
    return shows, eye[:2] + (ends - eye[:2]) * stops[:, None]


def _horizons(terrain: Terrain, eye: Point3D, ends: Floats, shares: Floats) -> Floats:
    """By ray and share of its length: the least rise over the whole ray that clears the ground up to there."""
    along, floors = terrain.grounds_along(eye[:2], ends)
    steepest, lifts = np.maximum.accumulate(slopes_over(along, floors - eye[2]), axis=1), np.arange(len(ends)) * 2.0
    found: Floats = steepest.take((along[:, :-1] + lifts[:, None]).ravel().searchsorted(shares + lifts[:, None]) - 1)
    return found


def _murk(terrain: Terrain, eye: Point3D, ends: Floats, shares: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """By ray and share: the murk of the cover up to there, on a line that would reach some height at the ray's end.

    It also returns the share of each ray within which opaque cover stops all its lines, or 1.
    """
    spans, total = terrain.spans(eye[:2], ends), np.zeros(heights.shape)
    ones = np.ones(len(spans.line))
    apart = spans._replace(line=np.arange(len(ones)))
    span, _, low, high, murk, *_ = shades(terrain, apart, eye[2] * ones, math.dist(eye[:2], ends[0]) * ones)
    ray, enters, leaves = spans.line[span], spans.enters[span, None], spans.leaves[span, None]
    crossed = ((shares - enters) / np.maximum(leaves - enters, 1e-12)).clip(0, 1)
    crossed = np.where(murk[:, None] == OPAQUE, shares > enters, crossed)
    struck = (heights[ray] >= low[:, None]) & (heights[ray] <= high[:, None])
    firsts, murks, stops = run_starts(ray), struck * crossed * murk[:, None], np.ones(len(ends))
    total[ray[firsts]] = np.add.reduceat(murks, firsts)
    stops[ray[firsts]] = np.minimum.reduceat(np.where(murks > 1 + 1e-9, leaves, 1), firsts).max(axis=1)
    return total, stops
