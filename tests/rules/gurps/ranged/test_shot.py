import pytest

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Gesture
from tacmap.rules.gurps import tables
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.system import SYSTEM
from tacmap.schema import InputError, with_value
from tests.playing import encounter_of, injuries, log_of, needs, played, rolls
from tests.rules.gurps.range_day import GUN, fight, figure, planned, scene_after, shooter, shot, step, wall


def test_tables():
    assert [tables.range_modifier(yards) for yards in (0, 2, 3, 4, 15, 16, 100, 1001)] == [
        0,
        0,
        -1,
        -2,
        -5,
        -6,
        -10,
        -17,
    ]
    assert [tables.rapid_fire_bonus(n) for n in (4, 5, 12, 16, 24, 49, 50, 100, 999)] == [0, 1, 2, 3, 4, 5, 6, 7, 10]
    assert [tables.size_modifier(yards) for yards in (0.3, 1, 2, 5)] == [-5, -2, 0, 2]
    assert [tables.occupant_hit_number(*each) for each in ((1, 1), (2, 3), (5, 3), (50, 2), (500, 11))] == [
        10,
        9,
        10,
        17,
        8,
    ]
    assert [tables.watch_modifier(n, False) for n in (1, 2, 4, 6, 10, 11)] == [0, -1, -2, -3, -4, -5]
    assert [tables.effective_range(40, rise) for rise in (-10, 10, -100)] == [35, 50, 20]


@pytest.mark.parametrize(
    ("damage", "location", "sheet", "injury"),
    [
        ("2d+2 pi", "vitals", {}, 30),
        ("2d+2 pi", "torso", {"dr": {"torso": 3}}, 7),
        ("2d+2 pi", "eye", {"dr": 5}, 40),
        ("2d+2 pi", "skull", {"dr": {"head": 3}}, 20),
        ("2d+2 pi", "skull", {"traits": ["no_brain"]}, 8),
        ("2d+2 pi++", "Left Arm", {"dr": {"Arms": 4}}, 6),
        ("2d+2 cut", "neck", {}, 20),
        ("2d+2 pi", "torso", {"body": "unliving"}, 3),
        ("2d+2 pi", "skull", {"body": "homogenous"}, 1),
        ("2d+2 cut", "torso", {"body": "diffuse"}, 2),
        ("2d+2(0.5) pi", "torso", {}, 9),
        ("2d+2 pi+", "torso", {"dr": 2, "dr_against": {"pi": {"torso": 4}}}, 6),
        ("2d+2 cr", "torso", {"dr": 12, "flexible": ["torso"]}, 2),
        ("2d+2 pi+", "wing", {"locations": [{"key": "wing", "label": "Wing", "like": "arm"}], "dr": {"wing": 1}}, 9),
    ],
)
def test_wounding(damage, location, sheet, injury):
    last, _ = fight([shooter(damage=damage, skill=25), figure(**sheet)], shot({"damage": 10}, location=location))
    assert injuries(last, "B") == [injury]


def test_linked_damage_always_comes_and_follow_up_only_after_penetrating():
    gun = shooter(linked="2d burn", follow_up="1d tox")
    answers = {"linked_damage": 7, "follow_up_damage": 3}
    assert injuries(fight([gun, figure(dr=5)], shot({"damage": 9, **answers}))[0], "B") == [4, 2, 3]
    assert injuries(fight([gun, figure(dr=5)], shot({"damage": 5, **answers}))[0], "B") == [2]


def test_unreadable_damage_is_asked_for_and_energy_scales_dice():
    assert injuries(fight([shooter(damage="see notes", ask_damage=True), figure()], shot({"damage": 40}))[0], "B") == [
        40
    ]
    last, _ = fight([shooter(damage="1d imp/point"), figure()], shot(points=3))
    assert rolls(last, "damage")[0]["dice"] == "3d"


@pytest.mark.parametrize(
    ("attacker", "more", "fields", "need"),
    [
        (shooter({"st": 9}, st="12", st_in_skill=True), {}, {}, 10),
        (shooter({"st": 9}, {"posture": "prone"}, st="12B", st_in_skill=True), {}, {}, 13),
        (shooter({"night_vision": 2}), {"darkness": 5}, {}, 7),
        (shooter({"traits": ["dark_vision"]}), {"darkness": 10}, {}, 10),
        (shooter({"traits": ["gunslinger"]}), {}, {}, 12),
        (shooter(), {}, {"off_hand": True}, 6),
        (shooter(), {}, {"speed": 20}, 7),
        (shooter(), {}, {"maneuver": "pop_up"}, 8),
        (shooter(), {}, {"off": ["range"], "modifiers": [{"value": -1}]}, 13),
        (shooter(), {}, {"range": 50}, 6),
    ],
)
def test_modifiers(attacker, more, fields, need):
    assert needs(fight([attacker, figure()], shot(**fields), **more)[0], "attack") == [need]


