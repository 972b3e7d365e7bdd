"""The All-Out Defense and Do Nothing manoeuvres."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.combat.maneuvers import doing, simple_plan, take_maneuver
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.scene import Scene
from tacmap.text import t


def plan_pass(scene: Scene, action: Action) -> Plan:
    return Plan(doing(scene.token(action.actor), MANEUVERS["nothing"]), waits=False)


def do_nothing(table: Table, action: Action) -> None:
    token = take_maneuver(table, action.actor, "nothing")
    table.tell(t("gurps.does_nothing", "{who} does nothing.", who=token.ref), "heading")


def plan_defend(scene: Scene, action: Action) -> Plan:
    return simple_plan(scene.token(action.actor), MANEUVERS["defend"])


def all_out_defense(table: Table, action: Action) -> None:
    token = take_maneuver(table, action.actor, "defend")
    table.tell(t("gurps.guards", "{who} only defends.", who=token.ref), "heading")
