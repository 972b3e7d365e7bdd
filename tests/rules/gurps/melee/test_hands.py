"""What each hand holds, and what that lets a figure parry, block and attack with."""

import pytest

from tacmap.files.importers.arrivals import arrive
from tacmap.files.importers.imported import Imported
from tacmap.play.setup.editing import placed, without_weapon
from tacmap.rules.api.action import Action
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.system import SYSTEM
from tacmap.text import render
from tests.playing import encounter_of, needs
from tests.rules.gurps.duel import blow, fighter, foe, sword
from tests.rules.gurps.melee.table import Table
from tests.rules.gurps.range_day import fight, step

BOW = {"name": "Bow", "kind": "bow", "skill": 12, "damage": "1d imp", "range": "100/150", "st": "10†"}
AXE = sword(name="Great Axe (Swung)", skill=16, st="11‡", parry="0U", block="No")
HATCHET = {"name": "Hatchet (Thrown)", "kind": "thrown", "damage": "1d cut", "range": "20", "shots": "T(1)"}
SPIT = {"name": "Spit", "kind": "innate", "damage": "1d cor", "range": "10"}


def archer(*melee, **sheet):
    return Table(fighter(*melee or [AXE], **{"weapons": [BOW], **sheet}), foe(sword(), speed=1))


def defences(table):
    encounter = table.encounter
    asked, table.encounter = table.do(table.drag(actor=2, target=1), attack=10)[1], encounter
    return [render(each.label) for each in asked.choices if not each.value.endswith("retreat")]


@pytest.mark.parametrize(
    ("sheet", "hands"),
    [
        ({"weapons": [BOW], "melee": [AXE]}, ["Bow", "Bow"]),
        ({"weapons": [BOW], "melee": [sword()], "shield": 2}, ["Bow", "Bow"]),
        ({"melee": [sword()], "shield": 2}, ["Sword", "Shield"]),
        ({"weapons": [SPIT], "melee": [AXE]}, ["Great Axe", "Great Axe"]),
        ({"weapons": [HATCHET], "melee": [sword()]}, ["Sword", "Empty"]),
        ({"weapons": [SPIT], "melee": [sword(name="Bite", unarmed="mouth")]}, []),
    ],
)
def test_a_new_figure_starts_with_a_load_that_two_hands_can_hold(sheet, hands):
    token, empty = encounter_of(tokens=[{"name": "A", "sheet": sheet}]).scene.tokens[0], encounter_of().scene
    for scene in (placed(empty, token, (0, 0)), arrive(empty, [Imported(tokens=(token,))], None).scene):
        assert [render(each.holds) for each in SYSTEM.status(scene, scene.tokens[0]).hands] == hands


def test_a_figure_parries_and_blocks_only_with_what_it_holds():
    table = archer(sword(), shield=2)
    assert defences(table) == ["Dodge", "Parry bare-handed", "No defence"]
    table.pick("Sword")
    assert defences(table) == ["Dodge", "Parry bare-handed", "No defence"]
    table.pick("Sword", at_once=True)
    assert defences(table) == ["Dodge", "Block", "Parry with Sword", "No defence"]


def test_a_figure_whose_hands_are_not_known_parries_with_anything_ready():
    result, _ = fight([fighter(), foe(AXE, weapons=[BOW])], blow({"attack": 10, "defense": "parry"}))
    assert needs(result, "parry") == [11]


@pytest.mark.parametrize(("held", "used", "name"), [("Bow", AXE["name"], "Great Axe"), (AXE["name"], "Bow", "Bow")])
def test_attacking_with_what_is_not_in_hand_warns_and_then_changes_hands(held, used, name):
    table = archer()
    table.pick(held, at_once=True)
    before = table.hands()[0]
    table.pick(used)
    assert (table.hands()[0], table.plan(table.drag()).refusals) == (before, ())
    assert table.warnings(table.drag()) == [f"{name} is not in hand: that takes a Ready."]
    table.do(table.drag())
    assert table.hands() == [name, name]
    assert f"A took up {name} without a Ready.\nPut away: {before}." in table.log


