"""The ground in view from an eye at a height. It shades the fog; exact lines decide whether a figure is seen.

Walls higher than the eye cut an exact polygon. Hills, low cover, openings and smoke go into a polar buffer of slopes.
"""

import math
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.geometry.changes import RegionCache
from tacmap.geometry.floors import GROUND, Floor, edges_of
from tacmap.geometry.hexes import ROW_YD, Box, Flags, Floats, Grid, Ints, Point, Point3D
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, Mask
from tacmap.geometry.raster import Raster, filled
from tacmap.geometry.runs import spread
from tacmap.geometry.sight.polygon import RAY_ANGLES, RAYS, SegmentFan, visibility_polygon
from tacmap.geometry.sight.storeys import hide_behind_floor, hide_behind_layers, steps_within
from tacmap.geometry.terrain import Terrain

SIGHT_YD = 120
"""How far the fog is cleared by sight. Fixed, since a reach that followed the map's size would give it away."""
CHEST_YD = 1.5
"""A place is in view if someone standing there would show at this height."""
_STEP_YD = 0.25
_PEER_YD = 1.0
PIECE_YD, _MOST_PIECES = 3, 100
_RINGS = math.ceil((SIGHT_YD + 3) / ROW_YD)
_MOST_ROWS = math.ceil(SIGHT_YD / _STEP_YD / 2) + 2
_TABLE_MIDDLE = (SIGHT_YD * CELLS_A_YARD + CHUNK) // 2 + 4
_FIELDS: RegionCache[Mask] = RegionCache(256)


class Screens(NamedTuple):
    """One row for each edge of each layer of cover that hides anything. Heights count from the map's zero."""

    segments: Floats
    owner: Ints
    ground: Floats
    bottom: Floats
    """Minus infinity for what stands on the ground."""
    top: Floats
    see_through_yd: Floats
    solid: Flags

    def only(self, rows: Flags | Ints) -> "Screens":
        return Screens._make(column[rows] for column in self)


@lru_cache(maxsize=4)
def screens(terrain: Terrain) -> Screens:
    """Returns the edges of all cover that hides anything, with their heights."""
    segments, owners = terrain.edges
    starts, (firsts, bands) = owners.searchsorted(np.arange(len(terrain.obstacles) + 1)), terrain.bands
    hiding = np.flatnonzero(bands[3] < math.inf)
    owner = firsts.searchsorted(hiding, "right") - 1
    band, edge = spread(starts[owner], np.diff(starts)[owner])
    bottom, top, _, see_through_yd, solid = bands[:, hiding[band]]
    segments, owners, bottom = segments[edge], owners[edge], np.where(bottom == 0, -math.inf, bottom)
    row, segments = _in_pieces(segments) if terrain.ground else (np.arange(len(segments)), segments)
    ground = terrain.footing(owners[row], *segments.mean(axis=1).T)
    heights = (ground, ground + bottom[row], ground + top[row])
    return Screens(segments, owners[row], *heights, see_through_yd[row], solid[row] > 0)


def _in_pieces(segments: Floats) -> tuple[Ints, Floats]:
    """Cuts long segments into short ones, so that a wall rises and falls with the ground."""
    steps = segments[:, 1] - segments[:, 0]
    counts = np.ceil(np.hypot(*steps.T) / PIECE_YD).clip(1, _MOST_PIECES).astype(np.int64)
    row, nth = spread(np.zeros_like(counts), counts)
    shares = np.stack((nth, nth + 1), axis=1) / counts[row, None]
    return row, segments[row, :1] + shares[..., None] * steps[row, None]


def walls_among(cover: Screens) -> Flags:
    """Flags the rows that are walls: solid, opaque and standing on the ground."""
    walls: Flags = cover.solid & (cover.see_through_yd == 0) & np.isinf(cover.bottom)
    return walls


def field_of_view(terrain: Terrain, eye: Point3D, level: str = GROUND, sight_yd: float = SIGHT_YD) -> Mask:
    """Returns the fog cells of one level that are in view from an eye.

    It reaches one cell into whatever bounds it, so that a wall in view is itself in view.
    """
    return _field_and_region(terrain, eye, level, sight_yd)[0]


