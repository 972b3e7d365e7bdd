"""What the players know of a scene."""

from typing import Literal

from tacmap.geometry.mask import Mask
from tacmap.schema import Record

FogMode = Literal["off", "sight", "manual"]


class Knowledge(Record, frozen=True):
    """Each field is a top-level key of the encounter format. `play.knowledge` keeps it up to date."""

    fog: FogMode = "off"
    revealed: Mask = Mask()
    """What the GM has uncovered, for fog by hand."""
    explored: Mask = Mask()
    """What the players have seen, for fog by sight."""
    left_open: tuple[int, ...] = ()
    """The doors that were open when the players last saw them, for fog by sight."""
    met: tuple[int, ...] = ()
    """The figures that the players have seen, in that order, which gives each its letter."""
