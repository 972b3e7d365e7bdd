"""The card for running the selected figures: health, defences, conditions, weapons, actions and skills."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from tacmap.rules.api.protocol import Offer
from tacmap.rules.api.status import Status
from tacmap.scene import Token
from tacmap.ui.features.figures.conditions import Conditions
from tacmap.ui.features.figures.held_weapons import HeldWeapons
from tacmap.ui.features.figures.more_actions import fill_more_actions
from tacmap.ui.features.figures.quick_harm import QuickHarm
from tacmap.ui.features.figures.scores import ScoreList
from tacmap.ui.features.figures.wound_tracks import Tracks
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import MARGIN, Elided, button, clear, column, holding, label, literal, row, scrolling, tip
from tacmap.ui.widgets.flow import Flow
from tacmap.ui.widgets.health import HealthBar

_LONGEST_TIP = 1200


class Numbers(QWidget):
    """A row of tiles, each a number over its name."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: list[tuple[str, str]] = []
        self._row = row(gap=3)
        self.setLayout(self._row)

    def present(self, statuses: list[Status]) -> None:
        """Shows the numbers that all the figures have, and "Mixed" where they differ."""
        each, shown = [dict(status.numbers) for status in statuses], []
        for name, value in statuses[0].numbers:
            if all(name in numbers for numbers in each):
                same = all(numbers[name] == value for numbers in each)
                text = str(value) if isinstance(value, int) else words(value)
                shown.append((words(name), text if same else tr("form.mixed", "Mixed")))
        if shown == self.shown:
            return
        self.shown = shown
        clear(self._row)
        for caption, text in shown:
            lines = label(text, "title" if len(text) < 5 else "strong"), label(caption, "small")
            for line in lines:
                line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            tile = holding(column(*lines, gap=0, margin=2), "tile")
            tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._row.addWidget(tile, max(44, *(line.sizeHint().width() + 8 for line in lines)))
            tile.show()


class FigureCard(QWidget):
    def __init__(self, workspace: Workspace, take: Callable[[Offer], None]) -> None:
        super().__init__()
        self._workspace, self._take = workspace, take
        self._offers: tuple[Offer, ...] = ()
        self._captions: tuple[list[str], bool] | None = None
        self._buttons: list[QPushButton] = []
        self._more: QPushButton | None = None
        self._selection: tuple[int, ...] = ()
        self.health, self.tracks, self.harm = HealthBar(), Tracks(), QuickHarm(workspace, take)
        self.numbers, self.conditions, self.weapons = Numbers(), Conditions(workspace), HeldWeapons(workspace)
        self.offers, self.scores = Flow(), ScoreList(workspace, take)
        self.notes = Elided("small")
        parts = (self.health, self.tracks, self.harm, self.numbers, self.conditions, self.weapons, self.offers)
        self.page = column(*parts, self.notes, self.scores, gap=5)
        self.page.setStretchFactor(self.scores, 1)
        self.page.setContentsMargins(MARGIN, 0, MARGIN, 3)
        self.setLayout(column(scrolling(self.page)))  # It scrolls only on a very small screen.

    def present(self, tokens: list[Token]) -> None:
        workspace, alone = self._workspace, len(tokens) == 1
        statuses = [workspace.session.system.status(workspace.scene, token) for token in tokens]
        if workspace.token_ids != self._selection:
            self._selection = workspace.token_ids
            self.scores.reset()
            self.harm.amount.clear()
        first = statuses[0]
        self._present_health(statuses)
        self.tracks.present(first.tracks if alone else ())
        self.numbers.present(statuses)
        self.conditions.present(tokens, tuple(b for b in first.badges if b.label != first.doing) if alone else ())
        self.weapons.present(first if alone else None)
        self._present_offers(workspace.session.offers(tokens[0].id) if alone and not workspace.setting_up else ())
        self.scores.present(tokens)
        self._present_notes(tokens[0].notes.strip() if alone else "")

    def _present_notes(self, notes: str) -> None:
        """Shows the start of the GM's notes, where an import lists what is to be applied by hand."""
        self.notes.setText(" ".join(notes[:_LONGEST_TIP].split()))
        self.notes.setVisible(bool(notes))
        tip(self.notes, notes[:_LONGEST_TIP])

    def _present_health(self, statuses: list[Status]) -> None:
        first = statuses[0]
        same_health = all(each.health_figure == first.health_figure for each in statuses)
        same_reserves = all(each.reserves == first.reserves for each in statuses)
        self.health.present(
            sum(each.health for each in statuses) / len(statuses),
            words(first.health_figure) if same_health else tr("form.mixed", "Mixed"),
            " · ".join(map(words, first.reserves)) if same_reserves else "",
        )

    def _present_offers(self, offers: tuple[Offer, ...]) -> None:
        """Shows a button for each offer. Buttons are slow to make, so those that there are get the new captions."""
        self._offers = offers
        captions = [f"{words(e.label)} ({e.key})" if e.key else words(e.label) for e in offers if not e.folded]
        if (captions, folds := any(each.folded for each in offers)) == self._captions:
            return
        self._captions = captions, folds
        self._buttons += [button("", partial(self._take_shown, n)) for n in range(len(self._buttons), len(captions))]
        for each, caption in zip(self._buttons, captions, strict=False):
            each.setText(literal(caption))
        self._more = (self._more or self._more_button()) if folds else None
        self.offers.fill([*self._buttons[: len(captions)], *filter(None, [self._more])], spare=self._buttons)
        for one, following in pairwise(self.offers.items):
            self.setTabOrder(one, following)

    def _more_button(self) -> QPushButton:
        more = button(tr("figure.more_actions", "More actions…"))
        menu = QMenu(more)
        menu.aboutToShow.connect(partial(self._list_folded, menu))
        more.setMenu(menu)
        return more

    def _take_shown(self, place: int) -> None:
        self._take([each for each in self._offers if not each.folded][place])

    def _list_folded(self, menu: QMenu) -> None:
        menu.clear()
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        folded = [each for each in self._offers if each.folded]
        fill_more_actions(menu, folded, self._workspace.session.system.actions, self._take)
