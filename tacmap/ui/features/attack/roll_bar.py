"""The foot of the attack panel, which never scrolls away: the odds, any refusal, and the roll."""

import re
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from tacmap.play.run.perform import blocking_refusal
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Odds, Plan
from tacmap.rules.engine.modifiers import total
from tacmap.rules.engine.resolution import Question
from tacmap.scene import GmModifier
from tacmap.schema import Choice, plain, read, replace
from tacmap.text import Text, percent, t
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import (
    ENTER_KEYS,
    MARGIN,
    Elided,
    back_to_the_map,
    button,
    column,
    holding,
    label,
    literal,
    named,
    row,
    say,
    tip,
)
from tacmap.ui.widgets.flow import Flow


class DiceEntry(QLineEdit):
    """The field for a typed dice total. It passes Enter and Esc on to the window."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Escape):
            back_to_the_map(self)
            event.ignore()
        else:
            super().keyPressEvent(event)


class ModifierEntry(QLineEdit):
    """The field for the GM's modifier to one roll. Enter sets it and returns to the map, without rolling."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Escape):
            back_to_the_map(self)
            self.editingFinished.emit()
        else:
            super().keyPressEvent(event)


def _signed(typed: str, sign_needed: bool) -> int | None:
    """The modifier that is being typed, or None if the text is not yet one."""
    match = re.fullmatch(r"([+-]?)\d{1,3}", plain(typed).strip())
    return int(match[0]) if match and (match[1] or not sign_needed) else None


def _needs(question: Question, bonus: int = 0) -> Text:
    assert question.need is not None
    if not question.at_least:
        return t("roll.at_most", "≤ {need}", need=question.need + bonus if bonus else question.highest_success)
    if question.dice and question.dice.least < 0:
        return t("roll.at_least_signed", "≥ {need:+}", need=question.need - bonus)
    return t("roll.at_least", "≥ {need}", need=question.need - bonus)


def _with_its_number(question: Question, choice: Choice, bonus: int = 0) -> Text:
    if not (lines := question.needs.get(choice.value)):
        return choice.label
    return t("players.named_value", "{name} {value}", name=choice.label, value=total(lines) + bonus)


def _what_the_chance_is_of(plan: Plan) -> str:
    if plan.odds and plan.odds.contest:
        return tr("odds.win", "to win")
    return tr("odds.hit", "to hit") if plan.attack else tr("odds.succeed", "to succeed")


class RollBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        named(self, "footer")
        self._workspace = workspace
        self._question: Question | None = None
        self._untyped, self._typing_counts = "", False
        self._refused_roll = False
        """Whether a roll would be due if the GM overrode the refusal."""
        self.figures = [label(role="figure") for _ in range(4)]
        captions = (
            tr("odds.hit", "to hit"),
            tr("odds.hit_undefended", "to hit past defence"),
            tr("odds.injury_average", "injury, on average"),
            tr("odds.put_out", "to put out of the fight"),
        )
        self.captions = [label(caption, "small", wrap=True) for caption in captions]
        stacks = [column(*pair, None, gap=0) for pair in zip(self.figures, self.captions, strict=True)]
        self._stacks = [holding(stack) for stack in stacks]
        for stack in self._stacks:
            stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # Equal shares of the row.
        self._odds = holding(row(*self._stacks))
        self._assumes = Elided("small")
        self.warning, self.refusal = label(role="warning", wrap=True), label(role="danger", wrap=True)
        self.remedy = button("", self._take_remedy)
        warned = row(self.warning, self.remedy)
        warned.setStretch(0, 1)
        self.prompt = label(role="strong", wrap=True)
        self.choices = Flow()
        self.roll_button = button("", self.roll, "primary")
        self.roll_button.setMinimumWidth(1)
        self.dice = named(DiceEntry(), "dice")
        self.dice.setAccessibleName(tr("roll.typed", "Total of the dice"))
        self.dice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.dice.setFixedWidth(96)
        self.dice.textChanged.connect(self._name_the_button)
        self.modifier = ModifierEntry()
        self.modifier.setAccessibleName(tr("roll.modifier", "Modifier to this roll"))
        tip(self.modifier, self.modifier.accessibleName())
        self.modifier.setPlaceholderText("±0")
        self.modifier.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.modifier.setFixedWidth(48)
        self.modifier.editingFinished.connect(self._modify)
        self.modifier.textEdited.connect(self._preview_modifier)
        asking = row(self.prompt, self.modifier)
        asking.setStretch(0, 1)
        buttons = row(self.roll_button, self.dice)
        buttons.setStretch(0, 1)
        layout = column(warned, self.refusal, self._odds, self._assumes, asking, self.choices, buttons, gap=4)
        layout.setContentsMargins(MARGIN, 6, MARGIN, 8)
        self.setLayout(layout)

    def present(self, action: Action, plan: Plan, live: bool) -> None:
        """Shows the odds, warnings and next roll. `live` is True once the drag is dropped, and enables rolling."""
        session = self._workspace.session
        refusal, question = blocking_refusal(plan, action), session.question if live else None
        late = session.progress.refusal if live and session.progress else None
        say(self.refusal, words(refusal.reason if refusal else late))
        say(self.warning, "\n".join(f"⚠ {words(each)}" for each in plan.warnings[:3]))
        self.remedy.setVisible(bool(plan.remedy and live and not session.under_way))
        self.remedy.setText(literal(words(plan.remedy.label)) if plan.remedy else "")
        say(self.captions[0], _what_the_chance_is_of(plan))
        self._present_odds(None if live and session.under_way else plan.odds)
        self.roll_button.setEnabled(live and not late and not (refusal and refusal.final))
        self._untyped, self._typing_counts = self._caption(plan, question, live, refusal is not None), not refusal
        self._refused_roll = bool(live and refusal and not refusal.final and plan.need)
        self._name_the_button()
        self.dice.setVisible(bool(question) or self._refused_roll or (not live and bool(plan.need)))
        self.dice.setPlaceholderText(str(question.dice) if question and question.dice else tr("roll.total", "Total"))
        announced = question and (session.under_way or question.purpose != "attack" or not plan.need)
        say(self.prompt, self._prompt(question) if question and announced else "")
        self.modifier.setVisible(bool(announced and question and question.need is not None))
        if question != self._question:
            if self._question and not (question and question.key == self._question.key):
                self.dice.clear()
            self._question = question
            added = action.roll_modifiers.get(question.key, 0) if question else 0
            self.modifier.setText(f"{added:+}" if added else "")
            choices = [(_with_its_number(question, each), each.value) for each in question.choices] if question else []
            self.choices.fill(button(words(text), partial(self.roll, value)) for text, value in choices)

    def _take_remedy(self) -> None:
        session = self._workspace.session
        if session.verdict and session.verdict.remedy:
            with self._workspace.reporting():
                session.declare(session.verdict.remedy.action)

    def _modify(self) -> None:
        """Applies the modifier field to the roll that is waiting."""
        session = self._workspace.session
        if not (session.action and session.question and self.modifier.isModified()):
            return
        self.modifier.setModified(False)
        with self._workspace.reporting():
            value = read({"value": self.modifier.text().strip() or 0}, GmModifier).value
            modifiers = {**session.action.roll_modifiers, session.question.key: value}
            session.amend(replace(session.action, roll_modifiers=modifiers))

    def _preview_modifier(self, typed: str) -> None:
        """Shows the number that the roll would need with the modifier as typed so far."""
        action, question = self._workspace.session.action, self._question
        if action and question and question.need is not None:
            bonus = (_signed(typed, sign_needed=False) or 0) - action.roll_modifiers.get(question.key, 0)
            say(self.prompt, self._prompt(question, bonus))
            if self._typing_counts:
                self._untyped = tr("roll.roll_for", "Roll {need} (Enter)", need=_needs(question, bonus))
                self._name_the_button()

    def _name_the_button(self) -> None:
        typed, question = self.dice.text().strip() if self._typing_counts else "", self._question
        caption = literal(tr("roll.use", "Use {total} (Enter)", total=typed[:12])) if typed else self._untyped
        if question and question.needs and (bonus := _signed(typed, sign_needed=True)) and question.choices:
            default = next(choice for choice in question.choices if choice.value == question.default)
            caption = literal(tr("roll.button", "{what} (Enter)", what=_with_its_number(question, default, bonus)))
        self.roll_button.setText(caption)

    def _present_odds(self, odds: Odds | None) -> None:
        self._odds.setVisible(odds is not None)
        say(self._assumes, words(odds.assumes) if odds else "")
        tip(self._assumes, self._assumes.text())
        if odds:
            texts = (
                percent(odds.hit),
                percent(odds.landed) if abs(odds.landed - odds.hit) > 1e-9 else "",
                "" if odds.expected is None else f"{odds.expected:.1f}",
                "" if odds.drop is None else percent(odds.drop),
            )
            for stack, figure, text in zip(self._stacks, self.figures, texts, strict=True):
                figure.setText(text)
                stack.setVisible(bool(text))

    def _prompt(self, question: Question, bonus: int = 0) -> str:
        asked = question.label
        if question.need is not None:
            asked = t("roll.needs", "{roll} (needs {need})", roll=asked, need=_needs(question, bonus))
        return "\n".join(map(words, (question.blow.title(), asked) if question.blow else (asked,)))

    def _caption(self, plan: Plan, question: Question | None, live: bool, refused: bool) -> str:
        if refused:
            return tr("roll.anyway", "Do it anyway (Enter)")
        if question and question.choices:
            default = next(choice for choice in question.choices if choice.value == question.default)
            return tr("roll.button", "{what} (Enter)", what=_with_its_number(question, default))
        another = question and question.purpose != "attack" and question.need is not None
        if plan.need and not another and not (live and self._workspace.session.under_way):
            return tr("roll.button", "{what} (Enter)", what=plan.need)
        if question and question.need is not None:
            return tr("roll.roll_for", "Roll {need} (Enter)", need=_needs(question))
        return tr("roll.roll", "Roll (Enter)") if question and question.dice else tr("roll.go", "Go (Enter)")

    def roll(self, typed: str | None = None, everything: bool = False) -> None:
        """Answers the pending question with `typed` or the dice field, rolling if that is empty.

        A refusal that is not final is overridden first. `everything` makes all the remaining rolls.
        """
        session = self._workspace.session
        self._modify()
        if not session.action or not session.verdict:
            return
        with self._workspace.reporting():
            if refusal := blocking_refusal(session.verdict, session.action):
                if not refusal.final:
                    session.amend(replace(session.action, force=True))
                if refusal.final or (session.question and not self.dice.text().strip()):
                    return  # The GM sees the forced roll's odds before the program makes it.
            if session.modify_next_roll(self.dice.text(), typed):
                self.dice.clear()
            answer = self.dice.text() if typed is None else typed
            self.dice.clear()
            session.roll(answer, everything)

    def takes(self, event: QKeyEvent) -> bool:
        """Whether a key belongs in the dice field, wherever the focus is."""
        question, text = self._workspace.session.question, event.text()
        if not self._workspace.session.action or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        signed = bool(question and (question.choices or (question.dice and question.dice.least < 0)))
        return text.isdigit() or event.key() == Qt.Key.Key_Backspace or (signed and text in ("-", "+", "－", "＋"))

    def type_in(self, event: QKeyEvent) -> None:
        """Applies a key pressed elsewhere in the window to the dice field."""
        if event.key() == Qt.Key.Key_Backspace:
            self.dice.backspace()
        elif self._workspace.session.question or self._refused_roll:
            self.dice.insert(event.text())
