"""A set of small square cells, for fog. Only the chunks that hold something are kept, so the map needs no edge."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache, reduce
from itertools import compress, repeat
from operator import ne, or_

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import Flags, Floats, Ints

CELLS_A_YARD = 8
_CHUNK_BITS = 7
CHUNK = 1 << _CHUNK_BITS
"""Cells along one side of a chunk."""
CHUNK_BYTES = CHUNK * CHUNK // 8
ChunkIndex = tuple[int, int]
"""Column and row."""
_SPAN = 1 << 20
_FEW_POINTS = 64
"""So few are looked up more quickly one by one than in arrays."""


class Mask:
    """An immutable set of fog cells. Each chunk is one integer of bits, which states in the undo history share."""

    def __init__(self, chunks: Mapping[ChunkIndex, int] | None = None) -> None:
        self.chunks = {place: bits for place, bits in chunks.items() if bits} if chunks else {}

    @staticmethod
    def of(cells: Flags, corner: ChunkIndex) -> Mask:
        """Builds a mask from rows of cells, whose top left cell is at `corner`."""
        (column, left), (row, top) = divmod(corner[0], CHUNK), divmod(corner[1], CHUNK)
        bottom, right = top + cells.shape[0], left + cells.shape[1]
        padded = np.zeros((bottom + -bottom % CHUNK, right + -right % CHUNK), dtype=bool)
        padded[top:bottom, left:right] = cells
        return Mask.of_packed(np.packbits(padded, axis=1), (column, row))

    @staticmethod
    def of_packed(rows: NDArray[np.uint8], first: ChunkIndex) -> Mask:
        """Builds a mask from whole chunks, eight cells to a byte. `first` is the top left chunk."""
        words = np.ascontiguousarray(rows).view(np.uint64).reshape(len(rows) // CHUNK, CHUNK, -1, CHUNK // 64)
        chunks = np.ascontiguousarray(words.swapaxes(1, 2))
        used = np.argwhere(chunks.any(axis=(2, 3))).tolist()
        return Mask({(first[0] + x, first[1] + y): int.from_bytes(chunks[y, x].tobytes()) for y, x in used})

    @staticmethod
    def at(points: Floats) -> Mask:
        """Builds a mask of the cells that hold some points, which are rows of x and y in yards."""
        chunks: dict[ChunkIndex, int] = {}
        for x, y in np.floor(points * CELLS_A_YARD).astype(np.int64).tolist():
            (column, across), (row, down) = divmod(x, CHUNK), divmod(y, CHUNK)
            chunks[column, row] = chunks.get((column, row), 0) | 1 << CHUNK * (CHUNK - down) - 1 - across
        return Mask._of_chunks(chunks)

    @staticmethod
    def _of_chunks(chunks: dict[ChunkIndex, int]) -> Mask:
        """Takes over chunks of which none is empty."""
        mask = Mask()
        mask.chunks = chunks
        return mask

    def union(self, *others: Mask) -> Mask:
        """Returns the union. A chunk or a mask that gains nothing stays the same object, so comparing it is quick."""
        chunks = self.chunks
        for other in others:
            for place, bits in other.chunks.items():
                if (own := chunks.get(place)) is bits or (own and (bits := bits | own) == own):
                    continue
                if chunks is self.chunks:
                    chunks = chunks.copy()
                chunks[place] = bits
        return self if chunks is self.chunks else Mask._of_chunks(chunks)

    def __or__(self, other: Mask) -> Mask:
        return self.union(other)

    def __and__(self, other: Mask) -> Mask:
        few, many = (self.chunks, other.chunks) if len(self.chunks) < len(other.chunks) else (other.chunks, self.chunks)
        return Mask._of_chunks({at: both for at, bits in few.items() if (both := bits & many.get(at, 0))})

    def meets(self, larger: Mask) -> bool:
        """Whether they share a cell. For a few cells that are tried often, it is much quicker than `holds`."""
        return any(bits & larger.chunks.get(place, 0) for place, bits in self.chunks.items())

    def __sub__(self, other: Mask) -> Mask:
        chunks = self.chunks.copy()
        for place in self.chunks.keys() & other.chunks.keys():
            if both := chunks[place] & other.chunks[place]:
                chunks[place] ^= both
        return Mask(chunks)

    def pasted(self, other: Mask, stencil: Mask) -> Mask:
        """Returns the other's cells inside a stencil and its own elsewhere. It is this same mask if they agree."""
        changed = {}
        for place, bits in stencil.chunks.items():
            own = self.chunks.get(place, 0)
            if flipped := (own ^ other.chunks.get(place, 0)) & bits:
                changed[place] = own ^ flipped
        return Mask({**self.chunks, **changed}) if changed else self

    def differences(self, other: Mask) -> set[ChunkIndex]:
        """Returns the places of the chunks in which two masks differ."""
        if self is other:
            return set()
        own, others = self.chunks, other.chunks
        return {*compress(own, map(ne, own.values(), map(others.get, own))), *(others.keys() - own.keys())}

    def grown(self, cells: int) -> Mask:
        """Adds the cells that are within so many, across and down. For a few chunks it is quicker than a `Raster`."""
        chunks, reached = self.chunks, 0
        while step := min(cells - reached, 2 * reached + 1, CHUNK // 2):
            chunks, reached = _smeared(_smeared(chunks, step, down=False), step, down=True), reached + step
        return Mask._of_chunks(chunks)

    def __bool__(self) -> bool:
        return bool(self.chunks)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Mask) and self.chunks == other.chunks)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Reads only where each chunk's cells begin, since there may be millions of cells."""
        return hash(frozenset(zip(self.chunks, map(int.bit_length, self.chunks.values()), strict=True)))

    @cached_property
    def _index(self) -> tuple[list[ChunkIndex], Ints]:
        """The chunks' places in order, and a number for each that sorts alike."""
        places = sorted(self.chunks)
        return places, np.array([column * _SPAN + row for column, row in places])

    def _has(self, x: int, y: int) -> bool:
        bits = self.chunks.get((x >> _CHUNK_BITS, y >> _CHUNK_BITS), 0)
        return bool(bits >> CHUNK * (CHUNK - y % CHUNK) - 1 - x % CHUNK & 1)

    def holds(self, points: Floats) -> Flags:
        """Returns whether each point, a row of x and y in yards, is in the mask."""
        cells: Ints = np.floor(np.asarray(points, dtype=float).reshape(-1, 2) * CELLS_A_YARD).astype(np.int64)
        if not self or not len(cells):
            return np.zeros(len(cells), dtype=bool)
        if len(cells) <= _FEW_POINTS:
            return np.array([self._has(x, y) for x, y in cells.tolist()])
        (places, keys), (x, y) = self._index, cells.T
        wanted = (x >> _CHUNK_BITS) * _SPAN + (y >> _CHUNK_BITS)
        index = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        used = np.bincount(index) > 0
        chunks = map(self.chunks.__getitem__, compress(places, used.tolist()))
        table = np.frombuffer(b"".join(map(_packed, chunks)), np.uint8)
        bits = ((used.cumsum() - 1)[index] * CHUNK + (y & (CHUNK - 1))) * CHUNK + (x & (CHUNK - 1))
        held: Flags = (keys[index] == wanted) & (table.take(bits >> 3) & (128 >> (bits & 7)) > 0)
        return held

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom in yards, of a mask that is not empty."""
        columns, rows = zip(*self.chunks, strict=True)
        first, last, upper, lower = min(columns), max(columns), min(rows), max(rows)

        def joined(lines: tuple[int, ...], line: int) -> int:
            return reduce(or_, compress(self.chunks.values(), map(line.__eq__, lines)))

        left = (first + 1) * CHUNK - _columns_of(joined(columns, first)).bit_length()
        right = (last + 1) * CHUNK - _lowest_bit(_columns_of(joined(columns, last)))
        top = (upper + 1) * CHUNK - 1 - (joined(rows, upper).bit_length() - 1) // CHUNK
        bottom = (lower + 1) * CHUNK - _lowest_bit(joined(rows, lower)) // CHUNK
        return left / CELLS_A_YARD, top / CELLS_A_YARD, right / CELLS_A_YARD, bottom / CELLS_A_YARD


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def _columns_of(bits: int) -> int:
    """Folds a chunk's rows into one."""
    for halvings in range(1, _CHUNK_BITS + 1):
        half = CHUNK * CHUNK >> halvings
        bits = bits >> half | bits & (1 << half) - 1
    return bits


