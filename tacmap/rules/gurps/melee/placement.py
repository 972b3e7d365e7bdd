"""Which of a foe's locations a blow can reach, given height and what stands between the two."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from tacmap.geometry.body import BUILDS, Body, ExposureLevel
from tacmap.geometry.hexes import Point3D
from tacmap.geometry.terrain import Terrain
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.gurps.model.body import HEAD, HitLocation, locations_of
from tacmap.rules.gurps.model.melee_modes import Mode
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.scene import Scene, Token
from tacmap.text import Text, t

_HIGH = (*HEAD, "neck")
_LOW = ("leg", "foot")
_SPANS = {"eye": "face", "hand": "arm"}
_INSIDE_YD = 0.01
_FARTHEST_FT = 6


def feet_above(scene: Scene, one: Token, other: Token, reach_yd: int = 1) -> float:
    """How many feet one figure stands above another. Each yard of reach past the first takes 3 off the gap."""
    feet = round(3 * (scene.height_of(one) - scene.height_of(other)), 6)
    gap = max(0.0, abs(feet) - 3 * max(0, reach_yd - 1))
    return gap if feet > 0 else -gap


def height_modifier(feet: float, location: HitLocation) -> int | None:
    """The modifier to hit a location from so many feet above, or None if it is out of reach."""
    gap = abs(feet)
    near, far = (_HIGH, _LOW) if feet > 0 else (_LOW, _HIGH)
    if gap <= 1:
        return 0
    if gap > _FARTHEST_FT - 1:
        return 0 if gap <= _FARTHEST_FT and location.kind in near else None
    if location.kind in far:
        return None if gap > (3 if feet > 0 else 4) else -2
    return (1 if feet > 0 else 2) if location.kind in near else 0


def height_defence(scene: Scene, attacker: Token, defender: Token, reach_yd: int, own_reach_yd: int) -> int:
    """The defender's modifier for standing higher or lower. A long weapon helps only the lower figure who holds it."""
    higher = scene.height_of(defender) > scene.height_of(attacker)
    gap = abs(feet_above(scene, defender, attacker, reach_yd if higher else own_reach_yd))
    steps = sum(gap > limit for limit in (2, 3, 4))
    return steps if higher else -steps


@lru_cache(maxsize=512)
def _screened(terrain: Terrain, source: Point3D, body: Body, same_level: bool) -> frozenset[str]:
    """The kinds of body part that lie wholly behind something solid."""
    if same_level and (source[:2] == body.at or not terrain.crossings(source[:2], np.array([body.at]))[0]):
        return frozenset()

    def blocked(height: float) -> bool:
        impacts = trace_flight(terrain, (*source[:2], height) if same_level else source, (*body.at, height))
        return any(each.cover is not None or not same_level for each in impacts)

    spans = {kind: span for kind, span in BUILDS[body.posture]._asdict().items() if isinstance(span, tuple)}
    return frozenset(
        kind
        for kind, (low, high) in spans.items()
        if all(blocked(body.floor + yd * body.scale) for yd in (high - _INSIDE_YD, (low + high) / 2, low + _INSIDE_YD))
    )


def barred_locations(
    scene: Scene, attacker: Token, target: Token, mode: Mode, overrides: Mapping[str, ExposureLevel]
) -> dict[str, Text]:
    """Why each location that cannot be struck cannot, by its key. The GM's word on exposure comes first."""
    perception, terrain = Perception(scene), scene.terrain
    source, body = perception.body(attacker).placed(terrain).muzzle, perception.body(target).placed(terrain)
    screened = _screened(terrain, source, body, attacker.level == target.level)
    feet, barred = feet_above(scene, attacker, target, mode.longest), {}
    for location in locations_of(sheet_of(target)):
        word = overrides.get(location.key)
        if word == "covered" or (word is None and _SPANS.get(location.kind, location.kind) in screened):
            barred[location.key] = t("gurps.barred.cover", "something solid is in the way")
        elif word is None and height_modifier(feet, location) is None:
            barred[location.key] = t("gurps.barred.height", "the difference in height is too great")
    return barred
