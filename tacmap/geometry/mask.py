"""A set of small square cells, for fog. Only the chunks that hold something are kept, so the map needs no edge."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np

from tacmap.geometry.hexes import Floats, Ints
from tacmap.geometry.runs import spread
from tacmap.geometry.sight import Flags

CELLS_A_YARD = 8
CHUNK = 128
"""Cells along one side of a chunk."""
CHUNK_BYTES = CHUNK * CHUNK // 8
Place = tuple[int, int]
"""Column and row."""
_SPAN = 1 << 20


class Mask:
    """Immutable. Each chunk is one integer of bits, which states in the undo history share."""

    def __init__(self, chunks: Mapping[Place, int] | None = None) -> None:
        self.chunks = {place: bits for place, bits in (chunks or {}).items() if bits}

    @staticmethod
    def of(cells: Flags, corner: Place) -> Mask:
        """From rows of cells, whose top left cell is at `corner`."""
        (column, left), (row, top) = divmod(corner[0], CHUNK), divmod(corner[1], CHUNK)
        padded = np.pad(cells, ((top, -(top + cells.shape[0]) % CHUNK), (left, -(left + cells.shape[1]) % CHUNK)))
        down, across = padded.shape[0] // CHUNK, padded.shape[1] // CHUNK
        packed = np.packbits(padded).reshape(down, CHUNK, across, CHUNK // 8)
        used = np.argwhere(packed.max(axis=1).any(axis=2)).tolist()
        return Mask({(column + x, row + y): int.from_bytes(packed[y, :, x].tobytes()) for y, x in used})

    def __or__(self, other: Mask) -> Mask:
        """The same mask if nothing is added, so that caches compare by identity."""
        more = {
            place: both
            for place, bits in other.chunks.items()
            if (both := bits | self.chunks.get(place, 0)) != self.chunks.get(place)
        }
        return Mask({**self.chunks, **more}) if more else self

    def __sub__(self, other: Mask) -> Mask:
        chunks = self.chunks.items()
        return Mask({at: bits & ~other.chunks[at] if at in other.chunks else bits for at, bits in chunks})

    def __bool__(self) -> bool:
        return bool(self.chunks)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Mask) and self.chunks == other.chunks)

    def __hash__(self) -> int:
        return len(self.chunks)

    def _bytes(self, place: Place) -> bytes:
        return self.chunks[place].to_bytes(CHUNK_BYTES)

    def _cells(self, place: Place) -> Flags:
        return _sampled(self.chunks[place], 1)

    def holds(self, points: Floats) -> Flags:
        """For each row of x and y, in yards."""
        cells: Ints = np.floor(np.asarray(points, dtype=float).reshape(-1, 2) * CELLS_A_YARD).astype(np.int64)
        if not self or not len(cells):
            return np.zeros(len(cells), dtype=bool)
        places = sorted(self.chunks)
        keys, (x, y) = np.array(places) @ (_SPAN, 1), cells.T
        wanted = x // CHUNK * _SPAN + y // CHUNK
        index = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        table = np.zeros((len(keys), CHUNK_BYTES), np.uint8)
        for used in np.flatnonzero(np.bincount(index)):
            table[used] = np.frombuffer(self._bytes(places[used]), np.uint8)
        bits = (index * CHUNK + (y & (CHUNK - 1))) * CHUNK + (x & (CHUNK - 1))
        held: Flags = (keys[index] == wanted) & (table.take(bits >> 3) & (128 >> (bits & 7)) > 0)
        return held

    def window(self, first: Place, last: Place, stride: int = 1) -> Flags:
        """Every `stride`th cell of a block of chunks, both corners included. The stride is a power of two."""
        side = CHUNK // stride
        cells = np.zeros(((last[1] - first[1] + 1) * side, (last[0] - first[0] + 1) * side), dtype=bool)
        for column, row in self.chunks:
            if first[0] <= column <= last[0] and first[1] <= row <= last[1]:
                x, y = (column - first[0]) * side, (row - first[1]) * side
                cells[y : y + side, x : x + side] = _sampled(self.chunks[column, row], stride)
        return cells

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom in yards, of a mask that is not empty."""
        columns, rows = zip(*self.chunks, strict=True)
        sides, ends = (min(columns), max(columns)), (min(rows), max(rows))
        rim = [place for place in self.chunks if place[0] in sides or place[1] in ends]
        xs = np.concatenate([at[0] * CHUNK + np.flatnonzero(self._cells(at).any(axis=0)) for at in rim]) / CELLS_A_YARD
        ys = np.concatenate([at[1] * CHUNK + np.flatnonzero(self._cells(at).any(axis=1)) for at in rim]) / CELLS_A_YARD
        return float(xs.min()), float(ys.min()), float(xs.max()) + 1 / CELLS_A_YARD, float(ys.max()) + 1 / CELLS_A_YARD


@lru_cache(maxsize=512)
def _sampled(bits: int, stride: int) -> Flags:
    """Kept, since a step changes few of the chunks in view."""
    rows = np.frombuffer(bits.to_bytes(CHUNK_BYTES), np.uint8).reshape(CHUNK, -1)[::stride]
    return np.ascontiguousarray(np.unpackbits(rows, axis=1)[:, ::stride]).view(bool)


def filled(outline: Floats) -> tuple[Flags, Place]:
    """The cells whose centres are inside an outline, with a clear rim, and the place of the top left one."""
    points = outline * CELLS_A_YARD - 0.5
    corner = np.floor(points.min(axis=0)).astype(np.int64) - 2
    width, height = np.ceil(points.max(axis=0)).astype(np.int64) - corner + 3
    start, end = points - corner, np.roll(points, -1, axis=0) - corner
    top, bottom = (np.ceil(side(start[:, 1], end[:, 1])).astype(np.int64) for side in (np.minimum, np.maximum))
    edge, row = spread(top, bottom - top)
    x0, y0, dx, dy = (column[edge] for column in (*start.T, *(end - start).T))
    flips = np.sort(row * width + np.ceil(x0 + (row - y0) * dx / dy).astype(np.int64))
    runs = np.diff(flips, prepend=0, append=width * height)
    cells = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(height, width)
    return cells, (int(corner[0]), int(corner[1]))


def grown(cells: Flags) -> Flags:
    """By one cell all round."""
    wide = cells.copy()
    wide[:, 1:] |= cells[:, :-1]
    wide[:, :-1] |= cells[:, 1:]
    tall = wide.copy()
    tall[1:] |= wide[:-1]
    tall[:-1] |= wide[1:]
    return tall
