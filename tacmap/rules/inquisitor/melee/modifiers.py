"""The modifiers to a blow's number to hit, and its damage."""

from collections.abc import Iterator

from tacmap.rules.engine.dice import parse_dice
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.inquisitor.combat.defence import reach_modifier, weapon_skill
from tacmap.rules.inquisitor.combat.engagement import rise_yd
from tacmap.rules.inquisitor.combat.guard import TOO_HEAVY, as_used, has_both_hands, main_weapon, strength_behind
from tacmap.rules.inquisitor.harm.formula import Blow
from tacmap.rules.inquisitor.model.injuries import lying, out_of_action_condition
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.rules.inquisitor.model.options import StrikeOptions
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of
from tacmap.rules.inquisitor.tables import tens_over_fifty
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def uses_off_hand(weapon: MeleeWeapon, options: StrikeOptions) -> bool:
    return options.off_hand or weapon.in_off_hand


def _too_heavy(sheet: Sheet, weapon: MeleeWeapon, options: StrikeOptions) -> bool:
    return strength_behind(sheet, weapon, options.one_handed or options.two_weapons) < weapon.strength


def handling(attacker: Token, weapon: MeleeWeapon, options: StrikeOptions, charged: bool) -> Iterator[Modifier]:
    """Yields WS and the modifiers that depend on the attacker alone."""
    yield from weapon_skill(attacker, uses_off_hand(weapon, options))
    if charged:
        yield Modifier("charge", 10, t("inq.mod.charge", "Charge"))
    if uses_off_hand(weapon, options):
        yield Modifier("off_hand", -20, t("inq.mod.off_hand", "Off hand"))
    if options.two_weapons:
        yield Modifier("two_weapons", -20, t("inq.mod.two_weapons", "Two weapons"))
    if _too_heavy(sheet_of(attacker), weapon, options):
        yield Modifier("heavy", TOO_HEAVY, t("inq.mod.too_heavy", "Too heavy"))


def against(scene: Scene, attacker: Token, weapon: MeleeWeapon | None, foe: Token) -> Iterator[Modifier]:
    """Yields the modifiers that depend on the foe. `weapon` is None for a pistol shot, which ignores Reach."""
    sheet = sheet_of(foe)
    if weapon and not out_of_action_condition(foe):
        yield reach_modifier(weapon, as_used(main_weapon(sheet), foe, attacker))
    if lying(foe):
        yield Modifier("prone", 20, t("inq.mod.foe_prone", "The foe is prone"))
    if rise_yd(scene, attacker, foe) >= 1:
        yield Modifier("height", 10, t("inq.mod.higher", "Higher ground"))
    if sheet.size < 0.5:
        yield Modifier("size", -30, t("inq.mod.small", "Small target"))
    if sheet.size > 1.5:
        yield Modifier("size", 30, t("inq.mod.large", "Large target"))


def blow_with(sheet: Sheet, weapon: MeleeWeapon, options: StrikeOptions) -> Blow:
    """Returns a weapon's `Blow`: with the Strength bonus, and halved if it is too heavy for its wielder."""
    one_handed = options.one_handed or options.two_weapons or not has_both_hands(sheet)
    strength = 0 if weapon.kind == "polearm" and one_handed else strength_behind(sheet, weapon, one_handed)
    dice = parse_dice(weapon.damage)
    dice = replace(dice, adds=dice.adds + tens_over_fifty(strength))
    return Blow(dice, "solid", 0.5 if _too_heavy(sheet, weapon, options) else 1, by_hand=True)
