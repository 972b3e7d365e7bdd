"""The frozen scene: tokens, cover and ground. Edits are pure functions. A token's sheets are opaque here."""

from tacmap.scene.cover import Cover
from tacmap.scene.scene import Effect, Picture, Scene, Switches
from tacmap.scene.token import Coordinate, GmModifier, HexField, Side, Token

__all__ = ["Coordinate", "Cover", "Effect", "GmModifier", "HexField", "Picture", "Scene", "Side", "Switches", "Token"]
