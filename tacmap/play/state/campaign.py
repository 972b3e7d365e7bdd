"""The scenes of one file: their order and names, which is open, which the players are in, and the others packed."""

import re
from itertools import count
from typing import NamedTuple

from tacmap.schema import InputError
from tacmap.text import Text, t, verbatim

MOST_SCENES = 200
LONGEST_NAME = 200


class Packed(NamedTuple):
    """An encounter that is not open, as the text that a file holds, with what a list needs to know of it."""

    digest: str
    """The hash of `text`."""
    text: bytes
    pictures: tuple[str, ...]
    figures: int
    party: int
    """How many of its figures are the players'."""
    round: int
    paged: bool = False
    """Whether the program wrote `text`, so that its log can be read a page at a time."""


class SceneEntry(NamedTuple):
    """One scene in the list."""

    id: int
    name: str = ""
    packed: Packed | None = None
    """None for the open scene, which is the session's encounter."""
    thumbnail: str = ""
    """The hash of a small picture of a packed scene."""

    @property
    def title(self) -> Text:
        return verbatim(self.name) if self.name else t("scenes.numbered", "Scene {number}", number=self.id)


class Campaign(NamedTuple):
    """An immutable list of scenes. Methods that add to it raise InputError past a limit."""

    scenes: tuple[SceneEntry, ...] = (SceneEntry(1),)
    open_id: int = 1
    shown_id: int = 1
    """The scene that the players are in. They learn nothing of any other."""

    @property
    def preparing(self) -> bool:
        """Whether the open scene is one that the players are not in."""
        return self.open_id != self.shown_id

    @property
    def packed(self) -> tuple[Packed, ...]:
        return tuple(each.packed for each in self.scenes if each.packed)

    @property
    def pictures(self) -> set[str]:
        """The hashes of the pictures that the packed scenes use, thumbnails included."""
        thumbnails = {each.thumbnail for each in self.scenes if each.thumbnail}
        return thumbnails.union(*(each.pictures for each in self.packed))

    def entry(self, scene_id: int) -> SceneEntry:
        return self.scenes[self.place_of(scene_id)]

    def place_of(self, scene_id: int) -> int:
        return [each.id for each in self.scenes].index(scene_id)

    def with_entry(self, entry: SceneEntry) -> "Campaign":
        """Replaces the scene of the same id."""
        return self._replace(scenes=tuple(entry if each.id == entry.id else each for each in self.scenes))

    def added(self, name: str, packed: Packed | None = None, thumbnail: str = "") -> "Campaign":
        """Appends a scene, with a new id and a name that no other has."""
        if len(self.scenes) >= MOST_SCENES:
            raise InputError(t("scenes.full", "a file holds at most {most} scenes", most=MOST_SCENES))
        entry = SceneEntry(max(each.id for each in self.scenes) + 1, self._free_name(name), packed, thumbnail)
        return self._replace(scenes=(*self.scenes, entry))

    def _free_name(self, name: str) -> str:
        name, taken = " ".join(name.split())[:LONGEST_NAME], {each.name for each in self.scenes} - {""}
        stem = re.sub(r" \d+$", "", name)[: LONGEST_NAME - 10]
        return name if name not in taken else next(free for n in count(2) if (free := f"{stem} {n}") not in taken)

    def renamed(self, scene_id: int, name: str) -> "Campaign":
        nameless = self.with_entry(self.entry(scene_id)._replace(name=""))
        return self.with_entry(self.entry(scene_id)._replace(name=nameless._free_name(name)))

    def moved(self, scene_id: int, place: int) -> "Campaign":
        others = [each for each in self.scenes if each.id != scene_id]
        others.insert(max(0, place), self.entry(scene_id))
        return self._replace(scenes=tuple(others))

    def opening(self, scene_id: int, left: Packed, thumbnail: str = "") -> "Campaign":
        """Makes another scene the open one. `left` is the one that was open."""
        closed = self.with_entry(self.entry(self.open_id)._replace(packed=left, thumbnail=thumbnail))
        return closed.with_entry(self.entry(scene_id)._replace(packed=None, thumbnail=""))._replace(open_id=scene_id)

    def without(self, scene_id: int) -> "Campaign":
        """Removes a packed scene. If the players were in it, they are now in the open one."""
        shown_id = self.open_id if scene_id == self.shown_id else self.shown_id
        return self._replace(scenes=tuple(each for each in self.scenes if each.id != scene_id), shown_id=shown_id)


ONE_SCENE = Campaign()
