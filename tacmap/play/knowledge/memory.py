"""Out of the players' sight, the map stays as they last saw it.

`Knowledge` holds only where their memory differs from the map. A change adds to that, and a look takes from it.
"""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from tacmap.geometry.hexes import Hex
from tacmap.geometry.mask import Mask
from tacmap.play.knowledge.fog import exploring, fog_of, seen_on_the_way
from tacmap.play.knowledge.former_cover import View, cover_after_a_look, cover_that_matters, noted_cover
from tacmap.play.knowledge.former_ground import (
    changed_holes_where,
    changed_stairs_where,
    former_ground_where,
    noted_ground,
    noted_holes,
    noted_patches,
    noted_stairs,
    unseen_patches_where,
)
from tacmap.scene import Knowledge, Position, Scene


def learning(
    before: Scene, after: Scene, paths: Mapping[int, Sequence[Hex | Position]] | None = None, explores: bool = True
) -> Scene:
    """Returns a change's result with what the players have explored, and what they have and have not seen of it.

    They see what happens to a place that was in view just before it or is just after. A new piece must be in view
    after it, so that a building hides its own inside. `paths` is as for `exploring`.
    """
    scene, saw = after, partial(in_view, before)
    if _is_carried_on(before, after):
        if before.knowledge.fog == "off":
            scene = _with_memory(scene, Knowledge())
        else:
            scene, new = _noted(before, _with_memory(scene, looked_at(before, saw).knowledge))
            scene = scene if after.map is before.map else looked_at(scene, saw, but_for=new)
    scene = exploring(before, scene, paths) if explores else scene
    if not scene.knowledge.is_out_of_date:
        return scene
    if scene.knowledge.fog == "off":
        return _with_memory(scene, Knowledge())
    by_sight = scene.knowledge.fog == "sight"
    see = partial(seen_on_the_way, before, after, paths or {}) if by_sight else partial(in_view, after)
    return only_the_explored(looked_at(scene, cache(see)))


def unobserved(before: Scene, after: Scene) -> Scene:
    """Returns a change's result when they have seen nothing of it."""
    if _is_carried_on(before, after):
        after, _ = _noted(before, _with_memory(after, before.knowledge))
    return only_the_explored(after)


def in_view(scene: Scene, level: str) -> Mask:
    fog = fog_of(scene, level)
    return fog.lit if fog else Mask()


def looked_at(scene: Scene, view: View, but_for: frozenset[int] = frozenset()) -> Scene:
    """Returns the scene once they have seen some ground as it is, but for the pieces of cover with some ids."""
    if not scene.knowledge.is_out_of_date:
        return scene
    memory = Knowledge(
        former_cover=cover_after_a_look(scene, view, but_for),
        former_ground=former_ground_where(scene, view, inside=False),
        changed_stairs=changed_stairs_where(scene, view, inside=False),
        changed_holes=changed_holes_where(scene, view, inside=False),
        unseen_patches=unseen_patches_where(scene, view, inside=False),
    )
    return _with_memory(scene, memory)


def only_the_explored(scene: Scene) -> Scene:
    """Returns the scene with only those differences that lie on explored ground. The fog hides the rest anyway."""
    if not scene.knowledge.is_out_of_date:
        return scene

    def explored(level: str) -> Mask:
        return scene.knowledge.on(level).explored

    memory = Knowledge(
        former_cover=cover_that_matters(scene, explored),
        former_ground=former_ground_where(scene, explored, inside=True),
        changed_stairs=changed_stairs_where(scene, explored, inside=True),
        changed_holes=changed_holes_where(scene, explored, inside=True),
        unseen_patches=unseen_patches_where(scene, explored, inside=True),
    )
    return _with_memory(scene, memory)


def _is_carried_on(before: Scene, after: Scene) -> bool:
    """Whether they have a memory of `before` that must be carried over to `after`.

    An edit that sets what they know, as rescaling, importing and the fog tool do, has seen to that itself.
    """
    old, new = before.knowledge, after.knowledge
    if after.map is before.map:
        return old.is_out_of_date and old.memory == new.memory
    explored = [(each.explored, new.on(each.level).explored) for each in map(old.on, before.map.level_names)]
    return (
        any(was for was, _ in explored)
        and all(was is now or not (was or now) for was, now in explored)
        and (before.grid, before.system) == (after.grid, after.system)
        and {*before.map.level_names} <= {*after.map.level_names}
    )


def _noted(before: Scene, after: Scene) -> tuple[Scene, frozenset[int]]:
    """Returns the scene with all that has changed set down as unseen, and the ids of the new pieces of cover."""
    if after.map is before.map:
        return after, frozenset()
    cover, new = noted_cover(before, after)
    memory = Knowledge(
        former_cover=cover,
        former_ground=noted_ground(before, after),
        changed_stairs=noted_stairs(before, after),
        changed_holes=noted_holes(before, after),
        unseen_patches=noted_patches(before, after),
    )
    return _with_memory(after, memory), new


def _with_memory(scene: Scene, source: Knowledge) -> Scene:
    return scene if source.memory == scene.knowledge.memory else scene.with_knowledge(**source.memory)
