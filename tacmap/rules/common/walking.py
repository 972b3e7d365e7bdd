"""Movement that all systems share: finding a route round walls, and drawing it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import shapely

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Box, Hex, distance, line
from tacmap.geometry.paths import Place, climb_yd, find_way, stairs_cost
from tacmap.geometry.terrain import Terrain
from tacmap.rules.api.plan import Refusal
from tacmap.rules.api.shapes import Line, Tone
from tacmap.rules.common.space import comes_down
from tacmap.scene import GROUND, Cover, Position, Scene, Token
from tacmap.scene.nearby import cover_round
from tacmap.text import Text, t

LONGEST_MOVE_YD = 2000
_SQUARE_YD = 16


class Route(NamedTuple):
    """The places of a move, what its steps cost, and any reasons to refuse it."""

    hexes: tuple[Hex, ...]
    """The hexes along the route, beginning with the start. Taking the stairs repeats a hex."""
    climbs: tuple[bool, ...]
    """For each step: it crosses low cover or a rise, which costs one more movement point."""
    refusals: tuple[Refusal, ...]
    levels: tuple[str, ...] = (GROUND,)
    """For each hex."""
    stairs: tuple[int, ...] = ()
    """For each step: its whole cost if it takes the stairs, and otherwise 0."""
    fall_yd: float = 0
    """How far the mover falls if the GM forces it over an edge."""

    @property
    def positions(self) -> tuple[Position, ...]:
        return tuple(map(Position, self.hexes, self.levels))

    @property
    def end(self) -> Position:
        return Position(self.hexes[-1], self.levels[-1])

    @property
    def costs(self) -> tuple[int, ...]:
        """The movement points of each step, before facing, posture and footing."""
        return tuple(stairs or 1 + climbs for stairs, climbs in zip(self.stairs, self.climbs, strict=True))


@by_identity()
def figures_by_place(tokens: tuple[Token, ...]) -> Mapping[Place, Sequence[Token]]:
    """Returns the figures that fill each place."""
    found: dict[Place, list[Token]] = {}
    for token in tokens:
        for at in token.hexes:
            found.setdefault((at, token.level), []).append(token)
    return found


def _closed_places(scene: Scene, mover: Token) -> Iterator[Place]:
    enemies = (token for token in scene.tokens if token.posture != "prone" and token.opposes(mover))
    return ((at, token.level) for token in enemies for at in token.hexes)


def closed_hexes(scene: Scene, mover: Token) -> frozenset[Hex]:
    """Returns the hexes of the mover's level that it cannot pass: those of enemies who are not prone."""
    return frozenset(at for at, level in _closed_places(scene, mover) if level == mover.level)


@by_identity(64)
def _rough_boxes_in(cover: tuple[Cover, ...], *, x: float, y: float) -> list[Box]:
    """Returns the boxes of rough cover that touch the square whose top left corner is given."""
    near = cover_round(cover, (x, y, x + _SQUARE_YD, y + _SQUARE_YD))
    return [each.shape.bounds for each in near if each.preset.rough]


def is_rough_ground(scene: Scene, at: Hex, level: str = GROUND) -> bool:
    """Whether the footing in a hex is bad."""
    x, y = centre = scene.grid.centre(at)
    boxes = _rough_boxes_in(scene.cover, x=x // _SQUARE_YD * _SQUARE_YD, y=y // _SQUARE_YD * _SQUARE_YD)
    if not any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes):
        return False
    covers = (scene.find_cover(each.id) for each in scene.terrain.near(centre, 0, level) if not each.climb_yd)
    return any(cover and cover.preset.rough and cover.shape.intersects(shapely.Point(centre)) for cover in covers)


def route(scene: Scene, mover: Token, hexes: tuple[Hex, ...], level: str | None = None) -> Route:
    """Finds the mover's route to the last of the hexes, on a level that is its own unless given.

    If there is no way round, returns the straight line with a refusal that the GM may override.
    """
    if not hexes:
        return _staying(mover, t("move.nowhere", "A move needs a hex to go to."))
    if distance(mover.hex, hexes[-1]) > LONGEST_MOVE_YD:
        return _staying(mover, t("move.too_far", "One move covers at most {most} yd.", most=LONGEST_MOVE_YD))
    terrain, goal = scene.terrain, Position(hexes[-1], level or mover.level)
    if goal != mover.position and not mover.altitude and not terrain.has_floor(*goal):
        reason = t("move.no_floor", "There is no floor at that hex: it is over the edge.")
        return _forced(scene, mover, comes_down(scene, goal).position, reason)
    way = find_way(terrain, mover.position, goal, mover.altitude, frozenset(_closed_places(scene, mover)) - {goal})
    if way.places:
        return _along(terrain, way.places, mover.altitude)
    if way.too_far:
        return _forced(scene, mover, goal, t("move.too_far_round", "The way round is too far. Move there in stages."))
    if goal.level != mover.level:
        return _forced(scene, mover, goal, t("move.no_stairs", "There is no way to that floor by any stairs."))
    return _forced(scene, mover, goal, t("move.blocked", "There is no way through to that hex."))


def _staying(mover: Token, reason: Text) -> Route:
    return Route((mover.hex,), (), (Refusal(reason, final=True),), (mover.level,))


def _along(terrain: Terrain, places: Sequence[Place], altitude: float) -> Route:
    steps = list(pairwise(places))
    return Route(
        tuple(at for at, _ in places),
        tuple(a != b and climb_yd(terrain, a, b, altitude, level) > 0 for (a, level), (b, _) in steps),
        (),
        tuple(level for _, level in places),
        tuple(stairs_cost(terrain, a, one, other) if a == b else 0 for (a, one), (b, other) in steps),
    )


def _forced(scene: Scene, mover: Token, goal: Position, reason: Text) -> Route:
    """The straight line, refused. It is a fall if the goal lies below the edge of the mover's floor."""
    places: list[Place] = [(at, mover.level) for at in line(mover.hex, goal.hex)]
    drop = comes_down(scene, Position(goal.hex, mover.level))
    falls = not mover.altitude and goal.level != mover.level and drop.position == goal
    if goal.level != mover.level:
        places = [*places[:-1], goal] if falls and len(places) > 1 else [*places, goal]
    way = _along(scene.terrain, places, mover.altitude)
    return way._replace(refusals=(Refusal(reason),), fall_yd=drop.yards if falls else 0)


def path_line(scene: Scene, hexes: tuple[Hex, ...], tone: Tone = "safe") -> Line:
    return Line(tuple(map(scene.grid.centre, hexes)), arrow=True, tone=tone)
