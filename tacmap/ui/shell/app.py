"""Starts the program, and builds the GM's window anew when its language, theme or unit changes."""

import os
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from tacmap.assets import resource
from tacmap.files.io.atomic import replacing
from tacmap.files.io.reports import one_line
from tacmap.files.store.autosaves import Autosaves
from tacmap.files.store.settings import home, load_settings
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.registry import load_in_full
from tacmap.schema import InputError
from tacmap.text import t
from tacmap.text.units import show_lengths_in
from tacmap.ui.features.at_sight import install_what_shows
from tacmap.ui.features.documents.autosaver import Autosaver
from tacmap.ui.features.documents.document import OpenFile
from tacmap.ui.features.navigation.welcome import WELCOME
from tacmap.ui.map.art.textures import decode_textures
from tacmap.ui.shell.errors import ErrorCatcher
from tacmap.ui.shell.language import set_language, words
from tacmap.ui.shell.layout import remember_layout, restore_layout
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.theme import apply_theme
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.ui.tasks import call_soon, run_task

FIRST_DEMO = "first-fight"
_LAUNCH_MS = 5000
_SETTLE_MS = 300
"""The time left for the first picture, before the other panels and the rest of the rules are loaded."""
_AT_START_SECONDS = 0.4
"""An encounter that is read in this time is there at first sight. For a larger one, the window shows progress."""


def application() -> QApplication:
    """Returns the QApplication, creating it if need be."""
    app = QApplication.instance()
    return app if isinstance(app, QApplication) else QApplication(sys.argv[:1])


def window_to_show(workspace: Workspace, document: OpenFile) -> MainWindow:
    """Applies the language, theme and unit, and builds all of the GM's window that shows. Its menus are still empty."""
    set_language(workspace.settings.language)
    show_lengths_in(workspace.settings.unit)
    apply_theme(application(), workspace.settings.theme)
    install_what_shows(window := MainWindow(workspace, document))
    return window


def _with_commands(window: MainWindow) -> MainWindow:
    from tacmap.ui.features.menus import install_commands

    install_commands(window)
    window.may_close.append(partial(remember_layout, window))
    return window


def build_window(workspace: Workspace, document: OpenFile) -> MainWindow:
    """Builds the GM's window with every feature installed."""
    return _with_commands(window_to_show(workspace, document))


