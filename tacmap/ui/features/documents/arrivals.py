"""Reads files and autosaved versions for the window to open. Any thread may call these, and they raise InputError."""

import os
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

from tacmap.files.pictures.store import Pictures
from tacmap.files.store.autosaves import Autosaves, pieces_of
from tacmap.files.store.saves import fingerprint, load_whole
from tacmap.files.store.versions import Origin, Version
from tacmap.play.run.steps import play_steps
from tacmap.play.state.campaign import ONE_SCENE, Campaign
from tacmap.play.state.encounter import Encounter
from tacmap.schema import InputError, replace, within
from tacmap.text import Text, t
from tacmap.ui.shell.workspace import Notice

SUFFIX = ".tacmap"


class Contents(NamedTuple):
    """All that a file holds."""

    encounter: Encounter
    campaign: Campaign = ONE_SCENE

    @property
    def is_empty(self) -> bool:
        return not (pieces_of(self.encounter.scene) or self.campaign.packed)


class Arrival(NamedTuple):
    """What has been read, and is not yet open."""

    contents: Contents
    origin: Origin
    unsaved: bool = False
    file: Path | None = None
    """The file that it was read from. An autosaved version has none."""
    remark: Notice | None = None


def when(version: Version) -> str:
    """Returns a version's local date and time as text."""
    return f"{version.when.astimezone():%Y-%m-%d %H:%M:%S}"


def has_changed(origin: Origin) -> bool:
    return bool(origin.path) and fingerprint(Path(origin.path)) != origin.fingerprint


def read_file(path: Path, random: Random, store: Autosaves | None, pictures: Pictures) -> Arrival:
    """Reads an encounter file and plays its steps. A hand-written one (not `.tacmap`) arrives as a new encounter."""
    is_save = path.suffix.lower() == SUFFIX
    origin = Origin(path.stem, os.path.realpath(path), fingerprint(path)) if is_save else Origin(path.stem)
    encounter, steps, campaign = load_whole(path, pictures)
    if store:
        store.trust(encounter)
    with within(file=str(path)):
        return Arrival(Contents(play_steps(encounter, steps, random)[0], campaign), origin, file=path)


def read_version(version: Version, store: Autosaves, pictures: Pictures, remark: Notice | None = None) -> Arrival:
    """Reads an autosaved version. The remark goes beneath a warning if a picture or a scene is lost."""
    origin, encounter = version.about.origin, store.read(version, pictures)
    campaign, gone = store.read_campaign(version, pictures)
    lost = tuple(digest for digest in version.about.pictures if digest not in pictures)
    origin = replace(origin, restored=version.file.name, lost_pictures=(*origin.lost_pictures, *lost))
    origin = replace(origin, lost_scenes=origin.lost_scenes + len(gone))
    if lost:
        text = t(
            "autosave.pictures_lost",
            "This version opened without {count} {count:picture|pictures}: the autosaved copy is damaged or gone.",
            count=len(lost),
        )
        remark = Notice(text, (remark.text, *remark.details) if remark else (), error=True)
    if gone:
        text = t(
            "autosave.scenes_lost",
            "This version opened without these scenes, whose autosaved copies are damaged or gone: {names}.",
            names=gone,
        )
        remark = Notice(text, (remark.text, *remark.details) if remark else (), error=True)
    unsaved = version.about.unsaved or bool(lost or gone) or has_changed(origin)
    return Arrival(Contents(encounter, campaign), origin, unsaved, remark=remark)


def read_last(recent: tuple[str, ...], random: Random, store: Autosaves | None, pictures: Pictures) -> Arrival | None:
    """Reads the newest undamaged autosave, or else the most recent file. Returns None if there is neither."""
    faults: list[Text] = []
    if store:
        for file in store.files():
            try:
                return _resumed(store.version(file), tuple(faults), random, store, pictures)
            except InputError as error:
                faults.append(error.text)
    for name in recent[:1]:
        with suppress(InputError):
            return read_file(Path(name), random, store, pictures)
    return None


def _resumed(
    version: Version, faults: tuple[Text, ...], random: Random, store: Autosaves, pictures: Pictures
) -> Arrival:
    origin, remark = version.about.origin, None
    if not version.about.unsaved and has_changed(origin):
        with suppress(InputError):  # It was saved elsewhere since, and nothing here is newer.
            return read_file(Path(origin.path), random, store, pictures)
    if faults:
        text = t(
            "autosave.fell_back", "The newest autosave is damaged. This is the one from {when}.", when=when(version)
        )
        remark = Notice(text, faults, error=True)
    elif version.about.unsaved:
        remark = Notice(t("autosave.resumed", "This is the encounter as you left it, on {when}.", when=when(version)))
    return read_version(version, store, pictures, remark)
