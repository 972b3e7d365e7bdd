"""Traces fields of view over floors. What an eye's rays meet is found once, and serves every floor.

Each floor has its own copy of all the rays, which is numbered on from the last floor's as if it had eyes of its own.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from tacmap.geometry.floors import Floor, Parts
from tacmap.geometry.hexes import Floats, Ints
from tacmap.geometry.raster import Raster
from tacmap.geometry.sight.fields import shadows
from tacmap.geometry.sight.fields.looks import SPARE_YD, Look, Traced, cells_of, fans_of, rows_near, skylines_of
from tacmap.geometry.sight.fields.polygon import Polygons
from tacmap.geometry.sight.fields.rays import RAY_BITS, RAYS, Fans, farthest, widened
from tacmap.geometry.sight.fields.sectors import CHEST_YD, Fanned, Skyline
from tacmap.geometry.sight.fields.shadows import STEP_BITS, STEP_YD, STEPS, Blinds, Runs, Stretches
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.terrain import Terrain

_NO_LINE = 1e9
"""The least slope along a ray that leads to no floor."""


@lru_cache(maxsize=16)
def _rims(floors: tuple[Floor, ...]) -> Parts:
    edges, _, boxes = (np.concatenate(each, axis=-1) for each in zip(*(floor.rim for floor in floors), strict=True))
    return Parts(edges, np.arange(len(floors)).repeat([len(each.rim.areas) for each in floors]), boxes)


def on_floors(terrain: Terrain, looks: Sequence[Look], floors: tuple[Floor, ...]) -> list[Traced]:
    """Returns every look's field on the first floor, then on the second, and so on."""
    fans, sights = fans_of(looks), np.array([look.sight_yd for look in looks], dtype=float)
    chests = np.array([[each.height + CHEST_YD] for each in floors])
    rises, size = (chests - fans.height).ravel(), len(floors) * fans.size
    ray, near, far = shadows.stretches_within(_rims(floors), fans, *_rims(floors).near(fans.x, fans.y, sights))
    far = np.minimum(far, sights[(ray >> RAY_BITS) % len(looks)])
    footing = Stretches(ray, near, far, rises[ray >> RAY_BITS]).only(near < far)
    # No change short of a new floor plan uncovers what the floors hide, so that is outside the region.
    wanted = _not_under_floors(terrain, fans, footing, chests)
    ray, (near, far) = wanted.starts >> STEP_BITS, ((each & (STEPS - 1)) * STEP_YD for each in wanted)
    depths, lowest, rise = farthest(size, ray, far), np.full(size, _NO_LINE), rises[ray >> RAY_BITS]
    np.minimum.at(lowest, ray, rise / np.maximum(np.where(rise > 0, far, near), 1e-6))
    cells: list[Raster | None] = [None] * len(rises)
    skylines = [Skyline()] * len(looks)
    if len(ray):
        lines = _Lines(terrain, looks, fans, chests, depths.reshape(len(floors), -1), lowest.reshape(len(floors), -1))
        hidden, standing = lines.hidden(footing)
        cells, skylines = lines.cells(shadows.left_of(wanted, *hidden)), skylines_of(standing, len(looks))
    regions = zip((widened(depths) + SPARE_YD).reshape(-1, RAYS), lowest.reshape(-1, RAYS), strict=True)
    found = []
    for (floor, n), own, (deep, low) in zip(product(floors, range(len(looks))), cells, regions, strict=True):
        eye, sight_yd, _ = looks[n]
        lower, higher = sorted((eye[2], floor.height + CHEST_YD))
        found.append(Traced(own, Fanned(eye, sight_yd + SPARE_YD, deep.copy(), low.copy(), lower, skylines[n], higher)))
    return found


def _not_under_floors(terrain: Terrain, fans: Fans, footing: Stretches, chests: Floats) -> Runs:
    """Returns the places of some footing that no floor hides."""
    wanted, depths = shadows.steps_between(*footing[:3]), farthest(len(chests) * fans.size, footing.ray, footing.far)
    depths = depths.reshape(len(chests), -1)
    lowest, highest = np.minimum(fans.height, chests.min()), np.maximum(fans.height, chests.max())
    if not (found := shadows.floor_blinds(terrain, fans, lowest, highest, depths.max(axis=0))):
        return wanted
    blinds, planes = found
    rises = (chests - fans.height).take(blinds.ray >> RAY_BITS, axis=1)
    floor, nth = ((rises > planes) != (planes < 0)).nonzero()
    hidden = shadows.hidden_by_pairs(footing, _copied(blinds, nth, floor * fans.size))
    return shadows.left_of(wanted, shadows.places_in(hidden))


