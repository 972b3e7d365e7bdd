"""Edits to floors, roofs, holes and stairs, as functions from one scene to the next. Each raises InputError."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import shapely

from tacmap.geometry.floors import area_within
from tacmap.geometry.hexes import Hex, Point
from tacmap.scene.cover import Cover
from tacmap.scene.edits import add_cover, check_level, free_hex, remove_cover
from tacmap.scene.joinery import CRACK_YD, wall_of
from tacmap.scene.map import MOST_LEVELS, MOST_STAIRS, Level, Stairs
from tacmap.scene.position import GROUND, Position
from tacmap.scene.scene import Scene
from tacmap.schema import InputError, Record, read, replace, to_json
from tacmap.text import t

_LOWEST_WALL_YD = 2
_ON_THE_OUTLINE_YD = 0.15
_SAME_HEIGHT_YD = 1e-6


def checked_level(level: Level) -> Level:
    """The level, if a file could hold it."""
    if not level.name.strip():
        raise InputError(t("level.nameless", "a floor needs a name"), "name")
    return read(to_json(level), Level)


def _walls(scene: Scene, level: str) -> list[Cover]:
    solid = (each for each in scene.cover if each.level == level and each.preset.solid)
    return [each for each in solid if each.top >= _LOWEST_WALL_YD]


def building_at(scene: Scene, point: Point, level: str = GROUND) -> shapely.Polygon:
    """The outline of the building that a point is in or on, found from its walls, doors and windows."""
    walls = shapely.union_all(
        [each.shape.buffer(CRACK_YD / 2, cap_style="square", join_style="mitre") for each in _walls(scene, level)]
    )
    wholes = (shapely.Polygon(part.exterior) for part in shapely.get_parts(walls) if part.interiors)
    near = [each for each in wholes if each.dwithin(shapely.Point(point), _ON_THE_OUTLINE_YD)]
    # Shrinking by more than the growth drops garden walls and other stubs. Inside a walled yard, the house is meant.
    cores = (part for each in near for part in shapely.get_parts(each.buffer(-CRACK_YD, join_style="mitre")))
    rooms = [core.buffer(CRACK_YD / 2, join_style="mitre") for core in cores if not core.is_empty]
    if not rooms:
        raise InputError(t("level.no_building", "No walls close in this place. Draw a room first."))
    outline = min(rooms, key=lambda each: (each.distance(shapely.Point(point)), each.area))
    return shapely.Polygon(outline.exterior.simplify(1e-6).coords)


def _ring(area: shapely.Polygon) -> tuple[Point, ...]:
    return tuple((round(x, 4) + 0.0, round(y, 4) + 0.0) for x, y in area.exterior.coords[:-1])


def add_floor(
    scene: Scene, point: Point, name: str, below: str = GROUND, copy_walls: bool = False
) -> tuple[Scene, str]:
    """Lays a floor on the building at a point of the level `below`, and returns the scene and the floor's level.

    It joins a level of the same height if there is one, and otherwise makes one called `name`. Lower walls are built
    up to it. Copied walls keep their windows and inner doors.
    """
    outline = building_at(scene, point, below)
    walls = [each for each in _walls(scene, below) if outline.buffer(_ON_THE_OUTLINE_YD).intersects(each.shape)]
    inside = [each for each in walls if outline.buffer(_ON_THE_OUTLINE_YD).covers(each.shape)]
    rim = shapely.get_coordinates(outline.exterior.segmentize(max(0.5, outline.length / 2000))).tolist()
    feet = [scene.elevation(Position(scene.grid.hex_at(each), below)) for each in rim]
    plain = [each for each in inside or walls if not each.is_opening] or walls
    height = max(feet) + max(each.top for each in plain)
    for wall in inside:
        if wall.top < height - min(feet) and not wall.to_ceiling:
            scene = scene.with_cover(replace(wall, height=height - min(feet)))
    level = next((each for each in scene.map.levels if abs(each.height - height) < _SAME_HEIGHT_YD), None)
    if level is None:
        scene = add_level(scene, Level(name, height))
        level = scene.map.levels[-1]
    elif scene.terrain.floors[level.name].outline.buffer(_ON_THE_OUTLINE_YD).covers(outline):
        raise InputError(t("level.built_over", "This building already has “{name}” over it.", name=level.name))
    scene = edit_level(scene, level.name, floor=(*level.floor, _ring(outline)))
    copies = [copy for wall in walls for copy in _upstairs(scene, wall, outline, level.name)] if copy_walls else []
    return add_cover(scene, copies) if copies else scene, level.name


def add_roof(scene: Scene, point: Point, name: str, below: str = GROUND) -> tuple[Scene, str]:
    """Lays a floor with no walls on it."""
    return add_floor(scene, point, name, below)


def _upstairs(scene: Scene, wall: Cover, outline: shapely.Polygon, level: str) -> list[Cover]:
    """A wall's copy on the floor above. A door in an outer wall, which would open on to the air, is walled up."""
    copy = replace(wall, name="", level=level, injury=0, open=False, destroyed=False, locked=False)
    if wall.door and outline.exterior.buffer(_ON_THE_OUTLINE_YD).covers(wall.shape):
        if wall_of(scene.cover, wall):
            return []
        copy = Cover(line=wall.line, polygon=wall.polygon, height=wall.height, level=level, to_ceiling=wall.to_ceiling)
    if wall.polygon or outline.buffer(_ON_THE_OUTLINE_YD).covers(wall.shape):
        return [copy]
    parts = shapely.get_parts(wall.shape.intersection(outline.buffer(CRACK_YD / 2, join_style="mitre")))
    return [copy.with_points(tuple(part.coords)) for part in parts if part.length > _ON_THE_OUTLINE_YD]


