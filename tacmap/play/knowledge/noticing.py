"""Which figures and what ground the light lets the players see."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from tacmap.cache import by_identity
from tacmap.geometry.beams import Patch, disc_of_cells, lit_of, patches_of
from tacmap.geometry.floors import Floor
from tacmap.geometry.mask import Mask
from tacmap.geometry.terrain import Terrain
from tacmap.rules.common.lighting import Source, carried_by, dark_roofs, lit_alike, sources_in
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.spotting import SEEN_AT_ONCE, vision_numbers
from tacmap.scene import Scene, Token
from tacmap.scene.light import TOTAL_DARKNESS
from tacmap.schema import replace

_GROPING_YD = 1.2
"""How far round itself a figure knows the ground in total darkness."""


class Glimpse(NamedTuple):
    """The best chance that any watcher has to spot a figure."""

    number: int
    watcher: Token
    target: Token


@by_identity()
def without_hidden_lights(scene: Scene) -> Scene:
    """Returns the scene without the hidden figures that shed light, so that it cannot betray them."""
    hidden = {token.id for token in scene.tokens if token.hidden}
    hidden |= {token.id for token in scene.tokens if token.vehicle in hidden}
    if not hidden or hidden.isdisjoint(source.bearer for source in sources_in(scene)):
        return scene
    return replace(scene, tokens=tuple(each for each in scene.tokens if each.id not in hidden))


def is_black_somewhere(scene: Scene) -> bool:
    return TOTAL_DARKNESS in (scene.map.darkness, scene.map.indoors)


def _best(scene: Scene, watchers: Sequence[Token], target: Token) -> Glimpse | None:
    """Returns the best Vision number among some watchers, who all have a line to a figure."""
    return _best_by_light(_lighting_of(scene), target, *watchers)


@by_identity()
def _lighting_of(scene: Scene) -> Scene:
    return lit_alike(without_hidden_lights(scene))


@by_identity(2048)
def _best_by_light(scene: Scene, target: Token, *watchers: Token) -> Glimpse | None:
    if target.flash or carried_by(scene, target):  # It stands out.
        return Glimpse(SEEN_AT_ONCE, watchers[0], target)
    numbers = zip(vision_numbers(scene, watchers, target), watchers, strict=True)
    glimpses = (Glimpse(number, watcher, target) for number, watcher in numbers if number is not None)
    return max(glimpses, key=lambda each: each.number, default=None)


def _is_made_out(scene: Scene, watchers: Sequence[Token], target: Token) -> bool:
    best = _best(scene, watchers, target)
    needs_no_roll = not scene.switches.spotting or target.id in scene.knowledge.spotted
    return best is not None and (needs_no_roll or best.number >= SEEN_AT_ONCE)


def noticed(scene: Scene, watchers: Sequence[Token], targets: Sequence[Token]) -> list[bool]:
    """For each target, whether one of the watchers sees it: by a line to it, light enough and any spotting."""
    if not (scene.switches.spotting or is_black_somewhere(scene)):
        return Perception(scene).seen_by_any(watchers, targets)
    return [*map(bool, noticed_by(scene, watchers, targets))]


def noticed_by(scene: Scene, watchers: Sequence[Token], targets: Sequence[Token]) -> list[list[Token]]:
    """For each target, the watchers that have a line to it if it is `noticed`, and otherwise none."""
    lines = Perception(scene).seen_by(watchers, targets)
    if not (scene.switches.spotting or is_black_somewhere(scene)):
        return lines
    return [
        seeing if seeing and _is_made_out(scene, seeing, each) else []
        for seeing, each in zip(lines, targets, strict=True)
    ]


def in_line_and_lit(scene: Scene, watchers: Sequence[Token], targets: Sequence[Token]) -> list[bool]:
    """As `noticed`, as if every roll to spot had been made."""
    return noticed(scene.with_knowledge(spotted=tuple(each.id for each in targets)), watchers, targets)


def glimpses(scene: Scene, watchers: Sequence[Token], targets: Sequence[Token]) -> list[Glimpse]:
    """Returns the best chance to spot each target that is in view but not yet noticed."""
    if not scene.switches.spotting:
        return []
    lines = zip(Perception(scene).seen_by(watchers, targets), targets, strict=True)
    hard = ((seeing, target) for seeing, target in lines if seeing and not _is_made_out(scene, seeing, target))
    return [best for seeing, target in hard if (best := _best(scene, seeing, target))]


def ground_made_out(scene: Scene, observers: Sequence[Token], field: Mask, level: str) -> Mask:
    """Returns the part of the observers' field of view that is not in total darkness for them."""
    if not is_black_somewhere(scene):
        return field
    scene = without_hidden_lights(scene)
    perception = Perception(scene)
    seen = Mask() if scene.map.darkness == TOTAL_DARKNESS else field - _roofed(scene, field, level)
    seen |= perception.field(*(each for each in observers if perception.senses(each).sees_in_the_dark), level=level)
    for each in observers:
        if each.level == level:
            seen |= field & disc_of_cells(*scene.grid.centre(each.hex), each.radius + _GROPING_YD)
    return (seen & field) | lit_of(_lit_patches(scene.terrain, sources_in(scene), level=level), field)


@by_identity(16)
def _lit_patches(terrain: Terrain, sources: tuple[Source, ...], *, level: str) -> list[Patch]:
    beams = [beam for light, beam, _ in sources if light.darkness < TOTAL_DARKNESS]
    return [each for each in patches_of(terrain, beams, level) if each.cells]


def roofs_over(scene: Scene, level: str) -> list[Floor]:
    """Returns the floors above a level, if it is darker under them than outside."""
    return [each for each in dark_roofs(scene) if each.height > max(0, scene.map.height_of(level))]


def _roofed(scene: Scene, among: Mask, level: str) -> Mask:
    return reduce(or_, (floor_cells(each, among) for each in roofs_over(scene, level)), Mask())


def floor_cells(floor: Floor, among: Mask) -> Mask:
    """The cells of a floor, in at least those chunks that a mask uses."""
    return floor.cells_in(among.chunks)
