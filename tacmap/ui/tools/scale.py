"""Sets the map's scale from a known length or from two hex centres, and moves the picture."""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

from PySide6.QtCore import QPoint, QPointF, QRect
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import Grid, Point, distance
from tacmap.play.setup.printed_grid import printed_grid
from tacmap.play.setup.scaling import Stretch, onto_hexes, rescaled, stretched_picture, to_length
from tacmap.play.state.history import Moment
from tacmap.scene import Scene
from tacmap.schema import Control, Field, InputError, Record, controls_of, replace
from tacmap.schema.forms import shown_length
from tacmap.text import Text, t
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import pen
from tacmap.ui.map.images import greys
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Notice, Preview, Workspace
from tacmap.ui.tools.arranging import drag_edit
from tacmap.ui.tools.tool import SLOP_PIXELS, Drag, Pointer, Tool, until_moved

STEP = t("history.scale", "Set the map's scale")
_MODES = {"measure": t("scale.measure", "Set the scale"), "move": t("scale.move", "Move the picture")}
_TOPS = {"flat": t("grid.flat", "Flat-topped hexes"), "pointy": t("grid.pointy", "Pointy-topped hexes")}
_SAMPLE_PIXELS = 680
_FINEST_PIXELS = 3000
_OFF_CENTRE_YD = 0.3
_CROSS_PIXELS = 9


class Scaling(Record, frozen=True):
    """The scale tool's options."""

    mode: Annotated[Literal["measure", "move"], Field(t("scale.mode", "Map"), words=_MODES)] = "measure"
    length: Annotated[float | None, Field(t("scale.length", "That line is"), 0.01, 100_000, length=True)] = None
    count: Annotated[int | None, Field(t("scale.count", "Hexes apart"), 1, 5000)] = None
    top: Annotated[Literal["flat", "pointy"], Field(t("encounter.grid", "Grid"), words=_TOPS)] = "flat"
    alone: Annotated[bool, Field(t("scale.alone", "Picture only"))] = False


