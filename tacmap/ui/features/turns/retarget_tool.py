"""The click that gives an attack already rolled to the figure that it was meant for."""

from collections.abc import Callable

from tacmap.rules.api.shapes import Hexes
from tacmap.text import Text, t
from tacmap.ui.features.turns.corrections import retarget, retargetable
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools.picking import token_under
from tacmap.ui.tools.tool import Pointer, Tool

CLICK_THE_TARGET = t("retarget.click", "Click the right target. The dice stay. Esc cancels.")


class RetargetTool(Tool):
    """Calls `done` once the attack is retargeted, or no longer can be."""

    name, icon, key = t("retarget.name", "Change the target of the last attack"), "select", ""

    def __init__(self, workspace: Workspace, done: Callable[[], object]) -> None:
        super().__init__(workspace)
        self._done = done

    def hint(self, pointer: Pointer | None) -> Text:
        return CLICK_THE_TARGET

    def hover(self, pointer: Pointer | None) -> None:
        token = token_under(self.workspace.scene, pointer) if pointer else None
        self.workspace.show(Preview(shapes=(Hexes(token.hexes, tone="attack"),) if token else ()))

    def press(self, pointer: Pointer) -> None:
        if token := token_under(self.workspace.scene, pointer):
            self._done()
            with self.workspace.reporting():
                retarget(self.workspace.session, token.id)

    def encounter_changed(self) -> None:
        if not retargetable(self.workspace.session):
            self._done()
