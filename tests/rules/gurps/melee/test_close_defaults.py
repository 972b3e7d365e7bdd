"""What a drag and Enter choose at close quarters: the way out of a shared hex, the defence, and the location."""

import pytest

from tacmap.geometry.hexes import distance, neighbour
from tacmap.play.odds.compare import compare
from tacmap.play.odds.maps import finished
from tacmap.rules.gurps.model.sheet import with_state
from tacmap.rules.gurps.model.state import Hold
from tacmap.schema import replace
from tacmap.text import render
from tests.playing import log_of
from tests.rules.gurps.duel import fighter, foe, sword
from tests.rules.gurps.melee.table import Table


def entered_from(side):
    table = Table(fighter(token={"facing": side}), foe(at=(0, 0), speed=1))
    table.put(with_state(replace(table.scene.token(2), facing=(side + 3) % 6), came_from=neighbour((0, 0), side)))
    return table


@pytest.mark.parametrize("side", range(6))
def test_a_drag_leaves_a_shared_hex_by_its_own_side(side):
    table = entered_from(side)
    table.do(table.drag())
    assert distance(table.scene.token(1).hex, neighbour((0, 0), side)) == 2


def test_a_drag_steps_out_by_a_side_or_back_hex_even_if_the_foe_came_in_at_a_slant():
    table = entered_from(0)
    table.put(replace(table.scene.token(1), facing=1))
    table.do(table.drag())
    assert table.scene.token(1).hex in (neighbour((0, 0), 3), neighbour((0, 0), 4))


def test_a_hex_picked_on_the_foes_side_takes_an_evade():
    table = entered_from(0)
    assert "evade" in render(table.plan(replace(table.drag(), hexes=((0, -1),))).refusals[0].reason)


def test_compare_says_why_it_has_no_all_out_attack():
    table = entered_from(0)
    found = finished(compare(table.scene, table.drag(), table.plan(table.drag())))
    assert [render(each) for each in found[0].left_out] == ["All-Out Attack allows only a move forward."]


def duel(**switches):
    return Table(fighter(), foe(sword(name="Sabre (Swung)", skill=12), dodge=8, speed=1), switches=switches)


def test_a_defender_who_is_asked_defaults_to_the_likeliest_defence():
    table = duel(own_dice=["foes"])
    assert render(table.plan(table.drag()).odds.assumes) == "Against Dodge and retreat 11"
    asked = table.do(table.drag(), attack=10)[1]
    assert asked.default == "dodge_and_retreat"
    assert "Parry with Sabre and retreat" in [render(each.label) for each in asked.choices]


def test_a_defender_keeps_his_ground_if_he_is_not_asked_or_would_lose_by_it_or_the_gm_says_so():
    unasked, holding, told = duel(), duel(own_dice=["foes"]), duel(own_dice=["foes"])
    holding.put(with_state(holding.scene.token(2), hold=Hold(1)))
    for table, options in ((unasked, {}), (holding, {}), (told, {"retreat": False})):
        assert table.do(table.drag(options=options), attack=10)[1].default == "parry"


def test_only_the_gms_log_names_a_foes_parrying_weapon():
    table = duel()
    table.do(table.drag(), attack=10, parry=7)
    assert "Parry with Sabre: B rolls 7" in table.log
    assert "B parries." in log_of(table.encounter, public=True) and "Sabre" not in log_of(table.encounter, public=True)


def test_no_location_is_shown_as_easier_than_the_torso():
    table = Table(fighter(sword(skill=18)), foe(at=(0, -5), speed=1))
    plan = table.plan(table.drag(options={"location": "groin"}))
    chances = {each.key: each.chance for each in plan.locations}
    assert chances["groin"] == pytest.approx(chances["torso"]) == pytest.approx(0.375)
    assert plan.odds.hit == pytest.approx(0.5)
    notes = " ".join(map(render, plan.notes))
    assert "capped at 9" in notes and "miss by 1" in notes