def kept_field_of_view(terrain: Terrain, eye: Point3D, level: str) -> Mask:
    """`field_of_view`, kept for as long as the terrain changes only behind high walls or out of reach."""
    return _FIELDS.get(terrain, (eye, level), lambda: _field_and_region(terrain, eye, level, SIGHT_YD))


def forget_fields() -> None:
    _FIELDS.clear()


def _screens_near(terrain: Terrain, eye: Point3D, reach_yd: float) -> Screens:
    """The rows of every obstacle that may be within reach."""
    cover, (x, y, _), reach_yd = screens(terrain), eye, reach_yd + 1
    near = np.sort(terrain.shapes.query(shapely.box(x - reach_yd, y - reach_yd, x + reach_yd, y + reach_yd)))
    first = cover.owner.searchsorted(near)
    return cover.only(spread(first, cover.owner.searchsorted(near, "right") - first)[1])


def _field_and_region(terrain: Terrain, eye: Point3D, level: str, sight_yd: float) -> tuple[Mask, BaseGeometry]:
    """Returns the field, and the region outside which nothing can alter it."""
    spot, eye = shapely.Point(eye[:2]), (*terrain.standing_place(eye[:2]), eye[2])
    floor, reach_yd, wedges = terrain.floors.get(level), float(sight_yd), None
    if floor and not floor.outline.is_empty:
        parts = [each for each in shapely.get_parts(floor.outline) if each.distance(spot) <= sight_yd + 1]
        if not parts:
            return Mask(), spot
        reach_yd = min(reach_yd, float(np.hypot(*(shapely.get_coordinates(parts) - eye[:2]).T).max()) + 1)
        wedges = shapely.union_all([each.union(spot).convex_hull for each in parts]).buffer(_STEP_YD, quad_segs=1)
    cover = _screens_near(terrain, eye, reach_yd)
    chests = (floor.height if floor else cover.ground) + CHEST_YD
    tall = cover.solid & (cover.see_through_yd == 0) & (cover.top >= np.maximum(eye[2], chests))
    tall &= cover.bottom <= (min(eye[2], floor.height + CHEST_YD) if floor else -math.inf)
    outline = visibility_polygon(cover.segments[tall], eye[:2], reach_yd)
    region, reach_yd = shapely.Polygon(outline), float(np.hypot(*(outline - eye[:2]).T).max())
    region = wedges if wedges and wedges.area < region.area else region
    matters = ~tall & (bool(terrain.ground) | (cover.top >= min(eye[2], CHEST_YD)))
    if terrain.floors:
        seen = _view_among_floors(terrain, cover.only(~tall), eye, floor, reach_yd)
    elif terrain.ground or matters.any():
        seen = _polar_view(terrain, cover.only(matters), eye, reach_yd)
    else:
        return filled(outline).grown().mask(), region
    if not seen.any():
        return Mask(), region
    cells = filled(outline).cropped(_box_round(seen, eye)) if floor else filled(outline)
    if not cells.words.size:
        return Mask(), region
    return cells.within(_on_the_map(seen, eye, cells)).grown().mask(), region


def _box_round(seen: Flags, eye: Point3D) -> Box:
    """A box with room to spare round the places in view."""
    steps, rays = np.divmod(np.flatnonzero(seen), RAYS)
    x, y = (
        at + (steps + 0.5) * _STEP_YD * along(RAY_ANGLES)[rays]
        for at, along in zip(eye, (np.cos, np.sin), strict=False)
    )
    return x.min() - 1.5, y.min() - 1.5, x.max() + 1.5, y.max() + 1.5


def _view_among_floors(terrain: Terrain, cover: Screens, eye: Point3D, floor: Floor | None, reach_yd: float) -> Flags:
    """Flags the places in view on a floor, or on the ground of a map with floors, by step outwards and by ray."""
    steps = 2 * math.ceil(reach_yd / _STEP_YD / 2 + 1)
    if floor is None or floor.outline.is_empty:
        return _view_along(terrain, cover, eye, floor, steps, slice(None))
    _, rays, yards = SegmentFan(edges_of(floor.with_rim) - eye[:2]).crossings(RAY_ANGLES)
    if not floor.with_rim.intersects(shapely.Point(eye[:2])):
        rays = rays[yards < steps * _STEP_YD]
    seen, rays = np.zeros((steps, RAYS), dtype=bool), np.unique(rays)
    if len(rays):
        seen[:, rays] = _view_along(terrain, cover, eye, floor, steps, rays)
    return seen


