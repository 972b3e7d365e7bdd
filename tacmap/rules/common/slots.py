"""Aims and effects name a weapon by its place on the sheet, which changes when an earlier one is removed."""

from typing import Any, TypeVar

from tacmap.schema import Record, replace

R = TypeVar("R", bound=Record)


def moved_up(slot: int | None, removed: int) -> int | None:
    return None if slot is None or slot == removed else slot - (slot > removed)


def following(use: R | None, removed: int) -> R | None:
    """For a record whose `weapon` is such a place. None if it was the removed weapon's."""
    slot = getattr(use, "weapon", None)
    if use is None or slot is None:
        return use
    return None if slot == removed else replace(use, weapon=moved_up(slot, removed))


def held_after(holder: Any, removed: int) -> dict[str, Any]:
    """New values for the `in_hand` and `aim` of a record."""
    return {"in_hand": moved_up(holder.in_hand, removed) or 0, "aim": following(holder.aim, removed)}
