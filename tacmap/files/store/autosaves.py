"""The folder of autosaved versions. Each is a new file, so that no state and no other running copy replaces one."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import msgspec

from tacmap.files.format.decode import decode
from tacmap.files.format.encode import encode
from tacmap.files.format.paged_log import encounter_text, read_encounter
from tacmap.files.io.atomic import make_folder, remove_drafts, remove_stale, replacing
from tacmap.files.io.reading import decode_json, read_bytes
from tacmap.files.pictures.store import Pictures, digest_of
from tacmap.files.store.saves import (
    ENCOUNTER,
    all_pictures,
    is_paged,
    member_of,
    pictures_in,
    reading_back,
    scenes_in,
    unzipped,
    write_encounter,
)
from tacmap.files.store.scenes import SCENE_LIST, campaign_from, checked, listed, pack, read_list
from tacmap.files.store.versions import About, Origin, Version, surplus
from tacmap.geometry.heights import Heights
from tacmap.play.state.campaign import ONE_SCENE, Campaign, Packed, SceneEntry
from tacmap.play.state.encounter import Encounter
from tacmap.play.state.journal import Journal
from tacmap.scene import Map, Scene
from tacmap.schema import InputError, read, replace, to_json, within
from tacmap.text import Text, t

_ABOUT = "about.json"
_QUICK = 1
"""The level of compression: an autosave is written after every action."""
_STAMP = "%Y%m%dT%H%M%S.%fZ"
_NAMES = f"{'[0-9]' * 8}T*Z_*.autosave"


class Snapshot(NamedTuple):
    sitting: str
    encounter: Encounter
    origin: Origin
    step: Text
    unsaved: bool
    campaign: Campaign = ONE_SCENE


def pieces_of(scene: Scene) -> int:
    return len(scene.tokens) + len(scene.cover) + len(scene.ground) + (scene.picture is not None)


class Autosaves:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._picture_folder, self._scene_folder = folder / "pictures", folder / "scenes"
        """Versions share the files in these, which are named by their hashes."""
        self._known: dict[Path, Version] = {}
        self._sound_files: set[tuple[str, int, int]] = set()
        """The hash, size and time of change of each file that has been found whole."""
        self._sound = Encounter()
        self._ground = Heights(), msgspec.Raw(b"[]")

    def files(self) -> list[Path]:
        """Returns the autosave files, newest first."""
        with suppress(OSError):
            return sorted(self.folder.glob(_NAMES), key=lambda file: file.name, reverse=True)
        return []

    def version(self, file: Path) -> Version:
        """Reads an autosave file's time and summary, once. Raises InputError."""
        if (version := self._known.get(file)) is None:
            with within(file=str(file)), unzipped(file) as archive:
                stamp, _, sitting = file.stem.partition("_")
                version = Version(file, datetime.fromisoformat(stamp), sitting, _about(archive))
            self._known[file] = version
        return version

    def versions(self) -> Iterator[Version]:
        """Yields the versions, newest first, skipping any that are damaged."""
        for file in self.files():
            with suppress(InputError):
                yield self.version(file)

    def read(self, version: Version, pictures: Pictures) -> Encounter:
        """Opens a version and adds its pictures to the store. Raises InputError.

        Any of `version.about.pictures` that is not in the store afterwards is lost, and the GM must be told.
        """
        self._gather_pictures(version.about, pictures)
        # The fight is worth more than its picture, so it opens without one that has gone.
        with within(file=str(version.file)), unzipped(version.file) as archive:
            text = member_of(archive, ENCOUNTER)
            encounter = read_encounter(text, self.folder, pictures, is_paged(archive, text))[0]
        self.trust(encounter)
        return encounter

    def read_campaign(self, version: Version, pictures: Pictures) -> tuple[Campaign, tuple[Text, ...]]:
        """Returns the scenes of a version that has been read, and the names of any that are lost. Raises InputError."""
        with within(file=str(version.file)), unzipped(version.file) as archive:
            if SCENE_LIST not in archive.namelist():
                return ONE_SCENE, ()
            found = read_list(member_of(archive, SCENE_LIST))

        def fetch(name: str) -> Packed | None:
            text = self._scene_text(Path(name).stem, version.about)
            return self._scene(text, pictures, is_paged(archive, text))

        campaign = campaign_from(found, fetch, pictures)
        kept = {each.id for each in campaign.scenes}
        return campaign, tuple(SceneEntry(each.id, each.name).title for each in found.scenes if each.id not in kept)

    def _scene_text(self, digest: str, about: About) -> bytes:
        """Takes a scene's text from the folder, or else from the version's save. It is empty if both have lost it."""
        text = b""
        with suppress(InputError):
            text = read_bytes(self._scene_folder / digest)
        if digest_of(text) != digest:
            text = scenes_in(Path(about.origin.path)).get(digest, b"") if about.origin.path else b""
        return text

    def _scene(self, text: bytes, pictures: Pictures, paged: bool) -> Packed | None:
        """Checks a scene's text. It opens without a picture that has gone."""
        with suppress(InputError):
            return checked(text, pictures, paged)
        with suppress(InputError):
            return pack(read_encounter(text, self.folder, pictures, paged)[0])
        return None

    def _gather_pictures(self, about: About, pictures: Pictures) -> None:
        """Takes each picture from the folder, or else from the version's save, which then mends the folder's copy."""
        for digest in set(about.pictures) - set(pictures):
            with suppress(InputError):
                if digest_of(picture := read_bytes(self._picture_folder / Path(digest).name)) == digest:
                    pictures[digest] = picture
        if (missing := set(about.pictures) - set(pictures)) and about.origin.path:
            saved = pictures_in(Path(about.origin.path))
            for digest in missing & set(saved):
                pictures[digest] = saved[digest]
                with suppress(InputError):
                    make_folder(self._picture_folder)
                    self._store(self._picture_folder / digest, saved[digest])

    def write(self, snapshot: Snapshot, pictures: Pictures) -> Version:
        """Writes and verifies a new version. Raises InputError, and then every earlier version is as it was."""
        encounter, scene = snapshot.encounter, snapshot.encounter.scene
        campaign = snapshot.campaign
        used, others = tuple(all_pictures(encounter, campaign)), {each.digest: each.text for each in campaign.packed}
        counts = encounter.turn.round, len(scene.tokens), pieces_of(scene)
        about = About(
            snapshot.origin,
            snapshot.step,
            snapshot.unsaved,
            *counts,
            used,
            tuple(each.digest for each in campaign.packed),
        )
        file = self.folder / f"{self._next_moment():{_STAMP}}_{snapshot.sitting}.autosave"
        with reading_back(self.folder):
            text = self._packed(encounter)
            decode(decode_json(encounter_text(_novel(encounter, self._sound))), None, pictures)

        def check(draft: Path) -> None:
            with reading_back(self.folder), unzipped(draft) as archive:
                _about(archive)
                member_of(archive, ENCOUNTER)  # The zip's checksum stands for the text.

        make_folder(self._picture_folder)
        for digest in used:
            self._store(self._picture_folder / digest, pictures[digest])
        for digest, other in others.items():
            make_folder(self._scene_folder)
            self._store(self._scene_folder / digest, other)
        with (
            replacing(file, check) as stream,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=_QUICK) as archive,
        ):
            archive.writestr(_ABOUT, json.dumps(to_json(about)))
            write_encounter(archive, text, campaign)
            if campaign != ONE_SCENE:
                archive.writestr(SCENE_LIST, listed(campaign))
        self._sound = encounter
        return self.version(file)

    def trust(self, encounter: Encounter) -> None:
        """Marks an encounter just read from a file as valid, so that its parts need no reading back."""
        self._sound = encounter

    def _packed(self, encounter: Encounter) -> bytes:
        """Encodes an encounter as JSON.

        The window waits while Python encodes, so the ground is encoded again only when it changes.
        """
        scene = encounter.scene
        if scene.ground is not self._ground[0]:
            ground = encode(Encounter(Scene(map=Map(ground=scene.ground))))["ground"]
            self._ground = scene.ground, msgspec.Raw(msgspec.json.encode(ground))
        rest = replace(encounter, scene=scene.with_map(ground=Heights(), cover=()))
        return encounter_text(rest, {"ground": self._ground[1], "cover": scene.cover})

    def _next_moment(self) -> datetime:
        """Returns a time for a new version, later than every other even if the clock has been put back."""
        now, newest = datetime.now(UTC), next(self.versions(), None)
        return max(now, newest.when + timedelta(microseconds=1)) if newest else now

    def _store(self, file: Path, content: bytes) -> None:
        """Writes a shared file, unless it is there and whole."""
        with suppress(OSError):
            status = file.stat()
            stamp = file.name, status.st_size, status.st_mtime_ns
            if file.is_file() and (stamp in self._sound_files or file.read_bytes() == content):
                self._sound_files.add(stamp)
                return
        with replacing(file) as stream:
            stream.write(content)

    def thin(self, now: datetime) -> None:
        """Deletes the versions not worth keeping, and old pictures, scenes and drafts that nothing uses."""
        for version in surplus(list(self.versions()), now):
            self._known.pop(version.file, None)
            with suppress(OSError):
                version.file.unlink()
        if all(file in self._known for file in self.files()):  # A version that could not be read may need any picture.
            used = {digest for each in self.versions() for digest in (*each.about.pictures, *each.about.scenes)}
            for folder in (self._picture_folder, self._scene_folder):
                with suppress(OSError):
                    remove_stale(file for file in folder.iterdir() if file.name not in used)
        remove_drafts(self.folder)


def _about(archive: zipfile.ZipFile) -> About:
    if _ABOUT not in archive.namelist():
        raise InputError(t("input.missing", "it is missing"), _ABOUT)
    return read(decode_json(member_of(archive, _ABOUT)), About)


def _novel(encounter: Encounter, sound: Encounter) -> Encounter:
    """Strips an encounter of the bulk that it shares with one already verified, so that checking is cheap."""
    scene, earlier = encounter.scene, sound.scene
    shared = {id(part) for part in (*earlier.cover, *earlier.tokens, *sound.log.tail)}
    novel = replace(
        scene, tokens=tuple(replace(each, sheets={}) if id(each) in shared else each for each in scene.tokens)
    ).with_map(
        ground=Heights() if scene.ground is earlier.ground else scene.ground,
        cover=tuple(each for each in scene.cover if id(each) not in shared),
    )
    lines = (line for line in encounter.log.tail if id(line) not in shared)  # Whole pages are read back as written.
    return replace(encounter, scene=novel, log=Journal(lines))
