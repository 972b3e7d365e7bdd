"""Starts the program, and builds the GM's window anew when its language or theme changes."""

import sys
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from tacmap.assets import resource
from tacmap.files.settings import load_settings
from tacmap.play.encounter import Encounter
from tacmap.play.session import Session
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.commands import Command
from tacmap.ui.documents import Document
from tacmap.ui.features import editing, figures, files, importing, odds, players, preparing, turns, viewing
from tacmap.ui.language import set_language
from tacmap.ui.main_window import MainWindow
from tacmap.ui.theme import apply_theme
from tacmap.ui.workspace import Workspace

_FEATURES = (files, editing, importing, preparing, figures, turns, viewing, odds, players)
FIRST_DEMO = "first-fight"


def application() -> QApplication:
    app = QApplication.instance()
    return app if isinstance(app, QApplication) else QApplication(sys.argv[:1])


def build_window(workspace: Workspace, document: Document) -> MainWindow:
    set_language(workspace.settings.language)
    apply_theme(application(), workspace.settings.theme)
    window = MainWindow(workspace, document)
    for feature in _FEATURES:
        feature.install(window)
    window.commands.add([Command("file", t("file.quit", "Quit"), window.close, ("Ctrl+Q",))])
    return window


class Program(QObject):
    """What outlives the GM's window."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.document = workspace, Document(workspace)
        self._look = (workspace.settings.language, workspace.settings.theme)
        self.window = build_window(workspace, self.document)
        workspace.settings_changed.connect(self._restyle_soon)

    def _restyle_soon(self) -> None:
        look = (self.workspace.settings.language, self.workspace.settings.theme)
        if look != self._look:
            self._look = look
            QTimer.singleShot(0, self, self._rebuild)  # The menu that asked for it is still on the stack.

    def _rebuild(self) -> None:
        old, self.window = self.window, build_window(self.workspace, self.document)
        self.window.restoreGeometry(old.saveGeometry())
        self.window.show()
        self.window.view.look(
            old.view.camera._replace(width=self.window.view.width(), height=self.window.view.height())
        )
        old.hide()
        old.deleteLater()

    def begin(self, file: Path | None, demo: bool) -> None:
        """A file that cannot be opened leaves the demo, and a notice that says why."""
        workspace, recent = self.workspace, self.workspace.settings.recent
        file = file or (Path(recent[0]) if recent and not demo else None)
        self.document.open_demo(FIRST_DEMO)
        if file:
            with workspace.reporting():
                self.window.findChildren(importing.Importing)[0].bring_in([file], (0, 0))
        else:
            workspace.noticed.emit(viewing.WELCOME)


def run_window(file: Path | None, demo: bool, language: str | None) -> int:
    app = application()
    app.setApplicationName("TacMap")
    app.setDesktopFileName("tacmap")
    app.setWindowIcon(QIcon(str(resource("icons", "tacmap.svg"))))
    settings = load_settings()
    program = Program(Workspace(Session(Encounter()), replace(settings, language=language or settings.language)))
    program.begin(file, demo)
    program.window.show()
    return app.exec()
