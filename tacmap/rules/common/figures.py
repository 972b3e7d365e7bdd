"""Geometry of tokens for every system's attacks: a token's body, the range between two, and facing."""

from tacmap.geometry.body import Body
from tacmap.geometry.hexes import distance, facing_towards
from tacmap.rules.api.action import Action
from tacmap.rules.common.cover import nearest_hex_of
from tacmap.scene import Scene, Token
from tacmap.schema import replace


def figure_of(scene: Scene, token: Token, scale: float = 1.0, two_handed: bool = False) -> Body:
    """Returns the token's `Body`, which the line-of-sight and cover geometry works with."""
    at, bearing = scene.grid.centre(token.hex), scene.grid.bearing(token.facing)
    stance = "firing" if token.firing else token.stance
    return Body(at, scene.height_of(token), token.posture, bearing, scale, stance, two_handed, token.level)


def range_between(a: Token, b: Token) -> int:
    """Returns the distance in hexes between the nearest hexes of two tokens."""
    return max(0, distance(a.hex, b.hex) - a.radius - b.radius)


def facing_its_target(scene: Scene, action: Action) -> Token:
    """The actor, turned to the middle of what it points at if the action lets it turn."""
    actor = scene.token(action.actor)
    marks = [scene.token(target).hex for target in action.targets] or list(action.hexes)
    if cover := scene.find_cover(action.cover):
        marks = marks or [nearest_hex_of(scene, cover, actor.hex)]
    if not action.turn_to_face or not marks or marks[len(marks) // 2] == actor.hex:
        return actor
    return replace(actor, facing=facing_towards(actor.hex, marks[len(marks) // 2], actor.facing))
