"""Smoke, as cover in the shape of the places that it fills."""

from collections import defaultdict
from collections.abc import Iterator

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import split

from tacmap.geometry.hexes import FARTHEST, Hex
from tacmap.rules.common.trace import HIGH_WALL_YD
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.scene import Cover, Scene
from tacmap.scene.cover import repaired
from tacmap.scene.edits import MOST_COVER, add_cover
from tacmap.scene.materials import materials
from tacmap.text import t

_SEAM_YD = 0.01


def raise_smoke(resolution: Resolution, footprint: Footprint) -> None:
    scene = resolution.scene
    clouds = [each for each in _clouds(scene, footprint) if max(map(abs, each.shape.bounds)) <= FARTHEST]
    if clouds and len(scene.cover) + len(clouds) <= MOST_COVER:
        resolution.scene = add_cover(scene, [piece for each in clouds for piece in repaired(each)])
        resolution.log_public(t("gurps.smoke", "Smoke fills the area."))


def _clouds(scene: Scene, footprint: Footprint) -> Iterator[Cover]:
    """Yields a round cloud in the open, and otherwise one for each level and height of ceiling."""
    grid, radius, top = scene.grid, footprint.reach_yd, materials()["smoke"].height
    centre = grid.centre(footprint.centre)
    layers: defaultdict[tuple[str, float], list[Hex]] = defaultdict(list)
    for place in footprint.filled or ():
        floor = scene.elevation(place)
        headroom = scene.terrain.ceiling(grid.centre(place.hex), floor + _SEAM_YD) - floor
        layers[place.level, min(top, headroom)].append(place.hex)
    unconfined = [len(hexes) for hexes in layers.values()] == [1 + 3 * radius * (radius + 1)]
    for (level, height), hexes in layers.items() or [((footprint.position.level, top), [])]:
        shape: BaseGeometry
        if unconfined or not hexes:
            shape = shapely.Point(centre).buffer(radius + 0.5, quad_segs=3)
        else:
            shape = shapely.union_all([shapely.Polygon(grid.corners(at)).buffer(_SEAM_YD, 1) for at in hexes])
        near = scene.terrain.parts_near(centre, radius + 1, level)
        walls = [each.points for each in near if not each.closed and each.climb_yd >= min(height, HIGH_WALL_YD)]
        inside = shapely.MultiPoint([scene.terrain.standing_place(grid.centre(at)) for at in hexes] or [centre])
        shape = shape.simplify(3 * _SEAM_YD).difference(shapely.MultiLineString(walls).buffer(_SEAM_YD))
        for part in shapely.get_parts(shape):
            for piece in _without_holes(part) if part.intersects(inside.buffer(_SEAM_YD)) else ():
                outline = tuple((round(x, 3), round(y, 3)) for x, y in piece.exterior.coords[:-1])
                yield Cover(polygon=outline, material="smoke", level=level, height=None if height == top else height)


def _without_holes(shape: shapely.Polygon) -> list[shapely.Polygon]:
    """The shape cut through each hole, since a piece of cover has only an outline."""
    if not shape.interiors:
        return [shape]
    x, (_, top, _, bottom) = shapely.Polygon(shape.interiors[0]).representative_point().x, shape.bounds
    halves = split(shape, shapely.LineString(((x, top - 1), (x, bottom + 1))))
    return [piece for half in shapely.get_parts(halves) for piece in _without_holes(half)]
