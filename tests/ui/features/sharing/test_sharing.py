"""The players' window on systems that cannot be run here, and the check that sharing works."""

import re

import pytest
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QExposeEvent, QRegion
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from tacmap.files.store.settings import load_settings
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell import platform_windows as system

TOKENS = [{"name": "Ash", "side": "players"}]
LAPTOPS = {"100%": QRect(0, 0, 1920, 1032), "125%": QRect(0, 0, 1536, 816), "150%": QRect(0, 0, 1280, 672)}
MACBOOK = QRect(0, 25, 1440, 800)


@pytest.fixture
def table(gm, qtbot, monkeypatch):
    """Opens the players' window as if on another system, with the GM's window filling the screen."""

    def sit_down(window_system="offscreen", room=None, fog="sight"):
        monkeypatch.setattr(system, "window_system", lambda: window_system)
        monkeypatch.setattr(system, "room_for", lambda _: room)
        driver = gm(system="fudge", tokens=TOKENS, fog=fog)
        if room:
            driver.window.setGeometry(room)
        driver.key("Ctrl+P")
        stage = driver.workspace.part(Stage)
        qtbot.waitUntil(stage.window.windowHandle().isExposed)
        with qtbot.waitActive(driver.window):
            driver.window.activateWindow()
        QApplication.processEvents()
        return driver, stage

    return sit_down


class Cover:
    """Covers a window as macOS and Wayland do, by an expose event with no region, until the window is raised."""

    def __init__(self, window, monkeypatch):
        self.handle, self.raised = window.windowHandle(), 0
        monkeypatch.setattr(self.handle, "isExposed", lambda: self.raised > 0, raising=False)
        monkeypatch.setattr(window, "raise_", self.lift, raising=False)
        monkeypatch.setattr(window, "windowHandle", lambda: self.handle, raising=False)
        QApplication.sendEvent(self.handle, QExposeEvent(QRegion()))
        window.setAttribute(Qt.WidgetAttribute.WA_Mapped, False)  # Qt's answer when the system's window agrees.
        self.window = window

    def lift(self):
        self.raised += 1
        self.window.setAttribute(Qt.WidgetAttribute.WA_Mapped, True)
        self.window.update()


@pytest.mark.parametrize("room", LAPTOPS.values(), ids=LAPTOPS)
def test_on_windows_it_is_a_listed_window_that_fits(table, room):
    _, stage = table("windows", room)
    assert not stage.window.windowFlags() & Qt.WindowType.WindowDoesNotAcceptFocus
    assert room.contains(stage.window.geometry().adjusted(-8, -31, 8, 8))
    assert stage.window.width() / stage.window.height() == pytest.approx(16 / 9, abs=0.01)
    assert (stage.window.size() == QSize(1280, 720)) == (room == LAPTOPS["100%"])


def test_a_larger_size_is_kept_on_the_screen(table):
    gm, stage = table("windows", room := QRect(0, 0, 2000, 1200))
    gm.command("1920×1080")
    assert stage.window.size() == QSize(1920, 1080) and room.contains(stage.window.geometry())


def test_the_curtain_s_key_works_after_a_click_in_the_players_window(table, qtbot):
    gm, stage = table("windows")
    with qtbot.waitActive(stage.window):
        stage.window.activateWindow()
    QTest.keyClick(stage.window.windowHandle(), Qt.Key.Key_B)
    assert stage.state == "curtain"
    qtbot.waitUntil(gm.window.isActiveWindow)


def test_a_key_that_is_no_shortcut_reaches_the_gm_s_window_too(table, qtbot):
    gm, stage = table("windows")
    assert gm.notice
    with qtbot.waitActive(stage.window):
        stage.window.activateWindow()
    QTest.keyClick(stage.window.windowHandle(), Qt.Key.Key_Escape)
    assert not gm.notice


@pytest.mark.parametrize("window_system", ["cocoa", "wayland"])
def test_it_opens_with_a_strip_showing_where_a_covered_window_stops(table, window_system):
    gm, stage = table(window_system, MACBOOK)
    showing = QRegion(stage.window.frameGeometry() & MACBOOK) - QRegion(gm.window.frameGeometry())
    assert showing.boundingRect().width() >= system.STRIP_PIXELS


def test_a_free_strip_is_used_before_the_gm_s_window_is_narrowed():
    back, front = QRect(300, 100, 800, 450), QRect(100, 25, 1340, 800)
    assert not system.peeks_out(back, front, MACBOOK)
    corner, narrower = system.with_a_strip(back, front, MACBOOK)
    assert narrower == 0 and system.peeks_out(QRect(corner, back.size()), front, MACBOOK)


def test_a_covered_window_is_raised_for_the_curtain_and_the_gm_s_comes_back(table, qtbot, monkeypatch):
    gm, stage = table("cocoa", MACBOOK)
    cover, returned = Cover(stage.window, monkeypatch), []
    monkeypatch.setattr(gm.window, "raise_", lambda: returned.append(stage.state), raising=False)
    gm.window.setGeometry(MACBOOK)
    gm.key("B")
    qtbot.waitUntil(lambda: returned == ["curtain"])
    assert cover.raised == 1
    assert system.peeks_out(stage.window.frameGeometry(), gm.window.frameGeometry(), MACBOOK)


@pytest.mark.parametrize("window_system", ["windows", "xcb"])
def test_elsewhere_both_windows_stay_where_the_gm_put_them(table, monkeypatch, window_system):
    gm, stage = table(window_system, MACBOOK)
    cover = Cover(stage.window, monkeypatch)
    gm.key("B")
    assert (cover.raised, gm.window.size()) == (0, MACBOOK.size())


def test_the_check_is_offered_once_and_shows_the_players_a_number(table):
    gm, stage = table()
    assert gm.notice == "Check that sharing works?" and not QApplication.activeModalWidget()
    before = stage.window.grab().toImage()
    gm.push("Show the number")
    assert stage.window.findChild(QLabel).text() == re.search(r"\d+", gm.notice)[0]
    assert stage.window.grab().toImage() != before
    gm.push("They do")
    assert gm.notice == "Sharing works." and stage.window.grab().toImage() == before
    gm.window.notices.dismiss()
    gm.key("Ctrl+P", "Ctrl+P")
    assert not gm.notice and load_settings().sharing_offered


@pytest.mark.parametrize("answers", [("Not now",), ("Show the number", "They do")])
def test_a_demo_s_tip_makes_way_for_the_check_and_comes_back(gm, qtbot, answers):
    me = gm()
    me.command("A night raid")
    tip = me.notice
    me.key("Ctrl+P")
    qtbot.waitUntil(lambda: me.notice == "Check that sharing works?")
    for answer in answers:
        me.push(answer)
    assert tip and tip in (me.notice, me.window.notices.details.text())


def test_the_check_waits_for_the_question_about_fog(table):
    gm, _ = table(fog="off")
    assert gm.notice.startswith("Fog is off")
    gm.push("Only what their figures see")
    assert gm.notice == "Check that sharing works?"


def test_a_failed_check_gives_advice_and_an_abandoned_one_takes_its_number_down(table, qtbot):
    gm, stage = table()
    gm.push("Not now")
    gm.command("Check that sharing works")
    gm.push("Show the number")
    gm.push("They do not")
    assert "strip" in gm.window.notices.details.text()
    gm.push("Try again")
    gm.key("Esc")
    qtbot.waitUntil(lambda: not any(sign.isVisible() for sign in stage.window.findChildren(QLabel)))
