"""The rules of melee, through the steps of a file."""

import pytest

from tacmap.rules.gurps.model.melee_modes import hands_held
from tacmap.rules.gurps.model.melee_weapon import parse_defence, parse_reach
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.schema import InputError
from tests.playing import injuries, log_of, needs, played, rolls
from tests.rules.gurps.duel import SWORD, blow, fighter, foe, sword
from tests.rules.gurps.range_day import fight, scene_after, step

PARRIED = {"defense": "parry", "parry": 7}
DODGED = {"defense": "dodge", "dodge": 7}
HALBERD = sword(name="Halberd", damage="sw+5 cut", st="13‡", parry="0U", weight=12)


def dice(result, purpose="damage"):
    return [roll["dice"] for roll in rolls(result, purpose)]


def weapon_of(scene, name, number=0):
    return sheet_of(scene.named(name)).melee[number]


@pytest.mark.parametrize(
    ("typed", "yards", "gripped"),
    [
        ("C", (0,), False),
        ("C, 1", (0, 1), False),
        ("1-3*", (1, 2, 3), True),
        ("C-2", (0, 1, 2), False),
        ("Special", (), False),
    ],
)
def test_reach_is_read_as_printed(typed, yards, gripped):
    assert parse_reach(typed) == (yards, gripped)


@pytest.mark.parametrize("parse", [parse_reach, parse_defence])
def test_an_unreadable_statistic_is_named(parse):
    with pytest.raises(InputError, match="long"):
        parse("long")


@pytest.mark.parametrize(
    ("sheet", "weapon", "expected"),
    [
        ({}, "Sword", "1d+3"),
        ({"st": 20, "melee": [sword(damage="sw-2 cut", st="6")]}, "Sword", "3d-2"),
        ({"st": 13, "skills": {"Karate": 11}}, "Punch", "1d+1"),
        ({"st": 13, "skills": {"Karate": 11}}, "Kick", "1d+2"),
        ({"traits": ["weapon_master"]}, "Sword", "1d+5"),
    ],
)
def test_damage_comes_from_st_and_training(sheet, weapon, expected):
    attacker = fighter()
    attacker["sheet"] |= sheet
    result, _ = fight([attacker, foe(at=(0, 0 if weapon == "Punch" else -1))], blow({"attack": 8}, weapon=weapon))
    assert dice(result) == [expected]


@pytest.mark.parametrize(("st", "ready"), [(19, False), (20, True)])
def test_a_halberd_needs_readying_below_half_again_its_st(st, ready):
    assert weapon_of(scene_after([fighter(HALBERD, st=st), foe()], blow()), "A").ready == ready


@pytest.mark.parametrize("location", ["neck", "torso"])
def test_move_and_attack_is_capped_last(location):
    result, _ = fight([fighter(sword(skill=18)), foe()], blow(maneuver="move_and_attack", location=location))
    assert needs(result, "attack") == [9]


def test_skill_16_allows_three_levels_of_deception():
    tokens = [fighter(sword(skill=16)), foe()]
    result, _ = fight(tokens, blow(DODGED, deceptive=3))
    assert (needs(result, "attack"), needs(result, "dodge")) == ([10], [6])
    assert "10 or more" in fight(tokens, blow(deceptive=4))[0]["refused"]


@pytest.mark.parametrize(("roll", "parry"), [(16, 7), (13, 8), (10, 10)])
def test_a_feint_comes_off_the_next_defence(roll, parry):
    feint = blow({"contest": [12, roll]}, action="feint")
    assert needs(fight([fighter(sword(skill=15)), foe(SWORD)], feint, blow(PARRIED))[0], "parry") == [parry]


def test_a_feint_and_an_evaluate_last_one_turn():
    tokens, idle = [fighter(), foe(SWORD)], step("pass")
    assert needs(fight(tokens, blow({"contest": [8, 16]}, action="feint"), idle, blow(PARRIED))[0], "parry") == [10]
    assert needs(fight(tokens, blow(action="evaluate"), idle, blow())[0], "attack") == [14]
    assert needs(fight(tokens, *[blow(action="evaluate")] * 4, blow())[0], "attack") == [17]


@pytest.mark.parametrize(("parry", "expected"), [("0", [10, 6, 2]), ("0F", [10, 8, 6])])
def test_each_further_parry_is_harder(parry, expected):
    tokens = [fighter(extra_attacks=2), foe(sword(parry=parry), shield=1, token={"facing": 1})]
    tokens[1]["sheet"]["traits"] = ["peripheral_vision"]
    result, _ = fight(tokens, blow({"defense": "parry", "parry": 5, "damage": 4}))
    assert needs(result, "parry") == expected


