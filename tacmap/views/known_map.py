"""The part of the map that the players know. What the fog hides is cut away here, not merely painted over."""

from itertools import compress
from operator import attrgetter

import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.cache import EachByIdentity, by_identity, per_object
from tacmap.geometry.floors import Floor, area_within
from tacmap.geometry.hexes import Grid, Point
from tacmap.geometry.mask import Mask
from tacmap.play.knowledge.fog import fog_of
from tacmap.scene import GROUND, Cover, Scene
from tacmap.scene.disguise import JOINS_YD, is_wall
from tacmap.scene.joinery import with_openings
from tacmap.scene.map import Level
from tacmap.schema import replace
from tacmap.views.believed import believed_map
from tacmap.views.dressing import known_dressing
from tacmap.views.frame import Backdrop, CoverView, FloorView, StairsView, levels_up_to, rings_of, stairs_on
from tacmap.views.known_cover import is_glimpsed, known_cover, points_of, shape_of
from tacmap.views.known_ground import known_ground


def known_backdrop(scene: Scene, known: Mask | None, level: str = GROUND) -> Backdrop:
    """Returns the backdrop of one level as the players believe it, cut to what they know.

    `known` is what they know of the ground, or None with fog off.
    """
    believed = replace(scene, map=believed_map(scene))
    cover, stairs = _cover_views(believed.cover, level=GROUND), stairs_on(believed, level)
    stairs = tuple(sorted(stairs, key=attrgetter("hex", "up")))  # Their order would tell which are only remembered.
    floors = tuple(view for each in levels_up_to(believed, level) if (view := _known_floor(scene, each, believed)))
    dressing = known_dressing(scene, level)
    if known is None:
        return Backdrop(scene.grid, scene.ground, scene.picture, cover, level, floors, stairs, dressing=dressing)
    if stairs and (fog := fog_of(scene, level)):
        stairs = _known_stairs(fog.known, stairs, scene.grid)
    ground, picture = known_ground(scene.grid, believed.ground, known), scene.picture if known else None
    cover, roofs = known_cover(cover, known, level=GROUND), _roofs(scene, level, known)
    return Backdrop(scene.grid, ground, picture, cover, level, floors, stairs, roofs, dressing)


@per_object(4)
def _known_stairs(known: Mask, stairs: tuple[StairsView, ...], grid: Grid) -> tuple[StairsView, ...]:
    return tuple(compress(stairs, known.holds(grid.centres(each.hex for each in stairs))))


def _known_floor(scene: Scene, level: Level, believed: Scene) -> FloorView | None:
    """A floor with only the buildings, holes and cover of which the players have seen something."""
    floor, fog = believed.map.floors(scene.system)[level.name], fog_of(scene, level.name)
    cover = _cover_views(believed.cover, level=level.name)
    if fog is None:
        return FloorView(level.name, rings_of(floor.shape), level.picture, cover)
    if not fog.known:
        return None
    parts = (part for part, _ in _buildings(floor) if is_glimpsed(part, fog.known))
    holes = [hole for hole in level.holes if is_glimpsed(area_within([hole]), fog.known)]
    area = shapely.union_all([shapely.Polygon(), *parts]).difference(area_within(holes))
    return FloorView(level.name, rings_of(area), level.picture, known_cover(cover, fog.known, level=level.name))


def _roofs(scene: Scene, level: str, known: Mask) -> tuple[FloorView, ...]:
    """The bare outline of each higher floor of a building that the players have seen something of."""
    floors = sorted(scene.terrain.floors.values(), key=lambda each: each.height)
    roofs = (_roof(each, known) for each in floors if each.height > scene.map.height_of(level))
    return tuple(each for each in roofs if each.rings)


@by_identity(24)
def _roof(floor: Floor, known: Mask) -> FloorView:
    glimpsed = (rings for part, rings in _buildings(floor) if is_glimpsed(part, known))
    return FloorView(floor.level, tuple(ring for rings in glimpsed for ring in rings))


@by_identity(24)
def _buildings(floor: Floor) -> list[tuple[BaseGeometry, tuple[tuple[Point, ...], ...]]]:
    return [(part, rings_of(part)) for part in shapely.get_parts(floor.outline)]


def _view(cover: Cover) -> CoverView:
    door = cover.door and not (cover.secret and cover.standing)
    view = CoverView(cover.points, bool(cover.polygon), cover.material, cover.top, door, cover.open, cover.destroyed)
    return replace(view, to_ceiling=cover.to_ceiling, pane=cover.pane)


_views_of = EachByIdentity(_view)


@by_identity(16)
def _cover_views(cover: tuple[Cover, ...], *, level: str) -> tuple[CoverView, ...]:
    """Returns one level's cover as views. Each shut secret door is merged into its wall, so that no seam shows."""
    if not [each for each in cover if each.secret and each.standing]:
        return tuple(_views_of([each for each in with_openings(cover) if each.level == level]))
    cover = tuple(each for each in cover if each.level == level)
    views = dict(enumerate(_views_of(cover)))
    doors = [n for n, each in enumerate(cover) if each.secret and each.standing]
    index = shapely.STRtree([each.shape for each in cover] if doors else [])
    merged_into: dict[int, int] = {}
    for door in doors:
        for near in sorted(index.query(cover[door].shape, predicate="dwithin", distance=JOINS_YD).tolist()):
            first, second = sorted(_root(merged_into, each) for each in (door, near))
            wall = is_wall(cover[near]) or near in doors
            if first != second and wall and (whole := _joined(views[first], views[second])):
                views[first], merged_into[second] = whole, first
                del views[second]
    joined = {*doors, *merged_into.values()}
    merged = tuple(
        replace(cover[n].with_points(view.points), secret=cover[n].secret and not cover[n].standing)
        if n in joined
        else cover[n]
        for n, view in views.items()
    )
    return tuple(_views_of(with_openings(merged)))


def _root(merged_into: dict[int, int], piece: int) -> int:
    while piece in merged_into:
        piece = merged_into[piece]
    return piece


def _joined(one: CoverView, other: CoverView) -> CoverView | None:
    if replace(one, points=()) != replace(other, points=()):
        return None
    short, long = sorted((shape_of(one), shape_of(other)), key=lambda shape: shape.length)
    if long.buffer(0.05).covers(short):
        return replace(one, points=points_of(long))
    both = shapely.union(long, shapely.snap(short, long, JOINS_YD if not one.closed else 0.05))
    whole = (both if one.closed else shapely.line_merge(both)).simplify(0.01).normalize()
    if whole.geom_type not in ("LineString", "Polygon") or shapely.get_num_interior_rings(whole):
        return None
    return replace(one, points=points_of(whole))
