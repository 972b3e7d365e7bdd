"""Close combat. Ash (WS 60, a sword) faces Bo (WS 50, a knife) in the next hex."""

import pytest

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Gesture
from tacmap.rules.common.weapon_lists import generic_melee_weapons
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.system import SYSTEM
from tacmap.schema import InputError
from tests.playing import injuries, log_of, needs, rolls
from tests.rules.inquisitor.fights import RIFLE, after, ash, bo, drag, fight, scene_of, step, wall

SWORD = {"name": "Sword", "reach": 3, "damage": "2D6", "parry": -10}
KNIFE = {"name": "Knife", "reach": 1, "damage": "D6", "parry": -25}
SPEAR = {"name": "Spear", "reach": 4, "damage": "D10", "parry": -15, "kind": "polearm", "two_handed": True}
SHIELD = {"name": "Shield", "reach": 1, "damage": "D6", "parry": -5, "kind": "shield", "armour": 3}
PISTOL = {"name": "Pistol", "damage": "2D6", "shots": 6}


def a(*melee, token=(), **sheet):
    return ash(token=token, **{"weapons": [], "ws": 60, "t": 200, "melee": melee or [SWORD], **sheet})


def b(at=(0, -1), token=(), **sheet):
    return bo(at, token=token, **{"melee": [KNIFE], **sheet})


def blow(action="strike", actor="Ash", answers=(), **fields):
    target = "Bo" if actor == "Ash" else "Ash"
    dice = {"attack": 20, "parry": 99, "location": 10, "damage": 5, "toughness": 1, **dict(answers)}
    return step(action, dice, actor, **{"target": target, **fields})


def test_a_charge_runs_into_reach_and_hits_on_90():
    result = fight([a(), b((0, -7))], blow("charge", answers={"attack": 90}))
    assert (needs(result, "attack"), needs(result, "parry"), result["Ash"]["hex"]) == ([90], [5], [0, -6])


@pytest.mark.parametrize(("roll", "injury"), [(9, 13), (10, 5)])
def test_a_critical_doubles_damage_and_strength_before_armour(roll, injury):
    result = fight([a(s=65), b((0, -4), armour=3)], blow("charge", answers={"attack": roll, "damage": 8}))
    assert injuries(result, "Bo") == [injury]


def test_a_strike_neither_charges_nor_steps():
    assert needs(fight([a(), b()], blow()), "attack") == [80]
    assert "out of reach" in fight([a(), b((0, -2))], blow())["refused"]


def test_a_dodge_needs_70_and_moves_two_yards_pass_or_fail():
    for roll, hurt in ((70, []), (71, [5])):
        result = fight([a(), b()], blow(answers={"defense": "dodge", "parry": roll}))
        assert (needs(result, "parry"), result["Bo"]["hex"], injuries(result, "Bo")) == ([70], [0, -3], hurt)


def test_a_dodge_with_no_room_stays_put():
    walls = [{"line": [[-0.7, -0.8], [-0.5, -1.6], [0.5, -1.6], [0.7, -0.8]], "height": 3}]
    result = fight([a(), b()], blow(answers={"defense": "dodge", "parry": 70}), cover=walls)
    assert (result["Bo"]["hex"], result["hits"]) == ([0, -1], [])


def test_parries_halve_until_the_defenders_own_turn():
    attacks = [blow(actor="Bo", answers={"damage": 1}, same_turn=n > 0) for n in range(3)]
    steps = fight([a(armour=9), b()], *attacks, step("pass"), attacks[0])["steps"]
    assert [needs(each, "parry") for each in steps] == [[70], [40], [25], [], [70]]
    assert needs(steps[0], "attack") == [30]


@pytest.mark.parametrize(("roll", "attacks"), [(60, [30, 80]), (61, [30])])
def test_a_good_parry_earns_a_counter_attack(roll, attacks):
    assert needs(fight([a(), b()], blow(actor="Bo", answers={"parry": [roll, 99]})), "attack") == attacks


