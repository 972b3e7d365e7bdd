"""The melee attacks, `strike`, `slam`, `shove` and `grapple`, and the `feint` and `evaluate` that prepare one."""

import dataclasses

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.figures import facing_its_target, range_between
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.actions.moving.move import hazards_on, walk
from tacmap.rules.gurps.combat.maneuvers import binding_on, second_action_warnings, simple_verdict, take_maneuver
from tacmap.rules.gurps.combat.movement import move_of
from tacmap.rules.gurps.melee.feints import roll_feint
from tacmap.rules.gurps.melee.log import announce
from tacmap.rules.gurps.melee.refusals import blow_refusals, strike_refusals
from tacmap.rules.gurps.melee.resolve import having_used, make_attack
from tacmap.rules.gurps.melee.setup import Strike, foe_of, mode_for, strike_of
from tacmap.rules.gurps.model.sheet import state_of, with_state
from tacmap.rules.gurps.model.state import MANEUVERS, Edge
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t

_MOST_EVALUATED = 3


def check_strike(scene: Scene, action: Action) -> Verdict:
    strike, actor = strike_of(scene, action), scene.token(action.actor)
    title = t("gurps.title.attack", "{who} → {whom}", who=actor.ref, whom=strike.target.ref)
    if action.kind != "strike":
        title = t(
            "gurps.title.melee", "{title}: {what}", title=title, what=MANEUVERS.get(action.kind, strike.mode.label)
        )
    again = second_action_warnings(actor, attacks=action.kind != "feint")
    warnings = (*again, *(text for _, text in hazards_on(scene, actor, strike.path)))
    return Verdict(title, strike_refusals(scene, strike), attack=True, warnings=warnings)


def _in_reach(resolution: Resolution, action: Action) -> Strike | None:
    """Makes the move and takes the manoeuvre. Returns the attack, or None if something on the way has foiled it."""
    planned = strike_of(resolution.scene, action)
    announce(resolution, planned)
    maneuver = "feint" if action.kind == "feint" else "determined" if planned.all_out else planned.maneuver
    if planned.sheet.state.up:  # The manoeuvre limits his defence against whoever waits on the way.
        take_maneuver(resolution, action.actor, maneuver)
    arrived = walk(resolution, action.actor, planned.path)
    if arrived:
        resolution.put(replace(resolution.token(action.actor), facing=planned.attacker.facing))
    now = resolution.scene
    strike = dataclasses.replace(
        planned, scene=now, attacker=now.token(action.actor), target=now.token(planned.target.id)
    )
    take_maneuver(resolution, action.actor, maneuver)
    if planned.path:
        strike = dataclasses.replace(strike, mode=mode_for(strike.attacker, action))
        if not arrived or set(blow_refusals(strike)) - set(blow_refusals(planned)):
            resolution.log_public(t("gurps.foiled", "{who}'s attack comes to nothing.", who=strike.attacker.ref))
            return None
    return strike


def strike(resolution: Resolution, action: Action) -> None:
    if attack := _in_reach(resolution, action):
        make_attack(resolution, attack)


def feint(resolution: Resolution, action: Action) -> None:
    if attack := _in_reach(resolution, action):
        roll_feint(resolution, attack)
        if attack.attacker.side != "players":  # The players were told of a blow, so they must see it miss.
            resolution.log_public(t("gurps.missed", "{whom} is not hit.", whom=attack.target.ref))
            resolution.befalls(attack.target, "missed")
        resolution.put(
            with_state(having_used(resolution.token(action.actor), attack.mode, attack.yards), evaluation=None)
        )


def check_evaluate(scene: Scene, action: Action) -> Verdict:
    actor, foe, refusals = scene.token(action.actor), foe_of(scene, action), []
    if range_between(actor, foe) > move_of(actor) + mode_for(actor, action).longest:
        refusals.append(Refusal(t("gurps.evaluate.far", "{whom} is too far off to evaluate.", whom=foe.ref)))
    elif not Perception(scene).sees(actor, foe):
        refusals.append(Refusal(t("gurps.evaluate.unseen", "{who} cannot see {whom}.", who=actor.ref, whom=foe.ref)))
    return simple_verdict(actor, MANEUVERS["evaluate"], *refusals)


def evaluate(resolution: Resolution, action: Action) -> None:
    actor, foe = resolution.token(action.actor), foe_of(resolution.scene, action)
    if not binding_on(resolution.scene, actor):
        actor = resolution.put(facing_its_target(resolution.scene, action))
    earlier = state_of(actor).evaluation
    points = min(_MOST_EVALUATED, 1 + (earlier.points if earlier and earlier.target == foe.id else 0))
    resolution.put(with_state(take_maneuver(resolution, actor.id, "evaluate"), evaluation=Edge(foe.id, points)))
    resolution.log_public(t("gurps.evaluates", "{who} sizes up {whom}.", who=actor.ref, whom=foe.ref), "heading")
    resolution.log_gm(t("gurps.evaluated", "{points:+} to the next turn's attack or Feint.", points=points), "result")
