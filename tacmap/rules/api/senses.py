"""How well a figure sees, in the form that every system reports it."""

from typing import NamedTuple


class Senses(NamedTuple):
    blind: bool = False
    night_vision: int = 0
    """The steps of darkness that it ignores, short of total darkness."""
    sees_in_the_dark: bool = False
    """Whether it ignores all darkness."""
