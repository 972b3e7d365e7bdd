"""New, open, save, and the way back to an earlier version."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPointF
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox

from tacmap.files.store.versions import Version, unsaved_work
from tacmap.text import Text, t
from tacmap.ui.features.documents.arrivals import SUFFIX, when
from tacmap.ui.features.documents.document import title_of
from tacmap.ui.features.documents.saving_bar import SavingBar
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.theme import icon
from tacmap.ui.shell.workspace import Notice
from tacmap.ui.widgets.basic import button, literal
from tacmap.ui.widgets.search import Found

DEMOS: dict[str, Text] = {
    "first-fight": t("demo.first", "The farmyard (GURPS)"),
    "spray": t("demo.spray", "Spraying fire (GURPS)"),
    "suppressed-street": t("demo.suppression", "A suppressed street (GURPS)"),
    "grenade": t("demo.grenade", "A grenade among twelve (GURPS)"),
    "sword-and-bow": t("demo.sword", "Sword and bow (GURPS)"),
    "house-assault": t("demo.house", "A house assault (GURPS)"),
    "night-raid": t("demo.night", "A night raid (GURPS)"),
    "fudge": t("system.fudge", "Fudge"),
    "inquisitor": t("system.inquisitor", "Inquisitor"),
}
_AFTER_THE_HINTS = 2
"""A place in the status line."""
_ROUND_A_FIGURE = 45
"""The pixels that a token and its name need."""
_TO_TRY: dict[str, Text] = {
    "spray": t("demo.try_spray", "Hold Shift and drag the Sergeant across the three gunmen, then press Enter."),
    "suppressed-street": t(
        "demo.try_suppression",
        "Click the Gunner, drag the machine gun onto the crossroads and press Enter. Then move a raider through it.",
    ),
    "grenade": t("demo.try_grenade", "Click the Grenadier, drag a grenade among the foes and press Enter."),
    "sword-and-bow": t("demo.try_sword", "Drag the Knight onto the Axeman and press Enter."),
    "house-assault": t(
        "demo.try_house", "Drag the Marksman onto the Lookout upstairs and press Enter. Page Up shows the floor above."
    ),
    "night-raid": t(
        "demo.try_night",
        "Drag the Scout onto the Sentry from behind. Drag the Marksman's pistol onto the street lamp. "
        "Shift+O switches his flashlight.",
    ),
}


class Files(QObject):
    """The File menu's actions, and the save and autosave indicators."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace, self._document = window, window.workspace, window.document
        self._document.restore_wanted.connect(self.restore)
        self._document.may_leave = self.may_leave
        self._document.opener.arriving.connect(self._put_down)
        self._saver, self._save_again = self._document.saver, False
        self.progress = SavingBar(self._saver)
        window.status_bar.insertWidget(_AFTER_THE_HINTS, self.progress)
        self.progress.present()
        self._saver.busy_changed.connect(self._save_what_followed)
        self.alarm = button(tr("autosave.failing", "Autosave is failing"), self._tell_autosave_fault)
        self.alarm.setIcon(icon("warning"))
        window.status_bar.insertWidget(_AFTER_THE_HINTS + 1, self.alarm)
        self.alarm.setVisible(bool(self._autosave_fault))
        if self._document.autosaver:
            self._document.autosaver.status_changed.connect(self._tell_autosave_fault)

    @property
    def _autosave_fault(self) -> Text | None:
        return self._document.autosaver.fault if self._document.autosaver else None

    def _tell_autosave_fault(self) -> None:
        """Shows a notice that autosave is failing or works again.

        An alarm also stays in the status line while it fails, since a notice goes at the next step.
        """
        fault = self._autosave_fault
        self.alarm.setVisible(bool(fault))
        if fault:
            text = t("autosave.failed", "Autosave is failing. Save the encounter yourself to keep your changes.")
            buttons = ((t("file.save_as", "Save as…"), self.save_as),)
            self._workspace.noticed.emit(Notice(text, (fault,), error=True, buttons=buttons))
        else:
            self._workspace.noticed.emit(Notice(t("autosave.mended", "Autosave is working again.")))

    def _put_down(self) -> None:
        self._window.finish_typing()
        self._window.view.abort_drag()

    def may_leave(self) -> bool:
        """Returns whether the open encounter may be replaced or closed.

        It asks the GM only if autosave could not keep the changes.
        """
        self._window.finish_typing()
        if not self._saver.finish():
            return False
        if self._document.secure():
            return True
        answers = QMessageBox.StandardButton
        question = tr("file.unsaved", "Save the changes to this encounter first?")
        answer = QMessageBox.question(self._window, "TacMap", question, answers.Save | answers.Discard | answers.Cancel)
        return self.save() and self._saver.finish() if answer == answers.Save else answer == answers.Discard

    def _switch(self, change: Callable[[], object]) -> None:
        if self.may_leave():
            with self._workspace.reporting():
                change()

    def new(self) -> None:
        self._switch(self._document.new)

    def open_demo(self, name: str) -> None:
        self._switch(partial(self._begin_demo, name))

    def _begin_demo(self, name: str) -> None:
        """Opens a demo and shows what to try, above any offer to go back to the encounter that was left."""
        self._document.open_demo(name, words(DEMOS[name]))
        if name in _TO_TRY:
            left = self._window.notices.notice
            self._workspace.noticed.emit(
                Notice(_TO_TRY[name], (left.text,), buttons=left.buttons) if left else Notice(_TO_TRY[name], stays=True)
            )
            self._clear_the_tip()

    def _clear_the_tip(self) -> None:
        """Fits the figures and the labels into the map above the notice, if it covers a figure."""
        view, scene, top = self._window.view, self._workspace.scene, self._window.notices.y()
        camera, points = view.camera, [scene.grid.centre(each.hex) for each in scene.tokens]
        if any(camera.to_screen(each).y() > top - _ROUND_A_FIGURE for each in points):
            labels = (each.points[0] for each in scene.map.dressing.annotations if each.kind == "label")
            xs, ys = zip(*points, *((x, y + 1) for x, y in labels), strict=True)  # A label needs less room above.
            above = camera._replace(height=top).framing(
                (min(xs) - 1, min(ys), max(xs) + 1, max(ys) + 1), _ROUND_A_FIGURE
            )
            fitted = camera._replace(centre=above.centre, scale=min(camera.scale, above.scale))
            view.look(fitted.panned(QPointF(0, (top - camera.height) / 2)))

    def open(self, path: Path) -> None:
        self._switch(partial(self._document.open, path))

    def restore(self, version: Version) -> None:
        self._switch(partial(self._document.restore, version))

    def browse(self, only_unsaved: bool) -> None:
        """Opens a searchable list of autosaved versions to restore."""
        versions = self._document.versions()
        found = [
            Found(_described(version), partial(self.restore, version))
            for version in (unsaved_work(versions) if only_unsaved else versions)
        ]
        if found:
            self._window.search.open(tr("autosave.search", "Type a name, a date or an action"), found)
        elif only_unsaved:
            self._workspace.noticed.emit(Notice(t("autosave.all_saved", "No encounter has unsaved changes.")))
        else:
            self._workspace.noticed.emit(Notice(t("autosave.none", "There are no earlier versions yet.")))

    def ask_to_open(self) -> None:
        kinds = tr("file.kinds", "Encounters (*.tacmap *.json);;All files (*)")
        name, _ = QFileDialog.getOpenFileName(self._window, tr("file.open", "Open…"), str(self._document.folder), kinds)
        if name:
            self.open(Path(name))

    def save(self) -> bool:
        """Starts or queues a save to the encounter's file.

        Returns False if it was refused, cancelled or has already failed.
        """
        self._window.finish_typing()
        if self._saver.saving:
            self._save_again = True
            return True
        path = self._document.path
        if path is None:
            return self.save_as()
        if doubt := self._document.doubt():
            buttons = (
                (t("file.save_as", "Save as…"), self.save_as),
                (t("file.replace_it", "Replace the file"), partial(self._save_to, path)),
            )
            self._workspace.noticed.emit(Notice(doubt, error=True, buttons=buttons))
            return False
        return self._save_to(path)

    def _save_what_followed(self) -> None:
        """Saves again if Save was chosen while an earlier one was still being written."""
        if self._save_again and not self._saver.saving:
            self._save_again = False
            if self._document.path and self._document.modified:
                self.save()

    def save_as(self) -> bool:
        start = self._document.path or self._document.folder / f"{words(self._document.title)}{SUFFIX}"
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
        return self._saver.start(path)

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for name in self._workspace.settings.recent:
            menu.addAction(literal(name), partial(self.open, Path(name)))
        if menu.isEmpty():
            menu.addAction(tr("file.no_recent", "None yet")).setEnabled(False)


def _described(version: Version) -> str:
    about = version.about
    return tr(
        "autosave.version",
        "{name} · {when}\n{round}, {count} {count:figure|figures} · {step}",
        name=title_of(about.origin),
        when=when(version),
        round=t("turn.round", "Round {round}", round=about.round)
        if about.round
        else t("autosave.unbegun", "Not begun"),
        count=about.tokens,
        step=about.step,
    )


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
            Command("file", t("autosave.versions", "Earlier versions…"), partial(files.browse, only_unsaved=False)),
            Command("file", t("autosave.unsaved", "Unsaved encounters…"), partial(files.browse, only_unsaved=True)),
        ]
    )
