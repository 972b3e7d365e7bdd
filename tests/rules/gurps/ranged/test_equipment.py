import pytest

from tacmap.rules.gurps.model.effects import Grenade, Missile, Snare
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.rules.gurps.system import SYSTEM
from tacmap.text import render
from tests.playing import encounter_of, injuries, needs, rolls
from tests.rules.gurps.range_day import BOMB, GUN, fight, figure, scene_after, shooter, shot, step, wall

READY = step("ready")
NEAR = (0, -3)
MISSILE = {"damage": "6d pi", "acc": "4", "range": "200/600", "shots": "1(20)", "skill": 12}


def jam(row, **fields):
    return shot({"attack": 17, "malfunction": row}, **fields)


def fault_after(tokens, *steps):
    return scene_after(tokens, *steps).tokens[0].sheets["gurps"].weapons[0].fault


def snare(kind, **fields):
    return shooter(**{"kind": kind, "damage": "", "range": "10", "shots": "", "skill": 18, **fields})


def test_malf_by_tl_and_quality():
    weapons = [
        {"tl": 3},
        {"tl": 4},
        {"tl": 5},
        {"tl": 9},
        {"quality": "fine"},
        {"quality": "cheap"},
        {"malf": 15},
        {"kind": "bow"},
    ]
    assert [Wielded(Weapon(**each), 0, 10).malf for each in weapons] == [12, 14, 16, 17, 18, 16, 15, None]


def test_the_malfunction_table():
    faults = [fault_after([shooter(), figure()], jam(row)) for row in (4, 5, 8, 9, 11, 12, 14, 15)]
    assert faults == ["mechanical", "misfire", "misfire", "stoppage", "stoppage", "misfire", "misfire", "mechanical"]
    assert fault_after([shooter(kind="beam"), figure()], jam(10)) == "mechanical"


@pytest.mark.parametrize(
    ("weapon", "explodes"),
    [({}, True), ({"rof": "1", "shots": "1(20)"}, False), ({"rof": "1", "shots": "1(9)", "breechloader": True}, True)],
)
def test_which_tl4_guns_explode(weapon, explodes):
    assert (fault_after([shooter({"hp": 99}, tl=4, **weapon), figure()], jam(16)) == "broken") == explodes


def test_an_exploding_weapon_uses_its_warhead():
    last, _ = fight([shooter({"hp": 99}, **BOMB, tl=4)], jam(16, at=[0, -20]))
    assert rolls(last, "damage:A")[0]["dice"] == "5d"


def test_grenade_and_single_use_malfunctions():
    late = scene_after([shooter(**BOMB, fuse=4)], shot({"attack": 17, "malfunction": 3, "delay": 5}, at=[0, -20]))
    assert [each.seconds for each in late.effects_of(Grenade)] == [8]
    assert not any(scene_after([shooter(**BOMB, fuse=4)], jam(row, at=[0, -20])).effects for row in (7, 10))
    last, after = fight([shooter(shots="1(-)", skill=30, malf=10), figure()], shot({"attack": 10, "malfunction": 10}))
    assert (last["hits"], after["A"]["ammo"]) == ([], {"Gun": 0})


def test_a_stoppage_is_cleared_in_three_readies_at_skill_less_4():
    tokens = [shooter(fault="stoppage")]
    assert needs(fight(tokens, READY, READY, READY)[0], "repair") == [10]
    results = [fault_after(tokens, READY, READY, step("ready", answers={"repair": roll})) for roll in (10, 11, 18)]
    assert results == [None, "stoppage", "mechanical"]


def test_a_misfire_is_identified_then_cleared_at_armoury_plus_2():
    tokens, found = [shooter({"armoury": 13}, fault="misfire")], step("ready", answers={"diagnose": 9})
    assert needs(fight(tokens, found)[0], "diagnose") == needs(fight(tokens, found, *[READY] * 3)[0], "repair") == [15]


