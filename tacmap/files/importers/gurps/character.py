"""What GCS and GCA characters share: load, the traits that change the rules, and the finished token."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tacmap.files.importers.gurps.lenient import read_leniently
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.remarks import Remarks
from tacmap.files.pictures.store import Pictures, keep, pixel_size
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.scene import Token
from tacmap.schema import InputError, read
from tacmap.text import t

_LOAD_LIMITS = (1, 2, 3, 6, 10)
_TRAITS = {
    "combat_reflexes": r"combat reflexes|enhanced time sense", "high_pain_threshold": r"high pain threshold",
    "low_pain_threshold": r"low pain threshold", "peripheral_vision": r"peripheral vision",
    "360_vision": r"360\W*(degree )?vision", "dark_vision": r"dark vision",
    "infravision": r"infravision|hyperspectral vision", "sealed": r"sealed", "ambidexterity": r"ambidext",
    "hooves": r"hooves|claws\W+hooves", "paws": r"no fine manipulators",
    "ultravision": r"ultravision|hyperspectral vision", "gunslinger": r"gunslinger",
    "doesnt_breathe": r"does(n.t| not) breathe",
}  # fmt: skip
_LEVELLED = {"night_vision": "night vision", "telescopic": "telescopic vision"}
_TOLERANCES = ("no_brain", "no_vitals", "no_eyes", "no_neck", "no_head")
_BODIES = {"diffuse": "diffuse", "homogenous": "homogene?ous", "unliving": "unliving"}


class ImportedTrait(NamedTuple):
    name: str
    level: int = 0
    details: str = ""
    """Its notes and the names of its modifiers."""


class Skill(NamedTuple):
    name: str
    speciality: str
    level: int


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


def _levels(traits: Iterable[ImportedTrait], opening: str) -> list[int]:
    named = (trait for trait in traits if trait.name.lower().startswith(opening))
    return [trait.level or next(map(int, re.findall(r"\d", trait.name)), 1) for trait in named]


def trait_fields(
    traits: Sequence[ImportedTrait], skills: Iterable[Skill], gender: str = "", from_gear: Sequence[ImportedTrait] = ()
) -> dict[str, Any]:
    """Returns the sheet fields that traits and skills set.

    A character's own levels of a sense add up. Gear takes their place if it is better.
    """
    fields: dict[str, Any] = {}
    for key, opening in _LEVELLED.items():
        if level := max([sum(_levels(traits, opening)), *_levels(from_gear, opening)]):
            fields[key] = min(9, level)
    found = ["female"] if re.fullmatch(r"f|female|woman|女", gender.lower()) else []
    tolerances = ""
    for trait in (*traits, *from_gear):
        name = trait.name.lower()
        found += [key for key, pattern in _TRAITS.items() if re.match(pattern, name)]
        if name.startswith("injury tolerance"):
            tolerances += f" {name} {trait.details.lower()}"
        elif re.match(r"no (brain|vitals|eyes|neck|head)\b|unliving|homogene?ous|diffuse", name):
            tolerances += f" {name}"
    found += [key for key in _TOLERANCES if key.replace("_", " ") in tolerances]
    fields["body"] = next((body for body, pattern in _BODIES.items() if re.search(pattern, tolerances)), "living")
    for skill in skills:
        name, speciality = skill.name.lower(), skill.speciality.lower()
        if name == "fast-draw" and speciality in ("ammo", "arrow"):
            found.append(f"fast_draw_{speciality}")
        if name.startswith("forward observer"):
            fields["forward_observer"] = skill.level
        if re.match("armou?ry", name) and not re.search("armou?r|melee|suit", speciality):
            fields["armoury"] = max(skill.level, fields.get("armoury", 0))
    return {**fields, "traits": list(dict.fromkeys(found))}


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
    name: str, source: str, portrait: str, fields: Mapping[str, Any], remarks: Remarks, listed_dodge: int | None = None
) -> Imported:
    """Builds the import's result, one token, from a character's sheet fields."""
    sheet = read_leniently(fields, Sheet, name, remarks)
    token = read({"name": name, "source": source or name, "portrait": portrait, "sheets": {"gurps": sheet}}, Token)
    extra = 0 if listed_dodge is None else listed_dodge - sheet.basic_dodge
    return remarks.added_to(Imported(tokens=(token,), dodge_extra=extra))
