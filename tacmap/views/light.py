"""Night as a window draws it: how dark it is, and where light falls."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import product, repeat
from operator import attrgetter
from typing import NamedTuple

from tacmap.cache import by_identity, per_object
from tacmap.geometry.beams import Beam, Patch, patches_of, seen_of
from tacmap.geometry.floors import Floor
from tacmap.geometry.hexes import Point
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, ChunkIndex, Mask
from tacmap.geometry.terrain import Terrain
from tacmap.play.knowledge.fog import fog_from_above
from tacmap.play.knowledge.noticing import floor_cells, roofs_over, without_hidden_lights
from tacmap.rules.common.lighting import Source, is_daylit, sources_in
from tacmap.scene import GROUND, Scene
from tacmap.scene.disguise import apparent_scene
from tacmap.scene.light import FixedLight
from tacmap.views.frame import rings_of

_MOST_POOLS = 2048


class Pool(NamedTuple):
    """The ground that one light falls on."""

    beam: Beam
    cells: Mask
    darkness: int
    colour: str | None
    """None if the picture already shows its glow."""


_PoolsOf = Callable[[Sequence[Source]], list[tuple[Pool, Patch]]]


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


@per_object(_MOST_POOLS)
def _seen_pool(pool: Pool, patch: Patch, in_view: Mask) -> Pool:
    """Returns the part of a pool that shows. `in_view` is only what is seen of its own cells."""
    return pool._replace(cells=seen_of(patch, in_view))


@per_object(_MOST_POOLS)
def _seen_in_chunks(pool: Pool, patch: Patch, chunks: tuple[int, ...]) -> Pool:
    """`_seen_pool`, given what is in view of each of the pool's chunks. Most of those stay the same objects."""
    return _seen_pool(pool, patch, patch.cells & Mask(dict(zip(patch.cells.chunks, chunks, strict=True))))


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


def _night(scene: Scene, level: str, lit: Mask | None, roofs: Iterable[Floor]) -> Night:
    """Returns a level's night, with only the light that falls on the `lit` ground if that is given."""
    roofed = _roofed(tuple(roofs))
    indoors = (scene.map.indoors or 0) if roofed else 0
    pools_of = _pools_on(scene.terrain, level=level, pictured=bool(scene.picture))
    darkest, sources = max(scene.map.darkness, indoors), sources_in(scene)
    pools = _all_pools(pools_of, sources, darkest) if lit is None else _seen_pools(pools_of, sources, darkest, lit)
    return Night(scene.map.darkness, pools, indoors, roofed)


@per_object(12)
def _all_pools(pools_of: _PoolsOf, sources: tuple[Source, ...], darkest: int) -> tuple[Pool, ...]:
    return _showing((pool for pool, _ in pools_of(sources)), darkest)


@per_object(12)
def _seen_pools(pools_of: _PoolsOf, sources: tuple[Source, ...], darkest: int, lit: Mask) -> tuple[Pool, ...]:
    chunks = lit.chunks
    near = pools_of([each for each in sources if not chunks.keys().isdisjoint(_chunks_round(each.beam))])
    seen = (_seen_in_chunks(pool, patch, tuple(map(chunks.get, patch.cells.chunks, repeat(0)))) for pool, patch in near)
    return _showing(seen, darkest)


def _showing(pools: Iterable[Pool], darkest: int) -> tuple[Pool, ...]:
    return tuple(sorted([each for each in pools if each.darkness < darkest and each.cells], key=attrgetter("beam")))


@by_identity()
def _pools_on(terrain: Terrain, *, level: str, pictured: bool) -> _PoolsOf:
    """Returns a function that finds where lights fall."""
    found: dict[int, tuple[Source, tuple[Pool, Patch]]] = {}

    def pools_of(sources: Sequence[Source]) -> list[tuple[Pool, Patch]]:
        if len(found) > _MOST_POOLS:
            found.clear()
        new = [each for each in sources if id(each) not in found]
        for source, patch in zip(new, patches_of(terrain, [each.beam for each in new], level), strict=True):
            found[id(source)] = source, (_pool(patch, source, pictured), patch)
        return [found[id(each)][1] for each in sources]

    return pools_of


@by_identity()
def gm_night(scene: Scene, *, level: str = GROUND) -> Night | None:
    """Returns all the light on one level, or None by day."""
    return None if is_daylit(scene) else _night(scene, level, None, roofs_over(scene, level))


@by_identity()
def players_night(scene: Scene, *, level: str = GROUND) -> Night | None:
    """Returns only the light that falls on ground which the players see now. A hidden figure's is left out."""
    if is_daylit(scene):
        return None
    fog, scene = fog_from_above(scene, level), apparent_scene(without_hidden_lights(scene))
    roofs = (each for each in roofs_over(scene, level) if not fog or floor_cells(each, fog.known) & fog.known)
    return _night(scene, level, fog.lit if fog else None, roofs)
