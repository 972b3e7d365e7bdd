"""Cover as it is built, from cover as it is drawn: openings are set into walls, and cracks between walls are closed.

None of this is saved, so deleting or sliding a door heals its wall. The parts of a wall keep its id.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tacmap.cache import EachByIdentity, by_identity, per_object
from tacmap.geometry.doorways import ALONG_A_WALL, Polyline, distinct, lies_along, without_doorways
from tacmap.geometry.hexes import Point
from tacmap.scene.cover import Cover
from tacmap.schema import replace

CRACK_YD = 0.1
"""A narrower gap between walls is closed."""
_TOUCHING_YD = 1e-7
_THICKEST_WALL_YD = 1.5
_HEADROOM_YD = 1.9
_PIECES_KEPT = 8192
"""What is built from a piece is kept, so that it is the same object after an edit elsewhere."""


class _Piece(NamedTuple):
    """All that decides how a piece is joined, which opening a door or damaging it leaves the same."""

    points: Polyline
    closed: bool
    level: str
    rank: int
    """0 for a wall, 1 for a window or slit, 2 for a door. A piece is cut by those of higher rank."""


class _Joints(NamedTuple):
    """How pieces are joined, by their places in a list."""

    parts: dict[int, list[Polyline]]
    """What is left of each wall that has openings."""
    set_in: dict[int, int]
    """The wall of each opening that has one."""
    cracks: list[tuple[int, int, Polyline]]


def _as_piece(cover: Cover) -> _Piece | None:
    """Returns None for cover that is joined to nothing."""
    if not (cover.preset.solid and (cover.line or cover.top >= _HEADROOM_YD)):
        return None
    return _Piece(cover.points, bool(cover.polygon), cover.level, 1 + cover.door if cover.is_opening else 0)


_as_pieces = EachByIdentity(_as_piece)
_RECENT: deque[tuple[list[_Piece | None], _Joints]] = deque(maxlen=6)


@by_identity()
def _joined(cover: tuple[Cover, ...]) -> _Joints:
    """Returns how a map's cover is joined. A door that swings alters nothing here."""
    plan = _as_pieces(cover)
    for known, joints in _RECENT.copy():
        if known == plan:
            return joints
    places = [*compress(range(len(plan)), plan)]
    parts, set_in, cracks = _joints([*filter(None, plan)])
    joints = _Joints(
        {places[wall]: parts[wall] for wall in sorted(parts)},
        {places[opening]: places[wall] for opening, wall in set_in.items()},
        [(places[one], places[other], line) for one, other, line in cracks],
    )
    _RECENT.appendleft((plan, joints))
    return joints


def _joints(pieces: Sequence[_Piece]) -> _Joints:
    joints = _Joints({}, {}, [])
    if not pieces:
        return joints
    chains = [each.points + each.points[:1] if each.closed else each.points for each in pieces]
    points = np.array([point for chain in chains for point in chain], dtype=float)
    owners = np.repeat(np.arange(len(chains)), [len(chain) for chain in chains])
    outlines = np.asarray(shapely.linestrings(points, indices=owners))
    tree, openings = shapely.STRtree(outlines), np.flatnonzero([each.rank for each in pieces])
    found, walls = tree.query(outlines[openings], "dwithin", ALONG_A_WALL)
    for opening, wall in sorted(zip(openings[found].tolist(), walls.tolist(), strict=True)):
        if pieces[opening].level == pieces[wall].level and pieces[opening].rank > pieces[wall].rank:
            _set_in(joints, pieces, opening, wall)
    corners = np.asarray(shapely.points(points))
    corner, other = tree.query(corners, "dwithin", CRACK_YD - _TOUCHING_YD)
    apart = owners[corner] != other
    corner, other = corner[apart], other[apart]
    apart = shapely.distance(corners[corner], outlines[other]) > _TOUCHING_YD
    corner, other = corner[apart], other[apart]
    bridges = [
        *zip(
            owners[corner].tolist(),
            other.tolist(),
            shapely.shortest_line(corners[corner], outlines[other]),
            strict=True,
        )
    ]
    bridges += _loose_ends(pieces)
    doorways = shapely.STRtree(outlines[openings])
    for one, two, bridge in bridges:
        # What looks like a crack may be a narrow slit.
        along = openings[doorways.query(bridge.centroid, "dwithin", bridge.length / 10)].tolist()
        if pieces[one].level == pieces[two].level and all(pieces[n].level != pieces[one].level for n in along):
            joints.cracks.append((one, two, tuple(bridge.coords)))
    return joints