def test_shields_cannot_counter_for_ever():
    result = fight([a(KNIFE, SHIELD), b(melee=[KNIFE, SHIELD])], blow(answers={"parry": 1}))
    assert needs(result, "parry:Ash")[:3] == [60, 54, 48]
    assert len(rolls(result, "attack")) == 13


@pytest.mark.parametrize(
    ("token", "attack", "parry"),
    [
        ({"facing": 2}, 60, 40),
        ({"facing": 1}, 60, 20),
        ({"facing": 0}, 60, 0),
        ({"posture": "prone"}, 80, 20),
        ({"conditions": ["stunned"]}, 60, 15),
        ({"altitude": 1}, 60, 50),
    ],
)
def test_the_defenders_position(token, attack, parry):
    result = fight([a(), b(token=token, melee=[SWORD])], blow())
    assert (needs(result, "attack"), needs(result, "parry"), result["Bo"]["facing"]) == ([attack], [parry], 3)


def test_bare_hands_can_only_dodge_a_weapon_and_a_rifle_is_improvised():
    assert needs(fight([a(), b(melee=[])], blow()), "parry") == [70]
    assert needs(fight([a(), b(melee=[], weapons=[RIFLE])], blow()), "parry") == [10]
    assert rolls(fight([a(), b(melee=[])], blow(actor="Bo", answers={"damage": 3})), "damage")[0]["dice"] == "1d3+1"


def test_a_force_field_does_not_stop_a_blow_but_a_shield_does_its_part():
    assert injuries(fight([a(), b(force_field="99")], blow()), "Bo") == [5]
    assert injuries(fight([a(), b(melee=[SHIELD])], blow(answers={"location": 85})), "Bo") == [2]


def test_the_location_roll_can_be_raised_by_ten_or_from_above_by_twenty():
    for altitude, location in ((0, "abdomen"), (1, "head")):
        result = fight([a(token={"altitude": altitude}), b()], blow(location="head", answers={"location": 78}))
        assert result["hits"][0]["location"] == location


def test_a_spear_strikes_at_arms_length_and_is_improvised_after_a_turn_up_close():
    assert needs(fight([a(SPEAR), b((0, -3))], blow()), "attack") == [90]
    steps = fight([a(SPEAR), b()], *[blow(answers={"damage": 3})] * 2)["steps"]
    assert [needs(each, "attack") for each in steps] == [[90], [60]]


def test_a_power_weapon_cuts_through_what_parries_it():
    state = after([a({**SWORD, "kind": "power"}), b()], blow(answers={"parry": 5, "shear": 75}))
    assert sheet_of(state.scene.token(2)).melee[0].destroyed


def test_a_shock_weapon_stuns_and_a_bash_knocks_back():
    shocked = fight([a({**SWORD, "kind": "shock"}), b(t=60)], blow(answers={"toughness": 61}))
    assert "stunned" in shocked["Bo"]["conditions"]
    bashed = fight([a(SWORD, SHIELD), b()], blow(weapon="Shield", answers={"defense": "none", "knockback": 2}))
    assert bashed["Bo"]["hex"] == [0, -3]


def test_a_great_axe_in_weak_hands():
    axe = {"name": "Axe", "reach": 2, "damage": "3D6+2", "strength": 75, "two_handed": True}
    result = fight([a(axe), b()], blow(answers={"damage": 12}))
    assert (needs(result, "attack"), injuries(result, "Bo")) == ([55], [6])


def test_blows_across_a_low_wall_miss_the_legs_and_a_high_one_stops_them():
    assert injuries(fight([a(), b()], blow(), cover=[wall(-0.5)]), "Bo") == []
    assert injuries(fight([a(), b()], blow(answers={"location": 85}), cover=[wall(-0.5)]), "Bo") == [5]
    assert "out of reach" in fight([a(), b()], blow(), cover=[wall(-0.5, 3)])["refused"]


def test_after_a_dodge_the_attacker_advances_with_no_bonus_or_fires_a_pistol():
    tokens, first = [a(weapons=[PISTOL]), b()], blow(weapon="Sword", answers={"defense": "dodge", "parry": 1})
    assert needs(fight(tokens, first, blow("charge", weapon="Sword", same_turn=True)), "attack") == [80]
    shot = fight(tokens, first, blow(weapon="Pistol", same_turn=True))
    assert (needs(shot, "attack"), needs(shot, "parry"), shot["Ash"]["ammo"]) == ([60], [45], {"Pistol": 5})


