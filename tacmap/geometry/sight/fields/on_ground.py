"""Traces fields of view over the ground.

Walls higher than the eye cut an exact polygon. Hills, low cover, openings, floors and smoke are tried along rays.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tacmap.geometry.hexes import Floats
from tacmap.geometry.sight.fields import shadows
from tacmap.geometry.sight.fields.looks import SPARE_YD, Look, Traced, cells_of, fans_of, rows_near, skylines_of
from tacmap.geometry.sight.fields.polygon import Polygons
from tacmap.geometry.sight.fields.rays import RAY_BITS, RAYS
from tacmap.geometry.sight.fields.sectors import ANY_SLOPE, CHEST_YD, Fanned
from tacmap.geometry.sight.fields.shadows import Blinds
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.terrain import Terrain

_AT_THE_EYE_YD = 1e-8


def on_the_ground(terrain: Terrain, looks: Sequence[Look]) -> list[Traced]:
    fans, sights = fans_of(looks), [look.sight_yd for look in looks]
    near, limits = rows_near(terrain, looks, sights), np.zeros(fans.size)
    limits[fans.rays] = np.array(sights)[fans.rays >> RAY_BITS]
    tall = near.hard & np.isinf(near.bottom) & (near.top >= np.maximum(fans.height[near.eye], near.foot + CHEST_YD))
    polygons = Polygons(fans.seen(rows_of(terrain).edges, near.row[tall], near.eye[tall]), limits)
    depths = polygons.depths() + SPARE_YD
    ground = shadows.ground_along(terrain, fans, depths)
    chests = ground._replace(rise=ground.rise + CHEST_YD)
    # Whatever is lower or higher than both ends of every line hides nothing.
    least, most = shadows.rises_by_ray(chests, fans.size)
    lowest, highest = fans.height + least.reshape(-1, RAYS).min(1), fans.height + most.reshape(-1, RAYS).max(1)
    near = near.only(~tall & (~near.hard | ((near.top >= lowest[near.eye]) & (near.bottom <= highest[near.eye]))))
    cover, nth = shadows.cover_blinds(terrain, fans, near, depths)
    raised, terraces = np.isfinite(cover.low), shadows.ground_blinds(ground)
    across = cover.high * cover.yards >= least[cover.ray]
    standing = cover.only((across & ~raised).nonzero()[0])
    hills = terraces.only((ground.rise >= least[ground.ray]).nonzero()[0])
    hidden = shadows.hidden_by_horizons(chests, shadows.joined(standing, hills))
    if len(lintels := (across & raised & (cover.low * cover.yards <= most[cover.ray])).nonzero()[0]):
        hidden.append(shadows.hidden_by_pairs(chests, cover.only(lintels)))
    if floors := shadows.floor_blinds(terrain, fans, lowest, highest, depths) if terrain.floors else None:
        hidden.append(shadows.hidden_by_pairs(chests, *floors))
    wanted = shadows.steps_between(fans.rays, np.zeros(len(fans.rays)), depths[fans.rays])
    cells = cells_of(shadows.left_of(wanted, shadows.places_in(*hidden)), fans.eyes, polygons)
    # What is lower than a chest seldom hides a change, so the regions do without it.
    high = cover.only((~raised & (near.top - near.foot >= CHEST_YD)[nth]).nonzero()[0])
    return [*map(Traced, cells, _regions(looks, depths, [high, terraces], floors))]


def _regions(
    looks: Sequence[Look], depths: Floats, standing: list[Blinds], floors: tuple[Blinds, Floats] | None
) -> Iterator[Fanned]:
    """Yields each look's region. Its skyline holds some standing blinds, and any floor that the eye is over."""
    drops = np.full(len(looks), np.inf)
    if floors and len(under := ((floors[0].yards < _AT_THE_EYE_YD) & (floors[1] < 0)).nonzero()[0]):
        standing = [*standing, floors[0].only(under)]
        np.minimum.at(drops, standing[-1].ray >> RAY_BITS, floors[1][under])
    parts = depths.reshape(-1, RAYS), skylines_of(shadows.joined(*standing), len(looks)), drops.tolist()
    for (eye, sight_yd, _), own, skyline, drop in zip(looks, *parts, strict=True):
        yield Fanned(eye, sight_yd + SPARE_YD, own.copy(), ANY_SLOPE, -math.inf, skyline, eye[2], eye[2] + drop)
