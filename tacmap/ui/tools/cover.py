"""Draws walls, rooms, rectangles and polygons."""

import math
from typing import Annotated, Literal

from tacmap.geometry.hexes import Point
from tacmap.rules.api.shapes import Line
from tacmap.scene import Cover
from tacmap.scene.edits import add_cover
from tacmap.scene.joinery import wall_of
from tacmap.scene.materials import LABELS, materials
from tacmap.scene.rooms import snapped
from tacmap.schema import Control, Field, Record, controls_of, replace
from tacmap.schema.forms import shown_length
from tacmap.text import Text, t
from tacmap.ui.shell.workspace import Notice, Preview, Workspace
from tacmap.ui.tools import walls
from tacmap.ui.tools.arranging import rectangle, select_new
from tacmap.ui.tools.tool import SLOP_PIXELS, Drag, Pointer, Tool, until_moved

_SHAPES = {
    "wall": t("cover.wall", "Wall"),
    "room": t("build.room", "Room"),
    "rectangle": t("cover.rectangle", "Rectangle"),
    "polygon": t("cover.polygon", "Polygon"),
}
_SNAP_PIXELS = 8
_BULKY = ("crate", "car")


class Pencil(Record, frozen=True):
    """The cover tool's options."""

    material: Annotated[str, Field(t("cover.material", "Material"), words=LABELS)] = "low_brick_wall"
    shape: Annotated[
        Literal["wall", "room", "rectangle", "polygon"], Field(t("cover.shape", "Shape"), words=_SHAPES)
    ] = "wall"
    height: Annotated[float | None, Field(t("cover.height", "Height"), 0, 1000, length=True)] = None
    protection: Annotated[float | None, Field(t("cover.protection", "Protection"), 0, 1e6)] = None


def with_effective_figures(controls: tuple[Control, ...], cover: Cover, workspace: Workspace) -> tuple[Control, ...]:
    """Returns the controls with the cover's effective height, protection and HP filled in.

    They are the preset's where the cover has none of its own, in the rule system's terms.
    """
    protection = cover.protection_in(workspace.scene.system)
    figures = {"height": shown_length(cover.top), "protection": f"{protection:g}", "hp": str(cover.full_hp)}
    labels = {"protection": workspace.session.system.protection_label}
    return tuple(
        replace(each, value=figures[each.key], label=labels.get(each.key, each.label)) if each.key in figures else each
        for each in controls
    )


