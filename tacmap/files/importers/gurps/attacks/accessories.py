"""Sights, silencers and goggles, which files list as plain gear with their effect in a note."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.notation.statistics import parse_accuracy
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.schema import replace
from tacmap.text import t

_LASER = r"laser sight|targeting laser|aiming laser|激光瞄准"
_SCOPE = r"\bscope\b|(?:telescopic|night|imaging) sight|瞄准镜"
_SILENCER = r"silencer|suppressor|消音器"
_SENSES = r"night vision \d|infravision|hyperspectral vision|telescopic vision \d"
_THERMAL = ("infravision", "hyperspectral vision")
_USUAL_SILENCER = -4
_SIGHTED = ("firearm", "revolver", "beam", "crossbow")


def _fields(accessory: ImportedTrait) -> dict[str, Any]:
    name, words = accessory.name.lower(), f"{accessory.name}; {accessory.details}".lower()
    if re.search(_LASER, name):
        return {"laser": "infrared" if re.search(r"\bir\b|infra-?red", name) else "visible"}
    if re.search(_SILENCER, name):
        hearing = re.search(r"(-1?\d) (?:to )?hearing", words)
        return {"silencer": int(hearing[1]) if hearing else _USUAL_SILENCER}
    if not re.search(_SCOPE, name):
        return {}
    stated, power = re.search(r"\+(\d) (?:to )?acc", words), re.search(r"([1-9]\d?)\s?[x×]", name)
    bonus = int(stated[1]) if stated else int(math.log2(int(power[1]))) if power else 0
    night = re.search(r"night vision (\d)", words)
    return {"scope": bonus, "fixed_scope": "fixed" in words, "night_scope": int(night[1]) if night else 0}


def is_accessory(name: str) -> bool:
    return bool(re.search(f"{_LASER}|{_SCOPE}|{_SILENCER}", name.lower()))


def built_in(notes: str) -> list[ImportedTrait]:
    """What a weapon's own notes say that it has."""
    found = re.findall(rf"(?:integral|built-in|includes|with|has)(?: an?)? ((?:\w+ )?(?:{_LASER}))", notes.lower())
    return [ImportedTrait(each) for each in found]


def fitted(weapon: Weapon, accessories: Iterable[ImportedTrait]) -> Weapon:
    """Returns the weapon with these accessories on it. An Acc such as `5+2` already counts a scope."""
    for fields in map(_fields, accessories if weapon.kind in _SIGHTED else ()):
        if not ("scope" in fields and parse_accuracy(weapon.acc).scope):
            weapon = replace(weapon, **fields)
    return weapon


def with_loose(weapons: Sequence[Weapon], accessories: Iterable[ImportedTrait], remarks: Remarks) -> tuple[Weapon, ...]:
    """Fits accessories that the file puts on no weapon to the only gun, if there is just one."""
    guns = {weapon.name.partition(" (")[0] for weapon in weapons if weapon.kind in _SIGHTED}
    for accessory in accessories:
        if len(guns) == 1 and any(_fields(accessory).values()):
            weapons = [fitted(weapon, [accessory]) for weapon in weapons]
            remarks.guessed.append(
                t("import.fitted", "{name} was fitted to {weapon}.", name=accessory.name, weapon=min(guns))
            )
        elif guns:
            remarks.skipped.append(
                t("import.unfitted", "{name} is on no weapon. Set it in the weapon's details.", name=accessory.name)
            )
    return tuple(weapons)


def goggles_among(senses: Sequence[ImportedTrait]) -> tuple[dict[str, Any], list[ImportedTrait]]:
    """Returns the token's fields for the senses from gear that go on and off, and the senses that are left."""
    names = [each.name.lower() for each in senses]
    levels = [int(name[-1]) for name in names if name.startswith("night vision")]
    goggles = {"goggles": max(levels, default=0), "thermal": any(name.startswith(_THERMAL) for name in names)}
    return goggles, [each for each in senses if not each.name.lower().startswith(("night vision", *_THERMAL))]


def senses_from(gear: Iterable[ImportedTrait], remarks: Remarks) -> list[ImportedTrait]:
    """Returns the senses that gear such as goggles grants, as traits."""
    senses: list[ImportedTrait] = []
    for item in (each for each in gear if not is_accessory(each.name)):
        opening = "" if re.search("goggles|visor", item.name.lower()) else r"\b(?:gives?|grants?|provides?)\b"
        given = re.search(rf"{opening}[^.;]*", item.details, re.IGNORECASE)
        if given and (found := tuple(re.findall(_SENSES, given[0], re.IGNORECASE))):
            senses += map(ImportedTrait, found)
            remarks.guessed.append(
                t("import.senses", "{name} is taken as in use, giving {senses}.", name=item.name, senses=found)
            )
    return senses
