"""Works the map's pointer from the keyboard, so that every tool and gesture can be had without a mouse."""

from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Gesture
from tacmap.text import t
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import hex_path, pen
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.theme import theme
from tacmap.ui.tools.aiming import drafted

_LEFT = Qt.MouseButton.LeftButton
_NO_BUTTON = Qt.MouseButton.NoButton
_WAYS = (
    (t("pan.up", "Up"), "Alt+Up", (0, -1)),
    (t("pan.down", "Down"), "Alt+Down", (0, 1)),
    (t("pan.left", "Left"), "Alt+Left", (-1, 0)),
    (t("pan.right", "Right"), "Alt+Right", (1, 0)),
)


class KeyPointer(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._view, self._workspace = window.view, window.workspace
        self._at: Hex | None = None
        window.view.over.append(self._paint)

    @property
    def at(self) -> Hex:
        """The hex under the pointer, or else the selected figure's, or else the one in the middle of the view."""
        if pointer := self._view.pointer:
            return pointer.hex
        token = self._workspace.token
        return token.hex if token else self._workspace.scene.grid.hex_at(self._view.camera.centre)

    def step(self, way: Hex) -> None:
        """Moves the pointer one hex up, down, left or right.

        Across the grain of the hexes it zigzags, so as to keep its line.
        """
        (q, r), (dx, dy) = self.at, way
        if self._workspace.scene.grid.pointy:
            self._at = (q + dx + r // 2 - (r + dy) // 2, r + dy)
        else:
            self._at = (q + dx, r + dy + q // 2 - (q + dx) // 2)
        self._view.bring_into_view(self._workspace.scene.grid.centre(self._at))
        self._send(QEvent.Type.MouseMove, self._at)
        self._view.update()

    def hold(self, keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> None:
        """Begins a drag, or drops the one that is under way."""
        kind = QEvent.Type.MouseButtonRelease if self._view.dragging else QEvent.Type.MouseButtonPress
        self._send(kind, self.at, _LEFT, keys)

    def click(self, keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> None:
        self.hold(keys)
        if self._view.dragging:
            self.hold(keys)

    def attack(self) -> None:
        """Declares a shot by the selected figure at the figure or hex under the pointer."""
        workspace = self._workspace
        if (actor := workspace.token) and not workspace.session.under_way:
            there = [each.id for each in workspace.scene.tokens_at(self.at) if each.id != actor.id][:1]
            marks = {"targets": tuple(there)} if there else {"hexes": (self.at,)}
            workspace.session.declare(drafted(workspace, Gesture(actor.id, **marks)))

    def _send(
        self,
        kind: QEvent.Type,
        at: Hex,
        button: Qt.MouseButton = _NO_BUTTON,
        keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier,
    ) -> None:
        pixel: QPointF = self._view.camera.to_screen(self._workspace.scene.grid.centre(at))
        QCoreApplication.sendEvent(
            self._view, QMouseEvent(kind, pixel, self._view.mapToGlobal(pixel), button, button, keys)
        )

    def _paint(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        if self._at is not None and self._view.pointer and self._view.pointer.hex == self._at:
            outline = camera.transform.map(hex_path(self._workspace.scene.grid, (self._at,)))
            painter.strokePath(outline, pen(theme().colour("text"), 2))


def install(window: MainWindow) -> None:
    pointer, group = KeyPointer(window), t("pointer.menu", "Pointer")
    shift_click = partial(pointer.click, Qt.KeyboardModifier.ShiftModifier)
    window.commands.add(
        [
            *(Command("map", name, partial(pointer.step, way), (key,), submenu=group) for name, key, way in _WAYS),
            Command("map", t("pointer.click", "Click"), pointer.click, ("J",), submenu=group),
            Command("map", t("pointer.shift_click", "Shift-click"), shift_click, ("Shift+J",), submenu=group),
            Command("map", t("pointer.hold", "Begin or end a drag"), pointer.hold, ("K",), submenu=group),
            Command(
                "map",
                t("pointer.attack", "Attack here"),
                pointer.attack,
                ("Shift+F",),
                enabled=lambda: window.workspace.token,
                submenu=group,
            ),
        ]
    )
