"""Windows, macOS and other keyboards, by the events that Qt sends there."""

from pathlib import Path

import platformdirs
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QFileOpenEvent, QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tacmap.text import t, verbatim
from tacmap.ui.features.help.manual import Manual
from tacmap.ui.shell import platform_keys, platform_windows
from tacmap.ui.shell.language import words
from tests.ui.driver import CTRL, LEFT, PLAIN


def scroll(driver, down, at_ms, keys=PLAIN):
    """As Windows reports a wheel and a trackpad alike: an angle, with no pixels and no phase."""
    at, phase = QPointF(200, 200), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(at, at, QPoint(), QPoint(0, down), Qt.MouseButton.NoButton, keys, phase, False)
    event.setTimestamp(at_ms)
    before = driver.view.camera
    QApplication.sendEvent(driver.view, event)
    assert driver.view.camera != before
    return "pans" if driver.view.camera.scale == before.scale else "zooms"


def test_two_fingers_pan_and_a_wheel_zooms_though_windows_reports_both_as_a_wheel(gm):
    driver = gm()
    assert scroll(driver, 120, 1000) == "zooms"
    assert [scroll(driver, down, 2000 + 16 * n) for n, down in enumerate((7, 54, 120, -31))] == ["pans"] * 4
    assert scroll(driver, -240, 4000) == "zooms"
    assert scroll(driver, 9, 5000, CTRL) == "zooms"  # A pinch.


def test_a_digit_without_text_is_kept_from_the_menu_only_while_dice_are_due(start, duel):
    def kept():
        event = QKeyEvent(QEvent.Type.ShortcutOverride, Qt.Key.Key_1, PLAIN, "")
        event.ignore()
        QApplication.sendEvent(run.view, event)
        return event.isAccepted()

    run = start(duel)
    assert not kept()
    run.drag("Ash", "Guard")
    assert kept()


@pytest.mark.parametrize(
    ("names", "expected"),
    [({}, "Ctrl+Z undoes. Alt-drag copies."), ({"Ctrl": "Cmd", "Alt": "Option"}, "Cmd+Z undoes. Option-drag copies.")],
)
def test_hints_use_the_system_s_names_for_keys_and_leave_a_figure_s_name(monkeypatch, names, expected):
    monkeypatch.setattr(platform_keys, "KEY_NAMES", names)
    assert words(t("test.hint", "Ctrl+Z undoes. Alt-drag copies.")) == expected
    assert words(verbatim("Alt")) == "Alt"


def test_the_names_of_keys_are_found_between_chinese_characters(monkeypatch):
    monkeypatch.setattr(platform_keys, "KEY_NAMES", {"Alt": "Option"})
    assert platform_keys.key_words("按住Alt拖动 Altitude") == "按住Option拖动 Altitude"


def test_the_angle_brackets_stand_in_for_the_square_ones(start, duel):
    def picked(key):
        run.workspace.select([run.token("Ash").id])
        run.key(key)
        return run.workspace.token.name

    run = start(duel)
    assert [picked(key) for key in "][><"] == ["Guard"] * 4


def test_a_file_argument_that_macos_sends_again_opens_once(start, duel, monkeypatch):
    run, opened = start(duel), []
    monkeypatch.setattr(run.program, "open_file", opened.append)
    run.program.eventFilter(run.window, QFileOpenEvent(str(duel)))
    assert not opened
    run.program.eventFilter(run.window, QFileOpenEvent(str(duel)))
    assert opened == [duel]


def test_the_gm_s_window_can_be_as_small_as_a_laptop_at_150_percent(start):
    run = start(demo=True)
    run.drag("Scout", "Guard 1")
    least = run.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 640, "1920x1080 at 150%, less a taskbar and a title bar"


def test_the_manual_fits_a_laptop_at_150_percent(gm, monkeypatch):
    room = QRect(0, 0, 1280, 672)
    monkeypatch.setattr(platform_windows, "room_for", lambda _: room)
    driver = gm()
    driver.key("Shift+F1")
    manual = driver.window.findChild(Manual)
    assert room.contains(manual.geometry().adjusted(-8, -31, 8, 8))
    assert manual.page.horizontalScrollBar().maximum() == 0


def test_on_a_laptop_at_150_percent_the_log_makes_way_for_the_whole_body_diagram(start):
    run = start(demo=True)
    run.window.resize(1280, 640)
    run.drag("Scout", "Guard 1")
    QApplication.processEvents()
    assert run.attack.body.visibleRegion().boundingRect() == run.attack.body.rect()
    tabs, squeezed = run.side.record.tabBar(), run.side.record.height()
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(1).center())
    QApplication.processEvents()
    assert run.side.record.height() > 2 * squeezed


@pytest.mark.parametrize("exists", [True, False])
def test_a_first_save_is_offered_in_documents_if_there_is_such_a_folder(gm, monkeypatch, tmp_path, exists):
    documents, offered = tmp_path / "Documents", []
    if exists:
        documents.mkdir()
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: documents)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *asked: offered.append(Path(asked[2])) or ("", ""))
    gm().key("Ctrl+S")
    assert offered == [(documents if exists else Path.home()) / "Untitled.tacmap"]
