import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacmap.geometry.hexes import disc, facing_towards, ring
from tacmap.rules.api.shapes import Hexes
from tacmap.rules.gurps.model.effects import Flames, Grenade
from tacmap.text import render
from tests.playing import injuries, needs, played, rolls
from tests.rules.gurps.range_day import BOMB, fight, figure, planned, scene_after, shooter, shot, step, wall

CONE = {"kind": "innate", "damage": "3d cr", "range": "12", "cone": True}
MOLOTOV = {**BOMB, "kind": "molotov", "damage": "spec.", "ask_damage": True, "skill": 16}
FUSED = {**BOMB, "fuse": 4}
GROUND = [0, -20]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.booleans(),
    st.sampled_from([*ring((0, 0), 2), *ring((0, 0), 3)]),
    st.sampled_from([{"cone": True}, {"cone": 2}, {"area": 2}, {"damage": "1d cr ex"}]),
)
def test_the_hexes_shaded_are_the_hexes_hit(pointy, at, shape):
    weapon = {"kind": "innate", "damage": "2d cr", "range": "4", "skill": 30, **shape}
    crowd = [figure(f"{q},{r}", (q, r), {"posture": "prone"}) for q, r in disc((0, 0), 5) if (q, r) != (0, 0)]
    tokens = [shooter({"st": 200}, {"facing": facing_towards((0, 0), at)}, **weapon), *crowd]
    shapes = planned(tokens, hexes=(at,), pointy=pointy).shapes
    (shaded,) = [each.hexes for each in shapes if isinstance(each, Hexes) and each.tone == "danger"]
    last, after = fight(tokens, shot(at=list(at)), pointy=pointy)
    assert {tuple(after[hit["on"]]["hex"]) for hit in last["hits"]} == {*shaded}


def test_a_cone_spreads_a_yard_a_yard_and_still_catches_on_a_miss():
    tokens = [shooter(**CONE), figure(), figure("C", (5, -12)), figure("D", (7, -13))]
    last, _ = fight(tokens, shot())
    assert {hit["on"] for hit in last["hits"]} == {"B", "C"}
    last, _ = fight(tokens, shot({"attack": 12, "scatter": 2}))
    assert (last["landed"], {hit["on"] for hit in last["hits"]}) == ([2, -12], {"B", "C", "D"})


def test_a_person_screens_another_from_a_cone():
    tokens = [shooter(**CONE), figure(at=(0, -5), hp=10, dr=1), figure("C", (0, -8))]
    assert injuries(fight(tokens, shot({"damage": 15}))[0], "C") == [3]


def test_large_area_injury_averages_the_torso_with_the_weakest_spot():
    tokens = [shooter(**CONE), figure(dr={"torso": 9, "all": 2})]
    assert injuries(fight(tokens, shot({"damage": 15}))[0], "B") == [9]


def test_an_area_that_only_clips_a_huge_figure_hits_one_location():
    tokens = [shooter(**{**BOMB, "damage": "3d cr", "area": 1}), figure(at=(0, -21), token={"radius": 1})]
    assert fight(tokens, shot({"location": 6}, at=GROUND))[0]["hits"][0]["location"] == "right_leg"


def test_a_dive_leaves_the_area_and_a_failed_one_does_not():
    tokens = [shooter(**{**BOMB, "damage": "3d cr", "area": 2}), figure(at=(0, -21))]
    last, after = fight(tokens, shot({"defense": "dodge", "dodge": 12}, at=GROUND))
    assert (needs(last, "dodge"), last["hits"], after["B"]["posture"]) == ([12], [], "prone")
    assert fight(tokens, shot({"defense": None, "dodge": 13}, at=GROUND))[0]["hits"]


def test_a_direct_hit_takes_full_damage_with_the_divisor_and_a_fragment():
    tokens = [shooter(**{**BOMB, "damage": "2d(2) cr ex [1d]"}), figure(dr=4)]
    last, _ = fight(tokens, shot({"damage": 10, "location": 10, "fragment_damage": 6}))
    assert (injuries(last, "B"), rolls(last, "fragment")) == ([8, 3], [])


def test_a_wall_screens_a_blast_and_is_shown_to():
    tokens, cover = [shooter(**{**BOMB, "damage": "5d cr ex [2d]"}), figure(at=(0, -23))], [wall(-21.5, 3)]
    assert not fight(tokens, shot(at=GROUND), cover=cover)[0]["hits"]
    plan = planned(tokens, hexes=((0, -20),), cover=cover)
    assert any((0, -23) in each.hexes for each in plan.shapes if each.tone == "shadow")


