"""Packs the scenes that are not open, and writes and reads the list of them that saves and autosaves hold."""

import json
from collections.abc import Callable
from typing import Annotated

from tacmap.files.format.paged_log import encounter_text, read_encounter
from tacmap.files.io.reading import decode_json
from tacmap.files.pictures.store import Pictures, digest_of, pictures_used
from tacmap.play.state.campaign import LONGEST_NAME, MOST_SCENES, Campaign, Packed, SceneEntry
from tacmap.play.state.encounter import Encounter
from tacmap.schema import Field, InputError, Record, read, to_json, within
from tacmap.text import t

SCENE_LIST = "scenes.json"
_Id = Annotated[int, Field(low=1, high=10**9)]


class ListedScene(Record, frozen=True):
    id: _Id
    name: Annotated[str, Field(longest=LONGEST_NAME)] = ""
    file: str = ""
    """The member that holds its encounter. The open scene has none."""
    thumbnail: str = ""


class SceneList(Record, frozen=True):
    scenes: Annotated[tuple[ListedScene, ...], Field(longest=MOST_SCENES)]
    open: _Id
    shown: _Id


def member_for(packed: Packed) -> str:
    return f"scenes/{packed.digest}.json"


def _described(text: bytes, encounter: Encounter, paged: bool) -> Packed:
    scene = encounter.scene
    party = sum(token.side == "players" for token in scene.tokens)
    counts = len(scene.tokens), party, encounter.turn.round
    return Packed(digest_of(text), text, tuple(pictures_used(scene)), *counts, paged)


def pack(encounter: Encounter) -> Packed:
    """Raises InputError."""
    return _described(encounter_text(encounter), encounter, paged=True)


def unpack(packed: Packed, pictures: Pictures) -> Encounter:
    """Raises InputError."""
    return read_encounter(packed.text, None, pictures, packed.paged)[0]


def checked(text: bytes, pictures: Pictures, paged: bool = False) -> Packed:
    """Reads a scene's text to prove that it opens, and keeps it packed. Raises InputError."""
    encounter = read_encounter(text, None, pictures, paged)[0]
    return _described(text, encounter, paged or text == encounter_text(encounter))


def listed(campaign: Campaign) -> bytes:
    scenes = tuple(
        ListedScene(each.id, each.name, member_for(each.packed) if each.packed else "", each.thumbnail)
        for each in campaign.scenes
    )
    return json.dumps(to_json(SceneList(scenes, campaign.open_id, campaign.shown_id))).encode()


def read_list(text: bytes) -> SceneList:
    """Raises InputError."""
    with within(SCENE_LIST):
        found = read(decode_json(text), SceneList)
        ids = [each.id for each in found.scenes]
        if len(set(ids)) < len(ids):
            raise InputError(t("file.same_id", "two entries have the same id"), "scenes")
        for key, scene_id in (("open", found.open), ("shown", found.shown)):
            if scene_id not in ids:
                raise InputError(t("scenes.no_such", "no scene has the id {id}", id=scene_id), key)
        for n, each in enumerate(found.scenes):
            if bool(each.file) == (each.id == found.open):
                raise InputError(t("scenes.needs_file", "every scene but the open one names a file"), "scenes", n)
        return found


def campaign_from(found: SceneList, fetch: Callable[[str], Packed | None], pictures: Pictures) -> Campaign:
    """Builds a campaign, fetching each scene by its file. One for which `fetch` gives None is left out."""
    entries = (
        SceneEntry(each.id, each.name, fetch(each.file) if each.file else None, each.thumbnail) for each in found.scenes
    )
    kept = tuple(
        each if each.thumbnail in pictures else each._replace(thumbnail="")
        for each in entries
        if each.packed or each.id == found.open
    )
    return Campaign(kept, found.open, found.shown if any(each.id == found.shown for each in kept) else found.open)
