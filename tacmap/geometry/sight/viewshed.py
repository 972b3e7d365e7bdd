"""What one shooter can see of a figure in every hex of an area. Good for shading a map, never for a ruling.

The body is reduced to four columns and the few heights, the probes, at which a part's exposure changes."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tacmap.geometry.area import Area
from tacmap.geometry.body import BUILDS, NEXT_TO_YD, PARTS, Body, Posture, Ranks, samples
from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Flags, Floats, Ints
from tacmap.geometry.sight.exposure import LEAN_YD, vantages
from tacmap.geometry.sight.fan import RAYS, Bearings, Crossings, Fan, Rays, Singles, distinct
from tacmap.geometry.sight.relief import floors_of, relief_of
from tacmap.geometry.sight.screens import TOUCH_YD, Lines, Masks, Probes, screened
from tacmap.geometry.terrain import Obstacle, Terrain

_COLUMNS_YD = np.array((-0.3, -0.1, 0.1, 0.3))
"""To the shooter's right, which is the left of a figure that faces him."""
_LIMBS = {"arm": (0, 3), "hand": (0, 3), "leg": (1, 2), "foot": (1, 2)}
_DECIDING_ROWS = (2, 5)
"""Of a part's eight rows, these make it a quarter and three quarters hidden."""
_NOTHING = -1e12
"""The slope along a ray that meets nothing."""
_ON_A_RING = 1e-3
_SPARE_SLOPE = 1e-4
_MANY_TARGETS = 30_000
"""So many that it is quicker to follow every ray than to find those that they need."""


class Viewshed(NamedTuple):
    seen: Ints
    """The indexes of the area's hexes in which some of the figure shows."""
    ranks: Ranks
    past_own_cover: Flags
    """Both have an entry for each hex in `seen`."""


class _Probes(NamedTuple):
    across_yd: Floats
    probes: Probes
    columns: Ints
    """Two for each part, which for a limb are the same."""
    bits: Masks
    """The two probes of each part."""

    def ranks(self, masks: Masks) -> Ranks:
        one, other = (np.bitwise_count(masks.take(columns, axis=0) & self.bits[:, None]) for columns in self.columns.T)
        ranks: Ranks = ((one + other) >> 1).T  # Of a part's four samples, two make it half exposed.
        return ranks


@cache
def _probes_for(posture: Posture, scale: float) -> _Probes:
    _, heights, parts = samples(posture)
    deciding = np.array([heights[parts[part]][list(_DECIDING_ROWS)] for part in PARTS])
    probes = np.unique(deciding)
    sides = (part.partition("_") for part in PARTS)
    columns = [(_LIMBS[limb][side == "left"],) * 2 if limb else (1, 2) for side, _, limb in sides]
    bits = (1 << probes.searchsorted(deciding)).sum(axis=1).astype(np.uint32)
    return _Probes(_COLUMNS_YD * scale, Probes(probes * scale), np.array(columns), bits)


class _Targets(NamedTuple):
    x: Floats
    y: Floats
    ring: Ints
    floor: Floats

    def only(self, which: Ints) -> "_Targets":
        return _Targets._make(each[which] for each in self)


def viewshed(
    terrain: Terrain, area: Area, shooter: Body, posture: Posture, scale: float = 1, level: str = GROUND
) -> Viewshed:
    """Estimates the exposure of a figure in each hex of the area that has a floor on that level.

    It looks from the best place that the shooter can hold his weapon, as `exposure` does.
    """
    body, shooter = _probes_for(posture, scale), shooter.placed(terrain)
    targets = _Targets(area.x, area.y, area.rings(terrain.grid.hex_at(shooter.at)), floors_of(terrain, area, level))
    rays = Fan(shooter.at).nearest_rays(area.x, area.y, body.across_yd)
    masks = _in_view(terrain, Fan(shooter.at), shooter.muzzle[2], targets, rays, body.probes)
    past = np.zeros(len(area), dtype=bool)
    if beside := terrain.parts_near(shooter.at, NEXT_TO_YD * max(1, shooter.scale), shooter.level):
        past = _look_past(terrain, shooter, beside, targets, rays, body, masks)
    seen = np.flatnonzero(masks.any(axis=0))
    if level != GROUND:
        seen = seen[terrain.have_floor(np.column_stack((area.q[seen], area.r[seen])), level)]
    return Viewshed(seen, body.ranks(masks.take(seen, axis=1)), past[seen])