class ScaleTool(Tool):
    name = t("tool.scale", "Map scale")
    icon = "scale"
    key = "S"
    options: Scaling = Scaling()

    def __init__(self, workspace: Workspace, ask: Callable[[str | None], None]) -> None:
        """`ask` shows the options anew, and gives the keyboard to the one that it names."""
        super().__init__(workspace)
        self._ask = ask
        self._marks: list[Point] = []
        self._asking: Literal["length", "count"] | None = None
        self._stretch = Stretch()
        self._before: Moment | None = None
        self._present: Moment | None = None
        """The marks are places in `_before`. `_present` is the same, or the step that an answer has made of it."""
        self._answering = False

    def controls(self) -> tuple[Control, ...]:
        keys = {"mode", "alone", self._asking, "top" if self._asking == "count" else None}
        controls = [each for each in controls_of(self.options) if each.key in keys]
        if self._asking == "length" and self.options.length is None:
            controls[1] = replace(controls[1], value=shown_length(round(math.dist(*self._marks), 2)))
        return tuple(controls)

    def hint(self, pointer: Pointer | None) -> Text:
        if self.options.mode == "move":
            return t("hint.move_picture", "Drag the picture under the hexes.")
        if self._asking and getattr(self.options, self._asking):
            return t("hint.scale_check", "If the map does not line up, correct the number above or measure again.")
        if self._asking == "length":
            return t("hint.scale_length", "Type how long that line is, such as 30 ft or 10 m, and press Enter.")
        if self._asking == "count":
            return t("hint.scale_count", "Give the number of steps from the one hex to the other, and press Enter.")
        if self._marks:
            return t("hint.scale_second", "Click the centre of a hex far away. The opposite corner is best.")
        return t("hint.scale", "Drag over a known length, or click the centres of two far-apart hexes on the picture.")

    def cancel(self) -> bool:
        marks, self._marks, self._asking, self._stretch = self._marks, [], None, Stretch()
        return bool(marks)

    def encounter_changed(self) -> None:
        if not self._answering and self._present is not self.workspace.session.history.present:
            self.cancel()

    def _begin(self, at: Point) -> None:
        self.cancel()
        self._marks = [at]
        self._before = self._present = self.workspace.session.history.present
        top = "pointy" if self.workspace.scene.grid.pointy else "flat"
        self.options = replace(self.options, length=None, count=None, top=top)
        self._ask(None)

    def press(self, start: Pointer) -> Drag:
        pointer = yield from until_moved(start)
        if self.options.mode == "move":
            if pointer:
                scene, label = self.workspace.scene, t("scale.move", "Move the picture")
                yield from drag_edit(
                    self.workspace, label, pointer, lambda now: self._scaled(scene, Stretch(1, 1, start.at, now.at))
                )
        elif pointer:
            yield from self._drag_length(start, pointer)
        elif len(self._marks) == 1 and start.pixels_from(self._marks[0]) > 2 * SLOP_PIXELS:
            self._second_centre(start.at)
        else:
            self._begin(start.at)

    def _drag_length(self, start: Pointer, pointer: Pointer) -> Drag:
        self._begin(start.at)
        while not pointer.released:
            self._marks = [start.at, pointer.at]
            self.workspace.show(Preview())
            pointer = yield
        if pointer.pixels_from(start.at) < SLOP_PIXELS:
            self.cancel()
        else:
            self._marks, self._asking = [start.at, pointer.at], "length"
            self._ask("length")

    def _second_centre(self, at: Point) -> None:
        self._marks.append(at)
        self._asking = "count"
        if found := self._printed_hexes():
            self.options = replace(self.options, top="pointy" if found[0].pointy else "flat", count=found[1])
            with self.workspace.reporting():
                self._answer()
        self._ask(None if found else "count")

    def _printed_hexes(self) -> tuple[Grid, int] | None:
        """Detects a hex grid in the picture, and returns it with the steps between the two marks.

        Returns None unless the marks are a whole number of those hexes apart.
        """
        picture, (a, b) = self.workspace.scene.picture, self._marks
        levels = self.workspace.images.levels(picture.hash) if picture else []
        for level in [each for each in levels if max(each.width(), each.height()) <= _FINEST_PIXELS][:3]:
            assert picture
            pixels_a_yard = level.width() / picture.yards[0]
            part = QRect(0, 0, _SAMPLE_PIXELS, _SAMPLE_PIXELS)
            part.moveCenter(QPoint(*(round(((a[n] + b[n]) / 2 - picture.origin[n]) * pixels_a_yard) for n in (0, 1))))
            if part.intersects(level.rect()) and (found := printed_grid(greys(level, part & level.rect()))):
                grid, pitch_yd = found[0], found[1] / pixels_a_yard
                away = ((b[0] - a[0]) / pitch_yd, (b[1] - a[1]) / pitch_yd)
                steps = distance((0, 0), grid.hex_at(away))
                if steps and math.dist(grid.centre(grid.hex_at(away)), away) <= _OFF_CENTRE_YD + steps / 200:
                    return grid, steps
        return None

    def set_option(self, key: str, value: object) -> None:
        super().set_option(key, value)
        if key == "mode":
            self.cancel()
        elif self._asking and getattr(self.options, self._asking):
            self._answer()

    def _scaled(self, scene: Scene, stretch: Stretch, grid: Grid | None = None) -> Scene:
        if not self.options.alone:
            return rescaled(scene, stretch, grid)
        if scene.picture is None:
            raise InputError(t("scale.no_picture", "There is no picture. Drop one on the map."))
        regridded = rescaled(scene, Stretch(), grid) if grid and grid != scene.grid else scene
        return regridded.with_map(picture=stretched_picture(scene.picture, stretch))

    def _answer(self) -> None:
        """Rescales the map by the length or hex count given.

        A corrected answer takes the place of the last, so that the scale is one step to undo.
        """
        assert self._before
        (a, b), options, session = self._marks, self.options, self.workspace.session
        grid = Grid(options.top == "pointy")
        stretch = onto_hexes(a, b, options.count, grid) if options.count else to_length(a, b, options.length or 1)
        scene = session.worked_out(partial(self._scaled, self._before.encounter.scene, stretch, grid))
        self._answering = True
        try:
            if self._present is not self._before:
                session.go_to(session.history.index - 1)
            session.commit(STEP, scene)
        finally:
            self._answering = False
        self._stretch, self._present = stretch, session.history.present
        self.workspace.reframed.emit()
        self.workspace.noticed.emit(Notice(self._verdict(scene, stretch.of(b))))

    def _verdict(self, scene: Scene, far: Point) -> Text:
        if self.options.count and math.dist(far, scene.grid.centre(scene.grid.hex_at(far))) > _OFF_CENTRE_YD / 2:
            return t("scale.misfit", "The second mark is off its hex's centre. Check the count and the kind of grid.")
        if scene.picture is None:
            return t("scale.done", "The scale is set.")
        width, height = scene.picture.yards
        return t("length.map_size", "The map is {w} × {h} yd.", w=round(width, 1), h=round(height, 1))

    def paint(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        marks = [camera.to_screen(self._stretch.of(mark)) for mark in self._marks]
        for colour, width in (("window", 4.0), ("accent", 1.6)):
            painter.setPen(pen(theme().colour(colour), width))
            painter.drawPolyline(marks)
            for mark in marks:
                for arm in (QPointF(_CROSS_PIXELS, 0), QPointF(0, _CROSS_PIXELS)):
                    painter.drawLine(mark - arm, mark + arm)
