"""One tool that paints the ground, writes and draws on the map, and sets the grid's look."""

import math
from collections.abc import Callable
from typing import Any

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import Point
from tacmap.scene import Scene
from tacmap.scene.annotations import MOST_MARKS, Annotation, Dressing
from tacmap.scene.edits import check_on_map
from tacmap.scene.textures import MOST_POINTS, Patch
from tacmap.schema import Control, InputError, replace, with_value
from tacmap.text import Text, t
from tacmap.ui.features.furniture.options import MODES, DressOptions
from tacmap.ui.map.annotation_painter import is_under, screen_box
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import pen
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools.tool import Drag, Pointer, Tool, until_moved

AskText = Callable[[Point, str, Callable[[str], None]], None]
"""Opens a field at a map point with some text in it, and calls back with what is entered."""
_STEP_PIXELS = 3
_CHANGE = t("history.annotation", "Change what is written on the map")


def dressed(scene: Scene, **fields: Any) -> Scene:
    dressing = replace(scene.map.dressing, **fields)
    if max(len(dressing.patches), len(dressing.annotations)) > MOST_MARKS:
        raise InputError(t("dress.full", "A map holds at most {most} strokes, and as many labels.", most=MOST_MARKS))
    return scene.with_map(dressing=dressing)


def annotation_under(workspace: Workspace, pointer: Pointer) -> Annotation | None:
    """Returns the topmost annotation at the pointer on the level shown."""
    annotations = reversed(workspace.scene.map.dressing.annotations)
    shown = (each for each in annotations if each.level == workspace.level)
    return next((each for each in shown if is_under(each, pointer.camera, pointer.pixel)), None)


def _tidied(points: list[Point], tolerance: float) -> tuple[Point, ...]:
    kept = shapely.LineString(points).simplify(tolerance).coords if len(points) > 2 else points
    return tuple((round(x, 2), round(y, 2)) for x, y, *_ in kept)[:MOST_POINTS]


