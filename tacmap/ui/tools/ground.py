"""The elevation brush."""

from typing import Annotated

from tacmap.geometry.hexes import Hex, disc
from tacmap.rules.api.shapes import Hexes
from tacmap.scene.sculpt import HIGHEST_YD, Stroke, sculpted, swept
from tacmap.schema import Field, Record
from tacmap.text import Text, t
from tacmap.ui.shell.workspace import Preview
from tacmap.ui.tools.tool import Drag, Pointer, Tool

_STROKES = {
    "raise": t("ground.raise", "Raise"),
    "lower": t("ground.lower", "Lower"),
    "set": t("ground.set", "Set to"),
    "smooth": t("ground.smooth", "Smooth"),
}


class Brush(Record, frozen=True):
    """The elevation tool's options."""

    stroke: Annotated[Stroke, Field(t("ground.stroke", "Brush"), words=_STROKES)] = "raise"
    amount: Annotated[float, Field(t("ground.amount", "Height"), -HIGHEST_YD, HIGHEST_YD, length=True)] = 1.0
    size: Annotated[int, Field(t("ground.size", "Size"), 1, 30)] = 2


class GroundTool(Tool):
    name = t("tool.ground", "Elevation")
    icon = "ground"
    key = "G"
    options: Brush = Brush()

    def hint(self, pointer: Pointer | None) -> Text:
        return t("hint.brush", "Drag to shape the ground. Shift swaps raising and lowering.")

    def _outline(self, pointer: Pointer) -> Hexes:
        return Hexes(tuple(disc(pointer.hex, self.options.size - 1)), filled=False)

    def hover(self, pointer: Pointer | None) -> None:
        self.workspace.show(Preview(shapes=(self._outline(pointer),) if pointer else ()))

    def press(self, pointer: Pointer) -> Drag:
        scene, brush = self.workspace.scene, self.options
        swaps: dict[Stroke, Stroke] = {"raise": "lower", "lower": "raise"} if pointer.shift else {}
        stroke = swaps.get(brush.stroke, brush.stroke)
        touched: set[Hex] = set()
        last, draft = pointer.hex, scene
        with self.workspace.reporting():
            while True:
                if fresh := swept(last, pointer.hex, brush.size - 1, touched):
                    touched |= fresh
                    draft = scene.with_map(ground=sculpted(draft.ground, fresh, stroke, brush.amount))
                if pointer.released:
                    return self.workspace.session.commit(t("history.ground", "Shape the ground"), draft)
                self.workspace.show(Preview(draft, shapes=(self._outline(pointer),)))
                last, pointer = pointer.hex, (yield)
