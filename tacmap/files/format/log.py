"""Reads a long log quickly.

Only a line that is exactly as the program writes it is taken here. Any other is left as it is for the general reader,
which forgives its spelling or names its fault.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

from tacmap.files.format.document import Json
from tacmap.play.state.encounter import LogLine
from tacmap.rules.engine.resolution import Weight
from tacmap.schema import Field
from tacmap.text import Name, Text

_LIMITS = Field()
_WEIGHTS = get_args(Weight)


class _Unusual(Exception):
    """A value is not as the program writes it."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Holds off the cycle collector, which would walk a long log again and again as it is read, and find nothing."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def with_log_read(source: Json) -> Json:
    """Returns encounter JSON in which the ordinary lines of the log are already records."""
    if not isinstance(log := source.get("log"), list):
        return source
    return {**source, "log": list(map(_LineReader().line, log))}


def _whole(value: Any) -> int:
    if type(value) is not int or not _LIMITS.low <= value <= _LIMITS.high:
        raise _Unusual
    return value


def _name(value: Any, strings: "_Strings") -> Name:
    if len(value) != 2:
        raise _Unusual
    return Name(_whole(value["token"]), strings[value["name"]])


class _Strings(dict[str, str]):
    """Checks each distinct string once, and has equal ones share their memory."""

    def __missing__(self, value: Any) -> str:
        if type(value) is not str or len(value) > _LIMITS.longest:
            raise _Unusual
        value.encode()  # Raises for half of a surrogate pair.
        self[value] = value
        return value


class _LineReader:
    def __init__(self) -> None:
        self._strings = _Strings()

    def line(self, value: Any) -> Any:
        """Returns the line as a record, or unchanged if anything in it is unusual."""
        try:
            return self._line(value) if type(value) is dict else value
        except (_Unusual, KeyError, TypeError, UnicodeError, RecursionError):
            return value

    def _line(self, value: Json) -> LogLine:
        fields: dict[str, Any] = {}
        for key, item in value.items():
            if key in ("text", "public"):
                if item is not None:
                    fields[key] = self._text(item)
            elif key == "round":
                fields[key] = _whole(item)
            elif (key == "weight" and item in _WEIGHTS) or (key == "missed" and type(item) is bool):
                fields[key] = item
            elif key == "called" and type(item) is list and len(item) <= _LIMITS.longest:
                fields[key] = tuple(_name(each, self._strings) for each in item)
            else:
                raise _Unusual
        return LogLine(**fields)

    def _text(self, value: Any) -> Text:
        strings, params = self._strings, {}
        if len(value) != 2:
            if len(value) != 3 or type(value["params"]) is not dict:
                raise _Unusual
            for key, item in value["params"].items():
                many = type(item) is list and len(item) <= _LIMITS.longest
                params[strings[key]] = tuple(map(self._word, item)) if many else self._word(item)
        return Text(strings[value["id"]], strings[value["english"]], params)

    def _word(self, value: Any) -> Any:
        kind = type(value)
        if kind is dict:
            return _name(value, self._strings) if "token" in value else self._text(value)
        if kind is str:
            return self._strings[value]
        if kind in (int, float) and _LIMITS.low <= value <= _LIMITS.high:
            return value
        raise _Unusual
