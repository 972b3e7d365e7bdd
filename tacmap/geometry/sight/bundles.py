"""Whether points show, for many lines from many sources at once. The answers are those of `trace`.

Each test is tried only on the lines that the cheaper ones have left.
"""

from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Flags, Floats, Ints
from tacmap.geometry.runs import run_starts, spread
from tacmap.geometry.sight.trace import Shades, shades
from tacmap.geometry.terrain import Terrain, slopes_over

_BUNDLES_AT_ONCE = 256
_GROUND_SHARES = np.linspace(0, 1, 50)[1:-1]
_FEW_LINES = 24
_FEW_OBSTACLES = 150
"""With more in the way, it pays to try walls first, and the rest only on the lines that are left."""
_STRETCH_HEXES = 1.6
"""So long a stretch keeps to the hexes whose q and r are within 1 of those at its middle."""
_WALL_YD = 2
_SPARE_YD = 0.05
_ANYWHERE = np.array([[0], [np.inf]])


class Bundles(NamedTuple):
    """Lines that keep close together. Each bundle runs from one source to as many places as the others."""

    sources: Floats
    """By bundle: x, y and height."""
    ends: Floats
    """By bundle and line: x and y."""
    heights: Floats
    """By bundle and line: the heights of the points that stand at its end, the highest first."""


def any_shown(terrain: Terrain, bundles: Bundles) -> Flags:
    """Flags the bundles in which any point shows."""
    return shown_and_stops(terrain, bundles)[0]


def shown_and_stops(terrain: Terrain, bundles: Bundles) -> tuple[Flags, Floats]:
    """Returns `any_shown`, and as two rows the yards between which each bundle's lines are all stopped.

    Those are 0 and infinity unless each line is stopped by one thing.
    """
    found, stops = np.zeros(len(bundles.sources), dtype=bool), np.zeros((2, len(bundles.sources)))
    for start in range(0, len(found), _BUNDLES_AT_ONCE):
        lines = _Lines(terrain, Bundles._make(each[start : start + _BUNDLES_AT_ONCE] for each in bundles))
        left, points = lines.past_cover()
        near, far = (lines.stops * lines.lengths).reshape(2, -1, lines.across)
        stops[:, start : start + _BUNDLES_AT_ONCE] = near.min(axis=1), far.max(axis=1)
        if not len(left):
            continue
        bundle, highest = start + left // lines.across, points.argmax(axis=1)
        # The highest point that cover leaves nearly always decides.
        best = np.lexsort((-lines.heights[left, highest], bundle))[run_starts(bundle)]
        only = np.arange(points.shape[1]) == highest[best, None]
        found[bundle[best]] = lines.past_ground_and_floors(left[best], only)
        rest = (~found[bundle]).nonzero()[0]
        found[bundle[rest][lines.past_ground_and_floors(left[rest], points[rest])]] = True
    return found, stops


