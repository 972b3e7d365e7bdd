"""A message as a value. It is put into words only on display, in the language of the window that shows it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import cast

from msgspec import Struct


class Name(Struct, frozen=True):
    """A figure in a sentence. It is typed so that the players' copy of the sentence can mask it."""

    token: int
    name: str


class Text(Struct, frozen=True, omit_defaults=True):
    """A translatable message: its id, English sentence and parameters.

    Saved logs keep the English beside the id, so they read whole even after a message is reworded.
    """

    id: str
    english: str
    params: dict[str, Param] = {}

    def __hash__(self) -> int:
        return hash(self.id)

    def names(self) -> Iterator[Name]:
        """Yields every figure that the message names, nested messages included."""
        for value in self.params.values():
            for item in value if isinstance(value, tuple) else (value,):
                if isinstance(item, Name):
                    yield item
                elif isinstance(item, Text):
                    yield from item.names()

    def with_names(self, rename: Callable[[Name], Word]) -> Text:
        def word(item: Word) -> Word:
            if isinstance(item, Name):
                return rename(item)
            return item.with_names(rename) if isinstance(item, Text) else item

        params = {k: tuple(map(word, v)) if isinstance(v, tuple) else word(v) for k, v in self.params.items()}
        return Text(self.id, self.english, params)


Word = int | float | str | Name | Text
Param = Word | tuple[Word, ...]


def t(message_id: str, english: str, /, **params: Param) -> Text:
    """A message. Both strings must be literals, since the catalogue is extracted from the source.

    `{n:+}` signs a number, `{n:shot|shots}` picks the singular or plural, and a tuple reads as a list.
    """
    return Text(message_id, english, {key: _savable(value) for key, value in params.items()})


def _savable(value: Param) -> Param:
    """Converts a parameter to what JSON can hold, which excludes infinity and numpy scalars.

    A log that cannot be saved would lose the fight.
    """
    if isinstance(value, str | Name | Text):
        return value
    if isinstance(value, tuple):
        return cast(Param, tuple(map(_savable, value)))
    if not math.isfinite(value):
        return "∞"
    return int(value) if value == int(value) else float(value)


def verbatim(value: Word) -> Text:
    """A user's own words, or a bare number, where a message is expected."""
    return Text("verbatim", "{value}", {"value": _savable(value)})


def percent(chance: float) -> str:
    """Formats a chance as a percentage. Only a certainty reads 100%, and only an impossibility 0%."""
    if 1e-9 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1 - 1e-9:
        return ">99%"
    return f"{chance:.0%}"