def test_a_mechanical_problem_takes_an_hour_and_can_ruin_the_weapon():
    tokens, found = [shooter({"armoury": 12}, fault="mechanical")], step("ready", answers={"diagnose": 9})
    assert "hour" in fight(tokens, found, READY)[0]["refused"]
    assert [
        fault_after(tokens, found, step("ready", answers={"repair": roll}, task="repair")) for roll in (12, 18)
    ] == [None, "broken"]


@pytest.mark.parametrize(
    ("rated", "traits", "readies"), [(10, [], 4), (10, ["fast_draw_arrow"], 3), (11, [], 8), (14, [], 22)]
)
def test_cocking_a_crossbow(rated, traits, readies):
    tokens = [shooter({"traits": traits}, kind="crossbow", shots="1(4)", rated_st=rated, loaded=0)]
    assert [fight(tokens, *[READY] * n)[1]["A"]["ammo"]["Gun"] for n in (readies - 1, readies)] == [0, 1]


@pytest.mark.parametrize("weapon", [{"rated_st": 15}, {"rated_st": 13, "goats_foot": False}])
def test_a_crossbow_too_strong_to_cock_can_still_be_fired(weapon):
    assert (
        "too strong" in fight([shooter(kind="crossbow", shots="1(4)", **weapon), figure()], shot(), READY)[0]["refused"]
    )


def test_a_flaming_arrow_takes_ten_seconds_and_lasts_three():
    tokens, made = [shooter(kind="bow"), figure()], [step("ready", task="light")] * 10
    assert [needs(fight(tokens, *made, *[step("pass")] * n, shot())[0], "attack") for n in (2, 3)] == [[8], [10]]


def test_mounts():
    tokens, off = [shooter(mount="tripod", st="13"), figure()], [step("ready", task="deploy")] * 3
    assert [needs(fight(tokens, *steps, shot())[0], "attack") for steps in ([], off[:2], off)] == [[10], [10], [7]]
    assert fight(tokens, shot(), step("move", to=[0, -1], same_turn=True))[0]["refused"]
    assert fight(tokens, step("move", to=[0, -1]), shot(same_turn=True))[0]["refused"]
    folded = [shooter(token={"posture": "prone"}, mount="bipod", st="13"), figure()]
    assert [needs(fight(folded, *steps, shot())[0], "attack") for steps in ([], off[:1])] == [[10], [7]]


def test_an_infrared_dot_warns_only_those_who_see_it_and_can_be_off():
    seeing = shooter({"traits": ["infravision"]}, laser="infrared")

    def both(fields=None, **sheet):
        last, _ = fight([seeing, figure(**sheet)], shot({"defense": "dodge"}, **fields or {}))
        return needs(last, "attack") + needs(last, "dodge")

    assert [both(), both(traits=["infravision"]), both({"laser": False})] == [[11, 9], [11, 10], [10, 9]]


def test_only_one_scope_counts_and_it_may_see_in_the_dark():
    tokens = [shooter({"telescopic": 2}, acc="5+3", night_scope=4), figure()]
    assert needs(fight(tokens, *[step("aim", target="B")] * 3, shot(), darkness=5)[0], "attack") == [19]


def test_who_hears_a_silenced_shot():
    tokens = [shooter(token={"hidden": True}, silencer=4, loudness=-1), figure(), figure("C", (0, 8))]
    last, _ = fight(tokens, shot({"hearing": 12}))
    assert (needs(last, "hearing:B"), needs(last, "locate:B"), needs(last, "hearing:C")) == ([], [10], [10])
    scene = encounter_of(tokens=tokens).scene
    assert "Hears 100%, places it 50%" in [render(each.label) for each in SYSTEM.overlays(scene, scene.tokens[0])]
    assert needs(fight([shooter(), figure()], step("listen"), cover=[wall(height=3)])[0], "hearing") == [15]


