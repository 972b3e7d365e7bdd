"""Attacks written as sentences, such as `Bite (14): 1d+2 cutting. Reach C.`, wherever their lines break."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tacmap.files.importers.text.columns import DAMAGE, column_named
from tacmap.files.importers.text.wrapping import outside_brackets, split_outside_brackets, unbroken

Cells = dict[str, str]
_MOTION = r"(?:(?:swing|swung|thrust)\s(?=\d))?"
_AMOUNT = rf"(?!d(?!6))(?!spec)(?!(?:swing|thrust)\b(?![+-]|\s(?:cut|cr|imp))){DAMAGE}"
_FLAT = r"\d{1,3}\s(?:points?\s(?:of\s)?)?(?:tox|burn|cor|fat|cr|cut|imp|pi)[a-z]*"
_DAMAGE = re.compile(rf"(?<![\w.+/-]){_MOTION}(?:{_AMOUNT}|{_FLAT})(?![a-z\d])", re.IGNORECASE)
_SCORE = r"\((?:skill\s)?(\d{1,2})((?:[\s,;/][^()]{0,60})?)\)"
_HEAD = re.compile(
    rf"\s?{_SCORE}(?:\s?[:-](?!\d)|\s?:|(?=\s{_MOTION}\d+d))"
    r"|\s?(\((?:resist|auto|special|n/a|HT|Will)[^()]{0,40}\)):"
    rf"|(?:-(\d\d?))?:(?=\s?{_MOTION}(?:\d+d|thr[+\s-]|sw[+\s-]))",
    re.IGNORECASE,
)
_YARDS = r"(?:[x×]\s?)?\d+(?:[.,'](?=\d)\d+|\s000)*"
_VALUES = {
    "acc|accuracy": r"\+?\d+(?:\s?\+\s?\d+)?|jet",
    r"1\s?/\s?2\s?d": _YARDS,
    r"min(?:imum|\.)?\srange": _YARDS,
    r"range|max(?:imum)?(?:\srange)?": rf"{_YARDS}(?:\s?[/-]\s?{_YARDS}){{0,2}}(?:\s(?:yards?|yds?|miles?|mi)\b)?",
    r"rof|rate\sof\sfire": r"\d+(?:[x×/!#]+\d*)*|jet",
    "shots": r"(?:t\b|\d+(?:,\d{3})*(?:\s?\+\s?\d+)?)(?:\s?\(\d+i?\))?",
    r"(?:min\s?)?st": r"\d+(?-i:[BMR†‡*]*)",
    "bulk": r"-?\s?\d+\*?",
    "rcl|recoil": r"\d+(?:/\d+)?",
    "reach": r"(?:c|\d+)(?:\s?[,-]\s?(?:c|\d+)\b)*\*?",
    "parry|block": r"[+-]?\d+[uf]?|no",
    "malf|fuse|tl|qty|quantity|skill|lc": r"\d+",
    "weight|wt": r"[\d./]*\d(?:\slbs?\b)?",
    "cost": r"\$[\d,]*\d",
}
_STATISTIC = re.compile(
    r"(?<![\w/])(?:"
    + "|".join(rf"({label})\.?\s?[:=]?\s?({value})" for label, value in _VALUES.items())
    + r")(?![a-z])",
    re.IGNORECASE,
)
_UNLABELLED = (
    (r"(?<=, )(?=[x×]\d[\d.]*/[x×]\d)", "Range "),
    (r"(?:in an? )?(\d+)[- ]?yards?[- ]?wide\W+(?:by |x )?(\d+)[- ]?yards?[- ]?long cone", r"Range \2, cone \1 yd"),
)
"""Statistics that books give in other words, and those words with labels."""
_COMPANION = re.compile(r"(follow[\s-]?up|linked)\W*$", re.IGNORECASE)
_FILLER = r"(?i)\b(?:ranged|melee|with|and|or|plus|an?|damage|dmg|follow[\s-]?up|linked)\b|[\W_]"
_APPLIED = r"(?i)cone \d+ yd|costs \d+ fp( per use)?|\(includ(es|ing) [^()]*\)"
"""Notes that need nothing of the GM."""
_SENTENCE_END = r"(?<!\bvs)(?<!\bp)(?<!\bpp)(?<!\bMk)(?<!\bNo)[.;:](?:\s|$)"
_LONGEST_NAME = 60
_LONGEST_ATTACK = 1500
"""Damage and statistics are looked for this far into an attack's text."""


class Attack(NamedTuple):
    """One named attack."""

    modes: list[Cells]
    unread: str
    """What is left of its text once damage and statistics are taken out."""


def split_attacks(text: str, not_before: int = 0) -> tuple[str, list[Attack]]:
    """Returns the text before the first attack, and the attacks. No name starts before `not_before`."""
    bare = outside_brackets(text)
    heads = [
        head
        for head in _HEAD.finditer(text, not_before)
        if not _is_a_label(text[max(0, head.start() - 12) : head.start()])
        and bare.count("~", max(0, head.end() - 1), head.end() + 1) < 2
    ]
    floors = [not_before, *(head.end() for head in heads)]
    starts = [_name_start(text, bare, floor, head.start()) for floor, head in zip(floors, heads, strict=False)]
    attacks = []
    for head, start, end in zip(heads, starts, [*starts[1:], len(text)], strict=False):
        named = {"name": unbroken(text[start : head.start()]), "skill": head[1] or head[4] or ""}
        aside = f"({head[1]}{head[2]}) " if head[2] else f"{head[3]} " if head[3] else ""
        attacks.append(_attack(named, " ".join(text[head.end() : end].split()), aside.replace("\n", " ")))
    return text[: starts[0]] if starts else text, attacks


