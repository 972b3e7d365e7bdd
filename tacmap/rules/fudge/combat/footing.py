"""What a figure stands on."""

from tacmap.rules.common.walking import is_rough_ground
from tacmap.scene import Scene, Token


def has_bad_footing(scene: Scene, token: Token) -> bool:
    """Whether the figure is unsteady, by its condition or by the rough ground under its feet."""
    on_foot = not token.altitude and not token.vehicle
    return token.has("unsteady") or (on_foot and is_rough_ground(scene, token.hex, token.level))
