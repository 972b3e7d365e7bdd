"""What the ground, cover and floors hide along the even rays from an eye.

Each thing that a ray meets hides a range of slopes beyond it. Over a stretch of level footing that is one run of steps,
so the work follows what the rays meet, and not how long they are. Heights count from the eye.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.floors import Floor, Parts, parts_of
from tacmap.geometry.hexes import ROW_YD, Flags, Floats, Grid, Ints, Point, Point3D
from tacmap.geometry.runs import spread
from tacmap.geometry.sight.polygon import RAYS, SegmentFan, places_along
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.sight.trace import PEER_OUT_YD
from tacmap.geometry.terrain import Terrain

STEP_YD = 0.25
STEPS = 512
"""Room for the steps of one ray. A place is numbered `ray * STEPS + step`."""
_SAMPLE_YD = 2 * STEP_YD
"""The ground is read this often along a ray."""
_SAMPLES = STEPS // 2 - 8
_RINGS = math.ceil((_SAMPLES * _SAMPLE_YD + 2) / ROW_YD)
_GRAZE = 1e-6
_STEEP = 1e10


class Runs(NamedTuple):
    """Runs of places, each from its start up to its end."""

    starts: Ints
    ends: Ints


class Blinds(NamedTuple):
    """Each hides the lines whose slopes are from `low` to `high`, beyond a distance along a ray."""

    ray: Ints
    yards: Floats
    low: Floats
    """Minus infinity for what stands on the ground."""
    high: Floats

    def only(self, numbers: Ints) -> "Blinds":
        return Blinds._make(column[numbers] for column in self)


class Stretches(NamedTuple):
    """Parts of rays, in order, over each of which one height holds."""

    ray: Ints
    near: Floats
    far: Floats
    rise: Floats

    def only(self, kept: Flags) -> "Stretches":
        return Stretches._make(column.compress(kept) for column in self)


def joined(*blinds: Blinds) -> Blinds:
    return Blinds._make(map(np.concatenate, zip(*blinds, strict=True)))


def _hexes_along(grid: Grid, offset: Point, rays: Ints, samples: int) -> Ints:
    """By ray and sample: the hex there, as a place in a square table round the eye's own hex."""
    x, y = places_along(rays[:, None], (np.arange(samples) + 0.5) * _SAMPLE_YD)
    q, r = grid.hexes_at(x + offset[0], y + offset[1])
    return (q + _RINGS) * (2 * _RINGS + 1) + r + _RINGS


@lru_cache(maxsize=8)
def _hexes_round(grid: Grid, offset: Point, samples: int) -> Ints:
    """`_hexes_along` all rays. Figures stand at the centres of hexes, so they share one table."""
    return _hexes_along(grid, offset, np.arange(RAYS), samples)


def ground_along(terrain: Terrain, eye: Point3D, rays: Ints, reach_yd: float) -> Stretches:
    """Returns the stretches of level ground along some rays."""
    own, samples = terrain.grid.hex_at(eye[:2]), min(_SAMPLES, math.ceil(reach_yd / _SAMPLE_YD) + 2)
    rings = min(_RINGS, math.ceil((samples * _SAMPLE_YD + 2) / ROW_YD))
    square, ones = terrain.ground.square_round(own, rings), np.ones(len(rays))
    if square.min() == square.max():
        return Stretches(rays, 0 * ones, samples * _SAMPLE_YD * ones, (float(square[0, 0]) - eye[2]) * ones)
    table, near = square, slice(_RINGS - rings, _RINGS + rings + 1)
    if rings < _RINGS:
        table = np.empty((2 * _RINGS + 1,) * 2, dtype=np.float32)
        table[near, near] = square
    x, y = terrain.grid.centre(own)
    offset = round(eye[0] - x, 6), round(eye[1] - y, 6)
    if len(rays) == RAYS:
        hexes = _hexes_round(terrain.grid, offset, samples if any(offset) else _SAMPLES)
        hexes = hexes[:, :samples] if samples < _SAMPLES // 2 else hexes
    elif any(offset):
        hexes = _hexes_along(terrain.grid, offset, rays, samples)
    else:
        hexes = _hexes_round(terrain.grid, offset, _SAMPLES)[rays, :samples]
    samples, rises = hexes.shape[1], table.take(hexes, mode="clip").ravel()
    changes = np.empty(len(rises), dtype=bool)
    np.not_equal(rises[1:], rises[:-1], out=changes[1:])
    changes[::samples] = True
    firsts = np.flatnonzero(changes)
    nth = firsts // samples
    starts, ends = firsts - nth * samples, np.append(firsts[1:], len(rises)) - nth * samples
    return Stretches(rays[nth], starts * _SAMPLE_YD, ends * _SAMPLE_YD, rises[firsts].astype(float) - eye[2])


