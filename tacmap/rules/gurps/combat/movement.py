"""What a move costs in movement points, and how far a figure can still go."""

import math
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tacmap.geometry.hexes import DIRECTIONS, Hex, turns_between
from tacmap.geometry.paths import reachable
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.walking import Route, closed_hexes, figures_by_place, is_rough_ground
from tacmap.rules.gurps.combat.holds import is_held_in_place
from tacmap.rules.gurps.combat.maneuvers import cannot, incapacity_refusals, snare_refusals
from tacmap.rules.gurps.model.body import disabled_locations
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import CONDITIONS, HELPLESS, MANEUVERS
from tacmap.scene import GROUND, Scene, Token
from tacmap.scene.edits import vehicle_name
from tacmap.scene.token import POSTURES
from tacmap.text import t

_POSTURE_COST = {"crouching": 0.5, "kneeling": 2.0, "crawling": 2.0}
_MOST_SHADED_POINTS = 20


class PathStep(NamedTuple):
    at: Hex
    facing: int
    spent: float
    """Movement points so far in this move."""
    level: str = GROUND


class Allowance(NamedTuple):
    """How much farther a figure may move in this turn."""

    points: float
    """The movement points left in this turn."""
    step_yd: int
    """The hexes that it can go whatever they cost."""


class Footing:
    """The price of entering hexes, for one mover."""

    def __init__(self, scene: Scene, mover: Token, foe: Token | None = None) -> None:
        self._scene, self._flying = scene, bool(mover.altitude) or mover.has("flying")
        self._posture = (
            float(sheet_of(mover).move_now) if mover.posture == "prone" else _POSTURE_COST.get(mover.posture, 0)
        )
        self._level, self._no_obstruction = mover.level, (mover.id, foe and foe.id)
        self._figures = figures_by_place(scene.tokens)
        self._extra: dict[tuple[Hex, str], float] = {}

    def extra(self, onto: Hex, climbs: bool, level: str = "") -> float:
        """What posture, other figures, bad footing and a climb add to a step."""
        if self._flying:
            return self._posture
        if (place := (onto, level or self._level)) not in self._extra:
            crowd = sum(not (each.vehicle or each.id in self._no_obstruction) for each in self._figures.get(place, ()))
            self._extra[place] = self._posture + crowd + is_rough_ground(self._scene, *place)
        return self._extra[place] + climbs


def _ways_to_step(facing: int, direction: int) -> list[tuple[int, int]]:
    """The (cost, new facing) of each way to enter a hex: turning to face it, or going sideways or backwards."""
    turns = turns_between(facing, direction)
    return [(max(1, turns), direction), *([(2, facing)] if turns > 1 else [])]


_TURNING = [[_ways_to_step(facing, direction) for direction in range(6)] for facing in range(6)]


def path_steps(scene: Scene, mover: Token, route: Route, foe: Token | None = None) -> tuple[PathStep, ...]:
    """The steps along a route, with the facings that cost least. On a tie the figure keeps its facing.

    `foe` is a figure being attacked, whose hex is no obstruction.
    """
    footing = Footing(scene, mover, foe)
    best: dict[int, tuple[PathStep, ...]] = {mover.facing: (PathStep(mover.hex, mover.facing, 0, mover.level),)}
    for (start, end), climbs, stairs, level in zip(
        pairwise(route.hexes), route.climbs, route.stairs, route.levels[1:], strict=True
    ):
        if start == end:
            best = {way: (*path, PathStep(end, way, path[-1].spent + stairs, level)) for way, path in best.items()}
            continue
        direction, before, best = DIRECTIONS.index((end[0] - start[0], end[1] - start[1])), best, {}
        for path in before.values():
            for price, facing in _TURNING[path[-1].facing][direction]:
                spent = path[-1].spent + price + footing.extra(end, climbs, level)
                if facing not in best or spent < best[facing][-1].spent:
                    best[facing] = (*path, PathStep(end, facing, spent, level))
    return min(best.values(), key=lambda path: (path[-1].spent, path[-1].facing != mover.facing))[1:]


def move_of(token: Token) -> int:
    """A figure's Move, on foot, on the wing or on a wall."""
    sheet = sheet_of(token)
    if token.altitude and "clinging" in sheet.traits and not token.has("flying"):
        return math.ceil(sheet.move_now / 2)
    return sheet.air_move if sheet.flies and token.has("flying") else sheet.move_now


