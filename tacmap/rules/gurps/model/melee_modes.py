"""A figure's melee modes with their statistics worked out, and what its hands hold."""

import math
import re
from typing import Any, NamedTuple

from tacmap.cache import by_identity
from tacmap.rules.common.weapons import NO_ID, Hands, find_weapon, with_changes
from tacmap.rules.engine.dice import Dice
from tacmap.rules.gurps.model.body import free_hands
from tacmap.rules.gurps.model.in_hand import any_mode, hands_of, let_go_of
from tacmap.rules.gurps.model.melee_weapon import (
    CLOSE,
    DefenceRating,
    Limb,
    MeleeWeapon,
    Style,
    item_name,
    parse_defence,
    parse_reach,
)
from tacmap.rules.gurps.model.notation.damage import Damage, Unreadable, parse_damage
from tacmap.rules.gurps.model.notation.damage_words import STICKS
from tacmap.rules.gurps.model.notation.muscle import muscle_dice
from tacmap.rules.gurps.model.notation.statistics import Strength, parse_shots, parse_strength
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, with_fields
from tacmap.rules.gurps.tables import MELEE
from tacmap.scene import Token
from tacmap.schema import plain, replace
from tacmap.text import Text, t, verbatim

PUNCH, KICK, GRAPPLE, SLAM, SHOVE = range(1_000_000, 1_000_005)
"""The ids of the attacks that every figure has."""
BARE_HANDS = -2
"""The item number under which parries with the hands are counted."""
BUILT_IN: dict[int, Text] = {
    PUNCH: t("gurps.punch", "Punch"),
    KICK: t("gurps.kick", "Kick"),
    GRAPPLE: t("gurps.grapple", "Grapple"),
    SLAM: t("gurps.slam", "Slam"),
    SHOVE: t("gurps.shove", "Shove"),
}
_OF_ALL_MODES = {"ready", "broken", "injury", "grip", "stuck_in", "weight", "quality", "dr"}
_REACH_BY_SM = (0, 0, 1, 2, 3, 5, 7, 10, 15, 20, 30)
_BONUS_BY_SKILL = {
    "brawling": (0, 0, 1), "boxing": (0, 1, 2), "karate": (1, 2, 2), "wrestling": MELEE.wrestling_bonus,
    "sumo wrestling": MELEE.sumo_bonus,
}  # fmt: skip
"""The damage or ST bonus of an unarmed skill at DX, DX+1 and DX+2 or more."""


