"""Evading, ducking and doing nothing."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.model.effects import watch_of, without_watch
from tacmap.rules.fudge.model.sheet import Manoeuvre, with_fields, with_round
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def check_evade(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    stops = tuple(refusals.rooted(actor))
    title = t("fudge.title.evade", "{who} evades", who=actor.ref)
    return Verdict(title, stops, waits=bool(stops), warnings=refusals.busy(actor, moving_counts=False))


def evade(resolution: Resolution, action: Action) -> None:
    actor = resolution.token(action.actor)
    resolution.log_public(t("fudge.evades", "{who} weaves about to be harder to hit.", who=actor.ref), "heading")
    _declare(resolution, actor, "evading")


def check_duck(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    stops = list(refusals.fallen(actor))
    if watch_of(scene, actor):
        stops.append(Refusal(t("fudge.refuse.watching", "{who} cannot duck while covering an area.", who=actor.ref)))
    title = t("fudge.title.duck", "{who} ducks", who=actor.ref)
    return Verdict(title, tuple(stops), waits=bool(stops), warnings=refusals.busy(actor, moving_counts=False))


def duck(resolution: Resolution, action: Action) -> None:
    actor = resolution.token(action.actor)
    resolution.log_public(t("fudge.ducks", "{who} ducks.", who=actor.ref), "heading")
    _declare(resolution, replace(actor, firing=False), "ducking")


def _declare(resolution: Resolution, actor: Token, manoeuvre: Manoeuvre) -> None:
    actor = actor.without_conditions("evading", "ducking").with_conditions(manoeuvre)
    resolution.put(with_round(with_fields(actor, aim=None), declared=manoeuvre))
    resolution.scene = without_watch(resolution.scene, actor)


def check_pass(scene: Scene, action: Action) -> Verdict:
    return Verdict(t("fudge.title.pass", "{who} does nothing", who=scene.token(action.actor).ref), waits=False)


def do_nothing(resolution: Resolution, action: Action) -> None:
    resolution.log_public(t("fudge.passes", "{who} does nothing.", who=resolution.token(action.actor).ref), "heading")
