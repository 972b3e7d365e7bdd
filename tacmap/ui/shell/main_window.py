"""The GM's window: it lays out the parts and routes the keys. What it can do is added by `features`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMainWindow

from tacmap.rules.api.protocol import Offer
from tacmap.ui.features.documents.document import OpenFile
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.commands import Command, Commands
from tacmap.ui.shell.floating import NoticeCard, ToolOptions
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.platform_keys import with_text
from tacmap.ui.shell.rail import Rail
from tacmap.ui.shell.side_panel import SidePanel
from tacmap.ui.shell.waiting import WaitingCard
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.select import SelectTool
from tacmap.ui.tools.tool import Tool
from tacmap.ui.widgets.basic import ENTER_KEYS, MARGIN, Elided, TextField, column, holding, label, row
from tacmap.ui.widgets.search import SearchCard

P = TypeVar("P")
_ARROWS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right)


class MainWindow(QMainWindow):
    open_wanted = Signal(Path)
    """An encounter file has been dropped."""
    painted = Signal()

    def __init__(self, workspace: Workspace, document: OpenFile) -> None:
        super().__init__()
        self.workspace, self.document = workspace, document
        self.select_tool = SelectTool(workspace)
        self.view = view = MapView(workspace, self.select_tool)
        self.side = SidePanel(workspace, self.take)
        self.tool_options, self.notices, self.search = (
            ToolOptions(self.view),
            NoticeCard(self.view),
            SearchCard(self.view),
        )
        self.waiting = WaitingCard(self.view)
        self.commands = Commands(self)
        self.may_close: list[Callable[[], bool]] = []
        self.tools: list[Tool] = [self.select_tool]
        self._parts: dict[object, Any] = {}
        self.top_bar, self.rail = row(), Rail()
        self.top_bar.setContentsMargins(MARGIN, 2, MARGIN, 6)
        self.hint, self.place = Elided("dim"), label(role="dim")
        self.status_bar = row(self.hint, self.place, gap=12)
        self.status_bar.setContentsMargins(MARGIN, 4, MARGIN, 4)
        middle = row(self.rail, self.view, self.side, gap=0)
        middle.setStretch(1, 1)
        layout = column(holding(self.top_bar, "bar"), middle, holding(self.status_bar, "bar"), gap=0)
        layout.setStretch(1, 1)
        central = holding(layout)
        # Buttons take no focus, so a click on one would otherwise leave a typed value unentered.
        central.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        central.setFocusProxy(self.view)
        self.setCentralWidget(central)
        self.setFocusProxy(self.view)
        self.resize(1366, 740)
        view.tool_changed.connect(workspace.pick_dropped)
        workspace.pick_abandoned.connect(self._stop_picking)
        for signal in (view.pointed, view.camera_moved, view.tool_changed, workspace.previewed, workspace.changed):
            signal.connect(self._update_status)
        workspace.changed.connect(self.commands.refresh)
        workspace.changed.connect(self._dim_undo_and_redo)
        self._dim_undo_and_redo()
        self.view.tool_changed.connect(self._mark_tool)
        self._mark_tool()
        self.view.setFocus()

    def part(self, kind: Callable[["MainWindow"], P]) -> P:
        """Returns a feature's part of this window, such as the bar of turns, made on first use."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        part: P = self._parts[kind]
        return part

    def add_tools(self, *tools: Tool) -> None:
        """Gives each tool its button on the rail, a menu entry and its key."""
        for tool in tools:
            name = tr("tool.tip", "{tool} ({key})", tool=tool.name, key=tool.key)
            self.rail.wire(tool.icon, name, partial(self.view.use, tool))
        entries = [Command("map", tool.name, partial(self._switch_to, tool), (tool.key,)) for tool in tools]
        if self.select_tool in tools:
            self.commands.add(entries)
        else:
            self.commands.add_after(self.tools[-1].name.id, entries)
        self.tools += [tool for tool in tools if tool not in self.tools]
        self._mark_tool()

    def _switch_to(self, tool: Tool) -> None:
        """Switches to a tool, or back to the select tool if it is already in use."""
        self.view.use(self.select_tool if tool is self.view.tool else tool)

    def _mark_tool(self) -> None:
        for tool in self.tools:
            self.rail.buttons[tool.icon].setCheckable(True)
            self.rail.buttons[tool.icon].setChecked(tool is self.view.tool)
        self._update_status()

    def _dim_undo_and_redo(self) -> None:
        self.rail.buttons["undo"].setEnabled(self.workspace.session.can_undo)
        self.rail.buttons["redo"].setEnabled(self.workspace.session.can_redo)

    def take(self, offer: Offer) -> None:
        """Starts an action that the rules offer, using the select tool to pick any target."""
        self.view.use(self.select_tool)
        self.select_tool.take(offer)
        self.side.attack.ask_for_the_amount()

    def _stop_picking(self) -> None:
        self.view.use(self.view.tool)

    def _update_status(self) -> None:
        pointer = self.view.pointer_at(self.view.pointer.pixel) if self.view.pointer else None
        self.hint.setText(words(self.view.tool.hint(pointer)))
        height = (self.workspace.preview.scene or self.workspace.scene).ground.at(pointer.hex) if pointer else 0
        self.place.setText(tr("status.height", "ground {height:+} yd", height=height) if height else "")

    def finish_typing(self) -> None:
        """Commits the value in the focused text field, before a save or a change of window."""
        if isinstance(field := self.focusWidget(), TextField):
            field.commit()

    def cancel(self) -> None:
        """Handles Esc by cancelling one thing.

        That is the first of: a drag or the tool's unfinished work, the action in hand, the tool, the notice, the
        selection.
        """
        view, workspace = self.view, self.workspace
        if view.abort_drag() or view.tool.cancel():
            view.use(view.tool)
        elif workspace.session.action:
            workspace.session.cancel()
        elif view.tool is not self.select_tool:
            view.use(self.select_tool)
        elif not self.notices.dismiss():
            workspace.select()

    def confirm(self, everything: bool = False) -> None:
        """Handles Enter: finishes the tool's work, or else rolls. `everything` makes all the remaining rolls."""
        if not self.view.dragging and not self.view.tool.confirm():
            self.side.attack.roll_bar.roll(everything=everything)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._no_shortcut(event):
            event.accept()
            return True
        if event.type() == QEvent.Type.WindowBlocked:
            self._word_file_dialogs()
        elif event.type() == QEvent.Type.Paint:
            self.painted.emit()
        return super().event(event)

    def _word_file_dialogs(self) -> None:
        """Translates the two file dialog labels that Qt's own translations lack."""
        for dialog in self.findChildren(QFileDialog):
            dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("file.look_in", "Look in:"))
            dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("file.of_type", "Files of type:"))

    def _no_shortcut(self, event: QKeyEvent) -> bool:
        """Whether a key must bypass the menu shortcuts: a typed dice total, or an arrow off the map.

        Arrows step a figure only while the map has the keyboard; elsewhere they belong to the list or field.
        """
        return self._for_the_dice(with_text(event)) or (event.key() in _ARROWS and self.focusWidget() is not self.view)

    def _for_the_dice(self, event: QKeyEvent) -> bool:
        return not isinstance(QApplication.focusWidget(), QLineEdit) and self.side.attack.roll_bar.takes(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            if not event.isAutoRepeat():
                self.confirm(everything=bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))
        elif event.key() == Qt.Key.Key_Escape:
            self.cancel()
        elif self._for_the_dice(event):
            self.side.attack.roll_bar.type_in(event)
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        event.setAccepted(all(agrees() for agrees in self.may_close))
