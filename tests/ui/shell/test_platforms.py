"""Windows, macOS and other keyboards, by the events that Qt sends there."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QFileOpenEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from tacmap.text import t, verbatim
from tacmap.ui.shell import platform_keys
from tacmap.ui.shell.language import words
from tests.ui.driver import CTRL, PLAIN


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
