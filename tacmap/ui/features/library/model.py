"""The personal library as the window uses it: read when first wanted, with faults told to the GM."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from tacmap.files.store.library import Entry, Library, cover_entry, figure_entry
from tacmap.files.store.settings import home
from tacmap.rules.common.weapon_lists import generic_melee_weapons, generic_weapons
from tacmap.scene import Scene
from tacmap.scene.edits import edit_token
from tacmap.schema import InputError
from tacmap.text import Text, t
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.workspace import Notice, Workspace


class LibraryModel(QObject):
    changed = Signal()
    wanted = Signal()
    """The GM should be shown the library."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.library = Library(home())

    def listed(self) -> list[Entry]:
        """Returns the entries for the encounter's rules: the GM's own, generic weapons, then those from files."""
        system = self._workspace.scene.system
        kept = [each for each in self.library.entries if each.system == system or each.kind == "cover"]
        generic = [
            Entry("weapon", system, weapon) for weapon in (*generic_weapons(system), *generic_melee_weapons(system))
        ]
        return [*(each for each in kept if not each.origin), *generic, *(each for each in kept if each.origin)]

    def _reporting(self, change: Callable[[], None], done: Notice | None) -> None:
        try:
            change()
        except InputError as error:
            done = Notice(error.text, error=True)
        self.changed.emit()
        if troubles := self.library.troubles:
            done, self.library.troubles = Notice(troubles[0], (done.text,) if done else (), error=True), []
        if done:
            self._workspace.noticed.emit(done)

    def refresh(self) -> None:
        self._reporting(self.library.load, None)

    def keep(self, entries: Sequence[Entry]) -> None:
        """Saves entries to the library, and shows a notice."""
        unique = list({entry.key: entry for entry in reversed(entries)}.values())
        names = tuple(entry.item.name for entry in unique)
        done = Notice(t("library.saved", "Saved to your library: {names}.", names=names))
        self._reporting(partial(self.library.add, unique, self._workspace.pictures), done)

    def keep_selection(self) -> None:
        workspace, system = self._workspace, self._workspace.scene.system
        entries = [figure_entry(token, system) for token in workspace.tokens]
        for cover in workspace.cover:
            name = cover.name or tr("library.preset", "{cover}, {height} yd", cover=cover.label, height=cover.top)
            entries.append(cover_entry(cover, system, name))
        self.keep(entries)

    def remove(self, entries: Sequence[Entry], name: str) -> None:
        """Removes entries, and shows a notice with a button to put them back."""
        put_back = partial(self.library.add, entries, dict(self.library.portraits))
        undo = (t("library.put_back", "Put back"), partial(self._reporting, put_back, None))
        done = Notice(t("library.removed", "Removed from your library: {name}.", name=name), buttons=(undo,))
        self._reporting(partial(self.library.remove, entries), done)


def armed(scene: Scene, token_ids: Iterable[int], weapons: Sequence[Any]) -> Scene:
    """Returns the scene with the weapons added to each of these tokens. Raises InputError."""
    from tacmap.files.importers.arrivals import armed_with

    for token in map(scene.token, token_ids):
        for weapon in weapons:
            token = armed_with(token, scene.system, weapon)
        scene = edit_token(scene, token)
    return scene


def give(workspace: Workspace, token_ids: Sequence[int], weapon: Any) -> None:
    """Gives a weapon to tokens as one undo step, selects them and shows a notice."""
    with workspace.reporting():
        scene = armed(workspace.scene, token_ids, [weapon])
        workspace.session.commit(t("history.add", "Add {name}", name=weapon.name), scene)
        workspace.select(token_ids)
        workspace.noticed.emit(Notice(given(scene, token_ids, [weapon])))


def given(scene: Scene, token_ids: Sequence[int], weapons: Sequence[Any]) -> Text:
    """Returns the message that says who was given which weapons."""
    names = tuple(weapon.name for weapon in weapons)
    if len(token_ids) == 1:
        return t("library.given", "Gave {weapons} to {who}.", weapons=names, who=scene.token(token_ids[0]).name)
    return t("library.given_all", "Gave {weapons} to {count} figures.", weapons=names, count=len(token_ids))
