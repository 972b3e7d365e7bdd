"""What lintels, floors, upstairs cover, smoke and foliage hide along a fan of rays, for many lines at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import Flags, Floats, Ints
from tacmap.geometry.runs import spread
from tacmap.geometry.sight.fan import RAYS, Fan, Singles
from tacmap.geometry.sight.relief import relief_of
from tacmap.geometry.sight.trace import PEER_OUT_YD
from tacmap.geometry.terrain import Terrain

Masks = NDArray[np.uint32]
"""A bit for each of a list of heights, the lowest first."""
TOUCH_YD = 1e-6
_BEYOND_YD = 1024.0
"""Farther than any hex of an area, so that a ray and a distance sort as one number."""
_YARD_BITS, _INDEX_BITS = 28, 22
_FLOOR_BAND = np.array([[1.0], [1.0], [np.inf], [1.0]])
"""A floor as an opaque layer, a yard above what it counts from: a layer with a bottom of 0 has no underside."""
_TICKS = 8192
"""How finely a figure's height is divided, to look up which probes lie under a height."""


class Probes:
    """The heights above its feet at which a figure is tried, in order."""

    def __init__(self, heights: Floats) -> None:
        self.heights, self.all = heights, np.uint32((1 << len(heights)) - 1)
        self.highest = float(heights[-1])
        self._ticks_a_yard = (_TICKS - 2) / self.highest
        counts = heights.searchsorted((np.arange(_TICKS) + 0.5) / self._ticks_a_yard)
        self._under: Masks = ((1 << counts) - 1).astype(np.uint32)

    def under(self, heights: Singles) -> Masks:
        """The probes that are lower than each height, to within a hair."""
        return self._under.take((heights * self._ticks_a_yard).clip(0, _TICKS - 1).astype(np.intp))


class Lines:
    """Lines along a fan's rays from a height, to targets whose feet are `yards` away and `drops` lower."""

    def __init__(
        self, fan: Fan, height: float, rays: Ints, yards: Singles, drops: Singles, slopes: tuple[Singles, Singles]
    ) -> None:
        """`slopes` are the least and the greatest at which anything of each target may show."""
        self.fan, self.height, self.yards, self.drops = fan, height, yards, drops
        # One whole number sorts by ray and then by distance, and keeps the line's index in its lowest bits.
        self._keys = np.sort(_keys(rays, yards) | np.arange(len(rays)))
        self._order, counts = self._keys & ((1 << _INDEX_BITS) - 1), np.bincount(rays, minlength=RAYS)
        self._least, self._greatest = (each.take(self._order) for each in slopes)
        self._ends, self.rays = counts.cumsum(), np.flatnonzero(counts)
        self.farthest = np.zeros(RAYS, dtype=np.float32)
        self.farthest[self.rays] = yards[self._order[self._ends[self.rays] - 1]]

    def beyond(self, rays: Ints, yards: Singles, low: Singles, high: Singles) -> tuple[Ints, Ints]:
        """Pairs the index of each place on a ray with that of each line that may pass it between two slopes."""
        first = self._keys.searchsorted(_keys(rays, yards))
        place, nth = spread(first, self._ends[rays] - first)
        met = np.flatnonzero(
            (self._least.take(nth) <= high.take(place)) & (self._greatest.take(nth) >= low.take(place))
        )
        return place.take(met), self._order.take(nth.take(met))

    def between(self, line: Ints, low: Singles, high: Singles, probes: Probes) -> Masks:
        """The probes, at the end of each of these lines, that lie between two slopes."""
        yards, drops = self.yards.take(line), self.drops.take(line)
        return probes.under(drops + yards * high) & ~probes.under(drops + yards * low)


def _keys(rays: Ints, yards: Singles) -> Ints:
    steps = (yards.clip(max=_BEYOND_YD - 1) * ((1 << _YARD_BITS) / _BEYOND_YD)).astype(np.int64)
    keys: Ints = (rays << _YARD_BITS | steps) << _INDEX_BITS
    return keys


class _Spans(NamedTuple):
    ray: Ints
    owner: Ints
    enters: Singles
    leaves: Singles


class _Screens(NamedTuple):
    """The relief's screens and after them the floors, each as an outline with one layer of no thickness."""

    edges: Floats
    owners: Ints
    closed: Flags
    floors: Floats
    """By owner, the height that its layers count from, or NaN for the ground's."""
    first_band: Ints
    bands: Floats


@lru_cache(maxsize=3)
def _screens_of(terrain: Terrain) -> _Screens:
    relief, floors = relief_of(terrain), terrain.floors.values()
    edges, more = [floor.screen_edges.reshape(-1, 4).T for floor in floors], np.arange(len(floors))
    stands_on = [np.nan if each.floor is None else each.floor for each in terrain.obstacles]
    counts = np.array([each.shape[1] for each in edges], dtype=np.int64)
    return _Screens(
        np.hstack((relief.screens, *edges)),
        np.concatenate((relief.owners, np.repeat(len(stands_on) + more, counts))),
        np.concatenate((relief.closed > 0, more >= 0)),
        np.array([*stands_on, *(floor.plane - 1 for floor in floors)]),
        np.concatenate((relief.first_band, relief.first_band[-1] + 1 + more)),
        np.hstack((relief.bands, np.tile(_FLOOR_BAND, len(floors)))),
    )


