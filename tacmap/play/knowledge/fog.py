"""The ground that the players see and remember."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from tacmap.cache import by_identity, differing
from tacmap.geometry.hexes import Flags, Grid, Hex, Point, distance
from tacmap.geometry.mask import ChunkIndex, Mask
from tacmap.geometry.unions import kept_union
from tacmap.play.knowledge.doors import believed_open
from tacmap.play.knowledge.noticing import floor_cells, ground_made_out, in_line_and_lit, is_black_somewhere, noticed_by
from tacmap.rules.api.registry import system_of
from tacmap.rules.common.lighting import sources_in
from tacmap.rules.common.perception import Perception
from tacmap.scene import GROUND, Position, Scene, Token
from tacmap.scene.disguise import apparent_scene
from tacmap.schema import replace

_MOST_GLANCES = 6


class Fog(NamedTuple):
    """The ground that the players see now (`lit`), and all that they know (`known`)."""

    lit: Mask
    known: Mask
    """What is lit, and what is remembered."""

    def knows(self, points: Sequence[Point]) -> Flags:
        return self.known.holds(np.array(points))


@by_identity()
def watchers(scene: Scene) -> list[Token]:
    """Returns the players' figures whose sight counts.

    The fallen see nothing, unless nobody else is left to. Nor does anyone hidden, or in a hidden vehicle.
    """
    hidden = {token.id for token in scene.tokens if token.hidden}
    party = [
        token for token in scene.tokens if token.side == "players" and hidden.isdisjoint((token.id, token.vehicle))
    ]
    return [token for token in party if not system_of(scene).status(scene, token).out] or party


def fog_of(scene: Scene, level: str = GROUND) -> Fog | None:
    """Returns the ground, or the floor of a level, that the players see and know. None with fog off."""
    return _fog_of(scene, level=level)


@by_identity(24)
def _fog_of(scene: Scene, *, level: str) -> Fog | None:
    remembered = scene.knowledge.on(level)
    if scene.knowledge.fog == "off":
        return None
    if scene.knowledge.fog == "manual":
        return Fog(remembered.revealed, remembered.revealed)
    field = _in_view(scene, watchers(scene), level)
    lit = kept_union(("lit", level), (field, *_ground_round_foes(scene, field, level)))
    return Fog(lit, kept_union(("known", level), (remembered.explored, lit)))


def _ground_round_foes(scene: Scene, lit: Mask, level: str) -> list[Mask]:
    """Returns the ground in view round each figure that is seen where the field of view does not reach."""
    unlit = _outside(lit, scene.tokens, grid=scene.grid, level=level)
    lines = zip(noticed_by(scene, watchers(scene), unlit) if unlit else (), unlit, strict=True)
    if not (
        seen := [(min(seeing, key=lambda each: distance(each.hex, foe.hex)), foe) for seeing, foe in lines if seeing]
    ):
        return []
    apparent, (nearest, foes) = apparent_scene(scene), zip(*seen, strict=True)
    patches = zip(nearest, Perception(apparent).ground_round(nearest, foes), strict=True)
    return [ground_made_out(apparent, [watcher], patch, level) for watcher, patch in patches]


@by_identity(16)
def _outside(lit: Mask, tokens: tuple[Token, ...], *, grid: Grid, level: str) -> list[Token]:
    """Returns the figures on a level, but for the players' own and the hidden, whose centres are outside a mask."""
    cells = lit.chunks
    return [foe for foe, place, bit in _foes_on(tokens, grid=grid, level=level) if not cells.get(place, 0) & bit]


@by_identity(16)
def _foes_on(tokens: tuple[Token, ...], *, grid: Grid, level: str) -> list[tuple[Token, ChunkIndex, int]]:
    hidden = {token.id for token in tokens if token.hidden}
    return [
        (each, *_cell_of(each.hex, grid.pointy))
        for each in tokens
        if each.level == level
        and each.side != "players"
        and not (each.altitude or each.hidden or each.vehicle in hidden)
    ]


@lru_cache(maxsize=2048)
def _cell_of(at: Hex, pointy: bool) -> tuple[ChunkIndex, int]:
    """Returns the chunk and the bit of the fog's cell at the centre of a hex."""
    return next(iter(Mask.at(Grid(pointy).centres([at])).chunks.items()))


def fog_from_above(scene: Scene, level: str) -> Fog | None:
    """The fog for a map that shows one level: its own on its floor, and that of those below where they show."""
    return _fog_from_above(scene, level=level)


@by_identity()
def _fog_from_above(scene: Scene, *, level: str) -> Fog | None:
    return _stacked(scene, level, fog_of)


@by_identity()
def fog_in_draft(draft: Scene, settled: Scene, *, level: str) -> Fog | None:
    """`fog_from_above` for the GM's map during a drag.

    It follows a dragged watcher or wall. The ground round the foes that he would see, and sight over ground that is
    being shaped, wait until the drag ends.
    """
    if draft.knowledge.fog != "sight":
        return fog_from_above(draft, level)
    if draft.ground is not settled.ground or (draft.map is settled.map and draft.tokens is settled.tokens):
        return fog_from_above(settled if draft.knowledge is settled.knowledge else draft, level)

    def by_fields(scene: Scene, name: str) -> Fog:
        lit = _in_view(scene, watchers(scene), name)
        return Fog(lit, scene.knowledge.on(name).explored | lit)

    return _stacked(draft, level, by_fields)


