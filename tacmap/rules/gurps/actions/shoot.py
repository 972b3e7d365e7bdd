"""The `shoot` action, for every kind of weapon, and throwing a grenade back."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.overwatch import trigger_overwatch, watching
from tacmap.rules.gurps.area.grenades import picked_up
from tacmap.rules.gurps.combat.maneuvers import incapacity_refusals, second_action_warnings
from tacmap.rules.gurps.combat.target import target_of
from tacmap.rules.gurps.ranged.resolve import attack_target
from tacmap.rules.gurps.ranged.setup import attack_of, attack_refusals
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.special.missiles import as_launched, launch
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t


def shot_of(scene: Scene, action: Action) -> Shot:
    """The Shot that a `shoot` or `throw_back` action describes. Raises Refused."""
    attack = attack_of(
        scene, action, picked_up(scene, scene.token(action.actor)) if action.kind == "throw_back" else None
    )
    counts = attack.options.counts
    if counts and not sum(counts):
        raise Refused(t("gurps.no_shots", "Fire at least one shot."))
    return as_launched(Shot(attack, target_of(scene, action), sum(counts) if counts else 1))


def check_shot(shot: Shot) -> Verdict:
    """The verdict on one attack roll at one target."""
    title = t("gurps.title.attack", "{who} → {whom}", who=shot.shooter.ref, whom=shot.target.name)
    refusals = (*attack_refusals(shot.attack, shot.shots), *shot.refusals())
    return Verdict(title, refusals, attack=True, warnings=second_action_warnings(shot.shooter, attacks=True))


def check_shoot(scene: Scene, action: Action) -> Verdict:
    shot = shot_of(scene, action)
    verdict = check_shot(shot)
    if shot.wielded.homes and not shot.aim:
        reason = t(
            "gurps.lock_first", "{weapon} must lock on first: Aim at the target.", weapon=shot.wielded.weapon.name
        )
        return replace(verdict, refusals=(*verdict.refusals, Refusal(reason)))
    return verdict


def shoot(resolution: Resolution, action: Action) -> None:
    shot = shot_of(resolution.scene, action)
    if shot.attack.maneuver == "pop_up" and not _survives_popping_up(resolution, action.actor):
        return
    if shot.wielded.weapon.guidance:
        launch(resolution, shot)
    else:
        attack_target(resolution, shot)


def _survives_popping_up(resolution: Resolution, token_id: int) -> bool:
    hidden = resolution.token(token_id)
    if not watching(resolution.scene, hidden):
        return True
    resolution.put(replace(hidden, posture="standing", firing=True))
    trigger_overwatch(resolution, token_id)
    token = resolution.token(token_id)
    resolution.put(
        replace(token, posture=hidden.posture if token.posture == "standing" else token.posture, firing=hidden.firing)
    )
    return token.posture == "standing" and not incapacity_refusals(token)
