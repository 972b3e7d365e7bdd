"""Splits pasted text into stat blocks, and each into its name, scores, attacks and lists."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from tacmap.files.importers.text.attacks import Attack, listed_attacks, split_attacks
from tacmap.files.importers.text.wrapping import outside_brackets, unbroken

_LABELS = {
    "st": "ST|Strength", "dx": "DX|Dexterity", "iq": "IQ|Intelligence", "ht": "HT|Health", "hp": r"HP|Hit\sPoints",
    "fp": r"FP|Fatigue(?:\sPoints)?", "will": "Will", "per": "Per|Perception", "speed": r"(?:Basic\s)?Speed",
    "move": r"(?:Basic\s|Ground\s)?Move", "sm": r"SM|Size(?:\sModifier)?", "dodge": "Dodge",
    "parry_block": r"Parry\s?/\s?Block", "parry": "Parry", "block": "Block", "db": "DB", "tl": "TL",
    "unused": r"BL|Basic\sLift|Weight|Height|Age|Water\sMove|Fright\sCheck",
}  # fmt: skip
_ASIDES = r"(?:\s?(?:\([^()]*\)(?!\s?:)|\[[^\[\]]*\]))*"
_NUMBER = r"[+-]?\s?\d{1,7}(?:[.,]\d{1,2}(?!\d)|,\d{3})?(?![\dd])"
_NONE = r"n/?a\b|no(?:ne)?\b|-(?!\s?\d)"
_UNITS = r"(?:[uf*†]\b|[*†]|(?:-\d+)?\slbs?\b|\s(?-i:ground|air|water)\b)?"
_PLACES = r"(?:skull|head|face|eyes?|neck|torso|body|vitals|groin|limbs|arms?|hands?|legs?|feet|foot)\b"
_DR_WORDS = r"on|the|only|and|all|over|elsewhere|flexible|vs\.?|against|crushing|cutting|piercing|impaling|burning|fire"
_DR = (
    rf"(?=\d|{_PLACES})(?:[\s,;]{{0,2}}(?:\d+(?![\dd'])(?:\s?/\s?\d+)?\*?|\([^()]*\)(?!\s?:)|\[[^\[\]]*\]"
    rf"|{_PLACES}(?=:?\s\d)|(?-i:(?:{_PLACES}|{_DR_WORDS})(?![a-z]))|/))+"
)
_SCORE = re.compile(
    r"(?<![\w/])(?<!Arm\s)(?<!Lifting\s)(?<!Striking\s)(?<!Air\s)(?:"
    + "|".join(
        rf"(?:{label})\s?[:=]?\s?(?P<{key}>(?:{_NUMBER}{_UNITS}|{_NONE}){_ASIDES})" for key, label in _LABELS.items()
    )
    + rf"|(?:DR|Damage\sResistance)\s?[:=]?\s?(?P<dr>{_DR}|{_NONE})"
    + r"|(?:Basic\s)?(?:Damage|Dmg):?\s?(?P<damage>\d+d(?:\s?[-+]\s?\d+)?\s?/\s?\d+d(?:\s?[-+]\s?\d+)?))",
    re.IGNORECASE,
)
_PRIMARY = ("st", "dx", "iq", "ht")
_SECTIONS = {
    "traits": r"(?:Advantages\s?(?:/|and|&)\s?)?Disadvantages|Traits|Advantages|Perks|Quirks|Features|Ads|Disads",
    "skills": r"(?:Primary\s|Secondary\s|Background\s)?Skills|Techniques|Spells",
    "attacks": r"(?:Melee|Ranged)(?:\s(?:Attacks|Weapons))?|Attacks|Weapons|Attributes|Secondary\sCharacteristics",
    "gear": r"Equipment|Gear|Armou?r",
    "notes": r"Notes?|Tactics",
    "scores": r"DR|Dodge|Parry|Block|HP|FP|SM|(?:Basic\s)?(?:Speed|Move)",
    "other": r"Class|Creature\sType|Languages|CF|Social\sBackground|Combat\sEffectiveness\sRating",
}
_HEADING = re.compile("|".join(rf"(?P<{key}>\b(?:{words})\b)" for key, words in _SECTIONS.items()), re.IGNORECASE)
_NEEDS_NO_COLON = r"advantages.*|disadvantages|perks|quirks|traits|skills|spells|techniques|social\sbackground"
_NO_NAME = (
    r"(?i)\bname:|\b(?:typical\s)?stats\b:?|\battributes\b.*|\brace:.*"
    r"|[(\[]?-?\d+\s(?:points?|pts?)\b\.?[)\]]?|\[-?\d+\]"
)
_TITLE_LINE = r"(?:[^\sa-z][^\s]*|of|the|de|von|van|with|and)(?: (?:[^\sa-z]\S*|of|the|de|von|van|with|and))*"
_NEAR = 260
"""The most characters between one of a block's four attributes and the next."""
_MOST_NAME_WORDS = 8