def test_bolas_take_three_successes_to_shed_and_are_worse_for_hooves():
    tokens, caught = [snare("bolas"), figure(at=NEAR, traits=["hooves"])], shot(location="left_leg")
    tries = [step("ready", "B", {"escape": roll}) for roll in (4, 9, 4, 4)]
    assert fight(tokens, caught, step("move", "B", to=[0, -4]))[0]["refused"]
    assert needs(fight(tokens, caught, tries[0])[0], "escape") == [4]
    assert [fight(tokens, caught, *tries[:n])[1]["B"]["conditions"] for n in (3, 4)] == [["entangled"], []]


def test_bolas_trip_a_runner_choke_a_neck_and_disarm():
    tokens = [snare("bolas"), figure(at=(0, -6), st=10, weapons=[GUN])]
    last, after = fight(tokens, step("move", "B", to=[0, -3]), shot({"balance": 11}, location="left_foot"))
    assert (rolls(last, "fall_damage")[0]["dice"], after["B"]["posture"]) == ("1d-2", "prone")
    assert scene_after(tokens, shot(location="neck"), step("pass"), step("pass")).tokens[1].sheets["gurps"].fatigue == 2
    assert (
        "not ready"
        in fight(tokens, shot({"contest": 9}, location="weapon"), step("shoot", "B", target="A"))[0]["refused"]
    )


@pytest.mark.parametrize(
    ("kind", "blade", "parry", "parts"),
    [
        ("bolas", False, 3, ["arm"]),
        ("bolas", True, 3, []),
        ("lariat", False, 16, ["arm"]),
        ("lariat", False, 3, []),
        ("net", True, 3, []),
    ],
)
def test_parrying_a_rope(kind, blade, parry, parts):
    scene = scene_after([snare(kind), figure(at=NEAR, blade=blade)], shot({"defense": "parry", "parry": parry}))
    assert [each.part for each in scene.effects_of(Snare)] == parts


def test_a_lariat_holds_chokes_and_goes_slack():
    tokens, roped = [snare("lariat"), figure(at=NEAR, st=12)], shot(location="neck")
    pull = step("ready", answers={"contest": [9, 9]})
    last, after = fight(tokens, roped, pull)
    assert (needs(last, "contest"), after["B"]["conditions"]) == ([10, 7], ["entangled", "pinned", "suffocating"])
    assert "cut" in fight(tokens, roped, pull, step("ready", "B"))[0]["refused"]
    assert fight(tokens, roped, pull, step("cut", "B", damage="3 cut"))[1]["B"]["conditions"] == []
    assert fight(tokens, roped, pull, step("pass"), step("pass"))[1]["B"]["conditions"] == ["entangled"]
    lost = scene_after(tokens, roped, step("ready", answers={"contest": [15, 5]}))
    assert [each.holder for each in lost.effects_of(Snare)] == [None]


def test_a_lariat_trips_a_horse_can_hold_it_and_a_miss_takes_two_readies():
    tokens = [snare("lariat", tether_st=22), figure(at=NEAR)]
    assert rolls(fight(tokens, shot({"balance": 11}, location="left_foot"))[0], "fall_damage")[0]["dice"] == "1d-4"
    assert needs(fight(tokens, shot(), READY)[0], "contest") == [22, 200]
    dodged = shot({"defense": "dodge", "dodge": 3})
    assert [bool(fight(tokens, dodged, *[READY] * n, shot())[0]["refused"]) for n in (1, 2)] == [True, False]


def test_a_net_is_escaped_at_dx_less_4_and_three_failures_mean_cutting():
    tokens, fail = [snare("net"), figure(at=NEAR)], step("ready", "B", {"escape": 12})
    assert needs(fight(tokens, shot(), fail)[0], "escape") == [6]
    assert needs(fight([snare("net", small=True), figure(at=NEAR, traits=["paws"])], shot(), fail)[0], "escape") == [7]
    assert "cutting" in fight(tokens, shot(), *[fail] * 4)[0]["refused"]
    assert [each.hp for each in scene_after(tokens, shot(), step("cut", "B", damage="30 cut")).effects_of(Snare)] == [
        20
    ]


