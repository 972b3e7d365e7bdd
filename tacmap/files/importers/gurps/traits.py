"""Traits, by their English names, as the fields of a sheet. One that cannot be applied as written is reported."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from tacmap.files.importers.gurps.by_hand import described, is_by_hand, tell_by_hand, tell_of_traits
from tacmap.files.importers.gurps.character import ImportedTrait, Skill
from tacmap.files.importers.gurps.protection import only_tough_skin, protection_fields
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.notation.dr import Dr

_FLAGS = {
    "combat_reflexes": r"combat reflexes|enhanced time sense", "high_pain_threshold": r"high pain threshold",
    "low_pain_threshold": r"low pain threshold", "peripheral_vision": r"peripheral vision",
    "360_vision": r"360\W*(degree )?vision", "dark_vision": r"dark vision",
    "infravision": r"infravision|hyperspectral vision", "sealed": r"sealed", "ambidexterity": r"ambidext",
    "hooves": r"hooves|claws\W+hooves", "paws": r"no fine manipulators|quadruped",
    "ultravision": r"ultravision|hyperspectral vision", "gunslinger": r"gunslinger",
    "doesnt_breathe": r"does(n.?t| not) breathe", "fit": r"fit$", "very_fit": r"very fit", "unfit": r"unfit",
    "very_unfit": r"very unfit", "flight": r"flight", "supernatural_durability": r"supernatural durab",
    "unfazeable": r"unfazeable", "weapon_master": r"weapon master", "trained_by_a_master": r"trained by a master",
    "clinging": r"clinging", "electrical": r"electrical$", "healing": r"healing($| ?\()|heal self",
}  # fmt: skip
_SENSES = {"night_vision": "night vision", "telescopic": "telescopic vision"}
_LEVELS = (
    ("hard_to_kill", "hard to kill", 1),
    ("hard_to_kill", "easy to kill", -1),
    ("hard_to_subdue", "hard to subdue", 1),
    ("unkillable", "unkillable", 1),
    ("striking_st", "striking st", 1),
    ("lifting_st", "lifting st", 1),
    ("extra_attacks", "extra attack", 1),
    ("nictitating", "nictitating", 1),
    ("magic_resistance", "magic resistance", 1),
    ("fearlessness", "fearlessness", 1),
    ("fearlessness", "fearfulness", -1),
)
"""A sheet's field, the trait that changes it, and by how much for each level."""
_OTHERS = (
    r"damage re(sistance|duction)|dr\b|injury tolerance|vulnerab|immun|resistant|regenerat|bad grip|enhanced move"
    r"|no (brain|vitals|eyes|neck|head|blood)\b|unliving|homogene?ous|diffuse|fragile"
)
"""The traits that are read by a rule of their own."""
_SHORT = 40
_TOLERANCES = ("no_brain", "no_vitals", "no_eyes", "no_neck", "no_head", "no_blood")
_BODIES = {"diffuse": "diffuse", "homogenous": "homogene?ous", "unliving": "unliving"}
_FRAILTIES = ("brittle", "combustible", "explosive", "flammable", "unnatural")


def trait_fields(
    traits: Sequence[ImportedTrait],
    skills: Iterable[Skill],
    dr: Dr,
    remarks: Remarks,
    gender: str = "",
    from_gear: Sequence[ImportedTrait] = (),
) -> dict[str, Any]:
    """Returns the sheet fields that traits and skills set, and reports the traits that are left to the GM.

    A character's own levels of a sense add up. Gear takes their place if it is better.
    """
    left: list[str] = []
    fields = _skill_fields(skills) | protection_fields(traits, left, remarks)
    for key, opening in _SENSES.items():
        if level := max([sum(_levels(traits, opening)), *_levels(from_gear, opening)]):
            fields[key] = min(9, level)
    for key, opening, each_level in _LEVELS:
        partly = [each for each in traits if key == "striking_st" and re.search(r"(?i)\bonly\b", each.words)]
        left += [described(each) for each in partly if each.name.lower().startswith(opening)]
        if level := sum(_levels((each for each in traits if each not in partly), opening)):
            fields[key] = fields.get(key, 0) + level * each_level
    if grip := sum(_levels(traits, "bad grip")):
        fields["bad_grip"] = min(3, grip)
    for trait in traits:
        if trait.name.lower().startswith("enhanced move") and not re.search("water|space", trait.name.lower()):
            half = re.search(r"\d*\.5", trait.name)
            levels = float(half[0]) if half else _levels([trait], "")[0]
            fields["enhanced_flight" if re.search(r"\bair\b", trait.words) else "enhanced_move"] = min(20, levels)
        elif re.match(_FLAGS["healing"], trait.name.lower()):
            limits = re.findall(r"(?i)[^;.]*(?:race only|per day|capped|disease only)[^;.]*", trait.details)
            tell_by_hand(trait.name, [each.strip() for each in limits if len(each) < _SHORT], remarks)
    flags = ["female"] if re.fullmatch(r"f|female|woman|女", gender.lower()) else []
    flags += ["tough_skin"] if only_tough_skin(traits, dr) else []
    tolerances = frailties = ""
    for trait in (*traits, *from_gear):
        name = trait.name.lower()
        flags += [key for key, pattern in _FLAGS.items() if re.match(pattern, name)]
        flags += ["multi_strike"] if name.startswith("extra attack") and re.search("multi.?strike", trait.words) else []
        if name.startswith("injury tolerance"):
            tolerances += f" {trait.words}"
        elif re.match(r"no (brain|vitals|eyes|neck|head|blood)\b|unliving|homogene?ous|diffuse", name):
            tolerances += f" {name}"
        elif name.startswith("fragile") or name in _FRAILTIES:
            frailties += f" {trait.words}"
            if not any(each in trait.words for each in _FRAILTIES):
                left.append(described(trait))
    flags += [key for key in _TOLERANCES if key.replace("_", " ") in tolerances]
    flags += [f"fragile_{each}" for each in _FRAILTIES if each in frailties]
    fields["body"] = next((body for body, pattern in _BODIES.items() if re.search(pattern, tolerances)), "living")
    tell_of_traits(traits, left, remarks)
    return {**fields, "traits": list(dict.fromkeys((*flags, *fields["traits"])))}


def is_read(trait: ImportedTrait) -> bool:
    """Whether `trait_fields` applies a trait, or reports that it cannot."""
    known = (*_FLAGS.values(), *_SENSES.values(), *(opening for _, opening, _ in _LEVELS), *_FRAILTIES, _OTHERS)
    return any(re.match(pattern, trait.name.lower()) for pattern in known) or is_by_hand(trait)


def _levels(traits: Iterable[ImportedTrait], opening: str) -> list[int]:
    named = (trait for trait in traits if trait.name.lower().startswith(opening))
    return [trait.level or next(map(int, re.findall(r"\d{1,4}", trait.name)), 1) for trait in named]


def _skill_fields(skills: Iterable[Skill]) -> dict[str, Any]:
    fields: dict[str, Any] = {"skills": {}, "traits": []}
    for skill in skills:
        if skill.level > fields["skills"].get(skill.title, 0):
            fields["skills"][skill.title] = min(skill.level, 1000)
        name, speciality = skill.name.lower(), skill.speciality.lower()
        if name == "fast-draw" and speciality in ("ammo", "arrow"):
            fields["traits"].append(f"fast_draw_{speciality}")
        if name.startswith("forward observer"):
            fields["forward_observer"] = skill.level
        if re.match("armou?ry", name) and not re.search("armou?r|melee|suit", speciality):
            fields["armoury"] = max(skill.level, fields.get("armoury", 0))
    return fields
