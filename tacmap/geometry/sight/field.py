"""The ground in view from an eye at a height. It shades the fog; exact lines decide whether a figure is seen.

Walls higher than the eye cut an exact polygon. Hills, low cover, openings, floors and smoke are tried along rays.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.geometry.changes import Changes
from tacmap.geometry.floors import GROUND, Floor
from tacmap.geometry.hexes import Flags, Floats, Ints, Point3D
from tacmap.geometry.mask import Mask
from tacmap.geometry.raster import enclosed
from tacmap.geometry.regions import RegionCache
from tacmap.geometry.sight import shadows
from tacmap.geometry.sight.polygon import RAYS, Polygon, widened
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.sight.sectors import Fanned, Sector, stencil_of
from tacmap.geometry.sight.shadows import STEP_YD, STEPS, Blinds, Runs, Stretches, ground_blinds
from tacmap.geometry.terrain import Terrain

SIGHT_YD = 120
"""How far the fog is cleared by sight. Fixed, since a reach that followed the map's size would give it away."""
CHEST_YD = 1.5
"""A place is in view if someone standing there would show at this height."""
_SPARE_YD = 0.75
"""Rays go this far past the polygon, so that it alone draws the edge."""
_EVERY_RAY = np.arange(RAYS)
_ANY_SLOPE = np.full(RAYS, -np.inf)


class Field(NamedTuple):
    cells: Mask
    region: Fanned
    """Nothing outside it can alter them."""


_FIELDS: RegionCache[Field] = RegionCache(1024)


def field_of_view(terrain: Terrain, eye: Point3D, level: str = GROUND, sight_yd: float = SIGHT_YD) -> Mask:
    """Returns the fog cells of one level that are in view from an eye.

    It reaches one cell into whatever bounds it, so that a wall in view is itself in view.
    """
    return field_and_region(terrain, eye, level, sight_yd).cells


def kept_field_of_view(terrain: Terrain, eye: Point3D, level: str) -> Mask:
    """`field_of_view`, kept from one terrain to the next. Only the sector that a change reaches is traced again."""

    def work() -> tuple[Field, Fanned]:
        found = field_and_region(terrain, eye, level, SIGHT_YD)
        return found, found.region

    def mend(old: Field, changes: Changes) -> tuple[Field, Fanned] | None:
        if not (sector := old.region.sector_of(changes)):
            return None
        part = field_and_region(terrain, eye, level, SIGHT_YD, sector)
        region = old.region.mended(part.region, sector)
        return Field(old.cells.pasted(part.cells, stencil_of(sector, SIGHT_YD)), region), region

    return _FIELDS.get(terrain, (eye, level), work, mend).cells


def forget_fields() -> None:
    _FIELDS.clear()
    _towards_floors.cache_clear()


def field_and_region(
    terrain: Terrain, eye: Point3D, level: str, sight_yd: float, sector: Sector | None = None
) -> Field:
    """Returns `field_of_view`, or one sector of it, with its region."""
    floor = terrain.floors.get(level)
    if floor and not floor.outline.is_empty and not floor.comes_within(eye[:2], sight_yd + 1):
        return Field(Mask(), Fanned(eye, 0, _ANY_SLOPE, _ANY_SLOPE))
    eye = (*terrain.standing_place(eye[:2]), eye[2])
    if floor:
        return _on_a_floor(terrain, eye, floor, sight_yd, sector)
    return _on_the_ground(terrain, eye, sight_yd, sector)


def _rows_near(terrain: Terrain, eye: Point3D, reach_yd: float, sector: Sector | None) -> Ints:
    """Returns all the rows of each piece of cover that is within reach."""
    x, y, radius = terrain.index.circles
    near = (x - eye[0]) ** 2 + (y - eye[1]) ** 2 <= (radius + reach_yd + 1) ** 2
    return np.flatnonzero((near & sector.meets(x, y, radius) if sector else near).take(rows_of(terrain).owner))


def _on_the_ground(terrain: Terrain, eye: Point3D, sight_yd: float, sector: Sector | None) -> Field:
    rows, near, some = rows_of(terrain), _rows_near(terrain, eye, sight_yd, sector), sector.rays() if sector else None
    rays, limits = _EVERY_RAY if some is None else some, np.zeros(RAYS)
    limits[rays] = sight_yd
    top = rows.top[near]
    tall = rows.hard[near] & np.isinf(rows.bottom[near]) & (top >= np.maximum(eye[2], rows.ground[near] + CHEST_YD))
    polygon = Polygon(rows.seen_from(eye[:2], near[tall]), limits)
    depths = polygon.depths() + _SPARE_YD
    ground = shadows.ground_along(terrain, eye, rays, depths.max())
    ground = ground.only(ground.near < depths[ground.ray])
    chests = ground._replace(rise=ground.rise + CHEST_YD)
    # Cover that is lower or higher than both ends of every line hides nothing.
    between = (top >= eye[2] + min(0, chests.rise.min())) & (rows.bottom[near] <= eye[2] + max(0, chests.rise.max()))
    others = near[~tall & (between | ~rows.hard[near])]
    cover, _ = shadows.cover_blinds(terrain, eye, others, depths, some)
    raised = np.isfinite(cover.low)
    standing = shadows.joined(cover.only(np.flatnonzero(~raised)), ground_blinds(ground))
    hidden = shadows.hidden_by_horizons(chests, standing)
    if raised.any():
        hidden.append(shadows.hidden_by_pairs(chests, cover.only(np.flatnonzero(raised))))
    if terrain.floors and (floors := shadows.floor_blinds(terrain, eye, chests, depths, some)):
        hidden.append(shadows.hidden_by_pairs(chests, *floors))
    seen = shadows.left_of(shadows.steps_between(rays, np.zeros(len(rays)), depths[rays]), hidden)
    return Field(_cells(seen, eye, polygon), Fanned(eye, sight_yd + _SPARE_YD, depths, _ANY_SLOPE))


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
    floors: tuple[Blinds, Floats] | None


