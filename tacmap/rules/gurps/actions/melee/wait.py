"""The Wait of a melee fighter, who strikes the first foe to come into reach."""

import dataclasses

from tacmap.geometry.hexes import distance, facing_towards
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.maneuvers import cannot, simple_verdict, take_maneuver
from tacmap.rules.gurps.combat.movement import immobility_refusals
from tacmap.rules.gurps.melee.approach import Way, evasion_refusals, way_into_reach
from tacmap.rules.gurps.melee.blows import weapon_refusals
from tacmap.rules.gurps.melee.feints import roll_feint
from tacmap.rules.gurps.melee.log import announce
from tacmap.rules.gurps.melee.options import MELEE_MANEUVERS, MeleeManeuver, StrikeOptions
from tacmap.rules.gurps.melee.refusals import blow_refusals
from tacmap.rules.gurps.melee.resolve import make_attack
from tacmap.rules.gurps.melee.setup import Strike, at_an_open_location, in_front_wedge, mode_for
from tacmap.rules.gurps.model.melee_modes import Mode, mode_with_id
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, MANEUVERS
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Record, replace
from tacmap.text import t

MELEE_WAIT = t("gurps.melee_wait", "Wait to strike")
_WAYS: dict[str, MeleeManeuver] = {"fire": "attack", "determined": "determined", "strong": "strong", "double": "double"}
_CHOICES = (
    *(Choice(key, MELEE_MANEUVERS[maneuver]) for key, maneuver in _WAYS.items()),
    Choice("feint", MANEUVERS["feint"]),
    Choice("hold", t("gurps.choice.keep_waiting", "Keep waiting")),
)


class WaitOptions(Record, frozen=True):
    step: bool = False
    """Whether to strike as soon as a step brings the foe into reach."""


def check_melee_wait(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    held = [cannot(token, CONDITIONS["grappled"])] if token.has("grappled") else []
    if action.options.step and state_of(token).moved_yd:
        held.append(Refusal(t("gurps.wait.stepped", "{who} has already used the step.", who=token.ref)))
    return simple_verdict(token, MELEE_WAIT, *weapon_refusals(scene, token, mode_for(token, action)), *held)


def melee_wait(resolution: Resolution, action: Action) -> None:
    token = take_maneuver(resolution, action.actor, "wait", rooted=True)
    token = with_state(token, poised_at_the_table=action.turn_to_face)
    resolution.put(with_state(token, poised=mode_for(token, action).id, poised_to_step=action.options.step))
    resolution.log_public(t("gurps.waits", "{who} waits.", who=token.ref), "heading")
    text = t("gurps.will_strike", "{who} will strike the first foe to come into reach.", who=token.ref)
    resolution.log_gm(text, "result")


def poised_figures(scene: Scene) -> list[Token]:
    return [each for each in scene.tokens if state_of(each).poised is not None]


def _step_into_reach(scene: Scene, waiter: Token, mover: Token, mode: Mode) -> Way:
    """The step with which a waiting figure can reach a mover, if he has kept one."""
    step_yd = sheet_of(waiter).step_yd
    near = waiter.level == mover.level and 0 < range_between(waiter, mover) - mode.longest <= step_yd
    if not (state_of(waiter).poised_to_step and near) or immobility_refusals(scene, waiter):
        return (), ()
    path, refusals = way_into_reach(scene.with_token(mover), waiter, mover, mode)
    barred = refusals or (path and any(evasion_refusals(scene, waiter, path[0].at)))
    return ((), ()) if barred or len(path) > step_yd else (path, ())


def would_spring(scene: Scene, waiter: Token, mover: Token) -> Strike | None:
    """The blow that a waiting figure could strike at a mover where he now is, if there is one."""
    mode = mode_with_id(sheet_of(waiter), state_of(waiter).poised)
    if mode is None or mover.side == waiter.side:
        return None
    way: Way = ((), ())
    if range_between(waiter, mover) not in mode.reaches_now:
        if not (way := _step_into_reach(scene, waiter, mover, mode))[0]:
            return None
        if not in_front_wedge(waiter, mover.hex):
            return None
        last = way[0][-1]
        facing = facing_towards(last.at, mover.hex, last.facing)
        came_from = waiter.hex if last.at == mover.hex else None
        waiter = with_state(replace(waiter, hex=last.at, facing=facing), came_from=came_from, moved_yd=len(way[0]))
        scene = scene.with_token(waiter)
    start = state_of(mover).began_at or mover.hex
    rush = distance(start, waiter.hex) - distance(mover.hex, waiter.hex) if mode.thrusts else 0
    action = Action(waiter.id, "strike", StrikeOptions(), mode.id, (mover.id,))
    strike = Strike(scene, action, waiter, mover, mode, way=way, stop_thrust=max(0, rush) // 2, waited=True)
    return None if strike.wild or blow_refusals(strike) else at_an_open_location(strike)


def spring_waiting_blows(resolution: Resolution, mover_id: int) -> None:
    """Resolves the blows of those who were waiting for a figure that has just stepped."""
    for waiter in poised_figures(resolution.scene):
        if not (strike := would_spring(resolution.scene, resolution.token(waiter.id), resolution.token(mover_id))):
            continue
        label = t("gurps.ask.strike", "Does {who} strike at {whom}?", who=waiter.ref, whom=strike.target.ref)
        default = "fire" if strike.target.opposes(waiter) else "hold"
        if (way := resolution.choose("opportunity", _CHOICES, label, by=waiter, default=default)) == "hold":
            continue
        action = replace(strike.action, kind="feint") if way == "feint" else strike.action
        strike = dataclasses.replace(strike, action=action, maneuver=_WAYS.get(way, "attack"))
        maneuver = "feint" if way == "feint" else "determined" if strike.all_out else "attack"
        resolution.put(with_state(strike.attacker, poised=None, maneuver=maneuver))
        announce(resolution, strike)
        if strike.path:
            resolution.log_public(t("gurps.steps_in", "{who} steps in.", who=waiter.ref))
        if way == "feint":
            roll_feint(resolution, strike)
        else:
            if strike.stop_thrust:
                resolution.log_gm(t("gurps.stop_thrust", "Stop thrust: {adds:+} damage.", adds=strike.stop_thrust))
            make_attack(resolution, strike)
        if strike.path:
            resolution.put(with_state(resolution.token(waiter.id), moved_yd=0))
