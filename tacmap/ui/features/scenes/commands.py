"""The menu entries for scenes, and for the end of a fight."""

from tacmap.ui.features.scenes.aftermath import aftermath_commands
from tacmap.ui.features.scenes.controls import SceneControls
from tacmap.ui.shell.main_window import MainWindow


def install(window: MainWindow) -> None:
    window.commands.add(window.part(SceneControls).commands())
    window.commands.add(aftermath_commands(window.workspace))
