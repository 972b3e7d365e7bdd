"""What differs between systems and keyboards: the names of keys, stand-ins for awkward ones, and trackpads."""

import re
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputDevice, QKeyEvent, QWheelEvent

NOTCH = 120
"""One click of a mouse's wheel, in Qt's units."""
KEY_NAMES = {"Ctrl": "Cmd", "Alt": "Option"} if sys.platform == "darwin" else {}
"""This system's names for the keys that messages call Ctrl and Alt."""
_MODIFIER = re.compile(r"\b(Ctrl|Alt)\b", re.ASCII)
_STAND_INS = {"[": "<", "]": ">"}
_GESTURE_GAP_MS = 300


def names_keys(english: str) -> bool:
    """Whether a message names a key that this system calls something else."""
    return bool(KEY_NAMES and _MODIFIER.search(english))


def key_words(sentence: str) -> str:
    """Returns a sentence with this system's names for Ctrl and Alt. `words` and `tr` already do this."""
    return _MODIFIER.sub(lambda found: KEY_NAMES.get(found[0], found[0]), sentence)


def with_stand_ins(keys: tuple[str, ...]) -> tuple[str, ...]:
    """Adds `<` and `>` beside shortcuts on the brackets, which need AltGr on French and German keyboards."""
    return (*keys, *(key[:-1] + _STAND_INS[key[-1]] for key in keys if key[-1:] in _STAND_INS))


def with_text(event: QKeyEvent) -> QKeyEvent:
    """Returns the event with the character of its key. The menu bar of macOS asks about a shortcut without one."""
    if event.text() or not Qt.Key.Key_Space <= event.key() <= Qt.Key.Key_AsciiTilde:
        return event
    return QKeyEvent(event.type(), event.key(), event.modifiers(), chr(event.key()))


class Scrolling:
    """Tells two fingers on a trackpad from a mouse's wheel.

    Windows reports both as a wheel, but only a wheel moves in whole notches. Fingers do so now and then by chance,
    so a whole notch in the middle of their gesture is still theirs.
    """

    def __init__(self) -> None:
        self._fingers_until = 0

    def is_trackpad(self, event: QWheelEvent) -> bool:
        if event.device().type() == QInputDevice.DeviceType.TouchPad or event.phase() != Qt.ScrollPhase.NoScrollPhase:
            return True
        angle = event.angleDelta()
        if angle.x() % NOTCH or angle.y() % NOTCH or 0 < self._fingers_until - event.timestamp() <= _GESTURE_GAP_MS:
            self._fingers_until = event.timestamp() + _GESTURE_GAP_MS
            return True
        return False