def _loose_ends(pieces: Sequence[_Piece]) -> Iterator[tuple[int, int, BaseGeometry]]:
    """Yields the gaps between the end of a winding wall and the rest of it, as when a room does not quite close."""
    for n, piece in enumerate(pieces):
        if not piece.closed and len(piece.points) > 3 and piece.points[0] != piece.points[-1]:
            for points in (piece.points, piece.points[::-1]):
                end, lengths = shapely.Point(points[0]), np.hypot(*np.diff(points, axis=0).T).cumsum()
                rest = points[1 + int(lengths.searchsorted(3 * CRACK_YD)) :]
                if len(rest) > 1 and _TOUCHING_YD < end.distance(line := shapely.LineString(rest)) < CRACK_YD:
                    yield n, n, shapely.shortest_line(end, line)


def _set_in(joints: _Joints, pieces: Sequence[_Piece], opening: int, wall: int) -> None:
    parts = joints.parts.get(wall, [pieces[wall].points])
    for start, end in pairwise(pieces[opening].points):
        if pieces[wall].closed:
            cut = [rest for part in parts for rest in _block_without(part, start, end)]
        elif lies_along(pieces[wall].points, start, end):
            cut = [rest for part in parts for rest in without_doorways(part, [(start, end)])]
        else:
            continue
        if cut != parts:
            parts = joints.parts[wall] = cut
            joints.set_in.setdefault(opening, wall)


def _block_without(outline: Polyline, start: Point, end: Point) -> list[Polyline]:
    """Cuts a doorway through a wall that was drawn as a thin block. A thick block stays whole."""
    block, door = shapely.Polygon(outline), shapely.LineString((start, end))
    if start == end or not block.buffer(ALONG_A_WALL).covers(door):
        return [outline]
    passage = door.buffer(_THICKEST_WALL_YD, cap_style="flat")
    rest = shapely.get_parts(block.difference(passage))
    if any(block.intersects(door.offset_curve(side * _THICKEST_WALL_YD)) for side in (-1, 1)):
        return [outline]
    return [distinct(part.exterior.coords[:-1]) for part in rest if part.area > 1e-6]


@by_identity()
def with_openings(cover: tuple[Cover, ...]) -> tuple[Cover, ...]:
    """The cover as it is drawn in a window: each wall in the parts that its doors, windows and slits leave."""
    if not (walls := _joined(cover).parts):
        return cover
    pieces: list[Cover] = []
    start = 0
    for n, parts in walls.items():
        pieces += cover[start:n]
        pieces += _in_parts(cover[n], parts)
        start = n + 1
    return (*pieces, *cover[start:])


@by_identity(_PIECES_KEPT)
def _in_parts(wall: Cover, parts: list[Polyline]) -> list[Cover]:
    return [*map(wall.with_points, parts)]


def wall_of(cover: tuple[Cover, ...], opening: Cover) -> Cover | None:
    """The wall that an opening is set into, if any."""
    return next((cover[wall] for n, wall in _joined(cover).set_in.items() if cover[n].id == opening.id), None)


@by_identity()
def as_built(cover: tuple[Cover, ...]) -> list[Cover]:
    """`with_openings`, the wall above and below each opening, and a filler for each crack.

    What is open or destroyed keeps its place in the list, so that such a change moves nothing else.
    """
    joints, built = _joined(cover), [*with_openings(cover)]
    for n, host in joints.set_in.items():
        built += _above_and_below(cover[n], cover[host])
    for one, other, line in joints.cracks:
        built.append(_filler(cover[one], cover[other], line))
    return built


@per_object(_PIECES_KEPT)
def _above_and_below(opening: Cover, wall: Cover) -> list[Cover]:
    built, stretch = [], replace(wall, polygon=(), line=opening.line)
    if _HEADROOM_YD <= opening.blocks_up_to < stretch.blocks_up_to:
        built.append(replace(stretch, base=opening.top, height=max(stretch.top, opening.top)))
    if opening.base > stretch.base:
        built.append(replace(stretch, height=min(opening.base, stretch.top), to_ceiling=False))
    return built


@by_identity(_PIECES_KEPT)
def _filler(one: Cover, other: Cover, crack: Polyline) -> Cover:
    like = min(one, other, key=lambda each: (each.is_opening, each.blocks_up_to))
    return replace(like, polygon=(), line=crack, destroyed=not (one.standing and other.standing))
