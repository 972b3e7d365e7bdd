"""Pausing for breath, recovering from being pinned, and doing nothing."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.spending import action_refusals, cost_refusals, incapacity_refusals, spend_actions
from tacmap.rules.inquisitor.model.injuries import helpless
from tacmap.scene import Scene, Token
from tacmap.text import t


def check_recover(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    refusals = incapacity_refusals(actor) + cost_refusals(actor)
    if not actor.has("pinned"):
        refusals += (Refusal(t("inq.refuse.not_pinned", "{who} is not pinned.", who=actor.ref), final=True),)
    return Verdict(t("inq.title.recover", "{who} recovers", who=actor.ref), refusals, waits=False)


def recover(resolution: Resolution, action: Action) -> None:
    recover_from_pinning(resolution, resolution.token(action.actor))


def recover_from_pinning(resolution: Resolution, token: Token) -> None:
    resolution.put(spend_actions(token).without_conditions("pinned"))
    resolution.log_public(
        t("inq.recovers", "{who} spends an action to recover from being pinned.", who=token.ref), "heading"
    )


def check_pause(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    return Verdict(t("inq.title.pause", "{who} pauses for breath", who=actor.ref), action_refusals(actor), waits=False)


def pause(resolution: Resolution, action: Action) -> None:
    actor = resolution.put(spend_actions(resolution.token(action.actor)))
    resolution.log_public(t("inq.pauses", "{who} pauses for breath.", who=actor.ref), "heading")


def check_pass(scene: Scene, action: Action) -> Verdict:
    return Verdict(t("inq.title.pass", "{who} waits", who=scene.token(action.actor).ref), waits=False)


def do_nothing(resolution: Resolution, action: Action) -> None:
    """Resolves the `pass` action. A pinned figure that can act must spend the action on recovering."""
    actor = resolution.token(action.actor)
    if actor.has("pinned") and not helpless(actor) and not cost_refusals(actor):
        recover_from_pinning(resolution, actor)
    else:
        resolution.log_public(t("inq.waits", "{who} waits.", who=actor.ref), "heading")
