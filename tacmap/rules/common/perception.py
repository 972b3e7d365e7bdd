"""Who perceives what. Fog, attacks and odds maps all ask here, so that they agree.

The answers are cached by terrain and body, not by scene, so they outlast every change that moves nobody.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from tacmap.cache import EachByIdentity, by_identity, per_object
from tacmap.geometry.area import Area
from tacmap.geometry.beams import falls_on_point, relighting
from tacmap.geometry.body import BUILDS, Body, Exposure
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid, Point, Point3D
from tacmap.geometry.mask import Mask
from tacmap.geometry.profile import Profile, profile
from tacmap.geometry.sight.exposure import exposure, exposure_from
from tacmap.geometry.sight.fields.field import forget_fields, kept_fields
from tacmap.geometry.sight.figures import forget_verdicts, seen_by_any, seen_by_each
from tacmap.geometry.sight.glimpse import forget_glimpses, ground_round
from tacmap.geometry.sight.trace import trace
from tacmap.geometry.sight.viewshed import Viewshed, viewshed
from tacmap.geometry.terrain import Terrain
from tacmap.geometry.unions import kept_union
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.senses import Senses
from tacmap.rules.common.lighting import (
    Shade,
    carried_by,
    chest_yd,
    is_daylit,
    lamp_in,
    shade_at,
    sources_in,
    sources_round,
)
from tacmap.scene import GROUND, Cover, Map, Position, Scene, Token
from tacmap.scene.edits import MOST_TOKENS
from tacmap.scene.light import ALL_ROUND, TOTAL_DARKNESS
from tacmap.scene.map import Level
from tacmap.text import Text, t

DARKNESS = t("light.dark", "Darkness")
FLASH_DARKNESS = 4
"""The most darkness that counts against a figure whose muzzle flash has been seen."""
_MAN_HEIGHTS_YD = np.array((0.2, 1.0, 1.6, 1.9))
_RAISED_HEAD_YD = 0.25

_exposure = lru_cache(maxsize=512)(exposure)
_viewshed = lru_cache(maxsize=48)(viewshed)


@lru_cache(maxsize=128)
def _field(terrain: Terrain, eyes: tuple[Point3D, ...], level: str) -> Mask:
    fields = kept_fields(terrain, [(eye, level) for eye in eyes], relighting(terrain) if level == GROUND else None)
    return kept_union(("field", level, len(eyes)), fields)


@lru_cache(maxsize=4)
def _look_round(terrain: Terrain, eyes: tuple[Point3D, ...], levels: tuple[str, ...]) -> None:
    kept_fields(terrain, [*product(eyes, levels)], relighting(terrain))


def _body(scene: Scene, token: Token) -> Body:
    """A figure's body, which depends on the map only through its grid and the height that the figure stands at."""
    key, known = (scene.system, scene.map.grid.pointy, scene.height_of(token)), _bodies_of(token)
    return known.get(key) or known.setdefault(key, system_of(scene).body(scene, token))


@per_object(4 * MOST_TOKENS)
def _bodies_of(_token: Token) -> dict[tuple[str, bool, float], Body]:
    return {}


@by_identity()
def _bodies(ground: Heights, levels: tuple[Level, ...], *, grid: Grid, system: str) -> EachByIdentity[Token, Body]:
    return EachByIdentity(partial(_body, Scene(system, Map(grid, ground, levels))), spare=500)


@by_identity(256)
def _eye(observer: Token, place: Map, system: str) -> Point3D:
    body = _body(Scene(system, place), observer)
    if place.levels:
        body = body.placed(place.terrain(system))
    return *body.at, body.floor + BUILDS[body.posture].reach * body.scale


@by_identity(16)
def _eyes(place: Map, system: str, *observers: Token) -> tuple[Point3D, ...]:
    return tuple(_eye(each, place, system) for each in observers)


def forget_sight() -> None:
    """Empties the caches, for benchmarks."""
    for cached in (_exposure, _viewshed, _field, _look_round):
        cached.cache_clear()
    forget_fields()
    forget_verdicts()
    forget_glimpses()


