"""Works out what the party would see while a dragged figure rests, so that little is left to do when it is dropped."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer

from tacmap.play.knowledge.audience import seen_ids
from tacmap.play.knowledge.fog import fields_ahead, fog_of
from tacmap.play.run.perform import rehearsed
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.views.light import gm_night, players_night

REST_MS = 100
"""How long a drag must point at one place."""
_END = object()


class Foresight(QObject):
    """It only fills caches, in short steps between events, and stops when the drag moves on or ends."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._steps: Iterator[object] = iter(())
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._step)
        workspace.previewed.connect(self._begin)
        workspace.changed.connect(self.stop)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def stop(self) -> None:
        self._timer.stop()
        self._steps = iter(())

    def _begin(self) -> None:
        self.stop()
        scene, preview = self._workspace.scene, self._workspace.preview
        placing = preview.scene and preview.scene.map is scene.map and preview.scene.tokens is not scene.tokens
        if scene.knowledge.fog == "sight" and (placing or (preview.action and preview.action.kind == "move")):
            self._steps = self._work(preview)
            self._timer.start(REST_MS)

    def _step(self) -> None:
        if next(self._steps, _END) is not _END:
            self._timer.start(0)

    def _work(self, preview: Preview) -> Iterator[object]:
        encounter, level = self._workspace.session.encounter, self._workspace.level
        move = preview.action and rehearsed(encounter, preview.action, lambda _: None)
        if after := move.scene if move else preview.scene:
            yield from fields_ahead(encounter.scene, after, move.paths if move else {})
            places = {each.id: each.position for each in encounter.scene.tokens}
            if sum(places.get(each.id) != each.position for each in after.tokens) > 1:
                return  # Who sees whom is one step, and too long a one for a group.
            yield seen_ids(after)
            yield from (fog_of(after, each) for each in after.map.level_names)
            yield gm_night(after, level=level)
            yield players_night(after, level=level)