class CoverTool(Tool):
    name = t("tool.cover", "Cover")
    icon = "cover"
    key = "C"
    options: Pencil = Pencil()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._corners: list[Point] = []
        self._preset = Cover()

    def draw_like(self, preset: Cover) -> None:
        """Makes the cover drawn next a copy of `preset` in everything but its outline."""
        self._preset = replace(preset, polygon=(), line=())
        shape: Literal["wall", "rectangle"] = "rectangle" if preset.polygon else "wall"
        self.options = Pencil(preset.material, shape, preset.height, preset.protection)

    def _blank(self) -> Cover:
        pencil = self.options
        blank = replace(self._preset, material=pencil.material, height=pencil.height, protection=pencil.protection)
        return replace(blank, level=self.workspace.level)

    def _sets_into_walls(self) -> bool:
        """Whether a door, window or slit is about to be drawn."""
        is_opening = replace(self._blank(), line=((0, 0), (1, 0))).is_opening
        return is_opening and self.options.shape == "wall" and not self._corners

    def controls(self) -> tuple[Control, ...]:
        return with_effective_figures(controls_of(self.options), self._blank(), self.workspace)

    def set_option(self, key: str, value: object) -> None:
        super().set_option(key, value)
        if key == "material":
            material, self._preset = self.options.material, Cover()
            self.options = Pencil(
                material, "rectangle" if material in _BULKY or not materials()[material].solid else "wall"
            )

    def hint(self, pointer: Pointer | None) -> Text:
        if self._corners:
            return t("hint.corners", "Click each corner. Enter or a double-click finishes, and Esc cancels.")
        if self.options.shape == "room":
            return walls.ROOM_HINT
        if self._sets_into_walls():
            return walls.OPENING_HINT
        if self.options.shape == "rectangle":
            return t("hint.rectangle", "Drag from corner to corner.")
        if self.options.shape == "polygon":
            return t("hint.polygon", "Click each corner, or drag round the outline.")
        return t("hint.wall", "Drag to draw a wall, or click each corner. Shift keeps it straight.")

    def _point(self, pointer: Pointer, last: Point | None) -> Point:
        """Returns the pointer's position snapped to a nearby corner or wall, so that walls meet without a gap.

        Otherwise Shift snaps its direction to a multiple of 15 degrees.
        """
        near = self.workspace.scene.terrain.near(pointer.at, _SNAP_PIXELS / pointer.camera.scale, pointer.level)
        corners = [*self._corners[:1], *(point for obstacle in near for point in obstacle.points)]
        if corners and pointer.pixels_from(corner := min(corners, key=pointer.pixels_from)) <= _SNAP_PIXELS:
            return corner
        x, y = pointer.at
        if last and pointer.shift:
            angle = math.radians(round(math.degrees(math.atan2(y - last[1], x - last[0])) / 15) * 15)
            length = math.dist(last, (x, y))
            x, y = last[0] + length * math.cos(angle), last[1] + length * math.sin(angle)
        elif self.options.shape == "wall":
            x, y = snapped(self.workspace.scene, (x, y), pointer.level, _SNAP_PIXELS / pointer.camera.scale)
        return round(x, 3), round(y, 3)

    def _outline(self, corners: list[Point]) -> tuple[Point, ...]:
        return rectangle(corners[0], corners[-1]) if self.options.shape == "rectangle" else tuple(corners)

    def _sketch(self, corners: list[Point]) -> None:
        points = self._outline(corners)
        length = t("cover.length", "{yards} yd", yards=round(math.dist(*points[-2:]), 1))
        closed = points if self.options.shape == "wall" else (*points, points[0])
        self.workspace.show(Preview(shapes=(Line(closed, label=length),)))

    def hover(self, pointer: Pointer | None) -> None:
        if self._sets_into_walls():
            walls.preview_opening(self.workspace, self._blank(), pointer)
        elif pointer and self._corners:
            self._sketch([*self._corners, self._point(pointer, self._corners[-1])])

    def press(self, start: Pointer) -> Drag:
        if self.options.shape == "room":
            return walls.drag_room(self.workspace, self._blank(), start)
        opening = walls.opening_under(self.workspace, self._blank(), start) if self._sets_into_walls() else None
        return self._draw(start) if opening is None else self._set_in(opening, start)

    def _set_in(self, opening: Cover, start: Pointer) -> Drag:
        """Sets an opening into a wall, unless it starts at the wall's end, as one drawn across a gap does."""
        wall = wall_of((*self.workspace.scene.cover, opening), opening)
        ends = (wall.line[0], wall.line[-1]) if wall and wall.line and wall.line[0] != wall.line[-1] else ()
        if any(start.pixels_from(end) <= _SNAP_PIXELS for end in ends):
            return self._draw(start)
        return walls.drag_opening(self.workspace, self._blank(), start)

    def _draw(self, start: Pointer) -> Drag:
        first = self._point(start, self._corners[-1] if self._corners else None)
        pointer = yield from until_moved(start)
        if pointer is None or self._corners:
            self._add_corner(first, start)
            return
        corners = [first]
        while True:
            point = self._point(pointer, first)
            if self.options.shape != "polygon":
                corners = [first, point]
            elif pointer.pixels_from(corners[-1]) > 3 * SLOP_PIXELS or len(corners) == 1:
                corners.append(point)
            if pointer.released:
                return self._finish(corners)
            self._sketch(corners)
            pointer = yield

    def _add_corner(self, point: Point, pointer: Pointer) -> None:
        closing = len(self._corners) > 2 and point == self._corners[0]
        if not self._corners or pointer.pixels_from(self._corners[-1]) > SLOP_PIXELS:
            self._corners.append(point)
        if closing or (self.options.shape == "rectangle" and len(self._corners) == 2):
            self.confirm()

    def double_click(self, pointer: Pointer) -> None:
        if self.options.shape == "room" or self._sets_into_walls():
            return
        self._add_corner(self._point(pointer, None), pointer)
        self.confirm()

    def confirm(self) -> bool:
        corners, self._corners = self._corners, []
        if corners:
            self._finish(corners)
        return bool(corners)

    def cancel(self) -> bool:
        corners, self._corners = self._corners, []
        return bool(corners)

    def _finish(self, corners: list[Point]) -> None:
        before, points = self.workspace.scene, self._outline(corners)
        if self.options.shape == "wall":
            cover = replace(self._blank(), line=points)
        else:
            cover = replace(self._blank(), polygon=points[:-1] if points[0] == points[-1] else points)
        self.workspace.edit(
            t("history.cover", "Draw {cover}", cover=cover.label), lambda scene: add_cover(scene, [cover])
        )
        select_new(self.workspace, before)
        if (pieces := len(self.workspace.scene.cover) - len(before.cover)) > 1:
            text = t("cover.repaired", "The outline crossed itself, so it became {count} pieces.", count=pieces)
            self.workspace.noticed.emit(Notice(text))
