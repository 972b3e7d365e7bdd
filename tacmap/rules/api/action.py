"""What a figure sets out to do."""

from typing import Any

from tacmap.geometry.body import ExposureLevel
from tacmap.scene import GmModifier, HexField
from tacmap.schema import Record


class Action(Record, frozen=True):
    """Made by a gesture, a button or a step of a file."""

    actor: int
    kind: str
    options: Any = None
    """A record of the system's `options_type`: shots, location, manoeuvre and so on."""
    weapon: int | None = None
    """An index into the sheet's weapons. None lets the rules pick."""
    targets: tuple[int, ...] = ()
    hexes: tuple[HexField, ...] = ()
    """A step's `at`, `to` or `zones`."""
    cover: int | None = None
    """A piece of cover as the target."""

    exposure: dict[str, ExposureLevel] = {}
    """The GM's overrides, by hit location."""
    off: tuple[str, ...] = ()
    """The keys of modifiers that the GM has switched off."""
    modifiers: tuple[GmModifier, ...] = ()
    range_yd: int | None = None
    """The GM's figure in place of the effective range."""
    force: bool = False
    """Do it anyway."""
    turn_to_face: bool = False
    """In the window a shooter turns to his target. In a file's steps nobody does."""
