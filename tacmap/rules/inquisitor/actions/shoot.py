"""The `shoot` and `spray` actions."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.lighting import lamp_in
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.actions.move import walk
from tacmap.rules.inquisitor.combat.spending import overtime_warnings, spend_actions
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_turn_record
from tacmap.rules.inquisitor.ranged.resolve import fire
from tacmap.rules.inquisitor.ranged.setup import Attack, attack_of
from tacmap.scene import GROUND, Scene
from tacmap.schema import replace
from tacmap.text import Text, t


def check_shoot(scene: Scene, action: Action) -> Verdict:
    actor, attack = scene.token(action.actor), attack_of(scene, action)
    if isinstance(attack, Refusal):
        return Verdict(t("inq.title.shoot", "{who} shoots", who=actor.ref), (attack,), attack=True)
    return Verdict(_title(scene, attack), attack.refusals, attack=True, warnings=overtime_warnings(actor, attack.cost))


def _title(scene: Scene, attack: Attack) -> Text:
    who, figures = attack.shooter.ref, tuple(target.token.ref for target in attack.targets if target.token)
    if figures:
        return t("inq.title.attack", "{who} → {whom}", who=who, whom=figures)
    if attack.cover:
        return t("inq.title.attack", "{who} → {whom}", who=who, whom=attack.cover.label)
    if attack.targets and (lamp := lamp_in(scene, attack.targets[0].position)):
        return t("inq.title.attack", "{who} → {whom}", who=who, whom=lamp.label)
    if attack.targets and (level := attack.targets[0].position.level) != GROUND:
        return t("inq.title.attack", "{who} → {whom}", who=who, whom=level)
    return t("inq.title.attack_hex", "{who} → the ground", who=who)


def shoot(resolution: Resolution, action: Action) -> None:
    """Resolves a `shoot` or `spray` action: spends the actions, makes any move that is part of it, and fires."""
    attack, actor = attack_of(resolution.scene, action), resolution.token(action.actor)
    if isinstance(attack, Refusal):
        return
    cost, before = attack.cost, sheet_of(actor).this_turn
    if attack.way:
        if not walk(resolution, spend_actions(actor, cost), attack.way):
            return
        cost = 0
        attack = attack_of(
            resolution.scene, replace(action, options=replace(attack.options, moving=None, combined=True))
        )
        if isinstance(attack, Refusal):
            return
    first_of_two = attack.options.two_weapons and not before.other_hand_due
    shooter = with_turn_record(
        spend_actions(attack.shooter, cost),
        other_hand_due=first_of_two,
        just_moved=first_of_two and attack.options.combined,
    )
    fire(resolution, attack._replace(shooter=shooter))
