"""Reads imports in a thread, one drop after another. It outlives the window, so a change of theme loses none."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QObject, Signal
from PySide6.QtGui import QImage

from tacmap.files.importers.imported import Imported
from tacmap.files.pictures.store import Pictures
from tacmap.geometry.hexes import Hex
from tacmap.schema import InputError, replace, within
from tacmap.text import t
from tacmap.ui.map.decoding import Decoding
from tacmap.ui.tasks import finishes_soon, run_task

_AT_ONCE_SECONDS = 0.08
_AT_START_SECONDS = 1.5
"""How long to wait for an import at start-up.

Before the event loop runs there is nothing to freeze, and a file named at start-up is there at first sight.
"""
_DAMAGED = t("import.picture_damaged", "the picture is damaged")


class ImportSource(NamedTuple):
    """One file or piece of clipboard data, and the function that reads it."""

    name: str
    read: Callable[[Pictures], Imported]
    pasted: bool = False


class Reading:
    """One drop or paste being read in the import thread.

    Nothing of it reaches the encounter until all of it has been read, and its picture has proved sound.
    """

    def __init__(self, sources: Sequence[ImportSource], at: Hex | None, queue: "Readings") -> None:
        self.sources, self.at = sources, at
        self.name = sources[0].name
        self.pictures: Pictures = {}
        self.decoding = Decoding()
        self.levels: list[QImage] = []
        self.imports = run_task("imports", self._read, queue, queue.hand_over)

    def _read(self) -> list[Imported]:
        imports = []
        for source in self.sources:
            self.name = source.name
            imports.append(source.read(self.pictures))
        shown = [n for n, each in enumerate(imports) if each.picture]
        several = len(shown) > 1 or sum(each.to_scale for each in imports) > 1
        if several and any(each.is_map and not each.picture for each in imports):  # Which picture is whose is unknown.
            names = tuple(source.name for source, each in zip(self.sources, imports, strict=True) if each.is_map)
            raise InputError(t("import.one_at_a_time", "Drop one map at a time: {names}.", names=names))
        for n in shown:
            self.name = self.sources[n].name
            with within(file=self.name):
                imports[n] = self._decoded(imports[n])
        return imports

    def _decoded(self, imported: Imported) -> Imported:
        assert imported.picture
        self.levels = self.decoding.run(self.pictures[imported.picture.hash])
        if self.levels:
            return imported
        if not imported.cover:
            raise InputError(_DAMAGED)
        left_out = t("import.bad_picture", "The picture was left out: {why}.", why=_DAMAGED)
        return replace(imported, picture=None, skipped=(*imported.skipped, left_out))


class Readings(QObject):
    """The queue of imports being read. It emits `finished` for each, in order."""

    began = Signal()
    finished = Signal(Reading)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: deque[Reading] = deque()
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self.cancel)

    def start(self, sources: Sequence[ImportSource], at: Hex | None) -> None:
        """Starts reading an import. A quick one arrives at once, with no flash of a progress bar."""
        reading = Reading(sources, at, self)
        self.waiting.append(reading)
        finishes_soon(reading.imports, _AT_ONCE_SECONDS, _AT_START_SECONDS)
        self.hand_over()
        if self.waiting:
            self.began.emit()

    def hand_over(self) -> None:
        """Emits `finished` for each import at the head of the queue that has been read."""
        while self.waiting and self.waiting[0].imports.done():
            self.finished.emit(self.waiting.popleft())

    def cancel(self) -> None:
        for reading in self.waiting:
            reading.decoding.cancelled = True
        self.waiting.clear()
