"""The drags that draw a room, and that set a door, window or slit into a wall."""

import math

from tacmap.rules.api.shapes import Line
from tacmap.scene import Cover
from tacmap.scene.rooms import SNAP_YD, add_opening, add_room, opening_at, room_outline
from tacmap.text import t
from tacmap.ui.shell.workspace import Notice, Preview, Workspace
from tacmap.ui.tools.arranging import drag_edit, select_new
from tacmap.ui.tools.tool import Drag, Pointer, until_moved

ROOM_HINT = t("hint.room", "Drag from corner to corner. Rooms that touch share a wall.")
OPENING_HINT = t("hint.opening", "Click on a wall to set it in, or drag along the wall for a wider one.")
_REACH_PIXELS = 10


def _reach_yd(pointer: Pointer) -> float:
    return max(SNAP_YD, _REACH_PIXELS / pointer.camera.scale)


def drag_room(workspace: Workspace, like: Cover, start: Pointer) -> Drag:
    """Draws four walls like `like`, and selects them."""
    before, reach_yd = workspace.scene, _reach_yd(start)
    if (pointer := (yield from until_moved(start))) is None:
        return workspace.noticed.emit(Notice(ROOM_HINT))
    while not pointer.released:
        outline = room_outline(before, start.at, pointer.at, like.level, reach_yd)
        width, depth = (round(math.dist(*outline[n : n + 2]), 1) for n in (0, 1))
        size = t("room.size", "{width} × {depth} yd", width=width, depth=depth)
        workspace.show(Preview(shapes=(Line(outline, label=size),)))
        pointer = yield
    opposite = pointer.at
    workspace.edit(t("history.room", "Draw a room"), lambda scene: add_room(scene, start.at, opposite, like, reach_yd))
    select_new(workspace, before)


def opening_under(workspace: Workspace, like: Cover, pointer: Pointer) -> Cover | None:
    """The opening that a click here would set into a wall. None away from every wall."""
    return opening_at(workspace.scene, pointer.at, like, reach_yd=_reach_yd(pointer))


def preview_opening(workspace: Workspace, like: Cover, pointer: Pointer | None) -> None:
    opening = opening_under(workspace, like, pointer) if pointer else None
    shapes = (Line(opening.line, tone="safe", label=opening.label),) if opening else ()
    if shapes != workspace.preview.shapes:
        workspace.show(Preview(shapes=shapes))


def drag_opening(workspace: Workspace, like: Cover, start: Pointer) -> Drag:
    """Sets an opening into the wall under the pointer, as wide as the drag, and selects it."""
    before, label = workspace.scene, t("history.cover", "Draw {cover}", cover=like.label)
    yield from drag_edit(
        workspace, label, start, lambda now: add_opening(before, start.at, like, now.at, _reach_yd(start))
    )
    select_new(workspace, before)
