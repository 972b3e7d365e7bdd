"""The frozen scene: tokens, cover and ground. Edits are pure functions. A token's sheets are opaque here."""

from tacmap.scene.cover import Cover
from tacmap.scene.knowledge import Knowledge
from tacmap.scene.map import Map, Picture
from tacmap.scene.position import GROUND, Position
from tacmap.scene.scene import Effect, Scene, Switches
from tacmap.scene.token import Coordinate, GmModifier, HexField, Side, Token

__all__ = [
    "GROUND",
    "Coordinate",
    "Cover",
    "Effect",
    "GmModifier",
    "HexField",
    "Knowledge",
    "Map",
    "Picture",
    "Position",
    "Scene",
    "Side",
    "Switches",
    "Token",
]
