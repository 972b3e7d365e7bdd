"""The `shoot` action, for every kind of weapon, and throwing a grenade back."""

from tacmap.rules.action import Action
from tacmap.rules.gurps import firing, missiles
from tacmap.rules.gurps.acting import unable
from tacmap.rules.gurps.area_panel import with_area
from tacmap.rules.gurps.attack import attack_of
from tacmap.rules.gurps.controls import switch
from tacmap.rules.gurps.grenades import picked_up
from tacmap.rules.gurps.marks import mark_of
from tacmap.rules.gurps.panel import shot_plan
from tacmap.rules.gurps.shot import Shot
from tacmap.rules.gurps.snares import can_keep_hold
from tacmap.rules.gurps.waiting import spring, watching
from tacmap.rules.plan import Plan
from tacmap.rules.table import Refused, Table
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t


def shot_of(scene: Scene, action: Action) -> Shot:
    attack = attack_of(
        scene, action, picked_up(scene, scene.token(action.actor)) if action.kind == "throw_back" else None
    )
    counts = attack.options.counts
    if counts and not sum(counts):
        raise Refused(t("gurps.no_shots", "Fire at least one shot."))
    return missiles.as_launched(Shot(attack, mark_of(scene, action), sum(counts) if counts else 1))


def plan_shoot(scene: Scene, action: Action) -> Plan:
    shot = shot_of(scene, action)
    plan = with_area(shot_plan(shot), shot) if shot.arm.scatters else shot_plan(shot)
    if can_keep_hold(shot):
        hold = switch(
            "keep_hold",
            t("gurps.control.keep_hold", "Keep hold of the net"),
            shot.attack.options.keep_hold,
            folded=False,
        )
        plan = replace(plan, controls=(*plan.controls, hold))
    return missiles.with_flight(plan, shot) if shot.arm.weapon.guidance else plan


def shoot(table: Table, action: Action) -> None:
    shot = shot_of(table.scene, action)
    if shot.attack.maneuver == "pop_up" and not _survives_popping_up(table, action.actor):
        return
    if shot.arm.weapon.guidance:
        missiles.launch(table, shot)
    else:
        firing.shoot(table, shot)


def _survives_popping_up(table: Table, token_id: int) -> bool:
    hidden = table.token(token_id)
    if not watching(table.scene, hidden):
        return True
    table.put(replace(hidden, posture="standing", firing=True))
    spring(table, token_id)
    token = table.token(token_id)
    table.put(
        replace(token, posture=hidden.posture if token.posture == "standing" else token.posture, firing=hidden.firing)
    )
    return token.posture == "standing" and not unable(token)
