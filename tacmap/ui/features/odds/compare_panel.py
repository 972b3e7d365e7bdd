"""Compare options: a fold in the attack panel that ranks other ways to make the attack in hand."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QProgressBar, QScrollArea, QTreeWidget, QTreeWidgetItem

from tacmap.play.odds.compare import Option, comparable, compare, ranked
from tacmap.text import percent
from tacmap.ui.features.attack.injury_plot import InjuryPlot
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.theme import font, theme
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tasks import Background
from tacmap.ui.widgets.basic import Fold, column, holding, label, say, tip

_INJURY, _DROP = 2, 3
_MOST_ROWS = 9
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Table(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName(tr("compare.title", "Compare options"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setHeaderLabels(
            [
                tr("compare.option", "Option"),
                tr("compare.hits", "To land"),
                tr("compare.mean_injury", "Mean injury"),
                tr("compare.put_out", "To put out"),
            ]
        )
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionsClickable(True)
        header.setSectionsMovable(False)
        tip(
            header,
            tr(
                "compare.columns",
                "The chance to hit past the defence, the injury on average, and the chance to put the target out of "
                "the fight. Click either of the last two to rank by it, or press Left or Right.",
            ),
        )
        for figures in range(1, self.columnCount()):
            self.headerItem().setTextAlignment(figures, _RIGHT)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (item := self.currentItem()):
            self.itemClicked.emit(item, 0)
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.header().sectionClicked.emit(_INJURY if event.key() == Qt.Key.Key_Left else _DROP)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        """Claims the arrow keys, which would otherwise move the selected token."""
        arrows = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() in arrows:
            event.accept()
            return True
        return super().event(event)


class ComparePanel(Fold):
    def __init__(self, workspace: Workspace) -> None:
        table, plot, assumes = _Table(), InjuryPlot(), label(role="small", wrap=True)
        left_out = label(role="small", wrap=True)
        progress = QProgressBar(textVisible=False)
        progress.hide()
        page = holding(column(progress, table, left_out, plot, assumes, gap=3))
        super().__init__(tr("compare.title", "Compare options"), page)
        self.left_out = left_out
        self.table, self.plot, self.assumes, self._progress = table, plot, assumes, progress
        self._workspace = workspace
        self._asked: object = None
        self._found: list[Option] = []
        self._by_drop = self._just_opened = False
        self.options: list[Option] = []
        """In the order shown."""
        self.work = Background(self)
        self.work.done.connect(self._compared)
        self.work.progressed.connect(self._progressed)
        table.itemClicked.connect(self._choose)
        table.itemEntered.connect(self._detail)
        table.currentItemChanged.connect(self._detail)
        table.header().sectionClicked.connect(self._rank_by)
        self.toggled.connect(self._note_opening)
        for signal in (self.toggled, workspace.changed, workspace.previewed):
            signal.connect(self.follow)

    def _note_opening(self, opened: bool) -> None:
        """Notes that the fold was just opened, since only then does the panel scroll here.

        A later attack starts at its weapon, as any does.
        """
        self._just_opened = opened

    def follow(self) -> None:
        """Shows the fold if the attack in hand can be compared, and while it is open recomputes on a change."""
        workspace, in_hand = self._workspace, self._workspace.in_hand
        usable = in_hand is not None and comparable(*in_hand) and not workspace.session.under_way
        self.setVisible(usable)
        if not (in_hand and usable and self.opened):
            self.work.cancel()
            self._asked = None
            self._compared([])
        elif self._asked != (workspace.scene, in_hand[0]):
            self._asked = workspace.scene, in_hand[0]
            self.work.start(compare(workspace.scene, *in_hand))

    def _progressed(self, share: float) -> None:
        self._progress.setValue(round(100 * share))
        self._progress.show()

    def _rank_by(self, section: int) -> None:
        if section in (_INJURY, _DROP):
            self._by_drop = section == _DROP
            self._compared(self._found)

    def _compared(self, found: list[Option]) -> None:
        if not (found or self._found):
            return
        if found and self._just_opened:
            self._just_opened = False
            QTimer.singleShot(0, self, self._scroll_to)  # Once the new rows have been laid out.
        self._found, self.options = found, ranked(found, self._by_drop)
        table = self.table
        self._progress.hide()
        table.clear()
        table.addTopLevelItems([_row(option, option is found[0]) for option in self.options])
        for section in (_INJURY, _DROP):
            table.headerItem().setFont(section, font(11, bold=(section == _DROP) == self._by_drop))
        rows = min(_MOST_ROWS, len(found))
        table.setFixedHeight(table.header().sizeHint().height() + rows * table.sizeHintForRow(0) + 2)
        say(self.left_out, "\n".join(map(words, found[0].left_out if found else ())))
        self._show(found[0] if found else None)

    def _scroll_to(self) -> None:
        for area in self.window().findChildren(QScrollArea):
            if area.isAncestorOf(self):
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                area.verticalScrollBar().setValue(self.y())

    def _option(self, item: QTreeWidgetItem | None) -> Option | None:
        index = self.table.indexOfTopLevelItem(item) if item else -1
        return self.options[index] if 0 <= index < len(self.options) else None

    def _detail(self, item: QTreeWidgetItem | None) -> None:
        if option := self._option(item):
            self._show(option)

    def _show(self, option: Option | None) -> None:
        self.plot.present(option)
        assumed = option.odds.assumes if option else None
        self.assumes.setText(words(assumed) or tr("compare.no_defence", "With no defence"))

    def _choose(self, item: QTreeWidgetItem) -> None:
        session, option = self._workspace.session, self._option(item)
        if option is None or session.action != self._found[0].action:
            return  # The rows are still those of an attack that has since changed.
        (session.amend if option.action.kind == self._found[0].action.kind else session.declare)(option.action)


def _row(option: Option, in_hand: bool) -> QTreeWidgetItem:
    odds = option.odds
    drop = "–" if odds.drop is None else percent(odds.drop)
    item = QTreeWidgetItem([words(option.label), percent(odds.landed), f"{odds.expected:.1f}", drop])
    for section in range(item.columnCount()):
        if section:
            item.setTextAlignment(section, _RIGHT)
        if in_hand:
            item.setFont(section, font(12, bold=True))
            item.setForeground(section, theme().colour("accent"))
    return item
