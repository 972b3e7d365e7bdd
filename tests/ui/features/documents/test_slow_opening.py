"""A large file, version or scene is read in a thread, and whatever the GM does meanwhile is kept."""

from threading import Event

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QDialog, QMessageBox

from tacmap.files.pictures.store import keep
from tacmap.files.store.saves import save
from tacmap.scene import Picture
from tacmap.schema import replace
from tacmap.ui.features.documents.opening_card import OpeningCard
from tacmap.ui.features.scenes.model import Scenes
from tacmap.ui.map.decoding import Decoding
from tacmap.ui.shell.language import words
from tests.files.fights import png
from tests.playing import encounter_of


def while_running(call):
    """From a running event loop, as in the program."""
    loop = QEventLoop()
    QTimer.singleShot(0, lambda: (call(), loop.quit()))
    loop.exec()


def names(gm):
    return [each.name for each in gm.scene.tokens]


def finish(gm, gate):
    gate.set()
    gm.qtbot.waitUntil(lambda: gm.document.opener.opening is None)


@pytest.fixture
def gate(monkeypatch):
    """While it is clear, reading stops half way."""
    gate = Event()
    gate.set()

    def slow_sight(encounter):
        yield 0.5
        gate.wait()

    for module in ("documents.document", "scenes.model"):
        monkeypatch.setattr(f"tacmap.ui.features.{module}.first_sight", slow_sight)
    yield gate
    gate.set()


@pytest.fixture
def opening(start, duel, gate, tmp_path):
    save(path := tmp_path / "Siege.tacmap", encounter_of(tokens=[{"name": "Sapper"}]), {})
    gm = start(duel)
    gate.clear()
    while_running(lambda: gm.window.open_wanted.emit(path))
    return gm


def test_the_window_shows_progress_and_keeps_what_is_done_meanwhile(opening, gate):
    card = opening.window.findChild(OpeningCard)
    opening.qtbot.waitUntil(lambda: card.bar.value() == 50)
    assert card.isVisible() and "Siege.tacmap" in card.title.text()
    opening.nudge()
    finish(opening, gate)
    assert (names(opening), opening.document.path.name, card.isVisible()) == (["Sapper"], "Siege.tacmap", False)
    opening.window.notices.notice.buttons[0][1]()
    assert opening.token("Guard").facing == 4


def test_the_maps_picture_is_decoded_once_while_sight_is_worked_out(start, duel, gate, tmp_path, monkeypatch):
    encounter, pictures, decoded, run = encounter_of(), {}, [], Decoding.run
    picture = Picture(keep(pictures, png(90, 40)), (40, 40), (4.0, 4.0))
    save(
        path := tmp_path / "Siege.tacmap", replace(encounter, scene=encounter.scene.with_map(picture=picture)), pictures
    )
    monkeypatch.setattr(Decoding, "run", lambda self, data: decoded.append(data) or run(self, data))
    gm = start(duel)
    gate.clear()
    while_running(lambda: gm.window.open_wanted.emit(path))
    gm.qtbot.waitUntil(lambda: bool(decoded))
    assert gm.scene.picture is None
    with gm.qtbot.waitSignal(gm.workspace.images.decoded):
        finish(gm, gate)
    assert (gm.workspace.images.levels(picture.hash)[0].width(), decoded) == (40, [pictures[picture.hash]])


def test_the_rest_is_loaded_after_the_file_and_for_its_rules(start, duel, gate, tmp_path, monkeypatch):
    save(path := tmp_path / "Siege.tacmap", encounter_of(system="fudge"), {})
    monkeypatch.setattr("tacmap.ui.shell.app.load_in_full", (loaded := []).append)
    gm = start(duel)
    gate.clear()
    while_running(lambda: gm.window.open_wanted.emit(path))
    gm.program.load_the_rest()
    finish(gm, gate)
    gm.qtbot.waitUntil(lambda: loaded == ["fudge"])


def test_it_asks_first_if_autosave_cannot_keep_what_was_done(opening, gate, monkeypatch):
    opening.nudge()
    with monkeypatch.context() as patch:
        patch.setattr(opening.autosaver, "flush", lambda: False)
        patch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Cancel)
        finish(opening, gate)
    assert (opening.token("Guard").facing, opening.document.path.name) == (4, "Duel.tacmap")


@pytest.mark.parametrize("how, left", [("cancel", ["Ash", "Guard"]), ("new", [])])
def test_it_is_abandoned_on_cancel_or_when_something_else_is_opened(opening, gate, how, left):
    task = opening.document.opener.opening.task
    if how == "cancel":
        opening.window.findChild(OpeningCard).cancel.click()
    else:
        opening.key("Ctrl+N")
    gate.set()
    task.result()
    while_running(opening.document.opener.deliver)
    assert names(opening) == left


def test_it_waits_for_a_dialog_about_the_open_encounter(opening, gate):
    dialog = QDialog(opening.window, modal=True)
    dialog.show()
    gate.set()
    opening.document.opener.opening.task.result()
    opening.document.opener.deliver()
    assert names(opening) == ["Ash", "Guard"]
    dialog.close()
    finish(opening, gate)
    assert names(opening) == ["Sapper"]


@pytest.fixture
def switching(start, duel, gate):
    gm = start(duel)
    scenes = gm.workspace.part(Scenes)
    scenes.add("Cellar")
    scenes.open(1)
    gate.clear()
    while_running(lambda: scenes.open(2))
    return gm


def test_an_edit_made_while_another_scene_is_read_stays_in_its_scene(switching, gate):
    switching.nudge()
    finish(switching, gate)
    assert names(switching) == []
    switching.workspace.part(Scenes).open(1)
    assert switching.token("Guard").facing == 4


def test_a_scene_deleted_while_it_is_read_is_not_opened(switching, gate):
    switching.workspace.part(Scenes).delete(2)
    finish(switching, gate)
    assert names(switching) == ["Ash", "Guard"]
    assert "“Cellar” was not opened" in words(switching.window.notices.notice.text)
