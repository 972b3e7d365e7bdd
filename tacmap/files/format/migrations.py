"""Brings a document of an earlier format version up to the present one."""

from collections.abc import Callable
from typing import Any

from tacmap.files.format.document import VERSION, Json
from tacmap.schema import InputError, read, within
from tacmap.text import t


def up_to_date(document: Json) -> Json:
    with within("version"):
        version = read(document.get("version", 1), int)
        if version > VERSION:
            raise InputError(
                t(
                    "file.newer",
                    "format {version} is from a newer TacMap; this one reads up to {ours}",
                    version=version,
                    ours=VERSION,
                )
            )
    while version in MIGRATIONS:
        document, version = MIGRATIONS[version](document), version + 1
    return document


def _renamed(source: Any, names: dict[str, str]) -> Any:
    """An object with some keys renamed. Anything else stays as it is, for the reader to refuse."""
    return {names.get(key, key): value for key, value in source.items()} if isinstance(source, dict) else source


def _changed(source: Any, key: str, change: Callable[[Any], Any]) -> Any:
    """An object with `change` applied to the value of one key, or to each item if that value is a list."""
    if not isinstance(source, dict) or key not in source:
        return source
    value = source[key]
    return {**source, key: list(map(change, value)) if isinstance(value, list) else change(value)}


def _from_version_1(document: Json) -> Json:
    """Renames two fields of a sheet's play state and one of an effect, and narrows an effect's options to an attack's.

    Version 1 names a weapon by its place in the list. A weapon with no id takes that place as its id, so those
    numbers hold as they are.
    """

    def sheet(source: Any) -> Any:
        source = _renamed(source, {"doings": "this_turn"})
        return _changed(source, "state", lambda state: _renamed(state, {"steeled": "rolled_to_stay_conscious"}))

    def token(source: Any) -> Any:
        return _changed(_changed(source, "sheet", sheet), "other_sheets", other_sheets)

    def other_sheets(source: Any) -> Any:
        return {system: sheet(each) for system, each in source.items()} if isinstance(source, dict) else source

    def options(source: Any) -> Any:
        unused = ("facing", "posture", "task", "grenade", "damage", "amount", "wound")
        return {key: source[key] for key in source if key not in unused} if isinstance(source, dict) else source

    def effect(source: Any) -> Any:
        return _changed(_renamed(source, {"slot": "weapon_id"}), "options", options)

    upgraded: Json = _changed(_changed(document, "tokens", token), "effects", effect)
    return upgraded


MIGRATIONS: dict[int, Callable[[Json], Json]] = {1: _from_version_1}
"""The functions that upgrade a document by one version, by the version that each reads."""
