"""Shows controls that the rules or a record describe, and reports what the GM sets."""

import unicodedata
from collections.abc import Collection, Sequence
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QSizePolicy,
    QWidget,
)

from tacmap.schema import Control, replace
from tacmap.text import Text, t
from tacmap.text.terms import split_at_terms
from tacmap.ui.shell.language import language, tr, words
from tacmap.ui.widgets.basic import (
    GAP,
    Fold,
    TextField,
    clear,
    column,
    holding,
    icon_button,
    label,
    row,
    tip,
)
from tacmap.ui.widgets.editors import Combo, Show, Stepper, editor_for, show_mixed

_WIDE_CHARACTERS = 14
_UNITS = {"yd": t("length.yd", "yd"), "ft": t("length.ft", "ft"), "m": t("length.m", "m")}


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


def _with_terms(line: str, terms: dict[str, Text]) -> str:
    pieces = split_at_terms(line, tuple(terms))
    pieces[1::2] = (words(terms[each]) for each in pieces[1::2])
    return "".join(pieces)


def length_words(length: str) -> str:
    """Returns a length such as `5 ft` with its unit in the window's language. A bare number is yards."""
    return _with_terms(f"{length} yd" if length[-1:].isdigit() else length, _UNITS)


def translated(control: Control) -> Control:
    """Returns a line of text with its terms, such as hit locations or a unit, in the window's language."""
    if control.length:
        return replace(control, value=length_words(control.value))
    if control.kind != "text" or not control.choices or language() == "en":
        return control
    terms = {key: each.label for each in control.choices for key in (each.value, each.value.replace("_", " "))}
    return replace(control, value=_with_terms(control.value, terms))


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
        controls = [*map(translated, controls)]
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
                    show_mixed(self.editors[control.key], control.key in mixed)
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
        editor, self._shows[control.key] = editor_for(control, lambda value: self.edited.emit(control.key, value))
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
                editor.setFixedWidth(150 if _wide(control) else 66 if control.length else 48)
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
