"""The Light tool and night in the GM's window."""

import pytest
from PySide6.QtCore import Qt

from tacmap.ui.features.light.night_view import NightView
from tests.playing import encounter_of

SHIFT = Qt.KeyboardModifier.ShiftModifier
FIGURES = [{"name": "Ash", "hex": [0, 0], "side": "players"}, {"name": "Guard", "hex": [0, -8]}]


def test_a_light_is_placed_switched_moved_edited_and_deleted(gm):
    me = gm(darkness=8, tokens=FIGURES)
    night = me.window.findChild(NightView)
    me.window.view.use(night.tool)
    me.click((3, -4))
    assert night.darkness.text() == "darkness 3 (Lantern)"
    me.click((3, -4))
    assert night.darkness.text() == "darkness 8"
    me.drag((3, -4), (5, -5))
    me.click((5, -5), keys=SHIFT)
    me.fill("Darkness left", "1")
    me.choose("Colour", "Red")
    (light,) = me.scene.map.lights
    assert (me.scene.grid.hex_at(light.at), light.darkness, light.on) == ((5, -5), 1, False)
    assert light.colour == "#ff7a66"
    me.window.view.setFocus()
    me.key("Del")
    assert (me.scene.map.lights, len(me.scene.tokens)) == ((), 2)
    me.key("Ctrl+Z")
    assert me.scene.map.lights == (light,)


def test_a_figure_is_handed_a_light_which_a_key_switches(gm):
    me = gm(darkness=8, tokens=FIGURES)
    me.key("Shift+L")
    me.click((0, 0))
    me.key("Esc")
    me.click((0, 0))
    me.key("Shift+O")
    assert (me.token("Ash").light.kind, me.token("Ash").light.on) == ("lantern", False)


def test_an_encounter_with_no_light_at_all_opens_with_a_notice(gm):
    me = gm(tokens=FIGURES)
    me.window.workspace.open(encounter_of(version=1, darkness=10, fog="sight", tokens=FIGURES))
    assert "now hides figures" in me.notice


def test_one_click_on_the_mark_rolls_to_spot(gm):
    me = gm(darkness=7, fog="sight", switches={"spotting": True, "own_dice": ["players"]}, tokens=FIGURES)
    me.window.view.grab()
    me.click(me.window.findChild(NightView).marks.buttons[0][0].center())
    assert me.window.workspace.session.question.need == 9
    me.type_total(9)
    assert me.scene.knowledge.spotted == (me.token("Guard").id,)


def test_the_status_line_explains_a_spotting_mark(gm):
    me = gm(darkness=7, fog="sight", switches={"spotting": True}, tokens=FIGURES)
    me.window.view.grab()
    me.move(me.window.findChild(NightView).marks.buttons[0][0].center())
    assert me.window.hint.text().startswith("The players have not noticed Guard. Click to roll for Ash")


@pytest.mark.parametrize("darkness", [0, 8])
def test_a_first_light_by_day_says_why_it_does_not_show(gm, darkness):
    me = gm(darkness=darkness, tokens=FIGURES)
    me.key("Shift+L")
    me.click((3, -4))
    assert ("It is daylight" in me.notice) == (darkness == 0)
