"""The plan of a `shoot` or `guide` action, put together for its kind of weapon."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.gurps.actions.aim import plan_designate
from tacmap.rules.gurps.actions.guide import GUIDE, arriving_shot, goal_in_view, missile_to_steer
from tacmap.rules.gurps.actions.shoot import shot_of
from tacmap.rules.gurps.combat.maneuvers import simple_plan
from tacmap.rules.gurps.display.area_plan import with_area
from tacmap.rules.gurps.display.attack_plan import shot_plan
from tacmap.rules.gurps.display.controls import switch
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.special.missiles import figure_to_designate, turns_to_target
from tacmap.rules.gurps.special.snares import can_keep_hold
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t


def with_flight(plan: Plan, shot: Shot) -> Plan:
    """Adds a missile's flight time and its need for lock-on or designation to a plan."""
    refusals = [
        Refusal(
            t("gurps.lock_first", "{weapon} must lock on first: Aim at the target.", weapon=shot.wielded.weapon.name)
        )
    ]
    notes = [
        t(
            "gurps.note.flight",
            "It arrives on turn {turns}, counting this one; the roll waits until then.",
            turns=turns_to_target(shot),
        )
    ]
    notes *= turns_to_target(shot) > 1
    if figure_to_designate(shot.wielded.weapon, shot.target):
        notes.append(t("gurps.note.beam", "Someone must designate the target until it hits."))
    if turns_to_target(shot) > 1:
        plan = replace(plan, need=t("gurps.need.launch", "Launch; roll ≤ {need} later", need=shot.need))
    return replace(
        plan, refusals=(*plan.refusals, *refusals * (shot.wielded.homes and not shot.aim)), notes=(*plan.notes, *notes)
    )


def plan_guide(scene: Scene, action: Action) -> Plan:
    missile = missile_to_steer(scene, action)
    goal = goal_in_view(scene, action, missile)
    if goal and (target := figure_to_designate(missile.weapon, goal)):
        return plan_designate(scene, replace(action, targets=(target.id,)))
    if goal and missile.weapon.guidance == "guided" and (shot := arriving_shot(scene, action, missile, goal)):
        return with_area(shot_plan(shot), shot) if shot.wielded.scatters else shot_plan(shot)
    return simple_plan(scene.token(action.actor), GUIDE)


def plan_shoot(scene: Scene, action: Action) -> Plan:
    shot = shot_of(scene, action)
    plan = with_area(shot_plan(shot), shot) if shot.wielded.scatters else shot_plan(shot)
    if can_keep_hold(shot):
        hold = switch(
            "keep_hold",
            t("gurps.control.keep_hold", "Keep hold of the net"),
            shot.attack.options.keep_hold,
            folded=False,
        )
        plan = replace(plan, controls=(*plan.controls, hold))
    return with_flight(plan, shot) if shot.wielded.weapon.guidance else plan
