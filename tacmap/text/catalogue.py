"""Puts messages into words through one gettext catalogue."""

import gettext
import re
from collections.abc import Mapping
from functools import cache
from unicodedata import bidirectional

from tacmap.assets import resource
from tacmap.text.message import Name, Param, Text
from tacmap.text.units import in_metres, length_unit, lengths_in, with_metres

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

# Sentences also come from saved logs, so they are never handed to str.format, which reaches attributes.
PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
_HAN = "[\u3400-\u9fff]"
_CHINESE = "[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]"
"""Left for `re` to compile when it is needed, since such wide ranges are slow to."""
_REORDERING = frozenset(("R", "AL", "AN", "LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"))
_FENCES = re.compile("[\u202a-\u202e\u2066-\u2069]")
"""The marks that open or close a run of one direction. In a name, one could break out of the fence round it."""


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    return gettext.translation("tacmap", resource("locale"), [language], fallback=True)


def shipped_name(english: str, language: str) -> str:
    """Translates the name of a generic weapon or a demo's figure.

    Once on the map it is the GM's own text, and stays as it is.
    """
    return _catalogue(language).pgettext(f"name.{english}", english)


def english_for(words: str, language: str) -> list[str]:
    """Returns the English of every message that is translated as exactly these words, shortest first."""
    entries: dict[str, str] = getattr(_catalogue(language), "_catalog", {})  # gettext has no public way to list them.
    return sorted((key.rpartition("\x04")[2] for key, said in entries.items() if said == words), key=len)


def render(text: Text, language: str = "en") -> str:
    """Returns a message as a string in this language, with lengths in the unit on show."""
    template, params = _catalogue(language).pgettext(text.id, text.english), text.params
    if length_unit() == "m" and (lengths := lengths_in(text.english)):
        metres = {name: in_metres(value) for name in lengths if isinstance(value := params.get(name), int | float)}
        if len(metres) == len(lengths):  # A length given as text cannot be converted, so its sentence stays in yards.
            template, params = with_metres(template, lengths), {**params, **metres}

    def fill(match: re.Match[str]) -> str:
        return _words(params.get(match[1], match[0]), match[2] or "", language)

    return PLACEHOLDER.sub(fill, _spaced(template, params, language) if language == "zh_CN" else template)


def _spaced(template: str, params: Mapping[str, Param], language: str) -> str:
    """Sets names evenly in a Chinese sentence: a space on both sides of a Latin one, and none round a Chinese one."""
    for key, value in params.items():
        name = "" if isinstance(value, int | float) else _words(value, "", language)
        if name and (_is_name(value) or not re.search(_CHINESE, name)):
            gap = "" if re.match(_CHINESE, name[0]) and re.match(_CHINESE, name[-1]) else " "
            slot = re.escape(f"{{{key}}}")
            template = re.sub(f"(?<={_HAN}) ?(?={slot})|(?<={slot}) ?(?={_HAN})", gap, template)
    return template


def _is_name(value: Param) -> bool:
    return all(map(_is_name, value)) if isinstance(value, tuple) else isinstance(value, Name | str)


def isolated(name: str) -> str:
    """Fences in a name that holds right-to-left text or direction marks, so that it cannot reorder what is round it."""
    if name.isascii() or not any(bidirectional(each) in _REORDERING for each in name):
        return name
    bare = _FENCES.sub("", name)
    return f"\N{FIRST STRONG ISOLATE}{bare}\N{POP DIRECTIONAL ISOLATE}"


def _words(value: Param, style: str, language: str) -> str:
    if "|" in style:
        return style.split("|")[value != 1]
    if isinstance(value, tuple):
        return ("、" if language == "zh_CN" else ", ").join(_words(item, style, language) for item in value)
    if isinstance(value, Text):
        return render(value, language)
    if isinstance(value, Name):
        return isolated(value.name)
    if isinstance(value, str):
        return isolated(value)
    digits = f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
    return f"+{digits}" if style == "+" and value >= 0 else digits
