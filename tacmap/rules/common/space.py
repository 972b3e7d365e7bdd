"""Height in any system: where things come down, how far a blast is, what gas fills, and who is in the way."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from tacmap.geometry.body import BUILDS
from tacmap.geometry.gas import gas_spread, whole_yards
from tacmap.geometry.hexes import Point3D, distance
from tacmap.rules.common.perception import Perception
from tacmap.scene import Position, Scene, Token

_ABOVE_THE_FLOOR_YD = 0.25
_TALLEST_PERCH_YD = 1.5
_LEVEL_WITHIN_YD = 1.0


class Drop(NamedTuple):
    position: Position
    yards: float


def has_floor(scene: Scene, position: Position) -> bool:
    """Whether there is anything to stand on: the ground, floor that is not a hole, or stairs."""
    return scene.terrain.has_floor(*position)


def level_below(scene: Scene, position: Position) -> str:
    """The next level down that has a floor in that hex. Below all of them, and below itself, is the ground."""
    return scene.terrain.level_under(position.hex, scene.elevation(position) - 1e-6)


def comes_down(scene: Scene, position: Position) -> Drop:
    """Where a thing or a figure comes to rest that is left at a position, and how far it falls."""
    if has_floor(scene, position):
        return Drop(position, 0)
    below = Position(position.hex, scene.terrain.level_under(position.hex, scene.elevation(position)))
    return Drop(below, max(0.0, scene.elevation(position) - scene.elevation(below)))


def burst_point(scene: Scene, position: Position, altitude: float = 0) -> Point3D:
    """The point of a burst: just above the floor, or on top of a crate or the like that fills the hex."""
    point = scene.grid.centre(position.hex)
    climbs = (each.climb_yd for each in scene.terrain.near(point, 0, position.level))
    perches = [climb for climb in climbs if climb <= _TALLEST_PERCH_YD]
    return *point, scene.elevation(position) + max((altitude, *perches)) + _ABOVE_THE_FLOOR_YD


def blast_distance(scene: Scene, centre: Position, target: Token | Position, altitude: float = 0) -> int:
    """The greater of the hexes and the whole yards of height between a burst and a figure's feet or a place."""
    if isinstance(target, Token):
        hexes, feet = max(0, distance(centre.hex, target.hex) - target.radius), scene.height_of(target)
    else:
        hexes, feet = distance(centre.hex, target.hex), scene.elevation(target)
    return max(hexes, whole_yards(feet - scene.elevation(centre) - altitude))


def gas_fills(scene: Scene, centre: Position, radius: int, altitude: float = 0) -> Mapping[Position, int]:
    """The places that gas or smoke fills, with the distance of each. A radius of 0 is one hex."""
    return {Position(*place): yards for place, yards in gas_spread(scene.terrain, centre, radius, altitude).items()}


def in_gas(
    scene: Scene, filled: Mapping[Position, int], token: Token, centre: Position, radius: int, altitude: float = 0
) -> bool:
    """Whether a figure is in what `gas_fills` gave for these arguments, and not flying above it."""
    if blast_distance(scene, centre, token, altitude) > radius:
        return False
    if token.altitude:
        if altitude:  # A burst in the air may reach no floor at all.
            filled = gas_fills(scene, centre, radius)
        levels = [scene.terrain.level_under(at, scene.height_of(token)) for at in token.hexes]
        return any(place in filled for place in map(Position, token.hexes, levels))
    return any(Position(at, token.level) in filled for at in token.hexes)


def on_the_level(scene: Scene, *tokens: Token) -> bool:
    """Whether the figures' feet are all within a yard of one height."""
    heights = [scene.height_of(token) for token in tokens]
    return max(heights) - min(heights) <= _LEVEL_WITHIN_YD


def line_passes_through(scene: Scene, shooter: Token, target: Token, other: Token) -> bool:
    """Whether the line from a weapon to the target's torso is within another figure's height where it passes him.

    One who is lying down counts up to his back, since his raised head fills little of the hex.
    """
    (*start, muzzle), body, screen = (
        Perception(scene).body(shooter).muzzle,
        *map(Perception(scene).body, (target, other)),
    )
    torso = body.floor + sum(BUILDS[body.posture].torso) / 2 * body.scale
    before, after = math.dist(start, screen.at), math.dist(screen.at, body.at)
    height = muzzle + (torso - muzzle) * (before / (before + after) if before else 0)
    lying = screen.posture in ("prone", "crawling")
    top = screen.floor + BUILDS[screen.posture].torso[1] * screen.scale if lying else screen.span[1]
    return screen.floor <= height <= top
