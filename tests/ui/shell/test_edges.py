"""The edges of the GM's map: what is dropped beyond them, and the buttons beside them."""

import pytest
from PySide6.QtCore import QPointF

from tests.ui.driver import CTRL, PLAIN

_TOKENS = [{"name": "Ash", "side": "players"}, {"name": "Guard", "hex": [0, -4]}]


@pytest.mark.parametrize("keys", [PLAIN, CTRL])
def test_a_figure_dropped_on_the_side_panel_stays_where_it_was(gm, keys):
    me = gm(tokens=_TOKENS)
    me.drag("Ash", (2, 0), QPointF(me.view.width() + 50, 200), keys=keys)
    assert me.token("Ash").hex == (0, 0) and not me.session.can_undo


def test_the_undo_and_redo_buttons_are_dim_while_they_have_nothing_to_do(gm):
    def lit():
        return [name for name in ("undo", "redo") if me.window.rail.buttons[name].isEnabled()]

    me = gm(tokens=_TOKENS)
    assert lit() == []
    me.drag("Ash", (2, 0))
    assert lit() == ["undo"]
    me.window.rail.buttons["undo"].click()
    assert lit() == ["redo"] and me.token("Ash").hex == (0, 0)