def add_level(scene: Scene, level: Level) -> Scene:
    """Appends a level, numbering its name if that is taken."""
    if len(scene.map.levels) >= MOST_LEVELS:
        raise InputError(t("level.full", "a map holds at most {most} floors", most=MOST_LEVELS))
    names = (level.name if n == 1 else f"{level.name} {n}" for n in count(1))
    level = replace(level, name=next(name for name in names if name not in scene.map.level_names))
    return scene.with_map(levels=(*scene.map.levels, checked_level(level)))


def _floor(scene: Scene, name: str) -> Level:
    check_level(scene, name)
    if name == GROUND:
        raise InputError(t("level.ground", "That needs a floor or a roof, and not the ground."))
    return scene.map.level(name)


def edit_level(scene: Scene, name: str, /, **fields: Any) -> Scene:
    """Changes a level's fields. Under a new name it keeps its figures, cover, stairs, effects and fog."""
    level = checked_level(replace(_floor(scene, name), **fields))
    if level.name != name and level.name in scene.map.level_names:
        raise InputError(t("file.same_level", "two levels have the same name"), "name")
    scene = scene.with_map(levels=tuple(level if each.name == name else each for each in scene.map.levels))
    if level.name == name:
        return scene
    stairs, knowledge = _stairs_renamed(scene.map.stairs, name, level.name), scene.knowledge
    dressing = scene.map.dressing.with_level_renamed(name, level.name)
    scene = scene.with_map(lights=_renamed(scene.map.lights, name, level.name))
    scene = scene.with_map(cover=_renamed(scene.cover, name, level.name), stairs=stairs, dressing=dressing)
    return _renamed_in_play(scene, name, level.name).with_knowledge(
        upstairs=_renamed(knowledge.upstairs, name, level.name),
        former_cover=_renamed(knowledge.former_cover, name, level.name),
        changed_stairs=_stairs_renamed(knowledge.changed_stairs, name, level.name),
        changed_holes=_renamed(knowledge.changed_holes, name, level.name),
        unseen_patches=_renamed(knowledge.unseen_patches, name, level.name),
    )


def _stairs_renamed(stairs: tuple[Stairs, ...], old: str, new: str) -> tuple[Stairs, ...]:
    return tuple(Stairs(each.hex, *(new if end == old else end for end in each.levels[::-1])) for each in stairs)


def _renamed(value: Any, old: str, new: str) -> Any:
    """Replaces a level's name in each field called `level`, however deep it lies in a sheet or an effect."""
    if isinstance(value, Position):
        return value._replace(level=new) if value.level == old else value
    if isinstance(value, Record):
        fields = {key: getattr(value, key) for key in value.__struct_fields__}
        return replace(
            value,
            **{key: new if (key, each) == ("level", old) else _renamed(each, old, new) for key, each in fields.items()},
        )
    if isinstance(value, dict):
        return {key: _renamed(each, old, new) for key, each in value.items()}
    return tuple(_renamed(each, old, new) for each in value) if type(value) is tuple else value


def _renamed_in_play(scene: Scene, old: str, new: str) -> Scene:
    return replace(scene, tokens=_renamed(scene.tokens, old, new), effects=_renamed(scene.effects, old, new))


