"""Reads decoded JSON or typed text into records: forgiving about spelling, exact about what is wrong.

msgspec's own converter cannot fold letter case, take a number for text or suggest a key, so this walks the types.
"""

import difflib
import math
import re
import types
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from itertools import repeat
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, overload

import msgspec

from tacmap.schema.errors import InputError
from tacmap.schema.record import Field, hints_of
from tacmap.text import Name, Text, t

T = TypeVar("T")
Reader = Callable[[Any], Any]
_NO_FIELD = Field()
_ANY_FIGURE = Field(low=-1e300, high=1e300)
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
_NUMBER = re.compile(r"[+-]?(\d{1,3}(,\d{3})+|\d+)?(\.\d+)?")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@overload
def read(value: object, kind: type[T]) -> T: ...
@overload
def read(value: object, kind: Any) -> Any: ...
def read(value: object, kind: Any) -> Any:
    """Converts decoded JSON or typed text to the given type, checking its limits. Raises InputError."""
    try:
        return _reader(kind, _NO_FIELD)(value)
    except RecursionError:
        raise InputError(t("input.too_deep", "it is nested too deeply")) from None


def plain(typed: str) -> str:
    """Full-width digits, typographic dashes and odd spaces as their plain forms."""
    return unicodedata.normalize("NFKC", typed).translate(_DASHES).strip()


def _folded(word: str) -> str:
    return re.sub(r"[\s_-]+", "_", plain(word).casefold())


def fixed_word(value: object, known: Iterable[str]) -> str:
    """Returns the known word that was meant, whatever its letter case and spacing. Raises InputError."""
    words = list(known)
    for word in words:
        if value == word:
            return word
    for word in words:
        if _folded(str(value)) == _folded(word):
            return word
    raise unknown(value, words)


def unknown(value: object, known: Iterable[str]) -> InputError:
    """Builds the error for an unknown word, suggesting the nearest known one or listing them."""
    words, shown = {word.casefold(): word for word in known}, _shown(value)
    if close := difflib.get_close_matches(str(value)[:80].casefold(), words, n=1):
        return InputError(
            t("input.near", "{word} is unknown; did you mean “{near}”?", word=shown, near=words[close[0]])
        )
    if not words:
        return InputError(t("input.no_such", "{word} is unknown", word=shown))
    listed = tuple(words.values())[:30]
    return InputError(t("input.unknown", "{word} is unknown; use one of: {known}", word=shown, known=listed))


