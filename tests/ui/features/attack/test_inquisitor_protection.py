"""Force fields, ablative armour and shooting a door, through the window."""

from PySide6.QtWidgets import QAbstractButton

from tests.rules.inquisitor.fights import ash, bo

OWN_DICE = {"own_dice": ["players", "foes"]}


def test_a_force_field_and_ablative_armour_are_typed_on_the_sheet(gm):
    me = gm(system="inquisitor", tokens=[ash(), bo()], switches=OWN_DICE)
    me.click("Bo")
    me.push("Sheet")
    for fold in me.window.findChildren(QAbstractButton):
        if fold.isVisible() and fold.text() == "More":
            fold.click()
    me.fill("Force field", "2D6")
    me.fill("Ablative armour", "legs 3")
    me.drag("Ash", "Bo")
    answers = {"attack": 50, "nerve": 10, "location": 10, "damage": 12, "field": 4}
    for purpose, total in answers.items():
        assert me.session.question.purpose == purpose
        me.type_total(total)
    assert me.report("Bo")["injury_total"] == 5


def test_a_chip_dropped_on_a_door_shoots_it_down(gm):
    door = {"line": [[-2, -4.5], [2, -4.5]], "material": "wooden_door", "hp": 5}
    me = gm(system="inquisitor", tokens=[ash()], cover=[door], switches=OWN_DICE)
    me.click("Ash")
    me.drag(me.chip(), (0.0, -4.5))
    me.type_total(50)
    me.type_total(12)
    assert me.scene.cover[0].destroyed