def _look_past(
    terrain: Terrain, shooter: Body, beside: list[Obstacle], targets: _Targets, rays: Rays, body: _Probes, masks: Masks
) -> Flags:
    """Returns the hexes behind cover next to the shooter. He raises the weapon or leans out if that shows more."""
    fan, muzzle, lean_yd = Fan(shooter.at), shooter.muzzle[2], LEAN_YD * shooter.scale
    steepest, walled = _own_cover(terrain, shooter, beside)
    slopes = np.maximum(steepest.take(rays[0]), steepest.take(rays[-1]))
    hindered = slopes * targets.ring > targets.floor - muzzle
    raised = {spot[2] for spot in vantages(terrain, shooter, (0, 0), beside) if spot[:2] == shooter.at} - {muzzle}
    ways = [(fan, height, hindered) for height in sorted(raised)]
    for side in (-1, 1):
        ways.append(
            (Fan(shooter.at, side * lean_yd), muzzle, hindered & ~np.roll(walled, -side * RAYS // 4).take(rays[0]))
        )
    bearings = Bearings(shooter.at, relief_of(terrain).circles, lean_yd) if hindered.any() else None
    for way, height, tried in ways:
        if len(which := np.flatnonzero(tried)):
            some = targets.only(which)
            own = way.nearest_rays(some.x, some.y, body.across_yd) if way.lean_yd else rays.take(which, axis=1)
            found = _in_view(terrain, way, height, some, own, body.probes, bearings)
            seen = np.flatnonzero(found.any(axis=0))
            found, which = found[:, seen], which[seen]
            better = body.ranks(found).sum(axis=1) > body.ranks(masks[:, which]).sum(axis=1)
            masks[:, which[better]] = found[:, better]
    past: Flags = slopes > _NOTHING
    return past


def _own_cover(terrain: Terrain, shooter: Body, beside: list[Obstacle]) -> tuple[Floats, Flags]:
    """By ray: the slope to the top of the cover beside him, and whether it keeps him from leaning that way."""
    reach, fan = BUILDS[shooter.posture].reach * shooter.scale, Fan(shooter.at)
    *edges, tops, climbs = np.array(
        [
            (*a, *b, max((band.top for band in each.bands), default=0), each.climb_yd)
            for each in beside
            for a, b in pairwise(each.points + each.points[:1] * each.closed)
        ]
    ).T
    edge, ray, yards = fan.crossings(np.array(edges), np.arange(RAYS))
    floors = terrain.ground.at_each(*terrain.grid.hexes_at(*fan.places(ray, yards)))
    if shooter.level != GROUND:
        floors[:] = terrain.floors[shooter.level].height
    steepest, walled = np.full(RAYS, _NOTHING), np.zeros(RAYS, dtype=bool)
    np.maximum.at(steepest, ray, (floors + tops[edge] - shooter.muzzle[2]) / yards.clip(min=TOUCH_YD))
    walled[ray[(yards < LEAN_YD * shooter.scale) & (climbs[edge] >= reach)]] = True
    return steepest, walled


def _in_view(
    terrain: Terrain,
    fan: Fan,
    height: float,
    targets: _Targets,
    rays: Rays,
    probes: Probes,
    bearings: Bearings | None = None,
) -> Masks:
    """Returns which probe heights show at each target, as bit masks, with a row for each column of the body.

    `rays` lead to those columns. With `bearings`, only the walls that lie their way are tried.
    """
    relief, rings_a_yard = relief_of(terrain), fan.rings_a_yard(terrain.grid)
    wanted, walls, tops = (
        np.arange(RAYS) if len(targets.x) > _MANY_TARGETS else distinct(rays),
        relief.walls,
        relief.tops,
    )
    if bearings:
        met = bearings.met_by(wanted)
        walls, tops = walls.take(met, axis=1), tops.take(met)
    slopes, places = _steepest(
        fan.crossings(walls, wanted), tops - height, wanted, rings_a_yard, int(targets.ring.max())
    )
    yards, drops = (
        targets.ring.astype(np.float32) / rings_a_yard.take(rays[1]),
        (height - targets.floor).astype(np.float32),
    )
    slopes = slopes.take(targets.ring * len(wanted) + (rays if len(wanted) == RAYS else places.take(rays)), mode="clip")
    heads = (probes.highest - drops) / yards.clip(min=TOUCH_YD)
    seen = np.flatnonzero(slopes <= heads)
    target = seen - seen // len(yards) * len(yards)  # Several times faster than `%`.
    slopes, yards, drops = slopes.take(seen), yards.take(target), drops.take(target)
    showing = np.maximum(slopes, -drops / yards.clip(min=TOUCH_YD)) - _SPARE_SLOPE, heads.take(target) + _SPARE_SLOPE
    lines = Lines(fan, height, rays.take(seen).astype(np.int64), yards, drops, showing)
    shown = probes.all ^ probes.under(drops + slopes * yards)
    shown &= ~screened(terrain, lines, probes)
    masks = np.zeros(rays.shape, dtype=np.uint32)
    masks.reshape(-1)[seen] = shown
    return masks


def _steepest(
    crossings: Crossings, rises: Floats, rays: Ints, rings_a_yard: Singles, rings: int
) -> tuple[Singles, Ints]:
    """Returns the slope to the highest thing passed, by ring and by each of some rays, and each ray's place in that.

    Hex centres lie on whole rings, so depth is exact.
    """
    (edge, ray, yards), places = crossings, np.zeros(RAYS, dtype=np.int64)
    places[rays] = np.arange(len(rays))
    ring = np.minimum(yards * rings_a_yard.take(ray) + (1 + _ON_A_RING), rings + 1).astype(np.int32)
    slopes = np.full((rings + 2, len(rays)), _NOTHING, dtype=np.float32)
    rise = rises.astype(np.float32).take(edge) / yards.clip(min=TOUCH_YD)
    np.maximum.at(slopes.reshape(-1), ring * len(rays) + (ray if len(rays) == RAYS else places.take(ray)), rise)
    for nearer, farther in pairwise(slopes):  # Several times faster than `accumulate`.
        np.maximum(nearer, farther, out=farther)
    return slopes, places