def ground_blinds(ground: Stretches) -> Blinds:
    """Ground above the eye hides from where it begins, and ground below from where it ends."""
    yards = np.where(ground.rise > 0, ground.near + STEP_YD / 2, ground.far - STEP_YD / 2)
    return Blinds(ground.ray, yards, np.full(len(yards), -np.inf), ground.rise / yards - _GRAZE)


def cover_blinds(
    terrain: Terrain, eye: Point3D, numbers: Ints, depths: Floats, rays: Ints | None = None
) -> tuple[Blinds, Ints]:
    """Returns what some rows of cover hide, up to each ray's depth, and the row of each blind."""
    rows = rows_of(terrain)
    edge, ray, yards = SegmentFan(rows.seen_from(eye[:2], numbers)).even_crossings(rays)
    hard = rows.hard[numbers][edge]
    kept, soft = np.flatnonzero(hard & (yards < depths[ray])), np.flatnonzero(~hard)
    found = [(numbers[edge[kept]], ray[kept], yards[kept])]
    if len(soft):
        found.append(_murk(terrain, eye, numbers[edge[soft]], ray[soft], yards[soft]))
    row, ray, yards = map(np.concatenate, zip(*found, strict=True))
    yards = np.maximum(yards, 0.01)
    return Blinds(ray, yards, (rows.bottom[row] - eye[2]) / yards, (rows.top[row] - eye[2]) / yards + _GRAZE), row


def _murk(terrain: Terrain, eye: Point3D, row: Ints, ray: Ints, yards: Floats) -> tuple[Ints, Ints, Floats]:
    """From the crossings of soft cover, returns the row, ray and distance at which each patch hides what is beyond."""
    rows = rows_of(terrain)
    keys = rows.owner[row] * RAYS + ray
    order = keys.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    enters, leaves = (keep.reduceat(yards[order], firsts) for keep in (np.minimum, np.maximum))
    row, ray = row[order[firsts]], ray[order[firsts]]
    owners = rows.owner[row]
    x, y, radius = terrain.index.circles.take(owners, axis=1)
    for near in np.unique(owners[(x - eye[0]) ** 2 + (y - eye[1]) ** 2 < radius**2]):
        if shapely.contains(terrain.index.tables.shapes[near], shapely.points(eye[:2])):
            enters[owners == near] = 0
    depth = rows.see_through_yd[row]
    hides = np.flatnonzero((leaves > PEER_OUT_YD) & (leaves - enters >= depth))
    return row[hides], ray[hides], np.minimum(leaves, enters + np.maximum(depth, PEER_OUT_YD))[hides]


def stretches_within(edges: Floats, areas: Ints, eye: Point3D, rays: Ints | None) -> tuple[Ints, Ints, Floats, Floats]:
    """Returns where rays are inside areas: the area, the ray, and from how near to how far.

    `areas` says whose each edge is. A ray that starts inside one crosses it an odd number of times.
    """
    edge, ray, yards = SegmentFan(edges - np.array(eye[:2] * 2)[:, None]).even_crossings(rays)
    group = areas[edge] * RAYS + ray
    order = (group + yards / (yards.max(initial=0) + 1)).argsort()
    group, yards = group[order], yards[order]
    counts = np.bincount(group)
    ends = counts.cumsum()[group]
    last = np.flatnonzero((ends - np.arange(len(group))) & 1)
    near = np.where(last == (ends - counts[group])[last], 0, yards[last - 1])
    return group[last] // RAYS, group[last] & (RAYS - 1), near, yards[last]


@lru_cache(maxsize=4)
def _screens(floors: tuple[Floor, ...]) -> tuple[Parts, Floats]:
    return parts_of([each.screen for each in floors]), np.array([each.plane for each in floors])