class Mode(NamedTuple):
    """A melee mode in its user's hands."""

    weapon: MeleeWeapon
    sheet: Sheet

    @property
    def id(self) -> int:
        return self.weapon.id

    @property
    def item(self) -> int:
        return BARE_HANDS if self.weapon.unarmed == "hand" else self.weapon.item

    @property
    def label(self) -> Text:
        return BUILT_IN.get(self.id) or verbatim(self.weapon.name)

    @property
    def listed(self) -> Damage:
        """The damage as written, which may still be a swing or a thrust."""
        try:
            listed = parse_damage(self.weapon.damage)
        except Unreadable:
            return Damage()
        return Damage(None, listed.type, listed.divisor) if self.weapon.ask_damage else listed

    @property
    def damage(self) -> Damage:
        return self.listed.settled(max(0, self.sheet.damage_st(self.strength.least))).enhanced(self.weapon.enhancements)

    @property
    def follow_up(self) -> Damage | None:
        damage = parse_damage(self.weapon.follow_up).settled(self.sheet.st)
        return damage if damage.dice or damage.resist else None

    @property
    def swings(self) -> bool:
        return self.weapon.motion == "swing" if self.weapon.motion else self.listed.muscle == "sw"

    @property
    def thrusts(self) -> bool:
        return self.weapon.motion == "thrust" if self.weapon.motion else self.listed.muscle == "thr"

    @property
    def sticks(self) -> bool:
        return (
            self.weapon.pick
            or any(map(STICKS.fullmatch, self.listed.unread))
            or (self.swings and self.listed.type == "imp")
        )

    @property
    def strength(self) -> Strength:
        return parse_strength(self.weapon.st)

    @property
    def st_short(self) -> int:
        """The skill penalty for too little ST, as a negative number, less what the skill already counts."""
        least = self.strength.least
        counted = min(0, self.sheet.st - least) if self.weapon.st_in_skill else 0
        return min(0, self.sheet.st_now - least) - counted

    @property
    def burden(self) -> int:
        """What encumbrance takes from a fencing weapon, Judo or Karate. An imported skill already counts it."""
        nimble = self.fencing or self.weapon.style in ("judo", "karate")
        return MELEE.per_encumbrance_level * self.sheet.encumbrance if nimble and not self.weapon.st_in_skill else 0

    @property
    def slipping(self) -> int:
        """What Bad Grip takes from the skill of a weapon that is held."""
        return 0 if self.weapon.unarmed else MELEE.per_bad_grip_level * self.sheet.bad_grip

    @property
    def parry(self) -> DefenceRating | None:
        return parse_defence(self.weapon.parry)

    @property
    def fencing(self) -> bool:
        return bool(self.parry and self.parry.fencing)

    @property
    def reaches(self) -> tuple[int, ...]:
        """Every distance at which it can strike. Size lengthens a mode whose damage is not already worked out."""
        yards, sm = parse_reach(self.weapon.reach).yards, self.sheet.sm
        if not yards or sm < 1 or not (self.listed.muscle or self.weapon.reach_grows):
            return yards
        longest = max(1, yards[-1] + _REACH_BY_SM[min(sm, len(_REACH_BY_SM) - 1)])
        return (*yards, *range(yards[-1] + 1, longest + 1))

    @property
    def gripped(self) -> bool:
        return parse_reach(self.weapon.reach).gripped and len(self.reaches) > 1

    @property
    def reaches_now(self) -> tuple[int, ...]:
        """The distances at which it strikes as it is now held."""
        grip = self.weapon.grip
        return (grip,) if self.gripped and grip is not None and grip in self.reaches else self.reaches

    @property
    def longest(self) -> int:
        return max(self.reaches_now, default=CLOSE)

    @property
    def has_both_hands(self) -> bool:
        """Whether the other hand is sound, and free of a shield or a second weapon."""
        other = any_mode(self.sheet, self.sheet.state.off_hand)
        busy = self.sheet.shield_db or (other and other.item != self.item and other.ready)
        return free_hands(self.sheet) == 2 and not busy

    @property
    def two_handed(self) -> bool:
        return self.strength.has("†‡") and self.has_both_hands

    @property
    def beyond_one_hand(self) -> bool:
        """Whether its user is too weak to wield it in one hand."""
        times = 3 if self.strength.has("‡") else 1.5
        return self.strength.has("†‡") and self.sheet.st < times * self.strength.least

    @property
    def too_big_for_one_hand(self) -> bool:
        return self.beyond_one_hand and not self.has_both_hands

    @property
    def unready_after(self) -> bool:
        """Whether each attack leaves it unready."""
        least, st = self.strength.least, self.sheet.st
        if self.strength.has("‡"):
            return st < math.ceil(1.5 * least)
        return self.strength.has("†") and not self.has_both_hands and st < 2 * least

    @property
    def trouble(self) -> Text | None:
        """Why it can neither attack nor parry, in a word or two."""
        weapon = self.weapon
        if weapon.broken:
            return t("gurps.fault.broken", "Broken")
        if weapon.stuck_in is not None:
            return t("gurps.chip.stuck", "stuck")
        if self._thrown_away:
            return t("gurps.chip.thrown", "thrown")
        if self._limb_is_out:
            return t("gurps.chip.limb_out", "limb out")
        return None if weapon.ready else t("gurps.chip.unready", "not ready")

    @property
    def _limb_is_out(self) -> bool:
        """Whether it is a striker that is named after a crippled or numbed part, such as a wing."""
        lost = (*self.sheet.state.crippled, *self.sheet.state.numb)
        named = (re.search(rf"\b{re.escape(part)}s?\b", self.weapon.name.lower()) for part in lost)
        return self.weapon.unarmed == "body" and any(named)

    @property
    def _thrown_away(self) -> bool:
        name = item_name(self.weapon.name)
        return any(
            each.quantity == 0 and parse_shots(each.shots).thrown
            for each in self.sheet.weapons
            if each.item == self.weapon.item or item_name(each.name) == name
        )


