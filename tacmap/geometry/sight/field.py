"""The ground in view from an eye at a height. It shades the fog; exact lines decide whether a figure is seen.

Walls higher than the eye cut an exact polygon. Hills, low cover, openings, floors and smoke are tried along rays.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.geometry.changes import Fanned, RegionCache
from tacmap.geometry.floors import GROUND, Floor
from tacmap.geometry.hexes import Flags, Floats, Ints, Point3D
from tacmap.geometry.mask import Mask
from tacmap.geometry.raster import enclosed
from tacmap.geometry.sight import shadows
from tacmap.geometry.sight.polygon import RAYS, Polygon, widened
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.sight.shadows import STEP_YD, STEPS, Blinds, Runs, Stretches, ground_blinds
from tacmap.geometry.terrain import Terrain

SIGHT_YD = 120
"""How far the fog is cleared by sight. Fixed, since a reach that followed the map's size would give it away."""
CHEST_YD = 1.5
"""A place is in view if someone standing there would show at this height."""
_SPARE_YD = 0.75
"""Rays go this far past the polygon, so that it alone draws the edge."""
_EVERY_RAY = np.arange(RAYS)
_FIELDS: RegionCache[Mask] = RegionCache(4096)
_NOWHERE = Fanned((0, 0, 0), np.zeros(RAYS))


def field_of_view(terrain: Terrain, eye: Point3D, level: str = GROUND, sight_yd: float = SIGHT_YD) -> Mask:
    """Returns the fog cells of one level that are in view from an eye.

    It reaches one cell into whatever bounds it, so that a wall in view is itself in view.
    """
    return _field_and_region(terrain, eye, level, sight_yd)[0]


def kept_field_of_view(terrain: Terrain, eye: Point3D, level: str) -> Mask:
    """`field_of_view`, kept for as long as the terrain changes only where its rays do not go."""
    return _FIELDS.get(terrain, (eye, level), lambda: _field_and_region(terrain, eye, level, SIGHT_YD))


def forget_fields() -> None:
    _FIELDS.clear()
    _towards_floors.cache_clear()


def _field_and_region(terrain: Terrain, eye: Point3D, level: str, sight_yd: float) -> tuple[Mask, Fanned]:
    """Returns the field, and the region outside which nothing can alter it."""
    floor = terrain.floors.get(level)
    if floor and not floor.outline.is_empty and not floor.comes_within(eye[:2], sight_yd + 1):
        return Mask(), _NOWHERE
    eye = (*terrain.standing_place(eye[:2]), eye[2])
    return _on_a_floor(terrain, eye, floor, sight_yd) if floor else _on_the_ground(terrain, eye, sight_yd)


def _rows_near(terrain: Terrain, eye: Point3D, reach_yd: float) -> Flags:
    """Flags the rows of cover within reach, and all rows of any soft patch that is."""
    rows, (x, y, radius) = rows_of(terrain), terrain.index.circles
    return ((x - eye[0]) ** 2 + (y - eye[1]) ** 2 <= (radius + reach_yd + 1) ** 2).take(rows.owner)


def _on_the_ground(terrain: Terrain, eye: Point3D, sight_yd: float) -> tuple[Mask, Fanned]:
    rows = rows_of(terrain)
    near = np.flatnonzero(_rows_near(terrain, eye, sight_yd))
    top = rows.top[near]
    tall = rows.hard[near] & np.isinf(rows.bottom[near]) & (top >= np.maximum(eye[2], rows.ground[near] + CHEST_YD))
    polygon = Polygon(rows.seen_from(eye[:2], near[tall]), np.full(RAYS, float(sight_yd)))
    depths = polygon.depths() + _SPARE_YD
    ground = shadows.ground_along(terrain, eye, _EVERY_RAY, depths.max())
    ground = ground.only(ground.near < depths[ground.ray])
    chests = ground._replace(rise=ground.rise + CHEST_YD)
    # Cover that is lower than both ends of every line hides nothing.
    others = near[~tall & (~rows.hard[near] | (top >= eye[2] + min(0, chests.rise.min())))]
    cover, _ = shadows.cover_blinds(terrain, eye, others, depths)
    raised = np.isfinite(cover.low)
    standing = shadows.joined(cover.only(np.flatnonzero(~raised)), ground_blinds(ground))
    hidden = shadows.hidden_by_horizons(chests, standing)
    hidden.append(shadows.hidden_by_pairs(chests, cover.only(np.flatnonzero(raised))))
    if any(each.comes_within(eye[:2], depths.max()) for each in terrain.floors.values()):
        hidden.append(shadows.hidden_by_pairs(chests, *shadows.floor_blinds(terrain, eye, depths)))
    seen = shadows.left_of(shadows.steps_between(_EVERY_RAY, np.zeros(RAYS), depths), hidden)
    return _cells(seen, eye, polygon), Fanned(eye, depths)


