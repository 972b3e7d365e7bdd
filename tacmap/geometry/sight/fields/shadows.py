"""What the ground, cover and floors hide along the even rays from some eyes.

Each thing that a ray meets hides a range of slopes beyond it. Over a stretch of level footing that is one run of steps,
so the work follows what the rays meet, and not how long they are. Heights count from the ray's eye.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.floors import Floor, Parts, parts_of
from tacmap.geometry.hexes import Flags, Floats, Ints
from tacmap.geometry.runs import run_starts, spread
from tacmap.geometry.sight.fields.rays import RAY_BITS, RAYS, Fans
from tacmap.geometry.sight.fields.terraces import SAMPLE_YD, SAMPLES, terraces_round
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.sight.trace import PEER_OUT_YD
from tacmap.geometry.terrain import Terrain

STEP_YD = 0.25
STEP_BITS = 9
STEPS = 1 << STEP_BITS
"""Room for the steps of one ray. A place is numbered `ray * STEPS + step`."""
_LAST_PLACE = (1 << 31) - 1
_GRAZE = 1e-6
_STEEP = 1e7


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
        numbers = kept.nonzero()[0]
        return Stretches._make(column[numbers] for column in self)


class Near(NamedTuple):
    """Rows of cover, each paired with an eye that may see it. Here heights count from the map's zero."""

    eye: Ints
    owner: Ints
    row: Ints
    hard: Flags
    foot: Floats
    bottom: Floats
    top: Floats

    def only(self, kept: Flags) -> "Near":
        numbers = kept.nonzero()[0]
        return Near._make(column[numbers] for column in self)


def joined(*blinds: Blinds) -> Blinds:
    return Blinds._make(map(np.concatenate, zip(*blinds, strict=True)))


def ground_along(terrain: Terrain, fans: Fans, depths: Floats) -> Stretches:
    """Returns the stretches of level ground along the rays, as far as each one's depth."""
    starts, found = fans.rays.searchsorted(np.arange(0, fans.size + 1, RAYS)).tolist(), []
    reaches = depths.reshape(-1, RAYS).max(axis=1).tolist()
    for (x, y, height), (start, end), reach_yd in zip(fans.eyes.T.tolist(), pairwise(starts), reaches, strict=True):
        rays = fans.rays[start:end]
        nth, sample, heights = terraces_round(terrain, (x, y), rays & (RAYS - 1), reach_yd)
        found.append((rays[nth], sample * SAMPLE_YD, heights - height))
    ray, near, rise = map(np.concatenate, zip(*found, strict=True))
    far = np.append(near[1:], 0)
    far[far == 0] = SAMPLES * SAMPLE_YD
    return Stretches(ray, near, far, rise).only(near < depths[ray])


def rises_by_ray(footing: Stretches, size: int) -> tuple[Floats, Floats]:
    """Returns, for each of so many rays, the heights between which all the lines from its eye to its footing keep."""
    least, most = np.zeros((2, size))
    np.minimum.at(least, footing.ray, footing.rise)
    np.maximum.at(most, footing.ray, footing.rise)
    return least - _GRAZE, most + _GRAZE


def ground_blinds(ground: Stretches) -> Blinds:
    """Ground above the eye hides from where it begins, and ground below from where it ends."""
    yards = np.where(ground.rise > 0, ground.near + STEP_YD / 2, ground.far - STEP_YD / 2)
    return Blinds(ground.ray, yards, np.full(len(yards), -np.inf), ground.rise / yards - _GRAZE)


def cover_blinds(terrain: Terrain, fans: Fans, near: Near, depths: Floats) -> tuple[Blinds, Ints]:
    """Returns what some cover hides, up to each ray's depth, and the place of each blind's row in `near`."""
    nth, ray, yards = fans.crossings(fans.seen(rows_of(terrain).edges, near.row, near.eye))
    hard = near.hard[nth]
    kept, soft = (hard & (yards < depths[ray])).nonzero()[0], (~hard).nonzero()[0]
    if len(soft):
        hides, beyond = _murk(terrain, fans, near, nth[soft], ray[soft], yards[soft])
        kept, yards[soft[hides]] = np.concatenate((kept, soft[hides])), beyond
    nth, ray, yards = nth[kept], ray[kept], np.maximum(yards[kept], 0.01)
    height = fans.height[ray >> RAY_BITS]
    return Blinds(ray, yards, (near.bottom[nth] - height) / yards, (near.top[nth] - height) / yards + _GRAZE), nth


