"""Checks what the schema cannot: that a hand-edited encounter is one that play can go on from."""

from tacmap.play.run.session import Session
from tacmap.play.run.steps import Step
from tacmap.play.state.encounter import Encounter
from tacmap.schema import InputError, replace
from tacmap.text import Text, t

MOST_NESTED = 30


def playable(encounter: Encounter, steps: tuple[Step, ...]) -> tuple[Encounter, tuple[Step, ...]]:
    """Checks a decoded encounter and returns it with its steps.

    Raises InputError. An action in hand that the rules cannot take up is dropped: nothing of it has been spent.
    """
    for number, line in enumerate(encounter.log):
        if _depth(line.text) > MOST_NESTED or (line.public and _depth(line.public) > MOST_NESTED):
            raise InputError(t("file.log_deep", "it is nested more than {most} deep", most=MOST_NESTED), "log", number)
    try:
        pending = encounter.pending and Session(encounter).pending
    except Exception:  # Its numbers can be wrong in as many ways as there are rules.
        pending = None
    return replace(encounter, pending=pending), steps


def _depth(text: Text) -> int:
    """Returns how deeply messages nest in a text. It goes level by level, since that may be too deep to recurse."""
    depth, level = 0, [text]
    while level:
        values = (value for each in level for value in each.params.values())
        items = (item for value in values for item in (value if isinstance(value, tuple) else (value,)))
        depth, level = depth + 1, [item for item in items if isinstance(item, Text)]
    return depth
