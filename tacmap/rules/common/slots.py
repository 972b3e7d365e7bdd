"""Corrects weapon indexes when a weapon is removed from a sheet.

Aims and effects name a weapon by its index, which changes when an earlier one is removed.
"""

from typing import Any, TypeVar

from tacmap.schema import Record, replace

R = TypeVar("R", bound=Record)


def moved_up(slot: int | None, removed: int) -> int | None:
    """Returns a weapon's index after the weapon at `removed` is deleted, or None if it was that one."""
    return None if slot is None or slot == removed else slot - (slot > removed)


def following(use: R | None, removed: int) -> R | None:
    """Returns the record with its `weapon` index corrected, or None if it named the removed weapon."""
    slot = getattr(use, "weapon", None)
    if use is None or slot is None:
        return use
    return None if slot == removed else replace(use, weapon=moved_up(slot, removed))


def held_after(holder: Any, removed: int) -> dict[str, Any]:
    """Returns new values for a record's `in_hand` and `aim` after a weapon is removed."""
    return {"in_hand": moved_up(holder.in_hand, removed) or 0, "aim": following(holder.aim, removed)}
