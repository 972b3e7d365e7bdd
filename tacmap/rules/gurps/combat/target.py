"""What an attack is pointed at: a figure, a piece of cover or a hex."""

import math
from typing import NamedTuple

from tacmap.geometry.hexes import Hex, Point, distance
from tacmap.rules.api.action import Action
from tacmap.rules.common.cover import nearest_point
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.lighting import lamp_in
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import OUT
from tacmap.rules.gurps.tables import size_modifier
from tacmap.scene import GROUND, Cover, Position, Scene, Token
from tacmap.text import Name, Text, t, verbatim

_CHEST_YD = 1
_DOOR_SM = 2
_LARGEST_COVER_YD = 7


class Target(NamedTuple):
    position: Position
    point: Point
    floor: float
    token: Token | None = None
    cover: Cover | None = None
    lamp: Text | None = None
    """The name of a light that shines in the hex."""

    @property
    def at(self) -> Hex:
        return self.position.hex

    @property
    def name(self) -> Name | Text:
        if self.token:
            return self.token.ref
        level = self.position.level
        floor = t("gurps.the_ground", "the ground") if level == GROUND else verbatim(level)
        return self.cover.label if self.cover else self.lamp or floor

    @property
    def public_name(self) -> Name | Text:
        """The name that players may see. It never names cover, which may be hidden from them."""
        return self.token.ref if self.token else t("gurps.a_place", "a spot on the map")

    @property
    def sm(self) -> int:
        """The target's Size Modifier."""
        if self.cover is None:
            return sheet_of(self.token).sm if self.token else 0
        left, top, right, bottom = self.cover.shape.bounds
        longest = max(right - left, bottom - top, self.cover.top - self.cover.base)
        return _DOOR_SM if self.cover.door else size_modifier(min(longest, _LARGEST_COVER_YD))

    def ground_yd(self, shooter: Token) -> int:
        """The distance from the shooter in yards, ignoring height."""
        return (
            range_between(shooter, self.token)
            if self.token
            else max(0, distance(shooter.hex, self.at) - shooter.radius)
        )


def figure_target(scene: Scene, token: Token) -> Target:
    return Target(token.position, scene.grid.centre(token.hex), scene.height_of(token), token)


def hex_target(scene: Scene, at: Hex, level: str = GROUND) -> Target:
    lamp = lamp_in(scene, place := Position(at, level))
    return Target(place, scene.grid.centre(at), scene.elevation(place), lamp=lamp.label if lamp else None)


def cover_target(scene: Scene, shooter: Token, cover: Cover) -> Target:
    """A Target on a piece of cover: the middle of a door, or the nearest face of anything else."""
    origin = scene.grid.centre(shooter.hex)
    x, y = cover.shape.centroid.coords[0] if cover.door else nearest_point(cover, origin)
    back = min(1, 0.05 / max(math.dist(origin, (x, y)), 1e-9))
    at = scene.grid.hex_at((x + (origin[0] - x) * back, y + (origin[1] - y) * back))
    return Target(Position(at, cover.level), (x, y), scene.elevation(Position(at, cover.level)), cover=cover)


def target_of(scene: Scene, action: Action) -> Target:
    """The figure, cover or hex that an action points at. Raises Refused if there is none."""
    target = scene.find(action.targets[0]) if action.targets else None
    if target and target.id == action.actor:
        raise Refused(t("gurps.self_target", "A figure cannot be its own target."))
    if target:
        return figure_target(scene, target)
    if cover := scene.find_cover(action.cover):
        return cover_target(scene, scene.token(action.actor), cover)
    if action.hexes:
        return hex_target(scene, *action.positions[0])
    raise Refused(t("gurps.no_target", "Pick a target."))


def in_sight(scene: Scene, viewer: Token, target: Target) -> bool:
    """Whether any of a hex or a piece of cover shows."""
    return Perception(scene).sees_place(viewer, target.point, target.floor, target.cover)


def nothing_solid_before(scene: Scene, viewer: Token, target: Target) -> bool:
    """Whether the straight line to a hex or a piece of cover meets no other cover, and no ground."""
    end = (*target.point, target.floor + _CHEST_YD)
    impacts = trace_flight(scene.terrain, Perception(scene).body(viewer).muzzle, end)
    return all(target.cover and each.cover == target.cover.id for each in impacts)


def in_close_combat(scene: Scene, target: Token, shooter: Token) -> list[Token]:
    """The target's opponents that share its hex and level, other than the shooter, riders and those out of action."""
    if target.vehicle:
        return []
    return [
        each
        for each in scene.tokens_at(target.hex)
        if each.opposes(target)
        and each.id != shooter.id
        and (each.position.level, each.altitude) == (target.position.level, target.altitude)
        and not (each.vehicle or each.has(*OUT) or "vehicle" in sheet_of(each).traits)
    ]