def _view_along(
    terrain: Terrain, cover: Screens, eye: Point3D, floor: Floor | None, steps: int, rays: Ints | slice
) -> Flags:
    """Returns the columns of `_view_among_floors` for some of the rays."""
    radii, angles = (np.arange(steps, dtype=np.float32) + 0.5) * _STEP_YD, RAY_ANGLES[rays]
    ground = (_ground_round(terrain, eye, steps, rays) - np.float32(eye[2])).repeat(2, axis=0)
    rises: Floats = (
        np.full((steps, 1), floor.height + CHEST_YD - eye[2], dtype=ground.dtype) if floor else ground + CHEST_YD
    )
    if floor:  # Most cover is lower than both ends of every line.
        hard = cover.solid & (cover.see_through_yd == 0)
        cover = cover.only(~hard | (cover.top >= min(eye[2], floor.height + CHEST_YD)))
    row, ray, yards = _stops(terrain, cover, eye, angles)
    near = yards < radii[-1]
    row, ray, yards = row[near], ray[near], yards[near].clip(min=0.01)
    low, high = (((each[row] - eye[2]) / yards).astype(np.float32) for each in (cover.bottom, cover.top))
    horizon, raised = ground / radii[:, None], np.isfinite(low)
    beyond = radii.searchsorted(yards[~raised].astype(np.float32), "right").clip(max=steps - 1)
    np.maximum.at(horizon.reshape(-1), beyond * len(angles) + ray[~raised], high[~raised] + np.float32(2e-6))
    slopes = rises / radii[:, None]
    seen: Flags = slopes >= _outwards(np.maximum, horizon) - 1e-6
    if floor and not floor.outline.is_empty:
        seen &= steps_within(floor.with_rim, eye, radii, angles)
    layers: Floats = np.stack((yards.astype(low.dtype), low, high))[:, raised]
    hide_behind_layers(seen, radii, np.broadcast_to(slopes, seen.shape), ray[raised], layers)
    for each in terrain.floors.values():
        hide_behind_floor(seen, each, eye, radii, angles, rises)
    return seen


def _polar_view(terrain: Terrain, cover: Screens, eye: Point3D, reach_yd: float) -> Flags:
    """Flags the places in view, by step outwards and by ray."""
    steps = 2 * math.ceil(reach_yd / _STEP_YD / 2 + 1)
    radii = ((np.arange(steps, dtype=np.float32) + 0.5) * _STEP_YD).reshape(-1, 2, 1)
    rise = (_ground_round(terrain, eye, steps) - np.float32(eye[2]))[:, None]
    floor, chest = ((each / radii).reshape(steps, RAYS) for each in (rise, rise + np.float32(CHEST_YD)))
    row, ray, distance = _stops(terrain, cover, eye)
    near = distance < reach_yd
    row, ray, distance = row[near], ray[near], distance[near].clip(min=0.01)
    cell = np.rint(distance / _STEP_YD).astype(np.int64) * RAYS + ray
    low, high = (((height[row] - eye[2]) / distance).astype(np.float32) for height in (cover.bottom, cover.top))
    overhead = np.isfinite(low) & (high > 0)
    np.maximum.at(floor.reshape(-1), cell[~overhead], high[~overhead])
    seen: Flags = chest >= _outwards(np.maximum, floor) - 1e-6
    if overhead.any():
        ceiling = np.full_like(floor, np.inf)
        np.minimum.at(ceiling.reshape(-1), cell[overhead], low[overhead])
        seen &= chest <= _outwards(np.minimum, ceiling)
    return seen


def _outwards(keep: np.ufunc, slopes: Floats) -> Floats:
    """Takes a running maximum or minimum along each ray, in place.

    Several times faster than `accumulate` down the first axis.
    """
    for nearer, farther in pairwise(slopes):
        keep(nearer, farther, out=farther)
    return slopes


