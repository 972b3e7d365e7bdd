"""Pointing at figures that stand close."""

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
