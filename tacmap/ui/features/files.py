"""New, open and save."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox

from tacmap.text import Text, t
from tacmap.ui.commands import Command
from tacmap.ui.documents import SUFFIX
from tacmap.ui.language import tr
from tacmap.ui.main_window import MainWindow
from tacmap.ui.widgets.basic import literal
from tacmap.ui.workspace import Notice

DEMOS: dict[str, Text] = {
    "first-fight": t("demo.first", "The farmyard (GURPS)"),
    "spray": t("demo.spray", "Spraying fire (GURPS)"),
    "suppressed-street": t("demo.suppression", "A suppressed street (GURPS)"),
    "grenade": t("demo.grenade", "A grenade among twelve (GURPS)"),
    "fudge": t("system.fudge", "Fudge"),
    "inquisitor": t("system.inquisitor", "Inquisitor"),
}


class Files(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace, self._document = window, window.workspace, window.document
        self._workspace.changed.connect(self._entitle)
        self._document.changed.connect(self._entitle)
        self._entitle()

    def _entitle(self) -> None:
        path = self._document.path
        name = (
            path.stem
            if path
            else tr("file.demo", "Demo")
            if self._document.is_demo
            else tr("file.untitled", "Untitled")
        )
        self._window.setWindowTitle(f"{name}{' •' * self._document.modified} – TacMap")

    def may_leave(self) -> bool:
        """Offers to save the open encounter before it is replaced or closed."""
        self._window.finish_typing()
        if not self._document.modified:
            return True
        answers = QMessageBox.StandardButton
        question = tr("file.unsaved", "Save the changes to this encounter first?")
        answer = QMessageBox.question(self._window, "TacMap", question, answers.Save | answers.Discard | answers.Cancel)
        return self.save() if answer == answers.Save else answer == answers.Discard

    def new(self) -> None:
        if self.may_leave():
            self._document.new()

    def open_demo(self, name: str) -> None:
        if self.may_leave():
            self._document.open_demo(name)

    def open(self, path: Path) -> None:
        if self.may_leave():
            with self._workspace.reporting():
                self._document.open(path)

    def _folder(self) -> Path:
        recent = self._workspace.settings.recent
        return Path(recent[0]).parent if recent else Path.home()

    def ask_to_open(self) -> None:
        kinds = tr("file.kinds", "Encounters (*.tacmap *.json);;All files (*)")
        name, _ = QFileDialog.getOpenFileName(self._window, tr("file.open", "Open…"), str(self._folder()), kinds)
        if name:
            self.open(Path(name))

    def save(self) -> bool:
        return self._save_to(self._document.path) if self._document.path else self.save_as()

    def save_as(self) -> bool:
        start = self._document.path or self._folder() / f"{tr('file.untitled', 'Untitled')}{SUFFIX}"
        name, _ = QFileDialog.getSaveFileName(
            self._window, tr("file.save_as", "Save as…"), str(start), f"TacMap (*{SUFFIX})"
        )
        if not name:
            return False
        path = Path(name if name.lower().endswith(SUFFIX) else name + SUFFIX)
        if str(path) != str(Path(name)) and path.exists():  # The dialog asked about another name.
            question = tr("file.replace", "Replace “{name}”?", name=path.name)
            if QMessageBox.question(self._window, "TacMap", question) != QMessageBox.StandardButton.Yes:
                return False
        return self._save_to(path)

    def _save_to(self, path: Path) -> bool:
        self._window.finish_typing()
        with self._workspace.reporting():
            self._document.save(path)
            self._workspace.noticed.emit(Notice(t("file.saved", "Saved {name}.", name=path.name)))
            return True
        return False

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for name in self._workspace.settings.recent:
            menu.addAction(literal(name), partial(self.open, Path(name)))


def install(window: MainWindow) -> None:
    files = Files(window)
    window.open_wanted.connect(files.open)
    window.may_close.append(files.may_leave)
    window.commands.add(
        [
            Command("file", t("file.new", "New encounter"), files.new, ("Ctrl+N",)),
            Command("file", t("file.open", "Open…"), files.ask_to_open, ("Ctrl+O",)),
            *(
                Command("file", label, partial(files.open_demo, name), submenu=t("file.demos", "Open a demo"))
                for name, label in DEMOS.items()
            ),
        ]
    )
    recent = window.commands.menus["file"].addMenu(tr("file.recent", "Open recent"))
    recent.aboutToShow.connect(partial(files.list_recent, recent))
    window.commands.add(
        [
            Command("file", t("file.save", "Save"), files.save, ("Ctrl+S",)),
            Command("file", t("file.save_as", "Save as…"), files.save_as, ("Ctrl+Shift+S",)),
        ]
    )
