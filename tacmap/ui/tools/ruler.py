"""Measures a range, and says what it does to a shot."""

from tacmap.geometry.hexes import Hex, distance
from tacmap.rules.shapes import Hexes, Line, Shape
from tacmap.text import Text, t
from tacmap.ui.tools.picking import token_under
from tacmap.ui.tools.tool import Drag, Pointer, Tool
from tacmap.ui.workspace import Preview


class RulerTool(Tool):
    name = t("tool.ruler", "Ruler")
    icon = "ruler"
    key = "M"
    span: tuple[Hex, Hex] | None = None
    """From and to, while it is on the map."""

    def hint(self, pointer: Pointer | None) -> Text:
        return t("hint.ruler", "Drag to measure. Start on a figure to use its weapon's ranges.")

    def press(self, pointer: Pointer) -> Drag:
        scene, start = self.workspace.scene, pointer.hex
        token = token_under(scene, pointer) or self.workspace.token
        while not pointer.released:
            yards, rise = distance(start, pointer.hex), scene.ground.at(pointer.hex) - scene.ground.at(start)
            parts = [t("ruler.yards", "{yards} yd", yards=yards)]
            parts += filter(None, [self.workspace.session.system.range_note(scene, token, yards)])
            parts += [t("ruler.rise", "height {rise:+} yd", rise=rise)] if rise else []
            label = t("ruler.reading", "{parts}", parts=tuple(parts))
            ends = (scene.grid.centre(start), scene.grid.centre(pointer.hex))
            shapes: tuple[Shape, ...] = (Hexes((start, pointer.hex), tone="safe"), Line(ends, tone="safe", label=label))
            self.span = (start, pointer.hex)
            self.workspace.show(Preview(shapes=shapes, stays=True))
            pointer = yield

    def cancel(self) -> bool:
        span, self.span = self.span, None
        return span is not None
