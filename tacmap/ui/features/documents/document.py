"""Which file the open encounter belongs to, whether it has changed since, and its autosaved versions."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from PySide6.QtCore import QObject, Signal

from tacmap.assets import resource
from tacmap.files.store.autosaves import Snapshot, pieces_of
from tacmap.files.store.saves import all_pictures, fingerprint, load_whole, pictures_in
from tacmap.files.store.settings import MOST_RECENT
from tacmap.files.store.versions import Origin, Version, unsaved_work
from tacmap.play.run.steps import play_steps
from tacmap.play.setup.editing import with_names_in
from tacmap.play.state.campaign import ONE_SCENE, Campaign
from tacmap.play.state.encounter import Encounter
from tacmap.scene import Scene
from tacmap.schema import InputError, replace, within
from tacmap.text import Text, t, verbatim
from tacmap.ui.features.documents.autosaver import Autosaver
from tacmap.ui.features.documents.saver import Saver, Saving
from tacmap.ui.shell.language import language
from tacmap.ui.shell.workspace import Notice, Workspace

SUFFIX = ".tacmap"


def title_of(origin: Origin) -> Text:
    if origin.name:
        return verbatim(origin.name)
    return t("file.demo", "Demo") if origin.is_demo else t("file.untitled", "Untitled")


def when(version: Version) -> str:
    """Returns a version's local date and time as text."""
    return f"{version.when.astimezone():%Y-%m-%d %H:%M:%S}"


class Contents(NamedTuple):
    """All that a file holds."""

    encounter: Encounter
    campaign: Campaign = ONE_SCENE

    @property
    def is_empty(self) -> bool:
        return not (pieces_of(self.encounter.scene) or self.campaign.packed)


class OpenFile(QObject):
    """Opens and restores encounters, and tracks the open one's file and unsaved changes.

    Its methods raise InputError, and then leave the open encounter as it was.
    """

    changed = Signal()
    restore_wanted = Signal(Version)

    def __init__(self, workspace: Workspace, autosaver: Autosaver | None = None) -> None:
        super().__init__(workspace)
        self._workspace, self.autosaver = workspace, autosaver
        self.origin, self._sitting = Origin(), uuid4().hex[:12]
        self._saved: Contents | None = self._contents
        self._offered = self._saved
        self.saver = Saver(workspace)
        self.saver.saved.connect(self._adopt)
        workspace.changed.connect(self._autosave)

    @property
    def path(self) -> Path | None:
        return Path(self.origin.path) if self.origin.path else None

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        settings = self._workspace.settings
        return Path(settings.recent[0]).parent if settings.recent else Path(settings.import_folder or Path.home())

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
        self.secure()
        left = self.autosaver.latest if self.autosaver else None
        left = left if left and left.sitting == self._sitting and left.about.unsaved else None
        self.origin, self._sitting = origin, ""  # Nothing is autosaved while the two encounters change places.
        try:
            self._workspace.open(*contents)
        finally:
            self._sitting, self._offered = uuid4().hex[:12], self._contents
            self._saved = None if unsaved else self._offered
        self.changed.emit()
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

    def _read(self, path: Path) -> Contents:
        encounter, steps, campaign = load_whole(path, self._workspace.pictures)
        if self.autosaver:
            self.autosaver.store.trust(encounter)
        with within(file=str(path)):
            return Contents(play_steps(encounter, steps, self._workspace.session.random)[0], campaign)

    def open(self, path: Path) -> None:
        """Opens an encounter file, and offers any autosaved changes that it lacks.

        A hand-written encounter (not `.tacmap`) is never saved over: it opens as a new one.
        """
        self.saver.finish()
        origin = _origin_of(path) if path.suffix.lower() == SUFFIX else Origin(path.stem)
        self._begin(self._read(path), origin)
        self._remember(path)
        for version in unsaved_work(self.versions()) if origin.path else ():
            if replace(version.about.origin, restored="", lost_pictures=(), lost_scenes=0) == origin:
                text = t("autosave.newer", "This file has changes from {when} that were not saved.", when=when(version))
                self._offer(text, t("autosave.take", "Bring them back"), version)
                break
        self._autosave(even_unchanged=True)

    def open_demo(self, name: str, title: str = "") -> None:
        demo = self._read(resource("demos", f"{name}.json")).encounter
        named = replace(demo, scene=with_names_in(demo.scene, language()))
        self._begin(Contents(named), Origin(title, is_demo=True))

    def restore(self, version: Version) -> None:
        self._take_up(version)
        self._autosave(even_unchanged=True)

    def _take_up(self, version: Version, remark: Notice | None = None) -> None:
        """Opens a version and shows the remark, beneath a warning if a picture or a scene is lost."""
        assert self.autosaver
        origin, encounter = version.about.origin, self.autosaver.store.read(version, self._workspace.pictures)
        campaign, gone = self.autosaver.store.read_campaign(version, self._workspace.pictures)
        lost = tuple(digest for digest in version.about.pictures if digest not in self._workspace.pictures)
        origin = replace(origin, restored=version.file.name, lost_pictures=(*origin.lost_pictures, *lost))
        origin = replace(origin, lost_scenes=origin.lost_scenes + len(gone))
        unsaved = version.about.unsaved or bool(lost or gone) or _has_changed(origin)
        self._begin(Contents(encounter, campaign), origin, unsaved)
        if lost:
            text = t(
                "autosave.pictures_lost",
                "This version opened without {count} {count:picture|pictures}: the autosaved copy is damaged or gone.",
                count=len(lost),
            )
            remark = Notice(text, (remark.text, *remark.details) if remark else (), error=True)
        if gone:
            text = t(
                "autosave.scenes_lost",
                "This version opened without these scenes, whose autosaved copies are damaged or gone: {names}.",
                names=gone,
            )
            remark = Notice(text, (remark.text, *remark.details) if remark else (), error=True)
        if remark:
            self._workspace.noticed.emit(remark)

    def reopen_last(self) -> bool:
        """Opens the newest undamaged autosave, or else the most recent file. Returns whether anything opened."""
        faults: list[Text] = []
        for file in self.autosaver.store.files() if self.autosaver else ():
            try:
                self._reopen(file, tuple(faults))
                return True
            except InputError as error:
                faults.append(error.text)
        for name in self._workspace.settings.recent[:1]:
            with suppress(InputError):
                self.open(Path(name))
                return True
        return False

    def _reopen(self, file: Path, faults: tuple[Text, ...]) -> None:
        assert self.autosaver
        version = self.autosaver.store.version(file)
        origin = version.about.origin
        if not version.about.unsaved and _has_changed(origin):
            with suppress(InputError):
                return self.open(Path(origin.path))  # It was saved elsewhere since, and nothing here is newer.
        remark = None
        if faults:
            text = t(
                "autosave.fell_back", "The newest autosave is damaged. This is the one from {when}.", when=when(version)
            )
            remark = Notice(text, faults, error=True)
        elif version.about.unsaved:
            text = t("autosave.resumed", "This is the encounter as you left it, on {when}.", when=when(version))
            remark = Notice(text)
        return self._take_up(version, remark)

    def doubt(self) -> Text | None:
        """Returns why saving over the encounter's own file might lose something, or None if it is safe."""
        if self.path is None or not self.path.exists():
            return None
        if _has_changed(self.origin):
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


def _origin_of(path: Path) -> Origin:
    return Origin(path.stem, os.path.realpath(path), fingerprint(path))


def _has_changed(origin: Origin) -> bool:
    return bool(origin.path) and fingerprint(Path(origin.path)) != origin.fingerprint
