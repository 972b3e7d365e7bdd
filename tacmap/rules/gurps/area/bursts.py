"""One explosion, area or cone as it goes off, and the figures that it catches."""

import dataclasses
import math
from typing import NamedTuple

from tacmap.geometry.hexes import Point3D
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import burst_point
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.combat.sight import TargetView, bystanders, in_the_way, view_from
from tacmap.rules.gurps.model.body import (
    cover_dr,
)
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.scene import Scene, Token

_CLEAR_YD = 0.1


class Burst(NamedTuple):
    """One explosion, area or cone attack as it goes off."""

    footprint: Footprint
    by: Token | None
    struck: int | None = None
    """The id of the figure that has already taken the direct hit."""
    struck_cover: int | None = None
    defence: str | None = None
    airburst: bool = False
    halved: bool = False
    muffled_dr: float | None = None
    """The cover DR that a body lying on the explosive gives to everyone else."""

    @property
    def damage(self) -> Damage:
        """The damage dealt across the footprint. An explosion loses its armour divisor."""
        wielded = self.footprint.wielded
        return (wielded.blast or wielded.damage)._replace(divisor=1) if self.footprint.is_blast else wielded.damage

    @property
    def linked(self) -> list["Burst"]:
        """A burst at the same place for each linked effect that has a radius of its own."""
        footprints = (
            dataclasses.replace(self.footprint, wielded=each, apex=None) for each in self.footprint.wielded.linked_areas
        )
        return [Burst(each, self.by, airburst=self.airburst) for each in footprints]

    def source(self, scene: Scene) -> Point3D:
        """The point from which cover is traced: the muzzle for a cone, or else the burst's centre."""
        footprint = self.footprint
        if footprint.apex is not None and self.by:
            return Perception(scene).body(self.by).muzzle
        return _under_the_ceiling(scene, footprint, 3 * self.airburst)


def _under_the_ceiling(scene: Scene, footprint: Footprint, lift_yd: float) -> Point3D:
    """The point of a burst, raised as far as any ceiling allows."""
    x, y, height = burst_point(scene, footprint.position, footprint.altitude)
    return x, y, min(height + lift_yd, scene.terrain.ceiling((x, y), footprint.height + _CLEAR_YD) - _CLEAR_YD)


class Victim(NamedTuple):
    """A figure caught by a burst, with its damage divisor, distance and cover."""

    token: Token
    """The figure as it stood when the burst went off."""
    divisor: int
    yards: int
    view: TargetView


def caught_by(scene: Scene, burst: Burst) -> list[Token]:
    """The figures, other than the dead, that a burst or its fragments reach, nearest first."""
    footprint = burst.footprint
    own = (burst.by.id, burst.by.vehicle) if burst.by and footprint.apex is not None else ()
    caught = [
        token for token in scene.tokens if not token.has("dead") and token.id not in own and footprint.reaches(token)
    ]
    return sorted(caught, key=footprint.yards_to)


def victim_of(scene: Scene, burst: Burst, token: Token) -> Victim:
    """Works out a figure's damage divisor, distance and cover against a burst."""
    footprint, screen = burst.footprint, burst.muffled_dr
    if footprint.apex is not None and burst.by:
        line = bystanders(scene, burst.by, token.hex, scene.height_of(token), token)
        if screens := [
            each for each in in_the_way(scene, line, burst.by, token.hex, token) if _hides(scene, each, token)
        ]:
            screen = sum(cover_dr(sheet_of(each), burst.damage) for each in screens)
    divisor = footprint.divisor_of(token)
    if footprint.is_blast and token.has("underwater"):
        divisor = math.ceil(divisor / 3)
    view = view_from(scene, burst.source(scene), token, screen)
    if footprint.filled is not None and divisor and not token.vehicle:
        view = view.engulfed()
    return Victim(token, divisor, footprint.yards_to(token), view)


def _hides(scene: Scene, screen: Token, token: Token) -> bool:
    (low, high), (feet, head) = Perception(scene).body(screen).span, Perception(scene).body(token).span
    return high - low >= head - feet