def floor_blinds(
    terrain: Terrain, eye: Point3D, footing: Stretches, depths: Floats, rays: Ints | None
) -> tuple[Blinds, Floats] | None:
    """Returns what the floors hide of some footing, and the height of each, which a line must pass to be hidden."""
    screens, planes = _screens(tuple(terrain.floors.values()))
    between = (planes - eye[2] >= footing.rise.min(initial=0)) & (planes - eye[2] <= footing.rise.max(initial=0))
    if not len(used := np.flatnonzero(between[screens.areas] & screens.near(eye[:2], depths.max()))):
        return None
    floor, ray, near, far = stretches_within(screens.edges.take(used, axis=1), screens.areas[used], eye, rays)
    kept = np.flatnonzero(near < depths[ray])
    rise, near = planes[floor[kept]] - eye[2], np.maximum(near[kept], 1e-9)
    one, other = rise / near, rise / far[kept]
    return Blinds(ray[kept], near, np.minimum(one, other), np.maximum(one, other)), rise


def _hidden(ray: Ints, near: Floats, far: Floats, rise: Floats, low: Floats, high: Floats) -> Runs:
    """Returns the places from `near` to `far` to which the slope, `rise` over their distance, is `low` to `high`."""
    up, size = rise >= 0, np.maximum(np.abs(rise), 1e-12)
    least, most = np.where(up, low, -high), np.where(up, high, -low)
    return steps_between(
        ray, np.maximum(near, size / np.maximum(most, 1e-30)), np.minimum(far, size / np.maximum(least, 1e-30))
    )


def steps_between(ray: Ints, near: Floats, far: Floats) -> Runs:
    """Returns the places whose middles lie between two distances along each ray."""
    starts, ends = (np.minimum(each / STEP_YD + 0.5, STEPS - 1).astype(np.int64) for each in (near, far))
    real = np.flatnonzero(starts < ends)
    firsts = ray[real] * STEPS
    return Runs(firsts + starts[real], firsts + ends[real])


def hidden_by_pairs(footing: Stretches, blinds: Blinds, planes: Floats | None = None) -> Runs:
    """Tries each blind against every stretch of its ray. If they are floors, `planes` holds their heights."""
    counts = np.bincount(footing.ray, minlength=RAYS)
    blind, stretch = spread((counts.cumsum() - counts)[blinds.ray], counts[blinds.ray])
    kept = footing.far[stretch] > blinds.yards[blind]
    if planes is not None:
        kept &= (footing.rise[stretch] > planes[blind]) != (planes[blind] < 0)
    pairs = np.flatnonzero(kept)
    (ray, yards, low, high), stretch = blinds.only(blind[pairs]), stretch[pairs]
    return _hidden(
        ray, np.maximum(yards, footing.near[stretch]), footing.far[stretch], footing.rise[stretch], low, high
    )


def hidden_by_horizons(footing: Stretches, blinds: Blinds) -> list[Runs]:
    """As `hidden_by_pairs`, for blinds that stand on the ground and stretches that fill their rays.

    A blind is tried only against its own stretch, and each stretch against the steepest blind before it.
    """
    firsts = footing.ray * _SAMPLES + (footing.near / _SAMPLE_YD).astype(np.int64)
    samples = np.minimum(blinds.yards / _SAMPLE_YD, _SAMPLES - 1).astype(np.int64)
    stretch = firsts.searchsorted(blinds.ray * _SAMPLES + samples, "right") - 1
    steepest = np.full(len(footing.ray), -_STEEP)
    np.maximum.at(steepest, stretch, blinds.high)
    # As angles, the slopes of one ray can be lifted above those of the last, for one running maximum.
    lift = footing.ray * 4.0
    horizon = np.tan(np.maximum.accumulate(np.arctan(np.minimum(steepest, _STEEP)) + lift) - lift)
    later = np.flatnonzero(footing.near)
    ray, near, far, rise = footing
    return [
        _hidden(blinds.ray, blinds.yards, footing.far[stretch], footing.rise[stretch], blinds.low, blinds.high),
        _hidden(ray[later], near[later], far[later], rise[later], np.full(len(later), -np.inf), horizon[later - 1]),
    ]


def left_of(wanted: Runs, hidden: list[Runs]) -> Runs:
    """Returns the wanted places that are not hidden, in order. `wanted` is in order too."""
    starts = np.concatenate(((0,), wanted.ends, *(each.starts for each in hidden)))
    ends = np.concatenate((wanted.starts, (RAYS * STEPS,), *(each.ends for each in hidden)))
    # Both are sorted on their own: wherever a start comes after the end before it, as many runs have ended as begun.
    starts, ends = np.sort(starts.astype(np.int32))[1:], np.sort(ends.astype(np.int32))[:-1]
    gaps = np.flatnonzero(starts > ends)
    return Runs(ends[gaps].astype(np.int64), starts[gaps].astype(np.int64))