def _spans(lines: Lines, screens: _Screens) -> _Spans:
    """Where the lines' rays are inside each outline. A ray that starts inside one has an odd number of crossings."""
    owners, (edge, ray, yards) = screens.owners, lines.fan.crossings(screens.edges, lines.rays)
    owner = owners.take(edge)
    order = np.argsort((owner * RAYS + ray) * _BEYOND_YD + np.minimum(yards, _BEYOND_YD - 1), kind="stable")
    ray, yards, owner = ray.take(order), yards.take(order), owner.take(order)
    closed, begins = screens.closed.take(owner), np.ones(len(ray) + 1, dtype=bool)
    begins[1:-1] = (ray[1:] != ray[:-1]) | (owner[1:] != owner[:-1])
    firsts, enters = np.flatnonzero(begins), yards.copy()
    to_come = np.repeat(firsts[1:] - 1, np.diff(firsts)) - np.arange(len(ray))
    np.copyto(enters[1:], yards[:-1], where=closed[1:])
    enters *= ~(closed & begins[:-1])
    last = np.flatnonzero((~closed | (to_come & 1 == 0)) & (enters < lines.farthest.take(ray)))
    return _Spans(ray[last], owner[last], np.maximum(enters[last], TOUCH_YD), np.maximum(yards[last], TOUCH_YD))


def screened(terrain: Terrain, lines: Lines, probes: Probes) -> Masks:
    """Which probes are hidden at the end of each line by floors, and by obstacles that are more than a plain wall."""
    screens = _screens_of(terrain)
    if not len(screens.owners) or not len(lines.yards):
        return np.zeros(len(lines.yards), dtype=np.uint32)
    spans = _spans(lines, screens)
    rise, first = screens.floors[spans.owner], screens.first_band[spans.owner]
    low_down = np.flatnonzero(np.isnan(rise))
    middles = lines.fan.places(spans.ray[low_down], (spans.enters + spans.leaves)[low_down] / 2)
    rise[low_down] = terrain.ground.at_each(*terrain.grid.hexes_at(*middles))
    rise -= lines.height
    span, band = spread(first, screens.first_band[spans.owner + 1] - first)
    bottom, top, murk_a_yard, solid = screens.bands.take(band, axis=1)
    bottom, top = np.array((np.where(bottom > 0, bottom + rise[span], -1e9), top + rise[span]), dtype=np.float32)
    enters, leaves = spans.enters[span], spans.leaves[span]
    layer, line = lines.beyond(spans.ray[span], enters, *_slopes(bottom, top, enters, leaves))
    enters = enters.take(layer)
    leaves = np.maximum(enters, np.minimum(leaves.take(layer), lines.yards.take(line)))
    masks = lines.between(line, *_slopes(bottom.take(layer), top.take(layer), enters, leaves), probes)
    met = np.flatnonzero(masks)
    layer, enters, leaves = layer[met], enters[met], leaves[met]
    murk = np.where(np.isinf(murk_a_yard)[layer], 2, murk_a_yard.clip(max=1e9)[layer] * (leaves - enters))
    murk[(solid == 0)[layer] & (leaves <= PEER_OUT_YD)] = 0
    return _hidden(len(lines.yards), len(probes.heights), line[met], masks[met], murk)


def _slopes(bottom: Singles, top: Singles, enters: Singles, leaves: Singles) -> tuple[Singles, Singles]:
    """Returns the least and the greatest slope of a line that passes through each layer."""
    return np.minimum(bottom / enters, bottom / leaves), np.maximum(top / enters, top / leaves)


def _hidden(lines: int, probes: int, line: Ints, masks: Masks, murk: Floats) -> Masks:
    """Returns the probes hidden at the end of each line.

    Murk adds up over all that a line passes through, and hides once it is over 1.
    """
    hidden, opaque = np.zeros(lines, dtype=np.uint32), murk > 1
    # Plain assignment leaves few masks for `at`, which is several times slower.
    hidden[line[opaque]] = masks[opaque]
    more = np.flatnonzero(opaque & (masks & ~hidden.take(line) > 0))
    np.bitwise_or.at(hidden, line[more], masks[more])
    faint = np.flatnonzero(~opaque & (masks & ~hidden.take(line) > 0))
    faint = faint[np.bincount(line[faint], murk[faint], lines)[line[faint]] > 1]
    if len(faint):
        faint = faint[line[faint].argsort()]
        firsts, bits = np.flatnonzero(np.diff(line[faint], prepend=-1)), 1 << np.arange(probes, dtype=np.uint32)
        sums = np.add.reduceat((masks[faint] & bits[:, None] > 0) * murk[faint], firsts, axis=1)
        hidden[line[faint[firsts]]] |= bits @ (sums > 1 + 1e-9)
    return hidden
