"""The base of the tools. A drag is written top to bottom as one generator."""

from collections.abc import Generator
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import Hex, Point
from tacmap.scene import GROUND
from tacmap.schema import Control, Record, controls_of, with_value
from tacmap.text import Text
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.workspace import Workspace

SLOP_PIXELS = 5


class Pointer(NamedTuple):
    """The mouse at one moment: its screen pixel, map point and hex, and the modifier keys held."""

    pixel: QPointF
    at: Point
    hex: Hex
    camera: Camera
    shift: bool = False
    ctrl: bool = False
    alt: bool = False
    released: bool = False
    level: str = GROUND
    """The floor shown."""

    def pixels_from(self, point: Point) -> float:
        """Returns the distance on screen to a map point."""
        away = self.pixel - self.camera.to_screen(point)
        return float((away.x() ** 2 + away.y() ** 2) ** 0.5)


Drag = Generator[None, Pointer, None]
"""A generator that carries out a drag.

It is sent each move and then the release. Esc closes it, and any preview not marked `stays` is cleared when it ends.
"""


def until_moved(start: Pointer) -> Generator[None, Pointer, Pointer | None]:
    """Waits for the pointer to move enough to be a drag and returns it, or returns None for a click."""
    while (pointer := (yield)).pixels_from(start.at) < SLOP_PIXELS:
        if pointer.released:
            return None
    return pointer


class Tool:
    """Base class of the map tools, which decide what the pointer does."""

    name: Text
    icon: str
    key: str
    cursor = Qt.CursorShape.CrossCursor
    options: Any = Record()
    """A record whose labelled fields appear over the map while the tool is in use."""
    covered: tuple[QRectF, ...] = ()
    """The parts of the view that cards lay over when it was last painted."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def controls(self) -> tuple[Control, ...]:
        return controls_of(self.options)

    def set_option(self, key: str, value: object) -> None:
        self.options = with_value(self.options, key, value)

    def hint(self, pointer: Pointer | None) -> Text:
        """What the pointer will do, for the status line."""
        raise NotImplementedError

    def press(self, pointer: Pointer) -> Drag | None:
        """Handles a left press. Returns the drag that it starts, if any."""
        raise NotImplementedError

    def hover(self, pointer: Pointer | None) -> None:
        """Handles a move with no button held. `pointer` is None when it leaves the map."""

    def double_click(self, pointer: Pointer) -> Drag | None:
        return self.press(pointer)

    def confirm(self) -> bool:
        """Handles Enter. Returns whether the tool had a use for it."""
        return False

    def cancel(self) -> bool:
        """Drops unfinished work on Esc, a right click or a change of tool. Returns whether there was any."""
        return False

    def encounter_changed(self) -> None:
        """Called when the workspace changes, so that the tool can drop work that no longer makes sense."""

    def paint(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        """Draws the tool's handles and marks over the map, in screen pixels."""
