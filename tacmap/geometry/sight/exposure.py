"""How much of each part of a figure can be seen from a weapon."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, pairwise

import numpy as np

from tacmap.geometry.body import BUILDS, COLUMNS_YD, NEXT_TO_YD, Body, Exposure, ExposureLevel, PartExposure, samples
from tacmap.geometry.hexes import Floats, Point, Point3D
from tacmap.geometry.sight.trace import Trace, pulled_back, trace, trace_one
from tacmap.geometry.terrain import Obstacle, Terrain

LEAN_YD = 0.6
_HIDING_HEIGHT_YD = 0.85
_SLIT_YD = 0.4
_RANK: dict[ExposureLevel, int] = {"covered": 0, "half": 1, "exposed": 2}
_WATCHING: dict[str, ExposureLevel] = dict.fromkeys(("skull", "eye", "face", "neck", "head"), "exposed")
_ONE_HAND: dict[str, ExposureLevel] = {**_WATCHING, "right_arm": "exposed", "right_hand": "exposed"}
_TWO_HANDS: dict[str, ExposureLevel] = {**_ONE_HAND, "left_arm": "exposed", "left_hand": "exposed"}
_SHOULDERS: dict[str, ExposureLevel] = dict.fromkeys(("torso", "vitals", "chest"), "half")


def exposure(terrain: Terrain, shooter: Body, target: Body) -> Exposure:
    """Returns how exposed each part of the target is, from the best place the shooter can hold his weapon."""
    shooter, target = shooter.placed(terrain), target.placed(terrain)
    best = exposure_from(terrain, shooter.muzzle, target)
    beside = terrain.parts_near(shooter.at, NEXT_TO_YD * max(1, shooter.scale), shooter.level)
    if not beside:
        return best
    in_the_way = {obstacle for part in best.parts.values() for obstacle in part.obstacles}
    if any(obstacle.id in in_the_way for obstacle in beside):
        others = (exposure_from(terrain, spot, target) for spot in vantages(terrain, shooter, target.at, beside))
        best = max(best, *others, key=lambda each: (sum(_RANK[p.level] for p in each.parts.values()), each.seen))
        return best._replace(past_own_cover=True)
    crossed = {c.obstacle.id for c in terrain.crossings(shooter.at, np.array([target.at]))[0]}
    return best._replace(past_own_cover=any(obstacle.id in crossed for obstacle in beside))


@lru_cache(maxsize=512)
def exposure_from(terrain: Terrain, source: Point3D, target: Body) -> Exposure:
    """Returns how exposed each part of the target is from a fixed point, such as a blast."""
    source, target = (*terrain.standing_place(source[:2]), source[2]), target.placed(terrain)
    result = _sampled(terrain, source, target)
    if target.stance is None:
        return result
    in_the_way = {obstacle for part in result.parts.values() for obstacle in part.obstacles}
    beside = terrain.parts_near(target.at, NEXT_TO_YD * max(1, target.scale), target.level)
    if not (beside := [obstacle for obstacle in beside if obstacle.id in in_the_way]):
        return result
    if target.stance == "hiding":
        return _sampled(terrain, source, target, ducked(target))
    return _looking_out(terrain, result, target, beside)


def ducked(figure: Body) -> float:
    """The share of its size that a figure takes up when it hides."""
    return min(1.0, _HIDING_HEIGHT_YD / BUILDS[figure.posture].skull[1])


def _across(origin: Point, towards: Point) -> Floats:
    """The unit vector to the right of one who looks from the origin."""
    dx, dy = towards[0] - origin[0], towards[1] - origin[1]
    length = math.hypot(dx, dy)
    return np.array((-dy / length, dx / length) if length else (1.0, 0.0))


def _sampled(terrain: Terrain, source: Point3D, target: Body, duck: float = 1.0) -> Exposure:
    right = _across(target.at, source[:2])
    bearing = math.radians(target.bearing)
    if right @ (math.cos(bearing), math.sin(bearing)) < -1e-9:  # Seen from behind.
        right = -right
    ends = target.at + np.outer(COLUMNS_YD * target.scale * duck, right)
    columns, heights, slices = samples(target.posture)
    lines = trace(
        terrain,
        source,
        pulled_back(terrain, target.at, ends, 0.5, target.level),
        columns,
        target.floor + heights * target.scale * duck,
    )
    return Exposure(dict(_parts(lines, slices)), source, not lines.hidden.all())


def _parts(lines: Trace, slices: dict[str, slice]) -> Iterator[tuple[str, PartExposure]]:
    starts = [points.start for points in slices.values()]
    by_obstacle = np.array([*lines.struck.values()], dtype=bool).reshape(-1, len(lines.hidden))
    struck = np.logical_or.reduceat(by_obstacle, starts, axis=1).T.tolist()
    hidden = np.add.reduceat(lines.hidden, starts, dtype=int).tolist()
    owners = np.arange(len(starts)).repeat([points.stop - points.start for points in slices.values()])
    # Within each part: the lines in view, then the hidden ones, each by protection. That gives both medians.
    protection = lines.protection[np.lexsort((lines.protection, lines.hidden, owners))].tolist()
    for n, (name, points) in enumerate(slices.items()):
        shown = points.stop - points.start - hidden[n]
        share = shown / (shown + hidden[n])
        yield (
            name,
            PartExposure(
                "exposed" if share >= 0.75 else "covered" if share <= 0.25 else "half",
                protection[points.start + shown + hidden[n] // 2] if hidden[n] else 0.0,
                protection[points.start + shown // 2] if shown else 0.0,
                tuple(compress(lines.struck, struck[n])),
            ),
        )


def _openings(obstacle: Obstacle) -> Iterator[tuple[float, float]]:
    opaque = [band for band in obstacle.bands if not band.see_through_yd]
    for lower, upper in pairwise(opaque):
        yield lower.top, upper.bottom


def vantages(terrain: Terrain, figure: Body, towards: Point, beside: list[Obstacle]) -> list[Point3D]:
    """Where else a figure can put its weapon: raised, at an opening, or leaning out to either side."""
    return [(x, y, height) for x, y, height in vantages_to_each(terrain, figure, [towards], beside)[0].tolist()]


def vantages_to_each(terrain: Terrain, figure: Body, places: list[Point], beside: list[Obstacle]) -> Floats:
    """`vantages` towards each of several places."""
    reach = BUILDS[figure.posture].reach * figure.scale
    heights = [reach, *((low + high) / 2 for o in beside for low, high in _openings(o) if low < reach)]
    across = np.array([_across(figure.at, each) for each in places])
    leans = figure.at + np.stack((-across, across), axis=1).reshape(-1, 2) * LEAN_YD * figure.scale
    spots = np.tile(figure.muzzle, (len(places), len(heights) + 2, 1))
    spots[:, :-2, 2] = np.add(figure.floor, heights)
    if any(each.climb_yd >= reach for each in beside):
        leans = pulled_back(terrain, figure.at, leans, reach, figure.level)
    spots[:, -2:, :2] = leans.reshape(-1, 2, 2)
    return spots


def _looking_out(terrain: Terrain, result: Exposure, target: Body, beside: list[Obstacle]) -> Exposure:
    """Exposes the parts that a figure must show to watch or fire past its cover, if it can see past at all."""
    risen = target._replace(posture="standing").placed(terrain)
    peeks = (trace_one(terrain, result.source, spot) for spot in vantages(terrain, risen, result.source[:2], beside))
    peek = next((each for each in peeks if not each.hidden[0]), None)
    if peek is None:
        return result
    shown = _WATCHING if target.stance == "watching" else _TWO_HANDS if target.two_handed else _ONE_HAND
    slit = any(high - low <= _SLIT_YD for obstacle in beside for low, high in _openings(obstacle))
    if shown is _TWO_HANDS and not slit:
        shown = {**shown, **_SHOULDERS}
    parts = dict(result.parts)
    for name, level in shown.items():
        if _RANK[level] > _RANK[parts[name].level]:
            parts[name] = parts[name]._replace(level=level, glass=float(peek.protection[0]))
    return Exposure(parts, result.source, seen=True)