@pytest.mark.parametrize(("held", "used"), [("Bow", AXE["name"]), (AXE["name"], "Bow")])
def test_the_ready_beside_the_warning_puts_it_in_hand(held, used):
    table = archer()
    table.pick(held, at_once=True)
    table.do(table.plan(table.drag(used)).remedy.action)
    table.end_turn()
    table.end_turn()
    assert table.warnings(table.drag(used)) == []
    assert table.plan(table.drag(held)).remedy and not table.plan(table.drag(held)).refusals


def test_a_natural_attack_needs_no_hand():
    table = archer(AXE, sword(name="Horn", unarmed="body"), weapons=[BOW, SPIT])
    for name in ("Horn", "Spit"):
        assert table.plan(table.drag(name)).remedy is None
        table.do(table.drag(name))
        assert table.hands() == ["Bow", "Bow"]


def test_a_weapon_is_one_thing_swung_or_thrown_and_throwing_it_empties_the_hand():
    table = archer(sword(name="Hatchet (Swung)"), weapons=[HATCHET])
    assert table.warnings(table.drag("Hatchet (Swung)")) == table.warnings(table.drag("Hatchet (Thrown)")) == []
    table.do(table.drag("Hatchet (Thrown)"))
    assert table.hands() == ["Empty", "Empty"]


def test_the_odds_of_a_weapon_taken_up_count_the_shield_that_it_puts_away():
    table = archer(sword(), AXE, weapons=[], shield=3)
    action = table.drag(AXE["name"])
    assert render(table.plan(action).need) == "Roll ≤ 16"
    assert table.do(action, attack=17)[0].need == 16


def test_a_weapon_that_is_dropped_leaves_the_hand_until_a_ready():
    table = archer(sword(), weapons=[])
    table.do(table.drag(), attack=18, critical_miss=10)
    assert table.hands() == ["Empty", "Empty"]
    table.do(Action(1, "ready", turn_to_face=True))
    assert table.hands() == ["Sword", "Empty"]


def test_the_gm_sets_each_hand_without_taking_a_turn():
    table = archer(sword(), sword(name="Knife"), shield=1)
    for hand, name, hands in [
        (1, "Knife", ["Empty", "Knife"]),
        (0, "Sword", ["Sword", "Knife"]),
        (1, "Shield", ["Sword", "Shield"]),
        (0, "Bow", ["Bow", "Bow"]),
        (0, "Empty", ["Empty", "Empty"]),
    ]:
        table.do(next(each.action for each in table.status().hands[hand].choices if render(each.label) == name))
        assert table.hands() == hands
    assert not sheet_of(table.scene.token(1)).state.acted


def test_a_file_cannot_hand_a_figure_a_shield_that_it_lacks():
    assert fight([fighter(), foe()], step("hold", shield=True))[0]["refused"] == "A has no shield."


@pytest.mark.parametrize(("roll", "hand", "acted"), [(10, "Dagger", False), (15, "Dagger", True), (18, "Empty", True)])
def test_fast_draw_is_offered_in_place_of_the_ready(roll, hand, acted):
    table = archer(sword(name="Dagger"), AXE, skills={"Fast-Draw (Knife)": 14})
    assert render(table.plan(table.drag(AXE["name"])).remedy.label) == "Ready it"
    remedy = table.plan(table.drag("Dagger")).remedy
    assert render(remedy.label) == "Fast-Draw 14"
    table.do(remedy.action, fast_draw=roll)
    assert (table.hands()[0], sheet_of(table.scene.token(1)).state.acted) == (hand, acted)


def test_a_figure_whose_weapon_leaves_its_sheet_takes_up_the_next():
    table = archer()
    table.put(without_weapon(table.scene, table.scene.token(1), table.id_of("Bow")).token(1))
    assert table.hands() == ["Great Axe", "Great Axe"]
