"""Whether each of many watchers sees its target, by the same exact lines as an attack."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.body import BUILDS, COLUMNS_YD, NEXT_TO_YD, Body, Posture, samples
from tacmap.geometry.hexes import Flags, Floats, Ints, Point
from tacmap.geometry.regions import RegionCache, Strip
from tacmap.geometry.sight.bundles import Bundles, any_shown, any_struck, shown_and_stops
from tacmap.geometry.sight.exposure import ducked, vantages_to_each
from tacmap.geometry.sight.trace import pulled_back
from tacmap.geometry.terrain import Obstacle, Terrain

HALF_WIDTH_YD = float(COLUMNS_YD[-1]) * 1.02
_POSTURES = {posture: n for n, posture in enumerate(BUILDS)}
Pair = tuple[Body, Body]
HIDDEN, SEEN, BY_STANCE = range(3)
"""The verdicts. The last is for a figure that may be seen or not by its stance, which only `exposure` can tell."""


def _together(terrain: Terrain, one: Body, other: Body) -> bool:
    """Whether two figures are in one hex with no floor between them."""
    return one.at == other.at and terrain.ceiling(one.at, one.floor) == terrain.ceiling(other.at, other.floor)


def judged(terrain: Terrain, pairs: list[Pair]) -> tuple[Floats, Ints]:
    """Traces the lines between some watchers and targets, all together.

    Returns what each verdict rests on, and the verdicts. That is two stretches of its line, in yards from the watcher:
    where it is stopped, and the watcher's own cover.
    """
    muzzles, targets = np.array([watcher.muzzle for watcher, _ in pairs]), [target for _, target in pairs]
    lines = _to_bodies(terrain, muzzles, targets)
    posed = [n for n, target in enumerate(targets) if target.stance and _beside(terrain, target).parts]
    pair, sources, own_yd = _other_sources(terrain, pairs, lines, posed)
    if len(pair):
        lines = Bundles._make(
            map(np.concatenate, zip(lines, _to_bodies(terrain, sources, [targets[n] for n in pair]), strict=True))
        )
    (shown, (near, far)), whose = shown_and_stops(terrain, lines), np.concatenate((np.arange(len(pairs)), pair))
    seen = np.bincount(whose[shown], minlength=len(pairs)) > 0
    stretches = np.zeros((len(pairs), 2, 2))
    stretches[:, 0, 0], stretches[:, 1, 1] = np.inf, own_yd
    np.minimum.at(stretches[:, 0, 0], whose, near)
    np.maximum.at(stretches[:, 0, 1], whose, far)
    if posed:
        leaning = np.isin(pair, posed)
        pair, sources = np.concatenate((posed, pair[leaning])), np.vstack((muzzles[posed], sources[leaning]))
        seen[pair[_shown_by_stance(terrain, sources, [pairs[n][1] for n in pair])]] = True
    verdicts, stretches[posed, 0] = np.where(seen, SEEN, HIDDEN), (0, np.inf)
    verdicts[posed] = np.where(seen[posed], BY_STANCE, HIDDEN)
    for n, (watcher, target) in enumerate(pairs):
        if watcher.at == target.at:
            verdicts[n] = SEEN if _together(terrain, watcher, target) else BY_STANCE
    return stretches, verdicts


class _Beside(NamedTuple):
    """The cover next to a figure."""

    parts: list[Obstacle]
    reach_yd: float
    """How far off its other parts reach, such as the rest of a wall."""


_BESIDE: RegionCache[tuple[Point, float, str], _Beside] = RegionCache(1024)


def _beside(terrain: Terrain, figure: Body) -> _Beside:
    at, next_to_yd = figure.at, NEXT_TO_YD * max(1, figure.scale)

    def work() -> tuple[_Beside, Strip]:
        parts = terrain.parts_near(at, next_to_yd, figure.level)
        x, y, radius = terrain.index.circles[:, _all_parts(terrain, parts)]
        reach_yd = float((np.hypot(x - at[0], y - at[1]) + radius).max(initial=0))
        return _Beside(parts, reach_yd), Strip(at, at, max(next_to_yd, reach_yd))

    return _BESIDE.get(terrain, (at, next_to_yd, figure.level), work)


def _all_parts(terrain: Terrain, some: list[Obstacle]) -> Ints:
    """Returns the places of all the obstacles that belong to the same pieces of cover as some."""
    ids = np.array([*{each.id for each in some}], dtype=np.int64)
    places: Ints = (terrain.index.tables.ids == ids[:, None]).ravel().nonzero()[0]
    return places % max(1, len(terrain.obstacles))


def _other_sources(
    terrain: Terrain, pairs: list[Pair], direct: Bundles, posed: list[int]
) -> tuple[Ints, Floats, Floats]:
    """Returns the pairs whose watchers look past cover beside them, once for each spot to look from, and the spots.

    They do so if it is in the way of the `direct` lines. For a `posed` target, it is taken to be. Last comes, for
    each pair, how far that cover reaches if it is not in the way, since a change to it could make them look past it.
    """
    by_watcher, found, spots = defaultdict(list), [np.zeros(0, dtype=np.int64)], [np.zeros((0, 3))]
    for n, (watcher, _) in enumerate(pairs):
        by_watcher[watcher].append(n)
    besides = {watcher: beside for watcher in by_watcher if (beside := _beside(terrain, watcher)).parts}
    tried, reaches = list[tuple[int, int]](), np.zeros(len(pairs))
    for watcher, beside in besides.items():
        tried += product(by_watcher[watcher], _all_parts(terrain, beside.parts).tolist())
        reaches[by_watcher[watcher]] = beside.reach_yd
    if tried:
        blocked = any_struck(terrain, direct, *np.array(tried).T)
        blocked[posed] = True
        reaches[blocked] = 0
    for watcher, beside in besides.items():
        if own := [n for n in by_watcher[watcher] if blocked[n]]:
            vantages = vantages_to_each(terrain, watcher, [pairs[n][1].at for n in own], beside.parts)
            found.append(np.repeat(own, vantages.shape[1]))
            spots.append(vantages.reshape(-1, 3))
    return np.concatenate(found), np.concatenate(spots), reaches


@cache
def _sample_heights() -> Floats:
    """By posture and column: the heights of a body's sample points, the highest first. The lowest is repeated."""

    def columns(posture: Posture) -> list[Floats]:
        column, heights, _ = samples(posture)
        return [np.array(sorted({*heights[column == n].tolist()}, reverse=True)) for n in range(len(COLUMNS_YD))]

    every = [*map(columns, _POSTURES)]
    most = max(len(heights) for body in every for heights in body)
    return np.array([[np.pad(heights, (0, most - len(heights)), "edge") for heights in body] for body in every])