@by_identity(64)
def _levels(sheet: Sheet) -> dict[str, int]:
    return {item_name(name).lower(): level for name, level in sorted(sheet.skills.items(), key=lambda each: each[1])}


def skill_level(sheet: Sheet, name: str) -> int | None:
    """The best level of a skill, whatever its speciality. `name` is in lower case."""
    return _levels(sheet).get(name)


def best_of(sheet: Sheet, *skills: str) -> int:
    """The best of DX and these skills."""
    return max([sheet.dx, *(skill_level(sheet, name) or 0 for name in skills)])


def skill_bonus(sheet: Sheet, name: str) -> int:
    """What an unarmed skill adds for each die of damage, or to ST in a grapple."""
    level = skill_level(sheet, name)
    return 0 if level is None or level < sheet.dx else _BONUS_BY_SKILL[name][min(2, level - sheet.dx)]


def _trained(sheet: Sheet, *styles: Style) -> tuple[int, Style | None]:
    """The best of these skills, or DX and None if it is better."""
    known = [(level, each) for each in styles if (level := skill_level(sheet, each)) is not None and level >= sheet.dx]
    return max(known, default=(sheet.dx, None))


def _built_in(sheet: Sheet, mode_id: int, name: str, limb: Limb, **fields: Any) -> Mode:
    return Mode(MeleeWeapon(name, id=mode_id, item=mode_id, unarmed=limb, **fields), sheet)


def _own(sheet: Sheet, word: str) -> Mode | None:
    """The sheet's best mode that is named `word`, or has it as its usage."""
    named = [each for each in sheet.melee if word in plain(each.name).lower().replace(")", "").split(" (")]
    return Mode(max(named, key=lambda each: each.skill), sheet) if named else None


def _thrust(sheet: Sheet, style: Style | None, adds: int) -> str:
    dice, _ = muscle_dice(max(0, sheet.striking), swing=False)
    return f"thr{adds + dice * (skill_bonus(sheet, style) if style else 0):+} cr"


@by_identity(64)
def punch(sheet: Sheet) -> Mode:
    skill, style = _trained(sheet, "brawling", "boxing", "karate")
    damage = _thrust(sheet, style, -1)
    return _own(sheet, "punch") or _built_in(
        sheet, PUNCH, "Punch", "hand", skill=skill, style=style, damage=damage, reach="C"
    )


def kick(sheet: Sheet) -> Mode:
    skill, style = _trained(sheet, "brawling", "karate")
    damage = _thrust(sheet, style, 0)
    return _own(sheet, "kick") or _built_in(
        sheet, KICK, "Kick", "foot", skill=skill - 2, style=style, damage=damage, reach="C,1", parry="No"
    )


@by_identity(64)
def grapple(sheet: Sheet) -> Mode:
    """The hands as they grapple, or parry with Judo."""
    skill = best_of(sheet, "judo", "sumo wrestling", "wrestling")
    style = "judo" if skill_level(sheet, "judo") == skill else None
    return _built_in(sheet, GRAPPLE, "Grapple", "hand", skill=skill, style=style, damage="", reach="C")