@cache
def _rims(cells: int, down: bool) -> tuple[int, int]:
    """Returns the bits of a chunk's first and last few columns, or rows."""
    first = np.zeros((CHUNK, CHUNK), dtype=bool)
    (first if down else first.T)[:cells] = True
    return int.from_bytes(np.packbits(first).tobytes()), int.from_bytes(np.packbits(first[::-1, ::-1]).tobytes())


def _smeared(chunks: dict[ChunkIndex, int], cells: int, down: bool) -> dict[ChunkIndex, int]:
    """Joins chunks with their copies so many cells to each side, or up and down."""
    (first, last), unit = _rims(cells, down), CHUNK if down else 1
    near, far, smeared = cells * unit, (CHUNK - cells) * unit, dict[ChunkIndex, int]()

    def add(place: ChunkIndex, bits: int) -> None:
        smeared[place] = smeared[place] | bits if place in smeared else bits

    for (column, row), bits in chunks.items():
        earlier = later = bits
        if spilt := bits & first:
            earlier ^= spilt
            add((column, row - 1) if down else (column - 1, row), spilt >> far)
        if spilt := bits & last:
            later ^= spilt
            add((column, row + 1) if down else (column + 1, row), spilt << far)
        add((column, row), bits | earlier << near | later >> near)
    return smeared


