"""Taking weapons and shields in hand, and putting them away."""

from typing import Literal

from tacmap.rules.gurps.model.body import locations_of
from tacmap.rules.gurps.model.in_hand import AnyWeapon, any_mode, is_at_hand, is_natural, is_shield, same_thing
from tacmap.rules.gurps.model.melee_modes import Mode, with_melee
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon, item_name
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import Grasp
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import wield
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import Text, t, verbatim

Side = Literal["right", "left"]
SHIELD = t("gurps.hands.shield", "Shield")


def has_hands(sheet: Sheet) -> bool:
    arms = (each for each in locations_of(sheet) if each.kind in ("hand", "arm") and "wing" not in each.key)
    return "vehicle" not in sheet.traits and any(arms)


def has_shield(sheet: Sheet) -> bool:
    return bool(sheet.shield) or sheet.block is not None or any(is_shield(sheet, each) for each in sheet.melee)


def things_carried(sheet: Sheet) -> list[AnyWeapon]:
    """The first mode of each weapon that a hand can hold. Shields are left out."""
    things: dict[str, AnyWeapon] = {}
    modes: tuple[AnyWeapon, ...] = (*sheet.weapons, *sheet.melee)
    for mode in modes:
        if not (is_natural(mode) or is_shield(sheet, mode)):
            things.setdefault(item_name(mode.name), mode)
    return list(things.values())


def name_of(weapon: AnyWeapon) -> Text:
    return verbatim(item_name(weapon.name))


def needs_both_hands(sheet: Sheet, weapon: AnyWeapon | None) -> bool:
    if not isinstance(weapon, MeleeWeapon):
        return weapon is not None and wield(weapon, sheet.st).two_handed
    return Mode(weapon, sheet).beyond_one_hand


def things_held(sheet: Sheet) -> list[Text]:
    """The names of what a figure is known to hold."""
    if (grasp := sheet.state.grasp) is None:
        return []
    weapons = (any_mode(sheet, each) for each in (grasp.right, sheet.state.off_hand))
    return [*(name_of(each) for each in weapons if each), *([SHIELD] if has_shield(sheet) and not grasp.slung else [])]


def equipped(token: Token) -> Token:
    """The figure with its hands known: it holds its shield, and the weapon that a drag uses or else its first.

    A shield is slung if the weapon needs both hands, and a weapon for melee comes before one that is only thrown.
    """
    sheet = sheet_of(token)
    if "gurps" not in token.sheets or sheet.state.grasp is not None or not has_hands(sheet):
        return token
    things, picked = things_carried(sheet), any_mode(sheet, sheet.state.in_hand)
    if not (things or has_shield(sheet)):
        return token
    token = with_state(token, grasp=Grasp())
    if picked is None or is_natural(picked) or is_shield(sheet, picked):
        return with_in_hand(token, things[0]) if things else token
    if isinstance(picked, Weapon) and picked.kind == "thrown":
        blade = next((each for each in sheet.melee if not (each.unarmed or is_shield(sheet, each))), None)
        if blade and not same_thing(picked, blade):
            return with_state(with_in_hand(token, blade), in_hand=blade.id)
    return with_in_hand(token, picked)


def with_in_hand(token: Token, weapon: AnyWeapon | None, side: Side = "right") -> Token:
    """The figure with this weapon in a hand, or that hand empty. Whatever is in the way is put away."""
    sheet = sheet_of(token := equipped(token))
    if weapon and is_shield(sheet, weapon):
        return with_shield_up(token)
    grasp = sheet.state.grasp or Grasp()
    right, left, slung = any_mode(sheet, grasp.right), any_mode(sheet, sheet.state.off_hand), grasp.slung
    if side == "right" or needs_both_hands(sheet, weapon):
        both = needs_both_hands(sheet, weapon)
        right, left, slung = weapon, None if both or (weapon and same_thing(weapon, left)) else left, slung or both
    else:
        gives_way = weapon and (needs_both_hands(sheet, right) or same_thing(weapon, right))
        right, left, slung = None if gives_way else right, weapon, True
    return _holding(token, right, left, slung and has_shield(sheet))


def with_shield_up(token: Token) -> Token:
    """The figure with its shield in the left hand. A weapon that needs that hand is put away."""
    sheet = sheet_of(token)
    if (grasp := sheet.state.grasp) is None:
        return token
    right = any_mode(sheet, grasp.right)
    return _holding(token, None if needs_both_hands(sheet, right) else right, None, slung=False)


def _holding(token: Token, right: AnyWeapon | None, left: AnyWeapon | None, slung: bool) -> Token:
    before = sheet_of(token)
    token = with_state(token, grasp=Grasp(right.id if right else None, slung), off_hand=left.id if left else None)
    after, state = sheet_of(token), state_of(token)
    for mode in (each for each in before.melee if is_at_hand(before, each) and not is_at_hand(after, each)):
        token = with_melee(token, mode.id, ready=mode.stuck_in is None, stuck_in=None, grip=None)
    aimed, poised = any_mode(after, state.aim.weapon if state.aim else None), any_mode(after, state.poised)
    return with_state(
        token,
        aim=state.aim if aimed is None or is_at_hand(after, aimed) else None,
        poised=state.poised if poised is None or is_at_hand(after, poised) else None,
    )


def without_weapon(token: Token, mode_id: int) -> Token:
    """The figure after a mode has left its sheet. If it held that, it takes up what a new figure would."""
    grasp = state_of(token).grasp
    return equipped(with_state(token, grasp=None)) if grasp and grasp.right == mode_id else token


def using(token: Token, mode_id: int | None) -> Token:
    """The figure holding a weapon for this mode, if its hands are known. One in the left hand stays there."""
    sheet = sheet_of(token)
    grasp, weapon = sheet.state.grasp, any_mode(sheet, mode_id)
    if grasp is None or weapon is None or is_natural(weapon) or grasp.right == mode_id:
        return token
    if is_shield(sheet, weapon):
        return with_shield_up(token) if grasp.slung else token
    if same_thing(weapon, any_mode(sheet, sheet.state.off_hand)) and not needs_both_hands(sheet, weapon):
        return with_state(token, off_hand=weapon.id)
    return with_in_hand(token, weapon)


def with_picked(token: Token, mode_id: int, at_once: bool) -> Token:
    """The figure with this mode for its drags. `at_once` also puts it in hand, with the shield if there is room."""
    sheet = sheet_of(token)
    if (weapon := any_mode(sheet, mode_id)) is None:
        return token
    token = with_state(token, in_hand=mode_id, attacks=(made := sheet.state.attacks) and replace(made, picked=True))
    if not at_once:
        return using(token, mode_id) if is_at_hand(sheet, weapon) and not needs_both_hands(sheet, weapon) else token
    token = with_state(using(equipped(token), mode_id), in_hand=mode_id)
    room = not (is_natural(weapon) or needs_both_hands(sheet, weapon)) and state_of(token).off_hand is None
    return with_shield_up(token) if room else token
