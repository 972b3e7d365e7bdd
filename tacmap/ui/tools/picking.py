"""What is under the pointer."""

import math
from itertools import compress, count
from operator import attrgetter

import shapely

from tacmap.cache import EachByIdentity, by_identity, per_object
from tacmap.geometry.hexes import Point
from tacmap.rules.common.space import comes_down
from tacmap.scene import Cover, Position, Scene, Token
from tacmap.ui.tools.tool import Pointer
from tacmap.views.crowding import places_round
from tacmap.views.floors import SMALL, drawn_at, figures_near

SNAP_PIXELS = 20
_GRAB_PIXELS = 9
_COVER_PIXELS = 6
_ENEMY_FIRST_YD = 0.3
"""In a shared hex, the pointer must be this much nearer to a friend than to an enemy to mean the friend."""


def token_under(scene: Scene, pointer: Pointer, snap: float = _GRAB_PIXELS, besides: int | None = None) -> Token | None:
    """Returns the nearest token within `snap` pixels or under the pointer, other than `besides`.

    A rider comes before its vehicle. Of two in one hex it is the nearer as drawn, with a head start for an enemy of
    `besides`. A figure of another floor is picked only where it is drawn, so that the floor above or below it can
    still be reached.
    """

    def reach_yd(token: Token) -> float:
        pixels, size = (snap, 1.0) if token.level == pointer.level else (_GRAB_PIXELS, SMALL)
        return max(pixels / pointer.camera.scale, (token.radius + 0.5) * size)

    near = figures_near(scene, pointer.at, max(snap, _GRAB_PIXELS) / pointer.camera.scale)
    found = [
        (token.radius, away, -number, token)
        for number, token in enumerate(near)
        if token.id != besides
        and (away := math.dist(drawn_at(scene, token, pointer.level), pointer.at)) <= reach_yd(token)
    ]
    if not found:
        return None
    nearest = min(found, key=lambda each: each[:3])[3]
    crowd = [each for each in near if (each.position, each.radius) == (nearest.position, nearest.radius)]
    if len(crowd) == 1:
        return nearest
    middle, crowd = drawn_at(scene, nearest, pointer.level), sorted(crowd, key=lambda each: each.name)
    places = zip(crowd, places_round(middle, nearest.radius + 0.46, len(crowd)), strict=True)
    away_yd = {each.id: round(math.dist(at, pointer.at), 2) for each, at in places if each.id != besides}
    if actor := scene.find(besides):
        away_yd |= {each.id: away_yd[each.id] - _ENEMY_FIRST_YD for each in crowd if each.opposes(actor)}
    return min((each for each in reversed(near) if each.id in away_yd), key=lambda each: away_yd[each.id])


def target_under(scene: Scene, pointer: Pointer, actor: int) -> Token | None:
    """Returns the token that the actor would target here.

    It snaps from further off, so that a slip is not a move. The actor's own vehicle and riders are not targets.
    """
    target = token_under(scene, pointer, SNAP_PIXELS, actor)
    if target is None or target.id == scene.token(actor).vehicle or target.vehicle == actor:
        return None
    at_home = pointer.hex == scene.token(actor).hex != target.hex
    return None if at_home else target


_ids_of = EachByIdentity[Cover, int](attrgetter("id"))
_are_fallen = EachByIdentity[Cover, bool](lambda cover: not cover.standing)


@by_identity(2)
def _places_in(cover: tuple[Cover, ...]) -> tuple[list[int], list[int]]:
    """Returns the pieces' ids, and the indexes of those that do not stand."""
    return _ids_of(cover), [*compress(count(), _are_fallen(cover))]


def cover_under(scene: Scene, pointer: Pointer) -> Cover | None:
    """Returns the smallest cover near the pointer, so that a crate can be picked out of the smoke round it."""
    return _cover_near(scene, pointer.at, max(0.15, _COVER_PIXELS / pointer.camera.scale), pointer.level)


@per_object(2)
def _cover_near(scene: Scene, at: Point, reach_yd: float, level: str) -> Cover | None:
    point, near = shapely.points(at), {obstacle.id for obstacle in scene.terrain.near(at, reach_yd)}
    ids, fallen = _places_in(scene.cover)
    found = {*compress(count(), map(near.__contains__, ids))} if near else set()
    if fallen:
        found.update(compress(fallen, shapely.distance([scene.cover[n].shape for n in fallen], point) <= reach_yd))
    here = (scene.cover[n] for n in sorted(found) if scene.cover[n].level == level)
    return min(here, key=lambda c: (c.shape.area, not c.door, not c.is_opening, c.shape.distance(point)), default=None)


def place_under(scene: Scene, pointer: Pointer) -> Position:
    """Returns the place that the GM sees under the pointer: on the floor shown, or past its edge on one below."""
    return comes_down(scene, Position(pointer.hex, pointer.level)).position


def destination(scene: Scene, mover: Token, pointer: Pointer) -> Position:
    """Returns where a figure that is dropped here means to go. Dropped on stairs of its own floor, it takes them."""
    if pointer.level != mover.level:
        return place_under(scene, pointer)
    flights = (each for each in scene.map.stairs if each.hex == pointer.hex != mover.hex and mover.level in each.levels)
    ends = (end for each in flights for end in each.levels if end != mover.level)
    return Position(pointer.hex, max(ends, key=scene.map.height_of, default=mover.level))
