"""What the Select and Light tools both do with a light on the map."""

import math

from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import Point
from tacmap.rules.common.lighting import is_daylit
from tacmap.scene import Scene
from tacmap.scene.light import FixedLight
from tacmap.scene.lights_edits import switched, with_light
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import pen
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.arranging import drag_edit
from tacmap.ui.tools.tool import Drag, Pointer, until_moved

EDIT = t("history.edit_light", "Change a light")
SWITCH = t("history.switch_light", "Switch a light")
_PICK_PIXELS = 12


def lamp_near(scene: Scene, pointer: Pointer) -> int | None:
    """Returns the index of the nearest light under the pointer, on the floor shown."""
    lights = enumerate(scene.map.lights)
    away, index = min(
        ((math.dist(each.at, pointer.at), n) for n, each in lights if each.level == pointer.level),
        default=(math.inf, 0),
    )
    return index if away * pointer.camera.scale <= _PICK_PIXELS else None


def lamp_under(scene: Scene, pointer: Pointer) -> int | None:
    """`lamp_near` for the Select tool, which shows no lights by day."""
    return None if is_daylit(scene) else lamp_near(scene, pointer)


def aimed(light: FixedLight, to: Point) -> FixedLight:
    return replace(light, bearing=round(math.degrees(math.atan2(to[0] - light.at[0], light.at[1] - to[1])) % 360))


def switch_lamp(workspace: Workspace, index: int) -> None:
    workspace.edit(SWITCH, lambda scene: with_light(scene, index, switched(scene.map.lights[index])))


def drag_lamp(workspace: Workspace, index: int, start: Pointer, pointer: Pointer) -> Drag:
    """Moves a light, or with Shift aims it."""
    scene, light = workspace.scene, workspace.scene.map.lights[index]

    def edit(now: Pointer) -> Scene:
        at = round(now.at[0], 2), round(now.at[1], 2)
        return with_light(scene, index, aimed(light, at) if start.shift else replace(light, at=at, painted=False))

    return drag_edit(workspace, EDIT, pointer, edit)


def press_lamp(workspace: Workspace, index: int, start: Pointer) -> Drag:
    """Selects a light, and drags it if the pointer moves."""
    workspace.select(lamp=index)
    if pointer := (yield from until_moved(start)):
        yield from drag_lamp(workspace, index, start, pointer)


def paint_rings(painter: QPainter, camera: Camera, at: Point, reach_yd: float) -> None:
    """Marks a selected light, and how far it reaches."""
    painter.setPen(pen(theme().colour("accent"), 1.5, dashed=True))
    painter.setBrush(theme().colour("accent", 0))
    for radius in (_PICK_PIXELS + 3, reach_yd * camera.scale):
        painter.drawEllipse(camera.to_screen(at), radius, radius)
