"""Traces lines in three dimensions, from one point to many."""

from typing import NamedTuple

import numpy as np

from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Flags, Floats, Ints, Point, Point3D
from tacmap.geometry.runs import spread
from tacmap.geometry.terrain import Spans, Terrain

PEER_OUT_YD = 1.0
OPAQUE = 2.0
"""The murk of what hides at any depth."""


class Trace(NamedTuple):
    """What hides or protects the end of each traced line, with one entry for each."""

    hidden: Flags
    protection: Floats
    """Summed over the solid things in the way. The ground gives infinity."""
    struck: dict[int, Flags]
    """By obstacle, nearest first, and then by floor: the lines that pass through it."""


def trace(
    terrain: Terrain,
    source: Point3D,
    ends: Floats,
    columns: Ints,
    heights: Floats,
    ignore: frozenset[int] = frozenset(),
) -> Trace:
    """Lines to points that stand at `heights` above the places `ends[columns]`.

    An obstacle hides a range of heights at the far end, so each place costs one line on the map.
    """
    lines = _past_cover(terrain, source, ends, columns, heights, ignore)
    lowest, highest = heights.min(initial=source[2]), heights.max(initial=source[2])
    for floor in terrain.floors.values():
        if lowest <= floor.plane < highest and (stopped := floor.stops(source, ends[columns], heights)).any():
            protection = lines.protection + floor.protection * stopped
            lines = Trace(lines.hidden | stopped, protection, {**lines.struck, floor.id: stopped})
    return lines


def _past_cover(
    terrain: Terrain, source: Point3D, ends: Floats, columns: Ints, heights: Floats, ignore: frozenset[int]
) -> Trace:
    start, height = source[:2], source[2]
    buried = np.zeros(len(heights), dtype=bool)
    if terrain.highest_ground(np.concatenate(([start], ends))) >= heights.min(initial=height):
        buried = heights < terrain.horizons(start, height, ends)[columns] - 1e-9
    spans = terrain.spans(start, ends)
    if not len(spans.line):
        return Trace(buried, np.where(buried, np.inf, 0.0), {})
    found = shades(terrain, spans, np.full(len(ends), height), np.hypot(*(ends - start).T))
    ids = np.array([terrain.obstacles[each].id for each in found.owner.tolist()], dtype=np.int64)
    for each in ignore:
        found, ids = Shades._make(column[ids != each] for column in found), ids[ids != each]
    column, _, low, high, murk, protection, *_ = found
    band, line = np.divmod(np.flatnonzero(column[:, None] == columns), len(columns))
    inside = np.flatnonzero((heights[line] >= low[band]) & (heights[line] <= high[band]))
    band, line, rows = band[inside], line[inside], dict[int, int]()
    row_of = np.array([rows.setdefault(each, len(rows)) for each in ids.tolist()], dtype=np.int64)
    struck = np.zeros((len(rows), len(columns)), dtype=bool)
    struck[row_of[band], line] = True
    murky, summed = (np.bincount(line, each[band], len(columns)) for each in (murk, protection))
    return Trace(buried | (murky > 1 + 1e-9), np.where(buried, np.inf, summed), dict(zip(rows, struck, strict=True)))


class Shades(NamedTuple):
    """One entry for each layer that a line crosses."""

    line: Ints
    owner: Ints
    low: Floats
    high: Floats
    """It hides the heights from `low` to `high` at the line's end."""
    murk: Floats
    """A point is hidden once this adds up to over 1."""
    protection: Floats
    enters: Floats
    leaves: Floats
    """The shares of the line between which it is in the layer."""


def shades(terrain: Terrain, spans: Spans, heights: Floats, lengths_yd: Floats) -> Shades:
    """Returns what crossed obstacles hide, given the height at which each line starts, and its length."""
    firsts, bands = terrain.bands
    span, band = spread(firsts[spans.owner], firsts[spans.owner + 1] - firsts[spans.owner])
    line, owner, enters, leaves, ground = Spans._make(column[span] for column in spans)
    bottom, top, protection, see_through_yd, solid = bands[:, band]
    height = heights[line]
    # Cover that stands on the ground follows it down, so that nothing shows beneath it on a slope.
    bottom, top = np.where(bottom > 0, ground + bottom - height, -1e9), ground + top - height
    low = height + np.minimum(bottom / enters, bottom / leaves)
    high = height + np.maximum(top / enters, top / leaves)
    depth_yd = (leaves - enters) * lengths_yd[line]
    murk = np.divide(depth_yd, see_through_yd, out=np.full(len(line), OPAQUE), where=see_through_yd != 0)
    kept = (solid > 0) | (leaves * lengths_yd[line] > PEER_OUT_YD)  # One sees out from the edge of a thicket.
    found = Shades(line, owner, low, high, murk, np.where(solid > 0, protection, 0.0), enters, leaves)
    return found if kept.all() else Shades._make(each[kept] for each in found)


def trace_one(terrain: Terrain, source: Point3D, end: Point3D) -> Trace:
    return trace(terrain, source, np.array([end[:2]]), np.zeros(1, dtype=np.int64), np.array([end[2]]))


def pulled_back(terrain: Terrain, centre: Point, ends: Floats, height_yd: float, level: str = GROUND) -> Floats:
    """Points round a figure, drawn in so that none lies beyond a wall of its level that is higher than `height_yd`."""
    shares = []
    # The lines run a little on, since one that ends exactly on a wall does not cross it.
    for crossings in terrain.crossings(centre, centre + (ends - centre) * 1.01):
        walls = (c for c in crossings if c.obstacle.climb_yd >= height_yd and c.obstacle.level == level)
        shares.append(min((wall.enters * 0.9 for wall in walls if wall.enters > 1e-6), default=1.0))
    points: Floats = centre + (ends - centre) * np.array(shares)[:, None]
    return points
