import errno
import os
import threading

import pytest
from PySide6.QtWidgets import QMessageBox

from tacmap.files.autosaves import Autosaves
from tacmap.files.saves import load, save
from tacmap.ui.features.files import Files
from tests.files.fights import squad

pytest_plugins = ["tests.ui.program"]


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    """The modal questions put to the GM, who cancels each."""
    questions = []
    cancel = QMessageBox.StandardButton.Cancel
    monkeypatch.setattr(QMessageBox, "question", lambda _window, _title, text, *_: questions.append(text) or cancel)
    return questions


def test_a_first_run_opens_the_demo_and_leaves_no_version_until_it_is_played(start):
    gm = start()
    assert gm.document.is_demo and "one drag" in gm.notice
    assert gm.document.versions() == []


def test_after_a_kill_in_mid_attack_the_fight_goes_on_under_its_name(start, duel):
    first = start(duel)
    first.drag("Ash", "Guard")
    first.type_total(9)
    assert first.session.under_way
    first.wait_for_autosave()
    second = start()
    assert second.session.encounter == first.session.encounter
    assert second.session.question == first.session.question
    assert (second.document.path, second.window.windowTitle()) == (duel, "Duel • – TacMap")
    assert "as you left it" in second.notice
    second.key("Ctrl+Return", "Ctrl+S")
    assert load(duel, {})[0].log == second.session.encounter.log != ()


def test_the_window_never_waits_for_a_write(start, duel, monkeypatch):
    gm = start(duel)
    gm.wait_for_autosave()
    begun, release, write = threading.Event(), threading.Event(), Autosaves.write
    monkeypatch.setattr(Autosaves, "write", lambda *given: begun.set() or (release.wait(10) and write(*given)))
    gm.nudge()
    gm.qtbot.waitUntil(begun.is_set)
    gm.nudge(), gm.nudge()
    assert len(gm.autosaver.store.files()) == 1
    release.set()
    gm.wait_for_autosave()
    assert start().token("Guard").facing == gm.token("Guard").facing == 0


def test_closing_at_once_asks_nothing_and_loses_nothing(start, duel, asked):
    gm = start(duel)
    gm.nudge()
    assert gm.window.close() and not asked
    assert start().token("Guard").facing == 4


def test_new_asks_nothing_and_offers_the_way_back(start, duel, asked):
    gm = start(duel)
    gm.nudge()
    gm.key("Ctrl+N")
    assert not gm.scene.tokens and not asked and "Duel" in gm.notice
    gm.push("Go back")
    assert (gm.token("Guard").facing, gm.document.path, gm.document.modified) == (4, duel, True)


def test_unsaved_work_is_listed_until_it_is_saved(start, duel):
    gm = start(duel)
    gm.nudge()
    gm.key("Ctrl+N")
    gm.command("Unsaved encounters")
    assert gm.window.search.list.count() == 1
    gm.key("Return", "Ctrl+S")
    gm.command("Unsaved encounters")
    assert gm.notice == "No encounter has unsaved changes."


def test_opening_a_file_offers_the_changes_that_never_reached_it(start, duel):
    first = start(duel)
    first.nudge()
    first.window.close()
    second = start(duel)
    assert second.token("Guard").facing == 3 and "not saved" in second.notice
    second.push("Bring them back")
    assert second.token("Guard").facing == 4


def test_an_earlier_version_is_restored_by_keyboard_and_the_later_one_stays(start, duel):
    gm = start(duel)
    gm.wait_for_autosave()
    gm.nudge()
    for facing, keys in ((3, ("Down", "Return")), (4, ("Down", "Return"))):
        gm.command("Earlier versions")
        gm.key(*keys)
        assert gm.token("Guard").facing == facing


def test_an_emptied_map_does_not_replace_the_fight(start, duel):
    gm = start(duel)
    gm.key("Ctrl+A", "Del")
    assert not gm.scene.tokens
    gm.window.close()
    assert len(start().scene.tokens) == 2


def test_a_damaged_newest_version_gives_way_to_the_one_before(start, duel):
    gm = start(duel)
    gm.wait_for_autosave()
    gm.nudge()
    gm.window.close()
    gm.autosaver.store.files()[0].write_bytes(b"")
    second = start()
    assert second.token("Guard").facing == 3 and "damaged" in second.notice


def test_a_file_saved_elsewhere_since_is_what_reopens(start, duel):
    start(duel).window.close()
    save(duel, squad(5), {})
    assert len(start().scene.tokens) == 5


def test_a_file_that_has_gone_reopens_from_its_autosave(start, duel):
    start(duel).window.close()
    duel.unlink()
    gm = start()
    assert gm.document.modified
    gm.key("Ctrl+S")
    assert len(load(duel, {})[0].scene.tokens) == 2


def test_a_failing_autosave_is_told_and_closing_then_asks(start, duel, asked, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    gm = start(duel)
    alarm = gm.window.findChild(Files).alarm
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        gm.nudge()
        gm.wait_for_autosave()
        assert "Autosave is failing" in gm.notice and "No space left" in gm.window.notices.details.text()
        gm.nudge()
        assert alarm.isVisible()
        assert not gm.window.close() and len(asked) == 1
    assert gm.window.close() and len(asked) == 1 and alarm.isHidden()
    assert start().token("Guard").facing == 5
