"""Tells the GM, the first time that it happens, that the players have not seen an edit."""

from PySide6.QtCore import QObject

from tacmap.scene import Knowledge
from tacmap.text import t
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell.workspace import Notice, Workspace

_UNSEEN = t("players.unseen_edit", "The players cannot see that place, so their map keeps it as it was.")
_ADVICE = t("players.unseen_edit_advice", "It changes when they see it again, or you uncover it with the fog tool.")
_SHOW = t("players.show_edit", "Show them now")


def _has_grown(before: Knowledge, now: Knowledge) -> bool:
    """Whether the players' memory differs from the map in more places than it did."""
    return any(len(now.memory[name]) > len(was) for name, was in before.memory.items())


class MemoryNotice(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._told = workspace, False
        workspace.changed.connect(self._tell)

    def _tell(self) -> None:
        workspace, history = self._workspace, self._workspace.session.history
        if self._told or history.present.resolved or not workspace.scene.knowledge.is_out_of_date:
            return
        if history.index <= history.first_in_scene or not workspace.part(Stage).is_open:
            return
        before, now = history.moments[history.index - 1].encounter.scene, workspace.scene
        if before.map is not now.map and _has_grown(before.knowledge, now.knowledge):
            self._told = True
            # The button shows all that they have missed, so it is offered only if that is just this edit.
            buttons = () if before.knowledge.is_out_of_date else ((_SHOW, self._show_them),)
            workspace.noticed.emit(Notice(_UNSEEN, (_ADVICE,), buttons=buttons))

    def _show_them(self) -> None:
        self._workspace.edit(_SHOW, lambda scene: scene.with_knowledge(**Knowledge().memory))
