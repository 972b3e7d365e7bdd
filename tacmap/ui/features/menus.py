"""Installs every feature's commands and tools. It is imported only once the first picture has been painted."""

from tacmap.text import t
from tacmap.ui.features.documents import commands as files
from tacmap.ui.features.editing import commands as editing
from tacmap.ui.features.figures import commands as figures
from tacmap.ui.features.furniture import commands as furniture
from tacmap.ui.features.help import commands as helping
from tacmap.ui.features.importing import commands as importing
from tacmap.ui.features.library import commands as preparing
from tacmap.ui.features.light import commands as light
from tacmap.ui.features.light import gear
from tacmap.ui.features.navigation import commands as viewing
from tacmap.ui.features.odds import commands as odds
from tacmap.ui.features.players import commands as players
from tacmap.ui.features.scenes import commands as scenes
from tacmap.ui.features.sharing import commands as sharing
from tacmap.ui.features.turns import commands as turns
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.main_window import MainWindow

_FEATURES = (
    files,
    editing,
    importing,
    preparing,
    figures,
    furniture,
    turns,
    scenes,
    helping,
    viewing,
    light,
    gear,
    players,
    odds,
    sharing,
)


def install_commands(window: MainWindow) -> None:
    for feature in _FEATURES:
        feature.install(window)
    window.commands.add([Command("file", t("file.quit", "Quit"), window.close, ("Ctrl+Q",))])