def _murk(terrain: Terrain, fans: Fans, near: Near, nth: Ints, ray: Ints, yards: Floats) -> tuple[Ints, Floats]:
    """Of the crossings of soft cover, returns one for each patch that hides what is beyond, and from how far off."""
    keys = near.owner[nth] * fans.size + ray
    order = keys.argsort(kind="stable")
    firsts, yards = run_starts(keys[order]), yards[order]
    enters, leaves = (keep.reduceat(yards, firsts) for keep in (np.minimum, np.maximum))
    nth, ray = nth[order[firsts]], ray[order[firsts]]
    owners, eye = near.owner[nth], ray >> RAY_BITS
    x, y, radius = terrain.index.circles.take(owners, axis=1)
    close = ((x - fans.x[eye]) ** 2 + (y - fans.y[eye]) ** 2 < radius**2).nonzero()[0]
    for owner, n in {*zip(owners[close].tolist(), eye[close].tolist(), strict=True)}:
        if shapely.contains(terrain.index.tables.shapes[owner], shapely.points(fans.x[n], fans.y[n])):
            enters[(owners == owner) & (eye == n)] = 0
    depth = rows_of(terrain).see_through_yd[near.row[nth]]
    hides = ((leaves > PEER_OUT_YD) & (leaves - enters >= depth)).nonzero()[0]
    return order[firsts[hides]], np.minimum(leaves, enters + np.maximum(depth, PEER_OUT_YD))[hides]


def stretches_within(parts: Parts, fans: Fans, eye: Ints, numbers: Ints) -> tuple[Ints, Floats, Floats]:
    """Returns where rays are inside some areas, given the edges that each eye is to try.

    That is the ray, plus `fans.size` for each earlier area, and from how near to how far. A ray that starts inside an
    area crosses its edges an odd number of times.
    """
    edge, ray, yards = fans.crossings(fans.seen(parts.edges, numbers, eye))
    if not len(ray):
        return ray, yards, yards
    ray += (parts.areas[numbers] * fans.size)[edge]
    order = (ray + yards / (yards + SAMPLES)).argsort(kind="stable")
    ray, yards = ray[order], yards[order]
    firsts = run_starts(ray)
    ends = np.append(firsts[1:], len(ray))
    last = ((ends.repeat(ends - firsts) - np.arange(len(ray))) & 1).nonzero()[0]
    enters = np.concatenate(((0.0,), yards))
    enters[firsts] = 0
    return ray[last], enters[last], yards[last]


@lru_cache(maxsize=4)
def _screens(floors: tuple[Floor, ...]) -> tuple[Parts, Floats]:
    return parts_of([each.screen for each in floors]), np.array([each.plane for each in floors])


def floor_blinds(
    terrain: Terrain, fans: Fans, lowest: Floats, highest: Floats, depths: Floats
) -> tuple[Blinds, Floats] | None:
    """Returns what the floors hide, and the height of each above its eye, which a line must pass to be hidden.

    Each eye's lines keep between its `lowest` and `highest` heights on the map.
    """
    screens, planes = _screens(tuple(terrain.floors.values()))
    eye, edge = screens.near(fans.x, fans.y, depths.reshape(-1, RAYS).max(axis=1))
    plane = planes[screens.areas[edge]]
    if not len(used := ((plane >= lowest[eye]) & (plane <= highest[eye])).nonzero()[0]):
        return None
    ray, near, far = stretches_within(screens, fans, eye[used], edge[used])
    floor = ray // fans.size
    ray -= floor * fans.size
    if not len(kept := (near < depths[ray]).nonzero()[0]):
        return None
    ray, near = ray[kept], np.maximum(near[kept], 1e-9)
    rise = planes[floor[kept]] - fans.height[ray >> RAY_BITS]
    one, other = rise / near, rise / far[kept]
    return Blinds(ray, near, np.minimum(one, other), np.maximum(one, other)), rise


