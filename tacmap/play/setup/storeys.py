"""Choices that spare the GM a question when building: which building, what to call a floor, where its map goes."""

from collections.abc import Sequence
from contextlib import suppress

import shapely

from tacmap.geometry.hexes import Box, Point
from tacmap.scene import GROUND, Cover, Picture, Scene
from tacmap.scene.edits import add_cover, remove_cover
from tacmap.scene.levels import building_at, edit_level
from tacmap.scene.light import LARGEST_RADIUS_YD, FixedLight
from tacmap.scene.lights_edits import add_light
from tacmap.schema import InputError, replace

_EAVES_YD = 0.2


def building_meant(scene: Scene, level: str, selected: Sequence[Cover]) -> Point | None:
    """A point in the building of the selected wall, or in the level's only building. None if the GM must point."""
    walls = [each for each in scene.cover if each.level == level and each.preset.solid and each.top >= 2]
    for wall in selected[:1] or walls[-1:]:
        with suppress(InputError):
            outline = building_at(scene, wall.points[0], level)
            if selected or all(outline.buffer(_EAVES_YD).covers(each.shape) for each in walls):
                inside = outline.representative_point()
                return inside.x, inside.y
    return None


def _picture_below(scene: Scene, level: str) -> Picture | None:
    below = scene.map.levels_upwards[: scene.map.levels_upwards.index(level)]
    return next(filter(None, (scene.picture if e == GROUND else scene.map.level(e).picture for e in below[::-1])), None)


def _box_of(picture: Picture) -> Box:
    (left, top), (width, height) = picture.origin, picture.yards
    return left, top, left + width, top + height


def with_floor_map(
    scene: Scene, level: str, picture: Picture | None, cover: Sequence[Cover], lights: Sequence[FixedLight] = ()
) -> Scene:
    """Gives a floor an imported map's picture and, if it has any, its walls and lights in place of the floor's own.

    A picture is laid on the one below, at the same scale. With none below, the map is fitted to the floor's outline.
    Raises InputError.
    """
    if not picture and not cover:
        return scene
    below, outline = _picture_below(scene, level), scene.terrain.floors[level].outline
    if picture and (below or not cover):
        source = _box_of(picture)
    else:
        source = shapely.MultiPoint([point for each in cover for point in each.points]).bounds
    target = _box_of(below) if picture and below else source if outline.is_empty else outline.bounds
    scale = (target[2] - target[0]) / (source[2] - source[0]) if source[2] > source[0] else 1.0
    if picture and below and abs(picture.pixels[0] / picture.pixels[1] - below.pixels[0] / below.pixels[1]) > 0.01:
        scale = (below.yards[0] / below.pixels[0]) / (picture.yards[0] / picture.pixels[0])

    def laid(point: Point) -> Point:
        x, y = (round(target[axis] + (point[axis] - source[axis]) * scale, 4) for axis in (0, 1))
        return x, y

    if picture:
        yards = (picture.yards[0] * scale, picture.yards[1] * scale)
        scene = edit_level(scene, level, picture=replace(picture, origin=laid(picture.origin), yards=yards))
    if lights:
        scene = scene.with_map(lights=tuple(each for each in scene.map.lights if each.level != level))
    for light in lights:
        radius = min(light.radius * scale, LARGEST_RADIUS_YD)
        scene = add_light(scene, replace(light, at=laid(light.at), radius=radius, level=level))
    if not cover:
        return scene
    scene = remove_cover(scene, {each.id for each in scene.cover if each.level == level})
    return add_cover(scene, [replace(each.with_points(tuple(map(laid, each.points))), level=level) for each in cover])