def test_a_miss_by_one_on_the_skull_hits_the_torso():
    last, _ = fight([shooter(skill=20), figure()], shot({"attack": 10, "damage": 6}, location="skull"))
    assert last["hits"] == [{"on": "B", "location": "torso", "injury": 6}]


def test_a_critical_hit_is_not_defended_and_rolls_on_its_table():
    last, _ = fight([shooter(), figure()], shot({"attack": 4, "defense": "dodge", "critical": 18, "damage": 6}))
    assert (rolls(last, "dodge"), injuries(last, "B")) == ([], [18])


def test_a_critical_miss_drops_the_weapon():
    fumble = shot({"attack": 18, "critical_miss": 10})
    assert "not ready" in fight([shooter(), figure()], fumble, shot(), switches={"malfunctions": False})[0]["refused"]


@pytest.mark.parametrize(
    ("weapon", "sheet", "choice", "purpose", "need"),
    [
        ({}, {"shield": 2, "block": 10}, "block", "dodge", 9),
        ({"kind": "bow"}, {"shield": 2, "block": 10}, "block", "block", 12),
        ({"kind": "bow"}, {}, "parry", "dodge", 9),
        ({"kind": "thrown", "small": True}, {"parry": 11}, "parry", "parry", 9),
        ({}, {"injury": 150}, None, "dodge", 5),
    ],
)
def test_defences(weapon, sheet, choice, purpose, need):
    last, _ = fight([shooter(**weapon), figure(**sheet)], shot({"defense": choice}))
    assert needs(last, purpose) == [need]


def test_all_out_attack_gives_up_the_defence():
    tokens = [shooter(), figure(weapons=[GUN])]
    last, _ = fight(tokens, shot(maneuver="determined"), step("shoot", "B", {"defense": "dodge"}, target="A"))
    assert not rolls(last, "dodge")


def test_shock_lasts_one_turn():
    tokens = [shooter(), figure(hp=15, weapons=[GUN], dr=1)]
    hit, back = shot({"damage": 4}), step("shoot", "B", {"attack": 16}, target="A")
    assert needs(fight(tokens, hit, back)[0], "attack") == [7]
    assert needs(fight(tokens, hit, back, back)[0], "attack") == [10]


def test_a_major_wound_stuns_until_a_roll_at_the_end_of_a_turn():
    tokens, hit = [shooter(), figure(hp=10)], shot({"damage": 6, "knockdown": 12})
    assert fight(tokens, hit)[1]["B"] | {"ammo": 0} == {
        "hex": [0, -10],
        "facing": 3,
        "posture": "prone",
        "conditions": ["stunned"],
        "ammo": 0,
        "hp": 4,
        "level": "ground",
        "seen": True,
    }
    assert fight(tokens, hit, step("move", "B", to=[0, -11]))[0]["refused"]
    last, after = fight(tokens, hit, shot({"recover": 9, "defense": "dodge", "attack": 8, "dodge": 3}))
    assert (needs(last, "dodge"), after["B"]["conditions"]) == ([2], [])


def test_thresholds():
    def after(injury, **answers):
        return fight([shooter(), figure(hp=10, injury=injury)], shot({"damage": 4, **answers}))[1]["B"]["conditions"]

    assert [after(16, death=10), after(16, death=12), after(16, death=13), after(56)] == [
        [],
        ["dying"],
        ["dead"],
        ["dead"],
    ]


def test_consciousness_is_rolled_only_by_one_who_acts():
    tokens = [shooter({"injury": 21}), figure()]
    assert not fight(tokens, step("pass"))[0]["rolls"]
    last, after = fight(tokens, shot({"consciousness": 10}))
    assert (needs(last, "consciousness"), rolls(last, "attack"), after["A"]["conditions"]) == ([9], [], ["unconscious"])


def test_a_minor_foe_drops_at_zero():
    tokens = [shooter(), figure(hp=4, token={"minor": True})]
    assert fight(tokens, shot({"damage": 4}), switches={"minor_foes_drop": True})[1]["B"]["conditions"] == [
        "unconscious"
    ]


def test_crushing_knocks_back():
    assert fight([shooter(damage="4d cr"), figure(st=10)], shot({"damage": 17}))[1]["B"]["hex"] == [0, -12]


def test_aim_is_lost_by_a_dodge_or_an_idle_turn():
    tokens, aim = [shooter(), figure(weapons=[GUN])], step("aim", target="B")
    dodged = step("shoot", "B", {"defense": "dodge", "dodge": 3}, target="A")
    assert [
        needs(fight(tokens, aim, *between, shot())[0], "attack") for between in ((), (dodged,), (step("pass"),))
    ] == [[12], [10], [10]]


