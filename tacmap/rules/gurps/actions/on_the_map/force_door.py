"""The `force_door` action: a shoulder or a crowbar against a locked door."""

import math
from collections.abc import Iterator

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal, Verdict
from tacmap.rules.api.protocol import Offer
from tacmap.rules.common.cover import nearest_point, public_label
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.melee.smash import cover_struck, cover_verdict, go_at_cover
from tacmap.rules.gurps.actions.rolls.check import with_roll
from tacmap.rules.gurps.combat.maneuvers import action_title, incapacity_refusals
from tacmap.rules.gurps.melee.options import StrikeOptions
from tacmap.rules.gurps.model.melee_modes import KICK, melee_in_hand, skill_level
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import LEAST_SKILL, ST, itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

FORCE = t("gurps.force_door", "Force the door")
_REACH_YD = 1
_OFFERED_WITHIN_YD = 3


def forcing_lines(scene: Scene, action: Action) -> tuple[Modifier, ...]:
    """ST, or Forced Entry if that is better, less the door's DR."""
    actor, door = scene.token(action.actor), cover_struck(scene, action)
    sheet = sheet_of(actor)
    ways = (
        (sheet.st_now + sheet.lifting_st, ST),
        (skill_level(sheet, "forced entry") or 0, t("gurps.forced_entry", "Forced Entry")),
    )
    level, name = max(ways, key=lambda each: each[0])
    sturdy = Modifier("door", -round(door.protection_in("gurps")), t("gurps.mod.door", "The door's DR"))
    return with_gm_modifiers((*itemised_score(level, name), sturdy), action, actor)


def check_force_door(scene: Scene, action: Action) -> Verdict:
    actor, door = scene.token(action.actor), cover_struck(scene, action)
    if not (door.door and door.standing):
        raise Refused(t("gurps.no_shut_door", "Pick a door that is shut."))
    refusals = incapacity_refusals(actor, "grappled", "held_down", "entangled", "pinned")
    if (need := total(forcing_lines(scene, action))) < LEAST_SKILL:
        refusals += (Refusal(t("gurps.hopeless", "Effective skill is {need}; a roll needs at least 3.", need=need)),)
    return cover_verdict(scene, action, _REACH_YD, action_title(actor, FORCE), *refusals)


def describe_force_door(scene: Scene, action: Action, plan: Plan) -> Plan:
    return replace(with_roll(plan, forcing_lines(scene, action)), takes_weapon=False)


def force_door(resolution: Resolution, action: Action) -> None:
    """Rolls to burst a door open, which breaks its lock. The players are not told that a secret door is one."""
    door, lines = cover_struck(resolution.scene, action), forcing_lines(resolution.scene, action)
    log, who = resolution.log_public if public_label(door) else resolution.log_gm, resolution.token(action.actor).ref
    log(t("gurps.forces_door", "{who} tries to force a door.", who=who), "heading")
    if (actor := go_at_cover(resolution, action, _REACH_YD)) is None:
        return
    if roll_against(resolution, "force", FORCE, actor, lines).success:
        door = resolution.scene.find_cover(door.id) or door
        resolution.scene = resolution.scene.with_cover(replace(door, open=True, locked=False))
        log(t("gurps.door_gives", "The door bursts open."), "result")
    else:
        log(t("gurps.door_holds", "The door holds."), "result")


def door_offers(scene: Scene, token: Token) -> Iterator[Offer]:
    """Yields the buttons to force or to strike the nearest locked door, if one is close."""
    here = scene.grid.centre(token.hex)
    near = (scene.find_cover(each.id) for each in scene.terrain.near(here, _OFFERED_WITHIN_YD, token.level))
    locked = [each for each in near if each and each.door and each.locked and each.standing]
    if door := min(locked, key=lambda each: math.dist(here, nearest_point(each, here)), default=None):
        held, action = melee_in_hand(sheet_of(token)), Action(token.id, "force_door", cover=door.id, turn_to_face=True)
        armed = held and not held.weapon.unarmed and held.trouble is None
        yield Offer(action, FORCE)
        yield Offer(
            replace(action, kind="smash", options=StrikeOptions(), weapon=held.id if held and armed else KICK),
            t("gurps.offer.strike_door", "Strike the door") if armed else t("gurps.offer.kick_door", "Kick the door"),
        )