class Program(QObject):
    """Owns the GM's window and what outlives it: the workspace, open file, autosaver and error catcher."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.autosaver = Autosaver(workspace, Autosaves(home() / "autosaves"))
        self.document = OpenFile(workspace, self.autosaver)
        self.mishaps = ErrorCatcher(workspace)
        self._argument: Path | None = None
        """The file named on the command line, while macOS may still send it again as an event."""
        self._look = self._wanted_look()
        self.window = window_to_show(workspace, self.document)
        self.is_ready = False
        """Whether the window has its commands and tools, which it gets as soon as it has been painted."""
        self.window.painted.connect(partial(call_soon, self, self.get_ready), Qt.ConnectionType.SingleShotConnection)
        workspace.settings_changed.connect(self._restyle_soon)
        self.mishaps.happened.connect(self._after_mishap)

    def get_ready(self) -> None:
        """Gives the window its commands and tools, unless it has them already."""
        if not self.is_ready:
            self.is_ready = True
            _with_commands(self.window)

    def show(self) -> None:
        restore_layout(self.window)
        self.window.show()

    def _after_mishap(self) -> None:
        self.document.secure()
        self.window.view.abort_drag()

    def _wanted_look(self) -> tuple[str, ...]:
        settings = self.workspace.settings
        return settings.language, settings.theme, settings.unit

    def _restyle_soon(self) -> None:
        look = self._wanted_look()
        if look != self._look:
            self._look = look
            call_soon(self, self._rebuild)  # The menu that asked for it is still on the stack.

    def _rebuild(self) -> None:
        self.is_ready = True
        old, self.window = self.window, build_window(self.workspace, self.document)
        self.document.follow_the_language()
        self.window.restoreGeometry(old.saveGeometry())
        self.window.side.restoreState(old.side.saveState())
        self.window.show()
        self.window.view.look(
            old.view.camera._replace(width=self.window.view.width(), height=self.window.view.height())
        )
        old.hide()
        old.deleteLater()

    def begin(self, file: Path | None, demo: bool) -> None:
        """Opens the file, or else the last encounter, or else the demo. A notice says why a file would not open."""
        if file:
            self.workspace.noticed.connect(self._echo, Qt.ConnectionType.SingleShotConnection)
            self.open_file(file)
            self._argument = file
            QTimer.singleShot(_LAUNCH_MS, self, self._forget_argument)
        elif demo:
            self._begin_demo()
        else:
            self.document.reopen_last(otherwise=self._begin_demo)

    def load_the_rest(self) -> None:
        """Loads what the first picture did not need, so that the first action need not wait for it.

        It waits for a file that is being read, which it would slow down, and whose rules are not yet known.
        """
        self.get_ready()
        if self.document.opener.opening:
            QTimer.singleShot(_SETTLE_MS, self, self.load_the_rest)
            return
        self.window.side.build_pages()
        run_task("imports", partial(load_in_full, self.workspace.scene.system), self, lambda: None)

    def _forget_argument(self) -> None:
        self._argument = None

    def _echo(self, notice: Notice) -> None:
        """Prints an error notice to stderr, since whoever typed the file's name may be watching the terminal."""
        if notice.error and sys.stderr:
            print(f"tacmap: {one_line(words(notice.text))}", file=sys.stderr)

    def _begin_demo(self) -> None:
        self.document.open_demo(FIRST_DEMO)
        self.workspace.noticed.emit(WELCOME)

    def open_file(self, file: Path) -> None:
        """Opens an encounter or imports any other file, as if it had been dropped on the window."""
        from tacmap.ui.features.importing.commands import Importing

        self.get_ready()
        with self.workspace.reporting():
            self.window.part(Importing).bring_in([file], None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return False
        if self._argument and os.path.realpath(self._argument) == os.path.realpath(event.file()):
            self._forget_argument()
        else:
            self.open_file(Path(event.file()))
        return True


def _has_screen() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def run_window(file: Path | None, demo: bool, language: str | None, screenshot: Path | None = None) -> int:
    """Runs the GM's window and returns the exit code. With `screenshot`, it saves a picture of the window and quits."""
    if not _has_screen():  # Qt would abort.
        raise InputError(t("app.no_screen", "there is no screen for the window; run, render and import need none"))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs while Qt waits.
    os.environ.setdefault("QT_MAC_SET_RAISE_PROCESS", "0")  # Raising a window must not take the keys from a call.
    app = application()
    run_task("pictures", decode_textures, app, lambda: None)
    app.setApplicationName("TacMap")
    app.setDesktopFileName("tacmap")
    app.setWindowIcon(QIcon(str(resource("icons", "tacmap.svg"))))
    settings = load_settings(language=language) if language else load_settings()
    program = Program(Workspace(Session(Encounter()), settings))
    if sys.platform == "darwin":  # The Finder sends files as events, not as arguments.
        app.installEventFilter(program)
    app.aboutToQuit.connect(program.document.secure)
    program.document.opener.seconds_at_start = None if screenshot else _AT_START_SECONDS
    with program.mishaps.catching():
        program.show()
        program.mishaps.attempt(lambda: program.begin(file, demo))
        if screenshot is None:
            QTimer.singleShot(_SETTLE_MS, program, program.load_the_rest)
            return app.exec()
        app.processEvents()
        _save_picture(program.window, screenshot)
        return 1 if program.mishaps.reports else 0


def _save_picture(window: MainWindow, path: Path) -> None:
    buffer = QBuffer()
    window.grab().save(buffer, "PNG")
    with replacing(path) as stream:
        stream.write(buffer.data().data())
