"""The language of the GM's window."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from tacmap.rules.common.weapon_lists import name_weapons_in
from tacmap.text import Param, Text, render, t
from tacmap.ui.shell.platform_keys import key_words, names_keys

_language = "en"


def set_language(setting: str) -> None:
    """Sets the language of the GM's window, Qt's dialogs and weapon names. "system" follows the locale."""
    global _language
    if setting == "system":
        setting = "zh_CN" if any(name.startswith("zh") for name in QLocale.system().uiLanguages()[:1]) else "en"
    if setting != _language:
        QCoreApplication.removeTranslator(_qt_words(_language))
        QCoreApplication.installTranslator(_qt_words(setting))
    _language = setting
    name_weapons_in(setting)


@cache
def _qt_words(language: str) -> QTranslator:
    """Returns the translator for Qt's own dialogs and menus."""
    translator = QTranslator()
    translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


def language() -> str:
    return _language


def words(text: Text | None) -> str:
    """Renders a `Text` in the window's language, with this system's names for keys. None gives an empty string."""
    if not text:
        return ""
    rendered = render(text, _language)
    return key_words(rendered) if names_keys(text.english) else rendered


def tr(message_id: str, english: str, /, **params: Param) -> str:
    """Translates a message straight to a string in the window's language. Both strings must be literals."""
    return words(t(message_id, english, **params))