@pytest.mark.parametrize(
    ("weapon", "roll", "broken", "hurt"),
    [(sword(weight=3), 2, True, []), (sword(weight=3), 3, False, []), (HALBERD, 6, True, [15])],
)
def test_a_knife_may_break_under_a_heavy_weapon(weapon, roll, broken, hurt):
    tokens = [fighter(weapon, st=13), foe(sword(weight=1))]
    encounter, (outcome,) = played(tokens=tokens, steps=[blow({**PARRIED, "breakage": roll, "damage": 10})])
    assert (weapon_of(encounter.scene, "B").broken, [hit.injury for hit in outcome.resolution.hits]) == (broken, hurt)


def test_an_unbalanced_weapon_cannot_parry_once_it_has_attacked():
    tokens = [fighter(sword(parry="0U"), shield=1), foe(SWORD)]
    result, _ = fight(tokens, blow({"attack": 16}), blow({**PARRIED, "dodge": 7}, "B"))
    assert (needs(result, "parry"), needs(result, "dodge")) == ([], [10])


@pytest.mark.parametrize(("damage", "need"), [("sw cr", 5), ("thr cr", 8)])
def test_bare_hands_parry_a_swing_at_minus_3(damage, need):
    assert needs(fight([fighter(sword(damage=damage)), foe()], blow(PARRIED))[0], "parry") == [need]


def test_a_flail_is_hard_to_parry_and_to_block():
    tokens = [fighter(sword(flail=True)), foe(SWORD, shield=2, block=10)]
    assert needs(fight(tokens, blow(PARRIED))[0], "parry") == [8]
    assert needs(fight(tokens, blow({"defense": "block"}))[0], "block") == [10]


def test_a_retreat_covers_both_blows_and_moves_once():
    result, tokens = fight([fighter(), foe()], blow({**DODGED, "retreat": "yes"}, maneuver="double"))
    assert (needs(result, "dodge"), tokens["B"]["hex"]) == ([12, 12], [0, -2])


def test_there_is_no_retreat_through_a_wall():
    wall = {"line": [[-9, -1.3], [9, -1.3]]}
    result, tokens = fight([fighter(), foe()], blow({**DODGED, "retreat": "yes"}), cover=[wall])
    assert (needs(result, "dodge"), tokens["B"]["hex"]) == ([9], [0, -1])


def test_all_out_defense_raises_one_defence_or_allows_two():
    tokens = [fighter(), foe(SWORD)]
    guarded = step("defend", "B", guard="parry")
    assert needs(fight(tokens, guarded, blow(PARRIED))[0], "parry") == [12]
    assert needs(fight(tokens, guarded, blow(DODGED))[0], "dodge") == [9]
    both = {"defense": ["parry", "dodge"], "parry": 12, "dodge": 8}
    result, _ = fight(tokens, step("defend", "B", guard="double"), blow(both))
    assert (needs(result, "parry"), needs(result, "dodge"), result["hits"]) == ([10], [9], [])


@pytest.mark.parametrize(
    ("yards", "reach", "location", "need", "dodge"),
    [
        (1, "1", "face", 10, 8),
        (1, "1", "left_leg", 10, 8),
        (-1, "1", "left_leg", 14, 10),
        (2, "1", "face", 9, 6),
        (-2, "1,2", "torso", 14, 10),
    ],
)
def test_height_changes_the_blow_and_the_defence(yards, reach, location, need, dodge):
    ground = [{"hex": [0, 0] if yards > 0 else [0, -1], "height": abs(yards)}]
    result, _ = fight(
        [fighter(sword(reach=reach)), foe()], blow({**DODGED, "attack": 8}, location=location), ground=ground
    )
    assert (needs(result, "attack"), needs(result, "dodge")) == ([need], [dodge])


def test_a_random_location_behind_a_table_is_rolled_again():
    table = {"line": [[-2, -0.5], [2, -0.5]], "height": 1, "protection": 9}
    result, _ = fight([fighter(), foe()], blow({"location": [6, 9]}, location="random"), cover=[table])
    assert [hit["location"] for hit in result["hits"]] == ["torso"]


def test_close_combat_allows_only_reach_c():
    tokens = [fighter(sword(reach="C,1")), foe(SWORD, at=(0, 0), shield=2, block=12)]
    assert needs(fight(tokens, blow({"defense": "block", "dodge": 7}))[0], "block") == []
    assert "close combat" in fight(tokens, blow(actor="B"))[0]["refused"]


def test_a_weapon_that_parries_a_kick_may_wound_the_leg():
    answers = {**PARRIED, "attack": 7, "counter": 9, "counter_damage": 9}
    result, _ = fight([fighter(hp=40), foe(SWORD, st=16)], blow(answers, weapon="Kick"))
    assert result["hits"] == [{"on": "A", "location": "right_leg", "injury": 13}]


