"""A figure's ranged weapons: which one it holds, and what firing leaves of it."""

from tacmap.rules.common.weapons import Hands, find_weapon, hands_holding, held_weapon
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.model.notation.statistics import (
    parse_strength,
)
from tacmap.rules.gurps.model.sheet import sheet_of, with_weapon
from tacmap.rules.gurps.model.wielded import Wielded, wield
from tacmap.scene import Token
from tacmap.text import t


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


def hands_of(token: Token) -> Hands:
    """What each hand holds. A weapon that is not ready needs only the right."""
    if wielded := in_hand(token):
        return hands_holding(wielded.weapon, wielded.two_handed and wielded.weapon.ready)
    sheet = sheet_of(token)
    melee = held_weapon(sheet.melee, sheet.state.in_hand)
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
    return with_weapon(token, weapon_id, **fields)
