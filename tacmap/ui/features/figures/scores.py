"""A figure's attributes and skills, searchable. A click rolls one."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QListWidgetItem, QWidget

from tacmap.play.run.perform import verdict_of
from tacmap.rules.api.action import Action
from tacmap.rules.api.protocol import Offer
from tacmap.rules.api.status import Score
from tacmap.scene import Token
from tacmap.schema import InputError, plain, replace
from tacmap.text import t
from tacmap.ui.features.figures.running import Runner
from tacmap.ui.features.figures.score_rows import Row, ScoreRows
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.ui.widgets.basic import CommandField, back_to_the_map, button, column, label, row, tip

_CHECK = "check"


class ScoreList(QWidget):
    def __init__(self, workspace: Workspace, take: Callable[[Offer], None]) -> None:
        super().__init__()
        self._workspace, self._take = workspace, take
        self._all: list[tuple[Score, Row]] = []
        self._unfolded = False
        self._of_rows: list[Score | None] = []
        """The score of each row. None for the fold over weapons and their skills."""
        self.search = CommandField(
            tr("scores.search", "Find a skill"), tr("scores.search_example", "Find a skill. A click rolls it")
        )
        self.search.textChanged.connect(self._narrow)
        self.search.entered.connect(self._roll_the_first)
        self.contest = button(tr("scores.contest", "Contest"), role="chip")
        self.contest.setCheckable(True)
        self.contest.clicked.connect(self._begin_contest)
        advice = tr(
            "scores.contest_tip", "Click an attribute or skill if you like, and then the other figure on the map."
        )
        tip(self.contest, advice)
        self.advice = label(advice, "warning", wrap=True)
        self.advice.hide()
        self.contest.toggled.connect(self.advice.setVisible)
        workspace.changed.connect(self._end_contest)
        workspace.pick_dropped.connect(self._end_contest)
        self.chips = ScoreRows()
        tip(self.chips, tr("scores.tip", "A click rolls. Shift-click shows the odds and takes a modifier first."))
        self.chips.itemClicked.connect(self._clicked)
        self.setLayout(column(row(self.search, self.contest, gap=4), self.advice, self.chips, gap=2))

    @property
    def shown(self) -> list[Score]:
        return [score for score in self._of_rows if score]

    def present(self, tokens: list[Token]) -> None:
        """Lists what any of these figures can roll, with its level if all have the same."""
        found: dict[str, list[Score]] = {}
        for token in tokens:
            for score in self._workspace.session.system.scores(token):
                found.setdefault(score.key, []).append(score)
        listed = [(same[0], _row(same, len(tokens))) for same in found.values()]
        self.contest.setVisible(len(tokens) == 1)
        if listed != self._all:
            self._all = listed
            self._narrow()

    def reset(self) -> None:
        self.search.clear()
        self._end_contest()

    def _begin_contest(self) -> None:
        """Waits for the other figure, with the rules' usual scores. A second click stops waiting."""
        if (token := self._workspace.token) and self.contest.isChecked():
            self._wait_for_the_opponent(self._usual_contest(token))
        else:
            self._workspace.pick_abandoned.emit()

    def _wait_for_the_opponent(self, offer: Offer) -> None:
        self._take(offer)
        self.contest.setChecked(True)

    def _end_contest(self) -> None:
        self.contest.setChecked(False)

    def _narrow(self) -> None:
        typed = plain(self.search.text()).casefold()
        found = [
            (score, line)
            for score, line in self._all
            if all(word in f"{line.name} {line.level} {score.key}".casefold() for word in typed.split())
        ]
        found.sort(key=lambda each: (each[0].key.casefold() != typed, not each[1].name.casefold().startswith(typed)))
        listed = [(score, line._replace(kind="skill")) for score, line in found] if typed else self._grouped()
        self._of_rows = [score for score, _ in listed]
        self.chips.present([line for _, line in listed])

    def _grouped(self) -> Sequence[tuple[Score | None, Row]]:
        """Attributes, then skills, then a fold over weapons and their skills, which attacks roll anyway."""
        ordered = sorted(self._all, key=lambda each: not each[0].attribute)
        plain_ones, weapons = ([each for each in ordered if each[0].weapon == kind] for kind in (False, True))
        if not weapons:
            return plain_ones
        title = tr("scores.weapons", "Weapon skills ({n})", n=len(weapons))
        fold = None, Row(f"{'▾' if self._unfolded else '▸'} {title}", "", "fold")
        return [*plain_ones, fold, *(weapons if self._unfolded else ())]

    def _clicked(self, item: QListWidgetItem) -> None:
        held = bool(QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier)
        number = self.chips.row(item)
        if (score := self._of_rows[number]) is None:
            self._unfolded = not self._unfolded
            self._narrow()
            self.chips.setCurrentRow(number)
            self.chips.scrollToItem(self.chips.item(number), self.chips.ScrollHint.PositionAtTop)
            return
        back_to_the_map(self)
        with self._workspace.reporting():
            self._roll(score, held)

    def _roll_the_first(self, typed: str) -> None:
        with self._workspace.reporting():
            if not self.shown:
                raise InputError(t("scores.none", "No attribute or skill is called “{name}”.", name=typed[:60]))
            self._roll(self.shown[0])

    def _check(self, token: Token, score: Score) -> Action:
        options = self._workspace.session.system.actions[_CHECK].options()
        return Action(token.id, _CHECK, replace(options, against=score.key))

    def _roll(self, score: Score, held: bool = False) -> None:
        """Rolls for each selected figure, or else starts a contest or holds the roll for the GM to look at."""
        workspace, alone = self._workspace, self._workspace.token
        if alone and self.contest.isChecked():
            self._wait_for_the_opponent(self._contest(alone, score))
        elif alone and held:
            self._take(Offer(self._check(alone, score), score.label))
        else:
            checks = [self._check(token, score) for token in workspace.tokens]
            able = [each for each in checks if not verdict_of(workspace.scene, each).refusals]
            workspace.part(Runner).run(able)
            if names := tuple(workspace.scene.token(each.actor).name for each in checks if each not in able):
                left_out = t(
                    "scores.left_out", "No roll, for want of {score}: {names}.", score=score.label, names=names
                )
                workspace.noticed.emit(Notice(left_out, stays=True))

    def _usual_contest(self, token: Token) -> Offer:
        offers = self._workspace.session.offers(token.id)
        return next(each for each in offers if each.action.kind == _CHECK and each.picks == "figure")

    def _contest(self, token: Token, score: Score) -> Offer:
        """An attribute meets the same one, and a skill whatever the rules' own contest starts with."""
        usual = self._usual_contest(token).action.options
        action = self._check(token, score)
        versus = usual.versus if usual and not score.attribute else score.key
        title = t("scores.contest_of", "Contest of {score}", score=score.label)
        return Offer(replace(action, options=replace(action.options, versus=versus)), title, "figure")


def _row(scores: list[Score], figures: int) -> Row:
    first, shared = scores[0], len({score.level for score in scores}) == 1 and len(scores) == figures
    return Row(words(first.label), words(first.level) if shared else "", "attribute" if first.attribute else "skill")
