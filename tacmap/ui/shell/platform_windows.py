"""What differs between systems' windows, and where two windows go on one screen."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

STRIP_PIXELS = 24
_FRAME = QSize(16, 48)
"""Room for a border and a title bar, which cannot be measured until a window is shown."""
_MOST_OF_THE_SCREEN = 0.9


def window_system() -> str:
    """Returns Qt's name for it: "windows", "cocoa", "wayland", "xcb" or "offscreen"."""
    return QGuiApplication.platformName()


def covered_windows_stop() -> bool:
    """Whether the system stops painting a window that is wholly covered, even while a call captures it."""
    return window_system().startswith(("cocoa", "wayland"))


def lists_only_focusable_windows() -> bool:
    """Whether a window that refuses the keyboard is left off the taskbar and out of lists of windows to share."""
    return window_system() == "windows"


def room_for(window: QWidget) -> QRect | None:
    """Returns the part of a window's screen that is free of taskbars and docks, or None if it has no real screen."""
    return None if window_system() == "offscreen" else window.screen().availableGeometry()


def fitted(size: QSize, room: QRect) -> QRect:
    """Returns a window's inside, in the middle of the room. If it is too large it shrinks and keeps its shape."""
    most = (room.size() - _FRAME) * _MOST_OF_THE_SCREEN
    inside = QRect(QPoint(), size * min(1.0, most.width() / size.width(), most.height() / size.height()))
    inside.moveCenter(room.center() + QPoint(0, _FRAME.height() // 4))
    return inside


def pull_onto_the_screen(window: QWidget) -> None:
    """Moves a window that has grown past the screen's edge back in, as far as its title bar stays in reach."""
    if room := room_for(window):
        frame = window.frameGeometry()
        left = min(frame.left(), room.right() + 1 - frame.width())
        top = min(frame.top(), room.bottom() + 1 - frame.height())
        window.move(max(left, room.left()), max(top, room.top()))


def peeks_out(back: QRect, front: QRect, room: QRect) -> bool:
    """Whether a strip of the back window is on the screen and clear of the front one."""
    slack = STRIP_PIXELS // 2
    return not front.adjusted(-slack, -slack, slack, slack).contains(back.intersected(room))


def with_a_strip(back: QRect, front: QRect, room: QRect) -> tuple[QPoint, int]:
    """Returns a corner for the back window at which a strip shows, and how much the front one must narrow for it."""
    left, right = front.left() - room.left(), room.right() - front.right()
    if left >= max(right, STRIP_PIXELS):
        return QPoint(room.left(), back.top()), 0
    return QPoint(room.right() + 1 - back.width(), back.top()), max(0, STRIP_PIXELS - right)
