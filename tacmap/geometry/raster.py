"""Turns an outline into fog cells. A field of view has millions of them, so they are handled 64 at a time."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import Floats, Ints
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, CHUNK_BYTES, ChunkIndex, Mask

_WORD = 64
_ACROSS = CHUNK // _WORD
_RESTS = ~np.uint64(0) >> np.arange(_WORD, dtype=np.uint64)
"""For each cell of a word, it and those to its right."""
_RIM = 4


class Raster(NamedTuple):
    """A rectangle of fog cells, made of whole chunks and packed 64 to a word. It has a clear rim to grow into."""

    words: NDArray[np.uint64]
    """By rows. A word's highest bit is its leftmost cell."""
    corner: ChunkIndex
    """The top left cell."""

    def grown(self, cells: int = 1) -> "Raster":
        return self._spread(np.bitwise_or, cells)

    def shrunk(self, cells: int = 1) -> "Raster":
        return self._spread(np.bitwise_and, cells)

    def _spread(self, join: np.ufunc, cells: int) -> "Raster":
        """Joins each cell with the eight round it, so many times."""
        words: NDArray[Any] = self.words.ravel()  # The rim keeps one row from running into the next.
        across = self.words.shape[1]
        for _ in range(cells):
            wide, spare = words >> 1, words << (_WORD - 1)
            wide[1:] |= spare[:-1]
            np.right_shift(words, _WORD - 1, out=spare)
            tall = words << 1
            tall[:-1] |= spare[1:]
            join(join(wide, tall, out=wide), words, out=wide)
            tall[:across] = wide[:across]
            join(wide[across:], wide[:-across], out=tall[across:])
            join(tall[:-across], wide[across:], out=tall[:-across])
            words = tall
        return self._replace(words=words.reshape(self.words.shape))

    def mask(self) -> Mask:
        bands = self.words.reshape(len(self.words) // CHUNK, CHUNK, -1)
        rows, columns = np.nonzero(np.bitwise_or.reduce(bands, axis=1).reshape(len(bands), -1, _ACROSS).any(axis=2))
        lines = bands.view(f"V{CHUNK // 8}")[rows, :, columns]
        packed = np.ascontiguousarray(lines).view(np.uint64).astype(">u8").tobytes()
        places = zip(
            (columns + self.corner[0] // CHUNK).tolist(), (rows + self.corner[1] // CHUNK).tolist(), strict=True
        )
        return Mask(
            {at: int.from_bytes(packed[n * CHUNK_BYTES : (n + 1) * CHUNK_BYTES]) for n, at in enumerate(places)}
        )


def filled(outline: Floats) -> Raster:
    """The cells whose centres are inside an outline."""
    return enclosed(np.vstack((outline.T, np.roll(outline, -1, axis=0).T)))


def enclosed(edges: Floats) -> Raster:
    """The cells whose centres are inside an odd number of loops, which are given as edges in any order.

    `edges` holds the rows x0, y0, x1 and y1. Those that join must have exactly the same y there.
    """
    [raster] = each_enclosed(edges, np.array((0, edges.shape[1])))
    assert raster
    return raster


def each_enclosed(edges: Floats, firsts: Ints) -> list[Raster | None]:
    """`enclosed` for each of several shapes, or None for one with no edges.

    `firsts` holds where each one's edges begin, and the last one's end.
    """
    found: list[Raster | None] = [None] * (len(firsts) - 1)
    if not len(drawn := (firsts[1:] > firsts[:-1]).nonzero()[0]):
        return found
    cells, firsts = edges * CELLS_A_YARD - 0.5, firsts[drawn]
    lows, highs = (
        way.reduceat(way(cells[:2], cells[2:]), firsts, axis=1).T.tolist() for way in (np.minimum, np.maximum)
    )
    # The cells are numbered row after row, and shape after shape.
    boxes, size = [], 0
    for low, high in zip(lows, highs, strict=True):
        (left, width), (top, height) = map(_extent, low, high)
        boxes.append((left, top, width, height, size))
        size += width * height
    rows = np.ceil(cells[1::2])
    crossing = (rows[0] != rows[1]).nonzero()[0]
    (x0, y0, x1, y1), (one, other) = cells.take(crossing, axis=1), rows.take(crossing, axis=1)
    first, counts, slopes = np.minimum(one, other), np.abs(other - one).astype(np.int64), (x1 - x0) / (y1 - y0)
    layouts = np.array([(width, start - top * width - left) for left, top, width, _, start in boxes], dtype=float).T
    widths, origins = layouts.take(firsts.searchsorted(crossing, "right") - 1, axis=1) if len(boxes) > 1 else layouts
    # So each next crossing of an edge is a fixed number of cells on.
    flips = np.arange(counts.sum(), dtype=float)
    flips -= (counts.cumsum() - counts).astype(float).repeat(counts)
    flips *= (slopes + widths).repeat(counts)
    flips += (first * widths + origins + (x0 + (first - y0) * slopes)).repeat(counts)
    words = _flipped_from(np.ceil(flips, out=flips).astype(np.int32 if size < 1 << 31 else np.int64), size)
    for n, (left, top, width, height, start) in zip(drawn.tolist(), boxes, strict=True):
        found[n] = Raster(words[start // _WORD : (start + width * height) // _WORD].reshape(height, -1), (left, top))
    return found


def _flipped_from(numbers: NDArray[np.signedinteger], size: int) -> NDArray[np.uint64]:
    """Returns so many clear cells, as words, after all those from each number onwards have been flipped."""
    numbers.sort()
    # Each number flips the rest of its word, and an odd count of them flips all the words that follow.
    word, starts = numbers >> 6, np.ones(len(numbers) + 1, dtype=bool)
    np.not_equal(word[1:], word[:-1], out=starts[1:-1])
    firsts = starts.nonzero()[0]
    used = word[firsts[:-1]].astype(np.int64)
    ends = np.concatenate(((-1,), used, (size // _WORD - 1,)))
    words: NDArray[np.uint64] = np.negative(firsts & 1).view(np.uint64).repeat(ends[1:] - ends[:-1])
    flipped = np.bitwise_xor.accumulate(_RESTS.take(numbers & (_WORD - 1)))[firsts[1:] - 1]
    words[used[1:]] ^= flipped[1:] ^ flipped[:-1]
    words[used[:1]] ^= flipped[:1]
    return words


def _extent(low: float, high: float) -> tuple[int, int]:
    """Returns the start and the size of the whole chunks that hold some coordinates, with a rim."""
    first = (math.floor(low) - _RIM) // CHUNK * CHUNK
    return first, -((first - _RIM - 1 - math.ceil(high)) // CHUNK) * CHUNK