def any_struck(terrain: Terrain, bundles: Bundles, bundle: Ints, owner: Ints) -> Flags:
    """Flags the bundles in which the line to any point passes through an obstacle that is paired with them."""
    lines = _Lines(terrain, bundles)
    line, _, low, high, *_ = lines.shades(np.ones(len(lines.ends), dtype=bool), bundle, owner)
    heights = lines.heights[line]
    struck = line[((heights >= low[:, None]) & (heights <= high[:, None])).any(axis=1)]
    found: Flags = np.bincount(struck // lines.across, minlength=len(bundles.sources)) > 0
    return found


def _horizons(terrain: Terrain, sources: Floats, ends: Floats, lowest: Floats) -> Floats:
    """Returns `Terrain.horizons` where they are above the `lowest` heights that matter, and otherwise no more.

    Hex edges are crossed exactly, but only in those short stretches where a line runs near the ground.
    """
    if len(ends) <= _FEW_LINES or not terrain.ground:
        return terrain.horizons(sources[:, :2], sources[:, 2], ends)
    starts, rays, height = sources[:, :2], ends - sources[:, :2], sources[:, 2]
    (q, r), (dq, dr) = terrain.grid.axial(*starts.T), terrain.grid.axial(*rays.T)
    counts = (np.maximum(np.abs(dq), np.abs(dr)) / _STRETCH_HEXES).astype(np.int64) + 1
    line, nth = spread(np.zeros_like(counts), counts)
    middles, climbs = (nth + 0.5) / counts[line], lowest - height
    hexes = (np.rint(at[line] + by[line] * middles).astype(np.int64) for at, by in ((q, dq), (r, dr)))
    dips = (height - np.abs(climbs) / counts / 2 - 1e-6)[line] + climbs[line] * middles
    close, found = np.flatnonzero(terrain.ground.highest_near(*hexes) >= dips), np.full(len(ends), -np.inf)
    if len(close):
        line, nth = line[close], nth[close, None]
        count = counts[line, None]
        along, floors = terrain.grounds_along(*(starts[line] + rays[line] * (nth + n) / count for n in (0, 1)))
        np.maximum.at(found, line, slopes_over((along + nth) / count, floors - height[line, None]).max(axis=1))
    found += height
    return found


class _Lines:
    """The lines of some bundles, numbered straight through."""

    def __init__(self, terrain: Terrain, bundles: Bundles) -> None:
        self.terrain, self.bundles, self.across = terrain, bundles, bundles.ends.shape[1]
        self.sources, self.ends = bundles.sources.repeat(self.across, axis=0), bundles.ends.reshape(-1, 2)
        self.heights, self.rays = bundles.heights.reshape(len(self.ends), -1), self.ends - self.sources[:, :2]
        self.x, self.y, self.dx, self.dy = (each.copy() for each in (*self.sources.T[:2], *self.rays.T))
        self.lengths = np.hypot(self.dx, self.dy) + 1e-30
        self.stops = _ANYWHERE.repeat(len(self.ends), axis=1)
        """As two rows: the shares of each line between which one thing was found that hides all its points."""

    def past_cover(self) -> tuple[Ints, Flags]:
        """Returns the lines that cover does not wholly hide, and which of their points it leaves."""
        tables, found = self.terrain.index.tables, []
        if self.terrain.ground:
            self._stop_the_plainly_buried()
        left = np.isinf(self.stops[1])
        bundle, owner = self._obstacles_along(left.reshape(-1, self.across).any(axis=1).nonzero()[0])
        layered = tables.first_layer[owner + 1] > tables.first_layer[owner]
        bundle, owner = bundle[layered], owner[layered]
        layers = tables.layers[tables.first_layer[owner]]
        walls = (layers[:, 1] >= _WALL_YD) & (layers[:, 3] == 0)
        for these in (walls, ~walls) if len(owner) > _FEW_OBSTACLES else (slice(None),):
            line, _, low, high, murk, _, enters, leaves = each = self.shades(left, bundle[these], owner[these])
            hides_all = (murk > 1 + 1e-9) & (low <= self.heights[line, -1]) & (high >= self.heights[line, 0])
            wholly = hides_all.nonzero()[0]
            np.minimum.at(self.stops[1], line[wholly], leaves[wholly])
            nearest = wholly[leaves[wholly] == self.stops[1, line[wholly]]]
            self.stops[0, line[nearest]] = enters[nearest]
            if not (left := np.isinf(self.stops[1])).any():
                return np.zeros(0, dtype=np.int64), np.zeros((0, self.heights.shape[1]), dtype=bool)
            found.append(each[:5])
        line, _, low, high, murk = map(np.concatenate, zip(*found, strict=True))
        matter = (left[line] & (high >= self.heights[line, -1])).nonzero()[0]
        matter = matter[line[matter].argsort(kind="stable")]
        line, heights, kept = line[matter], self.heights[line[matter]], np.flatnonzero(left)
        murks = ((heights >= low[matter, None]) & (heights <= high[matter, None])) * murk[matter, None]
        firsts, points = run_starts(line), np.ones((len(kept), heights.shape[1]), dtype=bool)
        points[kept.searchsorted(line[firsts])] = np.add.reduceat(murks, firsts) <= 1 + 1e-9
        showing = points.any(axis=1)
        return kept[showing], points[showing]

    def past_ground_and_floors(self, lines: Ints, points: Flags) -> Flags:
        """Flags the lines with a flagged point that neither the ground nor a floor hides."""
        if not len(lines):
            return np.zeros(0, dtype=bool)
        sources, ends, heights = self.sources[lines], self.ends[lines], self.heights[lines]
        horizons = _horizons(self.terrain, sources, ends, np.where(points, heights, np.inf).min(axis=1))
        nth, point = np.nonzero(points & (heights >= horizons[:, None] - 1e-9))
        for floor in self.terrain.floors.values() if len(nth) else ():
            clear = ~floor.stops(sources[nth], ends[nth], heights[nth, point])
            nth, point = nth[clear], point[clear]
        found: Flags = np.bincount(nth, minlength=len(lines)) > 0
        return found

    def _stop_the_plainly_buried(self) -> None:
        """Stops the lines that are under the ground where the middle one of their bundle runs deepest."""
        grid, ground = self.terrain.grid, self.terrain.ground

        def depths(lines: slice, shares: Floats) -> Floats:
            x, y, dx, dy, start, end = (
                each[lines, None] for each in (self.x, self.y, self.dx, self.dy, self.sources[:, 2], self.heights[:, 0])
            )
            return ground.at_each(*grid.hexes_at(x + shares * dx, y + shares * dy)) - start - (end - start) * shares

        deepest = _GROUND_SHARES[depths(slice(self.across // 2, None, self.across), _GROUND_SHARES).argmax(axis=1)]
        shares = deepest.repeat(self.across)
        np.copyto(self.stops, shares, where=depths(slice(None), shares[:, None])[:, 0] > 1e-6)

    def _obstacles_along(self, bundles: Ints) -> tuple[Ints, Ints]:
        """Returns pairs of a bundle and an obstacle, with every pair that meets among them."""
        (x, y, radius), starts = self.terrain.index.circles, self.bundles.sources[bundles, :2]
        dx, dy = (each.reshape(-1, self.across)[bundles] for each in (self.dx, self.dy))
        angles = np.arctan2(dy.sum(axis=1), dx.sum(axis=1))
        cos, sin = np.cos(angles), np.sin(angles)
        along, widths = dx * cos[:, None] + dy * sin[:, None], np.abs(dy * cos[:, None] - dx * sin[:, None]).max(axis=1)
        x, y, (x0, y0) = x - self.x[0], y - self.y[0], (starts - (self.x[0], self.y[0])).T
        normals = np.stack((-sin, cos, x0 * sin - y0 * cos), axis=1).astype(np.float32)
        aside = np.einsum("ij,jk->ik", normals, np.stack((x, y, np.ones_like(x))).astype(np.float32))
        np.abs(aside, out=aside)
        aside -= (radius + _SPARE_YD).astype(np.float32)
        nth, owner = np.divmod(np.flatnonzero(aside <= widths.astype(np.float32)[:, None]), max(1, len(x)))
        ahead, radius = (x[owner] - x0[nth]) * cos[nth] + (y[owner] - y0[nth]) * sin[nth], radius[owner] + _SPARE_YD
        kept = (ahead + radius >= along.min(axis=1, initial=0)[nth]) & (ahead - radius <= along.max(axis=1)[nth])
        return bundles[nth[kept]], owner[kept]

    def shades(self, left: Flags, bundle: Ints, owner: Ints) -> Shades:
        """Returns what obstacles hide along the flagged lines of the bundles that they are paired with."""
        index, counts = self.terrain.index, left.reshape(-1, self.across).sum(axis=1)
        pair, nth = spread((counts.cumsum() - counts)[bundle], counts[bundle])
        line, owner = np.flatnonzero(left)[nth], owner[pair]
        x, y, radius = index.circles.take(owner, axis=1)
        aside = np.abs(self.dx[line] * (y - self.y[line]) - self.dy[line] * (x - self.x[line]))
        near = np.flatnonzero(aside <= (radius + _SPARE_YD) * self.lengths[line])
        line, owner, firsts = line[near], owner[near], index.tables.first_edge
        pair, edge = spread(firsts[owner], firsts[owner + 1] - firsts[owner])
        x, y, dx, dy = (each[line][pair] for each in (self.x, self.y, self.dx, self.dy))
        x0, y0, x1, y1 = index.tables.segments.reshape(-1, 4).take(edge, axis=0).T
        x0, y0, x1, y1 = x0 - x, y0 - y, x1 - x, y1 - y
        one, other = dx * y0 - dy * x0, dx * y1 - dy * x1
        met = np.flatnonzero((one > 0) != (other > 0))
        pair, x0, y0, x1, y1, dx, dy, one, other = (each[met] for each in (pair, x0, y0, x1, y1, dx, dy, one, other))
        share = one / (one - other)
        along = ((x0 + share * (x1 - x0)) * dx + (y0 + share * (y1 - y0)) * dy) / (dx * dx + dy * dy)
        order = (pair + 1j * along).argsort(kind="stable")  # By pair, then by fraction. Pairs are in order already.
        pair, along = pair[order], along[order]
        spans = self.terrain.spans_between(self.sources[:, :2], self.rays, line[pair], owner[pair], along)
        return shades(self.terrain, spans, self.sources[:, 2], self.lengths)