@lru_cache(maxsize=12)
def _hexes_round(grid: Grid, offset: Point, rows: int) -> Ints:
    """At every other step of every ray: the hex there, as a place in a square table round the eye's own hex."""
    radii = (np.arange(rows)[:, None] + 0.5) * 2 * _STEP_YD
    q, r = grid.hexes_at(radii * np.cos(RAY_ANGLES) + offset[0], radii * np.sin(RAY_ANGLES) + offset[1])
    return (q + _RINGS) * (2 * _RINGS + 1) + r + _RINGS


def _ground_round(terrain: Terrain, eye: Point3D, steps: int, rays: Ints | slice = slice(None)) -> Floats:
    """Returns the ground's height along each ray from the eye. One row serves two steps."""
    if not terrain.ground:
        return np.zeros((steps // 2, len(RAY_ANGLES[rays])), dtype=np.float32)
    own = terrain.grid.hex_at(eye[:2])
    x, y = terrain.grid.centre(own)
    rings = min(_RINGS, math.ceil((steps * _STEP_YD + 2) / ROW_YD))
    table, near = np.zeros((2 * _RINGS + 1,) * 2, dtype=np.float32), slice(_RINGS - rings, _RINGS + rings + 1)
    table[near, near] = terrain.ground.square_round(own, rings)
    offset = round(eye[0] - x, 6), round(eye[1] - y, 6)
    hexes = _hexes_round(terrain.grid, offset, steps // 2 if any(offset) else _MOST_ROWS)
    return table.take(hexes[: steps // 2, rays])  # type: ignore[return-value]


def _stops(terrain: Terrain, cover: Screens, eye: Point3D, angles: Floats = RAY_ANGLES) -> tuple[Ints, Ints, Floats]:
    """Where each ray meets something that hides what is beyond. Smoke and foliage hide only past their depth."""
    row, ray, distance = SegmentFan(cover.segments - eye[:2]).crossings(angles)
    hard = (cover.solid & (cover.see_through_yd == 0))[row]
    keys, first, span = np.unique((cover.owner[row] * RAYS + ray)[~hard], return_index=True, return_inverse=True)
    enters, leaves, patch = np.full(len(keys), np.inf), np.zeros(len(keys)), row[~hard][first]
    np.minimum.at(enters, span, distance[~hard])
    np.maximum.at(leaves, span, distance[~hard])
    enters[np.isin(keys // RAYS, terrain.shapes.query(shapely.Point(eye[:2]), predicate="within"))] = 0
    depth = cover.see_through_yd[patch]
    hides = (leaves > _PEER_YD) & (leaves - enters >= depth)
    stop = np.minimum(leaves, enters + np.maximum(depth, _PEER_YD))
    return (
        np.concatenate((row[hard], patch[hides])),
        np.concatenate((ray[hard], keys[hides] % RAYS)),
        np.concatenate((distance[hard], stop[hides])),
    )


@cache
def _polar_table() -> Ints:
    """For each block of two cells by two round an eye, its place in the polar buffer."""
    offsets = np.arange(-_TABLE_MIDDLE, _TABLE_MIDDLE + 1, dtype=np.float32) * (2 / CELLS_A_YARD)
    x, y = offsets[None, :], offsets[:, None]
    ray = ((np.arctan2(y, x) + math.pi) * (RAYS / math.tau)).astype(np.int32) % RAYS
    table: Ints = (np.sqrt(x * x + y * y) / _STEP_YD).astype(np.int64) * RAYS + ray
    return table


def _on_the_map(polar: Flags, eye: Point3D, cells: Raster) -> Flags:
    """Converts a polar view into a flag for each of the raster's blocks."""
    left, top = (_TABLE_MIDDLE + round((cells.corner[n] + 1 - eye[n] * CELLS_A_YARD) / 2) for n in (0, 1))
    down, across = cells.blocks
    if across < _TABLE_MIDDLE:
        return polar.take(_polar_table()[top : top + down, left : left + across], mode="clip")
    rows = polar.take(_polar_table()[top : top + down], mode="clip")  # Whole rows need no copy.
    blocks: Flags = rows[:, left : left + across]
    return blocks
