"""Cover cut to what the players have seen of it. A step that shows them a little more costs only those pieces."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.cache import by_identity, per_object
from tacmap.geometry.hexes import Box, Flags, Floats, Ints, Point
from tacmap.geometry.mask import CELLS_A_YARD, Mask
from tacmap.schema import replace
from tacmap.views.cover_boxes import places_in
from tacmap.views.cover_samples import MOST_SAMPLES_AN_EDGE, Samples, vertices_of
from tacmap.views.frame import CoverView

_SMALL_YD, _BUILDING_YD = 6, 64
_BLOCK_YD = 0.5
_MOST_BLOCKS = 200
_BLEED_YD = 0.3
"""Known ground reaches up to this far past a thin wall, so that the wall itself shows."""
_BESIDE_YD = _BLEED_YD + _BLOCK_YD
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
    edge = shapely.get_coordinates(near.segmentize(max(_BLOCK_YD, near.length / MOST_SAMPLES_AN_EDGE)))
    return np.vstack((edge, _within(near)))


def _within(shape: BaseGeometry) -> Floats:
    left, top, right, bottom = shape.bounds
    step = max(1, (right - left) / _MOST_BLOCKS, (bottom - top) / _MOST_BLOCKS)
    xs, ys = np.meshgrid(np.arange(left, right, step), np.arange(top, bottom, step))
    points: Floats = np.stack((xs, ys), axis=-1)[shapely.contains_xy(shape, xs, ys)]
    return points


def _telltales(cover: Sequence[CoverView], slots: list[int], samples: Samples) -> dict[int, Floats]:
    """By slot, for each piece that stands against a thin wall, those of its points that cannot be known through it."""
    vertices, sizes = vertices_of(cover)
    outlines = np.asarray(shapely.linestrings(vertices, indices=np.arange(len(cover)).repeat(sizes)))
    thin = np.flatnonzero([not each.closed for each in cover])
    beside: dict[int, list[int]] = {}
    pairs = shapely.STRtree(outlines[thin]).query(outlines, predicate="dwithin", distance=_BESIDE_YD)
    for n, wall in zip(pairs[0].tolist(), thin[pairs[1]].tolist(), strict=True):
        if cover[n].closed or cover[n].height < cover[wall].height:
            beside.setdefault(n, []).append(wall)
    telltales = {}
    for n, walls in beside.items():
        points = samples.points[samples.span(slots[n])]
        if _is_large(cover[n]):  # From within a cloud that fills a room, all of its outline is at a wall.
            points = np.vstack((points, _within(shape_of(cover[n]))))
        near = shapely.dwithin(shapely.multilinestrings(outlines[walls]), shapely.points(points), _BLEED_YD)
        if not near.all() and not cover[n].door:
            telltales[slots[n]] = points[~near]
    return telltales


class _Layout(NamedTuple):
    """What is kept about some cover's shapes. A piece keeps its slot while it is only opened, shut or broken."""

    slots: Ints
    """By piece."""
    samples: Samples
    large: dict[int, BaseGeometry]
    """By slot, the pieces that a figure can be deep inside, with none of their outline in view."""
    telltales: dict[int, Floats]

    def beside(self, slots: Ints) -> Ints:
        """Returns the indexes of at least the pieces that stand against those in some slots."""
        boxes, others = self.samples.boxes[self.slots], self.samples.boxes[slots]
        low, high = others[:, :2].min(axis=0) - _BESIDE_YD, others[:, 2:].max(axis=0) + _BESIDE_YD
        return np.flatnonzero(((boxes[:, :2] <= high) & (boxes[:, 2:] >= low)).all(axis=1))

    def revised(self, cover: Sequence[CoverView], slots: Ints, gone: Ints) -> tuple["_Layout", list[int]]:
        """Returns the layout of other cover, and the indexes of the pieces that it may show otherwise.

        `slots` has -1 for each new piece, and `gone` holds the slots that are no longer used.
        """
        added, samples = np.flatnonzero(slots < 0), self.samples
        slots[added] = len(samples.boxes) + np.arange(len(added))
        new = dict(zip(slots[added].tolist(), map(cover.__getitem__, added.tolist()), strict=True))
        large = self.large | {slot: shape_of(each) for slot, each in new.items() if _is_large(each)}
        layout = _Layout(slots, samples.with_more([*new.values()]) if new else samples, large, self.telltales)
        if not (new or len(gone)) or not len(touched := layout.beside(np.concatenate((slots[added], gone)))):
            return layout, []
        around, doubtful = layout.beside(slots[touched]), {*slots[touched].tolist()}
        found = _telltales([cover[n] for n in around.tolist()], slots[around].tolist(), layout.samples)
        telltales = {slot: each for slot, each in self.telltales.items() if slot not in doubtful}
        telltales |= {slot: each for slot, each in found.items() if slot in doubtful}
        return layout._replace(telltales=telltales), touched.tolist()

    def parts_of(self, n: int, view: CoverView, held: Flags, known: Mask) -> Iterable[CoverView]:
        """Returns what shows of the piece with an index. `held` says which samples are known."""
        span, large = self.samples.span(slot := self.slots.item(n)), self.large.get(slot)
        share = np.count_nonzero(held[span]) / (span.stop - span.start)
        if not (share or (large and known and large.intersects(shapely.box(*known.bounds)))):
            return ()
        if slot in self.telltales and not known.holds(self.telltales[slot]).any():
            return ()
        if share == 1 or (share > 0.45 and (view.closed or view.door) and large is None):
            return (view,)
        if large is not None:
            return _known_parts(view, known)
        return _known_stretches(view, self.samples.points[span], self.samples.vertex[span], held[span])


