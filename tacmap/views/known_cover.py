"""Cover cut to what the players have seen of it. A step that shows them a little more costs only those pieces."""

import math
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, compress, count, pairwise
from operator import is_not
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.cache import EachByIdentity, by_identity, per_object
from tacmap.geometry.hexes import Box, Flags, Floats, Ints, Point
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, CHUNK_BYTES, ChunkIndex, Mask
from tacmap.geometry.runs import spread
from tacmap.schema import replace
from tacmap.views.frame import CoverView

_MOST_SAMPLES_AN_EDGE = 4000
_SMALL_YD, _BUILDING_YD = 6, 64
_BLOCK_YD = 0.5
_MOST_BLOCKS = 200
_BLEED_YD = 0.3
"""Known ground reaches up to this far past a thin wall, so that the wall itself shows."""
_STRETCH = re.compile(b"\x01{3,}")
"""Matches a run of known samples. Fewer are only the butt of a wall on the far side of one in view."""


def shape_of(view: CoverView) -> BaseGeometry:
    return shapely.Polygon(view.points) if view.closed else shapely.LineString(view.points)


def points_of(shape: BaseGeometry) -> tuple[Point, ...]:
    coordinates = shape.exterior.coords[:-1] if isinstance(shape, shapely.Polygon) else shape.coords
    return tuple((x, y) for x, y, *_ in coordinates)


def is_glimpsed(area: BaseGeometry, known: Mask) -> bool:
    """Whether any of an area, or of its edge, is known."""
    if not known or area.is_empty:
        return False
    if (telltales := _cells_over(area)) is not None:
        return bool(telltales & known)
    own = area.bounds
    seen = known.bounds
    box = max(own[0], seen[0]), max(own[1], seen[1]), min(own[2], seen[2]), min(own[3], seen[3])
    return box[0] < box[2] and box[1] < box[3] and bool(known.holds(_points_over(area, box)).any())


@per_object(1024)
def _cells_over(area: BaseGeometry) -> Mask | None:
    """Returns the fog's cells at `_points_over` an area, or None if it is larger than a building."""
    left, top, right, bottom = box = area.bounds
    if max(right - left, bottom - top) > _BUILDING_YD:
        return None
    if not len(cells := np.floor(_points_over(area, box) * CELLS_A_YARD).astype(np.int64)):
        return Mask()
    corner = cells.min(axis=0)
    marked = np.zeros((cells.max(axis=0) - corner + 1)[::-1], dtype=bool)
    marked[tuple((cells - corner).T[::-1])] = True
    return Mask.of(marked, tuple(corner.tolist()))


@lru_cache(maxsize=256)
def _points_over(area: BaseGeometry, box: Box) -> Floats:
    """Returns points along the edge of the part of an area that is in a box, and within it."""
    if not (near := area.intersection(shapely.box(*box))).area:
        return np.zeros((0, 2))
    edge = shapely.get_coordinates(near.segmentize(max(_BLOCK_YD, near.length / _MOST_SAMPLES_AN_EDGE)))
    return np.vstack((edge, _within(near)))


class _Samples(NamedTuple):
    """Points close together along every outline. Each edge starts with its own first vertex."""

    points: Floats
    vertex: Flags
    starts: Ints
    """Where each piece's samples begin, and where the last one's end."""
    large: dict[int, BaseGeometry]
    """The pieces that a figure can be deep inside, with none of their outline in view."""


def _samples(cover: tuple[CoverView, ...]) -> _Samples:
    outlines = [each.points + each.points[:1] if each.closed else each.points for each in cover]
    vertices = np.array([point for each in outlines for point in each], dtype=float)
    last = np.cumsum([len(each) for each in outlines]) - 1
    steps = np.roll(vertices, -1, axis=0) - vertices
    steps[last] = 0
    lengths = np.hypot(*steps.T)
    gaps = np.maximum(1 / CELLS_A_YARD, lengths / _MOST_SAMPLES_AN_EDGE)
    counts = np.ceil(lengths / gaps).astype(np.int64).clip(min=1)
    edge, nth = spread(np.zeros_like(counts), counts)
    points = vertices[edge] + steps[edge] * (nth * (gaps / lengths.clip(min=1e-9))[edge])[:, None]
    large = {n: shape_of(each) for n, each in enumerate(cover) if _is_large(each)}
    return _Samples(points, nth == 0, np.concatenate(((0,), np.cumsum(counts)[last])), large)


