"""What lintels, floors, upstairs cover, smoke and foliage hide along a fan of rays, for many lines at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import Floats, Ints
from tacmap.geometry.runs import spread
from tacmap.geometry.sight.fan import RAYS, Fan
from tacmap.geometry.sight.relief import Relief, relief_of
from tacmap.geometry.sight.trace import PEER_OUT_YD
from tacmap.geometry.terrain import Terrain

Masks = NDArray[np.uint32]
"""A bit for each of a list of heights, the lowest first."""
TOUCH_YD = 1e-6
_BEYOND_YD = 1024.0
"""Farther than any hex of an area, so that a ray and a distance sort as one number."""


def below(counts: Ints) -> Masks:
    """The mask of the lowest so many heights."""
    return ((1 << counts) - 1).astype(np.uint32)


class _Spans(NamedTuple):
    ray: Ints
    owner: Ints
    band: Ints
    enters: Floats
    leaves: Floats


def _spans(relief: Relief, fan: Fan, farthest: Floats) -> _Spans:
    """Where each ray is inside each screen. A ray that starts inside one has an odd number of crossings."""
    edge, ray, yards = fan.crossings(relief.screens, np.flatnonzero(farthest))
    group = relief.owners[edge] * RAYS + ray
    order = np.argsort(group * _BEYOND_YD + yards.clip(max=_BEYOND_YD - 1))
    group, ray, yards, owner = group[order], ray[order], yards[order], relief.owners[edge][order]
    closed = relief.closed[owner] > 0
    to_come = group.searchsorted(group, "right") - np.arange(len(group)) - 1
    enters = np.where(closed, np.where(np.diff(group, prepend=-1) == 0, np.roll(yards, 1), 0), yards)
    last = np.flatnonzero((~closed | (to_come % 2 == 0)) & (enters < farthest[ray]))
    span, band = spread(relief.first_band[owner[last]], np.diff(relief.first_band)[owner[last]])
    last = last[span]
    return _Spans(ray[last], owner[last], band, enters[last].clip(min=TOUCH_YD), yards[last])


def screened(
    terrain: Terrain, fan: Fan, height: float, rays: Ints, yards: Floats, floors: Floats, probes: Floats
) -> Masks:
    """Which of the heights `probes` are hidden at each target."""
    relief = relief_of(terrain)
    farthest = np.zeros(RAYS)
    np.maximum.at(farthest, rays, yards)
    spans = _spans(relief, fan, farthest)
    ground = terrain.footing(spans.owner, *fan.places(spans.ray, (spans.enters + spans.leaves) / 2))
    order = np.argsort(keys := rays * _BEYOND_YD + yards)
    first, end = keys[order].searchsorted((spans.ray * _BEYOND_YD + spans.enters, (spans.ray + 1) * _BEYOND_YD - 1))
    span, nth = spread(first, (end - first).clip(min=0))
    target = order[nth]
    bottom, top, murk_a_yard, solid = relief.bands[:, spans.band[span]]
    far, rise = yards[target], ground[span] - height
    enters, leaves = spans.enters[span], spans.leaves[span].clip(TOUCH_YD, far)
    bottom, top = np.where(bottom > 0, bottom + rise, -1e9), top + rise
    low = probes.searchsorted(height - floors[target] + far * np.minimum(bottom / enters, bottom / leaves))
    high = probes.searchsorted(height - floors[target] + far * np.maximum(top / enters, top / leaves), "right")
    murk = np.where(np.isinf(murk_a_yard), 2, murk_a_yard.clip(max=1e9) * (leaves - enters))
    murk[(solid == 0) & (leaves <= PEER_OUT_YD)] = 0
    return _hidden(len(rays), len(probes), target, low, high, murk)


def floored(
    terrain: Terrain, fan: Fan, height: float, rays: Ints, yards: Floats, floors: Floats, probes: Floats
) -> Masks:
    """Which of the heights `probes` a floor or a roof hides at each target."""
    hidden = np.zeros(len(rays), dtype=np.uint32)
    for floor in terrain.floors.values():
        for bit, probe in enumerate(probes.tolist()):
            shares = floor.shares(height, floors + probe)
            across = np.flatnonzero(~np.isnan(shares))
            hidden[across[floor.screens_at(*fan.places(rays[across], (yards * shares)[across]))]] |= 1 << bit
    return hidden


def _hidden(targets: int, probes: int, target: Ints, low: Ints, high: Ints, murk: Floats) -> Masks:
    """Returns the heights hidden at each target, as bit masks.

    Murk adds up over all that a line passes through, and hides once it is over 1.
    """
    hidden, opaque = np.zeros(targets, dtype=np.uint32), murk > 1
    np.bitwise_or.at(hidden, target[opaque], below(high[opaque]) ^ below(low[opaque]))
    faint = ~opaque & (high > low)
    faint &= (np.bincount(target[faint], murk[faint], targets) > 1)[target]
    dimmed, row = np.unique(target[faint], return_inverse=True)
    steps = np.zeros((len(dimmed), probes + 1))
    np.add.at(steps, (row, low[faint]), murk[faint])
    np.subtract.at(steps, (row, high[faint]), murk[faint])
    hidden[dimmed] |= ((steps.cumsum(axis=1)[:, :-1] > 1 + 1e-9) @ (1 << np.arange(probes))).astype(np.uint32)
    return hidden
