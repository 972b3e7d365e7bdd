"""The lights that shine in a scene, and the darkness that they leave. Rules ask `Perception`, which asks here."""

from functools import lru_cache
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.cache import Cache, EachByIdentity, by_identity, per_object
from tacmap.geometry.area import Area
from tacmap.geometry.beams import Beam, falls_on_area, falls_on_point
from tacmap.geometry.body import BUILDS, Posture
from tacmap.geometry.floors import Floor
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Floats, Grid, Ints, Point, Point3D
from tacmap.geometry.sight.relief import floors_of
from tacmap.rules.api.protocol import RuleSystem
from tacmap.rules.api.registry import system_of
from tacmap.scene import GROUND, Map, Position, Scene, Token
from tacmap.scene.light import HEIGHT_YD, MOST_LIGHTS, FixedLight, Light, fire_at
from tacmap.scene.map import Level
from tacmap.text import Text


class Source(NamedTuple):
    """A light that is shining."""

    light: Light
    beam: Beam
    bearer: int | None = None


class Shade(NamedTuple):
    """The darkness somewhere, from 0 to 10, and the name of what eases it."""

    darkness: int
    source: Text | None = None


_LATEST: Cache[tuple[Source, ...]] = Cache(4)
_LIT_ALIKE: Cache[tuple[Scene, tuple[Source, ...]]] = Cache(6)


def is_daylit(scene: Scene) -> bool:
    """Whether nowhere is dark, so that lights make no difference."""
    return not scene.map.darkness and not (scene.map.indoors and scene.map.levels)


def chest_yd(posture: Posture = "standing") -> float:
    return sum(BUILDS[posture].torso) / 2


def shines(scene: Scene, token: Token) -> bool:
    """Whether a figure carries a light that is lit. One on a weapon needs that weapon in hand."""
    light = token.light
    if light is None or not light.shines:
        return False
    return light.weapon is None or light.weapon == system_of(scene).status(scene, token).in_hand


def carried_by(scene: Scene, token: Token) -> tuple[Source, ...]:
    """Returns the light that a figure carries, and that of the flames on it."""
    source = (*scene.grid.centre(token.hex), scene.height_of(token) + HEIGHT_YD)
    lights: list[Light] = [token.light] if token.light and shines(scene, token) else []
    if system_of(scene).senses(token).ablaze:
        lights.append(fire_at((0, 0)))
    bearing = scene.grid.bearing(token.facing)
    return tuple(_carried(each, source, bearing, token.id) for each in lights)


@lru_cache(maxsize=512)
def _carried(light: Light, source: Point3D, bearing: float, bearer: int) -> Source:
    return Source(light, _beam(light, source, bearing), bearer)


def _beam(light: Light, source: Point3D, bearing: float) -> Beam:
    return Beam(source, light.radius, bearing if light.cone < 360 else 0, light.cone)


def fixed_source(scene: Scene, light: FixedLight) -> Source:
    return _lamp(light, scene.elevation(Position(scene.grid.hex_at(light.at), light.level)))


@per_object(2 * MOST_LIGHTS)
def _lamp(light: FixedLight, floor: float) -> Source:
    return Source(light, _beam(light, (*light.at, floor + HEIGHT_YD), light.bearing))


@by_identity()
def _lamps(lights: tuple[FixedLight, ...], ground: Heights, levels: tuple[Level, ...], *, grid: Grid) -> list[Source]:
    place = Map(grid, ground, levels)
    shining, hexes = _shining(lights, grid=grid)
    heights = ground.at_each(*hexes.T).tolist()
    return [
        _lamp(each, height if each.level == GROUND else place.height_of(each.level))
        for each, height in zip(shining, heights, strict=True)
    ]


@by_identity()
def _shining(lights: tuple[FixedLight, ...], *, grid: Grid) -> tuple[list[FixedLight], Ints]:
    """Returns the lights that shine, and their hexes."""
    shining = [each for each in lights if each.shines]
    return shining, np.array([grid.hex_at(each.at) for each in shining], dtype=np.int64).reshape(-1, 2)


