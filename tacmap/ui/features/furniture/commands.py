"""The dressing tool's button and menu entries, and those for portraits."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from tacmap.text import t
from tacmap.ui.features.furniture.options import MODES
from tacmap.ui.features.furniture.portraits import Portraits
from tacmap.ui.features.furniture.tool import DressTool
from tacmap.ui.features.furniture.writing import NoteCard, WritingField
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.main_window import MainWindow

_KEYS = {"label": ("Shift+Y",)}


class _DeleteKey(QObject):
    """Lets Del on the map remove the annotation that is picked."""

    def __init__(self, window: MainWindow, tool: DressTool) -> None:
        super().__init__(window)
        self._tool = tool
        window.view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent) or not self._tool.picked:
            return False
        if deletes := event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._tool.delete_picked()
        return deletes


def install(window: MainWindow) -> None:
    workspace, portraits = window.workspace, Portraits(window)
    tool = DressTool(workspace, WritingField(window.view).ask)
    NoteCard(window.view)
    _DeleteKey(window, tool)

    def use(mode: str) -> None:
        tool.set_option("mode", mode)
        window.view.use(tool)

    window.add_tools(tool)
    window.commands.add(
        Command("map", name, partial(use, mode), _KEYS.get(mode, ()), submenu=t("dress.menu", "Dressing"))
        for mode, name in MODES.items()
    )
    window.commands.add(
        [
            Command(
                "figure",
                t("portrait.choose", "Choose a picture…"),
                portraits.choose,
                ("Shift+P",),
                enabled=lambda: workspace.token_ids,
            ),
            Command(
                "figure",
                t("portrait.remove", "Remove its picture"),
                portraits.remove,
                enabled=lambda: any(each.portrait for each in workspace.tokens),
            ),
        ]
    )
