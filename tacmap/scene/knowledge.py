"""What the players know of a scene."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from tacmap.geometry.mask import Mask
from tacmap.scene.annotations import MOST_MARKS
from tacmap.scene.cover import Cover
from tacmap.scene.map import Stairs
from tacmap.scene.memory import MOST_REMEMBERED, FormerCover, FormerGround, Hole
from tacmap.scene.position import GROUND
from tacmap.scene.textures import Patch
from tacmap.schema import Field, Record, replace

FogMode = Literal["off", "sight", "manual"]
_MEMORY = "former_cover", "former_ground", "changed_stairs", "changed_holes", "unseen_patches"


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
    former_cover: Annotated[tuple[FormerCover, ...], Field(longest=MOST_REMEMBERED)] = ()
    """What they remember of the cover that has changed out of their sight."""
    former_ground: FormerGround = FormerGround()
    changed_stairs: tuple[Stairs, ...] = ()
    changed_holes: Annotated[tuple[Hole, ...], Field(longest=MOST_REMEMBERED)] = ()
    """Both hold what was added or removed out of their sight."""
    unseen_patches: Annotated[tuple[Patch, ...], Field(longest=MOST_MARKS)] = ()
    """The textures that were painted out of their sight."""

    @property
    def memory(self) -> dict[str, Any]:
        """The fields that say where their memory differs from the map."""
        return {name: getattr(self, name) for name in _MEMORY}

    @property
    def is_out_of_date(self) -> bool:
        return any(self.memory.values())

    def with_former_cover(self, change: Callable[[Cover], Cover | None]) -> "Knowledge":
        """Changes each remembered piece of cover, or with None forgets it."""
        former = (FormerCover(each.id, tuple(filter(None, map(change, each.parts)))) for each in self.former_cover)
        return replace(self, former_cover=tuple(former))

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