@pytest.mark.parametrize(("roll", "at", "blows"), [(40, [0, 6], 0), (41, [0, 0], 0), (81, [0, 0], 1)])
def test_breaking_off(roll, at, blows):
    result = fight([a(i=40), b()], step("move", {"break_off": roll}, to=[0, 6]))
    assert (result["Ash"]["hex"], len(rolls(result, "attack"))) == (at, blows)


def test_stepping_back_needs_no_test_and_keeps_the_guard_up():
    result = fight([a(), b()], step("move", to=[0, 2]))
    assert (result["rolls"], result["Ash"]["facing"]) == ([], 0)


def test_a_shot_into_a_close_combat_may_hit_either_fighter():
    tokens = [a(), b(), bo((6, -3), "Cy", weapons=[RIFLE])]
    shot = step("shoot", {"attack": 20, "share": 2, "damage": 6}, "Cy", target="Ash")
    result = fight(tokens, blow(answers={"attack": 99}), shot)
    assert (injuries(result, "Ash"), injuries(result, "Bo")) == ([], [6])


def test_a_door_can_be_charged_and_struck():
    door = {"name": "Door", "line": [[-1, -3.5], [1, -3.5]], "height": 2, "protection": 2, "hp": 10}
    state = after([a()], blow("charge", target="Door", answers={"damage": 12}), cover=[door])
    assert state.scene.cover[0].destroyed


def test_a_wounded_arm_drops_the_sword_and_it_can_be_picked_up():
    wound = step("damage", {"grip": 100}, location="right_arm", amount=21)
    assert sheet_of(after([a()], wound).scene.token(1)).melee[0].dropped
    assert sheet_of(after([a()], wound, step("pick_up")).scene.token(1)).melee[0].usable


def test_a_drag_is_a_strike_a_charge_or_still_a_shot():
    assert drag(scene_of([a(), b()]), (2,)).kind == "strike"
    scene = scene_of([a(weapons=[RIFLE]), b((0, -5))])
    assert drag(scene, (2,)).kind == "shoot"
    charge = SYSTEM.draft(scene, Gesture(1, 1, (2,)))
    odds = plan_of(scene, charge).odds
    assert (charge.kind, odds.hit, odds.landed) == ("charge", 0.9, pytest.approx(0.9 * 0.3))


def test_a_hidden_attacker_meets_no_defence_in_the_window():
    scene = scene_of([a(token={"hidden": True}), b()])
    assert plan_of(scene, drag(scene, (2,))).odds.landed == 0.8


def test_the_players_read_one_outcome_and_no_foes_weapon():
    log = log_of(after([a(), b()], blow(actor="Bo", answers={"parry": 65})), public=True)
    assert log.endswith("Bo strikes at Ash.\nAsh parries.")


def test_the_generic_weapons_are_chips():
    melee = [{"name": each.name} for each in generic_melee_weapons("inquisitor")]
    scene = scene_of([a(*melee)])
    assert [chip.melee for chip in SYSTEM.status(scene, scene.token(1)).weapons] == [True] * 18


@pytest.mark.parametrize(("against", "need"), [("WS", 60), ("Nerve", 50), ("stealth", 70), (35, 35)])
def test_any_score_can_be_tested(against, need):
    test = step("check", against=against, modifiers=[{"value": -10}], roll_modifiers={"check": 5})
    assert needs(fight([a(skills={"Stealth": 70})], test), "check") == [need - 5]


def test_a_contest_goes_to_the_better_margin():
    state = after([a(), b()], step("check", {"check": [50, 45]}, target="Bo", against="ws", versus="i"))
    assert log_of(state).endswith("Ash wins the contest by 5.")


def test_an_unknown_score_is_bad_input():
    with pytest.raises(InputError):
        fight([a()], step("check", against="Juggling"))