class Window:
    """Every `stride`th cell of a block of chunks, both corners included. The stride is a power of two."""

    def __init__(self, first: ChunkIndex, last: ChunkIndex, stride: int) -> None:
        self._first, self._last, self._stride, self._side = first, last, stride, CHUNK // stride
        self._cells = np.zeros([(last[n] - first[n] + 1) * self._side for n in (1, 0)], dtype=bool)
        self._mask = Mask()

    def onto(self, mask: Mask) -> Flags:
        """Returns the mask's cells in this window.

        The array is good until the next call, which redraws only the chunks that differ.
        """
        (left, top), (right, bottom), side = self._first, self._last, self._side
        old, self._mask = self._mask, mask
        if places := [at for at in mask.differences(old) if left <= at[0] <= right and top <= at[1] <= bottom]:
            columns, rows = (np.array(places) - self._first).T
            chunks = self._cells.reshape(-1, side, right - left + 1, side)
            chunks[rows, :, columns] = unpacked(map(mask.chunks.get, places, repeat(0)), self._stride)
        return self._cells


@lru_cache(maxsize=1024)
def _packed(bits: int) -> bytes:
    return bits.to_bytes(CHUNK_BYTES)


def unpacked(chunks: Iterable[int], stride: int) -> Flags:
    """Returns every `stride`th cell of each of some chunks, by chunk, row and column."""
    packed = np.frombuffer(b"".join([bits.to_bytes(CHUNK_BYTES) for bits in chunks]), np.uint8)
    rows = np.ascontiguousarray(packed.reshape(-1, CHUNK, CHUNK // 8)[:, ::stride])
    return np.unpackbits(rows).reshape(len(rows), -1, CHUNK)[..., ::stride].view(bool)
