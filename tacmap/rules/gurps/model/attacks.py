"""Extra Attack: how many attacks a figure has left in its turn, and which limbs and weapons have made one."""

from collections.abc import Iterable, Sequence

from tacmap.rules.gurps.model.body import free_hands
from tacmap.rules.gurps.model.hands import has_shield, things_carried
from tacmap.rules.gurps.model.in_hand import AnyWeapon, any_mode, is_at_hand, is_natural, same_thing
from tacmap.rules.gurps.model.melee_modes import has_a_free_hand, mode_with_id
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon, item_name
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, with_state
from tacmap.rules.gurps.model.state import Attacks
from tacmap.scene import Token

_HANDS = ("limb", "hand")

Limb = tuple[str, str]


def attacks_left(sheet: Sheet) -> int:
    made = sheet.state.attacks
    return max(0, 1 + sheet.extra_attacks - (made.spent if made else 0))


def attack_under_way(sheet: Sheet) -> Attacks | None:
    """What a figure has done of its attacks, if it has begun them and has some left."""
    return sheet.state.attacks if attacks_left(sheet) else None


def with_attacks_made(token: Token, maneuver: str, modes: Sequence[int], spent: int = 1, rapid: bool = False) -> Token:
    """Counts attacks against those of a figure with Extra Attack. Nothing is counted out of its turn."""
    sheet = sheet_of(token)
    if not (sheet.extra_attacks and sheet.state.up):
        return token
    old = sheet.state.attacks or Attacks(maneuver, 0)
    return with_state(token, attacks=Attacks(old.maneuver, old.spent + spent, (*old.modes, *modes), old.rapid or rapid))


def limb_for(weapon: AnyWeapon) -> Limb:
    """What an attack is made with. Each striker, each innate attack and each weapon stands alone."""
    if isinstance(weapon, MeleeWeapon) and weapon.unarmed not in (None, "body"):
        return "limb", str(weapon.unarmed)
    return ("own", weapon.name) if is_natural(weapon) else ("held", item_name(weapon.name))


def limbs_used(sheet: Sheet) -> list[Limb]:
    """The limb of each attack already made in this turn."""
    ids = sheet.state.attacks.modes if sheet.state.attacks else ()
    weapons = (mode.weapon if (mode := mode_with_id(sheet, each)) else any_mode(sheet, each) for each in ids)
    return [limb_for(each) for each in weapons if each]


def is_spent(sheet: Sheet, weapon: AnyWeapon, used: Sequence[Limb]) -> bool:
    """Whether a mode's limb or weapon has had its attack. Two empty hands have one each, and Multi-Strike lifts it."""
    limb = limb_for(weapon)
    both = limb == _HANDS and free_hands(sheet) == 2 and not (things_carried(sheet) or has_shield(sheet))
    return "multi_strike" not in sheet.traits and used.count(limb) > both


def at_hand(sheet: Sheet, weapons: Iterable[AnyWeapon], first: AnyWeapon | None) -> list[AnyWeapon]:
    """Those that can follow an attack with `first`: natural attacks, and what the hands hold."""

    def is_held(weapon: AnyWeapon) -> bool:
        if is_natural(weapon):
            return limb_for(weapon) != _HANDS or has_a_free_hand(sheet)
        if sheet.state.grasp:
            return is_at_hand(sheet, weapon)
        return same_thing(weapon, first) or same_thing(weapon, any_mode(sheet, sheet.state.off_hand))

    return [each for each in weapons if each.ready and is_held(each)]


def spare_weapons(sheet: Sheet, first: AnyWeapon | None, used: Sequence[Limb]) -> list[AnyWeapon]:
    """The sheet's melee and ranged modes that are at hand and have not had their attack."""
    listed = at_hand(sheet, (*sheet.melee, *sheet.weapons), first)
    return [each for each in listed if not is_spent(sheet, each, used)]
