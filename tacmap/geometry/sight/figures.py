"""Which figures a group of watchers can see, by the same exact lines as an attack."""

import math
from collections.abc import Sequence
from functools import lru_cache
from weakref import ReferenceType, ref

import numpy as np
import shapely

from tacmap.cache import Cache
from tacmap.geometry.body import BUILDS, COLUMNS_YD, NEXT_TO_YD, Body
from tacmap.geometry.changes import changes_between
from tacmap.geometry.hexes import Flags, Floats, disc
from tacmap.geometry.sight.exposure import LEAN_YD, exposure
from tacmap.geometry.sight.field import PIECE_YD, Screens, screens, walls_among
from tacmap.geometry.sight.polygon import SegmentFan
from tacmap.geometry.terrain import Terrain

_CORRIDOR_YD = LEAN_YD + 0.05
"""No line between two man-sized figures strays farther than this from their centres, even from one who leans out."""
_MOST_REMEMBERED = 5000
_GROUND_SAMPLES = 96
_PIECE_RINGS = 2
"""A piece of a screen lies within so many hexes of its middle."""


Verdicts = dict[Body, bool | None]
_LATEST: Cache[tuple[ReferenceType[Terrain], Verdicts]] = Cache(64)


@lru_cache(maxsize=64)
def _verdicts(terrain: Terrain, watcher: Body) -> Verdicts:
    """Returns the cache of which figures this watcher sees.

    The caller fills it, so that a move costs only the lines to and from the figure that moved. None is for a figure
    that is not plainly hidden, and whose exact lines have not been needed yet. It starts with the last terrain's
    verdicts whose lines pass clear of every change.
    """
    latest, verdicts = _LATEST.get(watcher), Verdicts()
    if latest and (old := latest[0]()) and (changes := changes_between(old, terrain)) is not None:
        before = [*latest[1].copy().items()]
        lines = shapely.linestrings(np.reshape([(watcher.at, target.at) for target, _ in before], (-1, 2, 2)))
        widths = np.array([(NEXT_TO_YD + _CORRIDOR_YD) * max(1, watcher.scale, each.scale) for each, _ in before])
        touched = {*shapely.STRtree(changes).query(np.asarray(lines), "dwithin", widths)[0].tolist()}
        verdicts.update(each for n, each in enumerate(before) if n not in touched)
    _LATEST.put(watcher, (ref(terrain), verdicts))
    return verdicts


def seen_by_any(terrain: Terrain, watchers: Sequence[Body], targets: Sequence[Body]) -> list[bool]:
    watchers, targets = ([each.placed(terrain) for each in figures] for figures in (watchers, targets))
    known = {watcher: _verdicts(terrain, watcher) for watcher in watchers}
    for verdicts in known.values():
        if len(verdicts) > _MOST_REMEMBERED:
            verdicts.clear()
    sighted = {target for verdicts in known.values() for target, verdict in verdicts.items() if verdict}
    for watcher, verdicts in known.items():
        if fresh := [target for target in targets if target not in sighted and target not in verdicts]:
            blocked = (_walled_off(terrain, watcher, fresh) | _out_of_line(terrain, watcher, fresh)).tolist()
            verdicts.update({target: False if walled else None for target, walled in zip(fresh, blocked, strict=True)})

    def seen(target: Body) -> bool:
        for watcher in sorted(known, key=lambda each: math.dist(each.at, target.at)):
            if known[watcher][target] is None:
                known[watcher][target] = _together(terrain, watcher, target) or exposure(terrain, watcher, target).seen
            if known[watcher][target]:
                return True
        return False

    return [target in sighted or seen(target) for target in targets]


def _together(terrain: Terrain, one: Body, other: Body) -> bool:
    """Whether two figures are in one hex with no floor between them."""
    return one.at == other.at and terrain.ceiling(one.at, one.floor) == terrain.ceiling(other.at, other.floor)


@lru_cache(maxsize=4)
def _lowest_screens(terrain: Terrain) -> Screens:
    """`screens`, each standing on the lowest ground that an exact line could find under it."""
    cover = screens(terrain)
    if not terrain.ground or not len(cover.owner):
        return cover
    q, r = terrain.grid.hexes_at(*cover.segments.mean(axis=1).T)
    lowest = np.min([terrain.ground.at_each(q + dq, r + dr) for dq, dr in disc((0, 0), _PIECE_RINGS)], axis=0)
    # A line reads the ground in the middle of a block, which in a large one is far from any edge.
    by_owner = np.full(len(terrain.obstacles), np.inf)
    np.minimum.at(by_owner, cover.owner, lowest)
    shapes = terrain.shapes.geometries[cover.owner]
    left, top, right, bottom = shapely.bounds(shapes).T
    blocks, lengths = shapely.get_dimensions(shapes) == 2, np.hypot(*(cover.segments[:, 1] - cover.segments[:, 0]).T)
    large = (blocks & (np.minimum(right - left, bottom - top) > _PIECE_RINGS)) | (lengths > PIECE_YD + 1e-9)
    lowest = np.where(large, min(0, terrain.ground.values.min()), np.where(blocks, by_owner[cover.owner], lowest))
    return cover._replace(top=cover.top - (cover.ground - lowest).clip(min=0))


