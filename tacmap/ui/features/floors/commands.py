"""The Building tool, and the menu entries for floors."""

from functools import partial

from tacmap.text import t
from tacmap.ui.features.floors.bar import BuildingBar
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.tools.building import PARTS, BuildingTool


def install(window: MainWindow) -> None:
    workspace, tool = window.workspace, BuildingTool(window.workspace)
    bar = BuildingBar(window.view, tool)
    window.add_tools(tool)

    def go(storeys: int) -> None:
        levels = workspace.scene.map.levels_upwards
        workspace.show_level(levels[min(max(levels.index(workspace.level) + storeys, 0), len(levels) - 1)])

    def has_floors() -> bool:
        return bool(workspace.scene.map.levels)

    window.commands.add(
        [
            Command("map", PARTS["floor"], partial(bar.choose, "floor")),
            Command("map", PARTS["roof"], partial(bar.choose, "roof")),
            Command("view", t("floor.up", "Floor above"), partial(go, 1), ("PgUp",), enabled=has_floors),
            Command("view", t("floor.down", "Floor below"), partial(go, -1), ("PgDown",), enabled=has_floors),
        ]
    )
