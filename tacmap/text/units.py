"""The unit that lengths are shown in. Messages hold yards, and are converted as they are put into words."""

import re
from functools import lru_cache
from typing import Literal

Unit = Literal["yd", "m"]
METRES_A_YARD = 0.9144
_LENGTHS = re.compile(r"(?:\{(\w+)\}(?: of | to | by | × |[-–/]))?\{(\w+)(?::\+)?\} yd\b")
_UNIT_AFTER = re.compile(r"(\{(\w+)(?::\+)?\} ?)(yd\b|码)")
_METRE = {"yd": "m", "码": "米"}

_unit: Unit = "yd"


def show_lengths_in(unit: Unit) -> None:
    """Sets the unit of length for both windows. The command line never calls this, so its output stays in yards."""
    global _unit
    _unit = unit


def length_unit() -> Unit:
    return _unit


def in_metres(yards: float) -> float:
    metres = yards * METRES_A_YARD
    return round(metres, 2 if abs(metres) < 3 else 1) + 0.0


def length_figure(yards: float) -> str:
    """A length as a bare number in the unit on show, for the map."""
    return f"{yards if _unit == 'yd' else round(yards * METRES_A_YARD, 1) + 0.0:g}"


@lru_cache(maxsize=1024)
def lengths_in(english: str) -> frozenset[str]:
    """The placeholders that are lengths: `{a} yd`, both of `{a} of {b} yd`, and a `{yards}` beside those.

    The English decides, since a translation may put them in any order.
    """
    names = {name for pair in _LENGTHS.findall(english) for name in pair if name}
    return frozenset(names | {"yards"} if names and "{yards}" in english else names)


def with_metres(template: str, lengths: frozenset[str]) -> str:
    """Replaces the unit after each of these placeholders with metres."""
    return _UNIT_AFTER.sub(lambda match: match[1] + _METRE[match[3]] if match[2] in lengths else match[0], template)
