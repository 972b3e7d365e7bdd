"""Which file the open encounter belongs to, and whether it has changed since."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from tacmap.assets import resource
from tacmap.files.saves import load, save
from tacmap.play.encounter import Encounter
from tacmap.play.steps import play_steps
from tacmap.scene import Scene
from tacmap.schema import within
from tacmap.ui.workspace import Workspace

SUFFIX = ".tacmap"
_MOST_RECENT = 10


class Document(QObject):
    """Its methods raise InputError, and then leave the open encounter as it was."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.path: Path | None = None
        self.is_demo = False
        self._saved = workspace.session.encounter

    @property
    def modified(self) -> bool:
        return self._workspace.session.encounter != self._saved

    def _begin(self, encounter: Encounter, path: Path | None, is_demo: bool = False) -> None:
        self.path, self.is_demo = path, is_demo
        self._workspace.open(encounter)
        self._saved = self._workspace.session.encounter
        self.changed.emit()

    def new(self) -> None:
        scene = self._workspace.scene
        self._begin(Encounter(Scene(scene.system, switches=scene.switches)), None)

    def _read(self, path: Path) -> Encounter:
        encounter, steps = load(path, self._workspace.pictures)
        with within(file=str(path)):
            return play_steps(encounter, steps, self._workspace.session.random)[0]

    def open(self, path: Path) -> None:
        """A typed encounter is never saved over: it opens as a new one."""
        self._begin(self._read(path), path.resolve() if path.suffix.lower() == SUFFIX else None)
        self._remember(path)

    def open_demo(self, name: str) -> None:
        self._begin(self._read(resource("demos", f"{name}.json")), None, is_demo=True)

    def save(self, path: Path) -> None:
        encounter = self._workspace.session.encounter
        save(path, encounter, self._workspace.pictures)
        self.path, self.is_demo, self._saved = path.resolve(), False, encounter
        self._remember(path)
        self.changed.emit()

    def _remember(self, path: Path) -> None:
        recent = dict.fromkeys((str(path.resolve()), *self._workspace.settings.recent))
        self._workspace.configure(recent=tuple(recent)[:_MOST_RECENT])
