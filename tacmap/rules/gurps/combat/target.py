"""What an attack is pointed at: a figure, a piece of cover or a hex."""

import math
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Hex, Point, Point3D, distance
from tacmap.geometry.sight.trace import trace
from tacmap.rules.api.action import Action
from tacmap.rules.common.cover import nearest_point
from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.combat.sight import figure
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.tables import size_modifier
from tacmap.scene import Cover, Scene, Token
from tacmap.text import Name, Text, t

HIGH_WALL_YD = 3
_DOOR_SM = 2
_LARGEST_COVER_YD = 7


class Target(NamedTuple):
    at: Hex
    point: Point
    floor: float
    token: Token | None = None
    cover: Cover | None = None

    @property
    def name(self) -> Name | Text:
        return self.token.ref if self.token else self.cover.label if self.cover else t("gurps.the_ground", "the ground")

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
    return Target(token.hex, scene.grid.centre(token.hex), scene.height_of(token), token)


def hex_target(scene: Scene, at: Hex) -> Target:
    return Target(at, scene.grid.centre(at), scene.ground.at(at))


def cover_target(scene: Scene, shooter: Token, cover: Cover) -> Target:
    """A Target on a piece of cover: the middle of a door, or the nearest face of anything else."""
    origin = scene.grid.centre(shooter.hex)
    x, y = cover.shape.centroid.coords[0] if cover.door else nearest_point(cover, origin)
    back = min(1, 0.05 / max(math.dist(origin, (x, y)), 1e-9))
    at = scene.grid.hex_at((x + (origin[0] - x) * back, y + (origin[1] - y) * back))
    return Target(at, (x, y), scene.ground.at(at), cover=cover)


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
        return hex_target(scene, action.hexes[0])
    raise Refused(t("gurps.no_target", "Pick a target."))


def in_sight(scene: Scene, viewer: Token, target: Target) -> bool:
    """Whether any of a place shows, from the ground up to a man's height. The viewer may raise his head to look."""
    eye: Point3D = figure(scene, viewer).muzzle
    heights = target.floor + np.array((0.2, 1.0, 1.6, 1.9))
    ignored = frozenset((target.cover.id,) if target.cover else ())
    columns, ends = np.zeros(len(heights), dtype=np.int64), np.array([target.point])
    return any(
        not trace(scene.terrain, (*eye[:2], eye[2] + lift), ends, columns, heights, ignored).hidden.all()
        for lift in (0, 0.25)
    )


def over_high_wall(scene: Scene, start: Point, end: Point) -> bool:
    return any(each.obstacle.climb_yd >= HIGH_WALL_YD for each in scene.terrain.crossings(start, np.array([end]))[0])
