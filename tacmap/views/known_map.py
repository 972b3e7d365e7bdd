"""The part of the map that the players know. What the fog hides is cut away here, not merely painted over."""

import math
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.cache import EachByIdentity, by_identity
from tacmap.geometry.floors import Floor, area_within
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Flags, Floats, Grid, Ints, Point
from tacmap.geometry.mask import CELLS_A_YARD, Mask
from tacmap.geometry.runs import spread
from tacmap.play.knowledge.doors import misjudged, swung
from tacmap.play.knowledge.fog import fog_of, lit_by_level
from tacmap.scene import GROUND, Cover, Scene
from tacmap.scene.disguise import JOINS_YD, apparent_cover, is_wall
from tacmap.scene.joinery import with_openings
from tacmap.scene.map import Level
from tacmap.schema import replace
from tacmap.views.dressing import known_dressing
from tacmap.views.frame import Backdrop, CoverView, FloorView, levels_up_to, rings_of, stairs_on

_MOST_SAMPLES_AN_EDGE = 4000
_SMALL_YD = 6
_BLOCK_YD = 0.5
_MOST_BLOCKS = 200
_BLEED_YD = 0.3
"""Known ground reaches up to this far past a thin wall, so that the wall itself shows."""


def known_backdrop(scene: Scene, known: Mask | None, level: str = GROUND) -> Backdrop:
    """Returns the backdrop of one level as the players believe it, cut to what they know.

    `known` is what they know of the ground, or None with fog off.
    """
    believed = apparent_cover(_as_believed(scene))
    cover, stairs = _cover_views(believed, level=GROUND), stairs_on(scene, level)
    floors = tuple(view for each in levels_up_to(scene, level) if (view := _known_floor(scene, each, believed)))
    dressing = known_dressing(scene, level)
    if known is None:
        return Backdrop(scene.grid, scene.ground, scene.picture, cover, level, floors, stairs, dressing=dressing)
    if stairs and (fog := fog_of(scene, level)):
        stairs = tuple(compress(stairs, fog.known.holds(scene.grid.centres(each.hex for each in stairs))))
    ground, picture = _known_ground(scene.grid, scene.ground, known), scene.picture if known else None
    cover, roofs = _known_cover(cover, known), _roofs(scene, level, known)
    return Backdrop(scene.grid, ground, picture, cover, level, floors, stairs, roofs, dressing)


def _is_glimpsed(area: BaseGeometry, known: Mask) -> bool:
    """Whether any of an area, or of its edge, is known."""
    if not known or (near := area.intersection(shapely.box(*known.bounds))).is_empty or not near.area:
        return False
    edge = shapely.get_coordinates(near.segmentize(max(_BLOCK_YD, near.length / _MOST_SAMPLES_AN_EDGE)))
    return bool(known.holds(np.vstack((edge, _within(near)))).any())


def _known_floor(scene: Scene, level: Level, believed: tuple[Cover, ...]) -> FloorView | None:
    """A floor with only the buildings, holes and cover of which the players have seen something."""
    floor, fog = scene.terrain.floors[level.name], fog_of(scene, level.name)
    cover = _cover_views(believed, level=level.name)
    if fog is None:
        return FloorView(level.name, rings_of(floor.shape), level.picture, cover)
    if not fog.known:
        return None
    parts = (part for part in shapely.get_parts(floor.outline) if _is_glimpsed(part, fog.known))
    holes = [hole for hole in level.holes if _is_glimpsed(area_within([hole]), fog.known)]
    area = shapely.union_all([shapely.Polygon(), *parts]).difference(area_within(holes))
    return FloorView(level.name, rings_of(area), level.picture, _known_cover(cover, fog.known))


def _roofs(scene: Scene, level: str, known: Mask) -> tuple[FloorView, ...]:
    """The bare outline of each higher floor of a building that the players have seen something of."""
    floors = sorted(scene.terrain.floors.values(), key=lambda each: each.height)
    roofs = (_roof(each, known) for each in floors if each.height > scene.map.height_of(level))
    return tuple(each for each in roofs if each.rings)


