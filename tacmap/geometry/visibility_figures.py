"""Which figures a group of watchers can see, by the same exact lines as an attack."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tacmap.geometry.exposure import Figure, exposure
from tacmap.geometry.sight import Flags
from tacmap.geometry.terrain import Terrain
from tacmap.geometry.visibility import Fan
from tacmap.geometry.visibility_field import screens, walls_among

_CORRIDOR_YD = 0.65
"""No line between two man-sized figures strays farther than this from their centres, even from one who leans out."""
_MOST_REMEMBERED = 5000


@lru_cache(maxsize=256)
def _verdicts(terrain: Terrain, watcher: Figure) -> dict[Figure, bool]:
    """Filled in by the caller, so that a move costs only the lines to and from the figure that moved."""
    return {}


def seen_by_any(terrain: Terrain, watchers: Sequence[Figure], targets: Sequence[Figure]) -> list[bool]:
    known = {watcher: _verdicts(terrain, watcher) for watcher in watchers}
    for watcher, verdicts in known.items():
        if len(verdicts) > _MOST_REMEMBERED:
            verdicts.clear()
        if fresh := [target for target in targets if target not in verdicts]:
            blocked = _walled_off(terrain, watcher, fresh).tolist()
            verdicts.update({target: False for target, walled in zip(fresh, blocked, strict=True) if walled})

    def seen(target: Figure) -> bool:
        if any(verdicts.get(target) for verdicts in known.values()):
            return True
        for watcher in sorted(known, key=lambda each: math.dist(each.at, target.at)):
            if target not in known[watcher]:
                known[watcher][target] = watcher.at == target.at or exposure(terrain, watcher, target).seen
            if known[watcher][target]:
                return True
        return False

    return [seen(target) for target in targets]


def _walled_off(terrain: Terrain, watcher: Figure, targets: Sequence[Figure]) -> Flags:
    """Whether one wall, higher than both, closes the whole corridor to each target. It spares most exact lines."""
    cover = screens(terrain)
    cover = cover.only(walls_among(cover) & (cover.top >= watcher.floor + 2 * watcher.scale))
    segments, away = cover.segments - watcher.at, np.array([target.at for target in targets]) - watcher.at
    angles = np.arctan2(away[:, 1], away[:, 0])
    order = angles.argsort()
    wall, ray, _ = Fan(segments).crossings(angles[order])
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
