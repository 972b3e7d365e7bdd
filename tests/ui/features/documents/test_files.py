import json

import pytest
from PySide6.QtWidgets import QFileDialog

from tacmap.cli import main
from tacmap.files.store.saves import load
from tacmap.files.store.settings import documents_folder


def facing_in(path):
    return load(path, {})[0].scene.named("Guard").facing


def test_a_typed_encounter_is_saved_under_a_new_name(start, tmp_path, monkeypatch):
    (typed := tmp_path / "duel.json").write_text(json.dumps({"tokens": [{"name": "Guard", "facing": 3}]}))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "决斗"), ""))
    gm = start(typed)
    gm.qtbot.waitUntil(lambda: bool(gm.scene.tokens))
    gm.nudge()
    gm.key("Ctrl+S")
    assert (facing_in(typed), facing_in(tmp_path / "决斗.tacmap")) == (3, 4)
    assert gm.window.windowTitle() == "决斗 – TacMap"
    assert start().workspace.settings.recent == (str(tmp_path / "决斗.tacmap"), str(typed))


def test_the_import_dialog_opens_where_the_last_file_came_from(start, tmp_path, monkeypatch):
    (guns := tmp_path / "guns.txt").write_text("Pistol 2d+2 pi 2 150/1850 3 15+1(3) 9 -2 2")
    start(guns).window.close()
    folders = []
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda _, __, folder: (folders.append(folder), ""))
    start().key("Ctrl+I")
    assert folders == [str(tmp_path)]


def test_a_second_copy_asks_before_it_saves_over_the_first(start, duel):
    first = start(duel)
    first.nudge()
    second = start(duel)
    first.window.commands.trigger("file.save")
    second.nudge(), second.nudge()
    second.key("Ctrl+S")
    assert facing_in(duel) == 4 and "changed on disk" in second.notice
    second.push("Replace the file")
    assert facing_in(duel) == 5
    second.nudge()
    second.key("Ctrl+S")
    assert facing_in(duel) == 0


def test_an_emptied_map_asks_before_it_replaces_the_file(start, duel):
    gm = start(duel)
    gm.key("Ctrl+A", "Del", "Ctrl+S")
    assert facing_in(duel) == 3 and "the map is empty" in gm.notice


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [("gone.tacmap", None, "no such file"), ("cut.tacmap", "PK", "cut off"), ("typo.json", '{"tokns": []}', "tokens")],
)
def test_a_bad_file_says_why_in_the_window_and_on_the_terminal(start, tmp_path, capsys, name, content, why):
    if content:
        (tmp_path / name).write_text(content)
    gm = start(tmp_path / name)
    gm.qtbot.waitUntil(lambda: name in gm.notice)
    for told in (gm.notice, capsys.readouterr().err):
        assert name in told and why in told


def test_a_bad_file_leaves_the_open_encounter(start, duel, tmp_path):
    gm = start(duel)
    gm.nudge()
    (tmp_path / "cut.tacmap").write_bytes(duel.read_bytes()[:-30])
    gm.window.open_wanted.emit(tmp_path / "cut.tacmap")
    assert (gm.token("Guard").facing, gm.document.path) == (4, duel) and "cut off" in gm.notice


def test_the_first_window_fits_the_screen_and_the_next_is_as_it_was_left(start, duel):
    first = start(duel)
    assert first.window.screen().availableGeometry().contains(first.window.geometry())
    first.window.showNormal()
    first.window.resize(780, 640)
    first.side.setSizes([300, 250])
    left = first.window.size(), first.side.sizes()
    first.window.close()
    second = start()
    assert (second.window.size(), second.side.sizes()) == left


def test_with_no_screen_the_window_says_so(monkeypatch, capsys):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 2
    assert "no screen" in capsys.readouterr().err


def test_the_first_save_does_not_start_among_the_imported_files(start, tmp_path, monkeypatch):
    (guns := tmp_path / "guns.txt").write_text("Pistol 2d+2 pi 2 150/1850 3 15+1(3) 9 -2 2")
    gm, asked = start(guns), []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, __, path, ___: (asked.append(path) or "", ""))
    gm.key("Ctrl+S")
    assert asked == [str(documents_folder() / "Untitled.tacmap")]