class _Cut(NamedTuple):
    """Some cover, and what is left of it when it is cut to a mask."""

    cover: tuple[CoverView, ...]
    layout: _Layout
    known: Mask
    held: Flags
    """Which samples are known."""
    parts: list[tuple[CoverView, ...]]
    """By piece."""
    shown: tuple[CoverView, ...]
    """All the parts together."""


_NO_CUT = _Cut((), _Layout(np.zeros(0, dtype=np.int64), Samples(), {}, {}), Mask(), np.zeros(0, dtype=bool), [], ())


def _bare(view: CoverView) -> CoverView:
    return replace(view, open=False, destroyed=False, pane="shut")


def _with_cover(last: _Cut, cover: tuple[CoverView, ...]) -> tuple[_Cut, list[int]]:
    """Carries a cut over to other cover. Returns it, with the indexes of the pieces that must be cut again."""
    places, left_over = places_in(last.cover, cover), np.ones(len(last.cover) + 1, dtype=bool)
    left_over[places] = False
    fresh = np.flatnonzero(places < 0).tolist()
    alike = {_bare(last.cover[n]): n for n in np.flatnonzero(left_over[:-1]).tolist()}
    if alike:
        places[fresh] = [alike.pop(_bare(cover[n]), -1) for n in fresh]
        left_over[places] = False
    if 2 * np.count_nonzero(places >= 0) < len(last.layout.samples.boxes):  # Most of what is kept is of no more use.
        return _with_cover(_NO_CUT, cover)
    slots = last.layout.slots
    layout, touched = last.layout.revised(cover, np.append(slots, -1)[places], slots[left_over[:-1]])
    held = np.concatenate((last.held, last.known.holds(layout.samples.points[len(last.held) :])))
    parts = [*map([*last.parts, ()].__getitem__, places.tolist())]
    return _Cut(cover, layout, last.known, held, parts, last.shown), fresh + touched


class Cutter:
    """Cuts one level's cover. It keeps its last cut, and does again only the pieces that may come out otherwise."""

    def __init__(self) -> None:
        self._last = _NO_CUT

    def cut(self, cover: tuple[CoverView, ...], known: Mask) -> tuple[CoverView, ...]:
        before = self._last
        last, changed = (before, []) if cover is before.cover else _with_cover(before, cover)
        layout, samples, held, parts = last.layout, last.layout.samples, last.held, last.parts.copy()
        if chunks := known.differences(last.known):
            flipped, held = samples.flipped(held, known, chunks), held.copy()
            held[flipped] ^= True
            touched = np.zeros(len(samples.boxes), dtype=bool)
            touched[samples.starts.searchsorted(flipped, side="right") - 1] = touched[[*layout.large]] = True
            changed += np.flatnonzero(touched[layout.slots]).tolist()
        for n in {*changed}:
            if (own := tuple(layout.parts_of(n, cover[n], held, known))) != parts[n]:
                parts[n] = own
        shown = before.shown if parts == before.parts else tuple(chain.from_iterable(parts))
        self._last = _Cut(cover, layout, known, held, parts, shown)
        return shown


_CUTTERS: defaultdict[str, Cutter] = defaultdict(Cutter)


@by_identity(16)
def known_cover(cover: tuple[CoverView, ...], known: Mask, *, level: str) -> tuple[CoverView, ...]:
    """Returns the pieces of a level, and the parts of pieces, that the players have seen."""
    return _CUTTERS[level].cut(cover, known) if cover else ()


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
