"""Asks for one length that has already been guessed, such as the side of a map's square. It blocks nothing."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QPushButton, QWidget

from tacmap.play.state.history import Moment
from tacmap.scene import Scene
from tacmap.schema import InputError
from tacmap.schema.forms import typed_length
from tacmap.schema.lengths import parse_length, show_length
from tacmap.text import Text, t
from tacmap.text.units import length_unit
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import tr, words
from tacmap.ui.widgets.basic import MARGIN, TextField, button, clear, column, label, named, row, say
from tacmap.ui.widgets.form import length_words

IMPORT = t("history.import", "Import")
_UNDER_THE_OPTIONS = 54


class Switch(NamedTuple):
    """A yes or no that goes with the length."""

    label: Text
    is_on: Callable[[Scene], bool]
    change: Callable[[Scene, bool], Scene]


class Asked(NamedTuple):
    """A question for the length card, and how its answer changes the scene."""

    prompt: Text
    usual: Sequence[str]
    """Lengths with their units, each a button."""
    step: Text
    """The label of the undo step that an answer makes."""
    change: Callable[[Scene, float, float], Scene]
    """Returns the changed scene, given the scene, the old length and the new, in yards."""
    switch: Switch | None = None


class LengthCard(QWidget):
    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        named(self, "card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._view, self._workspace = view, view.workspace
        self._asked: Asked | None = None
        self._buttons: dict[float, QPushButton] = {}
        self._answers: list[tuple[Moment, float]] = []
        self.prompt, self.size_note, self._usual = label(role="strong"), label(role="dim"), row(gap=4)
        self.entry = TextField(tr("length.other", "Other length"), tr("length.other_short", "Other"))
        self.entry.setFixedWidth(70)
        self.entry.entered.connect(self._typed)
        close = button(tr("length.done", "That is right"), self.dismiss, "chip")
        layout = column(row(self.prompt, None, close), row(self._usual, self.entry), self.size_note, margin=8)
        self.switch = QCheckBox()
        self.switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.switch.clicked.connect(self._switched)
        layout.addWidget(self.switch)
        self._onward = row(gap=4)
        layout.addLayout(self._onward)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.hide()
        self._workspace.changed.connect(self._present)
        view.tool_changed.connect(self._present)

    def ask(self, asked: Asked, guess_yd: float, *onward: tuple[Text, Callable[[], object]]) -> None:
        """Shows a question, whose guessed answer has already been applied to the scene, with any buttons onward."""
        self._asked, self._answers = asked, [(self._workspace.session.history.present, guess_yd)]
        self.prompt.setText(words(asked.prompt))
        clear(self._onward)
        for text, run in onward:
            self._onward.addWidget(button(words(text), run))
        clear(self._usual)
        self._buttons = {
            parse_length(each): button(length_words(each), partial(self._chosen, each)) for each in asked.usual
        }
        for each in self._buttons.values():
            each.setCheckable(True)
            self._usual.addWidget(each)
        self._present()

    def dismiss(self) -> None:
        self._asked, self._answers = None, []
        self.hide()

    def _in_force(self) -> float | None:
        """Returns the latest answer not undone, in yards, or None if the question itself was undone."""
        history = self._workspace.session.history
        past = {id(moment) for moment in history.moments[: history.index + 1]}
        return next((yards for moment, yards in reversed(self._answers) if id(moment) in past), None)

    def _left_behind(self, asked: Asked) -> bool:
        history = self._workspace.session.history
        since = takewhile(lambda moment: moment is not self._answers[0][0], history.moments[history.index :: -1])
        return any(moment.label not in (asked.step, IMPORT) for moment in since)

    def _present(self) -> None:
        if self._asked and (self._workspace.session.action or self._left_behind(self._asked)):
            self.hide()  # The GM has gone on to other things, so the guess was good.
            return
        if (yards := self._in_force()) is None:
            self.hide()
            return
        for length, each in self._buttons.items():
            each.setChecked(abs(length - yards) < 1e-5)
        usual = any(each.isChecked() for each in self._buttons.values())
        self.entry.show_value("" if usual else length_words(show_length(yards, length_unit())))
        width, height = picture.yards if (picture := self._workspace.scene.picture) else (0, 0)
        size = t("length.map_size", "The map is {w} × {h} yd.", w=round(width, 1), h=round(height, 1))
        say(self.size_note, words(size if picture else None))
        switch = self._asked.switch if self._asked else None
        self.switch.setVisible(switch is not None)
        if switch:
            self.switch.setText(words(switch.label))
            self.switch.setChecked(switch.is_on(self._workspace.scene))
        self.move(MARGIN, _UNDER_THE_OPTIONS if self._view.tool.controls() else MARGIN)
        self.show()

    def _switched(self, on: bool) -> None:
        if self._asked and self._asked.switch:
            self._workspace.session.commit(IMPORT, self._asked.switch.change(self._workspace.scene, on))

    def _chosen(self, length: str) -> None:
        """Applies a usual length. A click on the one in force confirms it, which closes a card with no way onward."""
        if abs(parse_length(length) - (self._in_force() or 0)) < 1e-5 and not self._onward.count():
            self.dismiss()
        else:
            self._typed(length)

    def _typed(self, typed: str) -> None:
        workspace, asked, old = self._workspace, self._asked, self._in_force()
        with workspace.reporting():
            if asked and old and typed.strip() and abs((new := positive_length(typed)) - old) > 1e-5:
                changed = workspace.session.worked_out(partial(asked.change, workspace.scene, old, new))
                workspace.session.commit(asked.step, changed)
                self._answers.append((workspace.session.history.present, new))
                workspace.reframed.emit()
        self._present()


def positive_length(typed: str) -> float:
    """Parses a typed length into yards. Raises InputError unless it is more than 0."""
    if (yards := typed_length(typed)) <= 0:
        raise InputError(t("length.not_positive", "the length must be more than 0"))
    return yards
