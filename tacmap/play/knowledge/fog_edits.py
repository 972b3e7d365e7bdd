"""Fog by hand: patches of ground, and uncovering or covering them."""

from collections.abc import Sequence

import numpy as np
import shapely

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Floats, Point
from tacmap.geometry.mask import Mask
from tacmap.geometry.raster import filled
from tacmap.geometry.sight.fields.polygon import visibility_polygon
from tacmap.play.knowledge.doors import believed_open
from tacmap.play.knowledge.memory import looked_at, only_the_explored
from tacmap.scene import GROUND, Cover, Knowledge, Scene
from tacmap.schema import InputError, replace
from tacmap.text import t

MOST_PATCH_YD = 1000
_ROOM_YD = 60
_WALL_HEIGHT_YD = 2
_CRACK_YD = 0.05


def patch(outline: Sequence[Point] | Floats) -> Mask:
    """The ground inside an outline, and the line itself. Raises InputError if it is too large."""
    points = np.array(outline, dtype=float)
    if np.ptp(points, axis=0).max() > MOST_PATCH_YD:
        raise InputError(t("fog.too_large", "one patch of fog can be at most {most} yd across", most=MOST_PATCH_YD))
    return filled(points).grown().mask()


@by_identity()
def _walls(cover: tuple[Cover, ...], *, level: str) -> tuple[Floats, shapely.STRtree]:
    """What divides rooms, open doors and windows included, as segments and their index."""
    walls = [each for each in cover if each.preset.solid and each.top >= _WALL_HEIGHT_YD and not each.destroyed]
    chains = [
        each.points + each.polygon[:1] for each in walls if each.level == level and (each.secret or not each.hidden)
    ]
    segments = np.array([chain[n : n + 2] for chain in chains for n in range(len(chain) - 1)]).reshape(-1, 2, 2)
    return segments, shapely.STRtree(np.asarray(shapely.linestrings(segments)))


def dab(scene: Scene, at: Point, radius_yd: float, level: str = GROUND) -> Mask:
    """Returns the ground under one touch of the fog brush, which stops at walls."""
    segments, index = _walls(scene.cover, level=level)
    near = index.query(shapely.Point(at), predicate="dwithin", distance=radius_yd)
    return patch(visibility_polygon(segments[near], at, radius_yd))


def room(scene: Scene, at: Point, level: str = GROUND) -> Mask:
    """All that the walls round a point enclose. Raises InputError if they leave a gap."""
    _, index = _walls(scene.cover, level=level)
    bounds = shapely.box(at[0] - _ROOM_YD, at[1] - _ROOM_YD, at[0] + _ROOM_YD, at[1] + _ROOM_YD)
    walls = shapely.buffer(index.geometries[index.query(bounds)], _CRACK_YD, cap_style="square")
    spaces = shapely.get_parts(bounds.difference(shapely.union_all(walls)))
    space = min(spaces, key=shapely.Point(at).distance)
    if space.intersects(bounds.exterior):
        raise InputError(t("fog.no_room", "No walls close in this place. Use the brush or an outline."))
    area = patch(shapely.get_coordinates(space.exterior.buffer(_CRACK_YD).exterior))
    for inner in space.interiors:  # A room within the room keeps its secrets.
        for core in shapely.get_parts(shapely.Polygon(inner).buffer(-0.35)):
            area -= Mask() if core.is_empty else patch(shapely.get_coordinates(core.exterior))
    return area


def painted(scene: Scene, area: Mask, reveal: bool, level: str = GROUND) -> Scene:
    """Returns the scene with an area revealed or covered.

    With fog by sight it is the players' memory that changes, and they are shown the area as it now is. With fog off,
    painting turns on fog by hand.
    """
    knowledge, known = scene.knowledge, scene.knowledge.on(level)
    if knowledge.fog != "sight":
        revealed = known.revealed | area if reveal else known.revealed - area
        return replace(scene, knowledge=replace(knowledge.with_level(level, revealed=revealed), fog="manual"))
    if not reveal:
        return only_the_explored(replace(scene, knowledge=knowledge.with_level(level, explored=known.explored - area)))
    scene = replace(scene, knowledge=knowledge.with_level(level, explored=known.explored | area))
    scene = scene.with_knowledge(left_open=believed_open(scene, {level: area}))
    return only_the_explored(looked_at(scene, lambda name: area if name == level else Mask()))


def covered_again(scene: Scene) -> Scene:
    """Returns the scene with its fog reset: nothing explored, or for fog by hand nothing revealed."""
    unexplored = tuple(replace(each, explored=Mask()) for each in scene.knowledge.upstairs if each.revealed)
    unrevealed = tuple(replace(each, revealed=Mask()) for each in scene.knowledge.upstairs if each.explored)
    return (
        scene.with_knowledge(explored=Mask(), left_open=(), upstairs=unexplored, **Knowledge().memory)
        if scene.knowledge.fog == "sight"
        else scene.with_knowledge(revealed=Mask(), upstairs=unrevealed)
    )