def _copied(blinds: Blinds, nth: Ints, ahead: Ints) -> Blinds:
    """Returns some blinds, each moved so many rays ahead."""
    return Blinds(blinds.ray[nth] + ahead, blinds.yards[nth], blinds.low[nth], blinds.high[nth])


class _Lines:
    """The lines from some eyes to the chests on some floors, and the cover and the ground that may lie across them."""

    def __init__(
        self, terrain: Terrain, looks: Sequence[Look], fans: Fans, chests: Floats, depths: Floats, lowest: Floats
    ) -> None:
        """`chests` is a column of heights. `depths` and `lowest` hold, by floor and ray, the reach and least slope."""
        self.terrain, self.chests, self.depths, self.lowest = terrain, chests, depths, lowest
        self.rows, self.deepest = rows_of(terrain), depths.max(axis=0)
        self.fans, self.sights = Fans(fans.eyes, self.deepest.nonzero()[0]), [look.sight_yd for look in looks]
        near = rows_near(terrain, looks, self.deepest.reshape(-1, RAYS).max(axis=1).tolist())
        # Most cover is under every line. A line to a floor above the eye is at least `least` steep.
        least = np.maximum(0, lowest.reshape(len(chests), -1, RAYS).min(axis=(0, 2)))
        x, y, half = self.rows.circles.take(near.row, axis=1)
        yards = np.maximum(np.sqrt((x - fans.x[near.eye]) ** 2 + (y - fans.y[near.eye]) ** 2) - half, 0)
        high = near.top >= yards * least[near.eye] + np.minimum(fans.height, chests.min())[near.eye]
        self.near = near = near.only(high | ~near.hard)
        height = fans.height[near.eye]
        self.tall = near.hard & (near.top >= np.maximum(height, chests)) & (near.bottom <= np.minimum(height, chests))
        """By floor: the rows that stop every line from their eyes. These cut an exact polygon."""

    def cells(self, seen: Runs) -> list[Raster | None]:
        """Returns the cells of some places that tall cover leaves in view, by floor and then by eye."""
        fans, (floors, size) = self.fans, self.depths.shape
        if not len(seen.starts):
            return [None] * (floors * len(self.sights))
        limits = widened(farthest(floors * size, seen.starts >> STEP_BITS, (seen.ends & (STEPS - 1)) * STEP_YD))
        limits = np.minimum(limits + SPARE_YD * (limits > 0), np.repeat(self.sights * floors, RAYS))
        floor, nth = self.tall.nonzero()
        copies = Fans(np.concatenate([fans.eyes] * floors, axis=1), fans.rays[:0])
        walls = copies.seen(self.rows.edges, self.near.row[nth], floor * len(self.sights) + self.near.eye[nth])
        return cells_of(seen, copies.eyes, Polygons(walls, limits))

    def hidden(self, footing: Stretches) -> tuple[list[Runs], Blinds]:
        """Returns what the ground and all but the tall cover hide, and the blinds that stand on the ground."""
        fans, lowest = self.fans, self.lowest.min(axis=0)
        cover, row = shadows.cover_blinds(self.terrain, fans, self.near, self.deepest)
        steep = (cover.high >= lowest[cover.ray]).nonzero()[0]
        cover, row = cover.only(steep), row[steep]
        ground = shadows.ground_along(self.terrain, fans, self.deepest)
        ground = ground.only(ground.rise >= lowest[ground.ray] * np.where(ground.rise > 0, ground.near, ground.far))
        blinds = shadows.joined(cover, shadows.ground_blinds(ground))
        matter = (blinds.high >= self.lowest.take(blinds.ray, axis=1)) & (
            blinds.yards < self.depths.take(blinds.ray, axis=1)
        )
        matter[:, : len(row)] &= ~self.tall.take(row, axis=1)
        floor, nth = matter.nonzero()
        under, buried = (ground.rise > (self.chests - fans.height).take(ground.ray >> RAY_BITS, axis=1)).nonzero()
        return [
            shadows.places_in(shadows.hidden_by_pairs(footing, _copied(blinds, nth, floor * fans.size))),
            shadows.steps_between(ground.ray[buried] + under * fans.size, ground.near[buried], ground.far[buried]),
        ], blinds.only(np.isinf(blinds.low).nonzero()[0])
