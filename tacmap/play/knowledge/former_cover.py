"""The cover that the players remember otherwise than it is."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from tacmap.cache import by_identity, differing, per_object
from tacmap.geometry.hexes import Floats, Ints
from tacmap.geometry.mask import Mask
from tacmap.geometry.terrain import Terrain
from tacmap.play.knowledge.doors import as_last_seen
from tacmap.play.knowledge.sightings import Doubt, looks_like
from tacmap.scene import Cover, Scene
from tacmap.scene.cover import place_of
from tacmap.scene.disguise import apparent_scene
from tacmap.scene.edits import MOST_COVER
from tacmap.scene.memory import FormerCover

Former = tuple[FormerCover, ...]
View = Callable[[str], Mask]
"""Gives some ground of each level."""
_id_of = attrgetter("id")


def noted_cover(before: Scene, after: Scene) -> tuple[Former, frozenset[int]]:
    """Returns what they remember after a change of which they have seen nothing, and the ids of the new pieces."""
    former, left_open = after.knowledge.former_cover, after.knowledge.left_open
    gone, come = ({each.id: each for each in pieces} for pieces in differing(before.cover, after.cover))
    new = frozenset(come.keys() - gone.keys())
    changed = [each for each in gone.values() if each.id not in come or not looks_like(each, come[each.id])]
    if not (new or changed):
        return former, new
    entries = {each: FormerCover(each) for each in new} | {each.id: each for each in former}
    for piece in changed:
        parts = entries[piece.id].parts if piece.id in entries else (piece,)
        entries[piece.id] = FormerCover(piece.id, _with_real(parts, as_last_seen(piece, left_open)))
    return tuple(sorted(entries.values(), key=_id_of)), new


def _with_real(parts: Iterable[Cover], real: Cover | None) -> tuple[Cover, ...]:
    """Puts the real piece in place of a part that looks like it, since a door may have swung."""
    return tuple(real if real and looks_like(each, real) else each for each in parts)


def _real(entry: FormerCover, cover: tuple[Cover, ...]) -> Cover | None:
    place = place_of(cover, entry.id)
    return None if place is None else cover[place]


class _Doubts(NamedTuple):
    """All that is to be compared for one id."""

    remembered: list[Doubt]
    real: Doubt | None
    places: list[tuple[str, Floats]]
    """The points that differ, with their levels."""


@per_object(MOST_COVER)
def _doubts(entry: FormerCover, real: Cover | None) -> _Doubts:
    remembered = [Doubt.about(each, [real] if real else []) for each in entry.parts]
    actual = Doubt.about(real, entry.parts) if real else None
    shown = (each for each in (*remembered, actual) if each and (each.piece.secret or not each.piece.hidden))
    return _Doubts(remembered, actual, [(each.piece.level, each.points[each.differs]) for each in shown])


@by_identity()
def _places(former: Former, cover: tuple[Cover, ...]) -> dict[str, tuple[Floats, Ints]]:
    """By level, every point at which their memory is wrong, and the index of the entry that each belongs to."""
    points, owners = defaultdict[str, list[Floats]](list), defaultdict[str, list[int]](list)
    for n, entry in enumerate(former):
        for level, own in _doubts(entry, _real(entry, cover)).places:
            points[level].append(own)
            owners[level].append(n)
    return {level: (np.concatenate(own), np.repeat(owners[level], [*map(len, own)])) for level, own in points.items()}


@by_identity(24)
def _owners_in(mask: Mask, points: Floats, owners: Ints) -> list[int]:
    found: list[int] = np.unique(owners[mask.holds(points)]).tolist()
    return found


def _wrong_in(former: Former, cover: tuple[Cover, ...], view: View) -> set[int]:
    """Returns the indexes of the entries that are wrong somewhere on some ground."""
    return {n for level, own in _places(former, cover).items() for n in _owners_in(view(level), *own)}


def cover_that_matters(scene: Scene, explored: View) -> Former:
    """Returns the entries that are wrong about explored ground."""
    former = scene.knowledge.former_cover
    wrong = _wrong_in(former, scene.cover, explored)
    return former if len(wrong) == len(former) else tuple(former[n] for n in sorted(wrong))


def cover_after_a_look(scene: Scene, view: View, but_for: frozenset[int]) -> Former:
    """Returns what they remember once they have seen some ground, and all on it but the pieces with some ids."""
    former = scene.knowledge.former_cover
    if not _wrong_in(former, scene.cover, view):
        return former
    levels, terrain = tuple(_places(former, scene.cover)), apparent_scene(scene).terrain
    return _after_a_look(former, scene.cover, terrain, *map(view, levels), levels=levels, but_for=but_for)


@by_identity()
def _after_a_look(
    former: Former,
    cover: tuple[Cover, ...],
    terrain: Terrain,
    *masks: Mask,
    levels: tuple[str, ...],
    but_for: frozenset[int],
) -> Former:
    entries, view = [*former], defaultdict(Mask, zip(levels, masks, strict=True)).__getitem__
    for n in _wrong_in(former, cover, view):
        if former[n].id not in but_for:
            entries[n] = _corrected(former[n], _doubts(former[n], _real(former[n], cover)), view, terrain)
    return former if entries == [*former] else tuple(entries)


def _corrected(entry: FormerCover, compared: _Doubts, view: View, terrain: Terrain) -> FormerCover:
    remembered, real, _ = compared
    doubts = [*remembered, real] if real else remembered
    seen = [each.seen(view(each.piece.level).holds(each.points), terrain) for each in doubts]
    if not any(each.any() for each in seen):
        return entry
    parts = [*real.parts(~real.differs | seen[-1])] if real else []
    for doubt, gone in zip(remembered, seen, strict=False):
        parts += doubt.parts(doubt.differs & ~gone, overlap=1)
    return FormerCover(entry.id, tuple(parts))


def as_remembered(cover: tuple[Cover, ...], former: Sequence[FormerCover]) -> tuple[Cover, ...]:
    """Returns some cover with what they remember in place of what is there. A deleted piece goes back by its id."""
    edits = []
    for entry in former:
        if (place := place_of(cover, entry.id)) is None:
            place = bisect_left(cover, entry.id, key=_id_of)
            edits.append((place, place, entry.id, entry.parts))
        else:
            edits.append((place, place + 1, entry.id, _with_real(entry.parts, cover[place])))
    pieces = [*cover]
    for start, stop, _, parts in sorted(edits, reverse=True):
        pieces[start:stop] = parts
    return tuple(pieces)
