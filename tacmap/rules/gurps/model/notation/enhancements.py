"""What an attack does besides its damage, such as `side effect stun` or `cyclic 5 x 1 sec`."""

import re
from functools import lru_cache
from typing import NamedTuple

from tacmap.rules.gurps.model.notation.damage_words import INFLICTS
from tacmap.schema import InputError, plain
from tacmap.text import t

_CONDITION = "(" + "|".join(f"(?:{pattern})" for pattern in INFLICTS.values()) + ")"
_SIDE_EFFECT = re.compile(rf"side effect:? {_CONDITION}(?:,? -1 per ([1-9]\d?))?(?:,? (permanent|margin sec))?")
_RESISTIBLE = re.compile(r"resistible:? ht ?([+-] ?\d{1,2})?")
_CYCLIC = re.compile(r"cyclic:? ([1-9]\d{0,3}) ?x ?([1-9]\d{0,3}) ?(sec|min|hour|day)[a-z]*")
_SYMPTOMS = re.compile(rf"symptoms?:? {_CONDITION},? at (1/3|1/2|2/3)(?: hp)?")
_SECONDS = {"sec": 1, "min": 60, "hour": 3600, "day": 86_400}
_PATTERNS = (_SIDE_EFFECT, _RESISTIBLE, _CYCLIC, _SYMPTOMS, re.compile("sticky|surge"))


class SideEffect(NamedTuple):
    condition: str
    damage_per_penalty: int | None
    """The penetrating damage that makes each -1 to the HT roll, if it is not the usual."""
    lasts: str
    """`permanent`, `margin sec`, or empty for the usual time."""


class Enhancements(NamedTuple):
    side_effects: tuple[SideEffect, ...] = ()
    resistible: int | None = None
    """The modifier to the HT roll that avoids all the damage."""
    cycles: int = 1
    """How many times the damage is suffered, the first included."""
    every_s: int = 1
    symptoms: tuple[tuple[str, str], ...] = ()
    """Each condition, and the share of HP that this attack must take to cause it."""


def condition_named(words: str) -> str | None:
    """The first condition that these words speak of."""
    found = ((re.search(rf"\b(?:{pattern})\b", words), key) for key, pattern in INFLICTS.items())
    return min(((match.start(), key) for match, key in found if match), default=(0, None))[1]


def is_enhancement(note: str) -> bool:
    return any(pattern.fullmatch(note) for pattern in _PATTERNS)


@lru_cache(maxsize=256)
def enhancement_notes(typed: str) -> tuple[str, ...]:
    """Splits a list at its semicolons. Raises InputError for an entry that is no enhancement."""
    text = plain(typed).lower().replace("×", "x")
    notes = tuple(filter(None, (" ".join(each.split()) for each in text.split(";"))))
    for note in notes:
        if not is_enhancement(note):
            example = "side effect stun; resistible HT-2; cyclic 3 x 1 sec; symptoms blind at 1/2; surge; sticky"
            raise InputError(
                t("gurps.unreadable", "“{typed}” is not written like {example}", typed=note[:60], example=example)
            )
    return notes


@lru_cache(maxsize=256)
def enhancements_in(notes: tuple[str, ...]) -> Enhancements:
    found = Enhancements()
    for note in notes:
        if match := _SIDE_EFFECT.fullmatch(note):
            effect = SideEffect(str(condition_named(match[1])), int(match[2]) if match[2] else None, match[3] or "")
            found = found._replace(side_effects=(*found.side_effects, effect))
        elif match := _RESISTIBLE.fullmatch(note):
            found = found._replace(resistible=int((match[1] or "0").replace(" ", "")))
        elif match := _CYCLIC.fullmatch(note):
            found = found._replace(cycles=int(match[1]), every_s=int(match[2]) * _SECONDS[match[3]])
        elif match := _SYMPTOMS.fullmatch(note):
            found = found._replace(symptoms=(*found.symptoms, (str(condition_named(match[1])), match[2])))
    return found
