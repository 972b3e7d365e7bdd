from functools import partial

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tacmap.ui.shell.language import set_language
from tests.ui.driver import Gm
from tests.ui.program import duel, start

__all__ = ["duel", "start"]


@pytest.fixture
def qtbot(qtbot):
    """Waits a minute for a condition, since pytest-qt's five seconds would time a busy machine and not test TacMap."""
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=60_000)
    return qtbot


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TACMAP_HOME", str(tmp_path / "home"))


@pytest.fixture
def gm(qtbot):
    """Opens the real window on an encounter given as JSON, and returns a driver for it."""
    opened = []

    def open_window(**document):
        opened.append(Gm(qtbot, **document))
        return opened[-1]

    yield open_window
    for each in opened:
        each.close()
    set_language("en")
    QApplication.clipboard().clear()  # Offscreen, Qt would free a copy after Python has gone, and crash on exit.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
