"""The Light tool: places, switches, moves, edits and deletes lights."""

from PySide6.QtGui import QPainter

from tacmap.rules.api.registry import system_of
from tacmap.rules.common.lighting import is_daylit
from tacmap.scene import Scene, Token
from tacmap.scene.light import ALL_ROUND, PRESETS, WARM, CarriedLight, FixedLight, Light
from tacmap.scene.lights_edits import add_light, with_light
from tacmap.schema import Choice, Control, controls_of, replace, with_value
from tacmap.text import Text, t
from tacmap.ui.features.light.gear import carrying
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.workspace import Notice, Preview, Workspace
from tacmap.ui.tools.lamps import EDIT, SWITCH, aimed, drag_lamp, lamp_near, paint_rings, switch_lamp
from tacmap.ui.tools.tool import Drag, Pointer, Tool, until_moved

_BY_DAY = t("light.by_day", "It is daylight, so lights do not show. Choose a darker Light in the side panel.")
_COLOURS = (
    Choice(WARM, t("light.colour.warm", "Warm")),
    Choice("#eef3ff", t("light.colour.white", "White")),
    Choice("#ff7a66", t("light.colour.red", "Red")),
    Choice("#8cf0a0", t("light.colour.green", "Green")),
    Choice("#8cb8ff", t("light.colour.blue", "Blue")),
)


class LightTool(Tool):
    """Its options are those of the next light to be placed, or of the light that was picked with Shift."""

    name = t("tool.light", "Light")
    icon = "light"
    key = "Shift+L"
    options: Light = PRESETS["lantern"]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._bearer: int | None = None

    @property
    def picked(self) -> FixedLight | CarriedLight | None:
        scene = self.workspace.scene
        if self.workspace.lamp is not None:
            return scene.map.lights[self.workspace.lamp]
        return bearer.light if (bearer := scene.find(self._bearer)) else None

    def _pick(self, index: int | None = None, bearer: int | None = None) -> None:
        self._bearer = bearer
        self.workspace.select(lamp=index)
        self.workspace.changed.emit()

    def _with_picked(self, scene: Scene, light: FixedLight | CarriedLight | None) -> Scene:
        if self.workspace.lamp is not None and not isinstance(light, CarriedLight):
            return with_light(scene, self.workspace.lamp, light)
        return scene.with_token(replace(scene.token(self._bearer or 0), light=light))

    def controls(self) -> tuple[Control, ...]:
        light = self.picked or self.options
        colours: tuple[Choice, ...] = _COLOURS
        if all(each.value != light.colour for each in colours):
            colours = (Choice(light.colour, t("light.colour.own", "Its own")), *colours)
        controls = [replace(c, kind="choice", choices=colours) if c.key == "colour" else c for c in controls_of(light)]
        if isinstance(light, CarriedLight):
            controls.append(
                Control("weapon", t("light.on_weapon", "On the weapon"), "switch", light.weapon is not None)
            )
        return tuple(controls)

    def set_option(self, key: str, value: object) -> None:
        picked, scene = self.picked, self.workspace.scene
        if picked is None:
            self.options = PRESETS[str(value)] if key == "kind" else with_value(self.options, key, value)
            return
        if key == "kind":
            light = replace(picked, **PRESETS[str(value)].make)
        elif key == "weapon":
            held = system_of(scene).status(scene, scene.token(self._bearer or 0)).in_hand
            light = replace(picked, weapon=held if value else None)
        else:
            light = with_value(picked, key, value)
        self.workspace.edit(EDIT, lambda scene: self._with_picked(scene, light))

    def delete(self) -> bool:
        """Deletes the picked light, and returns whether there was one."""
        if self.picked is None:
            return False
        self.workspace.edit(t("history.delete_light", "Delete a light"), lambda scene: self._with_picked(scene, None))
        self._pick()
        return True

    def cancel(self) -> bool:
        had, self._bearer = self.picked is not None, None
        if self.workspace.lamp is not None:
            self.workspace.select()
        return had

    def _figure_under(self, pointer: Pointer) -> Token | None:
        here = (each for each in self.workspace.scene.tokens_at(pointer.hex) if each.level == self.workspace.level)
        return min(here, key=lambda each: each.radius, default=None)

    def hint(self, pointer: Pointer | None) -> Text:
        if self.picked:
            return t("hint.light_picked", "The options change this light. Del deletes it, and Esc lets go of it.")
        if pointer and lamp_near(self.workspace.scene, pointer) is not None:
            return t("hint.light_on", "Click to switch it, drag to move it. Shift+click edits it, Shift+drag aims it.")
        if pointer and (figure := self._figure_under(pointer)):
            if figure.light and figure.light.kind != self.options.kind:
                return t(
                    "hint.light_swap",
                    "Click to swap its light ({old}) for this one. Shift+click edits it.",
                    old=figure.light.label,
                )
            if figure.light:
                return t("hint.light_carried", "Click to switch its light. Shift+click edits it.")
            return t("hint.light_give", "Click to hand it this light.")
        return t("hint.light", "Click to place a light, or drag to aim a beam. Click a figure to hand it one.")

    def press(self, pointer: Pointer) -> Drag | None:
        self._pick()
        if (index := lamp_near(self.workspace.scene, pointer)) is not None:
            return self._handle(index, pointer)
        if (figure := self._figure_under(pointer)) is None:
            return self._place(pointer)
        if figure.light is None or (figure.light.kind != self.options.kind and not pointer.shift):
            given = carrying(figure, self.options)
            self.workspace.edit(t("history.give_light", "Hand over a light"), lambda scene: scene.with_token(given))
        elif pointer.shift:
            self._pick(bearer=figure.id)
        else:
            flipped = replace(figure, light=replace(figure.light, on=not figure.light.on))
            self.workspace.edit(SWITCH, lambda scene: scene.with_token(flipped))
        return None

    def _place(self, start: Pointer) -> Drag:
        at = round(start.at[0], 2), round(start.at[1], 2)
        light = FixedLight(at=at, level=self.workspace.level, **self.options.make)
        pointer = yield from until_moved(start)
        with self.workspace.reporting():
            while pointer and light.cone < ALL_ROUND:
                light = aimed(light, pointer.at)
                if pointer.released:
                    break
                self.workspace.show(Preview(add_light(self.workspace.scene, light)))
                pointer = yield
            self.workspace.edit(t("history.add_light", "Place a light"), lambda scene: add_light(scene, light))
            if len(self.workspace.scene.map.lights) == 1 and is_daylit(self.workspace.scene):
                self.workspace.noticed.emit(Notice(_BY_DAY, stays=True))

    def _handle(self, index: int, start: Pointer) -> Drag:
        if pointer := (yield from until_moved(start)):
            yield from drag_lamp(self.workspace, index, start, pointer)
        elif start.shift:
            self._pick(index)
        else:
            switch_lamp(self.workspace, index)

    def paint(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        if light := self.picked:
            scene = self.workspace.scene
            at = light.at if isinstance(light, FixedLight) else scene.grid.centre(scene.token(self._bearer or 0).hex)
            paint_rings(painter, camera, at, light.radius)
