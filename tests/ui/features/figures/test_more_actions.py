"""The folded actions are grouped, and none is lost."""

from PySide6.QtWidgets import QMenu

from tacmap.ui.features.figures.more_actions import fill_more_actions


def test_a_long_list_is_grouped_and_keeps_every_action(gm):
    me = gm(tokens=[{"name": "Ash", "side": "players"}, {"name": "Guard", "hex": [1, 0]}])
    folded = [each for each in me.session.offers(me.token("Ash").id) if each.folded]
    menu, taken = QMenu(me.window), []
    fill_more_actions(menu, folded, me.session.system.actions, taken.append)
    top = [each for each in menu.actions() if not each.isSeparator()]
    for entry in top:
        for action in entry.menu().actions() if entry.menu() else [entry]:
            action.trigger()
    assert len(top) <= 12 < len(folded) == len(taken)
    assert all(each in taken for each in folded)
