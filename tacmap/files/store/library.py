"""The GM's own figures, weapons and cover presets, which last between encounters."""

import base64
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from tacmap.files.format.decode import read_token
from tacmap.files.format.document import Json
from tacmap.files.format.encode import token_json
from tacmap.files.io.atomic import locked, replacing
from tacmap.files.io.reading import decode_json, read_bytes
from tacmap.files.pictures.store import Pictures, from_base64, keep
from tacmap.rules.api.registry import SYSTEMS, system_named
from tacmap.scene import Cover, Token
from tacmap.schema import Field, InputError, Record, read, replace, to_json, within
from tacmap.schema.record import without_wear
from tacmap.text import Text, t

VERSION = 2
EntryKind = Literal["figure", "weapon", "cover"]
StoredKind = Literal["figure", "weapon", "melee", "cover"]


class Entry(NamedTuple):
    """One figure, weapon or cover preset in the library."""

    kind: EntryKind
    system: str
    item: Any
    origin: str = ""
    """The file that it was imported from."""

    @property
    def key(self) -> tuple[str, ...]:
        """What identifies the entry. Saving again under the same key replaces it."""
        return self.stored_kind, self.system, self.origin, self.item.name

    @property
    def stored_kind(self) -> StoredKind:
        """The kind as the file names it, which tells melee weapons from ranged ones."""
        return "melee" if isinstance(self.item, system_named(self.system).melee_type) else self.kind


class _Stored(Record, frozen=True):
    kind: StoredKind
    system: Annotated[str, Field(words=SYSTEMS)]
    item: Json
    origin: str = ""


class _File(Record, frozen=True):
    version: Annotated[int, Field(low=1)]
    entries: tuple[Any, ...] = ()
    portraits: Annotated[tuple[str, ...], Field(longest=2**30)] = ()


def figure_entry(token: Token, system: str) -> Entry:
    """Makes a library entry of a token, without its number, its place and what the fight has done to it."""
    kept = ("side", "alias", "altitude", "radius", "minor", "notes", "portrait", "drawn_as")
    fresh = Token(re.sub(r"(?<=\S) \d+$", "", token.name), sheets={k: without_wear(v) for k, v in token.sheets.items()})
    return Entry("figure", system, replace(fresh, **{key: getattr(token, key) for key in kept}))


def weapon_entry(weapon: Record, system: str) -> Entry:
    return Entry("weapon", system, without_wear(weapon))


def cover_entry(cover: Cover, system: str, name: str) -> Entry:
    return Entry("cover", system, replace(cover, id=0, name=name, injury=0, open=False, destroyed=False))


def cover_for(entry: Entry, system: str) -> Cover:
    """Returns a preset's cover for a rule system.

    Its own protection holds only under the rules that it was saved with.
    """
    cover: Cover = entry.item
    return cover if entry.system == system else replace(cover, protection=cover.other_protection.get(system))


class Library:
    """The library's file. Every change locks and reads it first, so programs can share it. Methods raise InputError."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "library.json"
        self.entries: tuple[Entry, ...] = ()
        self.portraits: Pictures = {}
        self.troubles: list[Text] = []
        """What the GM has yet to be told."""

    def load(self) -> None:
        """Reads the file. A damaged one is set aside, and the entries that can still be read are kept."""
        if self._read():
            with locked(self.path):
                self._read_and_mend()

    def _read(self) -> Text | None:
        """Takes in the file, and returns its first fault. Portraits stay, for entries that are still on show."""
        self.entries = ()
        with within(file=str(self.path)):
            return self._take(read_bytes(self.path)) if self.path.exists() else None

    def _read_and_mend(self) -> None:
        """Reads the file, and if it is damaged sets it aside and rewrites it. The caller holds the lock."""
        if fault := self._read():
            with within(file=str(self.path)):
                self._set_aside(fault)
            self._write(self.entries)

    def _take(self, data: bytes) -> Text | None:
        """Loads entries from the file's bytes, and returns the first fault, if any.

        A newer program's file is not damaged: it raises InputError and is left alone.
        """
        try:
            source = decode_json(data)
            newer = read(source.get("version"), int) > VERSION
            stored = _File(VERSION) if newer else read(source, _File)
        except InputError as error:
            return error.text
        if newer:
            raise InputError(t("library.newer", "this library is from a newer TacMap"))
        for portrait in stored.portraits:
            keep(self.portraits, from_base64(portrait))
        entries, faults = [], []
        for number, each in enumerate(stored.entries):
            try:
                with within("entries", number):
                    entry = _entry(read(each, _Stored))
                if entry.kind == "figure" and entry.item.portrait and entry.item.portrait not in self.portraits:
                    faults.append(t("library.no_portrait", "the portrait of “{name}” is lost", name=entry.item.name))
                    entry = entry._replace(item=replace(entry.item, portrait=""))
                entries.append(entry)
            except InputError as error:
                faults.append(error.text)
        self.entries = tuple(entries)
        return faults[0] if faults else None

    def _set_aside(self, fault: Text) -> None:
        aside = next(path for n in count(1) if not (path := self.path.with_stem(f"library-damaged-{n}")).exists())
        with replacing(aside) as stream:
            stream.write(read_bytes(self.path))
        self.troubles.append(
            t(
                "library.damaged",
                "Your library was damaged ({why}). Entries rescued: {count}. The old file is kept as {path}.",
                why=fault,
                count=len(self.entries),
                path=str(aside),
            )
        )

    def portrait_of(self, entry: Entry) -> Pictures:
        return {digest: self.portraits[digest] for digest in _portraits_of([entry]) if digest in self.portraits}

    def add(self, entries: Iterable[Entry], pictures: Pictures) -> None:
        new = tuple(entries)
        keys = {entry.key for entry in new}
        with locked(self.path):
            self._read_and_mend()
            self.portraits |= {digest: pictures[digest] for digest in _portraits_of(new) if digest in pictures}
            self._write((*new, *(entry for entry in self.entries if entry.key not in keys)))

    def remove(self, entries: Iterable[Entry]) -> None:
        gone = list(entries)
        with locked(self.path):
            self._read_and_mend()
            self._write(tuple(entry for entry in self.entries if entry not in gone))

    def _write(self, entries: tuple[Entry, ...]) -> None:
        used = [self.portraits[digest] for digest in _portraits_of(entries) if digest in self.portraits]
        stored = _File(VERSION, tuple(map(_stored, entries)), tuple(base64.b64encode(each).decode() for each in used))
        with replacing(self.path) as stream:
            stream.write(msgspec.json.encode(stored))
        self.entries = entries


def _portraits_of(entries: Iterable[Entry]) -> list[str]:
    return sorted({entry.item.portrait for entry in entries if entry.kind == "figure"})


def _stored(entry: Entry) -> _Stored:
    item = token_json(entry.item, entry.system) if entry.kind == "figure" else to_json(entry.item)
    return _Stored(entry.stored_kind, entry.system, item, entry.origin)


def _entry(stored: _Stored) -> Entry:
    if stored.kind == "figure":
        item: Any = read_token(stored.item, stored.system)
    else:
        system = system_named(stored.system)
        item = read(
            stored.item, {"cover": Cover, "weapon": system.weapon_type, "melee": system.melee_type}[stored.kind]
        )
    return Entry("weapon" if stored.kind == "melee" else stored.kind, stored.system, item, stored.origin)
