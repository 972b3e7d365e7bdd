"""A stat block's DR, such as `12/5* (torso only)` or `4 (torso, arms), 2 elsewhere`, and its DR traits."""

import re
from collections.abc import Sequence
from typing import Any

from tacmap.files.importers.gurps.by_hand import tell_by_hand
from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.gurps.protection import exception_in, is_dr, limit_of
from tacmap.files.importers.remarks import Remarks
from tacmap.files.importers.text.wrapping import outside_brackets, unbroken
from tacmap.rules.gurps.model.notation.dr import parse_rating
from tacmap.rules.gurps.model.notation.sources import sources_in
from tacmap.text import t

_RATING = r"\d{1,9}(?:\s?/\s?\d{1,9})?\*?"
_PLACES = {
    "skull": ("skull",), "head": ("head",), "face": ("face",), "eyes?": ("eye",), "neck": ("neck",),
    "torso|chest": ("torso",), "body": ("torso", "groin", "neck"), "vitals": ("vitals",), "groin": ("groin",),
    "limbs": ("arms", "legs"), "arms?": ("arms",), "hands?": ("hands",), "legs?": ("legs",), "foot|feet": ("feet",),
}  # fmt: skip
_PLACE = rf"\b(?:{'|'.join(_PLACES)})\b"
_KNOWN_NOTES = rf"{_PLACE}|\b(?:on|the|only|and|all|over|elsewhere|flexible|tough skin|hardened|semi|ablative)\b|[\W\d]"


def dr_fields(text: str, traits: Sequence[ImportedTrait], remarks: Remarks) -> dict[str, Any]:
    """Returns `dr` and `dr_against`. With no DR among the scores, the DR traits give it."""
    dr: dict[str, int | str] = {}
    against: dict[str, dict[str, int]] = {}
    own = [each for each in traits if is_dr(each) and each.level]
    general = [each for each in own if limit_of(each) is None]
    if not text and general:
        flexible = all(re.search("tough skin|flexible", each.words) for each in general)
        text = f"{sum(each.level for each in general)}{'*' if flexible else ''}"
    for rating, words in _ratings(text.lower()):
        rating += "*" if re.search("flexible|tough skin", words) and "*" not in rating else ""
        places = _places(re.sub(r"(?:not|except)\b.*", "", words)) or ["all"]
        if places == ["all"] and "all" in dr:
            tell_by_hand("DR", [f"“{rating} {words}".strip() + "”"], remarks)
            continue
        dr |= dict.fromkeys(places, int(rating) if rating.isdigit() else rating)
        dr |= dict.fromkeys(_places("".join(re.findall(r"(?:not|except)\b.*", words))), 0)
        _add_exceptions(against, places, parse_rating(rating).first, words, remarks)
    for trait in own:
        if (limit := limit_of(trait)) is not None:
            _add(against, limit, ["all"], trait.level, remarks)
    return {"dr": dr["all"] if list(dr) == ["all"] else dr or 0, "dr_against": against}


def _places(words: str) -> list[str]:
    return [key for pattern, keys in _PLACES.items() if re.search(rf"\b(?:{pattern})\b", words) for key in keys]


def _ratings(text: str) -> list[tuple[str, str]]:
    """Pairs each rating with the words that go with it. Those may come before it, after it or in brackets."""
    text = re.sub(r"\[[^\[\]]*\]", "", text)
    # A bracket that gives other places their own ratings is a further part of the list.
    text = re.sub(rf"\(({_RATING}\s(?:on\s)?(?:the\s)?{_PLACE}[^()]*)\)", r", \1", text)
    text = re.sub(rf"\(({_PLACE}:?\s{_RATING}[^()]*)\)", r", \1", text)
    found = list(re.finditer(rf"{_RATING}(?!\s?(?:vs|against))", outside_brackets(text)))
    ends = [*(each.start() for each in found[1:]), len(text)]
    ratings, leading = [], text[: found[0].start()] if found else ""
    for rating, end in zip(found, ends, strict=False):
        words = text[rating.end() : end]
        next_leads = re.search(rf"[,;]\s?(?:{_PLACE}(?:\sand\s|/)?)+:?\s$", words) if end < len(text) else None
        ratings.append(
            (rating[0].replace(" ", ""), unbroken(leading + words[: next_leads.start() if next_leads else None]))
        )
        leading = next_leads[0] if next_leads else ""
    return ratings


def _add_exceptions(
    against: dict[str, dict[str, int]], places: list[str], dr: int, words: str, remarks: Remarks
) -> None:
    """Reads `1 vs. crushing` and `not vs. silver`, and reports words that mean nothing here."""
    other = re.search(r"(\+)?(\d{1,9})\*?\s(?:vs\.?|against)\s([^;)]*)", words)
    if other:
        _add(against, other[3], places, int(other[2]) - (0 if other[1] else dr), remarks)
    elif (exception := exception_in(words)) and not _places(exception):
        _add(against, exception, places, -dr, remarks)
    elif re.sub(_KNOWN_NOTES, "", words.replace("except", "")):
        remarks.skipped.append(t("import.dr_note", "The note “{words}” on the DR was not applied.", words=words[:80]))


def _add(against: dict[str, dict[str, int]], words: str, places: list[str], added: int, remarks: Remarks) -> None:
    for source in sources_in(words):
        by_place = against.setdefault(source, {})
        by_place |= {place: by_place.get(place, 0) + added for place in places}
    if not sources_in(words):
        remarks.dr_left_out(words)
