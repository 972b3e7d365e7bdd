"""Dropping, pasting and importing files, and copying tokens and cover."""

import json
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMimeData, QObject, QPointF
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog

from tacmap.files.decode import decode
from tacmap.files.encode import encode
from tacmap.files.importers.detect import import_file, import_picture
from tacmap.files.importers.imported import Imported
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Hex
from tacmap.play.editing import placed
from tacmap.play.encounter import Encounter
from tacmap.scene import Scene
from tacmap.scene.edits import add_cover, moved
from tacmap.schema import InputError, replace
from tacmap.text import t
from tacmap.ui.commands import Command
from tacmap.ui.language import tr
from tacmap.ui.main_window import MainWindow
from tacmap.ui.tools.arranging import select_new
from tacmap.ui.workspace import Notice

_CLIPBOARD_TYPE = "application/x-tacmap"
_ENCOUNTER_SUFFIXES = (".tacmap", ".json")


class Importing(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        window.setAcceptDrops(True)
        window.installEventFilter(self)
        self._workspace.images.decoded.connect(self._decoded)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not (event.mimeData().hasUrls() or event.mimeData().hasImage()):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            pixel = self._window.view.mapFrom(self._window, event.position())
            self.receive(event.mimeData(), self._hex_at(pixel))
        return True

    def _hex_at(self, pixel: QPointF | None = None) -> Hex:
        """Under the pixel or the pointer if it is on the map, and otherwise in the middle of the view."""
        view = self._window.view
        pixel = pixel or (view.pointer.pixel if view.pointer else None)
        return view.pointer_at(
            pixel if pixel and view.rect().contains(pixel.toPoint()) else QPointF(view.rect().center())
        ).hex

    def _decoded(self, sound: bool) -> None:
        if not sound:
            self._workspace.noticed.emit(
                Notice(t("import.damaged", "The map's picture is damaged and cannot be shown."), error=True)
            )

    def receive(self, data: QMimeData, at: Hex) -> None:
        with self._workspace.reporting():
            if data.hasFormat(_CLIPBOARD_TYPE):
                self._paste_copies(json.loads(bytes(data.data(_CLIPBOARD_TYPE).data())), at)
            elif paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
                self.bring_in(paths, at)
            elif data.hasImage():
                buffer = QBuffer()
                QImage(data.imageData()).save(buffer, "PNG")  # type: ignore[call-overload]
                self._apply([import_picture(bytes(buffer.data().data()), self._workspace.pictures)], at)

    def bring_in(self, paths: list[Path], at: Hex) -> None:
        """All the files are read before anything changes. Raises InputError."""
        if len(paths) == 1 and paths[0].suffix.lower() in _ENCOUNTER_SUFFIXES and not self._importable(paths[0]):
            self._window.open_wanted.emit(paths[0])
        else:
            self._apply([import_file(path, self._workspace.pictures) for path in paths], at)

    def _importable(self, path: Path) -> bool:
        try:
            import_file(path, {})
        except InputError:
            return False
        return True

    def _apply(self, imports: list[Imported], at: Hex) -> None:
        workspace, document = self._workspace, self._window.document
        maps = [each for each in imports if each.is_map]
        if maps and document.is_demo and not document.modified:
            document.new()
        before = scene = workspace.scene
        for each in maps:
            if each.cover:  # A map with walls is a whole new place.
                scene = add_cover(replace(scene, cover=(), ground=Heights()), each.cover)
            scene = replace(scene, picture=each.picture)
            at = scene.grid.hex_at((each.picture.yards[0] / 2, each.picture.yards[1] / 2)) if each.picture else at
        for token in (token for each in imports for token in each.tokens):
            side = "foes" if any(each.side == "players" for each in scene.tokens) else "players"
            scene = placed(scene, replace(token, side=side), at)
        workspace.session.commit(t("history.import", "Import"), scene)
        workspace.select(token.id for token in scene.tokens[len(before.tokens) :])
        if maps:
            workspace.reframed.emit()
        details = tuple(text for each in imports for text in (*each.skipped, *each.guessed))
        workspace.noticed.emit(Notice(t("import.done", "Imported."), details))

    def ask(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self._window, tr("import.ask", "Import a map or characters…"))
        with self._workspace.reporting():
            if names:
                self.bring_in([Path(name) for name in names], self._hex_at())

    def paste(self) -> None:
        if data := QGuiApplication.clipboard().mimeData():
            self.receive(data, self._hex_at())

    def copy(self) -> None:
        workspace = self._workspace
        tokens = tuple(replace(token, inside="") for token in workspace.tokens)
        copied = Encounter(Scene(workspace.scene.system, cover=tuple(workspace.cover), tokens=tokens))
        data = QMimeData()
        data.setData(_CLIPBOARD_TYPE, json.dumps(encode(copied)).encode())
        QGuiApplication.clipboard().setMimeData(data)

    def _paste_copies(self, document: dict[str, object], at: Hex) -> None:
        before = scene = self._workspace.scene
        copied = decode(document, Path(), self._workspace.pictures)[0].scene
        anchor = copied.tokens[0].hex if copied.tokens else scene.grid.hex_at(copied.cover[0].points[0])
        dq, dr = at[0] - anchor[0], at[1] - anchor[1]
        for token in copied.tokens:
            scene = placed(scene, replace(token, source=""), (token.hex[0] + dq, token.hex[1] + dr))
        if copied.cover:
            scene = add_cover(scene, [moved(each, scene.grid.centre((dq, dr))) for each in copied.cover])
        self._workspace.session.commit(t("edit.paste", "Paste"), scene)
        select_new(self._workspace, before)


def install(window: MainWindow) -> None:
    importing, workspace = Importing(window), window.workspace
    window.commands.add(
        [
            Command("file", t("import.ask", "Import a map or characters…"), importing.ask, ("Ctrl+I",)),
            Command(
                "edit",
                t("history.copy", "Copy"),
                importing.copy,
                ("Ctrl+C",),
                enabled=lambda: workspace.token_ids or workspace.cover_ids,
            ),
            Command("edit", t("edit.paste", "Paste"), importing.paste, ("Ctrl+V",)),
        ]
    )
