"""The `hold` action, by which the GM says what a hand holds. It takes no time."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import action_title
from tacmap.rules.gurps.model.hands import equipped, has_shield, things_held, with_in_hand, with_shield_up
from tacmap.rules.gurps.model.in_hand import any_mode, is_at_hand, is_natural
from tacmap.rules.gurps.model.melee_modes import with_melee
from tacmap.rules.gurps.model.sheet import sheet_of, with_state, with_weapon
from tacmap.scene import Scene
from tacmap.text import t


def check_hold(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    sheet = sheet_of(token)
    weapon = any_mode(sheet, action.weapon)
    if action.weapon is not None and (weapon is None or is_natural(weapon)):
        raise Refused(t("gurps.unarmed", "{who} has no such weapon.", who=token.ref))
    if action.options.shield and not has_shield(sheet):
        raise Refused(t("gurps.hands.no_shield", "{who} has no shield.", who=token.ref))
    return Verdict(action_title(token, t("gurps.hands", "Hands")), waits=False)


def hold(resolution: Resolution, action: Action) -> None:
    token = equipped(resolution.token(action.actor))
    weapon = any_mode(sheet_of(token), action.weapon)
    if action.options.shield:
        token = with_state(with_shield_up(token), shield_down=False)
    else:
        token = with_in_hand(token, weapon, action.options.hand)
    if weapon:
        token = with_melee(with_weapon(token, weapon.id, ready=True), weapon.id, ready=True)
        picked = any_mode(sheet := sheet_of(token), sheet.state.in_hand)
        if action.options.hand == "right" or not (picked and is_at_hand(sheet, picked)):
            token = with_state(token, in_hand=weapon.id)
    held = tuple(things_held(sheet_of(resolution.put(token))))
    text = t("gurps.hands.holds", "{who} holds: {what}.", who=token.ref, what=held)
    resolution.log_gm(
        text if held else t("gurps.hands.holds_nothing", "{who} holds nothing.", who=token.ref), "heading"
    )