def remove_level(scene: Scene, name: str) -> Scene:
    """Removes a level with its cover and all else on it. Its figures are set down, unhurt, below."""
    height = _floor(scene, name).height
    scene = remove_cover(scene, {each.id for each in scene.cover if each.level == name})
    scene = scene.with_map(
        levels=tuple(each for each in scene.map.levels if each.name != name),
        stairs=tuple(each for each in scene.map.stairs if name not in each.levels),
        lights=tuple(each for each in scene.map.lights if each.level != name),
        dressing=scene.map.dressing.without_level(name),
    )
    knowledge = scene.knowledge.with_former_cover(lambda part: None if part.level == name else part)
    scene = replace(scene, knowledge=knowledge).with_knowledge(
        upstairs=tuple(each for each in knowledge.upstairs if each.level != name),
        changed_stairs=tuple(each for each in knowledge.changed_stairs if name not in each.levels),
        changed_holes=tuple(each for each in knowledge.changed_holes if each.level != name),
        unseen_patches=tuple(each for each in knowledge.unseen_patches if each.level != name),
    )
    for token in scene.tokens:
        if token.level == name and not token.vehicle:
            below = scene.terrain.level_under(token.hex, height)
            scene = scene.with_token(replace(token, level=below, hex=free_hex(scene, token.hex, below)))
    effects = tuple(each for each in scene.effects if getattr(each, "level", None) != name)
    return _renamed_in_play(replace(scene, effects=effects), name, GROUND)


def add_hole(scene: Scene, level: str, outline: Sequence[Point]) -> Scene:
    edited = edit_level(scene, level, holes=(*_floor(scene, level).holes, tuple(outline)))
    if not area_within([outline]).intersection(scene.terrain.floors[level].shape).area:
        raise InputError(t("level.no_floor", "There is no floor there to cut a hole in."))
    return edited


def remove_holes(scene: Scene, level: str, point: Point) -> Scene:
    """Fills the holes at a point."""
    kept = (hole for hole in _floor(scene, level).holes if not area_within([hole]).intersects(shapely.Point(point)))
    return edit_level(scene, level, holes=tuple(kept))


def _well(scene: Scene, at: Hex) -> tuple[Point, ...]:
    return _ring(shapely.Polygon(scene.grid.corners(at)))


def add_stairs(scene: Scene, at: Hex, level: str = GROUND) -> Scene:
    """Joins a level to the next floor above a hex, or below it if there is none, and cuts the stairwell."""
    check_level(scene, level)
    if len(scene.map.stairs) >= MOST_STAIRS:
        raise InputError(t("level.stairs_full", "a map holds at most {most} flights of stairs", most=MOST_STAIRS))
    terrain, centre = scene.terrain, shapely.Point(scene.terrain.standing_place(scene.grid.centre(at)))
    here = [GROUND, *(name for name in scene.map.levels_upwards[1:] if terrain.floors[name].outline.intersects(centre))]
    if level not in here or len(here) < 2:
        raise InputError(t("level.no_next", "Stairs need a floor above or below them. Add a floor first."))
    lower = min(here.index(level), len(here) - 2)
    stairs = Stairs(at, to_level=here[lower + 1], from_level=here[lower])
    if any(each.hex == at and {*each.levels} == {*stairs.levels} for each in scene.map.stairs):
        raise InputError(t("level.has_stairs", "There are stairs there already."))
    # The well stops short of any wall, so that it opens no other room and nothing outdoors.
    walls = shapely.union_all(
        [
            each.shape.buffer(CRACK_YD / 2)
            for end in stairs.levels
            for each in _walls(scene, end)
            if each.shape.dwithin(centre, 1)
        ]
    )
    parts = shapely.get_parts(shapely.Polygon(_well(scene, at)).difference(walls))
    wells = [_ring(part) for part in parts if part.intersects(centre)]
    scene = edit_level(scene, stairs.to_level, holes=(*scene.map.level(stairs.to_level).holes, *wells))
    return scene.with_map(stairs=(*scene.map.stairs, stairs))


def remove_stairs(scene: Scene, at: Hex, level: str = GROUND) -> Scene:
    """Removes the stairs that have an end at a hex of a level, and fills their wells."""
    gone = [each for each in scene.map.stairs if each.hex == at and level in each.levels]
    well = shapely.Polygon(_well(scene, at)).buffer(0.01)
    for top in {max(each.levels, key=scene.map.height_of) for each in gone}:
        holes = (hole for hole in scene.map.level(top).holes if not well.covers(area_within([hole])))
        scene = edit_level(scene, top, holes=tuple(holes))
    return scene.with_map(stairs=tuple(each for each in scene.map.stairs if each not in gone))
