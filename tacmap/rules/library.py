"""The generic weapons that ship with each system."""

import json
from functools import cache

from tacmap.assets import resource
from tacmap.rules.systems import system_named
from tacmap.schema import Record, read


@cache
def generic_weapons(system_id: str) -> tuple[Record, ...]:
    """The first is what a new token carries."""
    listed = json.loads(resource("weapons", f"{system_id}.json").read_bytes())
    return tuple(read(weapon, system_named(system_id).weapon_type) for weapon in listed)