@by_identity(24)
def _roof(floor: Floor, known: Mask) -> FloorView:
    parts = (part for part in shapely.get_parts(floor.outline) if _is_glimpsed(part, known))
    return FloorView(floor.level, tuple(ring for part in parts for ring in rings_of(part)))


def _as_believed(scene: Scene) -> tuple[Cover, ...]:
    by_sight = scene.knowledge.fog == "sight"
    return _swung(scene.cover, ids=misjudged(scene, lit_by_level(scene))) if by_sight else scene.cover


@by_identity()
def _swung(cover: tuple[Cover, ...], *, ids: frozenset[int]) -> tuple[Cover, ...]:
    return tuple(swung(each) if each.id in ids else each for each in cover) if ids else cover


@by_identity()
def _known_ground(grid: Grid, ground: Heights, known: Mask) -> Heights:
    centres = grid.centres(ground.hexes)
    shown = known.holds(centres)
    shown[~shown] = known.holds(centres[~shown, None] + grid.corners()).reshape(-1, 6).any(axis=1)
    return ground if shown.all() else ground.only(shown)


def _view(cover: Cover) -> CoverView:
    door = cover.door and not (cover.secret and cover.standing)
    view = CoverView(cover.points, bool(cover.polygon), cover.material, cover.top, door, cover.open, cover.destroyed)
    return replace(view, to_ceiling=cover.to_ceiling, pane=cover.pane)


_views_of = EachByIdentity(_view)


def _shape(view: CoverView) -> BaseGeometry:
    return shapely.Polygon(view.points) if view.closed else shapely.LineString(view.points)


def _points(shape: BaseGeometry) -> tuple[Point, ...]:
    coordinates = shape.exterior.coords[:-1] if isinstance(shape, shapely.Polygon) else shape.coords
    return tuple((x, y) for x, y, *_ in coordinates)


@by_identity(16)
def _cover_views(cover: tuple[Cover, ...], *, level: str) -> tuple[CoverView, ...]:
    """Returns one level's cover as views. Each shut secret door is merged into its wall, so that no seam shows."""
    cover = tuple(each for each in cover if each.level == level)
    views = dict(enumerate(_views_of(cover)))
    doors = [n for n, each in enumerate(cover) if each.secret and each.standing]
    index = shapely.STRtree([each.shape for each in cover] if doors else [])
    merged_into: dict[int, int] = {}
    for door in doors:
        for near in sorted(index.query(cover[door].shape, predicate="dwithin", distance=JOINS_YD).tolist()):
            first, second = sorted(_root(merged_into, each) for each in (door, near))
            wall = is_wall(cover[near]) or near in doors
            if first != second and wall and (whole := _joined(views[first], views[second])):
                views[first], merged_into[second] = whole, first
                del views[second]
    joined = {*doors, *merged_into.values()}
    merged = tuple(
        replace(cover[n].with_points(view.points), secret=cover[n].secret and not cover[n].standing)
        if n in joined
        else cover[n]
        for n, view in views.items()
    )
    return tuple(_views_of(with_openings(merged)))


def _root(merged_into: dict[int, int], piece: int) -> int:
    while piece in merged_into:
        piece = merged_into[piece]
    return piece


def _joined(one: CoverView, other: CoverView) -> CoverView | None:
    if replace(one, points=()) != replace(other, points=()):
        return None
    short, long = sorted((_shape(one), _shape(other)), key=lambda shape: shape.length)
    if long.buffer(0.05).covers(short):
        return replace(one, points=_points(long))
    both = shapely.union(long, shapely.snap(short, long, JOINS_YD if not one.closed else 0.05))
    whole = (both if one.closed else shapely.line_merge(both)).simplify(0.01).normalize()
    if whole.geom_type not in ("LineString", "Polygon") or shapely.get_num_interior_rings(whole):
        return None
    return replace(one, points=_points(whole))


