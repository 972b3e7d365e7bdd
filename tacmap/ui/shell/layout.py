"""The size and place of the GM's window, from one run to the next."""

from PySide6.QtCore import QByteArray, Qt

from tacmap.ui.shell.main_window import MainWindow

_WINDOW, _SIDE = "gm_window", "gm_side"
_FRAME_PIXELS = 40


def remember_layout(window: MainWindow) -> bool:
    """Saves the window's geometry and splitter in the settings.

    Returns True, so that as a `may_close` check it always lets the window close.
    """
    states = {_WINDOW: window.saveGeometry(), _SIDE: window.side.saveState()}
    layout = {name: bytes(state.toBase64().data()).decode() for name, state in states.items()}
    window.workspace.configure(layout={**window.workspace.settings.layout, **layout})
    return True


def restore_layout(window: MainWindow) -> None:
    """Restores the window's saved geometry and splitter.

    Qt brings back a window whose screen has gone. A first window fits the screen, and fills a small one.
    """

    def state(name: str) -> QByteArray:
        return QByteArray.fromBase64(window.workspace.settings.layout.get(name, "").encode())

    window.side.restoreState(state(_SIDE))
    if window.restoreGeometry(state(_WINDOW)):
        return
    room = window.screen().availableSize()
    if window.width() + _FRAME_PIXELS > room.width() or window.height() + _FRAME_PIXELS > room.height():
        window.resize(window.size().boundedTo(room * 0.9))
        window.setWindowState(Qt.WindowState.WindowMaximized)
