"""Fudge's blows and recoil, through the window."""

from tests.rules.fudge.fights import shooter, target
from tests.rules.fudge.test_melee import fighter


def test_the_button_names_the_recoil_roll_and_then_the_attack(gm):
    gun = {"mode": "continuous", "recoil": "Great", "use": {"fired_last_round": True}}
    me = gm(
        system="fudge",
        tokens=[shooter(gun), target(8)],
        turn={"round": 2, "active": 1},
        switches={"own_dice": ["players"]},
    )
    me.drag("A", "B")
    assert "+2" in me.attack.roll_bar.roll_button.text()
    me.type_total(2)
    assert "-2" in me.attack.roll_bar.roll_button.text()


def test_a_chip_dragged_onto_a_door_strikes_it(gm):
    door = {"line": [[-1, -3.5], [1, -3.5]], "material": "wooden_door"}
    me = gm(system="fudge", tokens=[fighter("A")], cover=[door])
    me.click("A")
    me.drag(me.chip(), (0, -2), (0.0, -3.5))
    me.type_total(0)
    assert (me.token("A").hex, me.scene.cover[0].injury) == ((0, -3), 15)