def _telltales(cover: tuple[CoverView, ...], samples: _Samples) -> dict[int, Floats]:
    """For each piece that stands against a thin wall, those of its points that cannot be known through the wall."""
    piece = np.repeat(np.arange(len(cover)), np.diff(samples.starts))
    outlines = np.asarray(shapely.linestrings(samples.points[samples.vertex], indices=piece[samples.vertex]))
    thin = np.flatnonzero([not each.closed for each in cover])
    beside: dict[int, list[int]] = {}
    pairs = shapely.STRtree(outlines[thin]).query(outlines, predicate="dwithin", distance=_BLEED_YD + _BLOCK_YD)
    for n, wall in zip(pairs[0].tolist(), thin[pairs[1]].tolist(), strict=True):
        if cover[n].closed or cover[n].height < cover[wall].height:
            beside.setdefault(n, []).append(wall)
    telltales = {}
    for n, walls in beside.items():
        points = samples.points[samples.starts[n] : samples.starts[n + 1]]
        if n in samples.large:  # From within a cloud that fills a room, all of its outline is at a wall.
            points = np.vstack((points, _within(samples.large[n])))
        near = shapely.dwithin(shapely.multilinestrings(outlines[walls]), shapely.points(points), _BLEED_YD)
        if not near.all() and not cover[n].door:
            telltales[n] = points[~near]
    return telltales


def _within(shape: BaseGeometry) -> Floats:
    left, top, right, bottom = shape.bounds
    step = max(1, (right - left) / _MOST_BLOCKS, (bottom - top) / _MOST_BLOCKS)
    xs, ys = np.meshgrid(np.arange(left, right, step), np.arange(top, bottom, step))
    points: Floats = np.stack((xs, ys), axis=-1)[shapely.contains_xy(shape, xs, ys)]
    return points


class _Probes:
    """Many points sorted by the fog's chunks, so that only those in a chunk that has changed need be looked up."""

    def __init__(self, points: Floats) -> None:
        (columns, rows), (xs, ys) = np.divmod(np.floor(points.T * CELLS_A_YARD).astype(np.int64), CHUNK)
        order = np.lexsort((rows, columns))
        columns, rows, cells = columns[order], rows[order], (ys * CHUNK + xs)[order]
        starts = np.flatnonzero(np.diff(columns) | np.diff(rows)) + 1
        places, masks = cells >> 3, (128 >> (cells & 7)).astype(np.uint8)
        self._by_chunk = {
            (int(columns[start]), int(rows[start])): (order[start:stop], places[start:stop], masks[start:stop])
            for start, stop in pairwise((0, *starts.tolist(), len(order)))
        }

    def flipped(self, held: Flags, known: Mask, chunks: Iterable[ChunkIndex]) -> Ints:
        """Returns the indexes of the points in some chunks for which `held` is not what `known.holds`."""
        if not (there := [at for at in chunks if at in self._by_chunk]):
            return np.zeros(0, dtype=np.int64)
        points, places, masks = zip(*map(self._by_chunk.__getitem__, there), strict=True)
        packed = (np.frombuffer(known.chunks.get(at, 0).to_bytes(CHUNK_BYTES), np.uint8) for at in there)
        now = np.concatenate([*map(np.ndarray.take, packed, places)]) & np.concatenate(masks) != 0
        indexes: Ints = np.concatenate(points)
        return indexes[held.take(indexes) != now]


class _Cut(NamedTuple):
    """Some cover, and what is left of it when it is cut to a mask."""

    cover: tuple[CoverView, ...]
    known: Mask
    held: Flags
    """Which samples are known."""
    parts: list[tuple[CoverView, ...]]
    """By piece."""
    shown: tuple[CoverView, ...] = ()
    """All the parts together."""


