"""How well a figure sees, in the form that every system reports it."""

from typing import NamedTuple


class Senses(NamedTuple):
    blind: bool = False
    night_vision: int = 0
    """The steps of darkness that it ignores, short of total darkness."""
    sees_in_the_dark: bool = False
    """Whether it ignores all darkness."""
    infravision: bool = False
    """Whether it sees warm figures in any darkness. That shows no ground."""
    vision: int = 10
    """Its number for spotting, on the scale of a 3d6 roll."""
    size: int = 0
    """What its own size adds to another's number to spot it."""
    ablaze: bool = False
    """Whether it is on fire, and so lights its surroundings."""
    arc: float = 300
    """How wide it sees without turning, in degrees. Only the view through its eyes keeps to that."""
