"""Libraries, the map's scale and units."""

from tacmap.ui.main_window import MainWindow


def install(window: MainWindow) -> None:
    pass
