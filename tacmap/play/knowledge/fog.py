"""The ground that the players see and remember."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.cache import by_identity
from tacmap.geometry.body import BUILDS, Body
from tacmap.geometry.hexes import Flags, Point, Point3D
from tacmap.geometry.mask import Mask
from tacmap.geometry.sight.field import field_of_view
from tacmap.geometry.terrain import Terrain
from tacmap.play.knowledge.doors import believed_open
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.shapes import Line, Shape
from tacmap.rules.common.figures import figure_of
from tacmap.scene import Scene, Token
from tacmap.scene.disguise import apparent_scene
from tacmap.schema import replace

_MOST_GLANCES = 6


class Fog(NamedTuple):
    """The ground that the players see now (`lit`), and all that they know (`known`)."""

    lit: Mask
    known: Mask
    """What is lit, and what is remembered."""

    def knows(self, points: Sequence[Point]) -> Flags:
        return self.known.holds(np.array(points))


def figure(scene: Scene, token: Token) -> Body:
    """Returns the token's `Body` for sight lines, at the size that the rules give it."""
    return figure_of(scene, token, system_of(scene).status(scene, token).scale)


def watchers(scene: Scene) -> list[Token]:
    """Returns the players' figures whose sight counts.

    The fallen see nothing, unless nobody else is left to. Nor does anyone hidden, or in a hidden vehicle.
    """
    hidden = {token.id for token in scene.tokens if token.hidden}
    party = [
        token for token in scene.tokens if token.side == "players" and hidden.isdisjoint((token.id, token.vehicle))
    ]
    return [token for token in party if not system_of(scene).status(scene, token).out] or party


def _eye(scene: Scene, token: Token) -> Point3D:
    body = figure(scene, token)
    return *body.at, body.floor + BUILDS[body.posture].reach * body.scale


def _eyes(scene: Scene) -> list[Point3D]:
    return [_eye(scene, token) for token in watchers(scene)]


def _in_view(scene: Scene, eyes: Iterable[Point3D]) -> Mask:
    return _seen_from(apparent_scene(scene).terrain, tuple(eyes))


@lru_cache(maxsize=48)
def _seen_from(terrain: Terrain, eyes: tuple[Point3D, ...]) -> Mask:
    """Returns the union of the eyes' fields of view.

    It is cached by halves, so that when one watcher moves, what the others see together is already known.
    """
    if len(eyes) < 2:
        return field_of_view(terrain, eyes[0]) if eyes else Mask()
    return _seen_from(terrain, eyes[: len(eyes) // 2]) | _seen_from(terrain, eyes[len(eyes) // 2 :])


@by_identity()
def fog_of(scene: Scene) -> Fog | None:
    """Returns the ground that the players see and know, or None with fog off."""
    if scene.knowledge.fog == "off":
        return None
    if scene.knowledge.fog == "manual":
        return Fog(scene.knowledge.revealed, scene.knowledge.revealed)
    lit = _in_view(scene, _eyes(scene))
    return Fog(lit, scene.knowledge.explored | lit)


def exploring(before: Scene, after: Scene, routes: Iterable[Shape] = ()) -> Scene:
    """Adds to the explored ground when a watcher moves or a door opens or shuts. Drawing the map explores nothing.

    A line among the `routes` that leads from a watcher's old place to its new one is the way that it went.
    """
    if before.knowledge.fog != "sight" or after.knowledge.fog != "sight":
        return after
    were, are = _eyes(before), _eyes(after)
    if were == are and not _swung(before, after):
        return after
    saw, see = _in_view(before, were), _in_view(after, are) | _in_view(after, _glances(before, after, routes))
    after = after.with_knowledge(left_open=believed_open(before, saw))
    return after.with_knowledge(explored=after.knowledge.explored | saw | see, left_open=believed_open(after, see))


def same_map(before: Scene, after: Scene) -> bool:
    """Whether the picture, grid, ground and cover all lie where they did. A view of one map says nothing of another."""
    return (before.picture, before.grid, before.ground) == (after.picture, after.grid, after.ground) and (
        before.cover is after.cover or [each.points for each in before.cover] == [each.points for each in after.cover]
    )


def _swung(before: Scene, after: Scene) -> bool:
    """Whether any cover was opened, shut, destroyed or restored between the scenes."""
    if before.cover is after.cover:
        return False
    stood = {cover.id: cover.standing for cover in before.cover}
    return any(stood.get(cover.id, cover.standing) != cover.standing for cover in after.cover)


def _glances(before: Scene, after: Scene, routes: Iterable[Shape]) -> list[Point3D]:
    """Returns a few eye positions along the route of each watcher that moved."""
    ways = [[after.grid.hex_at(point) for point in shape.points] for shape in routes if isinstance(shape, Line)]
    eyes = []
    for token in watchers(after):
        start = (before.find(token.id) or token).hex
        if way := next((way for way in ways if way[:1] == [start] and token.hex in way[1:]), None):
            between = way[1 : way.index(token.hex)]
            eyes += [_eye(after, replace(token, hex=at)) for at in between[:: len(between) // _MOST_GLANCES + 1]]
    return eyes
