"""The language of the GM's window."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from tacmap.rules.common.weapon_lists import name_weapons_in
from tacmap.text import Param, Text, render, t

_language = "en"


def set_language(setting: str) -> None:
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
    """For Qt's own dialogs and menus."""
    translator = QTranslator()
    translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


def language() -> str:
    return _language


def words(text: Text | None) -> str:
    return render(text, _language) if text else ""


def tr(message_id: str, english: str, /, **params: Param) -> str:
    """A message of the window's own, already in words. Both strings must be literals."""
    return words(t(message_id, english, **params))