class Shadows(NamedTuple):
    """Each hides the places from `near` to `far` to which the slope, `rise` over their distance, is `low` to `high`."""

    ray: Ints
    near: Floats
    far: Floats
    rise: Floats
    low: Floats
    high: Floats


def places_in(*shadows: Shadows) -> Runs:
    ray, near, far, rise, low, high = map(np.concatenate, zip(*shadows, strict=True)) if shadows[1:] else shadows[0]
    up, size = rise >= 0, np.maximum(np.abs(rise), 1e-12)
    least, most = np.where(up, low, -high), np.where(up, high, -low)
    return steps_between(
        ray, np.maximum(near, size / np.maximum(most, 1e-30)), np.minimum(far, size / np.maximum(least, 1e-30))
    )


def steps_between(ray: Ints, near: Floats, far: Floats) -> Runs:
    """Returns the places whose middles lie between two distances along each ray."""
    starts, ends = (np.minimum(each / STEP_YD + 0.5, STEPS - 1).astype(np.int64) for each in (near, far))
    real = (starts < ends).nonzero()[0]
    firsts = ray[real] * STEPS
    return Runs(firsts + starts[real], firsts + ends[real])


def hidden_by_pairs(footing: Stretches, blinds: Blinds, planes: Floats | None = None) -> Shadows:
    """Tries each blind against every stretch of its ray. If they are floors, `planes` holds their heights."""
    counts = np.bincount(footing.ray, minlength=blinds.ray.max(initial=0) + 1)
    blind, stretch = spread((counts.cumsum() - counts)[blinds.ray], counts[blinds.ray])
    kept = footing.far[stretch] > blinds.yards[blind]
    if planes is not None:
        kept &= (footing.rise[stretch] > planes[blind]) != (planes[blind] < 0)
    pairs = kept.nonzero()[0]
    (ray, yards, low, high), stretch = blinds.only(blind[pairs]), stretch[pairs]
    return Shadows(
        ray, np.maximum(yards, footing.near[stretch]), footing.far[stretch], footing.rise[stretch], low, high
    )


def hidden_by_horizons(footing: Stretches, blinds: Blinds) -> list[Shadows]:
    """As `hidden_by_pairs`, for blinds that stand on the ground and stretches that fill their rays.

    A blind is tried only against its own stretch, and each stretch against the steepest blind before it.
    """
    firsts = footing.ray * SAMPLES + (footing.near / SAMPLE_YD).astype(np.int64)
    samples = np.minimum(blinds.yards / SAMPLE_YD, SAMPLES - 1).astype(np.int64)
    stretch = firsts.searchsorted(blinds.ray * SAMPLES + samples, "right") - 1
    steepest = np.full(len(footing.ray), -_STEEP)
    np.maximum.at(steepest, stretch, np.minimum(blinds.high, _STEEP))
    # Squeezed between -1 and 1, the slopes of one ray can be lifted above those of the last, for one running maximum.
    lift = footing.ray * 2.0
    horizon = np.maximum.accumulate(steepest / (1 + np.abs(steepest)) + lift) - lift
    horizon /= 1 - np.abs(horizon)
    ray, near, far, rise = footing
    shaded = horizon[:-1] * np.where(rise[1:] > 0, far[1:], near[1:]) >= rise[1:]
    later = (shaded & (near[1:] > 0)).nonzero()[0] + 1
    return [
        Shadows(blinds.ray, blinds.yards, footing.far[stretch], footing.rise[stretch], blinds.low, blinds.high),
        Shadows(ray[later], near[later], far[later], rise[later], np.full(len(later), -np.inf), horizon[later - 1]),
    ]


def left_of(wanted: Runs, *hidden: Runs) -> Runs:
    """Returns the wanted places that are not hidden, in order. `wanted` is in order too."""
    starts = np.concatenate(((0,), wanted.ends, *(each.starts for each in hidden)))
    ends = np.concatenate((wanted.starts, (_LAST_PLACE,), *(each.ends for each in hidden)))
    # Both are sorted on their own: wherever a start comes after the end before it, as many runs have ended as begun.
    starts, ends = np.sort(starts.astype(np.int32))[1:], np.sort(ends.astype(np.int32))[:-1]
    gaps = (starts > ends).nonzero()[0]
    return Runs(ends[gaps].astype(np.int64), starts[gaps].astype(np.int64))
