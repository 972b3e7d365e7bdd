"""Lays a freshly imported sheet over one that is in play."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec

from tacmap.files.importers.gurps.attacks.modes import STATISTICS
from tacmap.rules.common.weapons import unnumbered
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
from tacmap.rules.gurps.model.notation.statistics import parse_shots
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.schema import replace, to_json
from tacmap.schema.record import wear_fields

W = TypeVar("W", bound=Weapon | MeleeWeapon)
_NOT_IN_FILES = ("ecm", "jams")
"""The fields of a sheet that only the GM sets."""
_STATED = (
    "skill",
    "st_in_skill",
    "damage",
    "ask_damage",
    "linked",
    "follow_up",
    "enhancements",
    "kind",
    "tl",
    *STATISTICS,
)
"""The fields of a weapon that a file always states, even when the value is the default."""


def refreshed(old: Sheet, new: Sheet) -> Sheet:
    """Returns the sheet in play with the file's new numbers.

    Weapons keep their order. One that the GM handed over stays; one that has left the file goes.
    """
    kept = {key: getattr(old, key) for key in (*wear_fields(Sheet), *_NOT_IN_FILES)}
    weapons, melee = _merged(old.weapons, new.weapons, _refreshed), _merged(old.melee, new.melee, _refreshed_melee)
    return replace(new, **kept, weapons=weapons, melee=melee)


def _merged(old: Sequence[W], new: Sequence[W], update: Callable[[W, W], W]) -> tuple[W, ...]:
    fresh = {weapon.name: weapon for weapon in new}
    weapons = [
        update(weapon, fresh.pop(weapon.name)) if weapon.name in fresh else weapon
        for weapon in old
        if weapon.name in fresh or not weapon.st_in_skill
    ]
    return (*weapons, *map(unnumbered, fresh.values()))


def _refreshed_melee(old: MeleeWeapon, new: MeleeWeapon) -> MeleeWeapon:
    return replace(new, **{key: getattr(old, key) for key in wear_fields(MeleeWeapon)})


def _refreshed(old: Weapon, new: Weapon) -> Weapon:
    """Updates a weapon from the file. A scope or silencer that the GM fitted stays, since the file omits it."""
    given = {key: value for key, value in msgspec.structs.asdict(new).items() if key in (*_STATED, *to_json(new))}
    given = {key: value for key, value in given.items() if key not in wear_fields(Weapon)}
    given["spares"] = old.spares or new.spares
    capacity = parse_shots(new.shots).capacity
    loaded = None if old.loaded is None or capacity is None else min(old.loaded, capacity)
    return replace(
        old, **{**given, "loaded": loaded, "quantity": new.quantity if old.quantity is None else old.quantity}
    )
