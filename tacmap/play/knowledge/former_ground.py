"""The heights, stairs, holes and textures that the players remember otherwise than they are."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

import numpy as np
import shapely

from tacmap.cache import by_identity
from tacmap.geometry.floors import area_within
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Flags, Floats, Grid, Ints
from tacmap.geometry.mask import Mask
from tacmap.play.knowledge.former_cover import View
from tacmap.play.knowledge.sightings import points_over
from tacmap.scene import GROUND, Scene
from tacmap.scene.annotations import Dressing
from tacmap.scene.map import Level, Stairs
from tacmap.scene.memory import FormerGround, Hole
from tacmap.scene.textures import Patch
from tacmap.schema import replace

T = TypeVar("T")
_CLEAR_OF_THE_EDGE_YD = 0.4


@lru_cache(maxsize=4)
def _middle_and_corners(grid: Grid) -> Floats:
    return np.vstack(((0, 0), grid.corners()))


def hexes_glimpsed(grid: Grid, hexes: Ints, mask: Mask) -> Flags:
    """Returns whether the middle or a corner of each hex is in a mask."""
    points = grid.centres(hexes)[:, None] + _middle_and_corners(grid)
    return np.asarray(mask.holds(points).reshape(-1, points.shape[1]).any(axis=1))


def noted_ground(before: Scene, after: Scene) -> FormerGround:
    """Returns the heights that they remember after a change of which they have seen nothing."""
    former = after.knowledge.former_ground
    if after.ground is before.ground:
        return former
    shaped = after.ground.differences(before.ground)
    shaped = shaped[hexes_glimpsed(after.grid, shaped, after.knowledge.explored)]
    former = former.with_more(shaped, before.ground.at_each(*shaped.T))
    return former.only(former.heights != after.ground.at_each(*former.hexes.T))


@by_identity(12)
def _glimpsed(former: FormerGround, mask: Mask, *, grid: Grid) -> Flags:
    return hexes_glimpsed(grid, former.hexes, mask)


def former_ground_where(scene: Scene, view: View, inside: bool) -> FormerGround:
    """Returns the remembered heights that are inside some ground, or those that are outside it."""
    former = scene.knowledge.former_ground
    return former.only(_glimpsed(former, view(GROUND), grid=scene.grid) == inside) if former else former


def ground_as_remembered(ground: Heights, former: FormerGround) -> Heights:
    return ground.changed(dict(former.items())) if former else ground


def toggled(items: tuple[T, ...], changes: Iterable[T]) -> tuple[T, ...]:
    """Returns some items without those that are among the changes, and with the rest of the changes."""
    if not (flipped := dict.fromkeys(changes)):
        return items
    had = {*items}
    return *(each for each in items if each not in flipped), *(each for each in flipped if each not in had)


def _holes(levels: Iterable[Level]) -> tuple[Hole, ...]:
    return tuple(Hole(level.name, outline) for level in levels for outline in level.holes)


def noted_stairs(before: Scene, after: Scene) -> tuple[Stairs, ...]:
    old, new = before.map.stairs, after.map.stairs
    return toggled(after.knowledge.changed_stairs, () if old is new else toggled(old, new))


def noted_holes(before: Scene, after: Scene) -> tuple[Hole, ...]:
    old, new = before.map.levels, after.map.levels
    return toggled(after.knowledge.changed_holes, () if old is new else toggled(_holes(old), _holes(new)))


def changed_stairs_where(scene: Scene, view: View, inside: bool) -> tuple[Stairs, ...]:
    """Returns the changed stairs that have an end inside some ground, or those that have none."""
    return tuple(
        each
        for each in scene.knowledge.changed_stairs
        if inside == any(view(level).holds(scene.grid.centres([each.hex])).any() for level in each.levels)
    )


def changed_holes_where(scene: Scene, view: View, inside: bool) -> tuple[Hole, ...]:
    """Returns the changed holes that touch some ground, or those that do not."""
    holes = scene.knowledge.changed_holes
    return tuple(each for each in holes if inside == view(each.level).holds(points_over(each.outline)).any())


def noted_patches(before: Scene, after: Scene) -> tuple[Patch, ...]:
    old, new, unseen = before.map.dressing.patches, after.map.dressing.patches, {*after.knowledge.unseen_patches}
    if old is new:
        return after.knowledge.unseen_patches
    seen = {*old} - unseen
    return tuple(each for each in new if each not in seen)


def unseen_patches_where(scene: Scene, view: View, inside: bool) -> tuple[Patch, ...]:
    """Returns the unseen patches of texture that touch some ground, or those that do not."""
    patches = scene.knowledge.unseen_patches
    return tuple(each for each in patches if inside == view(each.level).holds(_points_in(each)).any())


@lru_cache(maxsize=1024)
def _points_in(patch: Patch) -> Floats:
    """Returns points over a patch that keep clear of its edge, which may lie on a wall in view."""
    line = shapely.LineString((*patch.points, patch.points[-1]))
    area = line.buffer(patch.width / 2) if patch.width or len(patch.points) < 3 else area_within([patch.points])
    cores = [each for each in shapely.get_parts(area.buffer(-_CLEAR_OF_THE_EDGE_YD)) if each.area]
    return np.vstack([points_over(tuple(each.exterior.coords[:-1])) for each in cores] or patch.points)


@by_identity()
def dressing_as_remembered(dressing: Dressing, unseen: tuple[Patch, ...]) -> Dressing:
    left_out = {*unseen}
    return replace(dressing, patches=tuple(each for each in dressing.patches if each not in left_out))


def levels_as_remembered(levels: tuple[Level, ...], changed: tuple[Hole, ...]) -> tuple[Level, ...]:
    def remembered(level: Level) -> Level:
        own = [each.outline for each in changed if each.level == level.name]
        return replace(level, holes=toggled(level.holes, own)) if own else level

    return tuple(map(remembered, levels)) if changed else levels
