"""Tells the GM, the first time that it happens, that the players have not seen an edit."""

from PySide6.QtCore import QObject

from tacmap.scene import Knowledge
from tacmap.text import t
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell.workspace import Notice, Workspace

_UNSEEN = t("players.unseen_edit", "The players cannot see that place, so their map keeps it as it was.")
_ADVICE = t("players.unseen_edit_advice", "It changes when they see it again, or you uncover it with the fog tool.")
_SHOW = t("players.show_edit", "Show them now")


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
        # Only then is this edit all that the button would show.
        if not history.moments[history.index - 1].encounter.scene.knowledge.is_out_of_date:
            self._told = True
            workspace.noticed.emit(Notice(_UNSEEN, (_ADVICE,), buttons=((_SHOW, self._show_them),)))

    def _show_them(self) -> None:
        self._workspace.edit(_SHOW, lambda scene: scene.with_knowledge(**Knowledge().memory))
