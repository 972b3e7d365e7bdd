"""Whom F picks, and the weapons beside the selected figure."""

from tacmap.ui.shell.language import words

GUNS = [{"name": name, "damage": "2d pi", "range": "100/1000"} for name in ("Colt", "Rifle")]
ASH = {"name": "Ash", "side": "players", "sheet": {"weapons": GUNS}}
FAR = {"name": "Far", "hex": [0, -6]}


def test_f_prefers_a_foe_that_the_players_see_and_warns_of_a_hidden_one(gm):
    me = gm(tokens=[ASH, {"name": "Near", "hex": [2, -3], "hidden": True}, FAR])
    me.click("Ash")
    warned = {}
    for _ in range(2):
        me.key("F")
        warnings = map(words, me.session.plan_of(me.session.action).warnings)
        warned[me.scene.token(me.session.action.targets[0]).name] = any("cannot see" in each for each in warnings)
    assert [*warned.items()] == [("Far", False), ("Near", True)]


def test_a_foe_prefers_the_one_it_sees_to_one_behind_a_wall(gm):
    tokens = [ASH | {"side": "foes"}, {"name": "Near", "hex": [0, 2], "side": "players"}, FAR | {"side": "players"}]
    me = gm(tokens=tokens, cover=[{"line": [[-9, 1], [9, 1]], "height": 3}])
    me.click("Ash")
    me.key("F")
    assert me.session.action.targets == (me.token("Far").id,)


def test_only_the_weapon_in_hand_shows_until_the_pointer_comes_to_it(gm):
    me = gm(tokens=[ASH, FAR])
    me.click("Ash")
    me.move("Far")
    assert len(me.window.select_tool.chips_shown(me.view.camera)) == 1
    me.move(me.chip())
    assert len(me.window.select_tool.chips_shown(me.view.camera)) > 1
