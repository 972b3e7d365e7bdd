"""The field in which a label or a note is typed, and the card that shows a note under the pointer."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget

from tacmap.geometry.hexes import Point
from tacmap.scene.annotations import LONGEST_TEXT
from tacmap.ui.map.annotation_painter import is_under
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import tr
from tacmap.ui.widgets.basic import TextField, column, label, named

_WIDTH = 280


def _place_near(widget: QWidget, view: MapView, pixel: QPointF) -> None:
    x, y = min(int(pixel.x()), view.width() - widget.width()), min(int(pixel.y()), view.height() - widget.height())
    widget.move(QPoint(max(0, x), max(0, y)))
    widget.show()
    widget.raise_()


class WritingField(TextField):
    """Enter or a click elsewhere keeps the words, and Esc drops them."""

    def __init__(self, view: MapView) -> None:
        super().__init__(tr("dress.words", "Words on the map"), tr("dress.type", "Type, then press Enter"))
        self._view = view
        self._then: Callable[[str], None] | None = None
        self.setParent(view)
        self.setMaxLength(LONGEST_TEXT)
        self.resize(_WIDTH, self.sizeHint().height())
        self.entered.connect(self._hand_over)
        self.hide()

    def ask(self, at: Point, text: str, then: Callable[[str], None]) -> None:
        self.commit()
        self._then = then
        self.show_value(text)
        self.selectAll()
        _place_near(self, self._view, self._view.camera.to_screen(at) - QPointF(_WIDTH, self.height()) / 2)
        self.setFocus()

    def _hand_over(self, text: str) -> None:
        then, self._then = self._then, None
        if then:
            then(text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            super().focusOutEvent(event)
            self.hide()


class NoteCard(QWidget):
    """Shows the whole of the pinned note that the pointer is on, whatever the tool."""

    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        named(self, "card")
        self._view, self.text = view, label(wrap=True)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(self.text, margin=8))
        self.setMaximumWidth(_WIDTH)
        self.hide()
        view.pointed.connect(self._follow)
        view.workspace.changed.connect(self._follow)

    def _follow(self) -> None:
        view, workspace = self._view, self._view.workspace
        pointer = None if view.dragging else view.pointer
        for each in reversed(workspace.scene.map.dressing.annotations):
            here = pointer and each.kind == "note" and each.level == workspace.level
            if pointer and here and is_under(each, view.camera, pointer.pixel):
                self.text.setText(each.text)
                self.adjustSize()
                _place_near(self, view, view.camera.to_screen(each.points[0]) + QPointF(12, 4))
                return
        self.hide()
