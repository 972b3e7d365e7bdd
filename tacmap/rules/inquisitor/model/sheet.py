"""An Inquisitor character's profile and wounds, and what it has done this turn."""

import re
from typing import Annotated, Any

from msgspec.structs import force_setattr

from tacmap import text
from tacmap.rules.common.weapons import (
    Hands,
    find_weapon,
    hands_holding,
    held_weapon,
    numbered_together,
    with_changes,
)
from tacmap.rules.engine.dice import parse_dice
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.rules.inquisitor.tables import LOCATIONS, PaceName, half_up, kind_of
from tacmap.scene import HexField, Token
from tacmap.schema import Field, InputError, Record, plain, replace
from tacmap.text import Text, render, t

SYSTEM_ID = "inquisitor"
MOST_INJURY = 1_000_000_000
_MOST_FIELD_TOTALS = 100
_ARMOURED: dict[str, Text] = {
    **LOCATIONS,
    **dict.fromkeys(("arm", "arms"), t("inq.location.arms", "Arms")),
    **dict.fromkeys(("leg", "legs"), t("inq.location.legs", "Legs")),
    "all": t("inq.location.all", "Everywhere else"),
}


def _show(value: int | dict[str, int]) -> str:
    if isinstance(value, int):
        return str(value)
    return ", ".join(f"{key.replace('_', ' ')} {number}" for key, number in value.items())


def _enter(typed: str) -> str | dict[str, str]:
    """Parses a typed number such as `3`, or a list by location such as `chest 6, legs 3`."""
    line = plain(typed)
    if line.isdigit():
        return line
    entries = [re.fullmatch(r"\s*([^\d:]*[^\d:\s])[\s:]*(\d+)\s*", entry) for entry in line.split(",") if entry.strip()]
    if not all(entries):
        raise InputError(t("inq.bad_locations", "“{typed}” is not a list such as chest 3, head 1", typed=typed[:60]))
    keys = {render(name, "zh_CN"): key for key, name in _ARMOURED.items()}
    return {keys.get(entry[1], entry[1]): entry[2] for entry in entries if entry}


def _check_field(typed: str) -> None:
    if len(parse_dice(typed).totals) > _MOST_FIELD_TOTALS:
        raise InputError(t("inq.bad_field", "“{typed}” is too many dice for a force field", typed=typed[:60]))


def _at(armour: int | dict[str, int], location: str) -> int:
    if isinstance(armour, int):
        return armour
    keys = (location, kind_of(location), f"{kind_of(location)}s", "all")
    return next((armour[key] for key in keys if key in armour), 0)


class TurnRecord(Record, frozen=True):
    """What a figure has done in its present turn."""

    taken: int = 0
    left: int | None = None
    """The actions left of those won on the action dice. None if the dice were not rolled."""
    mishap: bool = False
    """The next risky action goes wrong."""
    steady_yd: int = 0
    """The yards moved this turn at a steady pace: walking, sneaking or running."""
    just_moved: bool = False
    """Whether the last action was a move that a shot can still be made part of."""
    other_hand_due: bool = False
    """The first of two weapons has been used, and the second shares its action."""
    parries: tuple[int, int] = (0, 0)
    """The parries made with the weapon hand, dodges included, and with the off hand."""
    shocked: tuple[int, ...] = ()
    """The ids of the figures that its shock weapon has made test this turn."""


class Aim(Record, frozen=True):
    weapon: int
    hex: HexField
    target: int | None = None
    levels: int = 1


class Fire(Record, frozen=True):
    """A fire on one location of a figure, with its damage dice."""

    location: Annotated[str, Field(words=LOCATIONS)]
    damage: Annotated[str, Field(check=parse_dice)]


