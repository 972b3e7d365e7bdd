"""Shows controls that the rules or a record describe, and reports what the GM sets."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from tacmap.schema import Choice, Control, replace
from tacmap.ui.shell.language import language, tr, words
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.widgets.basic import (
    GAP,
    Elided,
    Fold,
    TextField,
    back_to_the_map,
    clear,
    column,
    holding,
    icon_button,
    label,
    literal,
    row,
    tip,
)

OnEdit = Callable[[Any], object]
Show = Callable[[Control], None]
_WIDE_CHARACTERS = 14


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


def _editor(control: Control, report: OnEdit) -> tuple[QWidget, Show]:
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


def _show_mixed(editor: QWidget, mixed: bool) -> None:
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


def differing(forms: Sequence[Sequence[Control]]) -> set[str]:
    """Returns the keys of the controls whose values are not the same in all of these forms."""
    first = {control.key: control.value for control in forms[0]}
    return {control.key for form in forms[1:] for control in form if control.value != first.get(control.key)}


def _columns(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _wide(control: Control) -> bool:
    if control.kind == "switch":
        return _columns(words(control.label)) > 22
    shown = [words(choice.label) for choice in control.choices] if control.kind == "choice" else [str(control.value)]
    # A Chinese character is a little wider than two Latin ones.
    longest = max((_columns(text) + (_columns(text) - len(text)) // 3 for text in shown), default=0)
    return control.kind == "numbers" or control.key in ("name", "notes") or longest > _WIDE_CHARACTERS


def _translated(control: Control) -> Control:
    """Returns a line of text with its terms, such as hit locations, in the window's language."""
    if control.kind != "text" or not control.choices or language() == "en":
        return control
    terms = {each.value.replace("_", " "): words(each.label) for each in control.choices}
    said = re.sub(
        r"[a-z]+(?:[ _][a-z]+)*", lambda found: terms.get(found[0].replace("_", " "), found[0]), control.value
    )
    return replace(control, value=said)


