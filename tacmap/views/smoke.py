"""Smoke on the floors above the one shown, which that floor's own map does not draw."""

import numpy as np
import shapely

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Hex, disc
from tacmap.rules.api.shapes import Hexes, Outline, Shape
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.trace import trace_flights
from tacmap.scene import Cover, Scene
from tacmap.text import Text, t
from tacmap.views.floors import level_label

_WIDEST_YD = 20
_SEEN_AT_YD = 1.8
"""The height above its floor at which smoke is looked for: that of a window's top half."""


@by_identity()
def _clouds_above(cover: tuple[Cover, ...], *, levels: frozenset[str]) -> list[Cover]:
    clouds = [each for each in cover if each.material == "smoke"] if levels else ()
    return [each for each in clouds if each.level in levels and each.polygon and each.standing]


def _clouds(scene: Scene, level: str) -> list[Cover]:
    higher = frozenset(each.name for each in scene.map.levels if each.height > scene.map.height_of(level))
    return _clouds_above(scene.cover, levels=higher)


def _label(cloud: Cover) -> Text:
    return t("floor.smoke_above", "Smoke ↑ {floor}", floor=level_label(cloud.level))


def smoke_above(scene: Scene, level: str) -> tuple[Shape, ...]:
    """The GM's outlines of all the smoke above a level."""
    clouds = _clouds(scene, level)
    return tuple(Outline(each.polygon, dashed=True, filled=True, tone="info", label=_label(each)) for each in clouds)


@by_identity()
def smoke_seen_above(scene: Scene, *, level: str) -> tuple[Shape, ...]:
    """The hexes of smoke above a level to which a players' figure has a clear line, so that no room's shape shows."""
    seen = ((each, _hexes_in_view(scene, each)) for each in _clouds(scene, level) if not each.hidden)
    label = t("floor.smoke_overhead", "Smoke above")
    return tuple(Hexes(hexes, dashed=True, tone="info", label=label, public=True) for _, hexes in seen if hexes)


def _hexes_in_view(scene: Scene, cloud: Cover) -> tuple[Hex, ...]:
    left, top, right, bottom = cloud.shape.bounds
    middle = scene.grid.hex_at(((left + right) / 2, (top + bottom) / 2))
    hexes = list(disc(middle, min(_WIDEST_YD, round(max(right - left, bottom - top)))))
    hexes = [at for at in hexes if shapely.contains_xy(cloud.shape, *scene.grid.centre(at))]
    height = scene.map.height_of(cloud.level) + min(_SEEN_AT_YD, cloud.top)
    ends, clear = np.array([(*scene.grid.centre(at), height) for at in hexes]), set[Hex]()
    party = (each for each in scene.tokens if each.side == "players" and not each.has("dead", "unconscious"))
    for watcher in party if hexes else ():
        lines = trace_flights(scene.terrain, Perception(scene).body(watcher).muzzle, ends)
        clear.update(at for at, line in zip(hexes, lines, strict=True) if not any(each.opaque for each in line))
    return tuple(sorted(clear))
