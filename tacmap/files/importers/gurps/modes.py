"""One ranged mode as a file or a table gives it, before any of it is understood."""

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
    accessories: tuple[ImportedTrait, ...] = ()
    """The sights and silencer fitted to it."""
    innate: bool = False
    tl: str = ""
    rated_st: int | None = None
    resist: int | None = None
    """The modifier to the HT roll against an affliction, for when its damage text does not give one."""
    quantity: int | None = None
    left_out: Text | None = None
    """Why its owner cannot use it."""

    @property
    def name(self) -> str:
        return (f"{self.item} ({self.usage})" if self.usage else self.item)[:280]
