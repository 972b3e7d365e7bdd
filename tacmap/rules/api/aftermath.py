"""What a rule system does when a fight is over."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from tacmap.rules.engine.resolution import Resolution
from tacmap.scene import Effect, Token

Care = Literal["first_aid", "rest", "reload"]
CareRule = Callable[[Resolution, Sequence[int]], None]
"""Looks after the figures with these ids. It logs nothing if none of them needs it."""


class Aftermath(NamedTuple):
    stand_down: Callable[[Token], Token]
    """Clears a figure's passing states, and with them every id of another figure and every hex on its sheet."""
    passing_effects: tuple[type[Effect], ...]
    """The kinds of effect that end with the fight."""
    care: dict[Care, CareRule]
    get_up: Callable[[Resolution, Token], None]
    """Has a figure that is not out of the fight stand and take up its weapons, as far as it can. It rolls nothing."""
