"""A list that narrows as the GM types, for commands and the like."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QWidget

from tacmap.ui.shell.language import tr
from tacmap.ui.widgets.basic import ENTER_KEYS, back_to_the_map, column, named


class Found(NamedTuple):
    """One search result: its text, and what choosing it runs."""

    text: str
    run: Callable[[], object]
    also: str = ""
    """Other words that find it."""


class SearchCard(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        named(self, "card")
        self._all: Sequence[Found] = ()
        self._shown: list[Found] = []
        self._read: Callable[[str], Sequence[Found]] | None = None
        self.entry, self.list = QLineEdit(), QListWidget()
        self.entry.setAccessibleName(tr("search.name", "Search"))
        self.list.setAccessibleName(tr("search.results", "Results"))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.entry.textChanged.connect(self._narrow)
        self.entry.installEventFilter(self)
        self.list.itemClicked.connect(self._choose)
        self.setLayout(column(self.entry, self.list, margin=8))
        self.hide()

    def open(self, prompt: str, items: Sequence[Found], read: Callable[[str], Sequence[Found]] | None = None) -> None:
        """Shows the card with these items. `read` makes further items out of what is typed, such as a coordinate."""
        self._all, self._read = items, read
        self.entry.setPlaceholderText(prompt)
        self.entry.clear()
        self._narrow("")
        if parent := self.parentWidget():
            width = min(480, parent.width() - 20)
            self.setGeometry((parent.width() - width) // 2, 10, width, min(360, parent.height() - 20))
        self.show()
        self.raise_()
        self.entry.setFocus()

    def _narrow(self, typed: str) -> None:
        wanted = typed.casefold().split()
        found = [item for item in self._all if all(word in f"{item.text} {item.also}".casefold() for word in wanted)]
        found.sort(key=lambda item: not all(word in item.text.casefold() for word in wanted))
        found.sort(key=lambda item: not item.text.casefold().startswith(typed.casefold()))
        self._shown = [*(self._read(typed) if self._read else ()), *found]
        self.list.clear()
        self.list.addItems([item.text for item in self._shown])
        if typed.strip() and not self._shown:
            self.list.addItem(tr("search.nothing", "Nothing matches. Try another word."))
            self.list.item(0).setFlags(Qt.ItemFlag.NoItemFlags)
        self.list.setCurrentRow(0)

    def _choose(self) -> None:
        index = self.list.currentRow()
        back_to_the_map(self)
        self.hide()
        if 0 <= index < len(self._shown):
            self._shown[index].run()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if event.key() in ENTER_KEYS:
            self._choose()
        elif event.key() == Qt.Key.Key_Escape:
            back_to_the_map(self)
            self.hide()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            QApplication.sendEvent(self.list, event)
        else:
            return False
        return True
