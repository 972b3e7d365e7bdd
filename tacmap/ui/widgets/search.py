"""A list that narrows as the GM types, for commands and the like."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QWidget

from tacmap.ui.shell.language import tr
from tacmap.ui.shell.theme import theme
from tacmap.ui.widgets.basic import ENTER_KEYS, back_to_the_map, column, named

_FILLERS = frozenset(("a", "an", "the", "to", "my", "how", "do", "i", "of"))


class Found(NamedTuple):
    """One search result: its text, and what choosing it runs."""

    text: str
    run: Callable[[], object]
    also: str = ""
    """Other words that find it."""
    phrases: tuple[str, ...] = ()
    """What a GM might call this very thing, in lower case. They count for more than `also`."""
    aside: str = ""
    """What is shown after the text and is not searched, such as a key."""
    ready: bool = True
    """Whether it can be done now. What cannot is dimmed, and comes after its equals."""


def _fit(word: str, text: str) -> int | None:
    """How a word lies in a text: 0 as a whole word, 1 as the start of one, 2 inside one, or None."""
    if word not in text:
        return None
    start = rf"(?<![a-z]){re.escape(word)}"
    return 0 if re.search(rf"{start}s?(?![a-z])", text) else 1 if re.search(start, text) else 2


def _rank(item: Found, typed: str) -> tuple[int, int, bool, bool] | None:
    """Returns the key by which an item is sorted, best first, or None if some typed word does not find it."""
    text, cost = item.text.casefold(), 0
    places = ((text, (0, 1, 8)), (", ".join(item.phrases), (2, 3, 9)), (item.also.casefold(), (4, 5, 10)))
    words = typed.split()
    for word in [each for each in words if each not in _FILLERS or each in text.split()] or words:
        costs = [by_fit[fit] for place, by_fit in places if (fit := _fit(word, place)) is not None]
        if not costs:
            return None
        cost += min(costs)
    named = typed == text.rstrip("…")
    return 0 if named else 1 if typed in item.phrases else 2, cost, not item.ready, not text.startswith(typed)


def best_first(items: Sequence[Found], typed: str) -> list[Found]:
    """Returns the items that every typed word finds. Whole words rank first, then the starts of words."""
    typed = " ".join(typed.casefold().split())
    ranked = [(rank, item) for item in items if (rank := _rank(item, typed))]
    return [item for _, item in sorted(ranked, key=lambda each: each[0])]


class SearchCard(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        named(self, "card")
        self._all: Sequence[Found] = ()
        self._shown: list[Found] = []
        self._picks_first = True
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

    def open(
        self,
        prompt: str,
        items: Sequence[Found],
        read: Callable[[str], Sequence[Found]] | None = None,
        picks_first: bool = True,
    ) -> None:
        """Shows the card with these items. `read` makes further items out of what is typed, such as a coordinate.

        `picks_first` is whether Enter takes the first item before anything is typed.
        """
        self._all, self._read, self._picks_first = items, read, picks_first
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
        self._shown = [*(self._read(typed) if self._read else ()), *best_first(self._all, typed)]
        self.list.clear()
        for place, item in enumerate(self._shown):
            self.list.addItem(f"{item.text}   ({item.aside})" if item.aside else item.text)
            if not item.ready:
                self.list.item(place).setForeground(theme().colour("dim"))
        if typed.strip() and not self._shown:
            self.list.addItem(tr("search.nothing", "Nothing matches. Try another word."))
            self.list.item(0).setFlags(Qt.ItemFlag.NoItemFlags)
        self.list.setCurrentRow(0 if typed.strip() or self._picks_first else -1)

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
