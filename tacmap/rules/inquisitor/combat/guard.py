"""What a figure has in its hands for close combat."""

from tacmap.rules.common.figures import range_between
from tacmap.rules.inquisitor.combat.engagement import CLOSE_YD
from tacmap.rules.inquisitor.model.injuries import row_of
from tacmap.rules.inquisitor.model.melee_weapon import LONG_REACH, MeleeWeapon
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.rules.inquisitor.tables import half_up
from tacmap.scene import Token
from tacmap.schema import replace

IMPROVISED = MeleeWeapon(reach=1, damage="D3+2", parry=-20)
TOO_HEAVY = -15
"""The penalty to hit and to parry with a weapon that needs more Strength."""


def bare_hands(sheet: Sheet) -> MeleeWeapon:
    return MeleeWeapon(name="", reach=0, damage=sheet.unarmed)


def is_bare(weapon: MeleeWeapon) -> bool:
    return weapon.id < 0


def as_a_club(weapon: Weapon | MeleeWeapon) -> MeleeWeapon:
    """Returns the improvised weapon that a gun or a hampered weapon makes."""
    kind = weapon.kind if isinstance(weapon, MeleeWeapon) and weapon.kind in ("power", "shock") else "plain"
    return replace(IMPROVISED, name=weapon.name, id=weapon.id, item=weapon.item, kind=kind)


def main_weapon(sheet: Sheet) -> MeleeWeapon:
    """Returns what the figure fights with: the weapon in hand or the first drawn, else a long gun, else its hands."""
    drawn = [each for each in sheet.melee if each.usable and not each.in_off_hand and each.kind != "bayonet"]
    if drawn:
        return next((each for each in drawn if each.id == sheet.in_hand), drawn[0])
    gun = sheet.held
    if gun and gun.two_handed and gun.ready and not (gun.dropped or gun.destroyed):
        return as_a_club(gun)
    return bare_hands(sheet)


def off_hand_weapon(sheet: Sheet) -> MeleeWeapon | None:
    """Returns the shield or second weapon, if that arm can use it."""
    if row_of(sheet, sheet.arm(off_hand=True)).useless:
        return None
    return next((each for each in sheet.melee if each.usable and each.in_off_hand), None)


def as_used(weapon: MeleeWeapon, wielder: Token, foe: Token) -> MeleeWeapon:
    """Returns the weapon as it serves against this foe. A long one is improvised after a turn toe to toe."""
    hampered = weapon.reach >= LONG_REACH and sheet_of(wielder).pressed and range_between(wielder, foe) <= CLOSE_YD
    return as_a_club(weapon) if hampered else weapon


def has_both_hands(sheet: Sheet) -> bool:
    """Whether both hands are free and fit to hold one weapon."""
    return off_hand_weapon(sheet) is None and not any(row_of(sheet, sheet.arm(off)).useless for off in (False, True))


def strength_behind(sheet: Sheet, weapon: MeleeWeapon, one_handed: bool = False) -> int:
    """Returns the Strength that wields a weapon. One that needs Strength gets half of it from a single hand."""
    halved = weapon.strength and weapon.two_handed and (one_handed or not has_both_hands(sheet))
    return half_up(sheet.s, 2) if halved else sheet.s
