"""A seeded user who does anything at all to the real window: nothing raises or leaks, and all can be undone."""

import os
from random import Random

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPushButton,
    QToolButton,
    QWidget,
)

from tacmap.files.store.saves import load, save
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.tools.chips import chips_of
from tacmap.ui.widgets.length_card import LengthCard
from tests.files.fights import DEMOS, demo
from tests.ui.driver import ALT, CTRL, PLAIN, RIGHT, SHIFT
from tests.ui.onlooker import Onlooker
from tests.ui.sketches import drop, hall, written

ACTIONS = int(os.environ.get("TACMAP_RANDOM_ACTIONS", "700"))
SEED = int(os.environ.get("TACMAP_RANDOM_SEED", "1"))
EDIT = t("test.edit", "Edit")
KEYS = [*"VVVTGCMARFPHIQENNU0123456789[]+-", "Left", "Up", "Tab", "Space", "Del", "Backspace", "Esc", "Esc"]
KEYS += ["Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+C", "Ctrl+V", "Ctrl+Return", "Ctrl+K", "Down", "Return"]
KEYS += ["Shift+O", "Shift+E"]
TYPED = ["", "0", "1", "3", "-2", "12", "999", "1e9", "0.5", "２ｄ+１", "3d pi", "Good", "<b>&{x}", "守卫", "5/50", " "]