def test_a_small_net_can_be_swung_like_a_lariat():
    scene = scene_after([snare("net", small=True), figure(at=(0, -2))], shot(keep_hold=True))
    assert [(each.what, each.holder) for each in scene.effects_of(Snare)] == [("lariat", 1)]


def test_a_harpoon_tethers_and_tears_out():
    tokens, stuck = (
        [snare("harpoon", damage="1d+3 imp", range="4"), figure(at=NEAR, st=10, token={"facing": 0})],
        shot({"damage": 5}),
    )

    def flees(*contest):
        after = fight(tokens, stuck, step("move", "B", {"contest": list(contest)}, to=[0, -6]))[1]["B"]
        return after["hex"], after["hp"]

    assert [flees(12, 8), flees(8, 12), flees(9, 9)] == [([0, -4], 190), ([0, -6], 190), ([0, -6], 185)]
    assert injuries(fight(tokens, stuck, step("pull", answers={"wrench": 9}))[0], "B") == [5]


def test_a_near_guided_shot_needs_no_aim_ignores_range_and_suffers_ecm():
    assert needs(fight([shooter(**MISSILE, guidance="guided"), figure(at=(0, -200), ecm=2)], shot())[0], "attack") == [
        10
    ]


def test_a_guided_missile_is_lost_with_its_target():
    tokens, cover = [shooter(**MISSILE, guidance="guided"), figure(at=(0, -500))], [{"line": [[0.4, -499], [5, -499]]}]
    assert [each.at for each in scene_after(tokens, shot()).effects_of(Missile)] == [(0, -200)]
    assert not scene_after(tokens, shot(), step("move", "B", to=[2, -501]), step("guide"), cover=cover).effects


def test_a_homing_missile_needs_a_lock_and_then_nothing_from_its_firer():
    tokens, lock = (
        [shooter(**MISSILE, guidance="homing", st="15"), figure(at=(0, -300), sm=2)],
        step("aim", answers={"lock_on": 5}, target="B"),
    )
    assert "lock on" in fight(tokens, shot())[0]["refused"]
    assert needs(fight(tokens, lock, shot(), step("pass"), darkness=8)[0], "attack") == [16]


def test_a_missile_can_be_outrun():
    tokens = [shooter(**{**MISSILE, "range": "4/12"}, guidance="homing"), figure(move=5, token={"facing": 0})]
    runs = [each for r in (-15, -20) for each in (step("move", "B", to=[0, r]), step("pass"))]
    scene = scene_after(tokens, step("aim", target="B"), shot(), *runs)
    assert (scene.effects, scene.tokens[1].sheets["gurps"].injury) == ((), 0)


@pytest.mark.parametrize(("roll", "keeps", "attacks"), [(12, True, 1), (13, True, 0), (12, False, 0)])
def test_a_semi_active_missile_needs_a_steady_beam_until_it_hits(roll, keeps, attacks):
    spotter = figure("C", (5, -290), {"side": "players", "facing": 0}, forward_observer=12)
    tokens = [shooter({"forward_observer": 3}, **MISSILE, guidance="semi_active"), figure(at=(0, -300)), spotter]
    beam = step("designate", "C", {"designate": roll}, target="B")
    last, _ = fight(tokens, step("aim", target="B"), beam, shot(), beam if keeps else step("pass", "C"), step("pass"))
    assert len(rolls(last, "attack")) == attacks


def test_suffocation_ends_in_will_rolls():
    tokens = [shooter({"fp": 2}, {"conditions": ["suffocating"]})]
    assert fight(tokens, step("pass"), step("pass", answers={"consciousness": 11}))[1]["A"]["conditions"] == [
        "suffocating",
        "unconscious",
    ]


def test_a_firer_who_designates_for_himself_rolls_once():
    tokens = [shooter(**MISSILE, guidance="semi_active"), figure(at=(0, -300))]
    flights = [[step("aim", answers={"lock_on": roll}, target="B"), shot(), step("pass")] for roll in (12, 13)]
    assert [needs(fight(tokens, *steps)[0], "attack") for steps in flights] == [[14], []]
