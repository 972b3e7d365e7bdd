"""The ground that the players see and remember."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Flags, Hex, Point
from tacmap.geometry.mask import Mask
from tacmap.play.knowledge.doors import believed_open
from tacmap.rules.api.registry import system_of
from tacmap.rules.common.perception import Perception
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


def watchers(scene: Scene) -> list[Token]:
    """Returns the players' figures whose sight counts.

    The fallen see nothing, unless nobody else is left to. Nor does anyone hidden, or in a hidden vehicle.
    """
    hidden = {token.id for token in scene.tokens if token.hidden}
    party = [
        token for token in scene.tokens if token.side == "players" and hidden.isdisjoint((token.id, token.vehicle))
    ]
    return [token for token in party if not system_of(scene).status(scene, token).out] or party


@by_identity()
def fog_of(scene: Scene) -> Fog | None:
    """Returns the ground that the players see and know, or None with fog off."""
    if scene.knowledge.fog == "off":
        return None
    if scene.knowledge.fog == "manual":
        return Fog(scene.knowledge.revealed, scene.knowledge.revealed)
    lit = _in_view(scene, watchers(scene))
    return Fog(lit, scene.knowledge.explored | lit)


def exploring(before: Scene, after: Scene, paths: Mapping[int, Sequence[Hex]] | None = None) -> Scene:
    """Adds to the explored ground when a watcher moves or a door opens or shuts. Drawing the map explores nothing.

    `paths` holds the hexes that each figure passed through, by its id.
    """
    if before.knowledge.fog != "sight" or after.knowledge.fog != "sight":
        return after
    were, are = watchers(before), watchers(after)
    unmoved = [*map(Perception(before).eye, were)] == [*map(Perception(after).eye, are)]
    if unmoved and not _swung(before, after):
        return after
    saw, see = _in_view(before, were), _in_view(after, are) | _in_view(after, _glances(after, paths or {}))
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


def _glances(scene: Scene, paths: Mapping[int, Sequence[Hex]]) -> list[Token]:
    """Returns each watcher that moved, as it stood at a few places along its route."""
    passing = []
    for token in watchers(scene):
        between = paths.get(token.id, ())[1:-1]
        passing += [replace(token, hex=at) for at in between[:: len(between) // _MOST_GLANCES + 1]]
    return passing


def _in_view(scene: Scene, observers: Sequence[Token]) -> Mask:
    return Perception(apparent_scene(scene)).field(*observers)
