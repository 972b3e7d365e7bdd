"""Opens either form of an encounter, and writes `.tacmap` files."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tacmap.files.format.log import collector_paused
from tacmap.files.format.paged_log import checksum, encounter_text, read_encounter
from tacmap.files.io.atomic import remove_drafts, replacing
from tacmap.files.io.reading import MOST_BYTES, read_bytes
from tacmap.files.pictures.store import Pictures, keep, picture_format, pictures_used, pixel_size
from tacmap.files.store.scenes import SCENE_LIST, campaign_from, checked, listed, member_for, read_list
from tacmap.play.run.steps import Step
from tacmap.play.state.campaign import ONE_SCENE, Campaign, Packed
from tacmap.play.state.encounter import Encounter
from tacmap.schema import InputError, within
from tacmap.text import t

MOST_JSON_BYTES = 128 * 2**20
MOST_MEMBERS = 5_000
ENCOUNTER = "encounter.json"
_DIRECTORY_BYTES = 2**20


class Whole(NamedTuple):
    """All that a file holds: its open scene, any steps to play there, and the list of its scenes."""

    encounter: Encounter
    steps: tuple[Step, ...]
    campaign: Campaign = ONE_SCENE


def load(path: Path, pictures: Pictures) -> tuple[Encounter, tuple[Step, ...]]:
    """Returns the open scene of a file and its steps, as `load_whole` does."""
    return load_whole(path, pictures)[:2]


@collector_paused()
def load_whole(path: Path, pictures: Pictures) -> Whole:
    """Opens a `.tacmap` or encounter JSON file, and adds its pictures to the store. Raises InputError."""
    with within(file=str(path)):
        data = read_bytes(path)
        if data.startswith(b"PK"):
            carried: Pictures = {}  # A save is judged by what it holds, not by what happens to be open.
            with unzipped(data) as archive:
                _gather_pictures(archive, carried)
                text = member_of(archive, ENCOUNTER)
            opened = read_encounter(text, None, carried, is_paged(archive, text))
            campaign = _campaign_in(data, carried)
            pictures.update(carried)
            return Whole(*opened, campaign)
        _check_json_size(len(data))
        return Whole(*read_encounter(data, path.parent, pictures))


def _campaign_in(data: bytes, pictures: Pictures) -> Campaign:
    with unzipped(data) as archive:
        names = archive.namelist()
        if SCENE_LIST not in names:
            if any(PurePosixPath(name).match("scenes/*.json") for name in names):
                raise InputError(t("input.missing", "it is missing"), SCENE_LIST)
            return ONE_SCENE
        found = read_list(_text_of(archive, SCENE_LIST))
        texts = {name: _text_of(archive, name) for name in {each.file for each in found.scenes if each.file}}

    @cache
    def fetch(name: str) -> Packed:
        with within(name):
            return checked(texts[name], pictures, is_paged(archive, texts[name]))

    return campaign_from(found, fetch, pictures)


def _text_of(archive: zipfile.ZipFile, name: str) -> bytes:
    with within(name):
        if name not in archive.namelist():
            raise InputError(t("input.missing", "it is missing"))
        _check_json_size(archive.getinfo(name).file_size)
    return member_of(archive, name)


def scenes_in(path: Path) -> dict[str, bytes]:
    """By hash, the text of each packed scene that can be read from a save. Empty if there is no such save."""
    found: dict[str, bytes] = {}
    with suppress(InputError), unzipped(read_bytes(path)) as archive:
        for name in dict.fromkeys(archive.namelist()):
            if PurePosixPath(name).parent.name == "scenes":
                with suppress(zipfile.BadZipFile, zlib.error, EOFError):
                    keep(found, member_of(archive, name))
    return found


def _check_json_size(size: int) -> None:
    if size > MOST_JSON_BYTES:
        most = MOST_JSON_BYTES // 2**20
        raise InputError(t("save.json_too_big", "the encounter's text is over the limit of {most} MB", most=most))


@contextmanager
def unzipped(data: bytes | Path) -> Iterator[zipfile.ZipFile]:
    """Opens a save's zip and checks its limits.

    Members are only ever read into memory, so their names reach nothing on disk. Raises InputError.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(data) if isinstance(data, bytes) else data) as archive:
            members = archive.infolist()
            if ENCOUNTER not in archive.namelist():
                raise InputError(t("save.no_encounter", "the zip file has no encounter.json"))
            if len(members) > MOST_MEMBERS:
                raise InputError(t("save.too_many", "it holds more than {most} files", most=MOST_MEMBERS))
            if sum(member.file_size for member in members) > MOST_BYTES:
                raise InputError(t("save.too_big", "it unpacks to more than the limit for a save"))
            _check_json_size(archive.getinfo(ENCOUNTER).file_size)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError) as error:
        raise InputError(t("save.damaged", "the save is damaged or cut off ({why})", why=str(error))) from None


