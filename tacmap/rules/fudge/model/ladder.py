"""The trait ladder, from Terrible to Superb, as it is typed and shown."""

import re
from functools import lru_cache
from typing import Annotated

from msgspec.structs import force_setattr

from tacmap.schema import Field, InputError, Record, fixed_word, plain, read
from tacmap.text import Text, render, t

TERRIBLE, SUPERB = -3, 3
LOWEST, HIGHEST = -6, 10
"""What a sheet can hold. Results and difficulties have no bounds."""
_RUNGS = (
    t("fudge.terrible", "Terrible"),
    t("fudge.poor", "Poor"),
    t("fudge.mediocre", "Mediocre"),
    t("fudge.fair", "Fair"),
    t("fudge.good", "Good"),
    t("fudge.great", "Great"),
    t("fudge.superb", "Superb"),
)


def rung(level: int) -> Text:
    """Returns the name of a trait level, such as "Good", or "Superb +2" past the end of the ladder."""
    nearest = max(TERRIBLE, min(SUPERB, level))
    word = _RUNGS[nearest - TERRIBLE]
    return word if level == nearest else t("fudge.beyond", "{rung} {more:+}", rung=word, more=level - nearest)


_LEVELS = {rung.english: level for level, rung in enumerate(_RUNGS, TERRIBLE)} | {"Legendary": SUPERB + 1}
_TYPED = re.compile(r"([^\W\d]*)\s*([+-]?)\s*(\d{0,9})")


@lru_cache(maxsize=256)
def level_of(trait: str | int) -> int:
    """Parses a trait such as `Good`, `superb +2` or a number into its level. Raises InputError."""
    match = _TYPED.fullmatch(plain(str(trait)))
    if not match or not (match[1] or match[3]) or (match[2] and not match[3]):
        raise InputError(
            t("fudge.not_trait", "“{typed}” is not a trait such as Good, or a whole number", typed=str(trait)[:60])
        )
    word, sign, digits = match.groups()
    return (_LEVELS[fixed_word(word, _LEVELS)] if word else 0) + int(sign + (digits or "0"))


def _on_the_ladder(trait: str) -> None:
    read(level_of(trait), _Level)


_Level = Annotated[int, Field(low=LOWEST, high=HIGHEST)]
Trait = Annotated[str, Field(check=_on_the_ladder)] | _Level
"""The type of a trait field. It accepts any spelling, whatever `words` the field offers in its form."""
TRAITS = {render(rung(level)): rung(level) for level in range(LOWEST, HIGHEST + 1)}


def spelt(trait: str | int) -> str:
    """Returns a trait in the spelling of `TRAITS`."""
    return render(rung(level_of(trait)))


def spell_traits(record: Record, *fields: str) -> None:
    """Gives a new record's traits the spelling of `TRAITS`, so that a form finds them among its choices."""
    for field in fields:
        if (trait := getattr(record, field)) is not None and trait not in TRAITS:
            force_setattr(record, field, spelt(trait))