def _shown(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return "{…}" if isinstance(value, dict) else "[…]"
    if isinstance(value, str):
        return f"“{value[:60].encode(errors='replace').decode()}”"
    return str(value) if isinstance(value, float) else msgspec.json.encode(value).decode()[:60]


@cache
def _reader(kind: Any, field: Field) -> Reader:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _checked(arguments[0], arguments[-1])
    if origin in (Union, types.UnionType):
        return _union(arguments, field)
    if origin is Literal:
        return lambda value: fixed_word(value, arguments)
    if origin is tuple:
        return _tuple(arguments, field)
    if origin is dict:
        return _mapping(_reader(arguments[0], field), _reader(arguments[1], field))
    if kind is Any or kind is object:
        return lambda value: value
    if kind is bool:
        return _truth
    if kind is str:
        return lambda value: _text(value, field)
    if kind is int or kind is float:
        low, high, whole = field.low, field.high, kind is int
        return lambda value: value if type(value) is kind and low <= value <= high else _number(value, field, whole)
    return lambda value: _record(value, kind)


def _checked(kind: Any, field: Field) -> Reader:
    inner = _reader(kind, field)

    def checked(value: Any) -> Any:
        result = inner(value)
        if field.check and result is not None:
            field.check(result)
        return result

    return checked if field.check else inner


def _truth(value: Any) -> bool:
    if (truth := _TRUTHS.get(str(value).strip().lower())) is None:
        raise InputError(t("input.truth", "{value} is not true or false", value=_shown(value)))
    return truth


def _text(value: Any, field: Field) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = str(value).removesuffix(".0")
    if not isinstance(value, str):
        raise InputError(t("input.text", "{value} is not text", value=_shown(value)))
    if len(value) > field.longest:
        raise InputError(t("input.long", "it is longer than {most} characters", most=field.longest))
    return fixed_word(value, field.words) if field.words else value.encode(errors="replace").decode()


def _number(value: Any, field: Field, whole: bool) -> float:
    number = value
    if isinstance(value, str) and _NUMBER.fullmatch(typed := plain(value)) and typed.strip("+-"):
        number = float(typed.replace(",", ""))
    if type(number) not in (int, float) or (isinstance(number, float) and math.isnan(number)):
        raise InputError(t("input.number", "{value} is not a number", value=_shown(value)))
    if not field.low <= number <= field.high:
        raise InputError(
            t("input.bounds", "{value} is outside {low} to {high}", value=_shown(value), low=field.low, high=field.high)
        )
    if whole and number != int(number):
        raise InputError(t("input.whole", "{value} is not a whole number", value=_shown(value)))
    return int(number) if whole else float(number)


def _at(step: str | int, reader: Reader, value: Any) -> Any:
    try:
        return reader(value)
    except InputError as error:
        error.path = (step, *error.path)
        raise


def _tuple(arguments: tuple[Any, ...], field: Field) -> Reader:
    any_length = arguments[-1] is Ellipsis
    readers = [_reader(argument, field) for argument in arguments if argument is not Ellipsis]

    def items(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            raise InputError(t("input.list", "{value} is not a list", value=_shown(value)))
        if not any_length and len(value) != len(readers):
            raise InputError(
                t("input.count", "it needs {wanted} values, not {got}", wanted=len(readers), got=len(value))
            )
        if len(value) > field.longest:
            raise InputError(t("input.many", "it has more than {most} entries", most=field.longest))
        found: list[Any] = []
        try:
            for reader, item in zip(repeat(readers[0]) if any_length else readers, value, strict=False):
                found.append(reader(item))
        except InputError as error:
            error.path = (len(found), *error.path)
            raise
        return tuple(found)

    return items


def _object(value: Any) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise InputError(t("input.object", "{value} is not an object with named fields", value=_shown(value)))
    return value


def _mapping(keys: Reader, values: Reader) -> Reader:
    return lambda value: {keys(key): _at(str(key), values, item) for key, item in _object(value).items()}


def _union(arguments: tuple[Any, ...], field: Field) -> Reader:
    """Tries the members whose shape fits the value, and reports the first one's fault."""
    members = [argument for argument in arguments if argument is not type(None)]
    shapes = [(_shapes(member), _reader(member, field)) for member in members]
    fitting = {kind: [r for shape, r in shapes if kind in shape] for shape, _ in shapes for kind in shape}
    every, names_figures = [reader for _, reader in shapes], Name in members

    def either(value: Any) -> Any:
        if value is None and len(members) < len(arguments):
            return None
        if names_figures and isinstance(value, dict):  # A log holds many of these, and a wrong try is slow.
            return _record(value, Name if "token" in value else Text)
        faults = []
        for reader in fitting.get(type(value), every):
            try:
                return reader(value)
            except InputError as error:
                faults.append(error)
        raise faults[0]

    return either


def _shapes(kind: Any) -> tuple[type, ...]:
    origin = get_origin(kind) or kind
    if origin is Annotated:
        return _shapes(get_args(kind)[0])
    simple: dict[Any, tuple[type, ...]] = {
        tuple: (list, tuple),
        Literal: (str,),
        str: (str,),
        bool: (bool,),
        int: (int,),
        float: (int, float),
    }
    return simple.get(origin, (dict, origin))


@cache
def _layout(kind: type) -> tuple[dict[str, Reader], tuple[str, ...]]:
    readers = {name: _reader(hint, _ANY_FIGURE if kind is Text else _NO_FIELD) for name, hint in hints_of(kind).items()}
    return readers, tuple(field.name for field in msgspec.structs.fields(kind) if field.required)


def _record(value: Any, kind: type) -> Any:
    if isinstance(value, kind):
        return value
    readers, required = _layout(kind)
    fields: dict[str, Any] = {}
    for key, item in _object(value).items():
        name = key if key in readers else fixed_word(key, readers)
        if name in fields:
            raise InputError(t("input.twice", "it is given twice"), name)
        if item is not None:
            fields[name] = _at(name, readers[name], item)
    for name in required:
        if name not in fields:
            raise InputError(t("input.missing", "it is missing"), name)
    return kind(**fields)
