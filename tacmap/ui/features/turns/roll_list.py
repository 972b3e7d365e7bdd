"""Last rolls: a table in which any total, choice or modifier of the last action can be changed."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from tacmap.play.run.session import Session
from tacmap.play.state.history import Moment
from tacmap.ui.features.turns.corrections import PastRoll, last_actions, modify, retargetable, retype, rolls_of
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import font, icon, theme
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import ENTER_KEYS, MARGIN, TextField, button, literal, row, tip

NAME, NEED, MODIFIER, TOTAL, AGAIN = range(5)
_WIDTHS = {NEED: 48, MODIFIER: 58, TOTAL: 76, AGAIN: 26}
_ROW_PIXELS = 24
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_TOP = QModelIndex()


def _text(roll: PastRoll, column: int) -> str:
    question = roll.question
    if column == NAME:
        return words(question.label)
    if column == NEED and question.need is not None:
        return f"{'≥' if question.at_least else '≤'} {question.need}"
    if column == MODIFIER and roll.takes_a_modifier:
        return f"{roll.modifier:+}" if roll.modifier else "±0"
    if column == TOTAL:
        return next((words(each.label) for each in question.choices if each.value == roll.answer), str(roll.answer))
    return ""


class _Rolls(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rolls: list[PastRoll] = []
        self._dice = icon("dice")
        self._headings = (
            tr("rolls.roll", "Roll"),
            tr("rolls.need", "Needs"),
            tr("rolls.modifier", "Modifier"),
            tr("rolls.total", "Rolled"),
            "",
        )

    def fill(self, rolls: list[PastRoll]) -> None:
        self.beginResetModel()
        self.rolls = rolls
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rolls)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole and section == NAME:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        return (
            self._headings[section] if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        roll, column = self.rolls[index.row()], index.column()
        typed = (column == MODIFIER and roll.takes_a_modifier) or (column == TOTAL and not roll.question.choices)
        return Qt.ItemFlag.ItemIsEnabled | (Qt.ItemFlag.ItemIsEditable if typed else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        roll, column = self.rolls[index.row()], index.column()
        if role == Role.DisplayRole:
            return _text(roll, column)
        if role == Role.TextAlignmentRole and column != NAME:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.ForegroundRole:
            faint = column == NEED or (column == MODIFIER and not roll.modifier)
            return theme().colour("dim" if faint else "text")
        if column == AGAIN and roll.question.dice and role == Role.DecorationRole:
            return self._dice
        if column == AGAIN and roll.question.dice and role in (Role.ToolTipRole, Role.AccessibleTextRole):
            return tr("rolls.again", "Roll again")
        return None


class _Cells(QStyledItemDelegate):
    """Draws what can be changed as a field, and makes the one real field when it is clicked."""

    def __init__(self, table: "RollList") -> None:
        super().__init__(table)
        self._table = table

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.column() == TOTAL or index.flags() & Qt.ItemFlag.ItemIsEditable:
            painter.setPen(theme().colour("line"))
            painter.setBrush(theme().colour("field"))
            painter.drawRoundedRect(option.rect.adjusted(2, 1, -3, -2), 3, 3)
        super().paint(painter, option, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        roll, total = self._table.rolls[index.row()], index.column() == TOTAL
        field = TextField(words(roll.question.label) if total else tr("rolls.modifier", "Modifier"))
        field.setParent(parent)
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        field.show_value(str(roll.answer) if total else f"{roll.modifier:+}" if roll.modifier else "")
        field.entered.connect(partial(self._table.change, retype if total else modify, roll))
        return field

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Does nothing: the field is made with its value."""

    def setModelData(self, editor: QWidget, model: object, index: Index) -> None:
        """Does nothing: the field reports its own value."""

    def eventFilter(self, watched: Any, event: Any) -> bool:
        """Leaves Enter to the field, which stays open if its value is refused."""
        return not (isinstance(event, QKeyEvent) and event.key() in ENTER_KEYS) and super().eventFilter(watched, event)


class RollList(QTableView):
    retarget_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._rolls = workspace, _Rolls(self)
        self._shown: Moment | None = None
        self.correcting = False
        self.setModel(self._rolls)
        self.setItemDelegate(_Cells(self))
        self.setAccessibleName(tr("record.rolls", "Last rolls"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_PIXELS)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(20)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column, width in _WIDTHS.items():
            self.setColumnWidth(column, width)
        self.clicked.connect(self._use)
        self._retarget = button(tr("rolls.retarget", "Change target"), self.retarget_wanted.emit, "tag")
        tip(self._retarget, tr("rolls.retarget_tip", "Then click the right figure. The dice stay."))
        over_the_names = row(None, self._retarget)
        over_the_names.setContentsMargins(0, 0, sum(_WIDTHS.values()) + 4, 0)
        header.setLayout(over_the_names)
        self._retarget.hide()

    @property
    def rolls(self) -> list[PastRoll]:
        return self._rolls.rolls

    def present(self) -> None:
        history = self._workspace.session.history
        self._retarget.setVisible(retargetable(self._workspace.session))
        if history.present is not self._shown and not self.correcting:
            self._shown, place = history.present, self.verticalScrollBar().value()
            self._rolls.fill(rolls_of(last_actions(history)))
            self.verticalScrollBar().setValue(place)

    def change(self, how: Callable[[Session, PastRoll, str], None], roll: PastRoll, typed: str) -> None:
        """Makes a correction, unless play has moved on since the row was shown."""
        if self._workspace.session.history.present is not self._shown:
            return
        self.correcting = True  # The field that is reporting must outlive this call.
        try:
            with self._workspace.reporting():
                how(self._workspace.session, roll, typed)
        finally:
            self.correcting = False
        QTimer.singleShot(0, self, self.present)

    def _use(self, index: QModelIndex) -> None:
        roll = self.rolls[index.row()]
        if index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(index)
        elif index.column() == AGAIN and roll.question.dice:
            self.change(retype, roll, "")
        elif index.column() == TOTAL:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for choice in roll.question.choices:
                menu.addAction(literal(words(choice.label)), partial(self.change, retype, roll, str(choice.value)))
            menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Space) and self.currentIndex().isValid():
            self._use(self.currentIndex())
        else:
            super().keyPressEvent(event)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rolls:
            with QPainter(self.viewport()) as painter:
                painter.setFont(font(12))
                painter.setPen(theme().colour("dim"))
                box = self.viewport().rect().adjusted(MARGIN, MARGIN, -MARGIN, 0)
                text = tr("rolls.empty", "The rolls of the last action can be corrected here.")
                painter.drawText(box, Qt.TextFlag.TextWordWrap, text)
