"""Picking up a live grenade, falling on it, and the GM's moving it."""

from typing import Annotated

from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.weapons import NO_ID
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.area.grenades import grenades_on_the_ground
from tacmap.rules.gurps.combat.maneuvers import (
    action_title,
    incapacity_refusals,
    simple_verdict,
    snare_refusals,
    take_maneuver,
)
from tacmap.rules.gurps.model.body import location_of_kind
from tacmap.rules.gurps.model.effects import Grenade
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.scene import Scene, Token
from tacmap.schema import Field, Record, replace
from tacmap.text import t

PICK_UP = t("gurps.pick_up", "Pick up grenade")
SMOTHER = t("gurps.smother", "Fall on grenade")
SHIFT = t("gurps.shift", "Move grenade")


class GrenadeOptions(Record, frozen=True):
    grenade: Annotated[int, Field(low=0)] = 0
    """Which of the lying grenades, counted from 0 for the nearest."""


def _chosen(scene: Scene, action: Action) -> Grenade:
    """The grenade on the ground that `GrenadeOptions.grenade` picks, counting from the nearest."""
    at = scene.token(action.actor).hex
    nearest_first = sorted(grenades_on_the_ground(scene), key=lambda each: distance(each.at, at))
    options: GrenadeOptions = action.options
    if options.grenade >= len(nearest_first):
        raise Refused(t("gurps.no_grenade", "No such grenade is lying on the map."))
    return nearest_first[options.grenade]


def _out_of_reach(token: Token, grenade: Grenade) -> tuple[Refusal, ...]:
    reason = t("gurps.grenade_far", "The grenade is not next to {who}.", who=token.ref)
    return (Refusal(reason),) if distance(token.hex, grenade.at) > 1 + token.radius else ()


def check_pick_up(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    refusals = [*_out_of_reach(token, _chosen(scene, action)), *snare_refusals(scene, token, "arm", "hand")]
    if token.posture in ("standing", "crouching") and location_of_kind(sheet_of(token), "leg"):
        refusals.append(Refusal(t("gurps.kneel_first", "{who} must kneel first.", who=token.ref)))
    return simple_verdict(token, PICK_UP, *refusals)


def pick_up(resolution: Resolution, action: Action) -> None:
    grenade, token = _chosen(resolution.scene, action), take_maneuver(resolution, action.actor, "ready")
    resolution.swap_effect(grenade, replace(grenade, holder=token.id, weapon_id=NO_ID, smothered_by=None))
    resolution.log_public(t("gurps.picks_up", "{who} picks up the grenade.", who=token.ref), "heading")


def check_smother(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    refusals = (*incapacity_refusals(token, "immobile", "pinned"), *_out_of_reach(token, _chosen(scene, action)))
    return Verdict(action_title(token, SMOTHER), refusals)


def smother(resolution: Resolution, action: Action) -> None:
    """Drops the actor prone on a live grenade, to shield others from the blast."""
    grenade, token = _chosen(resolution.scene, action), take_maneuver(resolution, action.actor, "posture", rooted=True)
    resolution.put(replace(token, hex=grenade.at, posture="prone"))
    resolution.swap_effect(grenade, replace(grenade, smothered_by=token.id))
    resolution.log_public(t("gurps.smothers", "{who} falls on the grenade.", who=token.ref), "heading")


def check_shift(scene: Scene, action: Action) -> Verdict:
    _chosen(scene, action)
    if not action.hexes:
        raise Refused(t("gurps.no_hex", "Pick a hex."))
    return Verdict(SHIFT, waits=False)


def shift(resolution: Resolution, action: Action) -> None:
    """Moves a grenade on the ground to another hex. A GM's action."""
    grenade = _chosen(resolution.scene, action)
    resolution.swap_effect(grenade, replace(grenade, at=action.hexes[0], smothered_by=None))
    resolution.log_gm(t("gurps.shifted", "The GM moves {weapon}.", weapon=grenade.weapon.name), "heading")