def test_a_missed_kick_may_end_in_a_fall():
    assert fight([fighter(), foe()], blow({"attack": 12, "balance": 14}, weapon="Kick"))[1]["A"]["posture"] == "prone"


@pytest.mark.parametrize(
    ("yards", "own", "other"), [(5, "1d-2", "1d-3"), (6, "1d-1", "1d-2"), (14, "1d", "1d-1"), (15, "2d", "1d-1")]
)
def test_a_slam_goes_by_hp_and_velocity(yards, own, other):
    result, _ = fight([fighter(hp=10, move=20), foe(at=(0, -yards), hp=5)], blow(action="slam"))
    assert dice(result) == [own, other]


@pytest.mark.parametrize(
    ("dealt", "postures", "rolled"),
    [
        (16, ("standing", "prone"), 0),
        (9, ("standing", "standing"), 1),
        (6, ("standing", "standing"), 0),
        (4, ("prone", "standing"), 0),
    ],
)
def test_the_harder_hit_of_a_slam_decides_who_falls(dealt, postures, rolled):
    result, tokens = fight([fighter(hp=60), foe(at=(0, -5), hp=60)], blow({"damage": [dealt, 8]}, action="slam"))
    assert ((tokens["A"]["posture"], tokens["B"]["posture"]), len(needs(result, "balance"))) == (postures, rolled)


def test_a_dodged_slam_runs_on():
    assert fight([fighter(), foe(at=(0, -3))], blow(DODGED, action="slam"))[1]["A"]["hex"] == [0, -5]


def test_a_shove_only_knocks_back():
    result, tokens = fight([fighter(), foe(st=10)], blow({"damage": 4}, action="shove"))
    assert (injuries(result, "B"), tokens["B"]["hex"]) == ([], [0, -2])


def test_a_grapple_leads_to_a_takedown_and_a_pin():
    tokens, won = [fighter(), foe(st=10)], {"contest": [8, 14]}
    steps = [blow(action="grapple"), step("takedown", answers=won), step("pin", answers=won)]
    assert fight(tokens, *steps)[1]["B"]["conditions"] == ["grappled", "held_down"]
    result, _ = fight(tokens, *steps, step("break_free", "B", {"contest": [10, 10]}))
    assert needs(result, "contest") == [10, 22]
    assert "another try" in fight(tokens, *steps, *[step("break_free", "B", {"contest": [10, 10]})] * 2)[0]["refused"]


def test_a_held_figure_stays_until_it_is_free():
    tokens, held, away = [fighter(), foe(st=10)], blow(action="grapple"), step("move", "B", to=[0, -3])
    assert "Grappled" in fight(tokens, held, away)[0]["refused"]
    for freeing in (step("break_free", "B", {"contest": [3, 17]}), step("let_go")):
        freed = fight(tokens, held, freeing, away)[1]["B"]
        assert (freed["hex"], freed["conditions"]) == ([0, -3], [])


def test_a_choke_does_its_margin_to_the_neck():
    steps = blow({"attack": 7}, action="grapple", location="neck"), step("choke", answers={"contest": [8, 10]})
    assert injuries(fight([fighter(), foe(st=10)], *steps)[0], "B") == [6]


def test_evading_passes_through_a_foe():
    tokens = [fighter(dx=15), foe()]
    assert fight(tokens, blow({"contest": [8, 10]}, action="evade"))[1]["A"]["hex"] == [0, -2]
    assert fight(tokens, blow({"contest": [10, 10]}, action="evade"))[1]["A"]["hex"] == [0, 0]


def test_a_pick_sticks_and_hurts_again_as_it_comes_free():
    tokens, hit = [fighter(sword(damage="sw+1 imp")), foe()], blow({"damage": 5})
    assert "stuck" in fight(tokens, hit, hit)[0]["refused"]
    assert injuries(fight(tokens, hit, step("ready", answers={"pull": 9}))[0], "B") == [5]


def test_a_weapon_can_be_knocked_away_or_broken():
    tokens = [fighter(st=30), foe(sword(weight=1, dr=2))]
    disarm = blow({"attack": 7, "contest": [8, 12]}, location="weapon", disarm=True)
    assert needs(fight(tokens, disarm)[0], "attack") == [8]
    assert not weapon_of(scene_after(tokens, disarm), "B").ready
    assert weapon_of(scene_after(tokens, blow({"damage": 12}, location="weapon")), "B").broken


