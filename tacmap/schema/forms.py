"""Describes a record's fields as controls, so that one panel edits every sheet, weapon and option."""

import types
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from tacmap.schema.errors import within
from tacmap.schema.lengths import parse_length, show_length
from tacmap.schema.reader import read
from tacmap.schema.record import Field, Record, hints_of
from tacmap.text import Text, t, verbatim
from tacmap.text.units import length_unit

R = TypeVar("R", bound=Record)


class Choice(Record, frozen=True):
    value: Any
    label: Text


class Control(Record, frozen=True):
    """One thing that the GM can set. `key` names a field of its record or, as `names.2`, an entry in a list of text."""

    key: str
    label: Text
    kind: Literal["text", "number", "numbers", "switch", "choice"]
    value: Any
    choices: tuple[Choice, ...] = ()
    """For `choice`, what can be picked; for `numbers`, the label of each entry; for `text`, words to translate."""
    low: int = -999
    high: int = 999
    folded: bool = False
    length: bool = False
    """Whether its text is from `shown_length`, and so is shown with its unit."""


def _unwrapped(hint: Any) -> tuple[Field, tuple[Any, ...]]:
    field = Field()
    if get_origin(hint) is Annotated:
        hint, field = get_args(hint)[0], get_args(hint)[-1]
    return field, get_args(hint) if get_origin(hint) in (Union, types.UnionType) else (hint,)


def controls_of(record: Record) -> tuple[Control, ...]:
    """A control for each labelled field."""
    controls = []
    for key, hint in hints_of(type(record)).items():
        field, members = _unwrapped(hint)
        if field.label is None:
            continue
        value = getattr(record, key)
        words = field.words or {w: verbatim(w) for m in members if get_origin(m) is Literal for w in get_args(m)}
        if field.show is None and words:
            nothing = (Choice(None, t("form.none", "None")),) if type(None) in members else ()
            choices = (*nothing, *(Choice(word, label) for word, label in words.items()))
            controls.append(Control(key, field.label, "choice", value, choices, folded=field.folded))
        elif members == (bool,):
            controls.append(Control(key, field.label, "switch", value, folded=field.folded))
        else:
            shown = "" if value is None else (field.show or (shown_length if _is_length(key, field) else _typed))(value)
            terms = tuple(Choice(word, label) for word, label in (field.terms or {}).items())
            length = _is_length(key, field) and not field.show
            controls.append(Control(key, field.label, "text", shown, terms, folded=field.folded, length=length))
    return tuple(controls)


def _typed(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_typed, value))
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def _is_length(key: str, field: Field) -> bool:
    return field.length or key.endswith("_yd")


def shown_length(yards: float | tuple[float, ...]) -> str:
    """Formats yards for a form field, in the GM's unit.

    Metres say so, since a bare number is yards everywhere in the rules.
    """
    if isinstance(yards, tuple):
        return ", ".join(map(shown_length, yards))
    return _typed(yards) if length_unit() == "yd" else show_length(yards, length_unit())


def typed_length(typed: str) -> float:
    """Parses a typed length into yards. A bare number is in the unit on show. Raises InputError."""
    return round(parse_length(typed, length_unit()), 6)


def _in_yards(value: Any, members: tuple[Any, ...]) -> Any:
    """Converts typed lengths to yards.

    A field of whole yards takes the nearest, unless a fraction of a yard is just what was typed.
    """
    if isinstance(value, list):
        return [_in_yards(item, get_args(members[0])) for item in value]
    if not isinstance(value, str):
        return value
    yards = typed_length(value)
    return yards if float in members or value.strip() == f"{yards:g}" else round(yards)


def with_value(record: R, key: str, value: Any) -> R:
    """The record with one field set from a control. Blank text restores the default. Raises InputError."""
    key, _, place = key.partition(".")
    if place:
        entries = [*getattr(record, key), *[""] * (int(place) + 1 - len(getattr(record, key)))]
        value = [*entries[: int(place)], value, *entries[int(place) + 1 :]]
    hint = hints_of(type(record))[key]
    field, members = _unwrapped(hint)
    fields = msgspec.structs.asdict(record)
    with within(key):
        if isinstance(value, str) and not value.strip():
            value = None
        elif isinstance(value, str) and field.enter:
            value = field.enter(value)
        elif isinstance(value, str) and all(get_origin(m) is tuple or m is type(None) for m in members):
            value = [item.strip() for item in value.replace("，", ",").split(",")]
        if _is_length(key, field):
            value = _in_yards(value, members)
    return read({**fields, key: value}, type(record))
