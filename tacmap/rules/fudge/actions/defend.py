"""Evading, ducking and doing nothing."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.engine.resolution import Table
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.model.effects import watch_of, without_watch
from tacmap.rules.fudge.model.sheet import Manoeuvre, changed, having
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def plan_evade(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    stops = tuple(refusals.rooted(actor))
    title = t("fudge.title.evade", "{who} evades", who=actor.ref)
    return Plan(title, stops, waits=bool(stops), warnings=refusals.busy(actor, moving_counts=False))


def evade(table: Table, action: Action) -> None:
    actor = table.token(action.actor)
    table.tell(t("fudge.evades", "{who} weaves about to be harder to hit.", who=actor.ref), "heading")
    _declare(table, actor, "evading")


def plan_duck(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    stops = list(refusals.fallen(actor))
    if watch_of(scene, actor):
        stops.append(Refusal(t("fudge.refuse.watching", "{who} cannot duck while covering an area.", who=actor.ref)))
    title = t("fudge.title.duck", "{who} ducks", who=actor.ref)
    return Plan(title, tuple(stops), waits=bool(stops), warnings=refusals.busy(actor, moving_counts=False))


def duck(table: Table, action: Action) -> None:
    actor = table.token(action.actor)
    table.tell(t("fudge.ducks", "{who} ducks.", who=actor.ref), "heading")
    _declare(table, replace(actor, firing=False), "ducking")


def _declare(table: Table, actor: Token, manoeuvre: Manoeuvre) -> None:
    actor = actor.without_conditions("evading", "ducking").with_conditions(manoeuvre)
    table.put(having(changed(actor, aim=None), declared=manoeuvre))
    table.scene = without_watch(table.scene, actor)


def plan_pass(scene: Scene, action: Action) -> Plan:
    return Plan(t("fudge.title.pass", "{who} does nothing", who=scene.token(action.actor).ref), waits=False)


def do_nothing(table: Table, action: Action) -> None:
    table.tell(t("fudge.passes", "{who} does nothing.", who=table.token(action.actor).ref), "heading")