@pytest.mark.parametrize("weapon", ["Sword", "Kick"])
@pytest.mark.parametrize("row", range(3, 19))
def test_every_critical_miss_changes_the_attacker_or_asks_a_roll(weapon, row):
    tokens, answers = [fighter(), foe()], {"attack": 18, "critical_miss": row, "balance": 18}
    missed = scene_after(tokens, blow({"attack": 16}, weapon=weapon)).named("A")
    encounter, (outcome,) = played(tokens=tokens, steps=[blow(answers, weapon=weapon)])
    assert encounter.scene.named("A") != missed or outcome.resolution.hits


def test_a_waiting_spear_stops_a_charge():
    spear = sword(damage="thr+2 imp", reach="1,2")
    charge = step("move", "B", {"damage": 6}, to=[0, -1])
    result, _ = fight([fighter(spear), foe(at=(0, -6))], step("melee_wait"), charge)
    assert (dice(result), injuries(result, "B")) == (["1d+3"], [12])


def test_a_gripped_weapon_changes_reach_with_a_ready():
    tokens, closer = [fighter(sword(reach="1,2*")), foe(at=(0, -2))], step("move", "B", to=[0, -1])
    assert "Ready" in fight(tokens, blow(), closer, blow())[0]["refused"]
    assert needs(fight(tokens, blow(), closer, step("ready_melee", grip=1), blow())[0], "attack") == [14]


def test_each_hand_holds_its_own_weapon():
    tokens, draw = [fighter(SWORD, sword(name="Knife")), foe()], step("ready_melee", weapon="Knife", hand="left")
    assert hands_held(scene_after(tokens, draw).named("A")) == (0, 1)
    result, _ = fight(tokens, draw, blow({**DODGED, "attack": 5}, dual=True))
    assert (needs(result, "attack"), needs(result, "dodge")) == ([10, 6], [8, 8])


def test_the_players_read_only_the_kind_of_a_foes_weapon_and_no_feint():
    steps = [blow({"contest": [5, 16]}, "B", "feint"), blow(PARRIED, "B", deceptive=1)]
    public = log_of(played(tokens=[fighter(), foe(sword(name="Doombringer"))], steps=steps)[0], public=True)
    assert public.count("B strikes at A with a weapon.") == 2
    assert not any(word in public for word in ("Doombringer", "eint", "Deceptive"))


def test_a_foes_feint_reads_like_a_blow_that_missed():
    feint, miss = blow({"contest": [5, 16]}, "B", "feint"), blow({"attack": 16}, "B")
    logs = [log_of(played(tokens=[fighter(), foe(sword())], steps=[each])[0], public=True) for each in (feint, miss)]
    assert logs[0] == logs[1]


def test_a_strike_at_a_door_damages_it():
    door = {"name": "Door", "line": [[-0.5, -0.5], [0.5, -0.5]], "material": "wooden_door"}
    scene = scene_after([fighter()], step("strike", answers={"damage": 9}, target="Door"), cover=[door])
    assert scene.cover[0].injury > 0


def test_a_spear_named_without_its_usage_is_thrust_and_not_thrown():
    thrown = {"name": "Spear (Thrown)", "kind": "thrown", "damage": "thr+3 imp", "range": "10"}
    tokens = [fighter(sword(name="Spear (Thrust)", skill=13), weapons=[thrown]), foe()]
    assert needs(fight(tokens, blow(weapon="Spear"))[0], "attack") == [13]


def test_stairs_are_walked_and_a_floor_stops_a_blow():
    roof = {"name": "Roof", "height": 3, "floor": [[[-3, -3], [3, -3], [3, 3], [-3, 3]]]}
    house = {"levels": [roof], "stairs": [{"hex": [0, 1], "from": "ground", "to": "Roof"}]}
    tokens = [fighter(sword(reach="1-3"), move=9), foe(token={"level": "Roof"})]
    assert "solid" in fight(tokens, blow(), **house)[0]["refused"]
    upstairs = step("move", to=[0, 0], level="Roof", facing=0, force=True)
    assert needs(fight(tokens, upstairs, blow(), **house)[0], "attack") == [14]


def test_a_flier_moves_at_twice_its_speed_in_the_air():
    tokens, far = [fighter(traits=["flight"])], step("move", to=[0, -12])
    assert "movement" in fight(tokens, far)[0]["refused"]
    assert fight(tokens, step("fly"), far)[1]["A"]["hex"] == [0, -12]


def test_a_close_combat_is_left_backwards_or_by_evading():
    tokens, entered = [fighter(), foe()], blow({"attack": 16}, action="grapple")
    assert "evade" in fight(tokens, entered, step("move", to=[0, -2]))[0]["refused"]
    assert fight(tokens, entered, step("move", to=[0, 0]))[1]["A"]["hex"] == [0, 0]
    assert fight(tokens, entered, blow({"contest": [3, 16]}, action="evade"))[1]["A"]["hex"] == [0, -2]
