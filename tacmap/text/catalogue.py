"""Puts messages into words through one gettext catalogue."""

import gettext
import re
from functools import cache

from tacmap.assets import resource
from tacmap.text.message import Name, Param, Text

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

# Sentences also come from saved logs, so they are never handed to str.format, which reaches attributes.
PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]*))?\}")


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    return gettext.translation("tacmap", resource("locale"), [language], fallback=True)


def render(text: Text, language: str = "en") -> str:
    def fill(match: re.Match[str]) -> str:
        return _words(text.params.get(match[1], match[0]), match[2] or "", language)

    return PLACEHOLDER.sub(fill, _catalogue(language).pgettext(text.id, text.english))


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
