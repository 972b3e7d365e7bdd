import errno
import os
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from tacmap.files.store.autosaves import Autosaves
from tacmap.files.store.saves import load, save
from tacmap.ui.features.documents.commands import Files
from tests.files.fights import squad, with_pictures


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


def test_a_failed_autosave_is_tried_again_with_no_further_change(start, duel, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    gm = start(duel)
    gm.wait_for_autosave()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        gm.nudge()
        gm.wait_for_autosave()
        assert "Autosave is failing" in gm.notice
    gm.qtbot.waitUntil(lambda: gm.notice == "Autosave is working again.", timeout=60_000)
    assert not any(timer.isActive() for timer in gm.autosaver.findChildren(QTimer))
    assert start().token("Guard").facing == 4


@pytest.fixture
def pictures(duel):
    """The duel's map and portrait, which this puts in its file."""
    kept = {}
    save(duel, with_pictures(load(duel, {})[0], kept), kept)
    return kept


def saved_pictures(file):
    found = {}
    load(file, found)
    return found


def cut_short(file):
    file.write_bytes(file.read_bytes()[:40])


def spoil_pictures(gm, spoil=cut_short):
    gm.wait_for_autosave()
    files = list((gm.autosaver.store.folder / "pictures").iterdir())
    assert len(files) == 2
    for file in files:
        spoil(file)


@pytest.mark.parametrize("spoil", [cut_short, os.unlink])
@pytest.mark.parametrize("unsaved", [False, True])
def test_pictures_that_the_autosave_has_lost_come_from_the_save(start, duel, pictures, spoil, unsaved):
    first = start(duel)
    first.nudge() if unsaved else first.key("Ctrl+S")
    spoil_pictures(first, spoil)
    second = start()
    assert second.scene == first.scene
    assert {file.name: file.read_bytes() for file in (second.autosaver.store.folder / "pictures").iterdir()} == pictures
    second.key("Ctrl+S")
    assert second.document.saver.finish() and "Saved" in second.notice
    assert saved_pictures(duel) == pictures


def test_an_earlier_version_takes_its_pictures_from_the_save(start, duel, pictures):
    spoil_pictures(start(duel))
    gm = start(demo=True)
    assert gm.document.is_demo and not gm.workspace.pictures
    gm.command("Earlier versions")
    gm.key("Return")
    assert gm.document.path == duel and gm.scene == load(duel, {})[0].scene


def test_a_picture_that_is_nowhere_is_told_and_never_saved_over_unasked(start, duel, pictures):
    spoil_pictures(start(duel))
    away = duel.rename(duel.with_suffix(".away"))
    second = start()
    assert "without 2 pictures" in second.notice and second.scene.picture is None
    second.nudge()
    second.wait_for_autosave()
    away.rename(duel)
    for gm in (second, start()):
        gm.window.activateWindow()
        gm.qtbot.waitUntil(gm.window.isActiveWindow)
        gm.key("Ctrl+S")
        assert "holds pictures that this version lost" in gm.notice and saved_pictures(duel) == pictures
    gm.push("Replace the file")
    assert gm.document.saver.finish() and saved_pictures(duel) == {}


def test_a_picture_spoilt_during_play_is_written_again(start, duel, pictures):
    gm = start(duel)
    for _ in range(2):
        gm.wait_for_autosave()
        gm.nudge()
    spoil_pictures(gm)
    gm.nudge()
    gm.wait_for_autosave()
    duel.unlink()
    assert start().scene == gm.scene
