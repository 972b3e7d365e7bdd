"""The look-up tables, and the numbers of melee that a GM may edit in resources/gurps-melee-rules.json."""

from bisect import bisect_left
from functools import lru_cache
from itertools import count
from typing import Annotated

import msgspec

from tacmap.assets import resource
from tacmap.schema import InputError
from tacmap.text import t

_Positive = Annotated[int, msgspec.Meta(ge=1, le=100)]


class _ByPosture(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    standing: int
    crouching: int
    kneeling: int
    sitting: int
    crawling: int
    prone: int


class MeleeNumbers(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The numbers that no source has confirmed. docs/gurps-melee.md explains each."""

    past_a_foe: int
    off_hand_parry: int
    per_encumbrance_level: int
    shield_hinders_in_close_combat: bool
    crawling_strikes_only_close: bool
    determined_helps_wild_swing: bool
    evade_by_posture: _ByPosture
    evade_from_side: int
    evade_from_behind: int
    wrestling_bonus: tuple[int, int, int]
    sumo_bonus: tuple[int, int, int]
    grapple_location_divisor: _Positive
    tackle_bonus: int
    tackle_reach: Annotated[int, msgspec.Meta(ge=0, le=100)]
    choke_one_hand: int
    flying_weapon_dice: _Positive
    side_effect_damage_per_penalty: _Positive
    side_effect_minutes: int
    sticky_seconds: _Positive
    per_bad_grip_level: int


def read_melee_numbers(data: bytes) -> MeleeNumbers:
    """Reads the editable numbers. Raises InputError, naming the file and the entry."""
    try:
        return msgspec.json.decode(data, type=MeleeNumbers)
    except msgspec.DecodeError as error:
        text = t("gurps.bad_numbers", "{file} cannot be read: {why}", file=_NUMBERS, why=str(error))
        raise InputError(text) from None


_NUMBERS = "gurps-melee-rules.json"
MELEE = read_melee_numbers(resource(_NUMBERS).read_bytes())
_STEPS_YD = (2, 3, 5, 7, 10, 15)
_OCCUPANTS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
_OCCUPANT_HIT = (17, 16, 14, 12, 10, 9, 8, 7, 6, 5, 4, 3)
_SMALL_YD = (0.2, 0.3, 0.5, 0.7, 1, 1.5)


@lru_cache(maxsize=1024)
def range_modifier(yards: float) -> int:
    return -next(step for step in count() if yards <= _STEPS_YD[step % 6] * 10 ** (step // 6))


def size_modifier(yards: float) -> int:
    return bisect_left(_SMALL_YD, yards) - 6 if yards <= _SMALL_YD[-1] else -range_modifier(yards)


def rapid_fire_bonus(projectiles: int) -> int:
    if projectiles < 50:
        return bisect_left((4, 8, 12, 16, 24), projectiles)
    return 5 + (projectiles // 50).bit_length()


def effective_range(ground_yd: int, rise_yd: float) -> int:
    """The range in yards after allowing for height. `rise_yd` is how far the target is above the attacker."""
    if rise_yd >= 0:
        return ground_yd + int(rise_yd + 1e-9)
    return max(ground_yd - int(-rise_yd / 2 + 1e-9), (ground_yd + 1) // 2)


def occupant_hit_number(occupants: int, sm: int) -> int:
    """The 3d target number for damage that penetrates a vehicle to hit an occupant."""
    index = 4 - min(bisect_left(_OCCUPANTS, occupants), 8) + max(1, min(sm, 11)) - 1
    return _OCCUPANT_HIT[max(0, min(index, len(_OCCUPANT_HIT) - 1))]


def watch_modifier(hexes: int, one_line: bool) -> int:
    """The opportunity fire penalty for watching so many hexes. It is at worst -2 if they form one line."""
    return max(-bisect_left((1, 2, 4, 6, 10), hexes), -2 if one_line else -5)
