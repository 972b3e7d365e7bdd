"""The All-Out Defense and Do Nothing manoeuvres."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.maneuvers import action_title, incapacity_refusals, simple_verdict, take_maneuver
from tacmap.rules.gurps.combat.movement import half_move_yd
from tacmap.rules.gurps.model.sheet import state_of, with_state
from tacmap.rules.gurps.model.state import MANEUVERS, Guard
from tacmap.scene import Scene
from tacmap.schema import Record, replace
from tacmap.text import t


class DefendOptions(Record, frozen=True):
    guard: Guard | None = None
    """The defence that gets +2, or `double`. With none, whichever is used gets it."""


def check_pass(scene: Scene, action: Action) -> Verdict:
    return Verdict(action_title(scene.token(action.actor), MANEUVERS["nothing"]), waits=False)


def do_nothing(resolution: Resolution, action: Action) -> None:
    token = take_maneuver(resolution, action.actor, "nothing")
    resolution.log_public(t("gurps.does_nothing", "{who} does nothing.", who=token.ref), "heading")


def check_defend(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    verdict = simple_verdict(token, MANEUVERS["defend"])
    if action.options.guard == "dodge" and state_of(token).spent <= half_move_yd(token):
        return replace(verdict, refusals=incapacity_refusals(token))
    return verdict


def all_out_defense(resolution: Resolution, action: Action) -> None:
    token = resolution.put(with_state(take_maneuver(resolution, action.actor, "defend"), guard=action.options.guard))
    resolution.log_public(t("gurps.guards", "{who} only defends.", who=token.ref), "heading")
