"""Writes an encounter's text so that its log can be read a page at a time, and reads such a text.

It is ordinary JSON, in which each whole page of the log has a line to itself. A page is encoded and read back once,
however often it is saved. A save lists the checksums of the texts that were written so. Only such a text is taken on
trust: any other, such as one edited by hand, is read in full and its faults are named.
"""

import zlib
from functools import partial
from pathlib import Path

import msgspec

from tacmap.files.format.decode import decode
from tacmap.files.format.document import Json
from tacmap.files.format.encode import encode
from tacmap.files.format.log import collector_paused, with_log_read
from tacmap.files.format.soundness import check_nesting, playable
from tacmap.files.io.reading import decode_json
from tacmap.files.pictures.store import Pictures
from tacmap.play.run.steps import Step
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.play.state.journal import PAGE_LENGTH, Journal, Page
from tacmap.schema import InputError, read, replace, to_json, within
from tacmap.text import t


def checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)


def encounter_text(encounter: Encounter, encoded: Json | None = None) -> bytes:
    """Encodes an encounter, with any keys of `encoded` in place of its own.

    Raises InputError for a page of the log that would not read back.
    """
    fields, log = encode(replace(encounter, log=Journal())) | (encoded or {}), encounter.log
    pages, tail = [_text_of(page) for page in log.pages], _joined(log.tail)
    if pages:
        fields["log"] = msgspec.Raw(b"".join((b"[\n", b"\n,".join(pages), b"\n", b"," if tail else b"", tail, b"]")))
    elif tail:
        fields["log"] = log.tail
    return msgspec.json.encode(fields, enc_hook=to_json)


@collector_paused()
def read_encounter(
    text: bytes, folder: Path | None, pictures: Pictures, paged: bool = False
) -> tuple[Encounter, tuple[Step, ...]]:
    """Reads and checks an encounter's text, as `decode` does its JSON. Raises InputError.

    `paged` vouches that `encounter_text` wrote it, and then the log's whole pages are left unread.
    """
    if paged and b"\n" in text:
        before, *pages, after = text.split(b"\n")
        encounter, steps = playable(*decode(decode_json(before + after.removeprefix(b",")), folder, pictures))
        unread = tuple(_unread(page.removeprefix(b",")) for page in pages)
        return replace(encounter, log=Journal(encounter.log, unread)), steps
    encounter, steps = playable(*decode(decode_json(text), folder, pictures))
    for page in encounter.log.pages:  # They have just been read, so saving need not read them back.
        page.text = _joined(page.items)
    return encounter, steps


def _joined(lines: tuple[LogLine, ...]) -> bytes:
    return msgspec.json.encode(lines, enc_hook=to_json)[1:-1]


def _text_of(page: Page[LogLine]) -> bytes:
    if not page.text:
        _lines_in(text := _joined(page.items))
        page.text = text
    return page.text


def _lines_in(text: bytes) -> tuple[LogLine, ...]:
    source = with_log_read(decode_json(b'{"log":[%b]}' % text))["log"]
    with within("log"):
        lines: tuple[LogLine, ...] = read(source, tuple[LogLine, ...])
        if len(lines) != PAGE_LENGTH:
            raise InputError(
                t("input.count", "it needs {wanted} values, not {got}", wanted=PAGE_LENGTH, got=len(lines))
            )
    check_nesting(lines)
    return lines


def _unread(text: bytes) -> Page[LogLine]:
    return Page(partial(_lines_or_fault, text), text)


def _lines_or_fault(text: bytes) -> tuple[LogLine, ...]:
    """Reads a page that was vouched for. If it is unsound after all, each of its lines says why, and play goes on."""
    try:
        return _lines_in(text)
    except InputError as error:
        return (LogLine(error.text),) * PAGE_LENGTH
