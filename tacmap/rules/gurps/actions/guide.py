"""Steering a guided missile, or keeping a beam on its target."""

import dataclasses

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.aim import check_designate, designate
from tacmap.rules.gurps.actions.shoot import check_shot
from tacmap.rules.gurps.combat.maneuvers import simple_verdict, take_maneuver
from tacmap.rules.gurps.combat.target import Target, in_sight
from tacmap.rules.gurps.model.effects import Missile
from tacmap.rules.gurps.model.options import AttackOptions, options_of
from tacmap.rules.gurps.ranged.resolve import attack_target
from tacmap.rules.gurps.ranged.setup import attack_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.special.missiles import (
    figure_to_designate,
    fly_on,
    goal_of,
    lose_missile,
    missiles_of,
    wielded_missile,
    yards_this_turn,
    yards_to_go,
)
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t

GUIDE = t("gurps.guide", "Guide missile")


def missile_to_steer(scene: Scene, action: Action) -> Missile:
    """The actor's first missile in flight, preferring a guided one. Raises Refused if there is none."""
    if not (
        missiles := missiles_of(scene, action.actor, "guided")
        or missiles_of(scene, action.actor, "semi_active", "homing")
    ):
        raise Refused(t("gurps.no_missile", "{who} has no missile in flight.", who=scene.token(action.actor).ref))
    return missiles[0]


def arriving_shot(scene: Scene, action: Action, missile: Missile, goal: Target) -> Shot | None:
    """The missile's attack if it reaches its target this turn, or else None."""
    if yards_to_go(scene, missile, goal) > yards_this_turn(missile):
        return None
    options = missile.options if options_of(action) == AttackOptions() else options_of(action)
    action = replace(
        action,
        options=options,
        targets=(goal.token.id,) if goal.token else (),
        hexes=() if goal.token else (goal.at,),
        range_yd=missile.range_yd if action.range_yd is None else action.range_yd,
        off=(*action.off, *missile.off),
        modifiers=action.modifiers or missile.modifiers,
    )
    return Shot(dataclasses.replace(attack_of(scene, action, wielded_missile(missile)), aim=missile.aim), goal)


def goal_in_view(scene: Scene, action: Action, missile: Missile) -> Target | None:
    """The missile's target, or None if it is gone or the firer cannot see it."""
    goal, firer = goal_of(scene, missile), scene.token(action.actor)
    if goal is None or firer.has("blind"):
        return None
    return goal if (Perception(scene).sees(firer, goal.token) if goal.token else in_sight(scene, firer, goal)) else None


def check_guide(scene: Scene, action: Action) -> Verdict:
    missile = missile_to_steer(scene, action)
    goal = goal_in_view(scene, action, missile)
    if goal and (target := figure_to_designate(missile.weapon, goal)):
        return check_designate(scene, replace(action, targets=(target.id,)))
    if goal and missile.weapon.guidance == "guided" and (shot := arriving_shot(scene, action, missile, goal)):
        return check_shot(shot)
    return simple_verdict(scene.token(action.actor), GUIDE)


def guide(resolution: Resolution, action: Action) -> None:
    """Spends the turn on a missile in flight: designates its target, steers it or rolls its attack."""
    missile = missile_to_steer(resolution.scene, action)
    goal, guidance = goal_in_view(resolution.scene, action, missile), missile.weapon.guidance
    if goal and (target := figure_to_designate(missile.weapon, goal)):
        designate(resolution, replace(action, targets=(target.id,)))
    elif goal and guidance == "guided" and (shot := arriving_shot(resolution.scene, action, missile, goal)):
        resolution.swap_effect(missile, None)
        attack_target(resolution, shot)
    else:
        token = take_maneuver(resolution, action.actor, "concentrate")
        watches = t("gurps.steers", "{who} watches the missile.", who=token.ref)
        steers = t("gurps.guides", "{who} steers the missile.", who=token.ref)
        resolution.log_public(steers if guidance == "guided" else watches, "heading")
        if guidance == "guided" and goal:
            fly_on(resolution, missile, goal)
        elif guidance == "guided":
            lose_missile(resolution, missile, t("gurps.lost.sight", "the target is out of sight"))
