"""The `shoot` action, for every kind of weapon, and throwing a grenade back."""

from tacmap.rules.api.action import Action
from tacmap.rules.engine.resolution import Refused, Table
from tacmap.rules.gurps.actions.overwatch import spring, watching
from tacmap.rules.gurps.area.grenades import picked_up
from tacmap.rules.gurps.combat.maneuvers import unable
from tacmap.rules.gurps.combat.target import mark_of
from tacmap.rules.gurps.ranged.resolve import attack_target
from tacmap.rules.gurps.ranged.setup import attack_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.special.missiles import as_launched, launch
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
    return as_launched(Shot(attack, mark_of(scene, action), sum(counts) if counts else 1))


def shoot(table: Table, action: Action) -> None:
    shot = shot_of(table.scene, action)
    if shot.attack.maneuver == "pop_up" and not _survives_popping_up(table, action.actor):
        return
    if shot.arm.weapon.guidance:
        launch(table, shot)
    else:
        attack_target(table, shot)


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