class Perception(NamedTuple):
    """The questions of light and sight in one scene. Its rule system supplies each figure's body and senses."""

    scene: Scene

    def body(self, target: Token | Position) -> Body:
        """A figure's body. An empty place gets a stand-in, so it is in sight if someone standing there would be."""
        scene = self.scene
        if isinstance(target, Token):
            return _body(scene, target)
        return Body(scene.grid.centre(target.hex), scene.elevation(target), level=target.level)

    def eye(self, observer: Token) -> Point3D:
        """The highest point that a figure can look from without changing its posture."""
        return _eye(observer, self.scene.map, self.scene.system)

    def _eyes(self, observers: Sequence[Token]) -> tuple[Point3D, ...]:
        return _eyes(self.scene.map, self.scene.system, *observers)

    def senses(self, token: Token) -> Senses:
        """How well a figure sees, with its goggles if they are on."""
        senses = system_of(self.scene).senses(token)
        if not (token.has_goggles and token.goggles_on):
            return senses
        night_vision = max(senses.night_vision, token.goggles)
        return senses._replace(night_vision=night_vision, infravision=senses.infravision or token.thermal)

    def _figure(self, target: Token | Position) -> Token | None:
        if isinstance(target, Token):
            return target
        return next((each for each in self.scene.tokens if each.hex == target.hex and each.level == target.level), None)

    def _chest(self, target: Token | Position) -> Point3D:
        body = self.body(target)
        if self.scene.map.levels:
            body = body._replace(scale=body.placed(self.scene.terrain).scale)
        return *body.at, body.floor + chest_yd(body.posture) * body.scale

    def shade(self, target: Token | Position, observer: Token | None = None) -> Shade:
        """The darkness at a figure's chest, and the light that eases it. A place stands for whoever is in it.

        An observer's own light counts as it holds it now, since it may have turned or stepped to attack. The bearer
        of a beam is lit to an observer inside that beam.
        """
        scene = self.scene
        if is_daylit(scene):
            return Shade(0)
        figure = self._figure(target)
        chest = self._chest(figure or target)
        sources = sources_round(sources_in(scene), point=chest[:2])
        for bearer in (observer, figure):
            if bearer and bearer.light:
                sources = (*(each for each in sources if each.bearer != bearer.id), *carried_by(scene, bearer))
        shade = shade_at(scene, chest, sources)
        if observer and figure and figure.light and figure.light.cone < ALL_ROUND:
            dazzle = (each for each in sources if each.bearer == figure.id and each.light.darkness < shade.darkness)
            for light, beam, _ in dazzle:
                if falls_on_point(scene.terrain, beam, self._chest(observer)):
                    return Shade(light.darkness, light.label)
        return shade

    def light_at(self, position: Token | Position) -> int:
        """The light at a place as a modifier: 0 in daylight, down to -10 in total darkness."""
        return -self.shade(position).darkness

    def darkness_for(self, observer: Token, position: Token | Position, aid: int = 0) -> int:
        """The darkness at a figure or place, 0 to 10, after the observer's senses. `aid` is a scope's night vision."""
        return self.darkness_line(observer, position, aid)[0]

    def darkness_line(self, observer: Token, target: Token | Position, aid: int = 0) -> tuple[int, Text]:
        """Returns `darkness_for`, and the words for a modifier's line, which name the light and the senses."""
        return self.eased(self.shade(target, observer), observer, target, aid)

    def eased(self, shade: Shade, observer: Token, target: Token | Position, aid: int = 0) -> tuple[int, Text]:
        """`darkness_line`, given the `shade` there."""
        darkness, source = shade
        if not darkness and not source:
            return 0, DARKNESS
        senses, figure, eases = self.senses(observer), self._figure(target), [source] if source else []
        if not figure and isinstance(target, Position) and (lamp := lamp_in(self.scene, target)):
            darkness, eases = 0, [lamp.label]  # The light is itself the mark.
        elif darkness and senses.sees_in_the_dark:
            darkness, eases = 0, [t("light.dark_vision", "Dark vision")]
        elif darkness and senses.infravision and figure:
            darkness, eases = 0, [t("light.infravision", "Infravision")]
        elif 0 < darkness < TOTAL_DARKNESS and (steps := max(senses.night_vision, aid)):
            darkness = max(0, darkness - steps)
            eases.append(t("light.night_vision", "Night vision {steps}", steps=steps))
        if figure and figure.flash and darkness > FLASH_DARKNESS:
            darkness, eases = FLASH_DARKNESS, [t("light.flash", "Muzzle flash")]
        return darkness, t("light.eased", "Darkness ({by})", by=tuple(eases)) if eases else DARKNESS

    def look(self, observer: Token, target: Token | Position) -> Exposure:
        """How exposed each part of a figure or a place is, from the best spot where the observer can hold a weapon."""
        return _exposure(self.scene.terrain, self.body(observer), self.body(target))

    def look_from(self, source: Point3D, target: Token) -> Exposure:
        """How exposed each part of a figure is to a fixed point, such as a blast."""
        return exposure_from(self.scene.terrain, source, self.body(target))

    def sees(self, observer: Token, target: Token) -> bool:
        return not system_of(self.scene).senses(observer).blind and self.look(observer, target).seen

    def sees_place(self, observer: Token, point: Point, floor: float, cover: Cover | None = None) -> bool:
        """Whether anything shows at a point, from its floor up to a man's height. `cover` there hides nothing."""
        x, y, eye = self.body(observer).muzzle
        ignored, columns = frozenset((cover.id,) if cover else ()), np.zeros(len(_MAN_HEIGHTS_YD), dtype=np.int64)
        ends, heights = np.array([point]), floor + _MAN_HEIGHTS_YD
        return any(
            not trace(self.scene.terrain, (x, y, eye + lift), ends, columns, heights, ignored).hidden.all()
            for lift in (0, _RAISED_HEAD_YD)
        )

    def seen_by_any(self, observers: Sequence[Token], targets: Sequence[Token]) -> list[bool]:
        """For each target, whether one of the observers has a line to it. Much faster than `look` for each pair."""
        return seen_by_any(self.scene.terrain, self._bodies(observers), self._bodies(targets))

    def seen_by(self, observers: Sequence[Token], targets: Sequence[Token]) -> list[list[Token]]:
        """For each target, all the observers that have a line to it."""
        lines = seen_by_each(self.scene.terrain, self._bodies(observers), self._bodies(targets))
        return [[*compress(observers, each)] if True in each else [] for each in lines]

    def _bodies(self, tokens: Sequence[Token]) -> list[Body]:
        scene = self.scene
        return _bodies(scene.ground, scene.map.levels, grid=scene.grid, system=scene.system)(tokens)

    def field(self, *observers: Token, level: str = GROUND) -> Mask:
        """The ground, or the floor of a level, that the observers see between them."""
        return _field(self.scene.terrain, self._eyes(observers), level)

    def look_round(self, observers: Sequence[Token]) -> None:
        """Traces the observers' fields on every level at once, which is quicker than when `field` asks for each."""
        _look_round(self.scene.terrain, self._eyes(observers), self.scene.map.level_names)

    def ground_round(self, observers: Sequence[Token], targets: Sequence[Token]) -> list[Mask]:
        """For each target: its own spot, and what its observer sees near it beyond the reach of `field`."""
        return [*map(partial(ground_round, self.scene.terrain), self._eyes(observers), self._bodies(targets))]

    def viewshed(self, observer: Token, area: Area, target: Token) -> Viewshed:
        """Estimates the target's exposure if it stood in each hex of an area, on its own level."""
        body = self.body(observer)._replace(bearing=0, stance=None)
        return _viewshed(self.scene.terrain, area, body, target.posture, self.body(target).scale, target.level)

    def side_view(self, observer: Token, target: Token | Position, source: Point3D) -> Profile:
        """The ground and the cover under the line from `source`, which is where the observer holds a weapon."""
        body = self.body(target)
        return profile(self.scene.terrain, source, body.at, self.body(observer).span, body.span)
