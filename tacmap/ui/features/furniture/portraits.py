"""Gives figures a picture: one dropped on a token, pasted while it is selected, or chosen from the menu."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData, QObject
from PySide6.QtGui import QImage, QImageReader
from PySide6.QtWidgets import QFileDialog

from tacmap.files.pictures.store import keep
from tacmap.files.store.settings import documents_folder
from tacmap.geometry.hexes import Hex
from tacmap.scene import Scene
from tacmap.schema import InputError, replace
from tacmap.text import t
from tacmap.ui.features.furniture.crop import CropCard
from tacmap.ui.features.importing.commands import Importing
from tacmap.ui.map.decoding import decode
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Notice

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp")
_LARGEST_PASTED = 1280
"""A pasted picture with a longer side is taken for a map."""
_WORKING_PIXELS = 2048**2
_PNG = "image/png"


def _read(path: Path) -> QImage:
    try:
        image = decode(path.read_bytes(), _WORKING_PIXELS)
    except OSError as error:
        raise InputError(t("portrait.unopened", "{name} cannot be opened.", name=path.name)) from error
    if image.isNull():
        raise InputError(t("portrait.unreadable", "{name} is damaged, or is not a picture.", name=path.name))
    return image


class Portraits(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._importing = window.findChildren(Importing)[0]
        self._importing.takers.append(self.take)
        self.card = CropCard(window.view)
        self._before = self._after = self._workspace.scene
        self._applying = False
        self._workspace.changed.connect(self._close_if_outdated)

    def take(self, data: QMimeData, at: Hex | None, dropped: bool) -> bool:
        """Makes a dropped or pasted picture a portrait, if it is meant for a figure. Returns whether it was."""
        workspace = self._workspace
        under = [each for each in workspace.scene.tokens_at(at) if each.level == workspace.level] if at else []
        ids = tuple(each.id for each in sorted(under, key=lambda each: each.radius)[:1])
        ids = ids if dropped else workspace.token_ids
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        if not ids or len(paths) > 1 or (paths and paths[0].suffix.lower() not in _SUFFIXES):
            return False
        again = QMimeData()
        if paths:
            size = QImageReader(str(paths[0])).size()
            again.setUrls(data.urls())
        elif (data.hasImage() or data.hasFormat(_PNG)) and "\t" not in data.text():
            pasted = decode(bytes(data.data(_PNG).data())) if data.hasFormat(_PNG) else QImage(data.imageData())
            size = pasted.size()
            again.setImageData(pasted)
        else:
            return False
        if size.isEmpty() or (not dropped and max(size.width(), size.height()) > _LARGEST_PASTED):
            return False
        self._give(ids, _read(paths[0]) if paths else pasted)
        as_map = (t("portrait.as_map", "Use it as a map instead"), partial(self._use_as_map, again))
        workspace.noticed.emit(Notice(t("portrait.given", "The picture is now a portrait."), buttons=(as_map,)))
        return True

    def _use_as_map(self, data: QMimeData) -> None:
        self.card.drop()
        if self._workspace.scene is self._after and self._after is not self._before:
            self._workspace.session.undo()
        self._importing.receive(data, None, dropped=True)

    def choose(self) -> None:
        folder, ids = self._workspace.settings.import_folder or str(documents_folder()), self._workspace.token_ids
        kinds = f"{tr('portrait.pictures', 'Pictures')} ({' '.join(f'*{each}' for each in _SUFFIXES)})"
        name, _ = QFileDialog.getOpenFileName(self._window, tr("portrait.choose", "Choose a picture…"), folder, kinds)
        if name:
            with self._workspace.reporting():
                self._give(ids, _read(Path(name)))

    def remove(self) -> None:
        self._workspace.edit_tokens(t("portrait.remove", "Remove its picture"), lambda each: replace(each, portrait=""))

    def _give(self, ids: tuple[int, ...], image: QImage) -> None:
        self.card.finish()
        self._before = self._workspace.scene
        self.card.begin(image, partial(self._apply, ids))

    def _apply(self, ids: tuple[int, ...], image: QImage) -> None:
        buffer = QBuffer()
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        digest = keep(self._workspace.pictures, bytes(buffer.data().data()))

        def changed(scene: Scene) -> Scene:
            tokens = (replace(each, portrait=digest) if each.id in ids else each for each in scene.tokens)
            return replace(scene, tokens=tuple(tokens))

        self._applying = True
        self._workspace.edit(t("history.portrait", "Set a portrait"), changed)
        self._applying, self._after = False, self._workspace.scene

    def _close_if_outdated(self) -> None:
        if not self._applying and self._workspace.scene is not self._after and not self.card.isHidden():
            self.card.drop()
