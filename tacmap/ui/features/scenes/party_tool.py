"""The click that says where the party arrives."""

from collections.abc import Callable

from tacmap.rules.api.shapes import Hexes
from tacmap.rules.common.space import comes_down
from tacmap.scene import Position
from tacmap.text import Text, t
from tacmap.ui.features.scenes.model import TAKE_PARTY, Scenes
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools.tool import Pointer, Tool

CLICK_THE_PLACE = t("scenes.click_the_place", "Click where the party arrives. Esc cancels.")


class PartyTool(Tool):
    """Takes the party of one scene to the clicked place, then calls `done`. Any other change of scenes calls it too."""

    name, icon, key = TAKE_PARTY, "token", ""

    def __init__(self, workspace: Workspace, source_id: int, done: Callable[[], object]) -> None:
        super().__init__(workspace)
        self._source_id, self._done, self._campaign = source_id, done, workspace.session.campaign

    def hint(self, pointer: Pointer | None) -> Text:
        return CLICK_THE_PLACE

    def hover(self, pointer: Pointer | None) -> None:
        self.workspace.show(Preview(shapes=(Hexes((pointer.hex,), tone="safe"),) if pointer else ()))

    def press(self, pointer: Pointer) -> None:
        place = comes_down(self.workspace.scene, Position(pointer.hex, pointer.level)).position
        with self.workspace.reporting():
            self.workspace.part(Scenes).take_party(self._source_id, place)

    def encounter_changed(self) -> None:
        if self.workspace.session.campaign is not self._campaign:
            self._done()
