"""Each modifier of the roll as a line that the GM can switch off, and a line to add one."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from tacmap.rules.engine.modifiers import Modifier
from tacmap.scene import GmModifier
from tacmap.schema import InputError, plain, read
from tacmap.text import t
from tacmap.ui.shell.language import tr, words
from tacmap.ui.widgets.basic import TextField, column, label, row, set_role
from tacmap.ui.widgets.editors import check_box


def read_modifier(typed: str) -> GmModifier:
    """Parses a typed modifier, such as "-2 smoke" or "smoke -2". Raises InputError."""
    first = re.fullmatch(r"(?P<value>[+-]? ?\d{1,9})%?\s*(?P<reason>.*)", plain(typed))
    if not (match := first or re.fullmatch(r"(?P<reason>.*?)\s*(?P<value>[+-]? ?\d{1,9})%?", plain(typed))):
        raise InputError(t("modifier.unreadable", "Type a number and a reason, such as “-2 smoke”."))
    return read({"value": match["value"].replace(" ", ""), "reason": match["reason"]}, GmModifier)


class _Line(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.modifier: Modifier | None = None
        self.switch, self._reason, self._value = check_box(""), label(wrap=True), label(role="strong")
        self.switch.setFixedWidth(16)
        self._value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout = row(self.switch, self._reason, self._value, gap=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def present(self, modifier: Modifier) -> None:
        if modifier != self.modifier:
            self.modifier = modifier
            self.switch.setVisible(not modifier.base)
            self.switch.setAccessibleName(words(modifier.reason))
            self._reason.setText(words(modifier.reason))
            self._value.setText(str(modifier.value) if modifier.base else f"{modifier.value:+}".replace("-", "−"))
            set_role(self._reason, "" if modifier.on else "dim")
            set_role(self._value, "strong" if modifier.on else "dim")
        self.switch.setChecked(modifier.on)


class ModifierList(QWidget):
    switched = Signal(str)
    added = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[_Line] = []
        self._box = column(gap=3)
        self.entry = TextField(tr("modifier.add", "Add a modifier"), tr("modifier.example", "Add: -2 smoke"))
        self.entry.entered.connect(self._add)
        self.setLayout(column(self._box, self.entry))

    def present(self, modifiers: tuple[Modifier, ...]) -> None:
        while len(self.lines) < len(modifiers):
            self._grow()
        for number, line in enumerate(self.lines):
            line.setVisible(number < len(modifiers))
            if number < len(modifiers):
                line.present(modifiers[number])
        self.setVisible(bool(modifiers))

    def _grow(self) -> None:
        line = _Line()
        line.switch.clicked.connect(lambda: self.switched.emit(line.modifier.key if line.modifier else ""))
        self.lines.append(line)
        self._box.addWidget(line)

    def _add(self, typed: str) -> None:
        self.entry.show_value("")
        self.added.emit(typed)
