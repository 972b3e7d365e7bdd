"""Picking up a live grenade, falling on it, and the GM's moving it."""

from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.engine.resolution import Refused, Table
from tacmap.rules.gurps.area.grenades import lying
from tacmap.rules.gurps.combat.maneuvers import bound, doing, simple_plan, take_maneuver, unable
from tacmap.rules.gurps.model.body import of_kind
from tacmap.rules.gurps.model.effects import Grenade
from tacmap.rules.gurps.model.options import options_of
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

PICK_UP = t("gurps.pick_up", "Pick up grenade")
SMOTHER = t("gurps.smother", "Fall on grenade")
SHIFT = t("gurps.shift", "Move grenade")


def _chosen(scene: Scene, action: Action) -> Grenade:
    """The one that the options number, counting from the nearest."""
    at = scene.token(action.actor).hex
    nearest_first = sorted(lying(scene), key=lambda each: distance(each.at, at))
    if options_of(action).grenade >= len(nearest_first):
        raise Refused(t("gurps.no_grenade", "No such grenade is lying on the map."))
    return nearest_first[options_of(action).grenade]


def _out_of_reach(token: Token, grenade: Grenade) -> tuple[Refusal, ...]:
    reason = t("gurps.grenade_far", "The grenade is not next to {who}.", who=token.ref)
    return (Refusal(reason),) * (distance(token.hex, grenade.at) > 1 + token.radius)


def plan_pick_up(scene: Scene, action: Action) -> Plan:
    token = scene.token(action.actor)
    refusals = [*_out_of_reach(token, _chosen(scene, action)), *bound(scene, token, "arm", "hand")]
    if token.posture in ("standing", "crouching") and of_kind(sheet_of(token), "leg"):
        refusals.append(Refusal(t("gurps.kneel_first", "{who} must kneel first.", who=token.ref)))
    return simple_plan(token, PICK_UP, *refusals)


def pick_up(table: Table, action: Action) -> None:
    grenade, token = _chosen(table.scene, action), take_maneuver(table, action.actor, "ready")
    table.swap_effect(grenade, replace(grenade, holder=token.id, slot=None, smothered_by=None))
    table.tell(t("gurps.picks_up", "{who} picks up the grenade.", who=token.ref), "heading")


def plan_smother(scene: Scene, action: Action) -> Plan:
    token = scene.token(action.actor)
    refusals = (*unable(token, "immobile", "pinned"), *_out_of_reach(token, _chosen(scene, action)))
    return Plan(doing(token, SMOTHER), refusals)


def smother(table: Table, action: Action) -> None:
    grenade, token = _chosen(table.scene, action), take_maneuver(table, action.actor, "posture", rooted=True)
    table.put(replace(token, hex=grenade.at, posture="prone"))
    table.swap_effect(grenade, replace(grenade, smothered_by=token.id))
    table.tell(t("gurps.smothers", "{who} falls on the grenade.", who=token.ref), "heading")


def plan_shift(scene: Scene, action: Action) -> Plan:
    _chosen(scene, action)
    if not action.hexes:
        raise Refused(t("gurps.no_hex", "Pick a hex."))
    return Plan(SHIFT, waits=False)


def shift(table: Table, action: Action) -> None:
    grenade = _chosen(table.scene, action)
    table.swap_effect(grenade, replace(grenade, at=action.hexes[0], smothered_by=None))
    table.say(t("gurps.shifted", "The GM moves {weapon}.", weapon=grenade.weapon.name), "heading")
