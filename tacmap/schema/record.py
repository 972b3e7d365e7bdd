"""The base of every saved value, and the note that describes one of its fields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar, get_type_hints

import msgspec
from msgspec.structs import asdict, replace

from tacmap.text import Text

__all__ = ["Field", "Privacy", "Record", "hints_of", "replace", "to_json", "wear_fields", "without_wear"]

Privacy = Literal["public", "private", "public_unless_aliased", "by_the_rules"]
"""What the players may learn of a field of a foe in sight. `by_the_rules` is private, but for what the rule system's
`Status` gives out: public badges, size and a word for health."""


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    """The immutable base of every saved value.

    Defaults are left out of saved files, so changing a released default needs a migration.
    """


@dataclass(frozen=True, eq=False)
class Field:
    """A record field's label, limits and editing hints, given in `Annotated`.

    A field with a label appears in the side panel; one without is only saved.
    """

    label: Text | None = None
    low: float = -1e9
    high: float = 1e9
    """Bounds of a number, or of every number inside a tuple or mapping."""
    longest: int = 100_000
    """The most characters or items."""
    check: Callable[[Any], object] | None = None
    """Raises InputError for a value that makes no sense, such as unreadable dice."""
    words: Mapping[str, Text] | None = None
    """The label of each fixed word. A `str` field takes only these."""
    show: Callable[[Any], str] | None = None
    enter: Callable[[str], Any] | None = None
    """To and from one line of typing, for a value that is more than a number or a word."""
    terms: Mapping[str, Text] | None = None
    """Words of that line that a window in another language shows in its own. `enter` must read those too."""
    folded: bool = False
    """Kept under "More" in the panel."""
    length: bool = False
    """It holds yards, is typed in any unit and is shown in the GM's. A field whose name ends in `_yd` is one too."""
    wear: bool = False
    """Play changes it. The library leaves it out, and importing a character again keeps it."""
    privacy: Privacy | None = None
    """What the players may learn of the field.

    Every field of a token declares it, and the secrecy tests hold the players' frame to it.
    """


@cache
def hints_of(record: type) -> dict[str, Any]:
    hints = get_type_hints(record, include_extras=True)
    return {name: hints[name] for name in record.__struct_fields__}  # type: ignore[attr-defined]


def to_json(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=lambda scalar: scalar.item())  # Geometry hands out numpy scalars.


R = TypeVar("R", bound=Record)


@cache
def wear_fields(record: type) -> frozenset[str]:
    """The names of the fields that are declared with `wear=True`."""
    notes = ((name, getattr(hint, "__metadata__", ())) for name, hint in hints_of(record).items())
    return frozenset(name for name, each in notes if each and each[-1].wear)


def without_wear(record: R) -> R:
    """The record as it was before any fight, and likewise the records in its lists."""
    fields = {key: value for key, value in asdict(record).items() if key not in wear_fields(type(record))}
    for key, value in fields.items():
        if isinstance(value, tuple) and all(isinstance(each, Record) for each in value):
            fields[key] = tuple(map(without_wear, value))
    return type(record)(**fields)
