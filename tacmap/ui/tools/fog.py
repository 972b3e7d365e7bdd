"""Uncovers and covers ground with a brush, an outline or a click in a room."""

import math
from typing import Annotated, Literal

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import Point
from tacmap.geometry.mask import Mask
from tacmap.play.knowledge.fog_edits import dab, painted, patch, room
from tacmap.rules.api.shapes import Outline
from tacmap.scene.knowledge import FogMode
from tacmap.schema import Control, Field, Record, replace, with_value
from tacmap.text import Text, t
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import pen
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools.tool import Drag, Pointer, Tool, until_moved

FOG_MODES: dict[FogMode, Text] = {
    "off": t("fog.off", "Off"),
    "sight": t("fog.sight", "By the players' sight"),
    "manual": t("fog.manual", "By hand"),
}
_SHAPES = {"brush": t("fog.brush", "Brush"), "outline": t("fog.outline", "Outline"), "room": t("fog.room", "Room")}
_STROKES = {"reveal": t("fog.reveal", "Uncover"), "hide": t("fog.hide", "Cover")}
_CLOSING_PIXELS = 9
_MOST_DABS = 60


class FogOptions(Record, frozen=True):
    mode: Annotated[FogMode, Field(t("fog.name", "Fog"), words={**FOG_MODES})] = "off"
    stroke: Annotated[Literal["reveal", "hide"], Field(t("fog.stroke", "Does"), words=_STROKES)] = "reveal"
    shape: Annotated[Literal["brush", "outline", "room"], Field(t("fog.shape", "With"), words=_SHAPES)] = "brush"
    size: Annotated[float, Field(t("ground.size", "Size"), 0.5, 60)] = 4.0
    """The brush's diameter in yards."""


def fog_step(mode: FogMode) -> Text:
    """The label of the undo step that changes the kind of fog."""
    return t("history.fog_mode", "Fog: {mode}", mode=FOG_MODES[mode])


def set_fog(workspace: Workspace, mode: FogMode) -> None:
    if mode == "off":
        workspace.fog_taken_off.emit()
    workspace.edit(fog_step(mode), lambda scene: scene.with_knowledge(fog=mode))


class FogTool(Tool):
    name = t("fog.name", "Fog")
    icon = "fog"
    key = "O"
    options: FogOptions = FogOptions()
    _corners: tuple[Point, ...] = ()
    _at: Point | None = None
    _swapped = False

    def controls(self) -> tuple[Control, ...]:
        self.options = replace(self.options, mode=self.workspace.scene.knowledge.fog)
        return tuple(each for each in super().controls() if each.key != "size" or self.options.shape == "brush")

    def set_option(self, key: str, value: object) -> None:
        self.options, self._corners = with_value(self.options, key, value), ()
        if key == "mode":
            set_fog(self.workspace, self.options.mode)

    def hint(self, pointer: Pointer | None) -> Text:
        if self.options.shape == "outline":
            return t("hint.fog_outline", "Click each corner, then Enter; or drag a box. Shift swaps uncover and cover.")
        if self.options.shape == "room":
            return t("hint.fog_room", "Click inside a room. Shift swaps uncover and cover.")
        return t("hint.fog_brush", "Drag to paint; the brush stops at walls. Shift swaps uncover and cover.")

    @property
    def _reveals(self) -> bool:
        return (self.options.stroke == "reveal") != self._swapped

    def _apply(self, area: Mask) -> None:
        label = t("history.reveal", "Uncover ground") if self._reveals else t("history.conceal", "Cover ground")
        self.workspace.edit(label, lambda scene: painted(scene, area, self._reveals, self.workspace.level))

    def hover(self, pointer: Pointer | None) -> None:
        self._at = pointer.at if pointer else None
        self._show((*self._corners, *filter(None, [self._at])) if self._corners else ())

    def _show(self, outline: tuple[Point, ...]) -> None:
        self.workspace.show(Preview(shapes=(Outline(outline, filled=True, tone="info"),), stays=True))

    def press(self, pointer: Pointer) -> Drag | None:
        self._swapped = pointer.shift
        if self.options.shape == "room":
            with self.workspace.reporting():
                self._apply(room(self.workspace.scene, pointer.at, pointer.level))
            return None
        return self._brush(pointer) if self.options.shape == "brush" else self._outline(pointer)

    def _brush(self, pointer: Pointer) -> Drag:
        scene, radius, area, last = self.workspace.scene, self.options.size / 2, Mask(), pointer.at
        while True:
            dabs = min(_MOST_DABS, math.ceil(3 * math.dist(last, pointer.at) / radius))
            for x, y in np.linspace(pointer.at, last, max(1, dabs), endpoint=False).tolist():
                area |= dab(scene, (x, y), radius, pointer.level)
            if pointer.released:
                return self._apply(area)
            self._at = last = pointer.at
            self.workspace.show(Preview(painted(scene, area, self._reveals, pointer.level)))
            pointer = yield

    def _outline(self, start: Pointer) -> Drag:
        pointer = None if self._corners else (yield from until_moved(start))
        while pointer:
            box = (start.at, (pointer.at[0], start.at[1]), pointer.at, (start.at[0], pointer.at[1]))
            if pointer.released:
                return self._fill(box)
            self._show(box)
            pointer = yield
        if len(self._corners) > 2 and start.pixels_from(self._corners[0]) < _CLOSING_PIXELS:
            return self._fill(self._corners)
        self._corners = (*self._corners, start.at)
        self._show(self._corners)

    def _fill(self, outline: tuple[Point, ...]) -> None:
        self._corners = ()
        with self.workspace.reporting():
            self._apply(patch(outline))

    def double_click(self, pointer: Pointer) -> Drag | None:
        return None if self.confirm() else self.press(pointer)

    def confirm(self) -> bool:
        begun = bool(self._corners)
        if len(self._corners) > 2:
            self._fill(self._corners)
        return begun

    def cancel(self) -> bool:
        corners, self._corners, self._at = self._corners, (), None
        return bool(corners)

    def paint(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        painter.setPen(pen(theme().colour("info"), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self._at and self.options.shape == "brush":
            radius = self.options.size / 2 * camera.scale
            painter.drawEllipse(camera.to_screen(self._at), radius, radius)
        for corner in self._corners:
            painter.drawEllipse(camera.to_screen(corner), 3, 3)
