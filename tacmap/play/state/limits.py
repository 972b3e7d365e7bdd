"""Holds every change to the limits that a file is read under, so that whatever is on the map can be saved."""

from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

import numpy as np

from tacmap.cache import differing
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Ints
from tacmap.geometry.mask import Mask
from tacmap.play.state.encounter import Encounter
from tacmap.scene import GROUND, Cover, Scene, Token
from tacmap.scene.cover import MOST_VERTICES
from tacmap.scene.edits import COVER_FULL, MOST_COVER, MOST_TOKENS, TOKENS_FULL, check_on_map
from tacmap.scene.map import MOST_STAIRS
from tacmap.scene.memory import MOST_REMEMBERED
from tacmap.scene.sculpt import HIGHEST_YD, MOST_GROUND
from tacmap.schema import InputError, Record, read, replace, to_json, within
from tacmap.text import Text, t

MOST_LOG_LINES = 1_000_000
MOST_FOG_CHUNKS = 200_000
FARTHEST_FOG_CHUNK = 20_000
_GROUND_FULL = t("limit.ground", "an encounter holds at most {most} hexes of raised or sunken ground", most=MOST_GROUND)
_LOG_FULL = t("limit.log", "an encounter's log holds at most {most} lines", most=MOST_LOG_LINES)
_FOG_FULL = t("limit.fog", "the uncovered ground is more, or farther off, than an encounter can hold")
_MEMORY_FULL = t("limit.memory", "too much has changed out of the players' sight: uncover it with the fog tool")
Limited = TypeVar("Limited")


def check_limits(before: Encounter, after: Encounter) -> None:
    """Raises InputError if the change passes a limit.

    Only the parts that are not shared with `before` are looked at, so the cost follows the edit and not the map.
    """
    old, new = before.scene, after.scene
    _check_count(old.tokens, new.tokens, MOST_TOKENS, TOKENS_FULL)
    _check_count(old.cover, new.cover, MOST_COVER, COVER_FULL)
    _check_count(old.ground, new.ground, MOST_GROUND, _GROUND_FULL)
    was, now = old.knowledge, new.knowledge
    _check_count(was.former_cover, now.former_cover, MOST_REMEMBERED, _MEMORY_FULL)
    _check_count(was.former_ground, now.former_ground, MOST_GROUND, _MEMORY_FULL)
    _check_count(was.changed_stairs, now.changed_stairs, MOST_STAIRS, _MEMORY_FULL)
    _check_count(was.changed_holes, now.changed_holes, MOST_REMEMBERED, _MEMORY_FULL)
    _check_count(before.log, after.log, MOST_LOG_LINES, _LOG_FULL)
    if new.ground is not old.ground:
        _check_ground(new.ground, new.ground.differences(old.ground))
    for mask in _changed(_masks(old), _masks(new)):
        _check_fog(mask)
    for cover in _changed(*differing(old.cover, new.cover)):
        _check_cover(cover)
    for hole in _changed(was.changed_holes, now.changed_holes):
        _read_back(hole)
    for token in _changed(old.tokens, new.tokens):
        _check_token(token, old.find(token.id))
    for record in _changed(_records(before), _records(after)):
        if record is not None:
            _read_back(record)


def _masks(scene: Scene) -> Iterator[Mask]:
    for known in (scene.knowledge.on(GROUND), *scene.knowledge.upstairs):
        yield from (known.revealed, known.explored)


def _records(encounter: Encounter) -> tuple[Record | None, ...]:
    scene = encounter.scene
    return scene.picture, scene.switches, encounter.turn, *scene.effects, *scene.map.levels, *scene.map.stairs


def _changed(old: Iterable[Limited], new: Iterable[Limited]) -> Iterator[Limited]:
    if new is not old:
        shared = set(map(id, old))
        yield from (part for part in new if id(part) not in shared)


def _check_count(old: Sized, new: Sized, most: int, refusal: Text) -> None:
    """Raises InputError if a collection grows past its limit. One already over it can still be cut down."""
    if len(new) > max(most, len(old)):
        raise InputError(refusal)


def _read_back(record: Record) -> None:
    """Validates a record by putting it through the file reader, which knows the bounds of each field."""
    read(to_json(record), type(record))


def _check_ground(ground: Heights, shaped: Ints) -> None:
    heights = ground.at_each(*shaped.T)
    if heights.any():
        check_on_map([np.abs(shaped[heights != 0]).max(axis=0)])
        if not np.abs(heights).max() <= HIGHEST_YD:
            raise InputError(t("limit.height", "the ground can be at most {most} yards up or down", most=HIGHEST_YD))


def _check_fog(mask: Mask) -> None:
    farthest = max((max(abs(column), abs(row)) for column, row in mask.chunks), default=0)
    if len(mask.chunks) > MOST_FOG_CHUNKS or farthest > FARTHEST_FOG_CHUNK:
        raise InputError(_FOG_FULL)


def _check_cover(cover: Cover) -> None:
    if len(cover.points) > MOST_VERTICES:
        raise InputError(t("limit.corners", "a piece of cover has at most {most} corners", most=MOST_VERTICES))
    check_on_map(cover.points)
    _read_back(replace(cover, polygon=(), line=()))


def _check_token(token: Token, old: Token | None) -> None:
    check_on_map([token.hex])
    with within(token.name[:60]):
        _read_back(replace(token, sheets={}))
        for sheet in _changed(old.sheets.values() if old else (), token.sheets.values()):
            _read_back(sheet)
