"""Opens either form of an encounter, and writes `.tacmap` files."""

import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import msgspec

from tacmap.files.atomic import replacing
from tacmap.files.decode import decode
from tacmap.files.encode import encode
from tacmap.files.pictures import Pictures, keep, picture_format, pictures_used, pixel_size
from tacmap.files.source import MOST_BYTES, decode_json, read_bytes
from tacmap.play.encounter import Encounter
from tacmap.play.steps import Step
from tacmap.schema import InputError, within
from tacmap.text import t

MOST_JSON_BYTES = 128 * 2**20
_ENCOUNTER = "encounter.json"


def load(path: Path, pictures: Pictures) -> tuple[Encounter, tuple[Step, ...]]:
    """Adds the file's pictures to the store. Raises InputError."""
    with within(file=str(path)):
        data = read_bytes(path)
        if data.startswith(b"PK"):
            return decode(decode_json(_unpack(data, pictures)), None, pictures)
        return decode(decode_json(data), path.parent, pictures)


def _unpack(data: bytes, pictures: Pictures) -> bytes:
    """Members are only ever read into memory, so their names reach nothing on disk."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if _ENCOUNTER not in archive.namelist():
                raise InputError(t("save.no_encounter", "the zip file has no encounter.json"))
            if (
                sum(m.file_size for m in members) > MOST_BYTES
                or archive.getinfo(_ENCOUNTER).file_size > MOST_JSON_BYTES
            ):
                raise InputError(t("save.too_big", "it unpacks to more than the limit for a save"))
            for member in members:
                if PurePosixPath(member.filename).parent.name == "pictures":
                    with within(member.filename):
                        pixel_size(picture := _member(archive, member))
                    keep(pictures, picture)
            return _member(archive, archive.getinfo(_ENCOUNTER))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError) as error:
        raise InputError(t("save.damaged", "the save is damaged or cut off ({why})", why=str(error))) from None


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others unpack without a bound.
        raise NotImplementedError("unsupported compression")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def save(path: Path, encounter: Encounter, pictures: Pictures) -> None:
    """Raises InputError, and then leaves any earlier file whole."""
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_ENCOUNTER, msgspec.json.encode(encode(encounter)), zipfile.ZIP_DEFLATED)
        for digest in pictures_used(encounter.scene):
            archive.writestr(f"pictures/{digest}.{picture_format(pictures[digest])}", pictures[digest])
