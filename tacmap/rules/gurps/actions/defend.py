"""The All-Out Defense and Do Nothing manoeuvres."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.maneuvers import action_title, simple_verdict, take_maneuver
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.scene import Scene
from tacmap.text import t


def check_pass(scene: Scene, action: Action) -> Verdict:
    return Verdict(action_title(scene.token(action.actor), MANEUVERS["nothing"]), waits=False)


def do_nothing(resolution: Resolution, action: Action) -> None:
    token = take_maneuver(resolution, action.actor, "nothing")
    resolution.log_public(t("gurps.does_nothing", "{who} does nothing.", who=token.ref), "heading")


def check_defend(scene: Scene, action: Action) -> Verdict:
    return simple_verdict(scene.token(action.actor), MANEUVERS["defend"])


def all_out_defense(resolution: Resolution, action: Action) -> None:
    token = take_maneuver(resolution, action.actor, "defend")
    resolution.log_public(t("gurps.guards", "{who} only defends.", who=token.ref), "heading")
