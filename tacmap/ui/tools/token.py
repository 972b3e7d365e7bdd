"""Stamps new tokens."""

from typing import Annotated

from tacmap.play.editing import new_token, placed
from tacmap.scene import Side
from tacmap.scene.token import SIDES
from tacmap.schema import Field, Record
from tacmap.text import Text, t
from tacmap.ui.language import tr
from tacmap.ui.tools.arranging import select_new
from tacmap.ui.tools.tool import Pointer, Tool


class Stamp(Record, frozen=True):
    name: Annotated[str, Field(t("token.name", "Name"), longest=190)] = ""
    side: Annotated[Side, Field(t("token.side", "Side"), words=SIDES)] = "foes"


class TokenTool(Tool):
    name = t("tool.token", "Place tokens")
    icon = "token"
    key = "T"
    options: Stamp = Stamp()

    def hint(self, pointer: Pointer | None) -> Text:
        return t("hint.stamp", "Click to place a token. Each gets its own number.")

    def press(self, pointer: Pointer) -> None:
        before, side = self.workspace.scene, self.options.side
        usual = {
            "foes": tr("stamp.foe", "Foe 1"),
            "players": tr("stamp.hero", "Hero 1"),
            "neutral": tr("stamp.bystander", "Bystander 1"),
        }
        token = new_token(self.options.name or usual[side], side, before.system)
        self.workspace.edit(
            t("history.add", "Add {name}", name=token.name), lambda scene: placed(scene, token, pointer.hex)
        )
        select_new(self.workspace, before)
