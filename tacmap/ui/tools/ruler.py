"""Measures a range, and says what it does to a shot."""

from tacmap.geometry.hexes import Hex, distance
from tacmap.rules.api.shapes import Hexes, Line, Shape
from tacmap.text import Text, t
from tacmap.ui.shell.workspace import Preview
from tacmap.ui.tools.picking import place_under, token_under
from tacmap.ui.tools.tool import Drag, Pointer, Tool


class RulerTool(Tool):
    name = t("tool.ruler", "Ruler")
    icon = "ruler"
    key = "M"
    span: tuple[Hex, Hex] | None = None
    """The hexes at the ruler's two ends, while it is on the map."""
    shared: tuple[Hex, Hex] | None = None
    """The span for the players to see, once it is dropped without Alt."""

    def hint(self, pointer: Pointer | None) -> Text:
        return t("hint.ruler", "Drag to measure. Start on a figure for its weapon's ranges. Alt hides it from players.")

    def press(self, pointer: Pointer) -> Drag:
        scene, start = self.workspace.scene, pointer.hex
        token = token_under(scene, pointer) or self.workspace.token
        foot = scene.elevation(place_under(scene, pointer))
        self.shared, private = None, pointer.alt
        while not pointer.released:
            yards, rise = distance(start, pointer.hex), scene.elevation(place_under(scene, pointer)) - foot
            parts = [t("ruler.yards", "{yards} yd", yards=yards)]
            parts += filter(None, [self.workspace.session.system.range_note(scene, token, yards)])
            if rise:
                parts.append(t("ruler.rise", "height {rise:+} yd", rise=rise))
            label = t("ruler.reading", "{parts}", parts=tuple(parts))
            ends = (scene.grid.centre(start), scene.grid.centre(pointer.hex))
            shapes: tuple[Shape, ...] = (Hexes((start, pointer.hex), tone="safe"), Line(ends, tone="safe", label=label))
            self.span = (start, pointer.hex)
            self.workspace.show(Preview(shapes=shapes, stays=True))
            pointer = yield
        self.shared = None if private or pointer.alt else self.span
        self.workspace.show(self.workspace.preview)

    def encounter_changed(self) -> None:
        self.shared = None

    def cancel(self) -> bool:
        span, self.span, self.shared = self.span, None, None
        return span is not None