class User:
    def __init__(self, gm, random):
        self.gm, self.random = gm, random

    def spot(self):
        return QPointF(self.random.uniform(0, self.gm.view.width()), self.random.uniform(0, self.gm.view.height()))

    def place(self):
        tokens = self.gm.scene.tokens
        return self.random.choice(tokens).name if tokens and self.random.random() < 0.7 else self.spot()

    def shown(self, kind):
        return [each for each in self.gm.window.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def attack(self):
        gm = self.gm
        gm.view.use(gm.window.select_tool)
        gm.session.cancel()
        gm.click(start := self.place())
        if gm.workspace.token and (chips := chips_of(gm.scene, gm.workspace.token, gm.view.camera)):
            start = self.random.choice(chips).rect.center()
        gm.drag(start, self.place(), self.place(), keys=self.random.choice([PLAIN, PLAIN, PLAIN, SHIFT]))

    def drag(self):
        places = [self.place() for _ in range(self.random.randint(1, 3))]
        self.gm.drag(*places, keys=self.random.choice([PLAIN] * 5 + [SHIFT, CTRL, ALT]))

    def interrupt_a_drag(self):
        self.gm.press(self.place())
        self.gm.move(self.spot())
        self.key()
        self.gm.move(end := self.spot())
        self.gm.release(end)

    def pointer(self):
        gm, place = self.gm, self.gm.pixel(self.place())
        self.random.choice(
            [
                lambda: gm.move(place),
                lambda: gm.double_click(place),
                lambda: gm.click(place, button=RIGHT),
                lambda: gm.wheel(place, self.random.choice([-1, 1]), self.random.choice([PLAIN, SHIFT])),
            ]
        )()

    def key(self):
        self.gm.key(self.random.choice(KEYS))

    def roll(self):
        self.gm.view.setFocus()
        self.gm.key(*self.random.choice([["Return"], ["Return"], ["Ctrl+Return"], ["9", "Return"], ["1", "Return"]]))

    def button(self):
        self.press(self.random.choice(self.shown(QAbstractButton)))

    def press(self, chosen):
        if isinstance(chosen, QPushButton | QToolButton) and (menu := chosen.menu()):
            menu.aboutToShow.emit()
            self.pick_from(menu)
        else:
            chosen.click()

    def field(self):
        if fields := self.shown(QLineEdit):
            field = self.random.choice(fields)
            field.setFocus()
            field.selectAll()
            field.insert(self.random.choice(TYPED))
            self.gm.key(self.random.choice(["Return", "Return", "Tab", "Esc"]))

    def choice(self):
        if boxes := [box for box in self.shown(QComboBox) if box.count()]:
            box = self.random.choice(boxes)
            box.setCurrentIndex(self.random.randrange(box.count()))
            box.activated.emit(box.currentIndex())

    def command(self):
        """Any but those that leave the encounter, or rebuild the window."""
        self.gm.window.commands.refresh()
        actions = [
            action
            for command, action in self.gm.window.commands.actions
            if command.menu != "file" and not command.label.id.startswith(("theme.", "language.", "verbatim"))
        ]
        self.random.choice(actions).trigger()

    def use_a_tool(self, key):
        self.gm.view.setFocus()
        self.gm.session.cancel()
        self.gm.view.use(next(tool for tool in self.gm.window.tools if tool.key == key))
        QApplication.processEvents()

    def work_with(self, key):
        """Picks up a tool, presses one of its buttons, uses it on the map and puts it down."""
        gm = self.gm
        self.use_a_tool(key)
        if buttons := [each for each in self.shown(QAbstractButton) if gm.window.tool_options.isAncestorOf(each)]:
            self.press(self.random.choice(buttons))
        gm.drag(*(self.by_a_wall() for _ in range(self.random.randint(1, 2))))
        gm.view.use(gm.window.select_tool)

    def by_a_wall(self):
        cover = self.gm.scene.cover
        if not cover or self.random.random() < 0.3:
            return self.spot()
        points = self.random.choice(cover).points
        (a, b), (x, y) = self.random.choice(points), self.random.choice(points)
        return self.gm.pixel(((a + x) / 2, (b + y) / 2))

    def build(self):
        """Rooms, openings, floors and stairs."""
        self.work_with("Shift+C")

    def light(self):
        self.work_with("Shift+L")

    def dress(self):
        self.work_with("Y")

    def change_floor(self):
        self.gm.view.setFocus()
        self.gm.key(self.random.choice(["PgUp", "PgDown"]))

    def strike(self):
        """Drags a melee weapon at a figure, and may Shift-click something."""
        gm = self.gm
        self.use_a_tool("V")
        gm.click(self.place())
        if token := gm.workspace.token:
            status = gm.session.system.status(gm.scene, token)
            chips = [each for each in chips_of(gm.scene, token, gm.view.camera) if status.weapon(each.weapon).melee]
            gm.drag(self.random.choice(chips).rect.center() if chips else token.name, self.place(), self.place())
            if self.random.random() < 0.3:
                gm.click(self.place(), keys=SHIFT)

    def use_the_card(self):
        gm = self.gm
        self.use_a_tool("V")
        gm.click(self.place())
        if buttons := [each for each in self.shown(QAbstractButton) if gm.side.figure.card.isAncestorOf(each)]:
            self.press(self.random.choice(buttons))
            if gm.window.select_tool.offer:
                gm.click(self.place())

    def return_to_the_fight(self):
        """Leaves a scene with nobody to fight in it, where most deeds would do nothing."""
        session = self.gm.session
        while len(session.scene.tokens) < 2 and session.history.index:
            session.cancel()
            session.undo()

    def tool_deeds(self):
        return {
            self.build: 1.5,
            self.light: 0.6,
            self.dress: 0.3,
            self.change_floor: 0.4,
            self.strike: 1.5,
            self.use_the_card: 1.5,
        }

    def pick_from(self, menu):
        if actions := [action for action in menu.actions() if action.isEnabled() and not action.isSeparator()]:
            action = self.random.choice(actions)
            self.pick_from(action.menu()) if action.menu() else action.trigger()

    def act(self):
        deeds = {self.attack: 3, self.roll: 4, self.drag: 3, self.key: 4, self.button: 5, self.field: 2}
        deeds |= {self.choice: 1, self.command: 2, self.pointer: 1, self.interrupt_a_drag: 1}
        self.do_one_of(deeds | self.tool_deeds())

    def do_one_of(self, deeds):
        self.random.choices(list(deeds), deeds.values())[0]()
        while popup := QApplication.activePopupWidget():
            popup.close()
            if isinstance(popup, QMenu):
                self.pick_from(popup)
        if not self.gm.window.isActiveWindow():
            self.gm.window.activateWindow()
        QApplication.processEvents()


class Secretive(User):
    """Also brings in maps, keeps secrets and holds back the players' picture, one step at a time."""

    def __init__(self, gm, random, map_file):
        super().__init__(gm, random)
        self.map_file = map_file

    def import_a_map(self):
        drop(self.gm, self.map_file)

    def rescale(self):
        if (card := self.gm.window.findChild(LengthCard)).isVisible():
            card.entry.entered.emit(self.random.choice(["1 yd", "2 m", "10 ft"]))
        else:
            self.import_a_map()

    def hide_a_figure(self):
        if tokens := self.gm.scene.tokens:
            self.gm.workspace.select([self.random.choice(tokens).id])
            self.gm.view.setFocus()
            self.gm.key("I")

    def give_an_alias(self):
        if tokens := self.gm.scene.tokens:
            token = replace(self.random.choice(tokens), alias=self.random.choice(["", "Stranger", "Shadow"]))
            self.gm.workspace.edit(EDIT, lambda scene: scene.with_token(token))

    def hide_cover(self):
        if self.gm.scene.cover:
            cover = self.random.choice(self.gm.scene.cover)
            self.gm.workspace.edit(EDIT, lambda scene: scene.with_cover(replace(cover, hidden=not cover.hidden)))

    def hold_back(self):
        self.gm.view.setFocus()
        self.gm.key(self.random.choice(["Z", "U", "B", "Ctrl+P"]))

    def change_scene(self):
        """Starts to prepare a second scene, or goes to another."""
        self.gm.view.setFocus()
        self.gm.key("Ctrl+J" if self.gm.session.campaign.packed else "Ctrl+Shift+N")
        if self.gm.window.search.isVisible():
            self.gm.key("Return")

    def go_live(self):
        stage = self.gm.workspace.part(Stage)
        if self.gm.session.preparing:  # Any button of the bar that says so.
            self.press(self.random.choice(self.gm.window.findChild(QWidget, "preparing").findChildren(QPushButton)))
            return
        self.gm.view.setFocus()
        due = {
            "Ctrl+P": not stage.is_open,
            "Z": stage.presenter.frozen,
            "U": self.gm.workspace.setting_up,
            "B": stage.presenter.curtain,
        }
        self.gm.key(*[key for key, wanted in due.items() if wanted][:1])

    def act(self):
        deeds = {self.attack: 6, self.roll: 8, self.drag: 5, self.key: 3, self.button: 2, self.command: 1}
        deeds |= {self.import_a_map: 0.4, self.rescale: 0.8, self.hide_a_figure: 1.5, self.give_an_alias: 1}
        self.do_one_of(
            deeds | self.tool_deeds() | {self.hide_cover: 1, self.change_scene: 1, self.hold_back: 2, self.go_live: 8}
        )


@pytest.fixture(autouse=True)
def nothing_outside(monkeypatch):
    """Every dialog is cancelled at once."""
    for name in ("getOpenFileName", "getOpenFileNames", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_, **__: ("", ""))
    monkeypatch.setattr(QDialog, "exec", lambda _: 0)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    yield
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize("system", DEMOS)
def test_nothing_raises_and_undo_returns_to_the_start(start, tmp_path, monkeypatch, system):
    monkeypatch.setattr("tacmap.play.state.history.MOST_MOMENTS", 10 * ACTIONS)
    save(path := tmp_path / "fight.tacmap", demo(system), {})
    gm = start(path)
    gm.window.showNormal()
    gm.window.resize(1100, 700)
    user, first = User(gm, Random(SEED)), gm.session.encounter
    for number in range(ACTIONS):
        user.act()
        if number % 50 == 49:  # Back to play, with the fight in view.
            gm.workspace.set_up(False)
            user.return_to_the_fight()
            gm.view.frame_all()
            assert gm.autosaver.flush(), gm.autosaver.fault
    assert len(gm.session.history.moments) > ACTIONS / 20
    save(path, gm.session.encounter, gm.workspace.pictures, gm.session.campaign)
    assert load(path, {})[0] == gm.session.encounter
    gm.session.cancel()
    for _ in range(gm.session.history.index):
        gm.session.undo()
    assert gm.session.encounter == first == demo(system)


@pytest.mark.parametrize("system", DEMOS)
def test_the_players_know_only_what_they_have_seen(start, tmp_path, system):
    fight = demo(system)
    save(path := tmp_path / "fight.tacmap", replace(fight, scene=fight.scene.with_knowledge(fog="sight")), {})
    gm = start(path)
    gm.window.showNormal()
    gm.window.resize(1100, 700)
    user, onlooker = Secretive(gm, Random(SEED), written(tmp_path, "hall.dd2vtt", hall())), Onlooker(gm)
    for number in range(ACTIONS // 2):
        user.act()
        onlooker.check_the_window()
        if number % 25 == 24:
            gm.view.frame_all()
    assert onlooker.states >= {"live", "frozen", "curtain"}
