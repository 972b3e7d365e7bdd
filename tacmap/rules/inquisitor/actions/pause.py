"""Pausing for breath, recovering from being pinned, and doing nothing."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.combat.spending import hindrances, incapable, spent, unpaid
from tacmap.rules.inquisitor.model.injuries import helpless
from tacmap.scene import Scene, Token
from tacmap.text import t


def plan_recover(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    refusals = incapable(actor) + unpaid(actor)
    if not actor.has("pinned"):
        refusals += (Refusal(t("inq.refuse.not_pinned", "{who} is not pinned.", who=actor.ref), final=True),)
    return Plan(t("inq.title.recover", "{who} recovers", who=actor.ref), refusals, waits=False)


def recover(table: Table, action: Action) -> None:
    recover_from_pinning(table, table.token(action.actor))


def recover_from_pinning(table: Table, token: Token) -> None:
    table.put(spent(token).without_conditions("pinned"))
    table.tell(t("inq.recovers", "{who} spends an action to recover from being pinned.", who=token.ref), "heading")


def plan_pause(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    return Plan(t("inq.title.pause", "{who} pauses for breath", who=actor.ref), hindrances(actor), waits=False)


def pause(table: Table, action: Action) -> None:
    actor = table.put(spent(table.token(action.actor)))
    table.tell(t("inq.pauses", "{who} pauses for breath.", who=actor.ref), "heading")


def plan_pass(scene: Scene, action: Action) -> Plan:
    return Plan(t("inq.title.pass", "{who} waits", who=scene.token(action.actor).ref), waits=False)


def do_nothing(table: Table, action: Action) -> None:
    """A pinned figure has no say in how its next action is spent."""
    actor = table.token(action.actor)
    if actor.has("pinned") and not helpless(actor) and not unpaid(actor):
        recover_from_pinning(table, actor)
    else:
        table.tell(t("inq.waits", "{who} waits.", who=actor.ref), "heading")
