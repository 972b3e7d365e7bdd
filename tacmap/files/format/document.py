"""The top level of the encounter format, made from the fields of the records that an encounter holds.

A field added to `Map`, `Knowledge`, `Scene` or `Encounter` is saved and read under its own name with no change here.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple

import msgspec

from tacmap.files.format.fog import Chunks, chunks_of, mask_of
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid
from tacmap.geometry.mask import Mask
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.play.state.limits import MOST_LOG_LINES
from tacmap.rules.api.registry import SYSTEMS
from tacmap.scene import Cover, HexField, Knowledge, Map, Scene
from tacmap.scene.edits import MOST_COVER, MOST_TOKENS
from tacmap.scene.knowledge import FloorKnowledge
from tacmap.scene.map import MOST_LEVELS, MOST_STAIRS, Stairs
from tacmap.scene.memory import FormerGround
from tacmap.scene.position import GROUND, LevelName
from tacmap.scene.sculpt import HIGHEST_YD, MOST_GROUND
from tacmap.schema import Field, Record, read, to_json, within
from tacmap.schema.record import hints_of

VERSION = 2

Json = dict[str, Any]


class GroundHex(Record, frozen=True):
    hex: HexField
    height: Annotated[float, Field(low=-HIGHEST_YD, high=HIGHEST_YD)]


# Python allows no field called `from` in a class statement.
_SavedStairs: Any = msgspec.defstruct(
    "Stairs", [("hex", HexField), ("to", LevelName), ("from", LevelName, GROUND)], bases=(Record,), frozen=True
)


class _SavedFloorFog(Record, frozen=True):
    level: LevelName
    revealed: Chunks = ()
    explored: Chunks = ()


class Document(Record, frozen=True):
    """The keys that `decode` and `encode` handle themselves: most depend on the rule system, and stay plain JSON."""

    version: Annotated[int, Field(low=1)] = VERSION
    system: Annotated[str, Field(words=SYSTEMS)] = Scene().system
    map: str = ""
    """The path of a picture or a map to import."""
    cover: Annotated[tuple[Cover, ...], Field(longest=MOST_COVER)] = ()
    tokens: Annotated[tuple[Json, ...], Field(longest=MOST_TOKENS)] = ()
    effects: tuple[Json, ...] = ()
    log: Annotated[tuple[LogLine, ...], Field(longest=MOST_LOG_LINES)] = ()
    pending: Json | None = None
    steps: tuple[Json, ...] = ()
    weapons: tuple[Json, ...] = ()
    melee: tuple[Json, ...] = ()
    skipped: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()
    """These four come from `tacmap import`, whose output can be opened as it is."""


class _SavedAs(NamedTuple):
    """How a field is saved when its type is not JSON as it stands."""

    hint: Any
    write: Callable[[Any], Any] = to_json
    read: Callable[[Any], Any] = lambda saved: saved
    key: str = ""
    """Its key in the file, if that is not the field's name."""


def _saved_by_hex(kind: type[Heights | FormerGround]) -> _SavedAs:
    return _SavedAs(
        Annotated[tuple[GroundHex, ...], Field(longest=MOST_GROUND)],
        lambda ground: [{"hex": at, "height": height} for at, height in ground.items()],
        lambda saved: kind({each.hex: each.height for each in saved}),
    )


_SAVED_AS: dict[Any, _SavedAs] = {
    Grid: _SavedAs(bool, lambda grid: grid.pointy, Grid, "pointy"),
    Heights: _saved_by_hex(Heights),
    FormerGround: _saved_by_hex(FormerGround),
    Mask: _SavedAs(Chunks, lambda mask: to_json(chunks_of(mask)), mask_of),
    tuple[Stairs, ...]: _SavedAs(
        Annotated[tuple[_SavedStairs, ...], Field(longest=MOST_STAIRS)],
        lambda stairs: [{"hex": each.hex, "from": each.from_level, "to": each.to_level} for each in stairs],
        lambda saved: tuple(Stairs(each.hex, each.to, getattr(each, "from")) for each in saved),
    ),
    tuple[FloorKnowledge, ...]: _SavedAs(
        Annotated[tuple[_SavedFloorFog, ...], Field(longest=MOST_LEVELS)],
        lambda fog: to_json([_SavedFloorFog(f.level, chunks_of(f.revealed), chunks_of(f.explored)) for f in fog]),
        lambda saved: tuple(FloorKnowledge(f.level, mask_of(f.revealed), mask_of(f.explored)) for f in saved),
    ),
}
_PARTS: tuple[type[Record], ...] = (Map, Knowledge, Scene, Encounter)


@cache
def _plain_fields(part: type[Record]) -> dict[str, _SavedAs]:
    """By name, the fields of a part that are neither parts themselves nor keys of `Document`."""
    hints = ((name, hint) for name, hint in hints_of(part).items() if name not in Document.__struct_fields__)
    forms = ((name, _SAVED_AS.get(hint) or _SavedAs(hint)) for name, hint in hints if hint not in _PARTS)
    return {name: form._replace(key=form.key or name) for name, form in forms}


_WholeDocument = msgspec.defstruct(
    "WholeDocument",
    [(form.key, form.hint, None) for part in _PARTS for form in _plain_fields(part).values()],
    bases=(Document,),
    frozen=True,
)


def read_document(source: Json) -> Document:
    """Checks every top-level key. `fields_in` gives those that are not attributes of `Document`. Raises InputError."""
    document: Document = read(source, _WholeDocument)  # type: ignore[assignment]
    return document


def fields_in(document: Document, part: type[Record]) -> dict[str, Any]:
    """The fields of one part that a document gives, as arguments for that part. Raises InputError."""
    fields = {}
    for name, form in _plain_fields(part).items():
        if (saved := getattr(document, form.key)) is not None:
            with within(form.key):
                fields[name] = form.read(saved)
    return fields


def keys_for(part: Record) -> Json:
    """The top-level keys that save one part's plain fields. Defaults are left out."""
    defaults = type(part)()
    return {
        form.key: form.write(getattr(part, name))
        for name, form in _plain_fields(type(part)).items()
        if getattr(part, name) != getattr(defaults, name)
    }
