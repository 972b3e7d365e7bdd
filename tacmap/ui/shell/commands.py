"""Commands as records. Each gets a menu entry, its keys and a place in the search."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from tacmap.text import Text, t
from tacmap.ui.shell.language import words
from tacmap.ui.shell.platform_keys import with_stand_ins
from tacmap.ui.widgets.basic import literal

MenuName = Literal["file", "edit", "figure", "turn", "map", "view", "players", "help"]
_MENUS: dict[MenuName, Text] = {
    "file": t("menu.file", "&File"),
    "edit": t("menu.edit", "&Edit"),
    "figure": t("menu.figure", "F&igure"),
    "turn": t("menu.turn", "&Turn"),
    "map": t("menu.map", "&Map"),
    "view": t("menu.view", "&View"),
    "players": t("menu.players", "&Players"),
    "help": t("menu.help", "&Help"),
}


class Command(NamedTuple):
    """One menu entry: its label, what it runs, its shortcuts, and when it is checked or enabled."""

    menu: MenuName
    label: Text
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], object] | None = None
    submenu: Text | None = None


def _update(command: Command, action: QAction) -> None:
    if command.checked:
        action.setChecked(command.checked())
    if command.enabled:
        action.setEnabled(bool(command.enabled()))


class Commands(QObject):
    """The window's menu bar and shortcuts, built from `Command` records."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.actions: list[tuple[Command, QAction]] = []
        self.menus = {name: window.menuBar().addMenu(words(title)) for name, title in _MENUS.items()}
        self._submenus: dict[tuple[str, Text], QMenu] = {}
        for menu in self.menus.values():
            menu.aboutToShow.connect(self.refresh)

    def add_after(self, label_id: str, commands: Iterable[Command]) -> None:
        """Adds commands to another feature's group, after the entry that has this message id."""
        last = self.entry(label_id)
        for command in commands:
            menu = self.menus[command.menu]
            following = menu.actions()[menu.actions().index(last) + 1 :]
            self.actions.append((command, last := self._action(command, menu)))
            if following:
                menu.insertAction(following[0], last)

    def add(self, commands: Iterable[Command]) -> None:
        """Adds commands as one group, set off by a separator in each menu that it adds to."""
        begun: set[str] = set()
        for command in commands:
            menu = self.menus[command.menu]
            if command.menu not in begun:
                begun.add(command.menu)
                menu.addSeparator()
            if command.submenu:
                if (command.menu, command.submenu) not in self._submenus:
                    self._submenus[command.menu, command.submenu] = menu.addMenu(words(command.submenu))
                menu = self._submenus[command.menu, command.submenu]
            self.actions.append((command, self._action(command, menu)))

    def _action(self, command: Command, menu: QMenu) -> QAction:
        action = menu.addAction(literal(words(command.label)))
        if command.keys:
            action.setShortcuts([QKeySequence(key) for key in with_stand_ins(command.keys)])
            action.setShortcutVisibleInContextMenu(True)
        action.setCheckable(command.checked is not None)
        action.triggered.connect(lambda: self._run(command))
        self._window.addAction(action)
        _update(command, action)
        return action

    def _run(self, command: Command) -> None:
        command.run()
        self.refresh()

    def refresh(self) -> None:
        """Updates which menu entries are checked and enabled."""
        for command, action in self.actions:
            _update(command, action)

    def entry(self, label_id: str) -> QAction:
        """Returns the QAction of a command or a submenu, by the message id of its label."""
        submenus = (menu.menuAction() for (_, title), menu in self._submenus.items() if title.id == label_id)
        return next(chain((action for command, action in self.actions if command.label.id == label_id), submenus))

    def trigger(self, label_id: str) -> None:
        self.entry(label_id).trigger()
