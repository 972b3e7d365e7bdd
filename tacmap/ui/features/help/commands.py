"""The Help menu's manual and list of keys."""

from collections.abc import Callable
from functools import cache
from itertools import groupby

from PySide6.QtGui import QKeySequence

from tacmap.text import t
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import language, tr, words
from tacmap.ui.shell.main_window import MainWindow


def name_of(command: Command) -> str:
    """Returns a command's label, after that of its submenu."""
    if command.submenu:
        return tr("search.in", "{group}: {name}", group=command.submenu, name=command.label)
    return words(command.label)


def _list_of_keys(window: MainWindow) -> str:
    """Returns every shortcut of the menus as Markdown, in the window's language."""
    menus = list(window.commands.menus)
    keyed = sorted(
        (each for each in window.commands.actions if each[0].keys), key=lambda each: menus.index(each[0].menu)
    )
    lines = [f"# {tr('help.keys', 'List of keys')}", "", f"[{tr('help.gestures', 'Mouse gestures')}](keys.md)"]
    for menu, commands in groupby(keyed, lambda each: each[0].menu):
        title = window.commands.menus[menu].title().partition("(&")[0].replace("&", "")
        lines += ["", f"## {title}", ""]
        lines += [f"| {tr('help.key', 'Key')} | {tr('help.does', 'What it does')} |", "|---|---|"]
        for command, action in commands:
            keys = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())
            lines.append(f"| {', '.join(f'`{key}`' for key in keys)} | {name_of(command)} |")
    return "\n".join(lines)


def install(window: MainWindow) -> None:
    @cache
    def manual() -> Callable[[str], None]:
        """Builds the manual's window, and returns what opens a page in it."""
        from tacmap.ui.features.help.manual import Manual

        return Manual(window, _list_of_keys(window)).open

    first_page = "quick-start.zh.md" if language() == "zh_CN" else "first-fight.md"
    window.commands.add(
        [
            Command("help", t("help.manual", "Manual"), lambda: manual()(first_page), ("Shift+F1",)),
            Command("help", t("help.keys", "List of keys"), lambda: manual()(""), ("Ctrl+/",)),
        ]
    )
