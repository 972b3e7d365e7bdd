"""The generic weapons that ship with each system."""

import json
from functools import cache

from tacmap.assets import resource
from tacmap.rules.api.registry import system_named
from tacmap.schema import Record, read
from tacmap.text.catalogue import shipped_name

_language = "en"


def name_weapons_in(language: str) -> None:
    """Sets the language of the generic weapons' names. The command line never calls this, so its names stay English."""
    global _language
    _language = language


def generic_weapons(system_id: str, language: str | None = None) -> tuple[Record, ...]:
    """Returns the weapons that ship with a system. The first is what a new token carries."""
    return _listed(system_id, language or _language)


@cache
def _listed(system_id: str, language: str) -> tuple[Record, ...]:
    listed = json.loads(resource("weapons", f"{system_id}.json").read_bytes())
    kind = system_named(system_id).weapon_type
    return tuple(read({**weapon, "name": shipped_name(weapon["name"], language)}, kind) for weapon in listed)