def slam(sheet: Sheet, reach: str = "C") -> Mode:
    skill = best_of(sheet, "brawling", "sumo wrestling")
    return _built_in(sheet, SLAM, "Slam", "body", skill=skill, damage="", reach=reach, parry="No", weight=sheet.st)


def shove(sheet: Sheet) -> Mode:
    skill = best_of(sheet, "sumo wrestling")
    return _built_in(sheet, SHOVE, "Shove", "hand", skill=skill, damage="thr cr", reach="C,1", parry="No")


def listed_modes(sheet: Sheet) -> list[Mode]:
    return [Mode(weapon, sheet) for weapon in sheet.melee]


def mode_with_id(sheet: Sheet, mode_id: int | None) -> Mode | None:
    if mode_id in (PUNCH, KICK):
        return punch(sheet) if mode_id == PUNCH else kick(sheet)
    weapon = find_weapon(sheet.melee, mode_id)
    return Mode(weapon, sheet) if weapon else None


def melee_in_hand(sheet: Sheet) -> Mode | None:
    """The melee mode that a plain drag uses, or None if the figure holds a ranged weapon or has no weapon."""
    weapon = find_weapon(sheet.melee, sheet.state.in_hand) or (None if sheet.weapons else next(iter(sheet.melee), None))
    return Mode(weapon, sheet) if weapon else None


def melee_held(sheet: Sheet) -> Mode | None:
    """The melee mode of what the right hand holds, which may not be the one that a drag uses."""
    return melee_in_hand(sheet) if sheet.state.grasp is None else mode_with_id(sheet, sheet.state.grasp.right)


def in_off_hand(sheet: Sheet) -> Mode | None:
    mode, held = mode_with_id(sheet, sheet.state.off_hand), melee_held(sheet)
    return mode if mode and mode.weapon.ready and not (held and held.item == mode.item) else None


def hands_held(token: Token) -> Hands:
    """The item in each hand, whether it is for melee or for shooting."""
    sheet = sheet_of(token)
    held, other = melee_held(sheet), in_off_hand(sheet)
    if held is None:
        hands = hands_of(token)
    elif held.weapon.unarmed:
        hands = Hands()
    else:
        hands = Hands(held.item, held.item if held.two_handed else None)
    return hands._replace(left=other.item) if other and hands.left is None else hands


def has_a_free_hand(sheet: Sheet) -> bool:
    """Whether a sound hand is empty, or can let go of a two-handed weapon."""
    held, grasp = melee_held(sheet), sheet.state.grasp
    armed = any_mode(sheet, grasp.right) if grasp else held and not held.weapon.unarmed and held.weapon.ready
    return free_hands(sheet) > bool(armed) + bool(sheet.shield_db or in_off_hand(sheet))


def with_melee(token: Token, mode_id: int, **fields: Any) -> Token:
    """Changes fields of one melee mode, and the state of the item's other modes with it."""
    modes = sheet_of(token).melee
    if (mode := find_weapon(modes, mode_id)) is None:
        return token
    shared = {key: fields[key] for key in fields.keys() & _OF_ALL_MODES}
    modes = tuple(replace(each, **shared) if each.item == mode.item else each for each in modes)
    if replace(mode, **fields).item_key != mode.item_key:  # A new name makes it a mode of another item.
        fields["item"] = NO_ID
    return with_fields(token, melee=with_changes(modes, mode_id, fields))


def without_melee_weapon(token: Token) -> Token:
    """The token after dropping the melee weapon in its hand. It is unchanged if it holds none."""
    held = melee_held(sheet_of(token))
    if held is None or held.weapon.unarmed or not held.weapon.ready:
        return token
    return with_melee(let_go_of(token, held.id), held.id, ready=False, stuck_in=None)


def with_adds(damage: Damage, adds: int) -> Damage:
    dice = damage.dice
    return damage._replace(dice=Dice(dice.count, dice.sides, dice.adds + adds, dice.multiplier)) if dice else damage