def _over(floor: Floor, eye: Point3D, reach_yd: float, rays: Ints | None) -> Stretches:
    if floor.outline.is_empty:
        ray = _EVERY_RAY if rays is None else rays
        near: Floats = np.zeros(len(ray))
        far: Floats = np.full(len(ray), reach_yd)
    else:
        edges = floor.rim.edges.compress(floor.rim.near(eye[:2], reach_yd), axis=1)
        _, ray, near, far = shadows.stretches_within(edges, np.zeros(edges.shape[1], dtype=np.int64), eye, rays)
        within = near < reach_yd
        ray, near, far = ray[within], near[within], np.minimum(far[within], reach_yd)
    return Stretches(ray, near, far, np.full(len(ray), floor.height + CHEST_YD - eye[2]))


def _farthest(ray: Ints, yards: Floats) -> Floats:
    depths = np.zeros(RAYS)
    np.maximum.at(depths, ray, yards)
    return depths


@lru_cache(maxsize=64)
def _towards_floors(terrain: Terrain, eye: Point3D, sight_yd: float, sector: Sector | None) -> _Outlook:
    some = sector.rays() if sector else None
    footings = {level: _over(floor, eye, sight_yd, some) for level, floor in terrain.floors.items()}
    every = Stretches._make(map(np.concatenate, zip(*footings.values(), strict=True)))
    depths, rows = _farthest(every.ray, every.far), rows_of(terrain)
    rays, lowest = np.flatnonzero(depths), _lowest_slopes(every)
    # Most cover is under every line. A line to a floor above the eye is at least `least` steep.
    near = _rows_near(terrain, eye, depths.max(), sector)
    x, y, half = rows.circles.take(near, axis=1)
    yards, least = np.sqrt((x - eye[0]) ** 2 + (y - eye[1]) ** 2) - half, max(0, lowest.min())
    high_enough = rows.top[near] - eye[2] >= np.maximum(yards, 0) * least + min(0, every.rise.min(initial=0))
    near = near[high_enough | ~rows.hard[near]]
    cover, row = shadows.cover_blinds(terrain, eye, near, depths, rays)
    kept = np.flatnonzero((cover.high >= lowest[cover.ray]) & (cover.yards < depths[cover.ray]))
    ground = shadows.ground_along(terrain, eye, rays, depths.max())
    high = ground.rise >= lowest[ground.ray] * np.where(ground.rise > 0, ground.near, ground.far)
    ground = ground.only(high & (ground.near < depths[ground.ray]))
    floors = shadows.floor_blinds(terrain, eye, every, depths, some)
    return _Outlook(footings, near, cover.only(kept), row[kept], ground, floors)


def _lowest_slopes(footing: Stretches) -> Floats:
    """Returns, for each ray, the least slope of a line to any of its stretches."""
    slopes = np.full(RAYS, 1e9)
    yards = np.where(footing.rise > 0, footing.far, footing.near)
    np.minimum.at(slopes, footing.ray, footing.rise / np.maximum(yards, 1e-6))
    return slopes


def _on_a_floor(terrain: Terrain, eye: Point3D, floor: Floor, sight_yd: float, sector: Sector | None) -> Field:
    outlook, rows = _towards_floors(terrain, eye, sight_yd, sector), rows_of(terrain)
    chests, chest = outlook.footings[floor.level], floor.height + CHEST_YD
    # No change short of a new floor plan uncovers what the floors hide, so that is outside the region.
    wanted = shadows.steps_between(*chests[:3])
    if outlook.floors:
        wanted = shadows.left_of(wanted, [shadows.hidden_by_pairs(chests, *outlook.floors)])
    near, far = ((each & (STEPS - 1)) * STEP_YD for each in wanted)
    clear = Stretches(wanted.starts // STEPS, near, far, np.full(len(near), chest - eye[2]))
    depths = widened(_farthest(clear.ray, clear.far)) + _SPARE_YD
    region = Fanned(eye, sight_yd + _SPARE_YD, depths, -widened(-_lowest_slopes(clear)), min(eye[2], chest))
    if not len(near):
        return Field(Mask(), region)

    def tall(row: Ints) -> Flags:
        found: Flags = rows.hard[row] & (rows.top[row] >= max(eye[2], chest)) & (rows.bottom[row] <= min(eye[2], chest))
        return found

    blinds = shadows.joined(outlook.cover.only(np.flatnonzero(~tall(outlook.row))), ground_blinds(outlook.ground))
    hidden = [
        shadows.hidden_by_pairs(chests, blinds),
        shadows.steps_between(*outlook.ground.only(outlook.ground.rise > chest - eye[2])[:3]),
    ]
    seen = shadows.left_of(wanted, hidden)
    if not len(seen.starts):
        return Field(Mask(), region)
    walls = rows.seen_from(eye[:2], outlook.near[tall(outlook.near)])
    limits = widened(_farthest(seen.starts // STEPS, (seen.ends & (STEPS - 1)) * STEP_YD)) + _SPARE_YD
    return Field(_cells(seen, eye, Polygon(walls, np.minimum(limits, sight_yd))), region)


def _cells(seen: Runs, eye: Point3D, polygon: Polygon) -> Mask:
    """Returns the cells of the places in view that are inside the polygon."""
    if not len(seen.starts):
        return Mask()
    ends = np.stack(seen, axis=1).ravel()
    return enclosed(polygon.edges_of_parts(eye[:2], ends // STEPS, (ends & (STEPS - 1)) * STEP_YD)).grown().mask()
