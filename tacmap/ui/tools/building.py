"""Builds rooms, doors, windows, stairs, holes, floors and roofs on the floor shown."""

from contextlib import suppress
from typing import Annotated, Literal

import shapely

from tacmap.geometry.floors import area_within
from tacmap.geometry.hexes import Point
from tacmap.play.setup.storeys import building_meant
from tacmap.rules.api.shapes import Hexes, Outline, Shape
from tacmap.scene import GROUND, Cover
from tacmap.scene.levels import add_floor, add_hole, add_stairs, building_at, remove_holes, remove_stairs
from tacmap.scene.materials import LABELS
from tacmap.schema import Control, Field, InputError, Record
from tacmap.text import Text, t
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools import walls
from tacmap.ui.tools.arranging import rectangle
from tacmap.ui.tools.tool import Drag, Pointer, Tool, until_moved

Part = Literal["room", "door", "window", "slit", "stairs", "hole", "floor", "roof"]
PARTS: dict[Part, Text] = {
    "room": t("build.room", "Room"),
    "door": t("build.door", "Door"),
    "window": t("build.window", "Window"),
    "slit": t("build.slit", "Slit"),
    "stairs": t("build.stairs", "Stairs"),
    "hole": t("build.hole", "Hole"),
    "floor": t("build.floor", "Add a floor"),
    "roof": t("build.roof", "Add a roof"),
}
_OPENINGS: dict[Part, str] = {"door": "wooden_door", "window": "window", "slit": "firing_slit"}
_WALLS = {key: label for key, label in LABELS.items() if "wall" in key or key == "glass"}


class Plans(Record, frozen=True):
    """The Building tool's options."""

    material: Annotated[str, Field(t("build.walls", "Walls"), words=_WALLS)] = "wall"
    copy_walls: Annotated[bool, Field(t("build.copy_walls", "A new floor copies the walls below"))] = True


class BuildingTool(Tool):
    name = t("tool.building", "Building")
    icon = "building"
    key = "Shift+C"
    options: Plans = Plans()
    part: Part = "room"

    def controls(self) -> tuple[Control, ...]:
        """Returns none, since the building bar shows the options under the parts."""
        return ()

    def choose(self, part: Part) -> None:
        """Takes up a part. A floor or roof is laid at once if it is plain which building is meant."""
        workspace = self.workspace
        if part in ("floor", "roof") and (point := building_meant(workspace.scene, workspace.level, workspace.cover)):
            self._lay(part, point)
        else:
            self.part = part
            workspace.show(Preview())

    def hint(self, pointer: Pointer | None) -> Text:
        if self.part == "room":
            return walls.ROOM_HINT
        if self.part == "stairs":
            return t("hint.stairs", "Click a hex to join this floor to the next. A click on stairs removes them.")
        if self.part == "hole":
            return t("hint.hole", "Drag a box or click a hex to cut a hole in this floor. A click on a hole fills it.")
        return walls.OPENING_HINT if self.part in _OPENINGS else t("hint.storey", "Click the building to build on.")

    def _like(self) -> Cover:
        return Cover(material=_OPENINGS.get(self.part, self.options.material), level=self.workspace.level)

    def hover(self, pointer: Pointer | None) -> None:
        if self.part in _OPENINGS:
            walls.preview_opening(self.workspace, self._like(), pointer)
            return
        shapes: tuple[Shape, ...] = ()
        if pointer and self.part in ("stairs", "hole"):
            shapes = (Hexes((pointer.hex,), filled=False),)
        elif pointer and self.part != "room":
            with suppress(InputError):
                outline = building_at(self.workspace.scene, pointer.at, pointer.level).exterior.coords
                shapes = (Outline(tuple((x, y) for x, y in outline), filled=True, tone="info"),)
        if shapes != self.workspace.preview.shapes:
            self.workspace.show(Preview(shapes=shapes))

    def press(self, pointer: Pointer) -> Drag | None:
        if self.part == "room":
            return walls.drag_room(self.workspace, self._like(), pointer)
        if self.part in _OPENINGS:
            return walls.drag_opening(self.workspace, self._like(), pointer)
        if self.part == "hole":
            return _drag_hole(self.workspace, pointer)
        if self.part == "stairs":
            _toggle_stairs(self.workspace, pointer)
        else:
            self._lay(self.part, pointer.at)
        return None

    def double_click(self, pointer: Pointer) -> None:
        """Does nothing more than its first click did, which it would otherwise undo or repeat."""

    def _lay(self, part: Part, point: Point) -> None:
        """Lays a floor or a roof on the building at a point, and shows it."""
        workspace, roof = self.workspace, part == "roof"
        storey = workspace.scene.map.levels_upwards.index(workspace.level) + 2
        name = tr("floor.roof", "Roof") if roof else tr("floor.numbered", "Floor {number}", number=storey)
        with workspace.reporting():
            scene, level = add_floor(
                workspace.scene, point, name, workspace.level, self.options.copy_walls and not roof
            )
            workspace.session.commit(PARTS[part], scene)
            self.part = "stairs"
            workspace.show_level(level)


def _toggle_stairs(workspace: Workspace, pointer: Pointer) -> None:
    """Removes the stairs at a hex, or adds some: down from a floor that has no way down yet, and otherwise up."""
    scene, at, level = workspace.scene, pointer.hex, pointer.level
    flights = [each for each in scene.map.stairs if level in each.levels]
    if any(each.hex == at for each in flights):
        workspace.edit(t("history.no_stairs", "Remove stairs"), lambda _: remove_stairs(scene, at, level))
        return
    if level != GROUND and all(level != max(each.levels, key=scene.map.height_of) for each in flights):
        with_floor = scene.terrain.floors[level].outline.intersects(shapely.Point(scene.grid.centre(at)))
        level = scene.terrain.level_under(at, scene.map.height_of(level) - 0.5) if with_floor else level
    workspace.edit(t("history.stairs", "Add stairs"), lambda _: add_stairs(scene, at, level))


def _drag_hole(workspace: Workspace, start: Pointer) -> Drag:
    scene, level = workspace.scene, start.level
    outline = tuple((x, y) for x, y in scene.grid.corners(start.hex).round(4).tolist())
    pointer = yield from until_moved(start)
    holes = () if pointer or level == GROUND else scene.map.level(level).holes
    if area_within(holes).intersects(shapely.Point(start.at)):
        return workspace.edit(t("history.no_hole", "Fill a hole"), lambda _: remove_holes(scene, level, start.at))
    while pointer:
        outline = rectangle(start.at, pointer.at)
        workspace.show(Preview(shapes=(Outline(outline, filled=True, tone="info"),)))
        pointer = None if pointer.released else (yield)
    workspace.edit(t("history.hole", "Cut a hole"), lambda _: add_hole(scene, level, outline))
