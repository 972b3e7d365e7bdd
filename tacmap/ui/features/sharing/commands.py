"""The command that checks sharing."""

from tacmap.text import t
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.sharing.check import SharingCheck
from tacmap.ui.features.sharing.keeper import Keeper
from tacmap.ui.features.sharing.reopening import Reopener
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.main_window import MainWindow


def install(window: MainWindow) -> None:
    stage = window.workspace.part(Stage)
    Keeper(window, stage)
    Reopener(window)
    check = SharingCheck(window, stage)
    window.commands.add([Command("players", t("sharing.check", "Check that sharing works…"), check.begin)])