class _Outlook(NamedTuple):
    """What the rays that lead to floors meet. All floors share it."""

    footings: dict[str, Stretches]
    """By level: where the rays are over its floor, at the height of a chest."""
    near: Ints
    """The rows of cover that may matter."""
    cover: Blinds
    row: Ints
    """Whose each of those is."""
    ground: Stretches
    floors: tuple[Blinds, Floats]


def _over(floor: Floor, eye: Point3D, reach_yd: float) -> Stretches:
    if floor.outline.is_empty:
        ray, near, far = _EVERY_RAY, np.zeros(RAYS), np.full(RAYS, reach_yd)
    else:
        edges = floor.rim_edges
        _, ray, near, far = shadows.stretches_within(edges, np.zeros(edges.shape[1], dtype=np.int64), eye)
        ray, near, far = (each[near < reach_yd] for each in (ray, near, np.minimum(far, reach_yd)))
    return Stretches(ray, near, far, np.full(len(ray), floor.height + CHEST_YD - eye[2]))


def _farthest(ray: Ints, yards: Floats) -> Floats:
    depths = np.zeros(RAYS)
    np.maximum.at(depths, ray, yards)
    return depths


@lru_cache(maxsize=64)
def _towards_floors(terrain: Terrain, eye: Point3D, sight_yd: float) -> _Outlook:
    footings = {level: _over(floor, eye, sight_yd) for level, floor in terrain.floors.items()}
    every = Stretches._make(map(np.concatenate, zip(*footings.values(), strict=True)))
    depths, rows = _farthest(every.ray, every.far), rows_of(terrain)
    rays, lowest = np.flatnonzero(depths), _lowest_slopes(every)
    # Most cover is under every line. A line to a floor above the eye is at least `least` steep.
    x, y, half = rows.circles
    yards, least = np.sqrt((x - eye[0]) ** 2 + (y - eye[1]) ** 2) - half, max(0, lowest.min())
    high_enough = rows.top - eye[2] >= np.maximum(yards, 0) * least + min(0, every.rise.min(initial=0))
    near = np.flatnonzero(_rows_near(terrain, eye, depths.max()) & (high_enough | ~rows.hard))
    cover, row = shadows.cover_blinds(terrain, eye, near, depths, rays)
    kept = np.flatnonzero((cover.high >= lowest[cover.ray]) & (cover.yards < depths[cover.ray]))
    ground = shadows.ground_along(terrain, eye, rays, depths.max())
    high = ground.rise >= lowest[ground.ray] * np.where(ground.rise > 0, ground.near, ground.far)
    ground = ground.only(high & (ground.near < depths[ground.ray]))
    return _Outlook(footings, near, cover.only(kept), row[kept], ground, shadows.floor_blinds(terrain, eye, depths))


def _lowest_slopes(footing: Stretches) -> Floats:
    """Returns, for each ray, the least slope of a line to any of its stretches."""
    slopes = np.full(RAYS, 1e9)
    yards = np.where(footing.rise > 0, footing.far, footing.near)
    np.minimum.at(slopes, footing.ray, footing.rise / np.maximum(yards, 1e-6))
    return slopes


def _on_a_floor(terrain: Terrain, eye: Point3D, floor: Floor, sight_yd: float) -> tuple[Mask, Fanned]:
    outlook, rows = _towards_floors(terrain, eye, sight_yd), rows_of(terrain)
    chests, chest = outlook.footings[floor.level], floor.height + CHEST_YD
    region = Fanned(eye, widened(_farthest(chests.ray, chests.far)) + _SPARE_YD, -widened(-_lowest_slopes(chests)))

    tall = rows.hard & (rows.top >= max(eye[2], chest)) & (rows.bottom <= min(eye[2], chest))
    blinds = shadows.joined(outlook.cover.only(np.flatnonzero(~tall[outlook.row])), ground_blinds(outlook.ground))
    hidden = [
        shadows.hidden_by_pairs(chests, blinds),
        shadows.hidden_by_pairs(chests, *outlook.floors),
        shadows.steps_between(*outlook.ground.only(outlook.ground.rise > chest - eye[2])[:3]),
    ]
    seen = shadows.left_of(shadows.steps_between(*chests[:3]), hidden)
    if not len(seen.starts):
        return Mask(), region
    walls = rows.seen_from(eye[:2], outlook.near[tall[outlook.near]])
    limits = widened(_farthest(seen.starts // STEPS, (seen.ends & (STEPS - 1)) * STEP_YD)) + _SPARE_YD
    return _cells(seen, eye, Polygon(walls, np.minimum(limits, sight_yd))), region


def _cells(seen: Runs, eye: Point3D, polygon: Polygon) -> Mask:
    """Returns the cells of the places in view that are inside the polygon."""
    if not len(seen.starts):
        return Mask()
    ends = np.stack(seen, axis=1).ravel()
    return enclosed(polygon.edges_of_parts(eye[:2], ends // STEPS, (ends & (STEPS - 1)) * STEP_YD)).grown().mask()
