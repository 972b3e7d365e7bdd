"""A sheet's skills, to and from one line of typing such as `Stealth Good, Climbing Superb +1`."""

import re
from collections.abc import Mapping
from contextlib import suppress

from tacmap.rules.fudge.model.ladder import level_of
from tacmap.schema import InputError, plain
from tacmap.text import t

UNTRAINED = -2


def show_skills(skills: Mapping[str, str | int]) -> str:
    return ", ".join(f"{name} {level}" for name, level in skills.items())


def enter_skills(typed: str) -> dict[str, str]:
    """Parses a list of skills. Commas inside brackets belong to a name. Raises InputError."""
    entries = re.split(r"[,;、](?![^(]*\))", plain(typed))
    return dict(_skill(entry.strip()) for entry in entries if entry.strip())


def _skill(entry: str) -> tuple[str, str]:
    for gap in re.finditer(r"[\s:]+", entry):
        name, level = entry[: gap.start()], entry[gap.end() :]
        with suppress(InputError):
            if name and level_of(level) is not None:
                return name, level
    raise InputError(
        t("fudge.not_skill", "“{typed}” is not a skill and its level, such as Stealth Good", typed=entry[:60])
    )
