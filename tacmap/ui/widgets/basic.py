"""Labels, buttons and layouts. Users' text stays text in all of them."""

import html
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import icon

GAP = 6
MARGIN = 10
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
Item = QWidget | QLayout | None
"""Something to put in a row or column. None is a stretch."""
AnyLayout = TypeVar("AnyLayout", bound=QBoxLayout)
W = TypeVar("W", bound=QWidget)


def literal(text: str) -> str:
    """Escapes & in the text of a button or menu, where it would mark a shortcut."""
    return text.replace("&", "&&")


def abridged(name: str, metrics: QFontMetrics, pixels: int) -> str:
    """Elides a name to a width, after a whole word if it can, keeping a short ending in brackets such as "(Swung)"."""
    if metrics.horizontalAdvance(name) <= pixels:
        return name
    ending = re.search(r" ?[(（][^(（]*[)）]$", name)
    kept = ending[0] if ending and metrics.horizontalAdvance(ending[0]) <= pixels * 0.7 else ""
    stem = name.removesuffix(kept)
    cut = metrics.elidedText(stem, Qt.TextElideMode.ElideRight, pixels - metrics.horizontalAdvance(kept))
    whole_words = stem[: len(cut)].rpartition(" ")[0].rstrip(" ,;-(")
    return (f"{whole_words}…" if cut != stem and len(whole_words) >= max(1, len(cut) * 0.6) else cut) + kept


def shortened(names: Sequence[str], metrics: QFontMetrics, pixels: int) -> list[str]:
    """Elides names to a width: at the end, or in the middle if only the ends tell them apart."""
    cut = [abridged(name, metrics, pixels) for name in names]
    return [
        metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, pixels) if cut.count(short) > 1 else short
        for name, short in zip(names, cut, strict=True)
    ]


def tip(widget: QWidget, text: str) -> None:
    """Sets a tooltip, escaped so that it is never read as HTML."""
    widget.setToolTip(f"<qt>{html.escape(text)}</qt>" if text else "")


def set_role(widget: QWidget, role: str, name: str = "role") -> None:
    """Sets a property that the style sheet selects on, and restyles the widget."""
    if widget.property(name) != role:
        widget.setProperty(name, role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def named(widget: W, name: str) -> W:
    """Sets a widget's object name, which picks its look in the style sheet, and returns the widget."""
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    widget.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation, name == "card")  # A card lies over the map.
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    if wrap:
        result.setMinimumWidth(1)
    return result


def say(widget: QLabel, text: str) -> None:
    """Sets a label's text, and hides the label if the text is empty."""
    widget.setText(text)
    widget.setVisible(bool(text))


class Elided(QLabel):
    """A one-line label that elides its text to whatever width it is given."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.brief = ""
        """Shown in place of a text that does not fit."""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    @property
    def fitted(self) -> str:
        """The text as drawn at the present width."""
        metrics = self.fontMetrics()
        text = self.brief if self.brief and metrics.horizontalAdvance(self.text()) >= self.width() else self.text()
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width())

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), self.fitted)


def button(text: str, clicked: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    """Makes a push button. A click leaves the keyboard with the map, so that Enter still rolls."""
    result = QPushButton(literal(text))
    result.setProperty("role", role)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


def icon_button(
    name: str, description: str, clicked: Callable[[], object] | None = None, size: int = 14
) -> QToolButton:
    result = QToolButton()
    result.setIcon(icon(name))
    result.setIconSize(QSize(size, size))
    result.setProperty("role", "flat")
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setAccessibleName(description)
    tip(result, description)
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


_NUMBER = re.compile(r"[+-]?[\d.]+(?: (?:yd|ft|m|码|英尺|米))?")


class TextField(QLineEdit):
    """Reports a value when the GM has changed it and is done.

    Enter and Esc give the keyboard back to the map, unless the value was refused.
    """

    entered = Signal(str)
    confirmed = Signal()
    """Emitted after Enter, if the value was not refused."""

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setMinimumWidth(30)
        self._shown, self._clicked_into, self._refused = "", False, False
        self.editingFinished.connect(self.commit)

    def show_value(self, text: str) -> None:
        """Sets the text without emitting `entered`."""
        self._shown = text
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def commit(self) -> None:
        """Emits `entered` if the GM has changed the text."""
        if self.text() != self._shown:
            self._shown = self.text()
            self.entered.emit(self.text())

    def refuse(self) -> None:
        """Keeps the keyboard here after this Enter, so that the GM's next try fires no shortcut."""
        self._refused = True

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._clicked_into = event.reason() == Qt.FocusReason.MouseFocusReason

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Selects all of a number on the first click, so that 4 typed over 1 does not make 14."""
        super().mouseReleaseEvent(event)
        if self._clicked_into and _NUMBER.fullmatch(self.text()):
            self.selectAll()
        self._clicked_into = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
            if isinstance(menu := self.window(), QMenu):
                menu.close()
            back_to_the_map(self)
        elif event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        else:
            self._refused = False
            self._enter()
            if self._refused:
                self.selectAll()
            else:
                back_to_the_map(self)
                self.confirmed.emit()

    def _enter(self) -> None:
        self.commit()


class CommandField(TextField):
    """A field for something to do, such as dice to roll. Only Enter emits `entered`, and then empties it."""

    def commit(self) -> None:
        """Does nothing, since leaving the field is no order to act."""

    def _enter(self) -> None:
        if self.text().strip():
            self.entered.emit(self.text())
        if not self._refused:
            self.clear()


def back_to_the_map(widget: QWidget) -> None:
    """Gives the keyboard focus to the map, by way of the window's focus proxy."""
    widget.window().setFocus()


def _filled(box: AnyLayout, items: tuple[Item, ...], gap: int, margin: int) -> AnyLayout:
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item, stretch=int(isinstance(item, Elided) and isinstance(box, QHBoxLayout)))
    return box


def row(*items: Item, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margin)


def holding(layout: QLayout, name: str = "") -> QWidget:
    """Wraps a layout in a widget. `name` picks its look in the style sheet."""
    widget = named(QWidget(), name) if name else QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    """Wraps a layout in an area that scrolls vertically."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    page = holding(layout, "page")
    page.setMinimumWidth(1)
    area.setWidget(page)
    return area


def clear(layout: QLayout) -> None:
    """Empties a layout and deletes its widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class Fold(QWidget):
    """A heading that opens and closes what is under it."""

    toggled = Signal(bool)

    def __init__(self, title: str, content: QWidget, opened: bool = False, beside: QWidget | None = None) -> None:
        super().__init__()
        self._content = content
        self.heading = QToolButton()
        self.heading.setProperty("role", "fold")
        self.heading.setText(literal(title))
        self.heading.setIconSize(QSize(11, 11))
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.heading.setMinimumWidth(1)
        self.heading.clicked.connect(self._toggle)
        head = row(self.heading, beside)
        head.setStretch(1, 1)
        self.setLayout(column(head, content, gap=2))
        self.set_open(opened)

    @property
    def opened(self) -> bool:
        return not self._content.isHidden()

    def set_open(self, opened: bool) -> None:
        self._content.setVisible(opened)
        self.heading.setIcon(icon("down" if opened else "right"))

    def _toggle(self) -> None:
        self.set_open(not self.opened)
        self.toggled.emit(self.opened)
