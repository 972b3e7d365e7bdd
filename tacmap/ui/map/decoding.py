"""Decodes a map's picture, in a thread that the window can watch.

Qt keeps Python's lock while it scales or converts, so all of that is done a thin band at a time.
"""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QByteArray, QDataStream, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from tacmap.files.pictures.png_bands import PngBands, can_be_cut
from tacmap.files.pictures.store import MOST_PIXELS, picture_format

MOST_KEPT_PIXELS = 8192**2
"""The most pixels kept at full size.

A larger picture is shown at half its size, which holds all its levels to 360 MB.
"""
_SMALLEST_LEVEL = 512
_BAND_ROWS = 64
_PREVIEW = QSize(400, 300)
_SLOW_PIXELS = 2000**2
_SMOOTH, _STRETCH = Qt.TransformationMode.SmoothTransformation, Qt.AspectRatioMode.IgnoreAspectRatio


def decode(data: bytes, most_pixels: int = MOST_PIXELS**2) -> QImage:
    """Decodes an image, halved until it has at most `most_pixels`. Returns a null image if the bytes are damaged."""
    QImageReader.setAllocationLimit(MOST_PIXELS**2 * 8 // 2**20)  # Qt's own limit stops at 8300 pixels a side.
    # A QBuffer made in Python takes Python's lock for each read, while Qt holds a lock that all image readers share.
    # That hangs the program if the window is loading an icon just then. A stream's buffer is Qt's own, and does not.
    stream = QDataStream(QByteArray(data))
    reader = QImageReader(stream.device())
    reader.setAutoTransform(True)
    size = reader.size()
    while size.width() * size.height() > most_pixels:
        size = _half(size)
        reader.setScaledSize(size)
    image = reader.read()
    del reader  # It must not outlive the stream.
    return image


def _half(size: QSize) -> QSize:
    return QSize((size.width() + 1) // 2, (size.height() + 1) // 2)


def _bands(image: QImage) -> Iterator[QImage]:
    for top in range(0, image.height(), _BAND_ROWS):
        yield image.copy(0, top, image.width(), min(_BAND_ROWS, image.height() - top))


def _png_bands(png: PngBands) -> Iterator[QImage]:
    """Decodes a PNG a band of rows at a time, stopping short where the file is damaged."""
    as_stored = QImage.Format.Format_RGBA8888 if png.channels == 4 else QImage.Format.Format_RGB888
    above = b""
    for top in range(0, png.height, _BAND_ROWS):
        rows = min(_BAND_ROWS, png.height - top)
        if (band := decode(png.next_band(rows, above))).isNull():
            return
        last = band.copy(0, rows, png.width, 1).convertToFormat(as_stored)
        above = bytes(last.constBits())
        yield band.copy(0, 1, png.width, rows)


def _paintable(alpha: bool) -> QImage.Format:
    return QImage.Format.Format_ARGB32_Premultiplied if alpha else QImage.Format.Format_RGB32


class Decoding:
    """One picture's decoding, with its progress.

    One thread calls `run`. Any other may read `share` and `preview`, and set `cancelled`.
    """

    def __init__(self) -> None:
        self.share: float | None = None
        """How much is done, where that can be known."""
        self.preview: QImage | None = None
        self.cancelled = False

    def run(self, data: bytes) -> list[QImage]:
        """Returns the picture at several sizes, largest first, each half the last.

        The list is empty if the picture is damaged or the decoding is cut short by cancelling.
        """
        levels = [self._largest(data)]
        while (last := levels[-1]) and max(last.width(), last.height()) > _SMALLEST_LEVEL:
            levels.append(self._joined(_bands(last), last.size(), last.hasAlphaChannel(), halve=True))
        return [each for each in levels if each] if levels[-1] else []

    def _largest(self, data: bytes) -> QImage | None:
        if can_be_cut(data):
            png = PngBands(data)
            size = QSize(png.width, png.height)
            if not 0 < min(png.width, png.height) <= max(png.width, png.height) <= MOST_PIXELS:
                return None
            bands = self._watched(_png_bands(png), size)
            return self._joined(bands, size, png.channels == 4, halve=png.width * png.height > MOST_KEPT_PIXELS)
        jpeg = picture_format(data) == "jpg"
        if jpeg:  # Only a JPEG is quicker to read small.
            self.preview = decode(data, _SLOW_PIXELS // 4).scaled(_PREVIEW, Qt.AspectRatioMode.KeepAspectRatio)
        image = decode(data, MOST_KEPT_PIXELS) if jpeg else decode(data)
        if image.isNull():
            return None
        halve = image.width() * image.height() > MOST_KEPT_PIXELS
        if image.format() == QImage.Format.Format_RGB32 and not halve:
            return image
        return self._joined(self._watched(_bands(image), image.size()), image.size(), image.hasAlphaChannel(), halve)

    def _watched(self, bands: Iterable[QImage], size: QSize) -> Iterator[QImage]:
        small = size.scaled(_PREVIEW, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
        preview, rows = QImage(small, _paintable(alpha=True)), 0
        preview.fill(Qt.GlobalColor.transparent)
        for band in bands:
            top, rows = rows * small.height() // size.height(), rows + band.height()
            with QPainter(preview) as painter:
                painter.drawImage(0, top, band.scaled(small.width(), rows * small.height() // size.height() - top + 1))
            self.share, self.preview = rows / size.height(), preview.copy()
            yield band

    def _joined(self, bands: Iterable[QImage], size: QSize, alpha: bool, halve: bool) -> QImage | None:
        whole, top = QImage(_half(size) if halve else size, _paintable(alpha)), 0
        if whole.isNull():
            return None
        with QPainter(whole) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            for band in bands:
                if self.cancelled:
                    return None
                band.convertTo(whole.format())
                fitted = band.scaled(_half(band.size()), _STRETCH, _SMOOTH) if halve else band
                painter.drawImage(0, top, fitted)
                top += fitted.height()
        return whole if top == whole.height() else None
