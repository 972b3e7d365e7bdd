"""Traces fields of view over the ground.

Walls higher than the eye cut an exact polygon. Hills, low cover, openings, floors and smoke are tried along rays.
"""

from collections.abc import Sequence

import numpy as np

from tacmap.geometry.sight import shadows
from tacmap.geometry.sight.looks import CHEST_YD, SPARE_YD, Look, Traced, cells_of, fans_of, rows_near
from tacmap.geometry.sight.polygon import Polygons
from tacmap.geometry.sight.rays import RAY_BITS, RAYS
from tacmap.geometry.sight.rows import rows_of
from tacmap.geometry.sight.sectors import ANY_SLOPE, Fanned
from tacmap.geometry.terrain import Terrain


def on_the_ground(terrain: Terrain, looks: Sequence[Look]) -> list[Traced]:
    fans, rows, sights = fans_of(looks), rows_of(terrain), [look.sight_yd for look in looks]
    (eye, near), limits = rows_near(terrain, looks, sights), np.zeros(fans.size)
    limits[fans.rays] = np.array(sights)[fans.rays >> RAY_BITS]
    hard, bottom, top, height = rows.hard[near], rows.bottom[near], rows.top[near], fans.height[eye]
    tall = hard & np.isinf(bottom) & (top >= np.maximum(height, rows.ground[near] + CHEST_YD))
    polygons = Polygons(fans.seen(rows.edges, near[tall], eye[tall]), limits)
    depths = polygons.depths() + SPARE_YD
    ground = shadows.ground_along(terrain, fans, depths)
    chests = ground._replace(rise=ground.rise + CHEST_YD)
    # Cover that is lower or higher than both ends of every line hides nothing.
    firsts = chests.ray.searchsorted(np.arange(0, fans.size, RAYS))
    lowest, highest = (fans.height + way(way.reduceat(chests.rise, firsts), 0) for way in (np.minimum, np.maximum))
    others = (~tall & (~hard | ((top >= lowest[eye]) & (bottom <= highest[eye])))).nonzero()[0]
    cover, _ = shadows.cover_blinds(terrain, fans, eye[others], near[others], depths)
    raised = np.isfinite(cover.low)
    standing = shadows.joined(cover.only((~raised).nonzero()[0]), shadows.ground_blinds(ground))
    hidden = shadows.hidden_by_horizons(chests, standing)
    if raised.any():
        hidden.append(shadows.hidden_by_pairs(chests, cover.only(raised.nonzero()[0])))
    if terrain.floors and (floors := shadows.floor_blinds(terrain, fans, lowest, highest, depths)):
        hidden.append(shadows.hidden_by_pairs(chests, *floors))
    seen = shadows.left_of(shadows.steps_between(fans.rays, np.zeros(len(fans.rays)), depths[fans.rays]), hidden)
    return [
        Traced(cells, Fanned(look.eye, look.sight_yd + SPARE_YD, own.copy(), ANY_SLOPE))
        for look, cells, own in zip(looks, cells_of(seen, fans.eyes, polygons), depths.reshape(-1, RAYS), strict=True)
    ]