@by_identity()
def _bearers(system: RuleSystem) -> EachByIdentity[Token, bool]:
    """Tells which figures may shed light."""
    return EachByIdentity(lambda token: bool(token.light) or system.senses(token).ablaze, spare=500)


@by_identity(12)
def sources_in(scene: Scene) -> tuple[Source, ...]:
    """Returns every light that shines, the brightest first. There are none by day.

    It is the same tuple for as long as no light changes.
    """
    if is_daylit(scene):
        return ()
    flames = (light for effect in scene.effects for light in effect.lights(scene))
    sources = [*_lamps(scene.map.lights, scene.ground, scene.map.levels, grid=scene.grid)]
    sources += [fixed_source(scene, each) for each in flames if each.shines]
    bearers = compress(scene.tokens, _bearers(system_of(scene))(scene.tokens))
    sources += [each for token in bearers for each in carried_by(scene, token)]
    found, last = tuple(sorted(sources, key=attrgetter("light.darkness"))), _LATEST.get(len(sources))
    return last if last == found else _LATEST.put(len(sources), found)


@by_identity()
def lit_alike(scene: Scene) -> Scene:
    """Returns one scene for all those with the same map and lights, so that what depends on no more can be cached."""
    key = id(scene.map), id(lights := sources_in(scene)), scene.system
    return _LIT_ALIKE.put(key, (scene, lights), overwrite=False)[0]  # Keeping both keeps their ids taken.


@by_identity(1024)
def sources_round(sources: tuple[Source, ...], *, point: Point) -> tuple[Source, ...]:
    """Returns, in their order, the lights that are not plainly too far off to reach a point."""
    places, reaches = _reaches(sources)
    return tuple(map(sources.__getitem__, (np.abs(places - complex(*point)) <= reaches).nonzero()[0].tolist()))


@by_identity()
def _reaches(sources: tuple[Source, ...]) -> tuple[NDArray[np.complex128], Floats]:
    """Returns where each light is, and a distance that it does not reach."""
    beams = [each.beam for each in sources]
    return np.array([complex(*each.source[:2]) for each in beams]), np.array([each.radius + 1 for each in beams])


def lamp_in(scene: Scene, place: Position) -> FixedLight | None:
    """Returns a fixed light that shines in a hex."""
    shining = (each for each in scene.map.lights if each.shines and each.level == place.level)
    return next((each for each in shining if scene.grid.hex_at(each.at) == place.hex), None)


def dark_roofs(scene: Scene) -> list[Floor]:
    """Returns the floors and roofs, if it is darker under them than outside."""
    return [*scene.terrain.floors.values()] if (scene.map.indoors or 0) > scene.map.darkness else []


def ambient_at(scene: Scene, point: Point3D) -> int:
    """Returns the darkness at a point with no lights."""
    roofs = dark_roofs(scene)
    return (scene.map.indoors or 0) if roofs and _is_under(tuple(roofs), point) else scene.map.darkness


@lru_cache(maxsize=2048)
def _is_under(roofs: tuple[Floor, ...], point: Point3D) -> bool:
    return any(each.height > point[2] and each.lies_at(np.array([point[:2]]))[0] for each in roofs)


def shade_at(scene: Scene, point: Point3D, sources: tuple[Source, ...]) -> Shade:
    """Returns the least of the darkness at a point and of what each light that reaches it leaves."""
    shade, terrain = Shade(ambient_at(scene, point)), scene.terrain
    for light, beam, _ in sources:
        if light.darkness < shade.darkness and falls_on_point(terrain, beam, point):
            shade = Shade(light.darkness, light.label)
    return shade


def darkness_over(scene: Scene, area: Area, level: str, above_yd: float, sources: tuple[Source, ...]) -> Ints:
    """Returns `shade_at` for each hex of an area, at a height above one level."""
    darkness = np.full(len(area), scene.map.darkness)
    for roof in dark_roofs(scene):
        below = floors_of(scene.terrain, area, level) + above_yd < roof.height
        darkness[below & roof.lies_at(np.stack((area.x, area.y), axis=1))] = scene.map.indoors
    for light, beam, _ in sources:
        lit = falls_on_area(scene.terrain, beam, area, level, above_yd)
        darkness[lit] = darkness[lit].clip(max=light.darkness)
    return darkness
