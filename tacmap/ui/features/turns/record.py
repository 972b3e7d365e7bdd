"""What has happened: the log, the rolls of the last action, and the history."""

import re
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextFormat
from PySide6.QtWidgets import QTabWidget, QTextBrowser

from tacmap.cache import per_object
from tacmap.play.state.encounter import LogLine
from tacmap.text.units import length_unit
from tacmap.ui.features.turns.dice_box import roll_typed
from tacmap.ui.features.turns.history_list import HistoryList
from tacmap.ui.features.turns.roll_list import RollList
from tacmap.ui.shell.language import language, tr, words
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import CommandField, tip
from tacmap.ui.widgets.rich import sheet_html

_LINES_SHOWN, _LINES_DROPPED_AT_ONCE = 160, 40
_SPACES = re.compile(r"[ \t\r\n\u2029]+")
_LEAST_PIXELS, _NO_LIMIT = 110, 2**24 - 1


class _Row(NamedTuple):
    words: str
    weight: str
    """That of a line of the log, or "link"."""
    faded: bool = False


@per_object(4096)
def _worded(line: LogLine, language: str, unit: str) -> str:
    """Returns a line in words, which depend on the window's language and on the unit of length."""
    return _SPACES.sub(" ", words(line.text))


def _formats(row: _Row) -> tuple[QTextBlockFormat, QTextCharFormat]:
    block, letters = QTextBlockFormat(), QTextCharFormat()
    colour = {"heading": "accent", "result": "text", "detail": "dim", "link": "info"}[row.weight]
    letters.setForeground(theme().colour("dim" if row.faded else colour))
    if row.weight == "heading":
        block.setTopMargin(7)
        letters.setFontWeight(QFont.Weight.Bold)
    elif row.weight == "detail":
        block.setLeftMargin(8)
        letters.setProperty(QTextFormat.Property.FontPixelSize, 11)
    elif row.weight == "link":
        letters.setAnchor(True)
        letters.setAnchorHref("all")
        letters.setFontUnderline(True)
    return block, letters


