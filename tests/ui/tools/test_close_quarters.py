"""Pointing at figures that stand close."""

import pytest

from tacmap.ui.shell.language import words
from tacmap.views.crowding import side_by_side


def test_a_click_on_a_shared_hex_picks_the_figure_drawn_there(gm):
    me = gm(tokens=[{"name": "Zed"}, {"name": "Ash", "side": "players"}])
    for view in side_by_side(me.workspace.frame.tokens):
        me.click(view.at)
        assert me.workspace.token.name == view.name


def test_the_hint_for_a_blow_explains_shift_click(gm):
    sheet = {"melee": [{"name": "Club", "skill": 12, "damage": "1d cr", "reach": "1"}]}
    me = gm(tokens=[{"name": "Ash", "side": "players", "sheet": sheet}, {"name": "Guard", "hex": [0, -1]}])
    me.drag("Ash", "Guard")
    assert "a hex to strike from" in words(me.view.tool.hint(None))


@pytest.mark.parametrize("friend", ["Abe", "Zed"])
def test_a_drag_onto_a_brawl_takes_the_enemy_unless_it_ends_on_the_friend(gm, friend):
    sheet = {"weapons": [{"name": "Pistol", "skill": 12, "damage": "2d pi", "range": "100/1000"}]}
    brawl = [{"name": "Guard", "hex": [0, -4]}, {"name": friend, "side": "players", "hex": [0, -4]}]
    me = gm(tokens=[{"name": "Ash", "side": "players", "sheet": sheet}, *brawl])
    x, y = me.scene.grid.centre((0, -4))
    drawn = {each.name: each.at for each in side_by_side(me.workspace.frame.tokens)}
    for place, target in (((x - 0.1, y), "Guard"), ((x + 0.1, y), "Guard"), (drawn[friend], friend)):
        me.drag("Ash", place)
        assert me.session.action.targets == (me.token(target).id,)
        me.key("Escape")