class Block(NamedTuple):
    name: str
    name_is_sure: bool
    scores: dict[str, str]
    """By the keys of `_LABELS`, and `dr`. Each keeps the brackets that follow it."""
    attacks: list[Attack]
    lists: dict[str, list[str]]
    """The text under each heading, by the keys of `_SECTIONS`."""
    unread: list[str]


def blocks_in(text: str) -> list[Block]:
    """Returns the stat blocks in running text. A block is known by three of ST, DX, IQ and HT close together."""
    text = _with_columns_paired(text)
    openings = _openings(text)
    starts = [0, *(_title_start(text, before, at) for before, at in pairwise(openings))]
    return [
        _block(text[start:at], text[at:end])
        for start, at, end in zip(starts, openings, [*starts[1:], len(text)], strict=False)
    ]


def _with_columns_paired(text: str) -> str:
    """Rewrites a row of labels over a row of numbers, such as `ST DX IQ HT 11 12 10 11`, as pairs."""

    def paired(table: re.Match[str]) -> str:
        labels, numbers = table[1].split(), table[2].split()
        if len(labels) != len(numbers):
            return table[0]
        return " ".join(f"{label} {number}" for label, number in zip(labels, numbers, strict=True)) + "\n"

    label = "ST|DX|IQ|HT|HP|FP|Will|Per|Speed|Move|SM|Dodge|Parry|Block|DR"
    return re.sub(rf"\b((?:(?:{label})\s){{4,15}})((?:[+-]?\d[\d./*]*(?:\s|$)){{4,15}})", paired, text)


def _openings(text: str) -> list[int]:
    """Returns where each block's scores begin."""
    bare = outside_brackets(text)
    scores = [each for each in _SCORE.finditer(text) if bare[each.start()] != "~"]
    groups: list[dict[str | None, int]] = []
    for each in (each for each in scores if each.lastgroup in _PRIMARY):
        if not groups or each.lastgroup in groups[-1] or each.start() - max(groups[-1].values()) > _NEAR:
            groups.append({})
        groups[-1][each.lastgroup] = each.start()
    # Notes often vary a few attributes, so only all four begin a further block.
    whole = [group for group in groups if len(group) == len(_PRIMARY)] or [g for g in groups if len(g) == 3][:1]
    openings = []
    for at in (min(group.values()) for group in whole):
        for earlier in reversed([each for each in scores if each.end() <= at][-len(_LABELS) :]):
            if earlier.lastgroup in _PRIMARY or text[earlier.end() : at].strip(" \n,;"):
                break
            at = earlier.start()
        openings.append(at)
    return openings


def _title_start(text: str, floor: int, at: int) -> int:
    """Finds where a further block's title begins: at the last short line that follows a finished sentence."""
    titles = re.compile(
        rf"(?<=[.\])\d])\n(?=Name:|(?![^\n]*[:;]){_TITLE_LINE}(?<![.,\d])(?: \(?\d+ points\)?)?\n)"
    ).finditer(text, floor, at)
    return max((title.end() for title in titles), default=at)


