"""Where a miss comes down."""

import math
from collections import defaultdict
from functools import lru_cache

from tacmap.geometry.hexes import FARTHEST, Hex, distance, neighbour
from tacmap.geometry.paths import climb_yd
from tacmap.geometry.terrain import Terrain
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.space import comes_down
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.ranged.outcomes import attack_rolls, guard_against
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import ROLLS, SuccessRoll
from tacmap.scene import Position
from tacmap.text import t

_FARTHEST_SCATTER_YD = 2000
_HOP_YD = 0.25


def scatter_yd(shot: Shot, margin: int, dodged: bool = False) -> int:
    """How many yards a shot scatters, given the margin of the miss or of the dodge."""
    target = shot.target.token
    squared = (target and target.has("flying", "underwater")) or (shot.wielded.weapon.indirect and shot.out_of_sight)
    if squared and not dodged:
        return max(1, margin) ** 2
    distance_yd = shot.attack.action.range_yd or shot.target.ground_yd(shot.shooter)
    return max(1, min(margin, math.ceil(distance_yd / 2)))


@lru_cache(maxsize=256)
def _bounces(terrain: Terrain, start: Position, direction: int, yards: int) -> tuple[Position, ...]:
    """Where a thing is after each yard, from 0. It drops off edges, and stops before a high wall or a cliff."""
    path, free_yd = [start], _free_run_yd(terrain, start, direction, yards)
    while free_yd and max(map(abs, onto := neighbour(path[-1].hex, direction))) <= FARTHEST:
        (at, level), free_yd = path[-1], free_yd - 1
        floor = terrain.elevation(at, level)
        if terrain.floors and _walled_to_the_ceiling(terrain, path[-1], onto):
            break
        path.append(Position(onto, level if terrain.has_floor(onto, level) else terrain.level_under(onto, floor)))
        if path[-1].level != level:
            free_yd = _free_run_yd(terrain, path[-1], direction, yards + 1 - len(path))
    return tuple(path)


def _free_run_yd(terrain: Terrain, start: Position, direction: int, yards: int) -> int:
    """How far a thing gets on one level before a high wall or a cliff."""
    hexes = (start.hex, neighbour(start.hex, direction, yards))
    near, far = ((*terrain.standing_place(terrain.grid.centre(at)), terrain.elevation(at, start.level)) for at in hexes)
    impacts = trace_flight(terrain, near, far, "lobbed", start.level) if yards else ()
    return max(0, math.ceil(impacts[0].share * yards - 1e-3) - 1) if impacts else yards


def _walled_to_the_ceiling(terrain: Terrain, start: Position, onto: Hex) -> bool:
    """Whether a wall between two hexes leaves no room to bounce over it, as in a low hut."""
    floor = terrain.elevation(*start)
    ceiling = min(terrain.ceiling(terrain.grid.centre(at), floor + _HOP_YD) for at in (start.hex, onto))
    return ceiling < math.inf and floor + climb_yd(terrain, start.hex, onto, 0, start.level) + _HOP_YD >= ceiling


def arrival(shot: Shot) -> Position:
    """Where a shot that flies true comes down: at its target, or before whatever stops it."""
    return shot.stop.position if shot.stopped and shot.stop else shot.goal


def _scatters_from(shot: Shot) -> Position:
    return shot.stop.position if shot.stop else shot.goal


def _landing(shot: Shot, die: int, yards: int, farthest_yd: int) -> Position:
    scene, direction = shot.attack.scene, (shot.shooter.facing + die - 1) % 6
    if (picked := shot.attack.options.lands) is not None:
        return comes_down(scene, Position(picked, shot.goal.level)).position
    if shot.wielded.weapon.cone:
        q, r = (max(-FARTHEST, min(each, FARTHEST)) for each in neighbour(shot.target.at, direction, yards))
        return Position((q, r), shot.target.position.level)
    path = _bounces(scene.terrain, _scatters_from(shot), direction, min(farthest_yd, _FARTHEST_SCATTER_YD))
    return path[min(yards, len(path) - 1)]


def scatter(resolution: Resolution, shot: Shot, yards: int) -> Position:
    """Rolls a miss's direction, unless the GM has picked a hex, and returns where it lands. Logs and draws it."""
    start = _scatters_from(shot)
    if shot.attack.options.lands is not None:
        at = _landing(shot, 1, yards, yards)
        resolution.log_gm(t("gurps.gm_lands", "The GM picks where it lands."))
    else:
        die = resolution.roll("scatter", D6, t("gurps.roll.scatter", "Scatter direction"), by=shot.shooter)
        at = _landing(shot, die, yards, yards)
        resolution.log_gm(
            t(
                "gurps.scatter",
                "Scatter: {yards} yd in direction {die}, where 1 is the attacker's facing.",
                yards=yards,
                die=die,
            )
        )
        if distance(at.hex, start.hex) < yards:
            resolution.log_gm(t("gurps.scatter_stopped", "A wall stops it short."))
    if at != start:
        seen = (shot.target.token.id,) if shot.target.token else ()
        label = t("gurps.yards", "{yards} yd", yards=distance(at.hex, start.hex))
        ends = tuple(map(resolution.scene.grid.centre, (start.hex, at.hex)))
        resolution.draw(Line(ends, arrow=True, dashed=True, tone="warning", label=label, public=True, betrays=seen))
    return at


def dodge_scatters(shot: Shot) -> bool:
    """Whether a dodge makes this shot scatter."""
    return not shot.wielded.spreads and shot.wielded.weapon.kind != "molotov"


def scatter_chances(shot: Shot) -> dict[int, float]:
    """The chance of each scatter distance in yards, for the first shot.

    0 is a hit that is not dodged. What is missing from a total of 1 is the chance of a malfunction.
    """
    guard = guard_against(shot)
    dodging = guard.choice.startswith("dodge") and dodge_scatters(shot) and not shot.stopped
    dodges = [(SuccessRoll(roll, guard.score), share) for roll, share in ROLLS] if dodging else []
    by_yards: defaultdict[int, float] = defaultdict(float)
    for fired, rolls in attack_rolls(shot, shot.need):
        for check, chance in (each for each in rolls if each[1]):
            result = fired.result(check, shot.placement)
            if not result.hits:
                by_yards[scatter_yd(shot, check.margin)] += chance
            elif result.critical or not dodges:
                by_yards[0] += chance
            else:
                for dodge, share in dodges:
                    by_yards[scatter_yd(shot, dodge.margin, dodged=True) if dodge.success else 0] += chance * share
    return by_yards


def landing_chances(shot: Shot, by_yards: dict[int, float]) -> dict[Position, float]:
    """The chance of landing in each hex, given the result of `scatter_chances`."""
    chances: defaultdict[Position, float] = defaultdict(float)
    for yards, chance in by_yards.items():
        for die in range(1, 7):
            at = _landing(shot, die, yards, max(by_yards)) if yards else arrival(shot)
            chances[at] += chance / 6
    return chances
