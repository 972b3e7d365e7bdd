"""The words and patterns of damage notation."""

import re

from tacmap.rules.gurps.model.notation.sources import TYPE_SPELLINGS

TAGS = {
    "ex": r"explosions?|explosive|exp|ex|爆炸",
    "inc": r"incendiary|inc|in",
    "dkb": r"double knockback|dkb",
    "nkb": r"no knockback|nkb",
    "nw": r"no wounding|nw",
    "nbt": r"no blunt trauma|nbt",
    "tbb": r"tight[ -]beam|tbb",
    "sur": r"surge|surr|sur",
    "rad": r"radiation|rad",
}
BY_HAND = ("rad",)
WORDS = {**TAGS, **TYPE_SPELLINGS, "kb": r"knockback(?: only)?|kb", "aff": r"affliction|aff|折磨", "": r"damage|dmg"}
WORD = re.compile("(?:" + "|".join(f"({pattern})" for pattern in WORDS.values()) + r")(?![a-z])")
FAMILIES = {"cr": "physical", "cut": "physical", "imp": "physical", "pi": "physical", "burn": "energy"}
USUAL_SOURCES = {"burn": "fire", "cor": "acid", "tox": "poison"}
PUNCTUATION = " ,.;*†‡+"
INFLICTS = {
    "unconscious": r"ko|unconscious(?:ness)?|sleep",
    "stunned": r"stun(?:ned|ning)?",
    "blind": r"blind(?:ed|ness)?",
    "immobile": r"immobile|paraly[sz](?:is|ed)",
}

_ADDS = r"((?:\s*[+-]\s*\d+(?![\dd]))*)"
DICE = re.compile(
    rf"(?:(thr|sw)(?:ust|ing)?\s*)?(?:\+?\s*(\d*)d6?(?!\d))?{_ADDS}(?:\s*[x*]\s*(\d+){_ADDS})?",
)
FLAT = re.compile(r"(\d+)(?![\dd])(?:\s*(?:points?|pts?)\b)?")
RESIST = re.compile(r"(?:r-)?(ht|will|st|dx|iq|per)\s*([+-]\s*\d{1,3})?(?![a-z\d])")
NOTE = re.compile(r"\(([^()]*)\)")
FRAGMENTS = re.compile(r"\[([^\[\]]*)\]")
_LENGTH = r"(\d{1,3}(?:[.,]\d+)?)[\s-]*(yards?|yds?|y|hex(?:es)?|met(?:er|re)s?|m|feet|foot|ft|码|米)(?![a-z])\.?"
RADIUS = re.compile(rf"(?:radius:?\s*)?(?<![\dd+.-]){_LENGTH}(?:\s*radius)?")
SCALE = re.compile(r"/\s*(?:([1-9]\d{0,2})?\s*(?:points?|pts?|energy)|(sec(?:ond)?))\.?")
FOLLOW_UP = r"follow[ -]?up|followed by|\bfol\b|\bf/u\b"
JOINER = re.compile(rf"(?:[\s,;]|(?<!pi)(?<!pi\+)\+|\b(?:and|plus|with|an?|linked)\b|(?:{FOLLOW_UP})|(?<=[a-z]):)+")


STICKS = re.compile(r"may (?:get )?st[iu]ck", re.IGNORECASE)
"""The note on a pick, which the melee rules apply."""
