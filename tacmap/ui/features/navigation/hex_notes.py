"""Shows an overlay's number for the hex under the pointer, when the map is too small to hold them all."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import Hex
from tacmap.rules.api.shapes import Hexes
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.map.overlay_painter import notes_fit
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import words


class HexNotes(QObject):
    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        self._view = view
        self._painted = ""
        self._seen: object = None
        view.over.append(self._paint)
        view.pointed.connect(self._pointed)

    @property
    def note(self) -> str:
        """The number to show at the pointer, or nothing. A throw's own hex has its odds in the caption."""
        if (pointer := self._view.pointer) and not self._is_aimed_at(pointer.hex):
            for shape in reversed(self._view.workspace.frame.shapes):
                if isinstance(shape, Hexes) and shape.notes and not notes_fit(shape.notes, self._view.camera.scale):
                    notes = zip(shape.hexes, shape.notes, strict=False)
                    if note := next((note for at, note in notes if at == pointer.hex), ""):
                        return f"{words(shape.label)} · {note}" if shape.label else note
        return ""

    def _is_aimed_at(self, at: Hex) -> bool:
        in_hand = self._view.workspace.in_hand
        return bool(in_hand and in_hand[1].attack and in_hand[0].hexes == (at,))

    def _pointed(self) -> None:
        at = self._view.pointer.hex if self._view.pointer else None
        if at != self._seen and not self._view.dragging and (self._painted or self.note):
            self._view.update()
        self._seen = at

    def _paint(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        self._painted = "" if self._view.dragging else self.note
        if self._painted and (pointer := self._view.pointer):
            at = camera.to_screen(self._view.workspace.scene.grid.centre(pointer.hex))
            labels.add(Label(((self._painted, "text"),), at, camera.scale / 2, strong=True, above=True))