def _name(head: str) -> tuple[str, bool]:
    """Returns the name in the text above the scores, and whether that text is nothing but a name."""
    head = re.sub(_NO_NAME, "", head).strip()
    if len(head.split()) <= _MOST_NAME_WORDS and not re.search(r"[a-z]{3}[.!?](\s|$)|\s(is|are|was|has)\s", head):
        return unbroken(head), True
    first = head.partition("\n")[0]
    if not re.fullmatch(_TITLE_LINE, first):
        title = re.match(_TITLE_LINE, first)
        first = re.sub(r"(\s[a-z]+)+$", "", title[0]) if title else ""
    return unbroken(first), False


def _sections(text: str) -> list[tuple[str, str]]:
    """Splits a block at its headings. What comes before the first is under `attacks`."""
    bare, keys, cuts = outside_brackets(text), ["attacks"], [0]
    for heading in _HEADING.finditer(bare):
        before, after = (
            bare[max(0, heading.start() - 2) : heading.start()],
            re.compile(r"(?:\s?~+)?(:\*?)?(?=(\s?)(\S?))").match(bare, heading.end()),
        )
        if after is None or not (heading[0][0].isupper() or (after[1] and before.endswith("\n"))):
            continue
        opens = re.search(r"(?:[.~\d]\s|\n)$", before) is not None
        alone = before.endswith("\n") and after[2] == "\n" and not re.search(r"[,;a-z]\n$", before)
        listing = opens and (alone or re.fullmatch(_NEEDS_NO_COLON, heading[0].lower())) and after[3].isupper()
        is_cost = not re.search(r"\(\d+\)", text[heading.end() : after.end()])
        if heading.lastgroup == "scores":
            # Scores may go on below a list. The label is then part of what follows.
            if keys[-1] != "attacks" and opens and (after[1] or (keys[-1] == "skills" and after[3].isdigit())):
                keys.append("attacks")
                cuts += [heading.start(), heading.start()]
        elif is_cost and (after[1] or listing):
            keys.append(heading.lastgroup or "other")
            cuts += [heading.start(), after.end()]
    cuts.append(len(text))
    return [(key, text[start:end]) for key, start, end in zip(keys, cuts[::2], cuts[1::2], strict=True)]


def _block(head: str, body: str) -> Block:
    scores: dict[str, str] = {}
    attacks: list[Attack] = []
    lists: dict[str, list[str]] = defaultdict(list)
    unread: list[str] = []
    for key, text in _sections(body):
        read_to = _read_scores(text, scores, unread) if key == "attacks" else 0
        text, found = split_attacks(text, read_to)
        text = text[read_to:]
        if key in ("attacks", "gear"):
            rest, listed = listed_attacks(text)
            text, found = text if key == "gear" else rest, listed + found
        attacks += [each for each in found if key != "gear" or not _is_among(each, attacks)]
        (unread if key == "attacks" else lists[key]).append(text)
    return Block(
        *_name(head),
        scores,
        attacks,
        dict(lists),
        [each for each in map(unbroken, unread) if re.search(r"[^\W\d]{2}", each)],
    )


def _is_among(attack: Attack, attacks: list[Attack]) -> bool:
    return any(each.modes[0]["name"].lower() == attack.modes[0]["name"].lower() for each in attacks)


def dr_in(text: str) -> str:
    """Returns the first DR that a list of gear mentions, or an empty string."""
    return next((" ".join(found["dr"].split()) for found in _SCORE.finditer(text) if found["dr"]), "")


def _read_scores(text: str, scores: dict[str, str], unread: list[str]) -> int:
    """Adds the scores that come before the first attack, and returns where they end."""
    bare, read_to = outside_brackets(text), 0
    for found in _SCORE.finditer(text):
        between = text[read_to : found.start()]
        if bare[found.start()] == "~":
            continue
        if split_attacks(between)[1]:
            break
        key = found.lastgroup or "unused"
        if key in scores and key not in ("unused", "move"):
            continue
        scores[key] = " ".join(found[key].split())
        unread.append(between)
        read_to = found.end()
    return read_to