class _Samples(NamedTuple):
    """Points close together along every outline. Each edge starts with its own first vertex."""

    points: Floats
    vertex: Flags
    starts: Ints
    """Where each piece's samples begin, and where the last one's end."""
    large: dict[int, BaseGeometry]
    """The pieces that a figure can be deep inside, with none of their outline in view."""
    stretches: dict[int, tuple[bytes, tuple[CoverView, ...]]]
    """By piece: which samples were last known, and what they gave. A step changes few of them."""


@by_identity(16)
def _samples(cover: tuple[CoverView, ...]) -> _Samples:
    chains = [each.points + each.points[:1] if each.closed else each.points for each in cover]
    vertices = np.array([point for chain in chains for point in chain], dtype=float)
    last = np.cumsum([len(chain) for chain in chains]) - 1
    steps = np.roll(vertices, -1, axis=0) - vertices
    steps[last] = 0
    lengths = np.hypot(*steps.T)
    gaps = np.maximum(1 / CELLS_A_YARD, lengths / _MOST_SAMPLES_AN_EDGE)
    counts = np.ceil(lengths / gaps).astype(np.int64).clip(min=1)
    edge, nth = spread(np.zeros_like(counts), counts)
    points = vertices[edge] + steps[edge] * (nth * (gaps / lengths.clip(min=1e-9))[edge])[:, None]
    large = {n: _shape(each) for n, each in enumerate(cover) if _is_large(each)}
    return _Samples(points, nth == 0, np.concatenate(((0,), np.cumsum(counts)[last])), large, {})


@by_identity(16)
def _telltales(cover: tuple[CoverView, ...]) -> dict[int, Floats]:
    """For each piece that stands against a thin wall, those of its points that cannot be known through the wall."""
    samples = _samples(cover)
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


@by_identity(16)
def _known_cover(cover: tuple[CoverView, ...], known: Mask) -> tuple[CoverView, ...]:
    if not cover:
        return ()
    samples, telltales = _samples(cover), _telltales(cover)
    held = known.holds(samples.points)
    shares = np.add.reduceat(held.astype(np.int64), samples.starts[:-1]) / np.diff(samples.starts)
    shares, starts = shares.tolist(), samples.starts.tolist()
    pieces: list[CoverView] = []
    for n in sorted({*np.flatnonzero(shares).tolist(), *_large_and_near(samples, known)}):
        view, span = cover[n], slice(starts[n], starts[n + 1])
        if n in telltales and not known.holds(telltales[n]).any():
            continue
        if shares[n] == 1 or (shares[n] > 0.45 and (view.closed or view.door) and n not in samples.large):
            pieces.append(view)
        elif n in samples.large:
            pieces += _known_parts(view, known)
        else:
            if (key := held[span].tobytes()) != samples.stretches.get(n, (None,))[0]:
                found = _known_stretches(view, samples.points[span], samples.vertex[span], held[span])
                samples.stretches[n] = key, tuple(found)
            pieces += samples.stretches[n][1]
    return tuple(pieces)


def _large_and_near(samples: _Samples, known: Mask) -> list[int]:
    return [n for n, shape in samples.large.items() if known and shape.intersects(shapely.box(*known.bounds))]


def _is_large(view: CoverView) -> bool:
    return view.closed and any(math.dist(view.points[0], point) > _SMALL_YD for point in view.points)


def _runs(flags: Flags) -> list[list[int]]:
    padded = np.concatenate(((False,), flags, (False,)))
    runs: list[list[int]] = np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2).tolist()
    return runs


def _known_stretches(view: CoverView, points: Floats, vertex: Flags, held: Flags) -> Iterator[CoverView]:
    for start, stop in _runs(held):
        if stop - start > 2:  # Less is only the butt of a wall on the far side of one in view.
            kept = [start, *(start + 1 + np.flatnonzero(vertex[start + 1 : stop - 1])), stop - 1]
            yield replace(view, closed=False, points=tuple((x, y) for x, y in points[kept].round(4).tolist()))


def _known_parts(view: CoverView, known: Mask) -> Iterator[CoverView]:
    """Yields the known parts of a large piece, cut along coarse blocks whose ragged edge lies under the fog."""
    shape = _shape(view)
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
            yield replace(view, points=_points(part.normalize()))