def _to_bodies(terrain: Terrain, sources: Floats, targets: Sequence[Body]) -> Bundles:
    """Returns the lines that `exposure_from` traces from each source to its target."""
    x, y, floors, scales = np.array([(*each.at, each.floor, each.scale) for each in targets]).T
    places, dx, dy = np.stack((x, y), axis=1), sources[:, 0] - x, sources[:, 1] - y
    across = np.stack((-dy, dx), axis=1) / np.hypot(dx, dy).clip(min=1e-9)[:, None]
    ends = places[:, None] + (scales[:, None] * COLUMNS_YD)[..., None] * across[:, None]
    crowded = defaultdict(list)
    for n in {*terrain.shapes.query(shapely.points(places), "dwithin", HALF_WIDTH_YD * scales)[0].tolist()}:
        crowded[targets[n].at, targets[n].level].append(n)
    for (at, level), own in crowded.items():
        ends[own] = pulled_back(terrain, at, ends[own].reshape(-1, 2), 0.5, level).reshape(len(own), -1, 2)
    heights = _sample_heights()[[_POSTURES[each.posture] for each in targets]]
    heights *= scales[:, None, None]
    heights += floors[:, None, None]
    return Bundles(sources, ends, heights)


def _shown_by_stance(terrain: Terrain, sources: Floats, targets: Sequence[Body]) -> Flags:
    """Flags the targets that would show to their sources if they ducked or looked out, as their stances say."""
    found, by_target = np.zeros(len(targets), dtype=bool), defaultdict(list)
    for n, target in enumerate(targets):
        by_target[target].append(n)
    hiding, looking, spots = [], [], []
    for target, own in by_target.items():
        if target.stance == "hiding":
            hiding += own
            continue
        risen, towards = target._replace(posture="standing").placed(terrain), [(x, y) for x, y, _ in sources[own]]
        vantages = vantages_to_each(terrain, risen, towards, _beside(terrain, target).parts)
        looking += np.repeat(own, vantages.shape[1]).tolist()
        spots.append(vantages.reshape(-1, 1, 3))
    if hiding:
        small = [targets[n]._replace(scale=targets[n].scale * ducked(targets[n])) for n in hiding]
        found[hiding] = any_shown(terrain, _to_bodies(terrain, sources[hiding], small))
    if looking:
        ends = np.concatenate(spots)
        found[np.compress(any_shown(terrain, Bundles(sources[looking], ends[..., :2], ends[..., 2:])), looking)] = True
    return found
