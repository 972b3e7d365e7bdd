from threading import Event

import pytest
from PySide6.QtCore import QEventLoop, QTimer

from tacmap.files.store.saves import load, save
from tacmap.schema import InputError
from tacmap.text import verbatim
from tacmap.ui.features.documents.saving_bar import SavingBar


def facing_in(path):
    return load(path, {})[0].scene.named("Guard").facing


def press_save(gm):
    """From a running event loop, as in the program."""
    loop = QEventLoop()
    QTimer.singleShot(0, lambda: (gm.key("Ctrl+S"), loop.quit()))
    loop.exec()


@pytest.fixture
def disk(monkeypatch):
    """It writes nothing until it is set."""
    disk = Event()
    disk.full = False

    def slow_save(*what):
        disk.wait()
        if disk.full:
            raise InputError(verbatim("the disk is full"))
        save(*what)

    monkeypatch.setattr("tacmap.ui.features.documents.saver.save", slow_save)
    yield disk
    disk.set()


@pytest.fixture
def saving(start, duel, disk):
    gm = start(duel)
    gm.nudge()
    press_save(gm)
    return gm


def test_play_goes_on_during_a_save_and_stays_unsaved(saving, duel, disk):
    bar = saving.window.findChild(SavingBar)
    saving.nudge()
    assert bar.isVisible() and duel.name in bar.title.text() and facing_in(duel) == 3
    disk.set()
    saving.qtbot.waitUntil(lambda: not bar.isVisible())
    assert (facing_in(duel), saving.token("Guard").facing, saving.document.modified) == (4, 5, True)


def test_a_second_save_follows_the_first_and_closing_waits_for_both(saving, duel, disk):
    saving.nudge()
    press_save(saving)
    disk.set()
    assert saving.window.close()
    assert (facing_in(duel), saving.document.modified) == (5, False)


def test_a_save_that_fails_stops_the_window_from_closing(saving, duel, disk):
    disk.full = True
    disk.set()
    assert not saving.window.close()
    assert "the disk is full" in saving.notice and facing_in(duel) == 3 and saving.document.modified