def _stacked(scene: Scene, level: str, fog_on: Callable[[Scene, str], Fog | None]) -> Fog | None:
    fog, upwards = fog_on(scene, GROUND), scene.map.levels_upwards
    for name in upwards[1 : upwards.index(level) + 1]:
        if fog and (own := fog_on(scene, name)):
            floor = scene.terrain.floors[name]
            fog = Fog(*(mine | (below - floor_cells(floor, below)) for mine, below in zip(own, fog, strict=True)))
    return fog


def lit_by_level(scene: Scene) -> dict[str, Mask]:
    return {level: fog.lit for level in scene.map.level_names if (fog := fog_of(scene, level))}


def exploring(before: Scene, after: Scene, paths: Mapping[int, Sequence[Hex | Position]] | None = None) -> Scene:
    """Adds to the explored ground when a watcher moves, a door swings or the light changes. Drawing explores nothing.

    `paths` holds the places that each figure passed through, by its id.
    """
    after = _without_the_lost(after)
    if before.knowledge.fog != "sight" or after.knowledge.fog != "sight":
        return after
    were, are = watchers(before), watchers(after)
    unmoved = [*map(Perception(before).eye, were)] == [*map(Perception(after).eye, are)]
    if unmoved and not _swung(before, after) and not _relit(before, after):
        return after
    levels, glances = after.map.level_names, _glances(before, after, paths or {})
    for scene, observers in ((before, were), (after, [*are, *glances])):
        Perception(apparent_scene(scene)).look_round(observers)
    saw = {level: _in_view(before, were, level) for level in levels}
    see = {level: _in_view(after, are, level) | _in_view(after, glances, level) for level in levels}
    explored = {level: _explored(after.knowledge.on(level).explored, saw[level], see[level], level) for level in levels}
    knowledge = replace(after.knowledge, left_open=believed_open(before, saw))
    for level in levels:
        knowledge = knowledge.with_level(level, explored=explored[level])
    after = replace(after, knowledge=knowledge)
    return after.with_knowledge(left_open=believed_open(after, see))


def seen_on_the_way(before: Scene, after: Scene, paths: Mapping[int, Sequence[Hex | Position]], level: str) -> Mask:
    """Returns the ground of a level that is in view after a change, or was along the watchers' paths."""
    there, glances = _in_view(after, watchers(after), level), _glances(before, after, paths)
    return there | _in_view(after, glances, level) if glances else there


def _explored(explored: Mask, saw: Mask, see: Mask, level: str) -> Mask:
    """Returns the union of the three. What was seen is mostly explored, and little differs from what is seen now."""
    news = Mask({place: see.chunks.get(place, 0) for place in see.differences(saw)})
    return kept_union(("explored", level), (explored, saw)) | news


def fields_ahead(before: Scene, after: Scene, paths: Mapping[int, Sequence[Hex | Position]]) -> Iterator[Mask]:
    """Yields one at a time the new fields of view that `exploring` would need, which leaves them in the caches."""
    perception, unmoved = Perception(apparent_scene(after)), {*map(id, before.tokens)}
    for observer in (*watchers(after), *_glances(before, after, paths)):
        if id(observer) not in unmoved:
            yield from (perception.field(observer, level=level) for level in after.map.level_names)


def _without_the_lost(scene: Scene) -> Scene:
    """Forgets that a figure was spotted once it is out of sight."""
    if not scene.knowledge.spotted:
        return scene
    figures = [each for each in scene.tokens if each.id in scene.knowledge.spotted]
    kept = tuple(each.id for each in compress(figures, in_line_and_lit(scene, watchers(scene), figures)))
    return scene if {*kept} == {*scene.knowledge.spotted} else scene.with_knowledge(spotted=kept)


def _relit(before: Scene, after: Scene) -> bool:
    return is_black_somewhere(after) and sources_in(before) != sources_in(after)


def same_map(before: Scene, after: Scene) -> bool:
    """Whether the picture, grid, ground, floors and cover lie where they did, so that a view holds for both."""
    old, new = ((each.picture, each.grid, each.ground, each.map.levels) for each in (before, after))
    gone, come = differing(before.cover, after.cover)
    return old == new and [each.points for each in gone] == [each.points for each in come]


def _swung(before: Scene, after: Scene) -> bool:
    """Whether any cover was opened, shut, destroyed or restored between the scenes."""
    gone, come = differing(before.cover, after.cover)
    stood = {cover.id: cover.standing for cover in gone}
    return any(stood.get(cover.id, cover.standing) != cover.standing for cover in come)


def _glances(before: Scene, after: Scene, paths: Mapping[int, Sequence[Hex | Position]]) -> list[Token]:
    """Returns each watcher that moved, as it stood at a few places along its route.

    Bare hexes do not tell where a figure changed level, so then they show nothing.
    """
    passing = []
    for token in watchers(after):
        between = paths.get(token.id, ())[1:-1]
        for place in between[:: len(between) // _MOST_GLANCES + 1]:
            if isinstance(place, Position):
                passing.append(replace(token, hex=place.hex, level=place.level))
            elif (before.find(token.id) or token).level == token.level and _stays_level(paths[token.id]):
                passing.append(replace(token, hex=place))
    return passing


def _stays_level(path: Sequence[Hex | Position]) -> bool:
    return all(one != other for one, other in pairwise(path))


def _in_view(scene: Scene, observers: Sequence[Token], level: str) -> Mask:
    scene = apparent_scene(scene)
    return ground_made_out(scene, observers, Perception(scene).field(*observers, level=level), level)
