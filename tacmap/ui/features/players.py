"""The players' window, fog and pings."""

from tacmap.ui.main_window import MainWindow


def install(window: MainWindow) -> None:
    pass
