"""A stat block's lists of traits and skills, with or without point costs."""

import re

from tacmap.files.importers.gurps.character import ImportedTrait, Skill
from tacmap.files.importers.text.wrapping import outside_brackets, split_outside_brackets, unbroken

_COST = r"\s?\[[-+\d\s/=*.,]*(?:pts?\.?|points?)?\][*†]?"
_ATTRIBUTE = r"(?:ST|DX|IQ|HT|Will|Per)"
_DIFFICULTY = r"(?:E|A|H|VH|WC|Easy|Average|Hard|Very Hard)"
_WORKINGS = (
    rf"/\s?TL\s?[\d+^]*|\((?:{_ATTRIBUTE}/)?{_DIFFICULTY}\)|\b{_ATTRIBUTE}/{_DIFFICULTY}\b(?: -(?= ))?"
    rf"|\(?\b{_ATTRIBUTE}\b(?:\s?[+-]\s?\d+)?\)?(?=\s?\[|[\s:-]+\d)"
)
"""What a book prints between a skill's name and its level: tech level, difficulty and relative level."""
_SKILL = re.compile(r"([^\W\d][^\d;,]{0,120}?)(?:\s?[-:=]\s?|\s)(\d{1,2})(?![\dd])[*†‡]?((?:\s?~+)*)")


def traits_in(text: str) -> list[ImportedTrait]:
    """Reads traits split by semicolons, commas or point costs. A list with none of those has one on each line."""
    text = re.sub(_COST, ";", text)
    bare = outside_brackets(text)
    separator = r"(?i)[;,]|(?<!\bvs)\.\s" if re.search(r"[;,]|\.\s*$", bare) else r"\n"
    return [_trait(item) for item in map(unbroken, split_outside_brackets(text, separator)) if item]


def _trait(item: str) -> ImportedTrait:
    bare = outside_brackets(item)
    details = "; ".join(item[each.start() + 1 : each.end() - 1] for each in re.finditer("~+", bare))
    name = " ".join(bare.replace("~", " ").split())
    if level := re.search(r" \+?(\d{1,4})(?= |$)", name):
        details = "; ".join(filter(None, (details, name[level.end() :].strip())))
        return ImportedTrait(name[: level.start()], int(level[1]), details)
    return ImportedTrait(name, 0, details)


def skills_in(text: str) -> tuple[list[Skill], list[str]]:
    """Reads skills such as `Knife-11` or `Guns/TL8 (Rifle) (E) DX+2 [4]-13`. Also returns what has no level."""
    text = " ".join(re.sub(_COST, "", re.sub(_WORKINGS, "", " ".join(text.split()))).split())
    text = re.sub(r"\((\d{1,2})\)", r"-\1", text)
    skills, unread, read_to = [], [], 0
    for found in _SKILL.finditer(outside_brackets(text)):
        title = re.sub(r"^(?:one of|or|and) ", "", unbroken(text[found.start() : found.end(1)])).strip(" -")
        name, _, speciality = title.partition("(")
        skills.append(Skill(name.strip(), speciality.removesuffix(")").strip(), int(found[2])))
        unread.append(text[read_to : found.start()])
        read_to = found.end()
    return skills, [each for each in map(unbroken, (*unread, text[read_to:])) if re.search(r"\w", each)]
