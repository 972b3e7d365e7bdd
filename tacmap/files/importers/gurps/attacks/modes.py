"""One ranged or melee mode as a file or a table gives it, before any of it is understood."""

import re
from dataclasses import dataclass, field

from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.text import Text

STATISTICS = ("acc", "range", "rof", "shots", "st", "bulk", "rcl")


@dataclass(frozen=True)
class ImportedMode:
    item: str
    usage: str = ""
    damage: str = ""
    statistics: dict[str, str] = field(default_factory=dict)
    """By the weapon's field names."""
    skill: int | None = None
    st_in_skill: bool = False
    skill_name: str = ""
    """The skill that it is meant for, such as `Guns (Pistol)`."""
    notes: str = ""
    modifiers: tuple[tuple[str, int], ...] = ()
    """The name and level of each enhancement, limitation or grade of quality."""
    inert_modifiers: tuple[str, ...] = ()
    """The names of those that the file has not worked into its numbers."""
    accessories: tuple[ImportedTrait, ...] = ()
    """The sights and silencer fitted to it."""
    innate: bool = False
    tl: str = ""
    rated_st: int | None = None
    resist: int | None = None
    """The modifier to the HT roll against an affliction, for when its damage text does not give one."""
    binding: int | None = None
    """The level of a Binding."""
    quantity: int | None = None
    left_out: Text | None = None
    """Why its owner cannot use it."""
    spell: str = ""
    """A spell's class, such as `Missile`."""
    spell_level: int | None = None
    melee: bool = False
    """Whether it is a melee mode. Its statistics are then `reach`, `parry`, `block` and `st`."""
    default_skills: tuple[str, ...] = ()
    weight_lb: float | None = None
    motion: str = ""
    """`sw` or `thr`, if the file says which of them plain dice came from."""
    parry_score: int | None = None
    """The finished Parry, if the file gives it."""
    enhancements: str = ""
    follow_up: str = ""
    """The damage of another trait that follows this mode up."""

    @property
    def is_flask(self) -> bool:
        """Whether it is a container that would break on impact if thrown."""
        named = re.search(
            r"\b(flask|vial|phial|bottle|potion|elixir|holy water|acid|alchemist's fire)\b", self.item.lower()
        )
        return named is not None and not re.search(r"fuse\D{0,12}\d", self.notes.lower())

    @property
    def name(self) -> str:
        return (f"{self.item} ({self.usage})" if self.usage else self.item)[:280]
