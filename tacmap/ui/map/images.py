"""Decoded pictures. A map is decoded in a thread and kept at several sizes."""

from collections.abc import Mapping
from concurrent.futures import Future
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QImage

from tacmap.ui.map.decoding import Decoding, decode
from tacmap.ui.tasks import run_task

_PORTRAIT_PIXELS = 192


def greys(image: QImage, part: QRect | None = None) -> NDArray[np.uint8]:
    """Returns an image, or part of it, as rows of brightness from 0 to 255."""
    grey = image.copy(part or image.rect()).convertToFormat(QImage.Format.Format_Grayscale8)
    return np.frombuffer(grey.constBits(), np.uint8).reshape(grey.height(), -1)[:, : grey.width()].copy()


class Images(QObject):
    """The cache of the decoded map and portraits, shared by both windows."""

    began = Signal()
    decoded = Signal(bool)
    """A map has been decoded, or found to be damaged."""

    def __init__(self, pictures: Mapping[str, bytes], wait: bool = False) -> None:
        super().__init__()
        self._pictures, self._wait = pictures, wait
        self._map: tuple[str, Future[list[QImage]]] | None = None
        self._portraits: dict[str, QImage] = {}
        self.decoding = Decoding()

    @property
    def busy(self) -> bool:
        return self._map is not None and not self._map[1].done()

    def levels(self, digest: str) -> list[QImage]:
        """Returns a map's picture at several sizes, largest first, and starts decoding it if need be.

        The list is empty until the picture is ready, unless `wait` was set. Only the latest map is kept.
        """
        if self._map is None or self._map[0] != digest:
            self.decoding.cancelled = True
            decoding = self.decoding = Decoding()
            task: Future[list[QImage]] = run_task(
                "pictures",
                partial(decoding.run, self._pictures.get(digest, b"")),
                self,
                lambda: self._announce(decoding, task),
            )
            self._map = digest, task

            self.began.emit()
        return self._map[1].result() if self._wait or not self.busy else []

    def _announce(self, decoding: Decoding, task: Future[list[QImage]]) -> None:
        if not decoding.cancelled:
            self.decoded.emit(bool(task.result()))

    def adopt(self, digest: str, levels: list[QImage]) -> None:
        """Caches a map that an import has already decoded."""
        self.decoding.cancelled = True
        self._map = digest, Future()
        self._map[1].set_result(levels)

    def portrait(self, digest: str) -> QImage | None:
        """Returns a portrait scaled for a token, or None if it is missing or damaged."""
        if digest and digest not in self._portraits:
            image = decode(self._pictures.get(digest, b""), (4 * _PORTRAIT_PIXELS) ** 2)
            fill, smooth = Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
            self._portraits[digest] = (
                image if image.isNull() else image.scaled(_PORTRAIT_PIXELS, _PORTRAIT_PIXELS, fill, smooth)
            )
        return None if not digest or self._portraits[digest].isNull() else self._portraits[digest]
