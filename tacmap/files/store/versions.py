"""What is known of each autosaved version, and which versions are worth keeping."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tacmap.schema import Record
from tacmap.text import Text

KEPT_FOR = timedelta(days=30)
LATEST_KEPT = 20
# Up to each age, one version is kept from every so many seconds.
_SPACING_S = ((timedelta(hours=1), 60), (timedelta(days=1), 600), (KEPT_FOR, 3600))


class Origin(Record, frozen=True):
    """Where the open encounter came from."""

    name: str = ""
    path: str = ""
    """The `.tacmap` that Save writes to, if there is one."""
    fingerprint: str = ""
    """That file's fingerprint when it was opened or last saved."""
    is_demo: bool = False
    restored: str = ""
    """The file name of the version that it carries on from."""
    lost_pictures: tuple[str, ...] = ()
    """The hashes of the pictures that it was restored without. Save asks before it replaces a file that holds one."""
    lost_scenes: int = 0
    """How many scenes it was restored without. Save asks before it replaces the file."""


class About(Record, frozen=True):
    """A summary of an autosaved version, enough to list it without opening its encounter."""

    origin: Origin
    step: Text
    unsaved: bool
    round: int
    tokens: int
    pieces: int
    """Tokens, cover and raised hexes together."""
    pictures: tuple[str, ...] = ()
    scenes: tuple[str, ...] = ()
    """The hashes of the scenes that are not open."""


class Version(NamedTuple):
    file: Path
    when: datetime
    sitting: str
    """Names one opening of one encounter in one running copy."""
    about: About


def _by_sitting(versions: Sequence[Version]) -> list[list[Version]]:
    """Groups versions by sitting, each group newest first."""
    sittings = defaultdict(list)
    for version in sorted(versions, key=lambda version: version.when, reverse=True):
        sittings[version.sitting].append(version)
    return list(sittings.values())


def unsaved_work(versions: Sequence[Version]) -> list[Version]:
    """The states that were left with changes in no file and never taken up again, newest first."""
    taken_up = {version.about.origin.restored for version in versions}
    return [last for last, *_ in _by_sitting(versions) if last.about.unsaved and last.file.name not in taken_up]


def surplus(versions: Sequence[Version], now: datetime) -> list[Version]:
    """Returns the versions that can be deleted. Unsaved work and the newest version stay for ever."""
    sittings = _by_sitting(versions)
    kept = {version.file for version in unsaved_work(versions)} | {sitting[0].file for sitting in sittings[:1]}
    for sitting in sittings:
        kept |= {version.file for version in _milestones(sitting, now) if now - version.when < KEPT_FOR}
    return [version for version in versions if version.file not in kept]


def _milestones(sitting: list[Version], now: datetime) -> list[Version]:
    spaced: dict[tuple[int, float], Version] = {}
    for version in sitting:
        seconds = next((seconds for age, seconds in _SPACING_S if now - version.when < age), 1)
        spaced.setdefault((seconds, version.when.timestamp() // seconds), version)
    before_a_loss = [earlier for later, earlier in pairwise(sitting) if _much_is_lost(earlier.about, later.about)]
    latest = [version for version in sitting[:LATEST_KEPT] if now - version.when < timedelta(days=1)]
    return [*latest, *spaced.values(), *before_a_loss, sitting[-1]]


def _much_is_lost(earlier: About, later: About) -> bool:
    if later.scenes != earlier.scenes:
        return len(later.scenes) < len(earlier.scenes)  # Otherwise another scene was opened, and nothing is lost.
    return 2 * later.tokens < earlier.tokens or 2 * later.pieces < earlier.pieces