class Sheet(Record, frozen=True):
    """An Inquisitor character sheet.

    Toughness is called `t`, which hides the message function of that name in this class.
    """

    bs: Annotated[int, Field(text.t("inq.sheet.bs", "Ballistic skill"), 0, 9999)] = 60
    s: Annotated[int, Field(text.t("inq.sheet.s", "Strength"), 0, 9999)] = 50
    t: Annotated[int, Field(text.t("inq.sheet.t", "Toughness"), 1, 9999)] = 50
    i: Annotated[int, Field(text.t("inq.sheet.i", "Initiative"), 0, 999)] = 50
    nv: Annotated[int, Field(text.t("inq.sheet.nv", "Nerve"), 0, 9999)] = 50
    armour: Annotated[
        int | dict[str, int],
        Field(
            text.t("inq.sheet.armour", "Armour"), 0, 9999, words=_ARMOURED, terms=_ARMOURED, show=_show, enter=_enter
        ),
    ] = 0
    injury_total: Annotated[int, Field(text.t("inq.sheet.injury_total", "Injury total"), 0, MOST_INJURY, wear=True)] = 0
    injuries: Annotated[
        dict[str, int],
        Field(
            text.t("inq.sheet.injuries", "Injury levels"),
            0,
            5,
            words=LOCATIONS,
            terms=_ARMOURED,
            show=_show,
            enter=_enter,
            folded=True,
            wear=True,
        ),
    ] = {}
    ws: Annotated[int, Field(text.t("inq.sheet.ws", "Weapon skill"), 0, 9999)] = 50
    wp: Annotated[int, Field(text.t("inq.sheet.wp", "Willpower"), 0, 9999, folded=True)] = 50
    sg: Annotated[int, Field(text.t("inq.sheet.sg", "Sagacity"), 0, 9999, folded=True)] = 50
    ld: Annotated[int, Field(text.t("inq.sheet.ld", "Leadership"), 0, 9999, folded=True)] = 50
    size: Annotated[float, Field(text.t("inq.sheet.size", "Size (human is 1)"), 0.05, 50, folded=True)] = 1.0
    left_handed: Annotated[bool, Field(text.t("inq.sheet.left_handed", "Left-handed"), folded=True)] = False
    ablative: Annotated[
        int | dict[str, int],
        Field(
            text.t("inq.sheet.ablative", "Ablative armour"), 0, 9999,
            words=_ARMOURED, terms=_ARMOURED, show=_show, enter=_enter, folded=True,
        ),
    ] = 0  # fmt: skip
    force_field: Annotated[
        str | None, Field(text.t("inq.sheet.field", "Force field"), check=_check_field, folded=True)
    ] = None
    heatproof: Annotated[bool, Field(text.t("inq.sheet.heatproof", "Heatproof armour"), folded=True)] = False
    reflective: Annotated[bool, Field(text.t("inq.sheet.reflective", "Reflective armour"), folded=True)] = False
    stun_turns: Annotated[
        int, Field(text.t("inq.sheet.stun_turns", "Turns of stun"), 0, 999, folded=True, wear=True)
    ] = 0
    unarmed: Annotated[str, Field(text.t("inq.sheet.unarmed", "Unarmed damage"), check=parse_dice, folded=True)] = (
        "D3+1"
    )
    charge_yd: Annotated[int, Field(text.t("inq.sheet.charge", "Charge"), 1, 50, folded=True)] = 6
    fall_damage: Annotated[
        str, Field(text.t("inq.sheet.fall", "Damage for each 2 yd fallen"), check=parse_dice, folded=True)
    ] = "D10"
    night_vision: Annotated[int, Field(text.t("inq.sheet.night_vision", "Night vision"), 0, 9, folded=True)] = 0
    dark_vision: Annotated[bool, Field(text.t("inq.sheet.dark_vision", "Sees in the dark"), folded=True)] = False
    weapons: Annotated[tuple[Weapon, ...], Field(longest=10_000)] = ()
    melee: Annotated[tuple[MeleeWeapon, ...], Field(longest=200)] = ()
    skills: Annotated[dict[str, int], Field(low=-100, high=1000, longest=2000)] = {}
    in_hand: Annotated[int, Field(low=0, wear=True)] = 0
    worst: Annotated[dict[str, int], Field(wear=True)] = {}
    """The worst level that each location has reached, which limits its healing."""
    fires: Annotated[tuple[Fire, ...], Field(wear=True)] = ()
    aim: Annotated[Aim | None, Field(wear=True)] = None
    this_turn: Annotated[TurnRecord, Field(wear=True)] = TurnRecord()
    last_pace: Annotated[PaceName | None, Field(wear=True)] = None
    last_yd: Annotated[int, Field(wear=True)] = 0
    """The yards covered in the last action, if that was a move. `last_pace` is its pace."""
    engaged: Annotated[tuple[int, ...], Field(longest=200, wear=True)] = ()
    """The ids of the figures that it has fought hand to hand. They stay in close combat while within 3 yd."""
    pressed: Annotated[bool, Field(wear=True)] = False
    """Whether its last turn ended toe to toe with one of them, where a long weapon is a hindrance."""

    def __post_init__(self) -> None:
        weapons, melee = numbered_together(self.weapons, self.melee)
        force_setattr(self, "weapons", weapons)
        force_setattr(self, "melee", melee)

    @property
    def full_speed(self) -> int:
        """Speed before injuries, worked out from Initiative."""
        return half_up(self.i, 20) + 1

    @property
    def base_injury(self) -> int:
        """The injury that makes one level at a location."""
        return max(1, half_up(self.t, 10))

    @property
    def shock_value(self) -> int:
        """The injury from one hit that calls for a system shock test."""
        return max(1, half_up(self.t, 5))

    @property
    def consciousness(self) -> int:
        """The highest injury total at which the figure stays conscious."""
        return half_up(self.t, 2)

    @property
    def held(self) -> Weapon | None:
        """The ranged weapon in hand, or else the first that it carries."""
        return held_weapon(self.weapons, self.in_hand)

    @property
    def carried(self) -> tuple[Weapon | MeleeWeapon, ...]:
        return *self.weapons, *self.melee

    @property
    def wielded(self) -> Weapon | MeleeWeapon | None:
        """The weapon that a plain drag uses."""
        return find_weapon(self.melee, self.in_hand) or self.held or next(iter(self.melee), None)

    @property
    def hands(self) -> Hands:
        return hands_holding(self.wielded, bool(self.wielded and self.wielded.two_handed), self.left_handed)

    def armour_at(self, location: str) -> int:
        """Returns the armour worn at a location, with that of a shield which covers it."""
        arm = self.arm(off_hand=True)
        covers = {"buckler": (arm,), "shield": (arm, "chest", "abdomen")}
        shields = (each.armour for each in self.melee if each.usable and location in covers.get(each.kind, ()))
        return _at(self.armour, location) + max(shields, default=0)

    def ablative_at(self, location: str) -> int:
        return _at(self.ablative, location)

    def resists(self, energy: str) -> bool:
        """Whether its armour is worth a D6 more against this kind of damage."""
        return self.reflective if energy == "laser" else self.heatproof and energy in ("plasma", "heat")

    def arm(self, off_hand: bool = False) -> str:
        """Returns the location of the weapon arm, or of the other arm if `off_hand`."""
        return "left_arm" if self.left_handed != off_hand else "right_arm"


_PLAIN = Sheet()


def sheet_of(token: Token) -> Sheet:
    sheet: Sheet = token.sheets.get(SYSTEM_ID) or _PLAIN
    return sheet


def with_fields(token: Token, **changes: Any) -> Token:
    """Returns the token with these fields of its Inquisitor sheet changed."""
    return token.with_sheet(SYSTEM_ID, replace(sheet_of(token), **changes))


def with_turn_record(token: Token, **changes: Any) -> Token:
    return with_fields(token, this_turn=replace(sheet_of(token).this_turn, **changes))


def with_weapon(token: Token, weapon_id: int, **changes: Any) -> Token:
    """Returns the token with these fields of one weapon changed, whether ranged or for close combat."""
    sheet = sheet_of(token)
    if find_weapon(sheet.melee, weapon_id):
        return with_fields(token, melee=with_changes(sheet.melee, weapon_id, changes))
    return with_fields(token, weapons=with_changes(sheet.weapons, weapon_id, changes))


def weapon_of(token: Token, wanted: int | None) -> Weapon | None:
    """The ranged weapon with that id, or by default the one in hand. None if there is no such weapon."""
    sheet = sheet_of(token)
    return sheet.held if wanted is None else find_weapon(sheet.weapons, wanted)
