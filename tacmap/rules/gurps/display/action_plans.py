"""What the panel and the map show of the actions that are not attacks."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.gurps.actions.aim import aimed_shot, cannot_see, only_designates, plan_designate
from tacmap.rules.gurps.actions.listen import LISTEN
from tacmap.rules.gurps.actions.overwatch import CHECK_TARGET, WAIT, shots_to_fire, watch_of
from tacmap.rules.gurps.combat.maneuvers import action_title, second_action_warnings, simple_plan, step_refusals
from tacmap.rules.gurps.combat.target import hex_target
from tacmap.rules.gurps.display.attack_plan import line_of_fire
from tacmap.rules.gurps.display.controls import shots_control, switch
from tacmap.rules.gurps.display.overlays import earshot, watched_shape
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.rules.gurps.model.wielded import wielded_weapon
from tacmap.rules.gurps.ranged.setup import readiness
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t


def plan_aim(scene: Scene, action: Action) -> Plan:
    shot = aimed_shot(scene, action)
    if only_designates(shot):
        return plan_designate(scene, action)
    refusals = (
        *readiness(shot.attack),
        *[cannot_see(shot.shooter, shot.target.name)] * shot.blind,
        *shot.facing_refusals(),
    )
    plan = simple_plan(shot.shooter, MANEUVERS["aim"], *refusals)
    return replace(plan, shapes=tuple(line_of_fire(shot))[:1])


def plan_listen(scene: Scene, action: Action) -> Plan:
    shooter = scene.token(action.actor)
    return Plan(
        action_title(shooter, LISTEN), shapes=tuple(earshot(scene, shooter, wielded_weapon(shooter, action.weapon)))
    )


def plan_wait(scene: Scene, action: Action) -> Plan:
    attack, watch = watch_of(scene, action)
    sample = Shot(attack, hex_target(scene, watch.hexes[0]), shots_to_fire(attack))
    unreached = (each for at in watch.hexes for each in Shot(attack, hex_target(scene, at)).reach_refusals())
    return Plan(
        action_title(attack.shooter, WAIT),
        (*readiness(attack), *step_refusals(attack.shooter), *dict.fromkeys(unreached)),
        modifiers=sample.lines,
        need=t("gurps.need.wait", "Wait; roll ≤ {need} later", need=sample.need),
        controls=(
            *shots_control(attack, sample.shots),
            switch("check_target", CHECK_TARGET, attack.options.check_target, folded=False),
        ),
        warnings=second_action_warnings(attack.shooter),
        notes=(
            t(
                "gurps.note.wait",
                "Unless the watcher checks first, he fires at the first figure to enter, friend or foe.",
            ),
        ),
        shapes=(watched_shape(attack.shooter, watch.hexes),),
    )
