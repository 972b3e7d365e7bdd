"""The scene as the players believe it to be. Whatever is worked out from it can betray no unseen figure or cover."""

from functools import partial
from typing import Any, TypeVar

from tacmap.cache import Cache, by_identity
from tacmap.play.knowledge.audience import seen_ids
from tacmap.play.knowledge.doors import misjudged, swung
from tacmap.play.knowledge.fog import lit_by_level
from tacmap.play.knowledge.former_cover import as_remembered
from tacmap.play.knowledge.former_ground import (
    dressing_as_remembered,
    ground_as_remembered,
    levels_as_remembered,
    toggled,
)
from tacmap.play.knowledge.memory import in_view, looked_at
from tacmap.scene import Cover, Knowledge, Map, Scene
from tacmap.scene.cover import place_of, with_pieces
from tacmap.scene.disguise import apparent_cover
from tacmap.scene.memory import FormerCover
from tacmap.schema import replace

T = TypeVar("T")
_LATEST: Cache[Any] = Cache(6)


@by_identity()
def believed_scene(scene: Scene, *, glimpsed: frozenset[int] = frozenset()) -> Scene:
    """Returns the scene without unseen figures or their effects, on the `believed_map`.

    `glimpsed` are the ids of figures to keep although they are out of sight.
    """
    seen = seen_ids(scene) | glimpsed
    tokens = tuple(
        each if each.vehicle is None or each.vehicle in seen else replace(each, vehicle=None)
        for each in scene.tokens
        if each.id in seen
    )
    effects = tuple(effect for effect in scene.effects if effect.owner in seen)
    place = believed_map(scene)
    if (tokens, effects) == (scene.tokens, scene.effects) and place is scene.map:
        return scene
    return replace(scene, map=place, tokens=tokens, effects=effects)


@by_identity()
def believed_map(scene: Scene) -> Map:
    """Returns the map without what is hidden, and with all that is out of their sight as they last saw it."""
    place, by_sight = scene.map, scene.knowledge.fog == "sight"
    swung_since = by_sight and misjudged(scene, {})  # Only then does it matter what is in view.
    doors = misjudged(scene, lit_by_level(scene)) if swung_since else frozenset()
    memory = looked_at(scene, partial(in_view, scene)).knowledge if by_sight else Knowledge()
    cover = _remembered_cover(_swung(place.cover, doors=doors), memory.former_cover)
    dressing = dressing_as_remembered(place.dressing, unseen) if (unseen := memory.unseen_patches) else place.dressing
    parts = {
        "dressing": _kept("dressing", dressing, place.dressing),
        "cover": apparent_cover(_kept("cover", cover, place.cover)),
        "ground": _kept("ground", _remembered_ground(place.ground, memory.former_ground), place.ground),
        "levels": _kept("levels", levels_as_remembered(place.levels, memory.changed_holes), place.levels),
        "stairs": _kept("stairs", toggled(place.stairs, memory.changed_stairs), place.stairs),
    }
    if all(part is getattr(place, name) for name, part in parts.items()):
        return place
    return _kept("map", replace(place, **parts), place)


def _kept(name: str, believed: T, real: T) -> T:
    """Returns the last object of that name if an unseen change has left it equal, which keeps all made from it."""
    last: T | None = _LATEST.get(name)
    if believed is not real and last is not None and last == believed:
        return last
    _LATEST.put(name, believed)
    return believed


_remembered_ground = by_identity()(ground_as_remembered)


@by_identity()
def _remembered_cover(cover: tuple[Cover, ...], former: tuple[FormerCover, ...]) -> tuple[Cover, ...]:
    return as_remembered(cover, former) if former else cover


@by_identity()
def _swung(cover: tuple[Cover, ...], *, doors: frozenset[int]) -> tuple[Cover, ...]:
    places = (place for each in doors if (place := place_of(cover, each)) is not None)
    return with_pieces(cover, (swung(cover[place]) for place in places)) if doors else cover