def test_a_blast_wrecks_light_cover_and_smoke_makes_some():
    crate = {"line": [[1, -21], [1, -19]], "material": "glass"}
    assert scene_after([shooter(**BOMB)], shot({"cover_damage": 30}, at=GROUND), cover=[crate]).cover[0].destroyed
    assert scene_after([shooter(**{**BOMB, "damage": "Smoke (3 yd)"})], shot(at=GROUND)).cover[0].material == "smoke"


def test_scatter_stops_before_a_high_wall_and_the_gm_can_overrule_it():
    tokens, miss = [shooter(**BOMB)], {"attack": 16, "scatter": 1}
    assert fight(tokens, shot(miss, at=GROUND), cover=[wall(-22.5, 3)])[0]["landed"] == [0, -22]
    assert fight(tokens, shot(miss, at=GROUND), cover=[wall(-22.5, 2)])[0]["landed"] == [0, -24]
    assert fight(tokens, shot(miss, at=GROUND, lands=[3, -9]))[0]["landed"] == [3, -9]


def test_unseen_artillery_scatters_by_the_square_but_a_dodge_never_does():
    last, _ = fight(
        [shooter(**BOMB, indirect=True)], shot({"attack": 16, "scatter": 2}, at=GROUND), cover=[wall(-10, 3)]
    )
    assert last["scatter"] == 16
    tokens = [shooter(**BOMB), figure(token={"conditions": ["flying"]})]
    assert fight(tokens, shot({"defense": ["dodge", "none"], "dodge": 6}))[0]["scatter"] == 3


def test_the_chances_shown_before_a_throw_are_exact():
    tokens = [shooter(**{**BOMB, "skill": 10, "area": 1}), figure(at=(0, -11))]
    plan = planned(tokens, hexes=((0, -10),), switches={"malfunctions": False})
    (landing,) = [each for each in plan.shapes if isinstance(each, Hexes) and each.tone == "info"]
    notes = dict(zip(landing.hexes, landing.notes, strict=True))
    assert (len(notes), notes[0, -10], notes[0, -11]) == (31, "50%", "2%")
    assert [render(cell) for cell in plan.table.rows[0][:3]] == ["B", "1", "2%"]


def test_all_victims_come_in_one_table():
    tokens = [shooter(**BOMB), figure(at=(0, -21)), figure("C", (0, -23))]
    (outcome,) = played(tokens=tokens, steps=[shot({"damage": 27}, at=GROUND)])[1]
    assert [[render(cell) for cell in row[:4]] for row in outcome.resolution.summary.rows] == [
        ["B", "1", "9", "191"],
        ["C", "1", "3", "197"],
    ]


def test_a_grenade_is_drawn_armed_cooked_and_thrown():
    tokens, ready, aim = [shooter(**FUSED, ready=False), figure(at=(0, -21))], step("ready"), step("aim", at=GROUND)
    assert fight(tokens, ready, shot(at=GROUND))[0]["refused"]
    last, _ = fight(tokens, ready, ready, aim, aim, shot(at=GROUND), step("pass", answers={"damage": 27}))
    assert injuries(last, "B") == [9]


def test_a_grenade_held_too_long_goes_off_in_the_hand():
    last, after = fight(
        [shooter({"hp": 99}, **{**FUSED, "fuse": 1, "quantity": 2})],
        step("ready"),
        step("pass", answers={"damage": 20}),
    )
    assert (injuries(last, "A"), after["A"]["ammo"]) == ([20], {"Bomb": 1})


def test_it_is_just_possible_to_throw_one_back():
    tokens = [shooter({"st": 200}, **FUSED), figure(at=(0, -21), dx=14, speed=4)]
    steps = [
        shot(at=GROUND),
        step("posture", "B", posture="kneeling"),
        step("pick_up", "B"),
        step("throw_back", "B", at=[0, -1]),
    ]
    assert fight(tokens, steps[0], steps[2])[0]["refused"]
    assert injuries(fight(tokens, *steps, step("pass", answers={"damage": 27}))[0], "A") == [9]


def test_falling_on_a_grenade_saves_the_others():
    tokens = [shooter(**{**FUSED, "fuse": 2}), figure(at=(0, -21)), figure("C", (1, -20))]
    last, _ = fight(tokens, shot(at=GROUND), step("smother", "B"), step("pass"))
    assert (injuries(last, "B"), injuries(last, "C")) == ([30], [])


