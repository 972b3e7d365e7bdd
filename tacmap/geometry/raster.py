"""Turns an outline into fog cells. A field of view has millions of them, so they are handled 64 at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import Box, Flags, Floats
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, ChunkIndex, Mask
from tacmap.geometry.runs import spread

_WORD = 64
_FULL = ~np.uint64(0)
_DOUBLED = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)).repeat(2)).view(np.uint16)
"""For each byte, the two that hold each of its bits twice."""


class Raster(NamedTuple):
    """A rectangle of fog cells, made of whole chunks and packed 64 to a word."""

    words: NDArray[np.uint64]
    """By rows. A word's highest bit is its leftmost cell."""
    corner: ChunkIndex
    """The top left cell."""

    @property
    def blocks(self) -> tuple[int, int]:
        """How many blocks of two cells by two it has, down and across."""
        return self.words.shape[0] // 2, self.words.shape[1] * _WORD // 2

    def cropped(self, box: Box) -> "Raster":
        """Keeps only the chunks that a box in yards touches."""
        chunks = (np.reshape(box, (2, 2)) * CELLS_A_YARD - self.corner) // CHUNK
        (left, top), (right, bottom) = ((chunks + np.array(((0,), (1,)))).clip(min=0).astype(np.int64) * CHUNK).tolist()
        words = np.ascontiguousarray(self.words[top:bottom, left // _WORD : right // _WORD])
        return Raster(words, (self.corner[0] + left, self.corner[1] + top))

    def within(self, blocks: Flags) -> "Raster":
        """Keeps only the cells in the flagged blocks of two by two."""
        doubled = _DOUBLED.take(np.packbits(blocks, axis=1)).view(">u8").astype(np.uint64)
        return self._replace(words=self.words & doubled.repeat(2, axis=0))

    def grown(self) -> "Raster":
        """Returns the raster with its filled cells grown by one all round."""
        words = self.words.ravel()  # The clear rim keeps one row from running into the next.
        wide: NDArray[np.uint64] = words | words << np.uint64(1) | words >> np.uint64(1)
        wide[1:] |= words[:-1] << (_WORD - 1)
        wide[:-1] |= words[1:] >> (_WORD - 1)
        rows = wide.reshape(self.words.shape)
        tall = rows.copy()
        tall[1:] |= rows[:-1]
        tall[:-1] |= rows[1:]
        return self._replace(words=tall)

    def mask(self) -> Mask:
        return Mask.of_packed(
            self.words.astype(">u8").view(np.uint8), (self.corner[0] // CHUNK, self.corner[1] // CHUNK)
        )


def filled(outline: Floats) -> Raster:
    """The cells whose centres are inside an outline, with a clear rim."""
    points = outline * CELLS_A_YARD - 0.5
    corner = (np.floor(points.min(axis=0)).astype(np.int64) - 2) // CHUNK * CHUNK
    width, height = -((corner - 3 - np.ceil(points.max(axis=0)).astype(np.int64)) // CHUNK) * CHUNK
    start, end = points - corner, np.roll(points, -1, axis=0) - corner
    top, bottom = (np.ceil(side(start[:, 1], end[:, 1])).astype(np.int64) for side in (np.minimum, np.maximum))
    edge, row = spread(top, bottom - top)
    x0, y0, dx, dy = (column[edge] for column in (*start.T, *(end - start).T))
    flips = np.sort(row * width + np.ceil(x0 + (row - y0) * dx / dy).astype(np.int64))
    # Each crossing flips the rest of its word, and an odd number of them flips all the words that follow.
    word, words = flips // _WORD, np.zeros(width * height // _WORD, dtype=np.uint64)
    first = np.flatnonzero(np.diff(word, prepend=-1))
    words[word[first]] = np.bitwise_xor.reduceat(_FULL >> (flips % _WORD).astype(np.uint64), first)
    words[1:] ^= np.bitwise_xor.accumulate(words[:-1] & 1) * _FULL
    return Raster(words.reshape(height, -1), (int(corner[0]), int(corner[1])))
