"""The `shoot` action."""

from tacmap.rules.action import Action
from tacmap.rules.gurps import firing
from tacmap.rules.gurps.attack import attack_of
from tacmap.rules.gurps.marks import mark_of
from tacmap.rules.gurps.panel import shot_plan
from tacmap.rules.gurps.shot import Shot
from tacmap.rules.plan import Plan
from tacmap.rules.table import Table
from tacmap.scene import Scene


def shot_of(scene: Scene, action: Action) -> Shot:
    attack = attack_of(scene, action)
    counts = attack.options.counts
    return Shot(attack, mark_of(scene, action), sum(counts) if counts else 1)


def plan_shoot(scene: Scene, action: Action) -> Plan:
    return shot_plan(shot_of(scene, action))


def shoot(table: Table, action: Action) -> None:
    firing.shoot(table, shot_of(table.scene, action))