def member_of(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others unpack without a bound.
        raise NotImplementedError("unsupported compression")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def write_encounter(archive: zipfile.ZipFile, text: bytes, campaign: Campaign) -> None:
    """Writes what `encounter_text` gave. The member's comment lists the checksums of the file's paged texts."""
    archive.writestr(ENCOUNTER, text, zipfile.ZIP_DEFLATED)
    paged = (text, *(each.text for each in campaign.packed if each.paged))
    archive.getinfo(ENCOUNTER).comment = b" ".join(checksum(each) for each in paged if b"\n" in each)


def is_paged(archive: zipfile.ZipFile, text: bytes) -> bool:
    """Whether a save or autosave vouches for the text of one of its scenes."""
    checksums = archive.getinfo(ENCOUNTER).comment.split()
    return bool(checksums) and checksum(text) in checksums


def _gather_pictures(archive: zipfile.ZipFile, pictures: Pictures) -> None:
    for name in dict.fromkeys(archive.namelist()):
        member = PurePosixPath(name)
        if member.parent.name == "pictures" and not member.name.startswith("."):  # macOS adds hidden files.
            with within(name):
                pixel_size(picture := member_of(archive, name))
            keep(pictures, picture)


def pictures_in(path: Path) -> Pictures:
    """The pictures that can be read from a save, even if the rest cannot. Empty if there is no such save."""
    found: Pictures = {}
    with suppress(InputError), unzipped(read_bytes(path)) as archive:
        for name in dict.fromkeys(archive.namelist()):
            if PurePosixPath(name).parent.name == "pictures":
                with suppress(zipfile.BadZipFile, zlib.error, EOFError):
                    keep(found, member_of(archive, name))
    return found


@contextmanager
def reading_back(path: Path) -> Iterator[None]:
    """Turns a fault in what was about to be saved into a refusal to save it."""
    try:
        yield
    except (InputError, UnicodeError, TypeError, KeyError) as error:
        why = InputError(error.cause, *error.path).text if isinstance(error, InputError) else repr(error)
        cause = t("save.unsound", "nothing was saved, since it would not open again ({why})", why=why)
        raise InputError(cause, file=str(path)) from None


def all_pictures(encounter: Encounter, campaign: Campaign) -> list[str]:
    """Returns the hashes of the pictures of every scene."""
    return sorted({*pictures_used(encounter.scene), *campaign.pictures})


def save(path: Path, encounter: Encounter, pictures: Pictures, campaign: Campaign = ONE_SCENE) -> None:
    """Writes a `.tacmap`, which must open before it replaces the old file.

    Raises InputError, and then leaves any earlier file whole.
    """

    def check(draft: Path) -> None:
        with reading_back(path):
            load(draft, {})

    with reading_back(path):
        text = encounter_text(encounter)
        carried = {digest: pictures[digest] for digest in all_pictures(encounter, campaign)}
    with replacing(path, check) as stream, zipfile.ZipFile(stream, "w") as archive:
        write_encounter(archive, text, campaign)
        if campaign != ONE_SCENE:
            archive.writestr(SCENE_LIST, listed(campaign), zipfile.ZIP_DEFLATED)
        for name, scene in {member_for(each): each for each in campaign.packed}.items():
            archive.writestr(name, scene.text, zipfile.ZIP_DEFLATED)
        for digest, picture in carried.items():
            archive.writestr(f"pictures/{digest}.{picture_format(picture)}", picture)
    remove_drafts(path.parent)


def fingerprint(path: Path) -> str:
    """Returns a hash of a save's tail, or an empty string if there is no file.

    It changes with the content, since a zip ends with its members' checksums.
    """
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as stream:
            stream.seek(max(0, path.stat().st_size - _DIRECTORY_BYTES))
            return hashlib.sha256(stream.read()).hexdigest()
    except OSError:
        return ""
