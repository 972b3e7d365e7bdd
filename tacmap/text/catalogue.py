"""Puts messages into words through one gettext catalogue."""

import gettext
import re
from functools import cache

from tacmap.assets import resource
from tacmap.text.message import Name, Param, Text
from tacmap.text.units import in_metres, length_unit, lengths_in, with_metres

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

# Sentences also come from saved logs, so they are never handed to str.format, which reaches attributes.
PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]*))?\}")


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


def render(text: Text, language: str = "en") -> str:
    """Returns a message as a string in this language, with lengths in the unit on show."""
    template, params = _catalogue(language).pgettext(text.id, text.english), text.params
    if length_unit() == "m" and (lengths := lengths_in(text.english)):
        metres = {name: in_metres(value) for name in lengths if isinstance(value := params.get(name), int | float)}
        if len(metres) == len(lengths):  # A length given as text cannot be converted, so its sentence stays in yards.
            template, params = with_metres(template, lengths), {**params, **metres}

    def fill(match: re.Match[str]) -> str:
        return _words(params.get(match[1], match[0]), match[2] or "", language)

    return PLACEHOLDER.sub(fill, template)


def _words(value: Param, style: str, language: str) -> str:
    if "|" in style:
        return style.split("|")[value != 1]
    if isinstance(value, tuple):
        return ("、" if language == "zh_CN" else ", ").join(_words(item, style, language) for item in value)
    if isinstance(value, Text):
        return render(value, language)
    if isinstance(value, Name):
        return value.name
    if isinstance(value, str):
        return value
    digits = f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
    return f"+{digits}" if style == "+" and value >= 0 else digits
