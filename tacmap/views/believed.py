"""The scene as the players believe it to be. Whatever is worked out from it can betray no unseen figure or cover."""

from tacmap.cache import Cache, by_identity
from tacmap.play.knowledge.audience import seen_ids
from tacmap.play.knowledge.doors import misjudged, swung
from tacmap.play.knowledge.fog import lit_by_level
from tacmap.scene import Cover, Scene
from tacmap.scene.cover import place_of, with_pieces
from tacmap.scene.disguise import apparent_cover
from tacmap.schema import replace

_LATEST: Cache[tuple[Cover, ...]] = Cache(1)


@by_identity()
def believed_scene(scene: Scene, *, glimpsed: frozenset[int] = frozenset()) -> Scene:
    """Returns the scene without unseen figures, their effects or hidden cover, and with doors as last seen.

    `glimpsed` are the ids of figures to keep although they are out of sight.
    """
    seen = seen_ids(scene) | glimpsed
    tokens = tuple(
        each if each.vehicle is None or each.vehicle in seen else replace(each, vehicle=None)
        for each in scene.tokens
        if each.id in seen
    )
    effects = tuple(effect for effect in scene.effects if effect.owner in seen)
    cover = believed_cover(scene)
    if (tokens, effects) == (scene.tokens, scene.effects) and cover is scene.cover:
        return scene
    return replace(scene.with_map(cover=cover), tokens=tokens, effects=effects)


@by_identity()
def believed_cover(scene: Scene) -> tuple[Cover, ...]:
    """Returns the cover without what is hidden, and with doors and windows as last seen."""
    swung_since = scene.knowledge.fog == "sight" and misjudged(scene, {})  # Only then does it matter what is in view.
    doors = misjudged(scene, lit_by_level(scene)) if swung_since else frozenset()
    cover, last = _swung(scene.cover, doors=doors), _LATEST.get("cover")
    # A door that swings unseen changes nothing for them, and the same object keeps all that was made from it.
    return apparent_cover(last if doors and last and last == cover else _LATEST.put("cover", cover))


@by_identity()
def _swung(cover: tuple[Cover, ...], *, doors: frozenset[int]) -> tuple[Cover, ...]:
    places = (place for each in doors if (place := place_of(cover, each)) is not None)
    return with_pieces(cover, (swung(cover[place]) for place in places)) if doors else cover