class LogView(QTextBrowser):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: object = None
        self._rows: list[_Row] = []
        self._length = _LINES_SHOWN
        self._result_block: int | None = None
        self.setAccessibleName(tr("record.log", "Log"))
        self.setPlaceholderText(tr("log.empty", "Every roll is explained here."))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(8)
        self.anchorClicked.connect(self._show_all)
        self.verticalScrollBar().rangeChanged.connect(self._to_the_end)

    def _to_the_end(self) -> None:
        if self._length == _LINES_SHOWN:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def _show_all(self) -> None:
        self._length += 5 * _LINES_SHOWN
        self._write()

    def present(self) -> None:
        session = self._workspace.session
        shown = (
            id(session.encounter.log),
            len(session.encounter.log),
            session.pending.answers if session.pending else {},
        )
        if shown != self._shown:
            self._shown, self._length = shown, _LINES_SHOWN
            self._write()
            self._to_the_end()

    def _write(self) -> None:
        session = self._workspace.session
        log, moment = session.encounter.log, session.history.present
        resolved = moment.resolved
        so_far = (
            [LogLine(s.text, s.weight) for s in session.progress.resolution.lines]
            if session.progress and session.under_way
            else []
        )
        fresh = len(log) if so_far else len(moment.actions[0].before.log) if resolved else 0
        first = max(0, len(log) - self._length) // _LINES_DROPPED_AT_ONCE * _LINES_DROPPED_AT_ONCE
        rows = [_Row(tr("log.earlier", "Show earlier lines"), "link")] if first else []
        self._result_block = len(rows) + max(0, fresh - first) if resolved and fresh < len(log) else None
        for number, line in enumerate([*log[first:], *so_far], first):
            rows.append(
                _Row(_worded(line, language(), length_unit()), line.weight, number < fresh and line.weight != "detail")
            )
        self._show(rows, sheet_html(resolved.summary) if resolved and resolved.summary and not so_far else "")

    def _show(self, rows: list[_Row], table: str) -> None:
        """Rewrites the page from the first row that differs, so that those before it are not laid out again."""
        kept, self._rows = len([*takewhile(bool, map(eq, self._rows, rows))]), rows
        if not kept:
            self.clear()
        cursor = QTextCursor(self.document().findBlockByNumber(max(0, kept - 1)))
        cursor.beginEditBlock()
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        selection = self.textCursor()
        anchor, position = (min(each, cursor.position()) for each in (selection.anchor(), selection.position()))
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        for number, row in enumerate(rows[kept:], kept):
            block, letters = _formats(row)
            if number:
                cursor.insertBlock(block, letters)
            else:
                cursor.setBlockFormat(block)
            cursor.insertText(row.words, letters)
        if table:
            cursor.insertHtml(table)
        elif not rows:  # Qt clips the hint to the empty page, whose one line is too low for Chinese.
            tall = QTextBlockFormat()
            tall.setLineHeight(150, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            cursor.setBlockFormat(tall)
        cursor.endEditBlock()
        if selection.hasSelection():  # One that reached the end has grown with the page.
            selection.setPosition(anchor)
            selection.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(selection)

    @property
    def result_height(self) -> int:
        """The pixels that the lines of the last action take."""
        if self._result_block is None:
            return 0
        document = self.document()
        heading = document.documentLayout().blockBoundingRect(document.findBlockByNumber(self._result_block))
        return round(document.size().height() - heading.top() + document.documentMargin())


class RecordTabs(QTabWidget):
    """The Log, Last rolls and History tabs. Only the tab in view is kept up to date."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.log, self.rolls, self.history = LogView(workspace), RollList(workspace), HistoryList(workspace)
        self.addTab(self.log, tr("record.log", "Log"))
        self.addTab(self.rolls, tr("record.rolls", "Last rolls"))
        self.addTab(self.history, tr("record.history", "History"))
        self.setDocumentMode(True)
        self.tabBar().setDrawBase(False)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabBar().setAccessibleName(tr("record.name", "Log, rolls and history"))
        self.dice = CommandField(tr("record.roll_any", "Roll any dice"), workspace.session.system.dice_example)
        tip(self.dice, self.dice.accessibleName())
        self.dice.setFixedWidth(112)
        self.dice.entered.connect(self._roll)
        self.setCornerWidget(self.dice)
        self.setMinimumHeight(_LEAST_PIXELS)
        self.currentChanged.connect(self.present)
        self._moments = workspace.session.history.moments
        workspace.changed.connect(self._changed)
        self.present()

    def _changed(self) -> None:
        """Updates the tab in view, and brings the log forward after a new action with rolls.

        Only the log says how a roll went. A corrected roll does not bring it forward.
        """
        history = self._workspace.session.history
        fresh, self._moments = history.moments is not self._moments, history.moments
        done = history.present.resolved
        if fresh and done and done.asked and not self.rolls.correcting:
            self.setCurrentWidget(self.log)
        self.dice.setPlaceholderText(self._workspace.session.system.dice_example)
        self.present()

    def present(self) -> None:
        page = self.currentWidget()
        if isinstance(page, LogView | RollList | HistoryList):
            page.present()

    def make_room(self, most_pixels: int) -> None:
        """Grows, up to a limit, until the whole of the last result shows. With a limit of 0, shrinks to its least."""
        self.setMaximumHeight(_NO_LIMIT if most_pixels else _LEAST_PIXELS)
        wanted = self.log.result_height + self.tabBar().height() if most_pixels else 0
        self.setMinimumHeight(max(_LEAST_PIXELS, min(wanted, most_pixels)))

    def _roll(self, typed: str) -> None:
        self.setCurrentWidget(self.log)
        with self._workspace.reporting():
            roll_typed(self._workspace.session, typed)