class DressTool(Tool):
    name = t("dress.name", "Dress the map")
    icon = "brush"
    key = "Y"
    options: DressOptions = DressOptions()

    def __init__(self, workspace: Workspace, ask_text: AskText) -> None:
        super().__init__(workspace)
        self._ask_text = ask_text
        self.picked: Annotation | None = None
        self._at: Point | None = None
        self._public_by_picking = False
        """Whether `options.public` was set for an existing annotation, so that a new note must not take it."""

    @property
    def _dressing(self) -> Dressing:
        return self.workspace.scene.map.dressing

    def controls(self) -> tuple[Control, ...]:
        grid = self._dressing
        self.options = replace(self.options, grid_colour=grid.grid_colour, grid_strength=grid.grid_strength)
        return tuple(each for each in super().controls() if each.key in self.options.shown)

    def set_option(self, key: str, value: object) -> None:
        options = with_value(self.options, key, value)
        self.options, change = options, {key: getattr(options, key)}
        if key == "mode":
            self.options, self.picked = replace(options, public=options.mode != "note"), None
            self.workspace.show(Preview())
        elif key in ("grid_colour", "grid_strength"):
            self.workspace.edit(MODES["grid"], lambda scene: dressed(scene, **change))
        elif self.picked:
            self._swap(_CHANGE, self.picked, replace(self.picked, **change))

    def hint(self, pointer: Pointer | None) -> Text:
        if self.picked:
            return t("hint.dress_picked", "Drag it to move it, double-click to change its words, or press Del.")
        if self.options.mode == "grid":
            return t("hint.dress_grid", "The grid changes in both windows. A strength of 0 hides it.")
        if self.options.mode == "pen":
            return t("hint.dress_pen", "Drag to draw; with Shift, a straight line. Click a line to pick it.")
        if self.options.mode != "ground":
            return t("hint.dress_write", "Click, type, then Enter. Click one that is there to pick it.")
        if self.options.shape == "all":
            return t("hint.dress_all", "Click to give all the unpainted ground this texture.")
        return t("hint.dress_ground", "Drag to paint. Shift rubs out. Textures do not affect the rules.")

    def hover(self, pointer: Pointer | None) -> None:
        self._at = pointer.at if pointer else None
        if self.options.mode == "ground":
            self.workspace.show(Preview())

    def press(self, pointer: Pointer) -> Drag | None:
        options = self.options
        if options.mode == "ground" and options.shape == "all":
            self.workspace.edit(MODES["ground"], lambda scene: dressed(scene, base=options.texture))
        elif options.mode == "ground":
            return self._paint_ground(pointer)
        elif options.mode != "grid":
            return self._annotate(pointer)
        return None

    def double_click(self, pointer: Pointer) -> Drag | None:
        if self.picked and self.picked.kind != "pen":
            self.write(self.picked)
            return None
        return self.press(pointer)

    def _paint_ground(self, start: Pointer) -> Drag:
        texture, pointer, points = "none" if start.shift else self.options.texture, start, [start.at]
        while True:
            self._at = pointer.at
            if pointer.pixels_from(points[-1]) >= _STEP_PIXELS:
                points.append(pointer.at)
            if self.options.shape == "box":
                corners = (start.at, (pointer.at[0], start.at[1]), pointer.at, (start.at[0], pointer.at[1]))
                patch = Patch(texture, tuple((round(x, 2), round(y, 2)) for x, y in corners), 0, self.workspace.level)
            else:
                patch = Patch(texture, _tidied(points, 0.06), self.options.width, self.workspace.level)
            if pointer.released:
                break
            self._preview(patches=(*self._dressing.patches, patch))
            pointer = yield
        if patch.width or shapely.Polygon(patch.points).area:
            self._commit(MODES["ground"], patch.points, patches=(*self._dressing.patches, patch))

    def _annotate(self, start: Pointer) -> Drag:
        under, was_picked, mode = annotation_under(self.workspace, start), self.picked, self.options.mode
        pointer = yield from until_moved(start)
        if under and (not pointer or mode != "pen" or under is was_picked):
            self._pick(under)
            if pointer:
                yield from self._move(under, start, pointer)
            return
        self._pick(None)
        options, at = self.options, _tidied([start.at], 0)
        new = Annotation("pen", at, "", options.public, options.ink, options.size, self.workspace.level)
        if mode == "label" or mode == "note":
            self.write(replace(new, kind=mode))
        elif pointer:
            yield from self._draw(new, pointer)

    def _draw(self, line: Annotation, pointer: Pointer) -> Drag:
        points = list(line.points)
        while True:
            points = [points[0], pointer.at] if pointer.shift else [*points, pointer.at]
            line = replace(line, points=_tidied(points, 0.5 / pointer.camera.scale))
            if pointer.released:
                return self._commit(MODES["pen"], line.points, annotations=(*self._dressing.annotations, line))
            self._preview(annotations=(*self._dressing.annotations, line))
            pointer = yield

    def _move(self, old: Annotation, start: Pointer, pointer: Pointer) -> Drag:
        while True:
            dx, dy = pointer.at[0] - start.at[0], pointer.at[1] - start.at[1]
            new = replace(old, points=tuple((round(x + dx, 2), round(y + dy, 2)) for x, y in old.points))
            if pointer.released:
                return self._swap(_CHANGE, old, new)
            self._preview(annotations=self._swapped(old, new))
            pointer = yield

    def write(self, annotation: Annotation) -> None:
        """Asks for the words of a new or an existing label or note. With none, it is removed."""

        def entered(text: str) -> None:
            new = replace(annotation, text=text.strip()) if text.strip() else None
            if any(each is annotation for each in self._dressing.annotations):
                self._swap(_CHANGE, annotation, new)
            elif new:
                self._commit(MODES[new.kind], new.points, annotations=(*self._dressing.annotations, new))

        self._ask_text(annotation.points[0], annotation.text, entered)

    def delete_picked(self) -> None:
        if self.picked:
            self._swap(t("edit.delete", "Delete"), self.picked, None)

    def _pick(self, annotation: Annotation | None) -> None:
        self.picked = annotation
        if annotation:
            like = annotation
            self.options = replace(self.options, mode=like.kind, ink=like.ink, size=like.size, public=like.public)
            self.workspace.select()
        elif self.options.mode == "note" and self._public_by_picking:
            self.options = replace(self.options, public=False)
        self._public_by_picking = annotation is not None
        self.workspace.changed.emit()

    def _swapped(self, old: Annotation, new: Annotation | None) -> tuple[Annotation, ...]:
        return tuple(filter(None, (new if each is old else each for each in self._dressing.annotations)))

    def _swap(self, label: Text, old: Annotation, new: Annotation | None) -> None:
        self.picked = new
        self._commit(label, new.points if new else (), annotations=self._swapped(old, new))

    def _preview(self, **fields: Any) -> None:
        self.workspace.show(Preview(self.workspace.scene.with_map(dressing=replace(self._dressing, **fields))))

    def _commit(self, label: Text, points: tuple[Point, ...], **fields: Any) -> None:
        with self.workspace.reporting():
            check_on_map(points)
            self.workspace.session.commit(label, dressed(self.workspace.scene, **fields))

    def encounter_changed(self) -> None:
        shown = (each for each in self._dressing.annotations if each.level == self.workspace.level)
        if self.picked and (self.workspace.token_ids or not any(each is self.picked for each in shown)):
            self.picked = None

    def cancel(self) -> bool:
        picked, self.picked, self._at = self.picked, None, None
        return picked is not None

    def paint(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        painter.setPen(pen(theme().colour("accent"), 1.5, dashed=bool(self.picked)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.picked and not self.workspace.preview.scene:
            painter.drawRoundedRect(screen_box(self.picked, camera).adjusted(-5, -5, 5, 5), 4, 4)
        elif self._at and self.options.mode == "ground" and self.options.shape == "brush":
            radius = math.ceil(self.options.width / 2 * camera.scale)
            painter.drawEllipse(camera.to_screen(self._at), radius, radius)
