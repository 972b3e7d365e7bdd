"""Buttons that wrap like words."""

from collections.abc import Container, Iterable

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

_GAP = 4


class Flow(QWidget):
    """A row of widgets that wraps onto further lines."""

    def __init__(self) -> None:
        super().__init__()
        self.items: list[QWidget] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def fill(self, items: Iterable[QWidget], spare: Container[QWidget] = ()) -> None:
        """Sets the widgets, deleting the other old ones unless they are `spare`. It hides itself when empty."""
        old, self.items = self.items, list(items)
        for item in (each for each in old if each not in self.items):
            item.hide()
            if item not in spare:
                item.deleteLater()
        for item in (each for each in self.items if each not in old):
            if item.parent() is not self:
                item.setParent(self)
            item.show()
        self.setVisible(bool(self.items))
        self._arrange()

    def _arrange(self) -> None:
        x = y = height = 0
        for item in self.items:
            size = item.sizeHint().boundedTo(QSize(max(60, self.width()), 1000))
            if x and x + size.width() > self.width():
                x, y = 0, height + _GAP
            item.setGeometry(x, y, size.width(), size.height())
            x, height = x + size.width() + _GAP, max(height, y + size.height())
        self.setFixedHeight(height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
