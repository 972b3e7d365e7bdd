"""GURPS figures from stat blocks."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace as with_changes
from typing import Any

from tacmap.files.importers.gurps.attacks.melee import melee_of, parry_score
from tacmap.files.importers.gurps.attacks.modes import ImportedMode
from tacmap.files.importers.gurps.attacks.riders import with_follow_ups
from tacmap.files.importers.gurps.attacks.weapons import weapons_of
from tacmap.files.importers.gurps.character import ImportedTrait, character, reflexes_in
from tacmap.files.importers.gurps.leftovers import leftovers
from tacmap.files.importers.gurps.skills import trained_skill
from tacmap.files.importers.gurps.traits import trait_fields
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.remarks import Remarks
from tacmap.files.importers.text.block_dr import dr_fields
from tacmap.files.importers.text.blocks import Block, dr_in
from tacmap.files.importers.text.lists import skills_in, traits_in
from tacmap.files.importers.text.statlines import attack_modes
from tacmap.files.importers.text.wrapping import unbroken
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.scene import Token
from tacmap.schema import InputError, replace
from tacmap.text import t

_ATTRIBUTES = ("st", "dx", "iq", "ht")
_WHOLE = (*_ATTRIBUTES, "hp", "fp", "will", "per", "move", "sm", "dodge", "parry", "block")
_SHIELD_DB = {"light": 1, "small": 1, "medium": 2, "large": 3}
_LONGEST_NOTES = 5000
_UNTRAINED = -4


def read_figures(blocks: Sequence[Block], file_name: str) -> Imported:
    """Makes a figure of each block. A figure has no `source`, so pasting it again adds another."""
    remarks = Remarks()
    return remarks.added_to(Imported(tokens=tuple(_figure(block, file_name, remarks) for block in blocks)))


def _figure(block: Block, file_name: str, remarks: Remarks) -> Token:
    name = (block.name or file_name or "Figure")[:200]
    if not (block.name and block.name_is_sure):
        remarks.guessed.append(t("import.block_name", "The stat block's name was taken as “{name}”.", name=name))
    if garbled := re.search(r"\b(ST|DX|IQ|HT|HP|DR|Dodge|Speed|Move):\s?\S*", " ".join(block.unread)):
        raise InputError(t("import.block_score", "“{text}” is not a score that can be read", text=garbled[0]), name)
    skills, unread = [], list(block.unread)
    for text in block.lists.get("skills", ()):
        found, left = skills_in(text)
        skills += found
        unread += left
    traits = [trait for text in block.lists.get("traits", ()) for trait in traits_in(text)]
    dr = block.scores.get("dr", "")
    if not dr and (dr := dr_in(" ".join(block.lists.get("gear", ())))):
        remarks.guessed.append(t("import.dr_gear", "{name}: the DR “{dr}” was taken from the gear.", name=name, dr=dr))
    # Hardened and the like may be noted beside the DR, and not among the traits.
    noted = [ImportedTrait("DR", int(_number(dr) or 0), dr.partition("(")[2])] if "(" in dr else []
    listed = any(re.search("ablative", each.words) for each in traits)
    fields = _scores(block, remarks) | dr_fields(dr, traits, remarks)
    fields |= trait_fields([*traits, *([] if listed else noted)], skills, fields["dr"], remarks)
    items = [[_rated(mode, fields, block, remarks) for mode in modes] for modes in attack_modes(block.attacks, remarks)]
    items = with_follow_ups(items, traits, remarks)
    fields["weapons"] = weapons_of(items, remarks)
    melee = melee_of(items, remarks, in_parry=reflexes_in(fields), held_first=True)
    fields["melee"] = _parrying(melee, items, fields, "parry" in block.scores)
    if not items:
        remarks.guessed.append(
            t("import.no_attacks", "{name} lists no attacks. Give it a weapon from the library.", name=name)
        )
    for text in unread:
        remarks.skipped.append(t("import.block_unread", "{name}: “{text}” was not read.", name=name, text=text[:200]))
    notes = [unbroken(text) for key in ("gear", "notes", "other") for text in block.lists.get(key, ())]
    notes.append(leftovers(traits, remarks))
    (token,) = character(name, "", "", fields, remarks).tokens
    return replace(token, source="", notes="\n".join(filter(None, notes))[:_LONGEST_NOTES])


def _number(score: str) -> float | None:
    found = re.match(r"[+-]?\d+(\.\d+)?", re.sub(r",(?=\d{3})| ", "", score).replace(",", "."))
    return float(found[0]) if found else None


def _scores(block: Block, remarks: Remarks) -> dict[str, Any]:
    scores = dict.fromkeys(("parry", "block"), block.scores.get("parry_block", "")) | block.scores
    fields: dict[str, Any] = {key: math.floor(n) for key in _WHOLE if (n := _number(scores.get(key, ""))) is not None}
    for key in (key for key in _ATTRIBUTES if key not in fields):
        remarks.guessed.append(
            t("import.no_attribute", "The file has no {name}. It was taken as 10.", name=key.upper())
        )
    beside = " ".join(
        (scores.get("block", ""), *(text for key in ("gear", "notes") for text in block.lists.get(key, ())))
    )
    db = re.search(r"\bDB\s?\+?(\d)", beside)
    size = re.search(rf"({'|'.join(_SHIELD_DB)})\sshield", beside.lower())
    shield = _number(scores.get("db", "")) or (int(db[1]) if db else _SHIELD_DB[size[1]] if size else 0)
    if shield:
        remarks.guessed.append(
            t(
                "import.block_shield",
                "The shield's DB {n} was taken as not counted in Dodge, Parry and Block.",
                n=int(shield),
            )
        )
    return fields | {"speed": _number(scores.get("speed", "")), "shield": int(shield)}


def _rated(mode: ImportedMode, fields: dict[str, Any], block: Block, remarks: Remarks) -> ImportedMode:
    """Gives a mode the block's TL, and the listed skill for it if it has no level of its own."""
    mode = with_changes(mode, tl=mode.tl or block.scores.get("tl", ""), st_in_skill=mode.skill is not None)
    if mode.skill is not None:
        return mode
    kind = MeleeWeapon(name=mode.name) if mode.melee else Weapon(name=mode.name)
    if (skill := trained_skill(kind, fields["skills"])) is None:
        skill = fields.get("dx", 10) + (0 if mode.melee or mode.innate else _UNTRAINED)
        remarks.guessed.append(
            t("import.no_skill", "{name} has no skill on the sheet. It was set to {n}.", name=mode.name, n=skill)
        )
    return with_changes(mode, skill=skill)


def _parrying(
    melee: tuple[MeleeWeapon, ...], items: list[list[ImportedMode]], fields: dict[str, Any], stated: bool
) -> tuple[MeleeWeapon, ...]:
    """Makes the best of the modes parry at the block's own Parry. With `Parry: N/A`, none can."""
    if "parry" not in fields:
        return tuple(replace(each, parry="No") for each in melee) if stated else melee
    scores = [score for score in map(parry_score, melee) if score is not None]
    if not scores or any(mode.parry_score for modes in items for mode in modes):
        return melee
    bonus = max(-99, min(99, fields["parry"] - reflexes_in(fields) - max(scores)))
    return tuple(each if parry_score(each) is None else replace(each, parry_bonus=bonus) for each in melee)
