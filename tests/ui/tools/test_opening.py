"""Placing and playing, before the fight has begun."""

import pytest

from tacmap.ui.shell.language import words
from tests.ui.driver import CTRL, SHIFT
from tests.ui.sketches import drop, hero, written

PAIR = [{"name": "Ash", "side": "players"}, {"name": "Orc", "hex": [0, -4]}]


def test_a_drag_to_a_hex_places_however_far_and_a_drag_onto_a_foe_attacks(gm):
    me = gm(tokens=PAIR)
    me.move("Ash")
    assert "to place it" in words(me.view.tool.hint(me.view.pointer))
    me.drag("Ash", "Orc", (9, 0))
    encounter = me.session.encounter
    assert (me.token("Ash").hex, encounter.turn.round, len(encounter.log), me.session.action) == ((9, 0), 0, 0, None)
    me.key("Ctrl+Z")
    me.drag("Ash", (0, -3))
    me.drag("Ash", (1, -3), "Orc")
    assert (me.token("Ash").hex, me.session.action.targets) == ((0, -3), (2,))


@pytest.mark.parametrize("watching", [False, True])
def test_placing_explores_only_while_the_players_watch(gm, watching):
    me = gm(tokens=PAIR, fog="sight")
    me.key(*["Ctrl+P"] * watching)
    me.drag("Ash", (9, 0))
    assert bool(me.scene.knowledge.explored) == watching


def test_a_move_that_waits_is_dropped_with_a_change_of_tool(gm):
    me = gm(tokens=PAIR)
    me.key("N")
    me.drag("Ash", (9, 0))
    assert me.session.action
    me.key("C")
    assert me.session.action is None


@pytest.mark.parametrize(("to", "said"), [((1, 0), "Round 1 began"), ((9, 0), "would start round 1")])
def test_a_first_move_with_shift_says_so_and_can_be_a_placing_instead(gm, to, said):
    me = gm(tokens=PAIR)
    me.drag("Ash", to, keys=SHIFT)
    assert said in me.notice
    me.push("Only place it")
    me.drag("Orc", (0, -6))
    assert [each.hex for each in me.scene.tokens] == [to, (0, -6)]
    assert (me.session.encounter.turn.round, len(me.session.encounter.log), me.session.history.index) == (0, 0, 2)


def test_ctrl_pressed_in_mid_drag_only_places(gm):
    me = gm(tokens=PAIR)
    me.press("Ash")
    me.move((2, 0))
    me.move((3, 0), CTRL)
    me.release((3, 0), CTRL)
    assert (me.token("Ash").hex, me.session.encounter.turn.round, me.session.action) == ((3, 0), 0, None)


def test_nothing_is_asked_once_the_fight_has_been_started(gm):
    me = gm(tokens=PAIR)
    me.key("N")
    me.drag("Ash", (1, 0))
    assert (me.token("Ash").hex, me.notice) == ((1, 0), "")


def test_an_arrow_key_places_before_the_fight_and_moves_in_it(gm):
    me = gm(tokens=PAIR)
    me.click("Ash")
    me.key("Up")
    assert (me.token("Ash").hex, me.session.encounter.turn.round, len(me.session.encounter.log)) == ((0, -1), 0, 0)
    me.key("N", "Up")
    assert (me.token("Ash").hex, me.session.history.present.resolved.action.kind) == ((0, -2), "move")


def test_foes_that_turned_to_a_newcomer_follow_him_until_the_gm_does_something_else(gm, tmp_path):
    me = gm(tokens=PAIR[1:])
    drop(me, written(tmp_path, "ash.gcs", hero("Ash")), at=(0, 2))
    me.window.notices.dismiss()

    def facings():
        return [me.token(name).facing for name in ("Orc", "Ash")]

    assert facings() == [3, 0]
    me.drag("Ash", (4, -4))
    me.drag("Ash", (-4, -4))
    assert facings() == [5, 2]
    me.key("P")
    me.drag("Ash", (4, -4))
    assert facings() == [5, 2]