class _Cutter:
    """Cuts cover of one layout. It keeps its last cut, and does again only the pieces that would come out otherwise."""

    def __init__(self, layout: tuple[CoverView, ...]) -> None:
        self._samples = _samples(layout)
        self._probes = _Probes(self._samples.points)
        self._telltales = _telltales(layout, self._samples)
        self._last = _Cut(layout, Mask(), np.zeros(len(self._samples.points), dtype=bool), [()] * len(layout))

    def cut(self, cover: tuple[CoverView, ...], known: Mask) -> tuple[CoverView, ...]:
        last, samples, changed = self._last, self._samples, set[int]()
        held = last.held
        if chunks := known.differences(last.known):
            flipped, held = self._probes.flipped(held, known, chunks), held.copy()
            held[flipped] ^= True
            changed.update((samples.starts.searchsorted(flipped, side="right") - 1).tolist(), samples.large)
        if cover is not last.cover:
            changed.update(compress(count(), map(is_not, cover, last.cover)))
        parts, shown = last.parts, last.shown
        if fresh := {n: own for n in changed if (own := tuple(self._parts_of(n, cover[n], held, known))) != parts[n]}:
            parts = parts.copy()
            for n, own in fresh.items():
                parts[n] = own
            shown = tuple(chain.from_iterable(parts))
        self._last = _Cut(cover, known, held, parts, shown)
        return shown

    def _parts_of(self, n: int, view: CoverView, held: Flags, known: Mask) -> Iterable[CoverView]:
        samples, span = self._samples, slice(*self._samples.starts[n : n + 2].tolist())
        share, large = np.count_nonzero(held[span]) / (span.stop - span.start), samples.large.get(n)
        if not (share or (large and known and large.intersects(shapely.box(*known.bounds)))):
            return ()
        if n in self._telltales and not known.holds(self._telltales[n]).any():
            return ()
        if share == 1 or (share > 0.45 and (view.closed or view.door) and large is None):
            return (view,)
        if large is not None:
            return _known_parts(view, known)
        return _known_stretches(view, samples.points[span], samples.vertex[span], held[span])


_layouts_of = EachByIdentity[CoverView, CoverView](lambda view: replace(view, open=False, destroyed=False, pane="shut"))
_CUTTERS: deque[tuple[list[CoverView], _Cutter]] = deque(maxlen=8)


@by_identity(16)
def _cutter_of(cover: tuple[CoverView, ...]) -> _Cutter:
    """Cover that differs only in what is open or broken has the same cutter."""
    layout = _layouts_of(cover)
    for known, cutter in _CUTTERS.copy():
        if known == layout:
            return cutter
    _CUTTERS.appendleft((layout, cutter := _Cutter(tuple(layout))))
    return cutter


@by_identity(16)
def known_cover(cover: tuple[CoverView, ...], known: Mask) -> tuple[CoverView, ...]:
    """Returns the pieces, and the parts of pieces, that the players have seen."""
    return _cutter_of(cover).cut(cover, known) if cover else ()


def _is_large(view: CoverView) -> bool:
    return view.closed and any(math.dist(view.points[0], point) > _SMALL_YD for point in view.points)


def _runs(flags: Flags) -> list[list[int]]:
    padded = np.concatenate(((False,), flags, (False,)))
    runs: list[list[int]] = np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2).tolist()
    return runs


def _known_stretches(view: CoverView, points: Floats, vertex: Flags, held: Flags) -> Iterator[CoverView]:
    vertices = vertex.nonzero()[0].tolist()
    for run in _STRETCH.finditer(held.tobytes()):
        first, last = run.start(), run.end() - 1
        kept = [first, *(n for n in vertices if first < n < last), last]
        yield replace(view, closed=False, points=tuple(map(tuple, points.take(kept, axis=0).round(4).tolist())))


def _known_parts(view: CoverView, known: Mask) -> Iterator[CoverView]:
    """Yields the known parts of a large piece, cut along coarse blocks whose ragged edge lies under the fog."""
    shape = shape_of(view)
    (left, top), (right, bottom) = np.maximum(shape.bounds[:2], known.bounds[:2]), shape.bounds[2:]
    right, bottom = min(right, known.bounds[2]), min(bottom, known.bounds[3])
    side = max(_BLOCK_YD, (right - left) / _MOST_BLOCKS, (bottom - top) / _MOST_BLOCKS)
    xs, ys = (np.arange(low // side - 1, high // side + 2, 0.25) * side for low, high in ((left, right), (top, bottom)))
    held = (
        known.holds(np.stack(np.meshgrid(xs, ys), axis=-1)).reshape(len(ys) // 4, 4, len(xs) // 4, 4).any(axis=(1, 3))
    )
    boxes = [(start, y, stop, y + 1) for y, line in enumerate(np.array(held)) for start, stop in _runs(line)]
    blocks = shapely.union_all(shapely.box(*(np.reshape(boxes, (-1, 4)) * side + (xs[0], ys[0]) * 2).T))
    for part in shapely.get_parts(shape.intersection(blocks)):
        if part.area > 0:
            yield replace(view, points=points_of(part.normalize()))
