"""What a figure's hands hold, on its card. Each hand is a menu of what the GM can put in it."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from tacmap.rules.api.action import Action
from tacmap.rules.api.status import Hand
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import button, literal, row, shortened, tip

_NAME_PIXELS = 96


class HandsRow(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._hands: tuple[Hand, ...] = ()
        self.buttons: list[QPushButton] = []
        self._row = row(gap=3)
        self.setLayout(self._row)

    def present(self, hands: tuple[Hand, ...]) -> None:
        self._hands = hands
        self.setVisible(bool(hands))
        while len(self.buttons) < len(hands):
            self._add_button()
        for each, hand in zip(self.buttons, hands, strict=False):
            name = shortened([words(hand.holds)], each.fontMetrics(), _NAME_PIXELS)[0]
            each.setText(literal(tr("hands.holds", "{hand}: {what}", hand=hand.label, what=name)))

    def _add_button(self) -> None:
        added = button("", role="chip")
        added.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        tip(added, tr("hands.tip", "Set what this hand holds. It takes no Ready."))
        menu = QMenu(added)
        menu.aboutToShow.connect(partial(self._list, menu, len(self.buttons)))
        added.setMenu(menu)
        self.buttons.append(added)
        self._row.addWidget(added, 1)

    def _list(self, menu: QMenu, place: int) -> None:
        menu.clear()
        for choice in self._hands[place].choices:
            menu.addAction(literal(words(choice.label)), partial(self._set, choice.action))

    def _set(self, action: Action) -> None:
        with self._workspace.reporting():
            self._workspace.session.declare(action)
