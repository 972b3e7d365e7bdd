"""What the players know of a scene."""

from typing import Literal

from tacmap.geometry.mask import Mask
from tacmap.scene.position import GROUND
from tacmap.schema import Record, replace

FogMode = Literal["off", "sight", "manual"]


class FloorKnowledge(Record, frozen=True):
    """The fog of one level."""

    level: str
    revealed: Mask = Mask()
    explored: Mask = Mask()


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
    upstairs: tuple[FloorKnowledge, ...] = ()
    """`revealed` and `explored` for the levels above the ground."""
    spotted: tuple[int, ...] = ()
    """The figures that a roll has spotted, and that have stayed in sight since."""

    def on(self, level: str) -> FloorKnowledge:
        if level == GROUND:
            return FloorKnowledge(level, self.revealed, self.explored)
        return next((each for each in self.upstairs if each.level == level), FloorKnowledge(level))

    def with_level(self, level: str, **masks: Mask) -> "Knowledge":
        """Replaces one level's `revealed` or `explored`."""
        if level == GROUND:
            return replace(self, **masks)
        floors = [*(each for each in self.upstairs if each.level != level), replace(self.on(level), **masks)]
        kept = (each for each in floors if each.revealed or each.explored)
        return replace(self, upstairs=tuple(sorted(kept, key=lambda each: each.level)))
