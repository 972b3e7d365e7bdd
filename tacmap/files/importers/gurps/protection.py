"""The traits that change what damage does: kinds of DR, immunities, Vulnerability, Damage Reduction, Regeneration."""

import re
from collections.abc import Iterable
from typing import Any

from tacmap.files.importers.gurps.by_hand import described, tell_by_hand
from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.notation.dr import Dr, parse_rating
from tacmap.rules.gurps.model.notation.sources import sources_in
from tacmap.text import t

_EXCEPTION = r"\b(?:not (?:vs|against)|except|but not|bane)\b\.?([^;)]*)"
_LEFT_OF_DR = r"directional|force field|absorption|reflection|partial"
_RATES = {
    "extreme": r"extreme|10 ?hp", "very_fast": r"very fast|(/|per |a )sec", "fast": r"fast|(/|per |a )min",
    "slow": r"slow|12 hours", "regular": r"regular|hour",
}  # fmt: skip
_USUAL_MULTIPLE = 2


def is_dr(trait: ImportedTrait) -> bool:
    return re.match(r"damage resistance|dr\b", trait.name.lower()) is not None


def limit_of(trait: ImportedTrait) -> str | None:
    """Returns what a DR trait is limited to, in the file's words, or None if it works against everything."""
    words = re.sub(_EXCEPTION, "", trait.words)
    if limited := re.search(r"\blimited\b(?: defenses?)?[\s,:(]*([^;)]*)|\b(?:vs\.?|against) ([^;)]*)", words):
        return re.sub(r",? ?[+-]\d+%| only", "", limited[1] or limited[2] or "").strip() or "?"
    only = re.search(r"([a-z/ -]+) only", words)
    return only[1].strip() if only and sources_in(only[1]) else None


def exception_in(words: str) -> str:
    """Returns what follows `not vs.` or `except`, or an empty string."""
    found = re.search(_EXCEPTION, words.lower())
    return found[1].strip() if found else ""


def only_tough_skin(traits: Iterable[ImportedTrait], dr: Dr) -> bool:
    """Whether Tough Skin is all of a figure's DR. Under armour it is only one more flexible layer."""
    skin = sum(each.level for each in traits if is_dr(each) and "tough skin" in each.words)
    ratings = dr.values() if isinstance(dr, dict) else (dr,)
    return skin > 0 and all(parse_rating(each).first <= skin for each in ratings)


def protection_fields(traits: Iterable[ImportedTrait], left: list[str], remarks: Remarks) -> dict[str, Any]:
    """Returns the sheet fields for these traits, and adds to `left` those that name what play does not know."""
    fields: dict[str, Any] = {}
    for trait in traits:
        name = trait.name.lower()
        applied = True
        if is_dr(trait):
            _add_dr(fields, trait, remarks)
        elif re.match("injury tolerance|damage reduction", name) and "damage reduction" in trait.words:
            applied = _add_reduction(fields, trait)
        elif name.startswith("vulnerab"):
            applied = _add_vulnerability(fields, trait, remarks)
        elif name.startswith("immun") or (name.startswith("resistant") and "immun" in trait.words):
            fields["immunities"] = list(dict.fromkeys((*fields.get("immunities", ()), *sources_in(trait.words))))
            applied = bool(sources_in(trait.words)) or "disease" in trait.words
        elif name.startswith("regenerat"):
            fields["regeneration"] = next((key for key, words in _RATES.items() if re.search(words, trait.words)), None)
            applied = bool(fields["regeneration"]) and not re.search(rf"{_EXCEPTION}|\bonly\b", trait.words)
        elif name.startswith("supernatural durab"):
            fields["banes"] = sources_in(trait.words)
        if not applied:
            left.append(described(trait))
    return fields


def _add_dr(fields: dict[str, Any], trait: ImportedTrait, remarks: Remarks) -> None:
    if hardened := re.search(r"hardened\D{0,3}(\d)?", trait.words):
        fields["hardened"] = max(int(hardened[1] or 1), fields.get("hardened", 0))
    if ablative := re.search(r"(semi.?)?ablative", trait.words):
        key = "semi_ablative" if ablative[1] else "ablative"
        fields[key] = fields.get(key, 0) + trait.level
    parts = (part.strip() for part in trait.details.split(";"))
    tell_by_hand(trait.name, (part[:60] for part in parts if re.match(_LEFT_OF_DR, part.lower())), remarks)


def _add_reduction(fields: dict[str, Any], trait: ImportedTrait) -> bool:
    stated = re.search(r"(?:damage reduction|divisor)\W{0,4}(\d{1,3})(?![\d%])", trait.words)
    limit = limit_of(trait)
    sources = sources_in(limit) if limit else ("all",)
    for source in sources:
        fields.setdefault("damage_reduction", {})[source] = int(stated[1]) if stated else max(2, trait.level)
    return bool(sources) and not exception_in(trait.words)


def _add_vulnerability(fields: dict[str, Any], trait: ImportedTrait, remarks: Remarks) -> bool:
    stated = re.search(r"[x×] ?([2-4])|([2-4]) ?[x×]", trait.words)
    sources = sources_in(re.sub(r"[x×] ?\d", " ", trait.words))
    for source in sources:
        fields.setdefault("vulnerabilities", {})[source] = int(stated[1] or stated[2]) if stated else _USUAL_MULTIPLE
    if sources and not stated:
        remarks.guessed.append(
            t("import.multiple", "{name} gives no multiplier. It was taken as ×2.", name=described(trait))
        )
    return bool(sources)
