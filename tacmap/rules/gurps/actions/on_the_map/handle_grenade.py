"""Picking up a live grenade, falling on it, and the GM's moving it."""

from itertools import pairwise
from typing import Annotated

from tacmap.geometry.hexes import distance, line
from tacmap.geometry.paths import CLIMBABLE_YD, climb_yd
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.space import comes_down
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


def is_at_hand(scene: Scene, token: Token, grenade: Grenade) -> bool:
    """Whether a grenade lies next to a figure, on its level and with no wall between them."""
    if grenade.level != token.level or distance(token.hex, grenade.at) > 1 + token.radius:
        return False
    steps = pairwise(line(token.hex, grenade.at))
    return all(climb_yd(scene.terrain, *step, token.altitude, token.level) <= CLIMBABLE_YD for step in steps)


def nearest_grenades(scene: Scene, token: Token) -> list[Grenade]:
    """The lying grenades: those at hand, and then the rest by distance."""
    lying = grenades_on_the_ground(scene)
    return sorted(lying, key=lambda each: (not is_at_hand(scene, token, each), distance(each.at, token.hex)))


def _chosen(scene: Scene, action: Action) -> Grenade:
    """The grenade on the ground that `GrenadeOptions.grenade` picks, counting from the nearest."""
    nearest_first = nearest_grenades(scene, scene.token(action.actor))
    options: GrenadeOptions = action.options
    if options.grenade >= len(nearest_first):
        raise Refused(t("gurps.no_grenade", "No such grenade is lying on the map."))
    return nearest_first[options.grenade]


def _out_of_reach(scene: Scene, token: Token, grenade: Grenade) -> tuple[Refusal, ...]:
    reason = t("gurps.grenade_far", "The grenade is not next to {who}.", who=token.ref)
    return () if is_at_hand(scene, token, grenade) else (Refusal(reason),)


def check_pick_up(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    refusals = [*_out_of_reach(scene, token, _chosen(scene, action)), *snare_refusals(scene, token, "arm", "hand")]
    if token.posture in ("standing", "crouching") and location_of_kind(sheet_of(token), "leg"):
        refusals.append(Refusal(t("gurps.kneel_first", "{who} must kneel first.", who=token.ref)))
    return simple_verdict(token, PICK_UP, *refusals)


def pick_up(resolution: Resolution, action: Action) -> None:
    grenade, token = _chosen(resolution.scene, action), take_maneuver(resolution, action.actor, "ready")
    resolution.swap_effect(grenade, replace(grenade, holder=token.id, weapon_id=NO_ID, smothered_by=None))
    resolution.log_public(t("gurps.picks_up", "{who} picks up the grenade.", who=token.ref), "heading")


def check_smother(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    refusals = (*incapacity_refusals(token, "immobile", "pinned"), *_out_of_reach(scene, token, _chosen(scene, action)))
    return Verdict(action_title(token, SMOTHER), refusals)


def smother(resolution: Resolution, action: Action) -> None:
    """Drops the actor prone on a live grenade, to shield others from the blast."""
    grenade, token = _chosen(resolution.scene, action), take_maneuver(resolution, action.actor, "posture", rooted=True)
    resolution.put(replace(token.dropped_prone(), hex=grenade.at))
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
    at = comes_down(resolution.scene, action.positions[0]).position
    resolution.swap_effect(grenade, replace(grenade.moved_to(at), smothered_by=None))
    resolution.log_gm(t("gurps.shifted", "The GM moves {weapon}.", weapon=grenade.weapon.name), "heading")
