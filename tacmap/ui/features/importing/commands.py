"""Dropping, pasting and picking files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMimeData, QObject, QPointF
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog

from tacmap.files.importers.imported import Imported
from tacmap.files.pictures.store import Pictures
from tacmap.files.store.settings import documents_folder
from tacmap.geometry.hexes import Hex
from tacmap.schema import InputError, within
from tacmap.text import t
from tacmap.ui.features.documents.document import SUFFIX
from tacmap.ui.features.editing.clipboard import COPIES, copy_selection, paste_copies
from tacmap.ui.features.importing.loading_card import LoadingCard
from tacmap.ui.features.importing.reading import ImportSource, Reading, Readings
from tacmap.ui.features.importing.scales import ScaleQuestions
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Notice
from tacmap.ui.widgets.length_card import LengthCard

_PNG = "image/png"
_QUICK_PNG_QUALITY = 80


def _read_image(image: QImage | bytes, name: str, pictures: Pictures) -> Imported:
    from tacmap.files.importers.detect import import_picture

    if isinstance(image, QImage):
        buffer = QBuffer()
        image.save(buffer, "PNG", _QUICK_PNG_QUALITY)  # type: ignore[call-overload]
        image = bytes(buffer.data().data())
    with within(file=name):
        return import_picture(image, pictures)


def _read_text(text: str, name: str, _: Pictures) -> Imported:
    from tacmap.files.importers.text.pasted import read_text

    with within(file=name):
        return read_text(text)


class Importing(QObject):
    """Handles drops, pastes and the Import dialog."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self.readings = self._workspace.part(Readings)
        self.loading, self.length_card = LoadingCard(window.view, self.readings), LengthCard(window.view)
        self._scales = ScaleQuestions(window, self.length_card)
        self.takers: list[Callable[[QMimeData, Hex | None, bool], bool]] = []
        """Each is offered the data, its hex and whether it was dropped, and returns whether it has dealt with it."""
        window.setAcceptDrops(True)
        window.installEventFilter(self)
        self.readings.finished.connect(self._land)
        self._workspace.images.decoded.connect(self._decoded)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        if not ((data := event.mimeData()).hasUrls() or data.hasImage() or data.hasText()):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            self.receive(data, self._hex_at(self._window.view.mapFrom(self._window, event.position())), dropped=True)
        return True

    def _hex_at(self, pixel: QPointF | None) -> Hex | None:
        view = self._window.view
        return view.pointer_at(pixel).hex if pixel is not None and view.rect().contains(pixel.toPoint()) else None

    def _decoded(self, sound: bool) -> None:
        if not sound:
            self._workspace.noticed.emit(
                Notice(t("import.damaged", "The map's picture is damaged and cannot be shown."), error=True)
            )

    def receive(self, data: QMimeData, at: Hex | None, dropped: bool = False) -> None:
        """Imports dropped or pasted data: copied tokens, files, a picture, stat blocks or stat lines.

        A spreadsheet offers its rows as a picture too, so text in columns comes before a picture.
        """
        view, name = self._window.view, tr("import.clipboard", "the clipboard")
        with self._workspace.reporting():
            if any(take(data, at, dropped) for take in self.takers):
                return
            if data.hasFormat(COPIES):
                paste_copies(self._workspace, data, at or self._workspace.scene.grid.hex_at(view.camera.centre))
            elif paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
                self.bring_in(paths, at)
            elif (data.hasImage() or data.hasFormat(_PNG)) and "\t" not in data.text():
                image = bytes(data.data(_PNG).data()) or QImage(data.imageData())
                self.readings.start([ImportSource(name, partial(_read_image, image, name), pasted=True)], at)
            elif data.hasUrls():
                raise InputError(t("import.link", "That is a link. Save the file first, or copy the picture itself."))
            elif data.text().strip():
                self.readings.start([ImportSource(name, partial(_read_text, data.text(), name), pasted=True)], at)
            else:
                raise InputError(
                    t("import.nothing", "There is nothing to paste. Copy a file, a picture or a stat line.")
                )

    def bring_in(self, paths: list[Path], at: Hex | None) -> None:
        """Opens a lone `.tacmap` file, or starts importing the files.

        It returns before slow files have been read. A fault in any of them becomes a notice, and none comes in.
        """
        from tacmap.files.importers.detect import import_file

        if len(paths) == 1 and paths[0].suffix.lower() == SUFFIX:
            self._window.open_wanted.emit(paths[0])
        else:
            self._workspace.configure(import_folder=str(paths[0].absolute().parent))
            self.readings.start([ImportSource(path.name, partial(import_file, path)) for path in paths], at)

    def _land(self, reading: Reading) -> None:
        from tacmap.ui.features.importing.placing import place

        error = reading.imports.exception()
        if isinstance(error, InputError) and len(reading.sources) == 1 and _may_be_an_encounter(error):
            self._window.open_wanted.emit(Path(error.file))
            return
        with self._workspace.reporting():
            place(self._window, self._scales, reading)

    def ask(self) -> None:
        title = tr("import.ask", "Import a map, characters or weapons…")
        folder = self._workspace.settings.import_folder or str(documents_folder())
        names, _ = QFileDialog.getOpenFileNames(self._window, title, folder)
        if names:
            self.bring_in([Path(name) for name in names], None)

    def paste(self) -> None:
        pointer = self._window.view.pointer
        self.receive(QGuiApplication.clipboard().mimeData() or QMimeData(), pointer.hex if pointer else None)


def _may_be_an_encounter(error: InputError) -> bool:
    """Whether a file that failed to import should be opened as an encounter.

    JSON of no known kind is opened too, since that names the key that is wrong.
    """
    kinds = ("import.encounter", "import.unknown") if error.file.lower().endswith(".json") else ("import.encounter",)
    return error.cause.id in kinds


def install(window: MainWindow) -> None:
    importing, workspace = window.part(Importing), window.workspace
    window.commands.add(
        [Command("file", t("import.ask", "Import a map, characters or weapons…"), importing.ask, ("Ctrl+I",))]
    )
    window.commands.add_after(
        "edit.delete",
        [
            Command(
                "edit",
                t("history.copy", "Copy"),
                partial(copy_selection, workspace),
                ("Ctrl+C",),
                enabled=lambda: workspace.token_ids or workspace.cover_ids,
            ),
            Command("edit", t("edit.paste", "Paste"), importing.paste, ("Ctrl+V",)),
        ],
    )
