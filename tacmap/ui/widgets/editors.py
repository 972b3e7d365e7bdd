"""The widget that edits each kind of `Control`."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from tacmap.schema import Choice, Control
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.widgets.basic import (
    Elided,
    TextField,
    back_to_the_map,
    column,
    holding,
    icon_button,
    literal,
    row,
    tip,
)

OnEdit = Callable[[Any], object]
Show = Callable[[Control], None]


class Combo(QComboBox):
    """A drop-down list of `Choice`s that emits the value picked."""

    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.says_its_name = False
        """It has no label beside it, and reads "Defence: Dodge" when that fits."""
        self._choices: Sequence[Choice] = ()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(24)
        self.setMinimumWidth(50)
        self.activated.connect(self._activated)

    def offer(self, choices: Sequence[Choice], value: object) -> None:
        """Sets the choices and selects `value`, without emitting `picked`."""
        if choices != self._choices:
            self._choices = choices
            self.clear()
            self.addItems([words(choice.label) for choice in choices])
        self.setCurrentIndex(next((n for n, choice in enumerate(choices) if choice.value == value), -1))

    def _activated(self, index: int) -> None:
        self.picked.emit(self._choices[index].value)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room, text = self.width() - 26, self.currentText() or self.placeholderText()
        named = tr("form.named", "{name}: {value}", name=self.accessibleName(), value=text)
        text = named if self.says_its_name and self.fontMetrics().horizontalAdvance(named) <= room else text
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def hidePopup(self) -> None:
        was_open = self.view().isVisible()
        super().hidePopup()
        if was_open:
            back_to_the_map(self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the panel must not change a value.


def check_box(text: str) -> QCheckBox:
    box = QCheckBox(literal(text))
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setMinimumWidth(16)
    return box


class Stepper(QWidget):
    """A whole-number field between minus and plus buttons."""

    def __init__(self, name: str, report: OnEdit) -> None:
        super().__init__()
        self._value, self._bounds, self._report = 0, (0, 0), report
        self._entry = TextField(name)
        self._entry.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._entry.setFixedWidth(42)
        self._entry.entered.connect(report)
        self.setFocusProxy(self._entry)
        self.confirmed = self._entry.confirmed
        less = icon_button("minus", tr("form.less", "Less: {name}", name=name), lambda: self._step(-1))
        more = icon_button("plus", tr("form.more_of", "More: {name}", name=name), lambda: self._step(1))
        self.setLayout(row(less, self._entry, more, None, gap=1))

    def show_value(self, value: int | None, low: int, high: int) -> None:
        self._value, self._bounds = value or 0, (low, high)
        self._entry.show_value("" if value is None else str(value))

    def _step(self, by: int) -> None:
        self._report(max(self._bounds[0], min(self._bounds[1], self._value + by)))


def _numbers(control: Control, report: OnEdit) -> tuple[QWidget, Show]:
    values: list[Any] = list(control.value)
    names = [words(choice.label) for choice in control.choices] or [str(n + 1) for n in range(len(values))]

    def reporter(index: int) -> OnEdit:
        return lambda value: report([*values[:index], value, *values[index + 1 :]])

    steppers = [Stepper(name, reporter(n)) for n, name in enumerate(names)]

    def show(control: Control) -> None:
        values[:] = control.value
        for stepper, value in zip(steppers, values, strict=False):
            stepper.show_value(value, control.low, control.high)

    captions = [Elided() for _ in names]
    for caption, name in zip(captions, names, strict=True):
        caption.setText(name)
    return holding(column(*map(row, captions, steppers), gap=2)), show


def editor_for(control: Control, report: OnEdit) -> tuple[QWidget, Show]:
    name = words(control.label)
    if control.kind == "switch":
        box = check_box(name)
        tip(box, name)
        box.clicked.connect(lambda checked: report(checked))
        return box, lambda c: box.setChecked(bool(c.value))
    if control.kind == "choice":
        combo = Combo(name)
        combo.picked.connect(report)
        return combo, lambda c: combo.offer(c.choices, c.value)
    if control.kind == "number":
        stepper = Stepper(name, report)
        return stepper, lambda c: stepper.show_value(c.value, c.low, c.high)
    if control.kind == "numbers":
        return _numbers(control, report)
    entry = TextField(name)
    entry.entered.connect(report)
    return entry, lambda c: entry.show_value("" if c.value is None else str(c.value))


def show_mixed(editor: QWidget, mixed: bool) -> None:
    """Has an editor say "Mixed" in place of its value, or stop saying so."""
    if isinstance(editor, QCheckBox):
        if mixed:
            editor.setCheckState(Qt.CheckState.PartiallyChecked)
        else:
            editor.setCheckState(Qt.CheckState.Checked if editor.isChecked() else Qt.CheckState.Unchecked)
        editor.setTristate(False)
    elif isinstance(editor, Combo | TextField):
        editor.setPlaceholderText(tr("form.mixed", "Mixed") if mixed else "")
        if mixed and isinstance(editor, Combo):
            editor.setCurrentIndex(-1)
        elif mixed and isinstance(editor, TextField):
            editor.show_value("")
