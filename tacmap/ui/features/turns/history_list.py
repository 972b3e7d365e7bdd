"""The undo history as a list. Only the rows in view are put into words."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QListView

from tacmap.play.run.perform import END_TURN
from tacmap.play.state.history import History, Moment
from tacmap.text import t
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Workspace

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


def _caption(moment: Moment) -> str:
    turn, what = moment.encounter.turn, moment.label
    if moment.resolved and moment.resolved.action.kind == END_TURN:
        up = None if turn.active is None else moment.encounter.scene.find(turn.active)
        what = t("history.turn_of", "{name}'s turn", name=up.name) if up else what
    if not turn.round:
        return words(what)
    return tr("history.in_round", "Round {round} · {what}", round=turn.round, what=what)


class _Steps(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._moments: list[Moment] = []
        self._present = 0

    def follow(self, history: History) -> None:
        self._present = history.index
        if history.moments is not self._moments:
            self.beginResetModel()
            self._moments = history.moments
            self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._moments)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return _caption(self._moments[index.row()])
        if role == Qt.ItemDataRole.ForegroundRole:
            return theme().colour("dim" if index.row() > self._present else "text")
        return None


class HistoryList(QListView):
    """Lists the undo history. A click goes to that step."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._steps = workspace, _Steps(self)
        self.setObjectName("history")
        self.setModel(self._steps)
        self.setUniformItemSizes(True)
        self.setAccessibleName(tr("record.history", "History"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._go_back)
        self.activated.connect(self._go_back)

    def present(self) -> None:
        history = self._workspace.session.history
        self._steps.follow(history)
        self.setCurrentIndex(self._steps.index(history.index))
        self.viewport().update()

    def _go_back(self, index: QModelIndex) -> None:
        self._workspace.session.go_to(index.row())
