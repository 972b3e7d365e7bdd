"""What all imported characters share: traits and skills as listed, load, and the finished token."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from tacmap.files.importers.gurps.lenient import read_leniently
from tacmap.files.importers.gurps.size import rings_for
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.remarks import Remarks
from tacmap.files.pictures.store import Pictures, keep, pixel_size
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.scene import Token
from tacmap.schema import InputError, read, replace
from tacmap.text import t

_LOAD_LIMITS = (1, 2, 3, 6, 10)


class ImportedTrait(NamedTuple):
    name: str
    level: int = 0
    details: str = ""
    """Its notes and the names of its modifiers."""

    @property
    def words(self) -> str:
        """All that is said of it, in lower case."""
        return f"{self.name}; {self.details}".lower()


class Skill(NamedTuple):
    name: str
    speciality: str
    level: int

    @property
    def title(self) -> str:
        """Its name on a sheet, such as `Guns (Rifle)`."""
        return f"{self.name} ({self.speciality})" if self.speciality else self.name


def load_level(carried_lb: float, basic_lift_lb: float, remarks: Remarks) -> int:
    """Returns the encumbrance level, from 0 (no load) to 4."""
    level = sum(carried_lb > limit * basic_lift_lb + 1e-6 for limit in _LOAD_LIMITS)
    if level == len(_LOAD_LIMITS):
        remarks.guessed.append(
            t("import.overloaded", "The load is more than can be carried; it counts as extra-heavy.")
        )
    return min(level, len(_LOAD_LIMITS) - 1)


def under_load(dodge: float, move: float, level: int) -> tuple[int, int]:
    """Returns Dodge and Move at this encumbrance level."""
    return max(1, math.floor(dodge) - level), max(min(1, math.floor(move)), math.floor(move) * (5 - level) // 5)


def reflexes_in(fields: Mapping[str, Any]) -> int:
    """Returns the bonus to defences for Combat Reflexes among a sheet's fields: 1 or 0."""
    return int("combat_reflexes" in fields["traits"])


def portrait_of(data: bytes, pictures: Pictures, remarks: Remarks) -> str:
    try:
        pixel_size(data)
    except InputError as error:
        remarks.skipped.append(t("import.portrait", "The portrait was left out: {why}.", why=error.text))
        return ""
    return keep(pictures, data)


def name_or_file(name: str, file_name: str, remarks: Remarks) -> str:
    if not name:
        remarks.guessed.append(t("import.file_name", "The character has no name, so it is called after its file."))
    return re.sub(r"\s*[\x00-\x1f]\s*", " ", name or file_name).strip()[:200]


def character(
    name: str,
    source: str,
    portrait: str,
    fields: Mapping[str, Any],
    remarks: Remarks,
    listed_dodge: int | None = None,
    notes: str = "",
) -> Imported:
    """Builds the import's result, one token, from a character's sheet fields."""
    sheet = read_leniently(fields, Sheet, name, remarks)
    token = read({"name": name, "source": source or name, "portrait": portrait, "sheets": {"gurps": sheet}}, Token)
    token = replace(token, radius=rings_for(sheet), notes=notes)
    extra = 0 if listed_dodge is None else listed_dodge - sheet.basic_dodge
    return remarks.added_to(Imported(tokens=(token,), dodge_extra=extra))
