"""Beating out the flames on oneself or a neighbour."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.inquisitor.combat.engagement import walled_off
from tacmap.rules.inquisitor.combat.spending import action_refusals, spend_actions
from tacmap.rules.inquisitor.harm.burning import BEATEN_OUT, put_out_fire
from tacmap.rules.inquisitor.model.sheet import Fire, sheet_of
from tacmap.rules.inquisitor.rolls import flat_chance, passes
from tacmap.scene import Scene, Token
from tacmap.text import t


def fire_fought(scene: Scene, action: Action) -> tuple[Token, Fire | None]:
    victim = scene.token(action.targets[0] if action.targets else action.actor)
    fires = sheet_of(victim).fires
    return victim, next((fire for fire in fires if fire.location == action.options.location), next(iter(fires), None))


def check_extinguish(scene: Scene, action: Action) -> Verdict:
    actor, (victim, fire) = scene.token(action.actor), fire_fought(scene, action)
    if fire is None:
        raise Refused(t("inq.refuse.no_fire", "{whom} is not on fire.", whom=victim.ref))
    refusals = action_refusals(actor, fights_fire=True)
    if range_between(actor, victim) > 1 or walled_off(scene, actor, victim):
        refusals += (Refusal(t("inq.refuse.far_fire", "A helper must be within 1 yd.")),)
    return Verdict(t("inq.title.extinguish", "Beat out the fire on {whom}", whom=victim.ref), refusals)


def extinguish(resolution: Resolution, action: Action) -> None:
    actor = resolution.put(spend_actions(resolution.token(action.actor)))
    victim, fire = fire_fought(resolution.scene, action)
    resolution.log_public(t("inq.beats", "{who} beats at the flames.", who=actor.ref), "heading")
    label = t("inq.roll.extinguish", "Beating out a fire")
    if fire and passes(resolution, "extinguish", label, actor, flat_chance(BEATEN_OUT)):
        put_out_fire(resolution, victim, fire)
    else:
        resolution.log_public(t("inq.still_burns", "{whom} is still burning.", whom=victim.ref))
