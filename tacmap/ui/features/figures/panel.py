"""The side panel for the selected figures: who they are, over a card to play from and a sheet to edit."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from tacmap.rules.api.protocol import Offer
from tacmap.scene import Token
from tacmap.scene.token import POSTURES, SIDES, STANCES
from tacmap.ui.features.figures.card import FigureCard
from tacmap.ui.features.figures.portrait import Portrait
from tacmap.ui.features.figures.sheet_page import SheetPage
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import MARGIN, Elided, back_to_the_map, button, column, row, tip


class FigurePanel(QWidget):
    def __init__(self, workspace: Workspace, take: Callable[[Offer], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self._phase: object = None
        self.portrait, self.title, self.state = Portrait(workspace.images), Elided("title"), Elided("dim")
        self.card, self.sheet = FigureCard(workspace, take), SheetPage(workspace)
        self.pages = QStackedWidget()
        self._tabs = {
            page: button(name, partial(self._open, page), "tab")
            for page, name in ((self.card, tr("figure.play", "Play")), (self.sheet, tr("figure.sheet", "Sheet")))
        }
        for page, tab in self._tabs.items():
            self.pages.addWidget(page)
            tab.setCheckable(True)
        names = column(None, row(self.title, *self._tabs.values(), gap=0), self.state, None, gap=1)
        self._head = row(self.portrait, names, gap=8)
        self._head.setContentsMargins(MARGIN - 2, 4, MARGIN, 4)
        layout = column(self._head, self.pages, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @property
    def card_height(self) -> int:
        """The pixels in which the card shows whole."""
        self.card.page.invalidate()
        return self._head.sizeHint().height() + self.card.page.minimumSize().height() + 2

    def present(self, tokens: list[Token]) -> None:
        """Shows the figures. Set-up opens the sheet, and leaving it or beginning a turn opens the card."""
        workspace, alone = self._workspace, len(tokens) == 1
        if (phase := (workspace.setting_up, workspace.session.encounter.turn.active)) != self._phase:
            self._phase = phase
            self.pages.setCurrentWidget(self.sheet if workspace.setting_up else self.card)
        self.portrait.present(tokens)
        self.title.setText(tokens[0].name if alone else tr("figure.several", "{count} figures", count=len(tokens)))
        self.state.setText(self._describe(tokens[0]) if alone else tr("figure.all_of", "What you do here goes to all."))
        tip(self.title, self.title.text())
        for page, tab in self._tabs.items():
            tab.setChecked(page is self.pages.currentWidget())
        (self.card if self.pages.currentWidget() is self.card else self.sheet).present(tokens)

    def _open(self, page: QWidget) -> None:
        back_to_the_map(self)  # Enters a value that was being typed.
        self.pages.setCurrentWidget(page)
        if tokens := self._workspace.tokens:
            self.present(tokens)

    def _describe(self, token: Token) -> str:
        doing = self._workspace.session.system.status(self._workspace.scene, token).doing
        parts = (SIDES[token.side], POSTURES[token.posture], STANCES.get(token.stance or ""), doing)
        return " · ".join(words(part) for part in parts if part)
