"""Checks what the schema cannot: that a hand-edited encounter is one that play can go on from."""

from collections.abc import Iterable

from tacmap.play.run.session import Session
from tacmap.play.run.steps import Step
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.schema import InputError, replace
from tacmap.text import Text, t

MOST_NESTED = 30


def playable(encounter: Encounter, steps: tuple[Step, ...]) -> tuple[Encounter, tuple[Step, ...]]:
    """Checks a decoded encounter and returns it with its steps.

    Raises InputError. An action in hand that the rules cannot take up is dropped: nothing of it has been spent.
    """
    check_nesting(encounter.log)
    try:
        pending = encounter.pending and Session(encounter).pending
    except Exception:  # Its numbers can be wrong in as many ways as there are rules.
        pending = None
    return replace(encounter, pending=pending), steps


def check_nesting(log: Iterable[LogLine]) -> None:
    """Raises InputError for a line whose messages nest too deeply to be put into words."""
    for number, line in enumerate(log):
        if _too_deep(line.text) or (line.public and _too_deep(line.public)):
            raise InputError(t("file.log_deep", "it is nested more than {most} deep", most=MOST_NESTED), "log", number)


def _too_deep(text: Text, room: int = MOST_NESTED) -> bool:
    """Whether messages nest in a text more than `room` deep."""
    if not room:
        return True
    for value in text.params.values():
        for item in value if type(value) is tuple else (value,):
            if type(item) is Text and _too_deep(item, room - 1):
                return True
    return False