class Form(QWidget):
    """A form with an editor for each `Control`, two to a row or all in one row.

    Widgets are rebuilt only when the set of controls changes or a value outgrows its cell.
    """

    edited = Signal(str, object)
    confirmed = Signal(str)
    """Emitted with a control's key when the GM has pressed Enter on a good value in it."""

    def __init__(self, in_a_row: bool = False) -> None:
        super().__init__()
        self._in_a_row = in_a_row
        self._shape: object = None
        self._controls: Sequence[Control] = ()
        self._shows: dict[str, Show] = {}
        self.editors: dict[str, QWidget] = {}
        self._open = False
        self._mixed: Collection[str] = ()
        self._narrow: set[str] = set()
        self._box = column()
        self.setLayout(self._box)

    def present(self, controls: Sequence[Control], mixed: Collection[str] = ()) -> None:
        """Shows the controls. Those whose keys are in `mixed` say so in place of a value."""
        controls = [*map(_translated, controls)]
        was_mixed, self._controls, self._mixed = self._mixed, controls, mixed
        shape = [(c.key, c.kind, c.label, c.folded, c.choices if c.kind == "numbers" else 0) for c in controls]
        shape += [len(c.value) for c in controls if c.kind == "numbers"]  # type: ignore[misc]
        if shape != self._shape or self._outgrown():
            self._shape = shape
            self._build()
        for control in controls:
            if control.key in self._shows:
                self._shows[control.key](control)
                if control.key in mixed or control.key in was_mixed:
                    _show_mixed(self.editors[control.key], control.key in mixed)
        self.setVisible(bool(controls))

    def _outgrown(self) -> bool:
        """Whether a half-width control now needs the whole row, as another figure's value may.

        False while the focus is in the form, so that nothing moves as the GM types.
        """
        focus = QApplication.focusWidget()
        cramped = any(c.key in self._narrow and _wide(c) for c in self._controls)
        return cramped and not (focus and self.isAncestorOf(focus))

    def type_in(self, key: str) -> None:
        """Focuses a control's editor, so that the next keys replace its value."""
        self.editors[key].setFocus(Qt.FocusReason.TabFocusReason)

    def _build(self) -> None:
        for editor in self.editors.values():
            editor.blockSignals(True)  # Losing the focus must not report into the new form.
        clear(self._box)
        self._shows, self.editors, self._narrow = {}, {}, set()
        if self._in_a_row:
            self._box.addLayout(self._row(self._controls))
        else:
            self._lay_out()

    def _lay_out(self) -> None:
        self._box.addLayout(self._grid([control for control in self._controls if not control.folded]))
        if folded := [control for control in self._controls if control.folded]:
            fold = Fold(tr("form.more", "More"), holding(self._grid(folded if self._open else [])), self._open)
            fold.toggled.connect(self._unfold)
            self._box.addWidget(fold)

    def _unfold(self, opened: bool) -> None:
        self._open, self._shape = opened, None
        self.present(self._controls, self._mixed)

    def _made(self, control: Control) -> QWidget:
        editor, self._shows[control.key] = _editor(control, lambda value: self.edited.emit(control.key, value))
        self.editors[control.key] = editor
        if isinstance(editor, TextField | Stepper):
            editor.confirmed.connect(partial(self.confirmed.emit, control.key))
        return editor

    def _row(self, controls: Sequence[Control]) -> QHBoxLayout:
        box = row()
        for control in controls:
            editor = self._made(control)
            if control.kind != "switch":
                box.addWidget(label(words(control.label), "dim"))
            if control.kind == "text":
                editor.setFixedWidth(150 if _wide(control) else 48)
            elif isinstance(editor, Combo):
                editor.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.addWidget(editor)
        return box

    def _grid(self, controls: Sequence[Control]) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(4)
        for index, share in enumerate((0, 1, 0, 1)):
            grid.setColumnStretch(index, share)
        cell = 0
        for control, following in zip_longest(controls, controls[1:]):
            alone = control.kind == "choice" and cell % 2 == 0 and following is not None and _wide(following)
            wide, editor = _wide(control) or alone, self._made(control)
            if not wide:
                self._narrow.add(control.key)
            cell += cell % 2 * wide
            line, left = cell // 2, cell % 2 * 2
            editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            if control.kind == "switch":
                grid.addWidget(editor, line, left, 1, 4 if wide else 2)
            else:
                caption = label(words(control.label), "dim", wrap=True)
                caption.setFixedWidth(74)
                grid.addWidget(caption, line, left)
                grid.addWidget(editor, line, left + 1, 1, 3 if wide else 1)
            cell += 1 + wide
        return grid


class TightForm(Form):
    """A compact form for the attack panel: choices carry their own names, and "More" shares a row."""

    def _lay_out(self) -> None:
        shown = [control for control in self._controls if not control.folded]
        cells = [self._cell(control) for control in shown if not self._whole_row(control)]
        if not cells:
            super()._lay_out()
            return
        rows = [row(*cells[n : n + 2]) for n in range(0, len(cells), 2)]
        for line in rows:
            for index in range(line.count()):
                line.setStretch(index, 1)
            self._box.addLayout(line)
        self._box.addLayout(self._grid([control for control in shown if self._whole_row(control)]))
        if folded := [control for control in self._controls if control.folded]:
            more = icon_button(
                "down" if self._open else "more", tr("form.more", "More"), lambda: self._unfold(not self._open), 18
            )
            rows[-1].addWidget(more)
            self._box.addLayout(self._grid(folded if self._open else []))

    @staticmethod
    def _whole_row(control: Control) -> bool:
        return control.kind == "numbers" or (control.kind != "choice" and _wide(control))

    def _cell(self, control: Control) -> QWidget:
        cell = self._made(control)
        if isinstance(cell, Combo):
            cell.says_its_name = True
            tip(cell, words(control.label))
        elif control.kind != "switch":
            cell = holding(row(label(words(control.label), "dim", wrap=True), cell))
        cell.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return cell
