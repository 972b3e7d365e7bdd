"""The Light tool, and the menu entries for light and sight."""

from functools import partial

from tacmap.text import t
from tacmap.ui.features.light.night_view import NightView
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.main_window import MainWindow


def install(window: MainWindow) -> None:
    night, workspace, menu = window.part(NightView), window.workspace, t("menu.light", "Light and sight")
    window.add_tools(night.tool)
    rolls = ((False, t("spot.roll", "Roll to spot it")), (True, t("spot.contest", "Spot it against its Stealth")))
    window.commands.add(
        [
            Command(
                "figure",
                t("light.switch", "Switch its light"),
                night.switch_light,
                ("Shift+O",),
                enabled=lambda: workspace.lamp is not None or night.carried_lights(),
                submenu=menu,
            ),
            Command(
                "figure",
                t("eyes.look", "Look through its eyes"),
                night.look,
                ("Shift+E",),
                checked=lambda: night.looking,
                submenu=menu,
            ),
            *(
                Command(
                    "figure", text, partial(night.spot, stealth), enabled=partial(night.spotting, stealth), submenu=menu
                )
                for stealth, text in rolls
            ),
        ]
    )
