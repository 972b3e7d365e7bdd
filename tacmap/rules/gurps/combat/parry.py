"""What a figure can parry and block with, and the scores before posture, arc and shield."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tacmap.cache import by_identity
from tacmap.geometry.hexes import directions_to
from tacmap.rules.gurps.combat.incoming import Contact, Incoming
from tacmap.rules.gurps.model.body import free_hands
from tacmap.rules.gurps.model.in_hand import is_at_hand
from tacmap.rules.gurps.model.melee_modes import (
    BARE_HANDS,
    Mode,
    grapple,
    has_a_free_hand,
    in_off_hand,
    listed_modes,
    melee_held,
    punch,
    skill_level,
)
from tacmap.rules.gurps.model.melee_weapon import CLOSE, item_name, parse_defence
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.rules.gurps.tables import MELEE
from tacmap.scene import Token
from tacmap.text import Text, t

PARRY = t("gurps.parry", "Parry")
_FRONT = (5, 0, 1)
_SIDES = {"right": 2, "left": 4}
_BREAKS_BY_QUALITY = {"cheap": 2, "good": 0, "fine": -1, "very_fine": -2}
_BREAKING_RATIO = 3


class Parry(NamedTuple):
    """One way to parry an attack."""

    mode: Mode | None
    """None for the sheet's own Parry."""
    base: int
    lines: tuple[tuple[int, Text], ...] = ()
    breaks_on: int = 0
    """The highest roll of 1d on which the weapon breaks."""

    @property
    def item(self) -> int:
        return self.mode.item if self.mode else BARE_HANDS

    @property
    def label(self) -> Text:
        if self.mode is None or self.mode.item == BARE_HANDS:
            return PARRY
        return t("gurps.parry_with", "Parry with {weapon}", weapon=self.mode.label)

    @property
    def short_label(self) -> Text:
        """Its name on a button and in the log, without a weapon's mode."""
        if self.mode is None:
            return PARRY
        if self.mode.item == BARE_HANDS:
            return t("gurps.parry_bare", "Parry bare-handed")
        name = self.mode.label if self.mode.weapon.unarmed else item_name(self.mode.weapon.name)
        return t("gurps.parry_with", "Parry with {weapon}", weapon=name)

    @property
    def score(self) -> int:
        return self.base + sum(value for value, _ in self.lines)

    @property
    def futile(self) -> bool:
        return self.breaks_on > 6


def comes_from(defender: Token, attacker: Token, side: Literal["left", "right"]) -> bool:
    """Whether the attack comes from the front, or from this side."""
    sides = ((each - defender.facing) % 6 for each in directions_to(defender.hex, attacker.hex))
    return any(each in (*_FRONT, _SIDES[side]) for each in sides)


def is_master(sheet: Sheet) -> bool:
    return "weapon_master" in sheet.traits or "trained_by_a_master" in sheet.traits


def parry_score(mode: Mode) -> int | None:
    """A mode's Parry before any attack's modifiers, or None if it has none."""
    if mode.parry is None:
        return None
    skill = mode.weapon.skill + mode.st_short + mode.slipping
    return skill // 2 + 3 + mode.parry.modifier + mode.weapon.parry_bonus + mode.sheet.reflexes + mode.burden


