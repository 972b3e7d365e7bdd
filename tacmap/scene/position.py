"""Where something is: a hex on a level."""

from typing import Annotated, NamedTuple

from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Hex
from tacmap.schema import Field

__all__ = ["GROUND", "LevelName", "Position"]

LevelName = Annotated[str, Field(longest=200)]


class Position(NamedTuple):
    """A place that a figure can stand on or an attack can be aimed at. `Scene.elevation` gives its height."""

    hex: Hex
    level: str = GROUND
