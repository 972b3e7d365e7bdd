"""The `cling` action: up or down a wall, for a figure with Clinging."""

import math
from typing import Annotated

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal, Verdict
from tacmap.rules.api.protocol import Offer
from tacmap.rules.common.figures import figure_of
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.maneuvers import action_title, second_action_warnings, take_maneuver
from tacmap.rules.gurps.combat.movement import immobility_refusals
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import OUT
from tacmap.scene import Scene, Token
from tacmap.schema import Control, Field, Record, replace
from tacmap.text import t

_CLIMB = t("gurps.cling", "Walk up or down a wall")
_AT_HAND_YD = 1.2


class ClingOptions(Record, frozen=True):
    yards: Annotated[int | None, Field(low=0, high=100_000)] = None
    """The height to end at. None is as high as it can get or, if it can get no higher, as low."""


def _wall_yd(scene: Scene, token: Token) -> int:
    """The height of the tallest piece of cover that is next to a figure."""
    near = scene.terrain.near(figure_of(scene, token).at, token.radius + _AT_HAND_YD, token.level)
    return math.floor(max((each.climb_yd for each in near), default=0))


def _pace_yd(token: Token) -> int:
    return math.ceil(sheet_of(token).move_now / 2)


def _goal_yd(scene: Scene, action: Action) -> int:
    token = scene.token(action.actor)
    here, asked = round(token.altitude), action.options.yards
    highest = min(_wall_yd(scene, token), here + _pace_yd(token))
    return int(asked) if asked is not None else highest if highest > here else max(0, here - _pace_yd(token))


def check_cling(scene: Scene, action: Action) -> Verdict:
    token, goal, reasons = scene.token(action.actor), _goal_yd(scene, action), []
    if "clinging" not in sheet_of(token).traits:
        reasons.append(t("gurps.cling.unable", "{who} cannot cling to walls.", who=token.ref))
    if goal >= token.altitude and max(1, goal) > _wall_yd(scene, token):
        reasons.append(t("gurps.cling.no_wall", "No wall that high is next to {who}.", who=token.ref))
    if abs(goal - token.altitude) > _pace_yd(token):
        reasons.append(t("gurps.melee.over_half", "{maneuver} allows only half of Move.", maneuver=_CLIMB))
    refusals = (*immobility_refusals(scene, token), *map(Refusal, reasons))
    return Verdict(action_title(token, _CLIMB), refusals, warnings=second_action_warnings(token))


def cling(resolution: Resolution, action: Action) -> None:
    goal = _goal_yd(resolution.scene, action)
    token = resolution.put(replace(take_maneuver(resolution, action.actor, "move"), altitude=float(goal)))
    text = t("gurps.clings", "{who} walks the wall, to a height of {yards} yd.", who=token.ref, yards=goal)
    resolution.log_public(text, "heading")


def describe_cling(scene: Scene, action: Action, plan: Plan) -> Plan:
    height = Control("yards", t("gurps.fall.yards", "Yards"), "number", _goal_yd(scene, action), low=0, high=100_000)
    return replace(plan, controls=(height,))


def cling_offers(scene: Scene, token: Token) -> list[Offer]:
    able = "clinging" in sheet_of(token).traits and not token.has(*OUT, "flying")
    at_a_wall = able and (token.altitude or _wall_yd(scene, token) > 1)
    return [Offer(Action(token.id, "cling", ClingOptions()), _CLIMB)] if at_a_wall else []
