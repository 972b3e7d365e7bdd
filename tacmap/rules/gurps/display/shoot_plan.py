"""The plan of a `shoot` or `guide` action, put together for its kind of weapon."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.gurps.actions.guide import arriving_shot, goal_in_view, missile_to_steer
from tacmap.rules.gurps.actions.shoot import shot_of
from tacmap.rules.gurps.display.area_plan import with_area
from tacmap.rules.gurps.display.attack_plan import with_shot
from tacmap.rules.gurps.display.controls import switch
from tacmap.rules.gurps.display.extra_attacks import with_repeats
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.special.missiles import figure_to_designate, turns_to_target
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t


def with_flight(plan: Plan, shot: Shot) -> Plan:
    """Adds a missile's flight time and its need for designation to a plan."""
    notes = list(plan.notes)
    if (turns := turns_to_target(shot)) > 1:
        plan = replace(plan, need=t("gurps.need.launch", "Launch; roll ≤ {need} later", need=shot.need))
        notes.append(
            t(
                "gurps.note.flight",
                "It arrives on turn {turns}, counting this one; the roll waits until then.",
                turns=turns,
            )
        )
    if figure_to_designate(shot.wielded.weapon, shot.target):
        notes.append(t("gurps.note.beam", "Someone must designate the target until it hits."))
    return replace(plan, notes=tuple(notes))


def describe_shoot(scene: Scene, action: Action, plan: Plan) -> Plan:
    shot = shot_of(scene, action)
    plan = with_repeats(_with_shot_and_area(plan, shot), sheet_of(shot.shooter), [shot.wielded.weapon])
    if shot.can_keep_hold:
        hold = switch(
            "keep_hold",
            t("gurps.control.keep_hold", "Keep hold of the net"),
            shot.attack.options.keep_hold,
            folded=False,
        )
        plan = replace(plan, controls=(*plan.controls, hold))
    return with_flight(plan, shot) if shot.wielded.weapon.guidance else plan


def describe_guide(scene: Scene, action: Action, plan: Plan) -> Plan:
    missile = missile_to_steer(scene, action)
    goal = goal_in_view(scene, action, missile) if plan.attack else None
    shot = arriving_shot(scene, action, missile, goal) if goal else None
    return _with_shot_and_area(plan, shot) if shot else plan


def _with_shot_and_area(plan: Plan, shot: Shot) -> Plan:
    plan = with_shot(plan, shot)
    return with_area(plan, shot) if shot.wielded.scatters else plan