def move_as_placed(token: Token) -> int:
    """The yards that a figure could cover on open ground, in its posture and whatever holds it."""
    move = move_of(token)
    if token.has(*HELPLESS, "stunned", "pinned", "grappled", "held_down") or token.posture == "sitting":
        return 0
    if token.posture == "prone":
        return min(1, move)
    return max(min(1, move), math.floor(move / (1 + _POSTURE_COST.get(token.posture, 0))))


def _sprint(mover: Token, move: int) -> int:
    """Move for one who ran flat out last turn. Enhanced Move adds a Move each turn, and doubles the most by level."""
    sheet = sheet_of(mover)
    level = sheet.enhanced_flight if mover.has("flying") else sheet.enhanced_move
    most = math.floor(move * 2 ** int(level) * (1.5 if level % 1 else 1))
    return min(most, sheet.state.ran_yd + move) if level else max(move + 1, math.floor(1.2 * move))


def allowance(mover: Token) -> Allowance:
    sheet = sheet_of(mover)
    state, move = sheet.state, move_of(mover)
    if (state.acted and state.rooted) or not move:
        return Allowance(0, 0)
    step_yd = max(0, sheet.step_yd - state.moved_yd)
    if not state.acted or state.maneuver == "move_and_attack":
        sprints = state.ran_yd >= move and not state.acted
        return Allowance((_sprint(mover, move) if sprints else move) - state.spent, step_yd)
    hurries = state.maneuver == "determined" or (state.maneuver == "defend" and state.guard in (None, "dodge"))
    return Allowance(half_move_yd(mover) - state.spent if hurries else 0, step_yd)


def immobility_refusals(scene: Scene, mover: Token) -> tuple[Refusal, ...]:
    """Why a figure cannot move at all."""
    refusals = (*incapacity_refusals(mover, "immobile", "pinned"), *snare_refusals(scene, mover, "leg", "foot"))
    if is_held_in_place(scene, mover):
        refusals += (cannot(mover, CONDITIONS["grappled"]),)
    lame = disabled_locations(sheet_of(mover), "leg", "foot")
    if mover.posture == "sitting":
        refusals += (cannot(mover, POSTURES["sitting"]),)
    if lame and mover.posture in ("standing", "crouching") and not mover.has("flying"):
        refusals += (Refusal(t("gurps.lame", "{who} cannot walk on a crippled leg.", who=mover.ref)),)
    if mover.vehicle:
        refusals += (
            Refusal(
                t("gurps.riding", "{who} is riding in {vehicle}.", who=mover.ref, vehicle=vehicle_name(scene, mover))
            ),
        )
    return refusals


def distance_refusals(mover: Token, path: tuple[PathStep, ...]) -> tuple[Refusal, ...]:
    left, state = allowance(mover), sheet_of(mover).state
    if len(path) <= left.step_yd or path[-1].spent <= left.points:
        return ()
    if state.acted and state.maneuver and left.points <= 0:
        why = MANEUVERS[state.maneuver]
        return (
            Refusal(
                t("gurps.no_move_left", "{maneuver} leaves {who} no such move this turn.", maneuver=why, who=mover.ref)
            ),
        )
    reason = t(
        "gurps.beyond_move",
        "That costs {cost} movement {cost:point|points}, and {who} has {left}.",
        cost=path[-1].spent,
        who=mover.ref,
        left=max(0, left.points),
    )
    return (Refusal(reason),)


def reach(scene: Scene, mover: Token) -> tuple[Hex, ...]:
    """The hexes that a figure can still move to in this turn, for shading on the map."""
    if immobility_refusals(scene, mover):
        return ()
    left, closed = allowance(mover), closed_hexes(scene, mover)
    within = partial(reachable, scene.terrain, mover.position, altitude=mover.altitude, closed=closed)
    points, yards = min(left.points, _MOST_SHADED_POINTS), min(left.step_yd, _MOST_SHADED_POINTS)
    run = within(points, extra=Footing(scene, mover).extra, facing=mover.facing, turning=_TURNING)
    step = within(yards, extra=lambda _onto, _climbs: 0)
    return tuple(at for at in run | step if at != mover.hex)


def half_move_yd(token: Token) -> int:
    return max(2, math.ceil(move_of(token) / 2))