def _walled_off(terrain: Terrain, watcher: Body, targets: Sequence[Body]) -> Flags:
    """Whether one wall, higher than both, closes the whole corridor to each target. It spares most exact lines."""
    cover = _lowest_screens(terrain)
    cover = cover.only(walls_among(cover) & (cover.top >= watcher.floor + 2 * watcher.scale))
    segments, away = cover.segments - watcher.at, np.array([target.at for target in targets]) - watcher.at
    angles = np.arctan2(away[:, 1], away[:, 0])
    order = angles.argsort()
    wall, ray, _ = SegmentFan(segments).crossings(angles[order])
    target = order[ray]
    scales, floors = np.array([(each.scale, each.floor) for each in targets])[target].T
    cos, sin, (x, y) = np.cos(angles[target]), np.sin(angles[target]), segments[wall].T
    along, aside = x * cos + y * sin, y * cos - x * sin
    half = _CORRIDOR_YD * np.maximum(scales, watcher.scale)
    slant = (along[1] - along[0]) / np.where(aside[1] == aside[0], 1, aside[1] - aside[0])
    middle, skew = along[0] - aside[0] * slant, np.abs(slant) * half + 0.01
    closes = (aside.min(axis=0) < -half) & (aside.max(axis=0) > half) & (cover.top[wall] >= floors + 2 * scales)
    closes &= (middle > skew) & (middle + skew < np.hypot(*away[target].T))
    blocked: Flags = np.bincount(target[closes], minlength=len(targets)) > 0
    return blocked


def _out_of_line(terrain: Terrain, watcher: Body, targets: Sequence[Body]) -> Flags:
    """Whether cover or ground stops every line to the top of each target, even if the watcher leans out."""
    eye = watcher.floor + BUILDS[watcher.posture].reach * watcher.scale
    away = np.array([target.at for target in targets]) - watcher.at
    scales, tops = np.array([(target.scale, target.span[1]) for target in targets]).T
    across = away[:, ::-1] * (-1, 1) / np.hypot(*away.T).clip(min=1e-9)[:, None]
    ends = away[:, None] + (scales[:, None] * COLUMNS_YD)[..., None] * across[:, None]
    start = np.broadcast_to(watcher.at, away.shape)
    buried = _under_ground(terrain, start, eye, ends, tops)
    stopped = buried.flatten()
    angles, lengths = np.arctan2(ends[..., 1], ends[..., 0]).ravel(), np.hypot(ends[..., 0], ends[..., 1]).ravel()
    order, cover = angles.argsort(), _lowest_screens(terrain)
    row, ray, distance = SegmentFan(cover.segments - watcher.at).crossings(angles[order])
    line = order[ray]
    target = line // len(COLUMNS_YD)
    height = eye + (tops[target] - eye) * distance / lengths[line].clip(min=1e-9)
    opaque = ((cover.see_through_yd == 0) & np.isinf(cover.bottom))[row] & (cover.solid[row] | (distance > NEXT_TO_YD))
    stopped[line[opaque & (height < cover.top[row]) & (distance < lengths[line] - scales[target])]] = True
    reach_yd = NEXT_TO_YD * max(1, watcher.scale)
    beside = terrain.shapes.query(shapely.Point(watcher.at), predicate="dwithin", distance=reach_yd)
    leans = np.bincount(target[np.isin(cover.owner[row], beside)], minlength=len(targets)) > 0
    for aside in (across * side * LEAN_YD * watcher.scale for side in (-1, 1) if leans.any()):
        buried &= _under_ground(terrain, start + aside, eye, ends - aside[:, None], tops)
    hidden: Flags = np.where(leans, buried.all(axis=1), stopped.reshape(len(targets), -1).all(axis=1))
    hidden &= [each.stance not in ("watching", "firing") for each in targets]
    return hidden


def _under_ground(terrain: Terrain, starts: Floats, eye: float, ends: Floats, tops: Floats) -> Flags:
    """Flags the lines that the ground blocks, by target and line.

    Each is tried only where the middle one runs deepest.
    """

    def depth(shares: Floats, towards: Floats) -> Floats:
        x, y = (starts[:, n, None] + shares * towards[..., n] for n in (0, 1))
        return terrain.ground.at_each(*terrain.grid.hexes_at(x, y)) - eye - (tops[:, None] - eye) * shares

    shares = np.linspace(0, 1, _GROUND_SAMPLES)[None, 1:-1]
    deepest = depth(shares, ends.mean(axis=1, keepdims=True)).argmax(axis=1)
    return depth(shares[0, deepest][:, None], ends) > 1e-6
