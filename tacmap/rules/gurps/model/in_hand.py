"""A figure's weapons: whether one is held, which ranged one a drag uses, and what firing leaves of it."""

from tacmap.rules.common.weapons import Hands, find_weapon, hands_holding, held_weapon
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon, item_name, parse_defence
from tacmap.rules.gurps.model.notation.statistics import (
    parse_strength,
)
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, with_state, with_weapon
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import Wielded, wield
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t

AnyWeapon = Weapon | MeleeWeapon


def any_mode(sheet: Sheet, mode_id: int | None) -> AnyWeapon | None:
    """The ranged or melee mode with this id."""
    return find_weapon(sheet.weapons, mode_id) or find_weapon(sheet.melee, mode_id)


def same_thing(one: AnyWeapon, other: AnyWeapon | None) -> bool:
    """Whether two modes are of one thing, as an axe swung and the axe thrown are."""
    return other is not None and (one.item == other.item or item_name(one.name) == item_name(other.name))


def is_natural(weapon: AnyWeapon) -> bool:
    return weapon.kind == "innate" if isinstance(weapon, Weapon) else weapon.unarmed is not None


def is_shield(sheet: Sheet, weapon: AnyWeapon) -> bool:
    """Whether a mode is a blow with a shield or a cloak."""
    if isinstance(weapon, Weapon) or weapon.unarmed:
        return False
    return parse_defence(weapon.block) is not None or bool(sheet.shield and "shield" in weapon.name.lower())


def is_at_hand(sheet: Sheet, weapon: AnyWeapon) -> bool:
    """Whether a mode can be used without first taking it up. Any can, if the figure's hands are not known."""
    grasp = sheet.state.grasp
    if grasp is None or is_natural(weapon):
        return True
    if is_shield(sheet, weapon):
        return not grasp.slung
    return any(same_thing(weapon, any_mode(sheet, each)) for each in (grasp.right, sheet.state.off_hand))


def let_go_of(token: Token, mode_id: int) -> Token:
    """The token with the hand that held this weapon empty, if its hands are known."""
    sheet = sheet_of(token)
    grasp, weapon = sheet.state.grasp, any_mode(sheet, mode_id)
    if grasp is None or weapon is None:
        return token
    if same_thing(weapon, any_mode(sheet, grasp.right)):
        return with_state(token, grasp=replace(grasp, right=None))
    return with_state(token, off_hand=None) if same_thing(weapon, any_mode(sheet, sheet.state.off_hand)) else token


def wielded_weapons(token: Token) -> list[Wielded]:
    sheet = sheet_of(token)
    return [wield(weapon, sheet.st) for weapon in sheet.weapons]


def wielded_weapon(token: Token, weapon_id: int | None, points: int = 1) -> Wielded:
    """A figure's weapon by id, or its first for None. Raises Refused if there is no such weapon."""
    sheet = sheet_of(token)
    weapon = next(iter(sheet.weapons), None) if weapon_id is None else find_weapon(sheet.weapons, weapon_id)
    if weapon is None:
        raise Refused(t("gurps.unarmed", "{who} has no such weapon.", who=token.ref))
    return wield(weapon, sheet.st, points)


def in_hand(token: Token) -> Wielded | None:
    """The ranged weapon that a plain drag uses. None if there is none, or a melee weapon is held."""
    sheet = sheet_of(token)
    if find_weapon(sheet.melee, sheet.state.in_hand):
        return None
    weapon = held_weapon(sheet.weapons, sheet.state.in_hand)
    return wield(weapon, sheet.st) if weapon else None


def ranged_held(token: Token) -> Wielded | None:
    """The ranged weapon in the right hand, which may not be the one that a drag uses."""
    sheet = sheet_of(token)
    if sheet.state.grasp is None:
        return in_hand(token)
    weapon = find_weapon(sheet.weapons, sheet.state.grasp.right)
    return wield(weapon, sheet.st) if weapon else None


def hands_of(token: Token) -> Hands:
    """What each hand holds. A weapon that is not ready needs only the right."""
    if wielded := ranged_held(token):
        return hands_holding(wielded.weapon, wielded.two_handed and wielded.weapon.ready)
    sheet = sheet_of(token)
    grasp = sheet.state.grasp
    melee = find_weapon(sheet.melee, grasp.right) if grasp else held_weapon(sheet.melee, sheet.state.in_hand)
    if melee is None or melee.unarmed or not melee.ready:
        return Hands()
    return hands_holding(melee, parse_strength(melee.st).has("†‡"))


def carries_bottles(token: Token) -> list[Wielded]:
    """A figure's Molotov weapons that are not used up."""
    return [wielded for wielded in wielded_weapons(token) if wielded.weapon.kind == "molotov" and wielded.rounds != 0]


def after_firing(token: Token, weapon_id: int, shots: int) -> Token:
    """A copy of the token with the rounds spent, and the weapon unready if firing leaves it so."""
    wielded = wielded_weapon(token, weapon_id)
    fields: dict[str, object] = {"alight": 0, "job": "", "readies": 0, "armed": None}
    if wielded.rounds is not None:
        fields["quantity" if wielded.shots.magazine is None else "loaded"] = max(0, wielded.rounds - shots)
    heavy = wielded.strength.has("‡") and 2 * wielded.user_st < 3 * wielded.strength.least
    if wielded.shots.thrown or heavy or wielded.weapon.kind == "lariat":
        fields["ready"] = False
    if wielded.shots.thrown and wielded.weapon.kind != "lariat":
        token = let_go_of(token, weapon_id)
    return with_weapon(token, weapon_id, **fields)
