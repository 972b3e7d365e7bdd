"""A figure's weapons on its card, with their ammunition, and what its hands hold. A click picks one."""

from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from tacmap.rules.api.status import Status, WeaponChip
from tacmap.ui.features.figures.hands_row import HandsRow
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import font, theme
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.aiming import take_weapon
from tacmap.ui.widgets.basic import abridged, button, clear, column, literal, set_role, tip

_COLUMNS, _MOST_CELLS, _NUMBER_KEYS = 2, 8, 9


class _Weapon(QPushButton):
    """Its number key, its name and its ammunition. Only the name is ever cut short."""

    def __init__(self, workspace: Workspace, number: int, chip: WeaponChip) -> None:
        super().__init__()
        self._key, self._chip, self._in_hand = str(number + 1) if number < _NUMBER_KEYS else "", chip, False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: take_weapon(workspace, number))

    def present(self, chip: WeaponChip, in_hand: bool) -> None:
        if in_hand != self._in_hand:
            set_role(self, "true" if in_hand else "", "held")
        self._chip, self._in_hand = chip, in_hand
        self.setAccessibleName(_caption(chip))
        tip(self, _caption(chip))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, 23)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        chip, box, middle = self._chip, self.rect().adjusted(6, 0, -6, 0), Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setFont(font(11))
            painter.setPen(theme().colour("dim"))
            painter.drawText(box, middle, self._key)
            state = painter.fontMetrics().elidedText(words(chip.state), Qt.TextElideMode.ElideRight, box.width() // 2)
            painter.setPen(theme().colour("text" if chip.usable else "danger"))
            painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, state)
            room = box.width() - 16 - painter.fontMetrics().horizontalAdvance(state)
            painter.setFont(font(12))
            painter.setPen(theme().colour("accent" if self._in_hand else "text"))
            name = abridged(chip.name, painter.fontMetrics(), room)
            painter.drawText(QRect(box.x() + 13, box.y(), room, box.height()), middle, name)


def _caption(chip: WeaponChip) -> str:
    return f"{chip.name} · {words(chip.state)}" if chip.state else chip.name


class HeldWeapons(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: object = None
        self._cells: dict[int, _Weapon] = {}
        """By the weapons' places in the status. Buttons are slow to make, so a shot only gives them new words."""
        self.hands = HandsRow(workspace)
        self._grid = QGridLayout()
        self.setLayout(column(self.hands, self._grid, gap=3))
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)

    def present(self, status: Status | None) -> None:
        """Shows the first few weapons and the one in hand. The rest are in a menu."""
        chips, in_hand = (status.weapons, status.in_hand) if status else ((), None)
        self.hands.present(status.hands if status else ())
        self.setVisible(bool(chips or (status and status.hands)))
        if (chips, in_hand) == self._shown:
            return
        self._shown = chips, in_hand
        by_rank = sorted(range(len(chips)), key=lambda number: chips[number].id != in_hand)
        shown = sorted(by_rank if len(chips) <= _MOST_CELLS else by_rank[: _MOST_CELLS - 1])
        if shown != [*self._cells] or len(shown) != len(chips) or len(shown) != self._grid.count():
            self._lay_out(chips, shown)
        for number, cell in self._cells.items():
            cell.present(chips[number], chips[number].id == in_hand)

    def _lay_out(self, chips: tuple[WeaponChip, ...], shown: list[int]) -> None:
        clear(self._grid)
        self._cells = {number: _Weapon(self._workspace, number, chips[number]) for number in shown}
        cells: list[QWidget] = [*self._cells.values()]
        if others := [number for number in range(len(chips)) if number not in shown]:
            more = button(tr("weapons.more", "{n} more…", n=len(others)), role="chip")
            menu = QMenu(more)
            for number in others:
                menu.addAction(literal(_caption(chips[number])), partial(take_weapon, self._workspace, number))
            more.setMenu(menu)
            more.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            cells.append(more)
        for place, each in enumerate(cells):
            self._grid.addWidget(each, *divmod(place, _COLUMNS))
            each.show()
