"""Adds night to the GM's window."""

from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Hex
from tacmap.play.knowledge.unspotted import hard_to_see
from tacmap.rules.api.action import Action
from tacmap.rules.common.lighting import is_daylit
from tacmap.rules.common.perception import Perception
from tacmap.scene import Position, Scene
from tacmap.scene.light import TOTAL_DARKNESS, CarriedLight, FixedLight
from tacmap.schema import replace
from tacmap.text import Text, t
from tacmap.ui.features.light.eyes import Eyes
from tacmap.ui.features.light.spotting_marks import SpottingMarks, spot_action
from tacmap.ui.features.light.tool import LightTool
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import blank, pen, smooth_painter
from tacmap.ui.map.ground_picture import Coat
from tacmap.ui.map.labels import Labels
from tacmap.ui.map.light_painter import GM_NIGHT, NightPainter
from tacmap.ui.shell.language import words
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.theme import DARK, glyph
from tacmap.ui.shell.workspace import Notice
from tacmap.ui.tools.lamps import SWITCH, switch_lamp
from tacmap.ui.widgets.basic import label
from tacmap.views.light import gm_night

_LAMP_PIXELS = 9
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


def darkness_words(scene: Scene, at: Hex, level: str) -> Text:
    darkness, source = Perception(scene).shade(Position(at, level))
    if source:
        return t("status.darkness_lit", "darkness {n} ({light})", n=darkness, light=source)
    return t("status.darkness", "darkness {n}", n=darkness)


@lru_cache(maxsize=64)
def _lamp_mark(colour: str, ratio: float) -> QImage:
    middle = _LAMP_PIXELS + 1
    mark = blank(2 * middle, 2 * middle, ratio)
    with smooth_painter(mark) as painter:
        painter.setPen(pen(DARK.colour("line"), 1))
        painter.setBrush(DARK.colour("shadow", 0.7))
        painter.drawEllipse(QPointF(middle, middle), _LAMP_PIXELS, _LAMP_PIXELS)
        painter.drawImage(QRectF(middle - 7, middle - 7, 14, 14), glyph("light", colour, 42))
    return mark


def _paint_lamps(painter: QPainter, lights: tuple[FixedLight, ...], camera: Camera, level: str) -> None:
    for corner, mark in _lamp_marks(lights, camera=camera, level=level, ratio=painter.device().devicePixelRatioF()):
        painter.drawImage(corner, mark)


@by_identity(4)
def _lamp_marks(
    lights: tuple[FixedLight, ...], *, camera: Camera, level: str, ratio: float
) -> list[tuple[QPoint, QImage]]:
    marks, middle = [], QPointF(_LAMP_PIXELS + 1, _LAMP_PIXELS + 1)
    for light in (each for each in lights if each.level == level and camera.shows(each.at)):
        colour = DARK.danger if light.broken else light.colour if light.shines else DARK.dim
        marks.append(((camera.to_screen(light.at) - middle).toPoint(), _lamp_mark(colour, ratio)))
    return marks


class NightView(QObject):
    """Paints night on the GM's map, and takes the clicks on its marks."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace, self._view = window, window.workspace, window.view
        self.tool, self.marks, self.darkness = LightTool(window.workspace), SpottingMarks(), label(role="dim")
        self.looking = False
        """Whether the map shows what the selected figure sees."""
        self._night, self._eyes = NightPainter(GM_NIGHT), Eyes()
        window.status_bar.addWidget(self.darkness)
        self._view.under.insert(0, self._coats)
        self._view.over.append(self._paint_over)
        self._view.installEventFilter(self)
        self._view.pointed.connect(self._show_darkness)
        self._view.pointed.connect(self._explain_the_mark)
        self._workspace.changed.connect(self._show_darkness)
        self._workspace.reframed.connect(self._warn_of_total_darkness)

    def _coats(self) -> Iterator[Coat]:
        scene, level = self._workspace.followed_draft or self._workspace.scene, self._workspace.level
        yield self._night.coat(gm_night(scene, level=level))
        if not is_daylit(scene) or self._view.tool is self.tool:
            yield Coat(_paint_lamps, scene.map.lights, (level,))

    def _paint_over(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        workspace, self.marks.buttons = self._workspace, []
        if self.looking and (viewer := workspace.token):
            self._eyes.paint(painter, workspace.scene, viewer, workspace.level, camera, labels)
        elif self._view.tool is self._window.select_tool and not (workspace.in_hand or workspace.setting_up):
            self.marks.paint(painter, workspace.scene, camera, labels)

    def _show_darkness(self) -> None:
        scene, pointer = self._workspace.scene, self._view.pointer
        if pointer and not is_daylit(scene):
            self.darkness.setText(words(darkness_words(scene, pointer.hex, self._workspace.level)))
        else:
            self.darkness.clear()

    def _explain_the_mark(self) -> None:
        scene, pointer = self._workspace.scene, self._view.pointer
        action = self.marks.action_at(pointer.pixel) if pointer else None
        if action and (watcher := scene.find(action.actor)) and (target := scene.find(action.targets[0])):
            hint = t(
                "hint.spot",
                "The players have not noticed {target}. Click to roll for {watcher}: Vision alone, or against Stealth.",
                target=target.name,
                watcher=watcher.name,
            )
            self._window.hint.setText(words(hint))

    def _warn_of_total_darkness(self) -> None:
        """Tells the GM why nothing shows in an encounter with no light at all, as one from before lights has."""
        scene = self._workspace.scene
        if scene.map.darkness == TOTAL_DARKNESS and not (scene.map.lights or any(each.light for each in scene.tokens)):
            text = t("light.hides_now", "Total darkness now hides figures from the players. Shift+L places lights.")
            self._workspace.noticed.emit(Notice(text, stays=True))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() in _PRESSES and event.button() == Qt.MouseButton.LeftButton:
            if action := self.marks.action_at(event.position()):
                if event.type() == QEvent.Type.MouseButtonPress:  # A double click rolls once.
                    self._declare(action)
                return True
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._view.tool is self.tool:
            return event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.tool.delete()
        return False

    def _declare(self, action: Action) -> None:
        with self._workspace.reporting():
            self._workspace.session.declare(action)

    def carried_lights(self) -> list[CarriedLight]:
        """Returns the lights of the selected figures."""
        selected = self._workspace.token_ids
        return [each.light for each in self._workspace.scene.tokens if each.light and each.id in selected]

    def switch_light(self) -> None:
        """Switches the selected lamp or figure's light. Several go off if any shines, and that begins nobody's turn."""
        workspace = self._workspace
        if workspace.lamp is not None:
            switch_lamp(workspace, workspace.lamp)
        elif token := workspace.token:
            self._declare(Action(token.id, "switch_light"))
        else:
            on = not any(each.shines for each in self.carried_lights())
            workspace.edit_tokens(SWITCH, lambda each: replace(each, light=each.light and replace(each.light, on=on)))

    def look(self) -> None:
        self.looking = not self.looking
        self._view.update()

    def spotting(self, stealth: bool) -> Action | None:
        """Returns the roll to spot the selected figure, if it is hard to see."""
        marked = (each for each in hard_to_see(self._workspace.scene) if self._workspace.token_ids == (each.target.id,))
        return next((spot_action(each, stealth) for each in marked), None)

    def spot(self, stealth: bool) -> None:
        if action := self.spotting(stealth):
            self._declare(action)
