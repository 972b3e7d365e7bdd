"""Decoded pictures. A map is decoded in a thread and kept at several sizes."""

from collections.abc import Mapping
from concurrent.futures import Future
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QImage

from tacmap.ui.map.decoding import Decoding, decode
from tacmap.ui.tasks import start_task, when_done

_PORTRAIT_PIXELS = 192
_MOST_MAPS = 6
"""Each window may draw three floors, and the players' may be in another scene."""


def greys(image: QImage, part: QRect | None = None) -> NDArray[np.uint8]:
    """Returns an image, or part of it, as rows of brightness from 0 to 255."""
    grey = image.copy(part or image.rect()).convertToFormat(QImage.Format.Format_Grayscale8)
    return np.frombuffer(grey.constBits(), np.uint8).reshape(grey.height(), -1)[:, : grey.width()].copy()


def start_decoding(data: bytes) -> tuple[Decoding, Future[list[QImage]]]:
    """Starts decoding a map's picture in its lane. Any thread may call it."""
    decoding = Decoding()
    return decoding, start_task("pictures", partial(decoding.run, data))


class Images(QObject):
    """The cache of the decoded maps and portraits, shared by both windows."""

    began = Signal()
    decoded = Signal(bool)
    """A map has been decoded, or found to be damaged."""

    def __init__(self, pictures: Mapping[str, bytes], wait: bool = False) -> None:
        super().__init__()
        self._pictures, self._wait = pictures, wait
        self._maps: dict[str, tuple[Decoding, Future[list[QImage]]]] = {}
        """By hash, with the one last asked for at the end."""
        self._portraits: dict[str, QImage] = {}

    @property
    def decoding(self) -> Decoding:
        """The progress of a map that is being decoded."""
        return next((decoding for decoding, task in self._maps.values() if not task.done()), Decoding())

    @property
    def busy(self) -> bool:
        return not all(task.done() for _, task in self._maps.values())

    def levels(self, digest: str) -> list[QImage]:
        """Returns a map's picture at several sizes, largest first, and starts decoding it if need be.

        The list is empty until the picture is ready, unless `wait` was set. Only the latest few maps are kept.
        """
        if digest in self._maps:
            self._maps[digest] = self._maps.pop(digest)
        else:
            self.take_over(digest, *start_decoding(self._pictures.get(digest, b"")))
        levels = self._maps[digest][1]
        return levels.result() if self._wait or levels.done() else []

    def take_over(self, digest: str, decoding: Decoding, task: Future[list[QImage]]) -> None:
        """Caches a map that `start_decoding` has begun, and announces it when it is ready."""
        when_done(task, self, partial(self._announce, decoding, task))
        self._keep(digest, decoding, task)
        self.began.emit()

    def _keep(self, digest: str, decoding: Decoding, task: Future[list[QImage]]) -> None:
        if digest in self._maps or len(self._maps) == _MOST_MAPS:
            dropped, _ = self._maps.pop(digest if digest in self._maps else next(iter(self._maps)))
            dropped.cancelled = True
        self._maps[digest] = decoding, task

    def _announce(self, decoding: Decoding, task: Future[list[QImage]]) -> None:
        if not decoding.cancelled:
            self.decoded.emit(bool(task.result()))

    def adopt(self, digest: str, levels: list[QImage]) -> None:
        """Caches a map that an import has already decoded."""
        ready: Future[list[QImage]] = Future()
        ready.set_result(levels)
        self._keep(digest, Decoding(), ready)

    def portrait(self, digest: str) -> QImage | None:
        """Returns a portrait scaled for a token, or None if it is missing or damaged."""
        if digest and digest not in self._portraits:
            image = decode(self._pictures.get(digest, b""), (4 * _PORTRAIT_PIXELS) ** 2)
            fill, smooth = Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
            self._portraits[digest] = (
                image if image.isNull() else image.scaled(_PORTRAIT_PIXELS, _PORTRAIT_PIXELS, fill, smooth)
            )
        return None if not digest or self._portraits[digest].isNull() else self._portraits[digest]