def test_reloading_round_by_round_and_with_one_chambered():
    assert fight([shooter(shots="5(2i)", loaded=1)], *[step("ready")] * 5)[1]["A"]["ammo"] == {"Gun": 3}
    assert fight([shooter(shots="7+1(1)", loaded=2)], step("ready"))[1]["A"]["ammo"] == {"Gun": 8}
    assert fight([shooter(shots="7+1(1)", loaded=0)], step("ready"))[1]["A"]["ammo"] == {"Gun": 7}


def test_a_ready_never_arms_a_grenade_that_is_not_in_hand():
    token = {"name": "A", "sheet": {"weapons": [GUN, {"name": "Bomb", "kind": "grenade", "fuse": 4}]}}
    assert not scene_after([token], step("ready")).effects


@pytest.mark.parametrize(
    ("to", "token", "cover", "allowed"),
    [
        ([0, -5], {}, [], True),
        ([0, -6], {}, [], False),
        ([0, 3], {}, [], True),
        ([0, 4], {}, [], False),
        ([0, -5], {}, [wall(-2.5)], False),
        ([0, -3], {"posture": "crouching"}, [], True),
        ([0, -2], {"posture": "kneeling"}, [], False),
        ([0, -1], {"posture": "prone"}, [], True),
        ([0, -1], {"posture": "sitting"}, [], False),
    ],
)
def test_movement_points(to, token, cover, allowed):
    tokens = [shooter(token=token)]
    scene = encounter_of(tokens=tokens, cover=cover).scene
    assert (fight(tokens, step("move", to=to), cover=cover)[0]["refused"] is None) == allowed
    assert (tuple(to) in SYSTEM.reach(scene, scene.tokens[0])) == allowed


def test_more_than_a_step_makes_it_move_and_attack():
    tokens = [shooter(), figure(at=(0, -12))]
    assert needs(fight(tokens, step("move", to=[0, -2]), shot(same_turn=True))[0], "attack") == [8]
    assert fight(tokens, shot(), step("move", to=[0, -2], same_turn=True))[0]["refused"]


def test_a_prone_target_is_half_exposed_only_once():
    tokens = [shooter(), figure(token={"posture": "prone"})]
    last, _ = fight(tokens, shot())
    assert (needs(last, "attack"), last["exposure"]["torso"], last["exposure"]["left_leg"]) == ([8], "half", "covered")


def test_firing_past_cover_shows_the_head_arms_and_half_the_torso():
    tokens = [shooter(), figure(weapons=[{**GUN, "st": "9†"}], token={"posture": "crouching", "stance": "hiding"})]
    back, cover = step("shoot", "B", {"attack": 16}, target="A"), [wall(height=1.2)]
    assert fight(tokens, shot(location="skull"), cover=cover)[0]["refused"]
    exposure = fight(tokens, back, shot(location="random"), cover=cover)[0]["exposure"]
    assert [exposure[each] for each in ("skull", "left_hand", "torso", "groin")] == [
        "exposed",
        "exposed",
        "half",
        "covered",
    ]


def test_the_three_choices_stand_side_by_side_and_a_drag_picks_a_legal_one():
    tokens, cover = [shooter(), figure()], [wall(height=1.7, protection=2)]
    plan = planned(tokens, cover=cover)
    assert plan.refusals and [each.options.through_cover for each in plan.alternatives] == [False, False, True]
    scene = encounter_of(tokens=tokens, cover=cover).scene
    drafted = SYSTEM.draft(scene, Gesture(1, targets=(2,)))
    assert drafted.options.location == "random" and not plan_of(scene, drafted).refusals


def test_melee_across_a_low_obstacle_is_advice():
    plan = planned([shooter(), figure(at=(0, -2))], cover=[wall(-1.5)])
    assert "gurps.note.melee" in [note.id for note in plan.notes]


def test_dr_is_typed_as_a_number_or_by_location():
    assert with_value(Sheet(), "dr", "4").dr == 4
    assert with_value(Sheet(), "dr", "Torso 8, left arm: 2, 1").dr == {"torso": 8, "left_arm": 2, "all": 1}
    with pytest.raises(InputError, match="torso"):
        with_value(Sheet(), "dr", "tosro 8")


def test_typed_damage_and_healing():
    tokens, cut = [figure(dr=2)], step("harm", "B", damage="8 cut", location="neck")
    assert fight(tokens, cut)[1]["B"]["hp"] == 188
    assert fight(tokens, cut, step("heal", "B", amount=5))[1]["B"]["hp"] == 193


def test_players_read_the_same_whatever_the_armour_and_skill():
    def public(skill, dr):
        return log_of(played(tokens=[shooter(skill=skill), figure(dr=dr)], steps=[shot()])[0], public=True)

    assert public(14, 0) == public(18, 50)


def test_no_location_can_be_picked_in_total_darkness():
    assert "cannot be seen" in fight([shooter(skill=30), figure()], shot(location="skull"), darkness=10)[0]["refused"]
