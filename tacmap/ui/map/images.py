"""Decoded pictures. A map is decoded in a thread and kept at several sizes."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QBuffer, QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QImage, QImageReader

from tacmap.files.pictures import MOST_PIXELS

_DECODER = ThreadPoolExecutor(1, "pictures")
_SMALLEST_LEVEL = 512
_PORTRAIT_PIXELS = 192


def decode(data: bytes) -> QImage:
    """A null image if the bytes are damaged."""
    QImageReader.setAllocationLimit(MOST_PIXELS**2 * 8 // 2**20)  # Qt's own limit stops at 8300 pixels a side.
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    return reader.read()


def _levels(data: bytes) -> list[QImage]:
    """Largest first, each half the size of the last."""
    image = decode(data)
    if image.isNull():
        return []
    image.convertTo(
        QImage.Format.Format_ARGB32_Premultiplied if image.hasAlphaChannel() else QImage.Format.Format_RGB32
    )
    levels = [image]
    while (
        min(levels[-1].width(), levels[-1].height()) > 1
        and max(levels[-1].width(), levels[-1].height()) > _SMALLEST_LEVEL
    ):
        levels.append(levels[-1].scaledToWidth(levels[-1].width() // 2, Qt.TransformationMode.SmoothTransformation))
    return levels


class Images(QObject):
    """Shared by both windows."""

    decoded = Signal(bool)
    """A map has been decoded, or found to be damaged."""

    def __init__(self, pictures: Mapping[str, bytes], wait: bool = False) -> None:
        super().__init__()
        self._pictures, self._wait = pictures, wait
        self._map: tuple[str, Future[list[QImage]]] | None = None
        self._portraits: dict[str, QImage] = {}

    @property
    def busy(self) -> bool:
        return self._map is not None and not self._map[1].done()

    def levels(self, digest: str) -> list[QImage]:
        """Empty until the picture is ready. Only the latest map is kept."""
        if self._map is None or self._map[0] != digest:
            self._map = digest, _DECODER.submit(_levels, self._pictures.get(digest, b""))
            self._map[1].add_done_callback(lambda done: self.decoded.emit(bool(done.result())))
        return self._map[1].result() if self._wait or not self.busy else []

    def portrait(self, digest: str) -> QImage | None:
        if digest and digest not in self._portraits:
            image = decode(self._pictures.get(digest, b""))
            fill, smooth = Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
            self._portraits[digest] = (
                image if image.isNull() else image.scaled(_PORTRAIT_PIXELS, _PORTRAIT_PIXELS, fill, smooth)
            )
        return None if not digest or self._portraits[digest].isNull() else self._portraits[digest]
