"""Cuts a PNG into small PNGs, top to bottom, so that a huge one never has to be in memory whole."""

import struct
import zlib
from collections.abc import Iterator

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_CHANNELS = {2: 3, 6: 4}
"""The number of channels, by colour type.

Grey and palette pictures take a quarter of the memory, and are read whole.
"""
_FEED_BYTES = 2**18


def _chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    at = len(_SIGNATURE)
    while at + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        yield kind, memoryview(data)[at + 8 : at + 8 + size]
        at += size + 12


def _chunk(kind: bytes, body: bytes) -> bytes:
    return b"".join((struct.pack(">I", len(body)), kind, body, struct.pack(">I", zlib.crc32(body, zlib.crc32(kind)))))


def can_be_cut(data: bytes) -> bool:
    """Whether `PngBands` can read it: a colour PNG, 8 bits a channel, not interlaced, with no clear colour."""
    plain = data.startswith(_SIGNATURE) and len(data) > 28 and data[24] == 8 and data[25] in _CHANNELS and not data[28]
    return plain and all(kind != b"tRNS" for kind, _ in _chunks(data))


class PngBands:
    def __init__(self, data: bytes) -> None:
        self.width, self.height, _, self._colour = struct.unpack_from(">IIBB", data, 16)
        self.channels = _CHANNELS[self._colour]
        self._inflater = zlib.decompressobj()
        self._feed = (
            body[at : at + _FEED_BYTES]
            for kind, body in _chunks(data)
            if kind == b"IDAT"
            for at in range(0, len(body), _FEED_BYTES)
        )

    def next_band(self, rows: int, row_above: bytes) -> bytes:
        """Returns the next rows as a PNG, or nothing if the file is damaged.

        It starts with `row_above`, since a row is stored as its difference from the last.
        """
        stride = self.width * self.channels
        lines = bytearray(b"\0" + row_above[:stride].ljust(stride, b"\0"))
        while missing := (rows + 1) * (stride + 1) - len(lines):
            packed = self._inflater.unconsumed_tail or next(self._feed, b"")
            try:
                unpacked = self._inflater.decompress(packed, missing)
            except zlib.error:
                return b""
            if not unpacked and (not packed or self._inflater.eof):
                return b""
            lines += unpacked
        header = struct.pack(">IIBBBBB", self.width, rows + 1, 8, self._colour, 0, 0, 0)
        return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(lines, 0)) + _chunk(b"IEND", b"")