def listed_attacks(text: str) -> tuple[str, list[Attack]]:
    """Returns what is left of a list such as `Axe-13 (2d+1 cut); rope`, and the attacks in it."""
    rest, attacks = [], []
    for item in map(unbroken, split_outside_brackets(text, r";|\.\s|(?<=~),")):
        if found := re.fullmatch(r"(.{1,60}?)(?:-(\d\d?))? ?\((\d+d\b.*)\)(?: ?\[[^\[\]]*\])?", item):
            attacks.append(_attack({"name": found[1], "skill": found[2] or ""}, found[3], ""))
        elif item:
            rest.append(item)
    return "; ".join(rest), attacks


def _is_a_label(before: str) -> bool:
    return bool(re.search(r"(?i)\b(damage|dmg|dam|follow-?up|linked)$", before))


def _name_start(text: str, bare: str, floor: int, end: int) -> int:
    """Finds where the name that ends at `end` begins: after the last sentence, statistic or damage before it."""
    ends = [found.end() for found in re.compile(_SENTENCE_END).finditer(bare, floor, end)]
    for pattern in (_DAMAGE, _STATISTIC):
        ends += [found.end() for found in pattern.finditer(text, floor, end) if bare[found.start()] != "~"]
    start = max((each for each in ends if each < end), default=floor)
    # A name opens with no bracket, and the end of a sentence that lacks its full stop is no part of it.
    opening = re.compile(r"[\s~,.;]*(?:[a-z][^\n]*\n(?=[A-Z]))?").match(bare, start, end)
    start = opening.end() if opening else start
    if end - start > _LONGEST_NAME:
        start = max(start, text.rfind("\n", start, end) + 1)
    return start


def _statistics(text: str, bare: str) -> Iterator[tuple[re.Match[str], str, str]]:
    for found in _STATISTIC.finditer(text):
        if bare[found.start()] != "~":
            label, value = filter(None, found.groups())
            key = "min_range" if re.match("(?i)min.*range", label) else column_named(label) or "range"
            yield found, key, value if key == "range" else value.replace(" ", "")


def _attack(named: Cells, text: str, aside: str) -> Attack:
    text, beyond = text[:_LONGEST_ATTACK], text[_LONGEST_ATTACK:]
    for pattern, labelled in _UNLABELLED:
        text = re.sub(pattern, labelled, text, flags=re.IGNORECASE)
    bare = outside_brackets(text)
    damages = _damages(text, bare)
    statistics = list(_statistics(text, bare))
    modes: list[Cells] = []
    read = [found.span() for found, _, _ in statistics]
    for n, damage in enumerate(damages):
        read.append(damage.span())
        before = text[damages[n - 1].end() if n else 0 : damage.start()]
        motion, amount = re.fullmatch(rf"(?i)({_MOTION})(.*)", damage[0]).groups()  # type: ignore[union-attr]
        cells = {"damage": re.sub(r"(?i)\spoints?( of)?", "", amount).rstrip("."), "usage": motion.strip().capitalize()}
        if modes and (companion := _COMPANION.search(before)):
            modes.append(named | cells | {"usage": "Linked" if companion[1].lower() == "linked" else "Follow-up"})
            continue
        if bare[damage.start()] == "~" and (option := re.search(r"([\w-]+) \($", before)):
            cells["usage"] = option[1].capitalize()
            read.append((damage.start() - len(option[0]), damage.start()))
        # A statistic belongs to the damage before it, and to earlier ones that have none of their own.
        cells = {key: value for found, key, value in statistics if found.start() < damages[0].start()} | cells
        following = [(key, value) for found, key, value in statistics if found.start() > damage.start()]
        later = (
            each.start()
            for each in damages[n + 1 :]
            if any(damage.start() < s[0].start() < each.start() for s in statistics)
        )
        limit = next(later, len(text))
        own = following[: sum(damage.start() < found.start() < limit for found, _, _ in statistics)]
        modes.append(named | dict(reversed(own)) | cells)
    if not damages:
        modes.append(named | {key: value for _, key, value in reversed(statistics)})
    for start, end in read:
        text = text[:start] + "\0" * (end - start) + text[end:]
    pieces = [
        unbroken(piece).strip("(. ") if piece.count("(") != piece.count(")") else unbroken(piece)
        for piece in (text + beyond).split("\0")
    ]
    pieces = [re.sub(r"(?i)\W*\branged(, with)?$", "", piece) for piece in pieces]
    words = aside + " … ".join(piece for piece in pieces if re.sub(_FILLER, "", piece))
    unread = words if re.sub(_FILLER, "", re.sub(_APPLIED, "", words)) else ""
    notes = f"{'ranged; ' if re.search('(?i)ranged', text) else ''}{words}"
    return Attack([mode | {"notes": notes} for mode in modes], unread.strip())


def _damages(text: str, bare: str) -> list[re.Match[str]]:
    """Finds the first damage, and each that is offered instead of it or added to it.

    Damage in brackets counts only if there is none outside them, as in `Axe (2d cutting), mace (2d crushing)`.
    """
    every = list(_DAMAGE.finditer(text))
    listed = [each for each in every if bare[each.start()] != "~"] or every
    offered = r"(?i)(?:\bor|[,;/(]|follow[\s-]?up:?|linked:?)\s?$"
    return listed[:1] + [
        each
        for each in listed[1:]
        if re.search(offered, text[: each.start()]) and re.search(r"(?i)[\dd)]\s?[a-z]{2}", each[0])
    ]