def block_score(sheet: Sheet) -> int | None:
    """A figure's Block before its shield's DB, or None if it has nothing ready to block with."""
    scores = [
        mode.weapon.skill // 2 + 3 + rating.modifier + sheet.reflexes
        for mode in listed_modes(sheet)
        if (rating := parse_defence(mode.weapon.block)) and mode.trouble is None
    ]
    if sheet.shield_slung:
        return None
    if not (sheet.shield_db if sheet.shield else (sheet.block is not None or scores) and not sheet.state.shield_down):
        return None
    if sheet.block is not None:
        return sheet.block
    skill = skill_level(sheet, "shield")
    return max(scores, default=(sheet.dx - 4 if skill is None else skill) // 2 + 3 + sheet.reflexes)


@by_identity(64)
def parrying_modes(sheet: Sheet) -> list[Mode]:
    """The ready modes in hand that have a Parry, and the bare hands if one is free."""
    modes = [mode for mode in listed_modes(sheet) if mode.parry and not mode.trouble and is_at_hand(sheet, mode.weapon)]
    if not has_a_free_hand(sheet):
        modes = [mode for mode in modes if mode.weapon.unarmed != "hand" or sheet.state.grasp is None]
    else:
        modes += [mode for mode in (punch(sheet), grapple(sheet)) if mode.parry]
    return modes if free_hands(sheet) else []


def plain_parry(sheet: Sheet) -> int | None:
    """The Parry that a GM would look up: the best, against nothing in particular."""
    if sheet.parry is not None and not sheet.melee:
        return sheet.parry
    return max((parry_score(mode) or 0 for mode in parrying_modes(sheet)), default=None)


def parries_against(incoming: Incoming, defender: Token, retreating: bool, ran_round: bool) -> Iterator[Parry]:
    """Yields every way in which a figure can parry an attack."""
    sheet, contact = sheet_of(defender), incoming.contact
    on_the_right = ran_round or comes_from(defender, incoming.attacker, "right")
    on_the_left = ran_round or comes_from(defender, incoming.attacker, "left")
    behind = contact is not None and not (on_the_left or on_the_right)
    backwards = (-2 * behind, t("gurps.mod.parry_behind", "Parrying to the back"))
    stowed = sheet.melee and sheet.state.grasp and all(mode.weapon.unarmed for mode in parrying_modes(sheet))
    if sheet.parry is not None and not (contact and sheet.melee) and not stowed:
        if on_the_right or behind:
            yield Parry(None, sheet.parry, (backwards, *_lines(None, sheet, contact, retreating)))
        return
    other = in_off_hand(sheet)
    for mode in parrying_modes(sheet):
        left_handed = bool(other and other.item == mode.item)
        either_side = mode.two_handed or (mode.weapon.unarmed and contact)
        covered = (on_the_left or on_the_right) if either_side else on_the_left if left_handed else on_the_right
        if (covered or behind) and _can_meet(mode, contact, retreating):
            awkward = left_handed and "ambidexterity" not in sheet.traits and not mode.weapon.unarmed
            lines = (backwards, (MELEE.off_hand_parry if awkward else 0, t("gurps.off_hand", "Off hand")))
            lines_of_attack = _lines(mode, sheet, contact, retreating)
            yield Parry(mode, parry_score(mode) or 0, (*lines, *lines_of_attack), _breaks_on(mode, contact))


def _can_meet(mode: Mode, contact: Contact | None, retreating: bool) -> bool:
    sheet = mode.sheet
    if mode.parry and mode.parry.unbalanced and mode.item in sheet.state.swung:
        return False
    if contact is None:
        return True
    held = melee_held(sheet)
    basic_lift = (sheet.st + sheet.lifting_st) ** 2 / 5
    return not (
        (contact.flail and mode.fencing)
        or (contact.close and not retreating and CLOSE not in mode.reaches)
        or (contact.at_weapon and not (held and held.item == mode.item))
        or (contact.weight or 0) > basic_lift * (2 if mode.two_handed else 1)
    )


def _lines(mode: Mode | None, sheet: Sheet, contact: Contact | None, retreating: bool) -> Iterator[tuple[int, Text]]:
    fencing, style = bool(mode and mode.fencing), mode.weapon.style if mode else None
    earlier = sheet.state.parries.count(mode.item if mode else BARE_HANDS)
    yield -earlier * (4 >> (fencing + is_master(sheet))), t("gurps.mod.parried_before", "Has parried already")
    if contact is None:
        return
    if retreating:
        yield 3 if fencing or style in ("boxing", "judo", "karate") else 1, t("gurps.retreat", "Retreat")
    bare = mode and mode.weapon.unarmed not in (None, "body")  # A horn or a tail parries as a weapon does.
    if bare and not (contact.unarmed or contact.thrust or style in ("judo", "karate")):
        yield -3, t("gurps.mod.bare_hands", "Bare hands against a weapon")


def _breaks_on(mode: Mode, contact: Contact | None) -> int:
    own = mode.weapon.weight
    if not (own and contact and contact.weight) or mode.weapon.unarmed:
        return 0
    ratio = int(contact.weight / own + 1e-9)
    return max(0, ratio - 1 + _BREAKS_BY_QUALITY[mode.weapon.quality]) if ratio >= _BREAKING_RATIO else 0
