"""The fire map, the danger map and Compare options, through the window."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from tacmap.play.run.perform import END_TURN
from tacmap.rules.api.action import Action
from tacmap.rules.api.registry import SYSTEMS
from tacmap.text import percent, t
from tacmap.ui.features.attack.injury_plot import bars_of
from tacmap.ui.features.odds.commands import OddsLayer
from tacmap.ui.features.odds.compare_panel import ComparePanel
from tacmap.ui.features.odds.legend import OddsLegend
from tacmap.ui.features.odds.maps import OddsMaps
from tacmap.ui.features.odds.public import PublicOdds
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell.language import words
from tests.benchmarks.scenes import long_gun
from tests.playing import armed

TOKENS = [{"name": "Scout", "side": "players", "hex": [0, 0]}, {"name": "Guard", "hex": [10, -5]}]
WALL = {"material": "wall", "line": [[2, 1.5], [2, 5]]}


@pytest.fixture
def table(gm):
    def open_fight(system="gurps"):
        driver = gm(system=system, tokens=TOKENS, cover=[WALL])
        driver.session.commit(t("test.arm", "Arm"), armed(driver.scene, long_gun(system)))
        driver.click("Scout")
        return driver, driver.workspace.findChild(OddsMaps)

    return open_fight


def settle(driver, maps):
    driver.qtbot.waitUntil(lambda: not maps.mapping.busy and not maps.ruling.busy)


def reading(driver, maps):
    settle(driver, maps)
    return [words(line) for line in driver.window.findChild(OddsLayer).reading(maps.found, maps.pointed)]


def colour_at(driver, at):
    return QColor(driver.sharp_picture().pixel((driver.pixel(at) + QPointF(3, 3)).toPoint()))


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_fire_map_shades_what_can_be_hit_and_the_pointer_reads_the_exact_chance(table, system):
    driver, maps = table(system)
    bare = [colour_at(driver, at) for at in ((5, -4), (5, 3))]
    driver.key("W")
    settle(driver, maps)
    assert colour_at(driver, (5, -4)) != bare[0]
    assert colour_at(driver, (5, 3)) == bare[1]
    assert driver.window.findChild(OddsLegend).title.text() == "Chance to hit: Scout, Assault rifle"
    driver.move("Guard")
    said = reading(driver, maps)
    driver.drag("Scout", (5, -2), "Guard")
    assert said == [f"{percent(driver.session.plan.odds.hit)} to hit"]
    driver.key("Escape", "W")
    assert not driver.window.findChild(OddsLegend).isVisible()
    assert colour_at(driver, (5, -4)) == bare[0]


def test_the_posture_buttons_change_the_map(table):
    driver, maps = table()
    driver.key("W")
    settle(driver, maps)
    standing = maps.found.estimate((8, -4))
    driver.push("Prone")
    settle(driver, maps)
    assert 0 < maps.found.estimate((8, -4)) < standing


def test_the_fire_map_follows_a_dragged_shooter_and_goes_back_on_escape(table):
    driver, maps = table()
    driver.key("W")
    driver.press("Scout")
    driver.move((4, -1))
    settle(driver, maps)
    assert maps.found.estimate((5, 3)) > 0
    driver.key("Escape")
    settle(driver, maps)
    assert maps.found.estimate((5, 3)) == 0


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_dragged_path_shows_its_danger(table, system):
    driver, maps = table(system)
    driver.key("N", "D")
    driver.press("Scout")
    driver.move((0, 4))
    assert reading(driver, maps) == ["0% danger", f"Up to {percent(maps.found.estimate((0, 1)))} on the way"]
    assert maps.found.estimate(maps.shading.best_cover) == 0


def test_compare_options_works_only_while_open_and_a_click_chooses(table, qtbot):
    driver, _ = table()
    panel = driver.window.findChild(ComparePanel)
    driver.drag("Scout", (5, -2), "Guard")
    assert panel.isVisible() and not panel.work.busy and not panel.options

    def pick(name):
        qtbot.waitUntil(lambda: not panel.work.busy)
        row = [words(each.label) for each in panel.options].index(name)
        panel.table.setCurrentItem(panel.table.topLevelItem(row))
        assert words(panel.plot.option.label) == name
        assert "Dodge" in panel.assumes.text()
        panel.plot.grab()
        panel.table.setFocus()
        driver.key("Space")

    driver.push("Compare options")
    pick("Vitals")
    assert driver.session.action.options.location == "vitals"
    pick("Aim one more turn")
    assert "Scout aims at Guard" in driver.log
    assert not panel.isVisible()


def test_the_players_see_a_map_only_while_the_gm_shows_it(table, qtbot):
    driver, maps = table()
    stage, public = driver.workspace.part(Stage), driver.workspace.findChild(PublicOdds)
    stage.open()
    driver.push("Show them everything")
    driver.window.activateWindow()
    qtbot.waitUntil(driver.window.isActiveWindow)
    plain = stage.picture()
    driver.key("D")
    settle(driver, maps)
    assert stage.picture() == plain
    driver.window.commands.trigger("odds.show")
    qtbot.waitUntil(lambda: not public.work.busy)
    shaded = stage.picture()
    assert shaded != plain
    driver.click("Guard")
    settle(driver, maps)
    assert stage.picture() == shaded
    driver.window.commands.trigger("odds.show")
    assert stage.picture() == plain


def test_the_map_of_an_unseen_figure_is_not_shown(gm):
    driver = gm(tokens=[TOKENS[0], {**TOKENS[1], "hidden": True}])
    driver.click("Guard")
    driver.key("W")
    driver.window.commands.trigger("odds.show")
    assert driver.notice == "The players cannot see Guard."
    assert driver.workspace.findChild(PublicOdds).shown is None


def test_the_plot_keeps_every_chance_of_injury_in_few_bars():
    bars, span = bars_of((0.4, *[0.006] * 100))
    assert (len(bars), span) == (25, 4)
    assert bars.sum() == pytest.approx(0.6)


def test_the_reach_of_a_move_does_not_tint_the_shading(table):
    driver, maps = table()
    maps.toggle("fire")
    settle(driver, maps)
    before = colour_at(driver, (-2, 4))
    driver.session.declare(Action(0, END_TURN))
    settle(driver, maps)
    assert driver.session.encounter.turn.active == driver.workspace.token.id == maps.query.figure.id == 1
    assert colour_at(driver, (-2, 4)) == before
    maps.toggle("fire")
    assert driver.workspace.frame.shapes[0].filled
