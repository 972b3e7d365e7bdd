"""Inquisitor close combat and tests, through the window."""

from tests.rules.inquisitor.fights import ash, bo

SWORD = {"name": "Sword", "reach": 3, "damage": "2D6", "parry": -10}


def test_one_drag_and_enter_is_a_charge_and_one_undo_takes_it_back(gm):
    me = gm(system="inquisitor", tokens=[ash(weapons=[], melee=[SWORD]), bo()])
    before = me.scene
    me.drag("Ash", "Bo")
    me.key("Return")
    assert me.token("Ash").hex == (0, -4)
    assert "Ash strikes at Bo with the Sword." in me.log
    me.key("Ctrl+Z")
    assert me.scene == before


def test_a_gunman_strikes_by_dragging_the_blades_chip(gm):
    me = gm(system="inquisitor", tokens=[ash(melee=[SWORD]), bo()], switches={"own_dice": ["players", "foes"]})
    me.click("Ash")
    me.drag(me.chip(1), "Bo")
    for total in (50, 99, 10):  # The hit, a failed dodge and the location.
        me.type_total(total)
    me.type_total(7)
    assert me.report("Bo")["injury_total"] == 7
