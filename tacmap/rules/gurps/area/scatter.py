"""Where a miss comes down."""

import math
from collections import defaultdict
from functools import lru_cache

from tacmap.geometry.hexes import FARTHEST, Hex, distance, neighbour
from tacmap.geometry.terrain import Terrain
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.ranged.outcomes import attack_rolls, guard_against
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import ROLLS, SuccessRoll
from tacmap.text import t


def scatter_yd(shot: Shot, margin: int, dodged: bool = False) -> int:
    """How many yards a shot scatters, given the margin of the miss or of the dodge."""
    target = shot.target.token
    squared = (target and target.has("flying", "underwater")) or (shot.wielded.weapon.indirect and shot.out_of_sight)
    if squared and not dodged:
        return max(1, margin) ** 2
    distance_yd = shot.attack.action.range_yd or shot.target.ground_yd(shot.shooter)
    return max(1, min(margin, math.ceil(distance_yd / 2)))


@lru_cache(maxsize=1024)
def _free_run_yd(terrain: Terrain, start: Hex, direction: int, yards: int) -> int:
    """How far a thing gets before a high wall or a cliff."""
    near, far = (
        (*terrain.grid.centre(at), terrain.ground.at(at)) for at in (start, neighbour(start, direction, yards))
    )
    impacts = trace_flight(terrain, near, far, "lobbed")
    return max(0, math.ceil(impacts[0].share * yards - 1e-6) - 1) if impacts else yards


def _landing(shot: Shot, die: int, yards: int, farthest_yd: int) -> Hex:
    direction, at = (shot.shooter.facing + die - 1) % 6, shot.target.at
    free_yd = yards if shot.wielded.weapon.cone else _free_run_yd(shot.attack.scene.terrain, at, direction, farthest_yd)
    q, r = neighbour(at, direction, min(yards, free_yd))
    return max(-FARTHEST, min(q, FARTHEST)), max(-FARTHEST, min(r, FARTHEST))


def scatter(resolution: Resolution, shot: Shot, yards: int) -> Hex:
    """Rolls a miss's direction, unless the GM has picked a hex, and returns where it lands. Logs and draws it."""
    if (at := shot.attack.options.lands) is not None:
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
        if distance(at, shot.target.at) < yards:
            resolution.log_gm(t("gurps.scatter_stopped", "A wall stops it short."))
    if at != shot.target.at:
        seen = (shot.target.token.id,) if shot.target.token else ()
        label = t("gurps.yards", "{yards} yd", yards=distance(at, shot.target.at))
        ends = (shot.target.point, resolution.scene.grid.centre(at))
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
    dodging = guard.choice.startswith("dodge") and dodge_scatters(shot)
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


def landing_chances(shot: Shot, by_yards: dict[int, float]) -> dict[Hex, float]:
    """The chance of landing in each hex, given the result of `scatter_chances`."""
    chances: defaultdict[Hex, float] = defaultdict(float)
    for yards, chance in by_yards.items():
        for die in range(1, 7):
            at = (shot.attack.options.lands or _landing(shot, die, yards, max(by_yards))) if yards else shot.target.at
            chances[at] += chance / 6
    return chances
