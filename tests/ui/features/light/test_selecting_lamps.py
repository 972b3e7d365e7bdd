"""Lamps under the Select tool, and switching several figures' lights."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.ui.driver import RIGHT, SHIFT

LAMP = (3.0, -4.0)
FIGURES = [{"name": "Ash", "hex": [0, 0], "side": "players"}, {"name": "Guard", "hex": [0, -8]}]


@pytest.fixture
def night(gm):
    def opened(darkness=8, at=LAMP):
        me = gm(darkness=darkness, tokens=FIGURES, lights=[{"at": [-3, -6]}, {"at": list(at)}])
        me.view.grab()
        return me

    return opened


def test_a_lamp_is_selected_moved_aimed_and_deleted(night):
    me = night()
    me.click("Ash")
    me.click(LAMP)
    assert (me.workspace.lamp, me.workspace.token_ids, me.session.history.index) == (1, (), 0)
    me.drag(LAMP, (4.0, -4.0), (5.0, -5.0))
    me.drag((5.0, -5.0), (7.0, -5.0), keys=SHIFT)
    other, moved = me.scene.map.lights
    assert (moved.at, moved.bearing, me.session.history.index) == ((5, -5), 90, 2)
    me.key("Del")
    assert (me.scene.map.lights, me.workspace.lamp) == ((other,), None)
    me.key("Ctrl+Z")
    assert me.scene.map.lights == (other, moved)


def test_a_lamp_is_switched_by_a_double_click_a_key_or_its_menu(night):
    me = night()
    me.double_click(LAMP)
    assert not me.scene.map.lights[1].on
    me.key("Shift+O")
    assert me.scene.map.lights[1].on
    me.key("Esc")
    assert me.workspace.lamp is None
    me.click(LAMP, button=RIGHT)
    menu = QApplication.activePopupWidget()
    switch, edit, delete = (each for each in menu.actions() if each.text())
    menu.close()
    switch.trigger()
    assert not me.scene.map.lights[1].on and delete.isEnabled()
    edit.trigger()
    me.fill("Darkness left", "1")
    assert me.scene.map.lights[1].darkness == 1


def test_a_figure_on_a_lamp_comes_first(night):
    me = night(at=(0, 0))
    me.drag("Ash", "Guard")
    assert (me.workspace.lamp, me.session.action.targets) == (None, (me.token("Guard").id,))


def test_a_lamp_that_daylight_hides_is_not_picked(night):
    me = night(darkness=0)
    me.click(LAMP)
    assert me.workspace.lamp is None


def test_the_lights_of_several_figures_are_switched_as_one_step(gm):
    me = gm(
        darkness=8,
        tokens=[{"name": "A", "light": {}}, {"name": "B", "hex": [2, 0], "light": {"on": False}}, FIGURES[1]],
    )

    def lit():
        return [me.token(name).light.on for name in "AB"]

    me.key("Ctrl+A", "Shift+O")
    assert lit() == [False, False]
    me.key("Shift+O")
    assert (lit(), me.session.encounter.turn.round) == ([True, True], 0)
    me.key("Ctrl+Z")
    assert lit() == [False, False]
