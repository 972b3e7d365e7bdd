"""What is under the pointer."""

import math

import shapely

from tacmap.scene import Cover, Scene, Token
from tacmap.ui.tools.tool import Pointer

SNAP_PIXELS = 20
_GRAB_PIXELS = 9
_COVER_PIXELS = 6


def token_under(scene: Scene, pointer: Pointer, snap: float = _GRAB_PIXELS, besides: int | None = None) -> Token | None:
    """Returns the nearest token within `snap` pixels or under the pointer, other than `besides`.

    A rider comes before its vehicle, and of two in one hex the later.
    """
    reach_yd = snap / pointer.camera.scale
    found = [
        (token.radius, away, -number, token)
        for number, token in enumerate(scene.tokens)
        if token.id != besides
        and (away := math.dist(scene.grid.centre(token.hex), pointer.at)) <= max(reach_yd, token.radius + 0.5)
    ]
    return min(found, key=lambda each: each[:3])[3] if found else None


def target_under(scene: Scene, pointer: Pointer, actor: int) -> Token | None:
    """Returns the token that the actor would target here.

    It snaps from further off, so that a slip is not a move. The actor's own vehicle and riders are not targets.
    """
    target = token_under(scene, pointer, SNAP_PIXELS, actor)
    if target is None or target.id == scene.token(actor).vehicle or target.vehicle == actor:
        return None
    at_home = pointer.hex == scene.token(actor).hex != target.hex
    return None if at_home else target


def cover_under(scene: Scene, pointer: Pointer) -> Cover | None:
    """Returns the smallest cover near the pointer, so that a crate can be picked out of the smoke round it."""
    reach_yd = max(0.15, _COVER_PIXELS / pointer.camera.scale)
    point = shapely.Point(pointer.at)
    near = {obstacle.id for obstacle in scene.terrain.near(pointer.at, reach_yd)}
    found = [c for c in scene.cover if c.id in near or (not c.standing and c.shape.distance(point) <= reach_yd)]
    return min(found, key=lambda c: (c.shape.area, not c.door, c.shape.distance(point)), default=None)
