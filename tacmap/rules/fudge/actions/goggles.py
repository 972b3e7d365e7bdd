"""Putting night vision goggles on and taking them off."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields
from tacmap.scene import Scene
from tacmap.text import t


def check_goggles(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    if not sheet_of(actor).goggles:
        raise Refused(t("fudge.refuse.no_goggles", "{who} has no goggles.", who=actor.ref))
    return Verdict(t("fudge.title.goggles", "{who}: goggles", who=actor.ref), waits=False)


def switch_goggles(resolution: Resolution, action: Action) -> None:
    actor = resolution.token(action.actor)
    if sheet_of(actor).goggles_on:
        resolution.log_public(t("fudge.goggles_off", "{who} takes off goggles.", who=actor.ref), "heading")
    else:
        resolution.log_public(t("fudge.goggles_on", "{who} puts on goggles.", who=actor.ref), "heading")
    resolution.put(with_fields(actor, goggles_on=not sheet_of(actor).goggles_on))
