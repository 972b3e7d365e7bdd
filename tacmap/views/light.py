"""Night as a window draws it: how dark it is, and where light falls."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from tacmap.cache import by_identity, per_object
from tacmap.geometry.beams import Beam, Patch, patch_of, seen_of
from tacmap.geometry.hexes import Point
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, ChunkIndex, Mask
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


@lru_cache(maxsize=_MOST_POOLS)
def _chunks_round(beam: Beam) -> frozenset[ChunkIndex]:
    reach = beam.radius + 1
    columns, rows = (
        range(*(int((at + by) * CELLS_A_YARD // CHUNK) + (by > 0) for by in (-reach, reach))) for at in beam.source[:2]
    )
    return frozenset(product(columns, rows))


def _night(scene: Scene, pools: list[Pool], roofed: tuple[tuple[tuple[Point, ...], ...], ...]) -> Night:
    indoors = (scene.map.indoors or 0) if roofed else 0
    shown = (each for each in pools if each.cells and each.darkness < max(scene.map.darkness, indoors))
    return Night(scene.map.darkness, tuple(sorted(shown, key=lambda each: each.beam)), indoors, roofed)


@by_identity()
def gm_night(scene: Scene, *, level: str = GROUND) -> Night | None:
    """Returns all the light on one level, or None by day."""
    if is_daylit(scene):
        return None
    terrain, pictured = scene.terrain, bool(scene.picture)
    pools = [_pool(patch_of(terrain, each.beam, level), each, pictured) for each in sources_in(scene)]
    return _night(scene, pools, tuple(rings_of(each.shape) for each in roofs_over(scene, level)))


@by_identity()
def players_night(scene: Scene, *, level: str = GROUND) -> Night | None:
    """Returns only the light that falls on ground which the players see now. A hidden figure's is left out."""
    if is_daylit(scene):
        return None
    fog, scene = fog_from_above(scene, level), apparent_scene(without_hidden_lights(scene))
    terrain, pictured, pools = scene.terrain, bool(scene.picture), []
    for source in sources_in(scene):
        if fog and fog.lit.chunks.keys().isdisjoint(_chunks_round(source.beam)):
            continue
        patch = patch_of(terrain, source.beam, level)
        pool = _pool(patch, source, pictured)
        pools.append(_seen_pool(pool, patch, patch.cells & fog.lit) if fog else pool)
    roofs = (each for each in roofs_over(scene, level) if not fog or floor_cells(each, fog.known) & fog.known)
    return _night(scene, pools, tuple(rings_of(each.shape) for each in roofs))
