"""Using a weapon that is not in hand: the warning that it takes a Ready, and the change of hands if the GM goes on."""

from collections.abc import Callable

from tacmap.rules.api.action import Action, Shortcut
from tacmap.rules.api.plan import Plan, Verdict
from tacmap.rules.engine.dispatch import ActionRule
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.actions.fast_draw import FAST_DRAW, fast_draw_skill
from tacmap.rules.gurps.combat.maneuvers import log_put_away
from tacmap.rules.gurps.melee.setup import mode_for
from tacmap.rules.gurps.model.hands import name_of, using
from tacmap.rules.gurps.model.in_hand import AnyWeapon, is_at_hand, wielded_weapon
from tacmap.rules.gurps.model.sheet import sheet_of, state_of
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

_WEAPON_OF: dict[str, Callable[[Token, Action], AnyWeapon]] = {
    **dict.fromkeys(
        ("shoot", "spray", "suppress", "wait", "aim"), lambda token, action: wielded_weapon(token, action.weapon).weapon
    ),
    **dict.fromkeys(("strike", "feint", "smash", "melee_wait"), lambda token, action: mode_for(token, action).weapon),
}


def armed_for(scene: Scene, action: Action) -> Scene:
    """The scene with the action's weapon in its actor's hand. Raises Refused if he has no such weapon."""
    token = scene.token(action.actor)
    if state_of(token).grasp is None or action.kind not in _WEAPON_OF:
        return scene
    armed = using(token, _WEAPON_OF[action.kind](token, action).id)
    return scene if armed is token else scene.with_token(armed)


def _stowed(token: Token, action: Action) -> AnyWeapon | None:
    """The action's weapon, if it is not in hand."""
    if state_of(token).grasp is None:
        return None
    weapon = _WEAPON_OF[action.kind](token, action)
    return None if is_at_hand(sheet_of(token), weapon) else weapon


def taking_up(rule: ActionRule) -> ActionRule:
    """The rule, worked out with its weapon in hand. One that uses no weapon is unchanged."""
    if rule.kind not in _WEAPON_OF:
        return rule

    def check(scene: Scene, action: Action) -> Verdict:
        verdict, token = rule.check(armed_for(scene, action), action), scene.token(action.actor)
        if (weapon := _stowed(token, action)) is None:
            return verdict
        warning = t("gurps.hands.takes_ready", "{weapon} is not in hand: that takes a Ready.", weapon=name_of(weapon))
        ready = Action(token.id, "ready", weapon=weapon.id, turn_to_face=True)
        remedy = Shortcut(t("gurps.hands.ready_instead", "Ready it"), ready)
        if (skill := fast_draw_skill(sheet_of(token), weapon)) is not None:
            label = t("gurps.defence_score", "{defence} {need}", defence=FAST_DRAW, need=skill)
            remedy = Shortcut(label, replace(ready, kind="fast_draw"))
        return replace(verdict, warnings=(warning, *verdict.warnings), remedy=remedy)

    def describe(scene: Scene, action: Action, plan: Plan) -> Plan:
        return rule.describe(armed_for(scene, action), action, plan) if rule.describe else plan

    def resolve(resolution: Resolution, action: Action) -> None:
        before = resolution.token(action.actor)
        armed = resolution.put(armed_for(resolution.scene, action).token(action.actor))
        rule.resolve(resolution, action)
        if weapon := _stowed(before, action):
            text = t(
                "gurps.hands.took_up", "{who} took up {weapon} without a Ready.", who=before.ref, weapon=name_of(weapon)
            )
            resolution.log_gm(text, "result")
        log_put_away(resolution, before, armed)

    return rule._replace(check=check, describe=describe, resolve=resolve)
