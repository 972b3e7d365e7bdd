"""Fire and danger maps, and comparing options."""

from tacmap.ui.main_window import MainWindow


def install(window: MainWindow) -> None:
    pass
