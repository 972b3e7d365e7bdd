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


def language_of_names() -> str:
    return _language


def generic_weapons(system_id: str, language: str | None = None) -> tuple[Record, ...]:
    """Returns the weapons that ship with a system. The first is what a new token carries."""
    return _listed(system_id, system_named(system_id).weapon_type, language or _language)


def generic_melee_weapons(system_id: str, language: str | None = None) -> tuple[Record, ...]:
    """Returns the melee modes that ship with a system."""
    return _listed(f"{system_id}-melee", system_named(system_id).melee_type, language or _language)


@cache
def _listed(file: str, kind: type[Record], language: str) -> tuple[Record, ...]:
    listed = json.loads(resource("weapons", f"{file}.json").read_bytes())
    return tuple(read({**weapon, "name": shipped_name(weapon["name"], language)}, kind) for weapon in listed)
