"""Which file the open encounter belongs to, whether it has changed since, and its autosaved versions."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QObject, Signal

from tacmap.assets import resource
from tacmap.files.pictures.store import Pictures
from tacmap.files.store.autosaves import Snapshot
from tacmap.files.store.saves import all_pictures, pictures_in
from tacmap.files.store.settings import MOST_RECENT, documents_folder
from tacmap.files.store.versions import Origin, Version, unsaved_work
from tacmap.play.odds.maps import Work
from tacmap.play.setup.editing import with_names_in
from tacmap.play.state.encounter import Encounter
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import Text, t, verbatim
from tacmap.ui.features.documents.arrivals import (
    SUFFIX,
    Arrival,
    Contents,
    has_changed,
    read_file,
    read_last,
    read_version,
    when,
)
from tacmap.ui.features.documents.autosaver import Autosaver
from tacmap.ui.features.documents.opener import Opener, first_sight
from tacmap.ui.features.documents.saver import Saver, Saving
from tacmap.ui.map.images import start_decoding
from tacmap.ui.shell.language import language, tr, words
from tacmap.ui.shell.workspace import Notice, Workspace

__all__ = ["SUFFIX", "OpenFile", "title_of"]


def title_of(origin: Origin) -> Text:
    if origin.name:
        return verbatim(origin.name)
    return t("file.demo", "Demo") if origin.is_demo else t("file.untitled", "Untitled")


class OpenFile(QObject):
    """Opens and restores encounters, and tracks the open one's file and unsaved changes.

    Whatever fails to open leaves the open encounter as it was.
    """

    changed = Signal()
    leaving = Signal()
    """The open encounter is about to give way to another."""
    opened = Signal()
    restore_wanted = Signal(Version)

    def __init__(self, workspace: Workspace, autosaver: Autosaver | None = None) -> None:
        super().__init__(workspace)
        self._workspace, self.autosaver = workspace, autosaver
        self.origin, self._sitting = Origin(), uuid4().hex[:12]
        self._saved: Contents | None = self._contents
        self._offered = self._saved
        self._demo = "", "", ""
        """The last demo opened, the language of its names, and its sitting."""
        self._store = autosaver.store if autosaver else None
        self.may_leave: Callable[[], bool] = self.secure
        """Whether the open encounter may be replaced. A window puts in its own, which can ask the GM."""
        self.saver, self.opener = Saver(workspace), workspace.part(Opener)
        self.saver.saved.connect(self._adopt)
        workspace.changed.connect(self._autosave)

    @property
    def path(self) -> Path | None:
        return Path(self.origin.path) if self.origin.path else None

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        recent = self._workspace.settings.recent
        return Path(recent[0]).parent if recent else documents_folder()

    @property
    def _contents(self) -> Contents:
        return Contents(self._workspace.session.encounter, self._workspace.session.campaign)

    @property
    def is_demo(self) -> bool:
        return self.origin.is_demo

    @property
    def title(self) -> Text:
        return title_of(self.origin)

    @property
    def modified(self) -> bool:
        return self._contents != self._saved

    def _autosave(self, even_unchanged: bool = False) -> None:
        """Queues an autosave if the encounter has changed.

        An empty map is never autosaved, so the newest version is always worth having.
        """
        session = self._workspace.session
        encounter, campaign = contents = self._contents
        if self.autosaver and self._sitting and not contents.is_empty:
            changed, self._offered = contents != self._offered, contents
            if changed or even_unchanged:
                step = session.history.present.label
                if session.verdict:
                    step = t("autosave.in_hand", "In hand: {action}", action=session.verdict.title)
                self.autosaver.offer(Snapshot(self._sitting, encounter, self.origin, step, self.modified, campaign))

    def secure(self) -> bool:
        """Brings the autosave up to date, and says whether the encounter could now be closed with nothing lost."""
        self.saver.finish()
        self._autosave()
        return bool(self.autosaver and self.autosaver.flush()) or not self.modified

    def versions(self) -> list[Version]:
        """Returns the autosaved versions of every encounter, newest first."""
        self.secure()
        return list(self.autosaver.store.versions()) if self.autosaver else []

    def _begin(self, contents: Contents, origin: Origin, unsaved: bool = False) -> None:
        self.opener.cancel()
        self.secure()
        self.leaving.emit()
        left = self.autosaver.latest if self.autosaver else None
        left = left if left and left.sitting == self._sitting and left.about.unsaved else None
        self.origin, self._sitting = origin, ""  # Nothing is autosaved while the two encounters change places.
        try:
            self._workspace.open(*contents)
        finally:
            self._sitting, self._offered = uuid4().hex[:12], self._contents
            self._saved = None if unsaved else self._offered
        self.changed.emit()
        self.opened.emit()
        if left:
            text = t(
                "autosave.left", "“{name}” is kept in File > Unsaved encounters.", name=title_of(left.about.origin)
            )
            self._offer(text, t("autosave.go_back", "Go back to it"), left)

    def _offer(self, text: Text, button: Text, version: Version) -> None:
        self._workspace.noticed.emit(Notice(text, buttons=((button, partial(self.restore_wanted.emit, version)),)))

    def new(self) -> None:
        scene = self._workspace.scene
        self._begin(Contents(Encounter(Scene(scene.system, switches=scene.switches))), Origin())

    def open_demo(self, name: str, title: str = "") -> None:
        path, workspace = resource("demos", f"{name}.json"), self._workspace
        demo = read_file(path, workspace.session.random, self._store, workspace.pictures).contents.encounter
        named = replace(demo, scene=with_names_in(demo.scene, language()))
        self._begin(Contents(named), Origin(title, is_demo=True))
        self._demo = name, language(), self._sitting

    def follow_the_language(self) -> None:
        """Opens a demo again if nothing has been done in it and its names are not in the window's language."""
        name, named_in, sitting = self._demo
        if sitting == self._sitting and named_in != language() and len(self._workspace.session.history.moments) == 1:
            self.open_demo(name, self.origin.name)

    def open(self, path: Path) -> None:
        """Starts opening an encounter file, and then offers any autosaved changes that it lacks."""
        self.saver.finish()
        self._fetch(path.name, partial(read_file, path, self._workspace.session.random, self._store))

    def restore(self, version: Version) -> None:
        """Starts opening an autosaved version, which then becomes the newest."""
        assert self._store
        name = words(title_of(version.about.origin))
        self._fetch(name, partial(read_version, version, self._store), as_newest=True)

    def reopen_last(self, otherwise: Callable[[], None]) -> None:
        """Starts opening the newest undamaged autosave, or else the most recent file, or else calls `otherwise`."""
        recent, random = self._workspace.settings.recent, self._workspace.session.random
        if recent or (self._store and self._store.files()):
            name = tr("file.last", "the last encounter")
            self._fetch(name, partial(read_last, recent, random, self._store), otherwise)
        else:
            otherwise()

    def _fetch(
        self,
        name: str,
        read: Callable[[Pictures], Arrival | None],
        otherwise: Callable[[], None] = lambda: None,
        as_newest: bool = False,
    ) -> None:
        """Reads in a thread, and opens what arrives. What the GM has done meanwhile is made safe first."""
        before, pictures = self._contents, dict(self._workspace.pictures)
        known, begun = set(pictures), {}

        def work() -> Work[Arrival | None]:
            if arrival := read(pictures):
                picture = arrival.contents.encounter.scene.picture
                if picture and picture.hash in pictures.keys() - known:  # Another core decodes it meanwhile.
                    begun[picture.hash] = start_decoding(pictures[picture.hash])
                yield from first_sight(arrival.contents.encounter)
            return arrival

        def arrive(arrival: Arrival | None) -> None:
            if self._contents != before and not self.may_leave():
                return
            if arrival is None:
                otherwise()
                return
            self._workspace.pictures |= pictures
            for digest, decoding in begun.items():
                self._workspace.images.take_over(digest, *decoding)
            self._take_up(arrival)
            if as_newest or arrival.file:
                self._autosave(even_unchanged=True)

        self.opener.start(name, work(), arrive)

    def _take_up(self, arrival: Arrival) -> None:
        self._begin(arrival.contents, arrival.origin, arrival.unsaved)
        if arrival.remark:
            self._workspace.noticed.emit(arrival.remark)
        if arrival.file:
            self._remember(arrival.file)
            self._offer_newer_changes()

    def _offer_newer_changes(self) -> None:
        for version in unsaved_work(self.versions()) if self.origin.path else ():
            if replace(version.about.origin, restored="", lost_pictures=(), lost_scenes=0) == self.origin:
                text = t("autosave.newer", "This file has changes from {when} that were not saved.", when=when(version))
                self._offer(text, t("autosave.take", "Bring them back"), version)
                break

    def doubt(self) -> Text | None:
        """Returns why saving over the encounter's own file might lose something, or None if it is safe."""
        if self.path is None or not self.path.exists():
            return None
        if has_changed(self.origin):
            return t("file.changed", "Not saved: {name} has changed on disk since it was opened.", name=self.path.name)
        if self.origin.lost_scenes:
            return t(
                "file.lost_scenes", "Not saved: {name} may hold scenes that this version lost.", name=self.path.name
            )
        lost = set(self.origin.lost_pictures) - set(all_pictures(*self._contents))
        if lost and lost & set(pictures_in(self.path)):
            return t(
                "file.holds_pictures", "Not saved: {name} holds pictures that this version lost.", name=self.path.name
            )
        if self._contents.is_empty and not (self._saved and self._saved.is_empty):
            return t("file.emptied", "Not saved: the map is empty, and {name} is not.", name=self.path.name)
        return None

    def _adopt(self, saving: Saving) -> None:
        """Makes a newly saved file the encounter's own.

        Whatever was done while it was being written still counts as unsaved.
        """
        path, self._saved = saving.path, Contents(saving.encounter, saving.campaign)
        written = Origin(path.stem, os.path.realpath(path), saving.fingerprint.result())
        self.origin = replace(written, restored=self.origin.restored)
        self._remember(path)
        self._autosave(even_unchanged=True)
        self.changed.emit()

    def _remember(self, path: Path) -> None:
        recent = dict.fromkeys((str(path.resolve()), *self._workspace.settings.recent))
        self._workspace.configure(recent=tuple(recent)[:MOST_RECENT])
