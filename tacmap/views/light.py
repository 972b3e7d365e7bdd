"""Night as a window draws it: how dark it is, and where light falls."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import compress, product, repeat
from operator import attrgetter, not_
from typing import NamedTuple

from tacmap.cache import by_identity, per_object
from tacmap.geometry.beams import Beam, Patch, patches_of, seen_of
from tacmap.geometry.floors import Floor
from tacmap.geometry.hexes import Point
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, ChunkIndex, Mask
from tacmap.geometry.terrain import Terrain
from tacmap.play.knowledge.fog import Fog, fog_from_above, fog_of
from tacmap.play.knowledge.noticing import floor_cells, roofs_over, without_hidden_lights
from tacmap.rules.common.lighting import Source, is_daylit, sources_in
from tacmap.scene import GROUND, Scene
from tacmap.scene.disguise import apparent_scene
from tacmap.scene.light import FixedLight
from tacmap.views.frame import rings_of

_MOST_POOLS = 2048
_has_cells = attrgetter("cells.chunks")


class Pool(NamedTuple):
    """The ground that one light falls on."""

    beam: Beam
    cells: Mask
    darkness: int
    colour: str | None
    """None if the picture already shows its glow."""


class Night(NamedTuple):
    darkness: int
    pools: tuple[Pool, ...] = ()
    indoors: int = 0
    roofed: tuple[tuple[tuple[Point, ...], ...], ...] = ()
    """The rings of each roof under which the darkness is `indoors`."""


@per_object(_MOST_POOLS)
def _pool(patch: Patch, source: Source, pictured: bool) -> Pool:
    light = source.light
    painted = isinstance(light, FixedLight) and light.painted and pictured
    return Pool(source.beam, patch.cells, light.darkness, None if painted else light.colour)


@lru_cache(maxsize=_MOST_POOLS)
def _chunks_round(beam: Beam) -> frozenset[ChunkIndex]:
    reach = beam.radius + 1
    columns, rows = (
        range(*(int((at + by) * CELLS_A_YARD // CHUNK) + (by > 0) for by in (-reach, reach))) for at in beam.source[:2]
    )
    return frozenset(product(columns, rows))


@lru_cache(maxsize=24)
def _roofed(roofs: tuple[Floor, ...]) -> tuple[tuple[tuple[Point, ...], ...], ...]:
    return tuple(rings_of(each.shape) for each in roofs)


def _night(scene: Scene, level: str, roofs: Iterable[Floor], fog_on: Callable[[str], Fog | None]) -> Night:
    """Returns a level's night, with the light on those below where they show. Under fog, only what is in view."""
    roofed = _roofed(tuple(roofs))
    indoors = (scene.map.indoors or 0) if roofed else 0
    lights, pictured = _lights(sources_in(scene), darkest=max(scene.map.darkness, indoors)), bool(scene.picture)
    upwards, pools = scene.map.levels_upwards, tuple[Pool, ...]()
    for name in upwards[: upwards.index(level) + 1]:
        if name != GROUND:
            pools = _clear_of(pools, scene.terrain.floors[name])
        if fog := fog_on(name):
            pools += _seen_pools(name)(scene.terrain, lights, fog.lit, level=name, pictured=pictured)
        else:
            pools += _all_pools(scene.terrain, lights, level=name, pictured=pictured)
    return Night(scene.map.darkness, pools, indoors, roofed)


def _clear_of(pools: tuple[Pool, ...], floor: Floor) -> tuple[Pool, ...]:
    """Returns what shows of some pools from above a floor."""
    return tuple(filter(_has_cells, (_part_clear_of(pool, floor) for pool in pools)))


@by_identity(_MOST_POOLS)
def _part_clear_of(pool: Pool, floor: Floor) -> Pool:
    under = floor_cells(floor, pool.cells) & pool.cells
    return pool._replace(cells=pool.cells - under) if under else pool


class _Lights(NamedTuple):
    """The lights that make a difference, in an order that tells nothing of who placed or carries them."""

    sources: list[Source]
    beams: list[Beam]
    chunks: list[frozenset[ChunkIndex]]
    """The fog's chunks within reach of each."""


@by_identity()
def _lights(sources: tuple[Source, ...], *, darkest: int) -> _Lights:
    bright = sorted((each for each in sources if each.light.darkness < darkest), key=attrgetter("beam"))
    beams = [each.beam for each in bright]
    return _Lights(bright, beams, [*map(_chunks_round, beams)])


@by_identity(12)
def _all_pools(terrain: Terrain, lights: _Lights, *, level: str, pictured: bool) -> tuple[Pool, ...]:
    patches = patches_of(terrain, lights.beams, level)
    return tuple(filter(_has_cells, map(_pool, patches, lights.sources, repeat(pictured))))


class _Cut(NamedTuple):
    """Pools cut to the ground in view, with all that they were made from."""

    lit: Mask
    pictured: bool
    pools: dict[tuple[int, int], Pool]
    """By the identities of their sources and patches."""
    sources: list[Source]
    patches: list[Patch]


class _PoolCutter:
    """Cuts pools to the ground in view. It cuts again only those whose light, or the view of whose cells, changed."""

    def __init__(self) -> None:
        self._last = _Cut(Mask(), False, {}, [], [])

    def cut(self, terrain: Terrain, lights: _Lights, lit: Mask, *, level: str, pictured: bool) -> tuple[Pool, ...]:
        last, near = self._last, [*map(not_, map(lit.chunks.keys().isdisjoint, lights.chunks))]
        sources, patches = (
            [*compress(lights.sources, near)],
            patches_of(terrain, [*compress(lights.beams, near)], level),
        )
        keys = [*zip(map(id, sources), map(id, patches), strict=True)]
        were = [*map((last.pools if pictured == last.pictured else {}).get, keys)]
        flipped = Mask({at: lit.chunks.get(at, 0) ^ last.lit.chunks.get(at, 0) for at in lit.differences(last.lit)})
        untouched = map({*flipped.chunks}.isdisjoint, compress(lights.chunks, near))
        pools = [
            was if was and (clear or not flipped & patch.cells) else _seen_pool(patch, source, pictured, lit, was)
            for was, clear, patch, source in zip(were, untouched, patches, sources, strict=True)
        ]
        self._last = _Cut(lit, pictured, dict(zip(keys, pools, strict=True)), sources, patches)
        return tuple(filter(_has_cells, pools))


def _seen_pool(patch: Patch, source: Source, pictured: bool, lit: Mask, was: Pool | None) -> Pool:
    """Returns the part of a pool that shows. If that is as it `was`, it is the same object."""
    pool = _pool(patch, source, pictured)._replace(cells=seen_of(patch, lit & patch.cells))
    return was if was and was == pool else pool


@lru_cache(maxsize=8)
def _seen_pools(_level: str) -> Callable[..., tuple[Pool, ...]]:
    return by_identity()(_PoolCutter().cut)


@by_identity()
def gm_night(scene: Scene, *, level: str = GROUND) -> Night | None:
    """Returns all the light that a map of one level shows, or None by day."""
    return None if is_daylit(scene) else _night(scene, level, roofs_over(scene, level), lambda _: None)


@by_identity()
def players_night(scene: Scene, *, level: str = GROUND) -> Night | None:
    """Returns only the light that falls on ground which the players see now. A hidden figure's is left out."""
    if is_daylit(scene):
        return None
    fog, apparent = fog_from_above(scene, level), apparent_scene(without_hidden_lights(scene))
    roofs = (each for each in roofs_over(apparent, level) if not fog or floor_cells(each, fog.known) & fog.known)
    return _night(apparent, level, roofs, partial(fog_of, scene))
