"""The window's title."""

from PySide6.QtCore import QObject

from tacmap.ui.shell.language import words
from tacmap.ui.shell.main_window import MainWindow


class Title(QObject):
    """Names the open encounter in the title bar, with a dot while it has unsaved changes."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        window.workspace.changed.connect(self._present)
        window.document.changed.connect(self._present)
        self._present()

    def _present(self) -> None:
        self._window.setWindowTitle(f"{words(self._document.title)}{' •' * self._document.modified} – TacMap")
