"""How every system names its weapons: each mode has an id, and the modes of one item share an item number."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import count
from typing import Annotated, Any, NamedTuple, TypeVar

from tacmap.schema import Field, Record, replace

NO_ID = -1


class WeaponMode(Record, frozen=True, kw_only=True):
    """One way to use a weapon, such as a shotgun loaded with slugs. Each system's `Weapon` adds the statistics."""

    id: Annotated[int, Field(low=NO_ID, wear=True)] = NO_ID
    """Unique on its sheet, and the same through any edit of the list. Actions, aims and effects name it by this."""
    item: Annotated[int, Field(low=NO_ID, wear=True)] = NO_ID
    """The same for all the modes of one thing that is carried."""

    @property
    def item_key(self) -> Hashable:
        """What tells the modes of one item when a file gives no `item`. None for a weapon with one mode."""
        return None


M = TypeVar("M", bound=WeaponMode)


N = TypeVar("N", bound=WeaponMode)


class Hands(NamedTuple):
    """The item that each hand holds."""

    right: int | None = None
    left: int | None = None


def hands_holding(mode: WeaponMode | None, two_handed: bool, left_handed: bool = False) -> Hands:
    """The hands of a figure that wields one weapon."""
    item = mode.item if mode else None
    other = item if two_handed else None
    return Hands(other, item) if left_handed else Hands(item, other)


def numbered(modes: tuple[M, ...]) -> tuple[M, ...]:
    """Gives an id and an item to each mode that lacks one. In a list with no ids, each takes its place as its id."""
    ids = {mode.id for mode in modes}
    if NO_ID not in ids and len(ids) == len(modes) and all(mode.item != NO_ID for mode in modes):
        return modes
    new_ids, new_items = count(max(ids) + 1), count(max(mode.item for mode in modes) + 1)
    items = {mode.item_key: mode.item for mode in modes if mode.item != NO_ID}
    result: dict[int, M] = {}
    for mode in modes:
        if mode.id == NO_ID or mode.id in result:
            mode = replace(mode, id=next(new_ids))
        if mode.item == NO_ID:
            if mode.item_key is None or mode.item_key not in items:
                items[mode.item_key] = next(new_items)
            mode = replace(mode, item=items[mode.item_key])
        result[mode.id] = mode
    return tuple(result.values())


def numbered_together(ranged: tuple[M, ...], melee: tuple[N, ...]) -> tuple[tuple[M, ...], tuple[N, ...]]:
    """Does `numbered` for a sheet's two lists, so that an id names one mode among both."""
    modes: tuple[Any, ...] = numbered((*ranged, *melee))
    return modes[: len(ranged)], modes[len(ranged) :]


def unnumbered(mode: M) -> M:
    """The mode ready to join another sheet."""
    return replace(mode, id=NO_ID, item=NO_ID)


def find_weapon(modes: Iterable[M], weapon_id: int | None) -> M | None:
    return next((mode for mode in modes if mode.id == weapon_id), None)


def weapon_with_id(modes: Iterable[M], weapon_id: int) -> M:
    """Raises KeyError if there is none."""
    if (mode := find_weapon(modes, weapon_id)) is None:
        raise KeyError(weapon_id)
    return mode


def held_weapon(modes: Sequence[M], in_hand: int) -> M | None:
    """The mode that a plain drag uses: the one in hand, or the first if that has left the sheet."""
    return find_weapon(modes, in_hand) or (modes[0] if modes else None)


def with_changes(modes: Iterable[M], weapon_id: int, changes: Mapping[str, Any]) -> tuple[M, ...]:
    """The list with fields of one mode changed."""
    return tuple(replace(mode, **changes) if mode.id == weapon_id else mode for mode in modes)
