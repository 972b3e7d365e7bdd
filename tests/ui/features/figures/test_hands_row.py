"""Seeing and setting what a figure holds, in the window."""

from tests.rules.gurps.duel import fighter, foe
from tests.rules.gurps.melee.test_hands import AXE, BOW


def shown(me):
    return [each.text() for each in me.side.figure.card.weapons.hands.buttons]


def test_a_chip_fills_the_hands_before_the_fight_and_a_hands_menu_does_in_it(gm):
    me = gm(tokens=[fighter(AXE, weapons=[BOW]), foe(speed=1)])
    me.click("A")
    assert shown(me) == ["Right hand: Not set", "Left hand: Not set"]
    me.key("2")
    assert shown(me) == ["Right hand: Great Axe", "Left hand: Great Axe"]
    me.key("N")
    me.key("1")
    assert shown(me) == ["Right hand: Great Axe", "Left hand: Great Axe"]
    menu = me.side.figure.card.weapons.hands.buttons[0].menu()
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == "Bow").trigger()
    assert shown(me) == ["Right hand: Bow", "Left hand: Bow"]
    me.session.undo()
    assert shown(me) == ["Right hand: Great Axe", "Left hand: Great Axe"]
