"""Line of sight and cover between a shooter and a target."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from tacmap.geometry.body import Exposure, ExposureLevel
from tacmap.geometry.hexes import Point
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

PARTS: dict[str, Text] = {
    "skull": t("fudge.part.skull", "Skull"),
    "eye": t("fudge.part.eye", "Eyes"),
    "face": t("fudge.part.face", "Face"),
    "neck": t("fudge.part.neck", "Neck"),
    "torso": t("fudge.location.torso", "Torso"),
    "vitals": t("fudge.part.vitals", "Vitals"),
    "groin": t("fudge.part.groin", "Groin"),
    "right_arm": t("fudge.part.right_arm", "Right arm"),
    "left_arm": t("fudge.part.left_arm", "Left arm"),
    "right_hand": t("fudge.part.right_hand", "Right hand"),
    "left_hand": t("fudge.part.left_hand", "Left hand"),
    "right_leg": t("fudge.part.right_leg", "Right leg"),
    "left_leg": t("fudge.part.left_leg", "Left leg"),
    "right_foot": t("fudge.part.right_foot", "Right foot"),
    "left_foot": t("fudge.part.left_foot", "Left foot"),
}
_ABOVE_THE_FEET = tuple(part for part in PARTS if not part.endswith("foot"))
_CHEST = 0.7
"""The share of a figure's height at which a blind shot is traced."""
EARTH_FACTOR = 5
"""The defensive factor of a crest or a bank, which the geometry reports as impenetrable."""


class Sighting(NamedTuple):
    """What a shooter sees of a target, and how much its cover protects it."""

    view: Exposure
    levels: dict[str, ExposureLevel]
    """The exposure of each body part, with the GM's overrides."""
    factor: int
    """What cover, or glass, adds to the target's defensive factor."""
    smoke: bool

    @property
    def in_cover(self) -> bool:
        """Whether cover hides any of the target above its feet."""
        return any(self.levels[part] != "exposed" for part in _ABOVE_THE_FEET)

    @property
    def concealed(self) -> bool:
        """Whether every part of the target is covered."""
        return all(level == "covered" for level in self.levels.values())


def sighting(
    scene: Scene, shooter: Token, target: Token, overrides: Mapping[str, ExposureLevel] | None = None
) -> Sighting:
    """Works out what the shooter sees of the target, applying the GM's exposure overrides."""
    view = Perception(scene).look(shooter, target)
    levels = {part: (overrides or {}).get(part, view.parts[part].level) for part in PARTS}
    shields = [view.parts[p].glass if levels[p] == "exposed" else view.parts[p].behind for p in _ABOVE_THE_FEET]
    factor = max(EARTH_FACTOR if math.isinf(each) else int(each) for each in shields)
    crossed = map(scene.find_cover, {each for part in view.parts.values() for each in part.obstacles})
    return Sighting(view, levels, factor, any(cover and cover.material == "smoke" for cover in crossed))


def stopping_point(scene: Scene, shooter: Token, target: Token | Position, power: int) -> Point | None:
    """Returns where a shot at a target that is wholly hidden ends, or None if it gets there.

    The ground stops it, and so does cover whose factors add up to `power`, the most damage that it could do.
    """
    perception = Perception(scene)
    view, body = perception.look(shooter, target), perception.body(target).placed(scene.terrain)
    if view.seen:
        return None
    protection = 0.0
    for impact in trace_flight(
        scene.terrain, view.source, (*body.at, body.floor + (body.span[1] - body.floor) * _CHEST)
    ):
        protection += impact.protection
        if protection and protection >= power:
            return impact.point[:2]
    return None


def fires_past_cover(scene: Scene, shooter: Token, at: Position) -> bool:
    """Whether a shot at the hex, as if someone stood there, goes past the shooter's own cover."""
    return Perception(scene).look(shooter, at).past_own_cover


def is_fleeting(scene: Scene, shooter: Token, target: Token, now: Sighting) -> bool:
    """Whether in its present round the target has popped up, come into view, or run from one cover to another."""
    sheet = sheet_of(target)
    if sheet.round.popped_up:
        return True
    if sheet.round.start is None or Position(sheet.round.start, sheet.round.start_level) == target.position:
        return False
    before = sighting(scene, shooter, replace(target, hex=sheet.round.start, level=sheet.round.start_level))
    return before.concealed or (sheet.running and before.in_cover and now.in_cover)
