"""Figures and places on levels."""

from tacmap.scene import Position, Scene, Token


def figures_at(scene: Scene, position: Position) -> list[Token]:
    return [each for each in scene.tokens_at(position.hex) if each.level == position.level]


def beneath(scene: Scene, token: Token) -> Position:
    """Where a figure stands, or the roof, floor or ground that it is flying over."""
    if not token.altitude:
        return token.position
    return Position(token.hex, scene.terrain.level_under(token.hex, scene.height_of(token)))