def test_the_gm_moves_a_lying_grenade():
    scene = scene_after([shooter(**FUSED)], shot(at=GROUND), step("shift", at=[2, -2], same_turn=True))
    assert [each.at for each in scene.effects_of(Grenade)] == [(2, -2)]


@pytest.mark.parametrize(("sheet", "answers"), [({"dr": 2}, {}), ({"dr": 5}, {"defense": "dodge", "dodge": 5})])
def test_a_molotov_that_bounces_or_is_dodged_burns_at_the_feet(sheet, answers):
    tokens, throw = [shooter(**MOLOTOV), figure(**sheet)], shot({**answers, "duration": 30})
    assert [(each.at, each.seconds) for each in scene_after(tokens, throw).effects_of(Flames)] == [((0, -10), 30)]
    assert rolls(fight(tokens, throw, step("pass"))[0], "damage")[0]["dice"] == "1d-1"


def test_a_molotov_burns_on_for_its_time():
    tokens, throw = [shooter(**MOLOTOV), figure(dr=5)], shot({"damage": 3, "duration": 10})
    after = fight(tokens, throw, *[step("pass", answers={"damage": 3})] * 12)[1]["B"]
    assert (after["hp"], after["conditions"]) == (200 - 11 * 2, [])


@pytest.mark.parametrize(
    ("sheet", "answers"), [({"traits": ["sealed"]}, {}), ({"shield": 2}, {"defense": "block", "block": 5})]
)
def test_sealed_armour_and_a_shield_keep_a_molotov_off(sheet, answers):
    after = fight([shooter(**MOLOTOV), figure(dr=5, **sheet)], shot(answers), step("pass"))[1]["B"]
    assert (after["hp"], after["conditions"]) == (200, ["clinging"])


def test_bottles_break_in_a_fall_or_when_hit_and_then_any_fire_catches():
    carrier = figure(hp=10, weapons=[{**MOLOTOV, "quantity": 3}])
    after = fight([shooter(), carrier], shot({"damage": 6, "knockdown": 12, "bottle": [4, 5, 1]}))[1]["B"]
    assert (after["ammo"], "soaked" in after["conditions"]) == ({"Bomb": 1}, True)
    tokens, smash = [shooter(skill=20), carrier], shot(location="bottle")
    assert needs(fight(tokens, smash)[0], "attack") == [11]
    assert fight(tokens, smash, step("harm", "B", damage="1 burn"))[1]["B"]["conditions"] == ["clinging"]


def test_clothes_catch_burn_and_are_put_out():
    tokens, lit = [figure()], step("harm", "B", damage="10 burn")
    rolling = step("put_out", "B", {"fire_damage": 2, "put_out": 7})
    assert fight(tokens, lit, rolling, rolling)[1]["B"]["conditions"] == ["ablaze"]
    last, after = fight(tokens, lit, rolling, rolling, rolling)
    assert (needs(last, "put_out"), after["B"]["conditions"], after["B"]["hp"]) == ([7], [], 184)


def test_running_through_flames_costs_part_of_a_turn():
    tokens = [shooter(**MOLOTOV), figure(at=(0, -11))]
    last, _ = fight(tokens, shot(at=[0, -10]), step("move", "B", to=[0, -8]))
    assert [each["dice"] for each in rolls(last, "fire_damage")] == ["1d-3"]


def test_a_cone_that_scatters_onto_its_own_apex_still_goes_forwards():
    tokens = [shooter(token={"facing": 3}, damage="4d burn", cone=True, range="20"), figure(at=(0, 1)), figure("C")]
    result, _ = fight(tokens, shot({"attack": 15, "scatter": 4, "damage": 8}))
    assert (injuries(result, "B"), injuries(result, "C")) == ([8], [])


def test_half_damage_range_halves_the_direct_hit_of_an_explosion():
    result, _ = fight(
        [shooter(damage="3d cr ex", range="10/50"), figure(), figure("C", (1, -10))], shot({"damage": 12})
    )
    assert (injuries(result, "B"), injuries(result, "C")) == ([6], [4])


def test_a_miss_that_a_wall_stops_on_the_mark_is_no_hit_past_the_defence():
    odds = planned([shooter(**BOMB, skill=9)], hexes=((0, -20),), cover=[wall(-20.4, height=4)]).odds
    assert odds.landed == pytest.approx(odds.hit)
