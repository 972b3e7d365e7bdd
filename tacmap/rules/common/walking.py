"""Movement that all systems share: finding a route round walls, and drawing it."""

from itertools import pairwise
from typing import NamedTuple

import shapely

from tacmap.geometry.hexes import Hex, distance, line
from tacmap.geometry.paths import climb_yd, find_path
from tacmap.rules.api.plan import Refusal
from tacmap.rules.api.shapes import Line, Tone
from tacmap.scene import Scene, Token
from tacmap.text import t

LONGEST_MOVE_YD = 2000


class Route(NamedTuple):
    """The hexes of a move, the steps that climb, and any reasons to refuse it."""

    hexes: tuple[Hex, ...]
    """The hexes along the route, beginning with the start."""
    climbs: tuple[bool, ...]
    """For each step: it crosses low cover or a rise, which costs one more movement point."""
    refusals: tuple[Refusal, ...]


def closed_hexes(scene: Scene, mover: Token) -> frozenset[Hex]:
    """Returns the hexes that the mover cannot pass through: those of enemies who are not prone."""
    return frozenset(
        at for token in scene.tokens if token.opposes(mover) and token.posture != "prone" for at in token.hexes
    )


def is_rough_ground(scene: Scene, at: Hex) -> bool:
    """Whether the footing in a hex is bad."""
    centre = scene.grid.centre(at)
    covers = (scene.find_cover(obstacle.id) for obstacle in scene.terrain.near(centre, 0) if not obstacle.climb_yd)
    return any(cover and cover.preset.rough and cover.shape.intersects(shapely.Point(centre)) for cover in covers)


def route(scene: Scene, mover: Token, hexes: tuple[Hex, ...]) -> Route:
    """Finds the mover's route to the last of the hexes.

    If there is no way round, returns the straight line with a refusal that the GM may override.
    """
    if not hexes:
        return Route((mover.hex,), (), (Refusal(t("move.nowhere", "A move needs a hex to go to."), final=True),))
    if distance(mover.hex, hexes[-1]) > LONGEST_MOVE_YD:
        reason = t("move.too_far", "One move covers at most {most} yd.", most=LONGEST_MOVE_YD)
        return Route((mover.hex,), (), (Refusal(reason, final=True),))
    terrain, goal = scene.terrain, hexes[-1]
    path = find_path(terrain, mover.hex, goal, mover.altitude, closed_hexes(scene, mover) - {goal})
    refusals = () if path else (Refusal(t("move.blocked", "There is no way through to that hex.")),)
    path = path or line(mover.hex, goal)
    return Route(tuple(path), tuple(climb_yd(terrain, a, b, mover.altitude) > 0 for a, b in pairwise(path)), refusals)


def path_line(scene: Scene, hexes: tuple[Hex, ...], tone: Tone = "safe") -> Line:
    return Line(tuple(map(scene.grid.centre, hexes)), arrow=True, tone=tone)
