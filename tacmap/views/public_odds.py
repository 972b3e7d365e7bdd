"""A fire or danger map that the players may see. It is worked out from only what they know, so it holds no secret."""

from collections.abc import Iterable, Iterator
from itertools import count

import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.cache import by_identity
from tacmap.play.knowledge.audience import cast_of
from tacmap.play.knowledge.fog import fog_of
from tacmap.play.odds.maps import Query
from tacmap.rules.api.registry import system_of
from tacmap.rules.common.lighting import sources_in
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.scene import GROUND, Cover, Map, Scene, Switches, Token
from tacmap.scene.light import FixedLight
from tacmap.scene.map import Level
from tacmap.schema import replace
from tacmap.views.believed import believed_map
from tacmap.views.floors import SMALL
from tacmap.views.frame import CoverView, FloorView, rings_of
from tacmap.views.known_map import known_backdrop
from tacmap.views.players import PlayerFrame


def public_query(query: Query, frame: PlayerFrame) -> Query | None:
    """Rebuilds an odds query from only what the players know.

    Their figures are themselves, and everyone else in sight is an average figure with a pistol. None if they cannot see
    the figure that the map is about. It shades the floor that their window shows.
    """
    scene, backdrop, cast = query.scene, frame.map.backdrop, cast_of(query.scene)
    if query.figure.id not in cast:
        return None
    own = [
        replace(each, name=cast[each.id].name, modifiers=())
        for each in scene.tokens
        if each.side == "players" and each.id in cast
    ]
    ids = count(max(each.id for each in scene.tokens) + 1)
    rules = system_of(scene)
    armed, fallen = rules.sheet_type(weapons=generic_weapons(scene.system)[:1]), rules.sheet_type()
    others = [
        Token(
            view.name,
            scene.grid.hex_at(view.at),
            next(ids),
            side=view.side,
            posture=view.posture,
            radius=int(view.radius_yd if view.level == backdrop.level else view.radius_yd / SMALL),
            level=view.level,
            sheets={scene.system: fallen if view.out else armed},
        )
        for view in frame.map.tokens
        if view.side != "players"
    ]
    switches = Switches(optional=scene.switches.optional)
    known = Scene(scene.system, _known_map(scene, frame), (*own, *others), switches=switches)
    wanted = cast[query.figure.id].name, query.figure.position
    figure = next((each for each in known.tokens if (each.name, each.position) == wanted), None)
    return Query(query.kind, known, figure, query.posture, level=backdrop.level) if figure else None


def _known_map(scene: Scene, frame: PlayerFrame) -> Map:
    """Returns the map with only the ground, floors, cover, stairs and lamps that the players know of."""
    shown, fog = frame.map.backdrop, fog_of(scene)
    floors, roofs, flights = shown.floors, shown.roofs, believed_map(scene).stairs
    if scene.map.levels:  # Floors above the one shown stop shots too.
        known = fog.known if fog else None
        floors = known_backdrop(scene, known, scene.map.levels_upwards[-1]).floors
        roofs = known_backdrop(scene, known).roofs
    names = {each.level for each in (*floors, *roofs)} | {each.level for each in frame.map.tokens}
    levels = tuple(_as_level(each, floors, roofs) for each in scene.map.levels if each.name in names)
    views = [(GROUND, shown.cover), *((each.level, each.cover) for each in floors)]
    cover = _as_cover(shown.cover) if not floors else _numbered(views)
    steps, names = {each.hex for each in shown.stairs}, names | {GROUND}
    stairs = (s for s in flights if s.hex in steps and shown.level in s.levels and names.issuperset(s.levels))
    return replace(
        scene.map,
        ground=shown.ground,
        levels=levels,
        cover=cover,
        picture=None if frame.fog else shown.picture,
        stairs=tuple(stairs),
        lights=tuple(each for each in _lamps_seen(scene, frame) if each.level in names),
        dressing=shown.dressing,
    )


def _lamps_seen(scene: Scene, frame: PlayerFrame) -> Iterator[FixedLight]:
    """Yields the fixed lights whose glow the players see now."""
    beams = {pool.beam for pool in frame.night.pools} if frame.night else set()
    for source in sources_in(scene) if beams else ():
        if isinstance(source.light, FixedLight) and source.beam in beams:
            yield source.light


def _as_level(level: Level, floors: tuple[FloorView, ...], roofs: tuple[FloorView, ...]) -> Level:
    """Returns a level of ordinary strength, with the known floor and the outlines of the roofs seen from outside."""
    inside, outside = (_area(each for each in views if each.level == level.name) for views in (floors, roofs))
    area = shapely.union_all([inside, *(part for part in shapely.get_parts(outside) if not (part & inside).area)])
    parts = [part for part in shapely.get_parts(area) if part.area]
    outlines = tuple(tuple(part.exterior.coords[:-1]) for part in parts)
    holes = shapely.union_all([shapely.Polygon(), *map(shapely.Polygon, outlines)]) - area
    return Level(level.name, level.height, outlines, rings_of(holes))


def _area(views: Iterable[FloorView]) -> BaseGeometry:
    area: BaseGeometry = shapely.Polygon()
    for ring in (ring for view in views for ring in view.rings):
        area = area.symmetric_difference(shapely.Polygon(ring))
    return area


@by_identity()
def _as_cover(views: tuple[CoverView, ...]) -> tuple[Cover, ...]:
    return _numbered([(GROUND, views)])


def _numbered(by_level: list[tuple[str, tuple[CoverView, ...]]]) -> tuple[Cover, ...]:
    standing = ((level, each) for level, views in by_level for each in views if not (each.open or each.destroyed))
    return tuple(
        Cover(
            n,
            "",
            each.points if each.closed else (),
            () if each.closed else each.points,
            each.material,
            each.height,
            to_ceiling=each.to_ceiling,
            level=level,
        )
        for n, (level, each) in enumerate(standing, 1)
    )
