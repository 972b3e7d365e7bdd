"""Lays a freshly imported sheet over one that is in play."""

import msgspec

from tacmap.files.importers.gurps.modes import STATISTICS
from tacmap.rules.gurps.model.notation.statistics import parse_shots
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.schema import replace, to_json

# Naming what a file says, and not what play changes, keeps any play state that the rules add later.
_SHEET = (
    "st", "dx", "iq", "ht", "hp", "fp", "will", "per", "speed", "move", "dodge", "sm", "dr", "dr_against", "flexible",
    "body", "locations", "parry", "block", "shield", "night_vision", "armoury", "traits", "telescopic",
    "forward_observer", "blade", "shield_dr", "shield_hp",
)  # fmt: skip
_WEAPON = ("skill", "st_in_skill", "damage", "ask_damage", "linked", "follow_up", "kind", "tl", *STATISTICS)


def refreshed(old: Sheet, new: Sheet) -> Sheet:
    """Returns the sheet in play with the file's new numbers.

    Weapons keep their order. One that the GM handed over stays; one that has left the file goes.
    """
    fresh = {weapon.name: weapon for weapon in new.weapons}
    weapons = [
        _refreshed(weapon, fresh.pop(weapon.name)) if weapon.name in fresh else weapon
        for weapon in old.weapons
        if weapon.name in fresh or not weapon.st_in_skill
    ]
    return replace(old, **{key: getattr(new, key) for key in _SHEET}, weapons=(*weapons, *fresh.values()))


def _refreshed(old: Weapon, new: Weapon) -> Weapon:
    """Updates a weapon from the file. A scope or silencer that the GM fitted stays, since the file omits it."""
    given = {key: value for key, value in msgspec.structs.asdict(new).items() if key in (*_WEAPON, *to_json(new))}
    capacity = parse_shots(new.shots).capacity
    loaded = None if old.loaded is None or capacity is None else min(old.loaded, capacity)
    return replace(
        old, **{**given, "loaded": loaded, "quantity": new.quantity if old.quantity is None else old.quantity}
    )
