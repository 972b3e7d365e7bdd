"""Points close together along the outlines of cover, sorted by the fog's chunks."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import Flags, Floats, Ints
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, CHUNK_BYTES, ChunkIndex, Mask
from tacmap.geometry.runs import spread
from tacmap.views.frame import CoverView

MOST_SAMPLES_AN_EDGE = 4000


class _Probes(NamedTuple):
    """The samples that lie in one chunk, each with the byte and the bit of its cell."""

    indexes: Ints
    places: Ints
    bits: NDArray[np.uint8]


def vertices_of(cover: Sequence[CoverView]) -> tuple[Floats, Ints]:
    """Returns the vertices of all the outlines, and how many each has. A closed one ends with its first again."""
    outlines = [each.points + each.points[:1] if each.closed else each.points for each in cover]
    return np.array([point for each in outlines for point in each], dtype=float), np.array([*map(len, outlines)])


def _by_chunk(points: Floats, first: int) -> dict[ChunkIndex, _Probes]:
    (columns, rows), (xs, ys) = np.divmod(np.floor(points.T * CELLS_A_YARD).astype(np.int64), CHUNK)
    order = np.lexsort((rows, columns))
    columns, rows, cells = columns[order], rows[order], (ys * CHUNK + xs)[order]
    starts = np.flatnonzero(np.diff(columns) | np.diff(rows)) + 1
    indexes, places, bits = order + first, cells >> 3, (128 >> (cells & 7)).astype(np.uint8)
    return {
        (int(columns[start]), int(rows[start])): _Probes(indexes[start:stop], places[start:stop], bits[start:stop])
        for start, stop in pairwise((0, *starts.tolist(), len(order)))
    }


class Samples(NamedTuple):
    """The samples of some pieces. Each piece has a slot, which it keeps as others are added."""

    points: Floats = np.zeros((0, 2))
    vertex: Flags = np.zeros(0, dtype=bool)
    """Which points are vertices. Each edge starts with its own first one."""
    starts: Ints = np.zeros(1, dtype=np.int64)
    """Where each slot's samples begin, and where the last one's end."""
    boxes: Floats = np.zeros((0, 4))
    """By slot."""
    chunks: dict[ChunkIndex, _Probes] = {}

    def span(self, slot: int) -> slice:
        return slice(*self.starts[slot : slot + 2].tolist())

    def with_more(self, cover: Sequence[CoverView]) -> "Samples":
        """Gives some pieces the next slots."""
        vertices, sizes = vertices_of(cover)
        ends = sizes.cumsum()
        steps = np.roll(vertices, -1, axis=0) - vertices
        steps[ends - 1] = 0
        lengths = np.hypot(*steps.T)
        gaps = np.maximum(1 / CELLS_A_YARD, lengths / MOST_SAMPLES_AN_EDGE)
        counts = np.ceil(lengths / gaps).astype(np.int64).clip(min=1)
        edge, nth = spread(np.zeros_like(counts), counts)
        points = vertices[edge] + steps[edge] * (nth * (gaps / lengths.clip(min=1e-9))[edge])[:, None]
        boxes = np.hstack([each.reduceat(vertices, ends - sizes) for each in (np.minimum, np.maximum)])
        chunks = _by_chunk(points, len(self.points))
        for at in chunks.keys() & self.chunks.keys():
            pairs: Iterable[tuple[Any, Any]] = zip(self.chunks[at], chunks[at], strict=True)
            chunks[at] = _Probes(*[np.concatenate(each) for each in pairs])
        return Samples(
            np.concatenate((self.points, points)),
            np.concatenate((self.vertex, nth == 0)),
            np.concatenate((self.starts, len(self.points) + counts.cumsum()[ends - 1])),
            np.concatenate((self.boxes, boxes)),
            self.chunks | chunks,
        )

    def flipped(self, held: Flags, known: Mask, chunks: Iterable[ChunkIndex]) -> Ints:
        """Returns the indexes of the points in some chunks for which `held` is not what `known.holds`."""
        if not (there := [at for at in chunks if at in self.chunks]):
            return np.zeros(0, dtype=np.int64)
        points, places, bits = zip(*map(self.chunks.__getitem__, there), strict=True)
        packed = (np.frombuffer(known.chunks.get(at, 0).to_bytes(CHUNK_BYTES), np.uint8) for at in there)
        now = np.concatenate([*map(np.ndarray.take, packed, places)]) & np.concatenate(bits) != 0
        indexes = np.concatenate(points)
        flipped: Ints = indexes[held.take(indexes) != now]
        return flipped
