"""Rulings on single shots, and what the players read of them."""

import pytest

from tacmap.play.run.perform import perform, plan_of
from tacmap.rules.api.action import Gesture
from tacmap.rules.gurps.system import SYSTEM
from tacmap.text import render
from tests.playing import encounter_of, injuries, log_of, needs, played, rolls
from tests.rules.gurps.range_day import BOMB, fight, figure, planned, shooter, shot, step, wall

FRAG = {**BOMB, "name": "M67", "damage": "1d cr ex [2d]"}


def public(tokens, *steps, **more):
    return log_of(played(tokens=tokens, steps=steps, **more)[0], public=True).splitlines()


def test_an_aimed_gun_on_a_tripod_is_braced():
    tokens = [shooter(mount="tripod"), figure()]
    assert needs(fight(tokens, step("aim", target="B"), shot())[0], "attack") == [13]


def test_a_stoppage_fires_one_shell_with_its_pellets_bonus_and_cannot_jam_again():
    tokens = [shooter(rof="3x9", damage="1d pi", range="50/125", rcl="1", skill=20, tl=4), figure()]
    last, after = fight(tokens, shot({"attack": [15, 16], "malfunction": 10}, shots=3))
    assert (needs(last, "attack"), len(rolls(last, "malfunction"))) == ([21, 18], 1)
    assert (len(last["hits"]), after["A"]["ammo"]) == (3, {"Gun": 29})


@pytest.mark.parametrize(("row", "left"), [(7, 30), (10, 29)])
def test_a_malfunction_as_suppression_opens_saves_the_burst(row, left):
    fire = step("suppress", zones=[[0, -10]], shots=[10], answers={"attack": [17, 15], "malfunction": row})
    assert fight([shooter(rof="10"), figure()], fire)[1]["A"]["ammo"] == {"Gun": left}


@pytest.mark.parametrize(("shots", "left"), [([6, 7], 34), ([7, 7], 30)])
def test_waste_doubles_once_it_takes_the_spray_past_16(shots, left):
    tokens = [shooter(rof="30", shots="50(3)"), figure(at=(0, -20)), figure("C", (4, -22))]
    assert fight(tokens, step("spray", targets=["B", "C"], shots=shots))[1]["A"]["ammo"] == {"Gun": left}


@pytest.mark.parametrize(("traits", "need"), [([], 10), (["infravision"], 10), (["ultravision"], 11)])
def test_an_ultraviolet_dot_helps_only_one_who_sees_it(traits, need):
    assert needs(fight([shooter({"traits": traits}, laser="ultraviolet"), figure()], shot())[0], "attack") == [need]


@pytest.mark.parametrize(("altitude", "yards"), [(4, 10), (30, 30)])
def test_a_beams_range_is_the_greater_of_distance_and_height(altitude, yards):
    assert planned([shooter(kind="beam"), figure(token={"altitude": altitude})]).range_yd == yards


@pytest.mark.parametrize(
    ("other", "need"), [({"side": "players"}, 8), ({}, 10), ({"side": "players", "conditions": ["dead"]}, 10)]
)
def test_shooting_into_close_combat(other, need):
    assert needs(fight([shooter(), figure(), figure("C", token=other)], shot())[0], "attack") == [need]


@pytest.mark.parametrize(("seeker", "material", "hidden"), [("radar", "smoke", 0), ("vision", "smoke", 1)])
def test_radar_goes_through_smoke(seeker, material, hidden):
    cloud = {"polygon": [[-4, -30], [4, -30], [4, -10], [-4, -10]], "material": material}
    tokens = [shooter(guidance="homing", seeker=seeker), figure(at=(0, -20))]
    assert sum(each.value == -10 for each in planned(tokens, cover=[cloud]).modifiers) == hidden


def test_radar_does_not_go_through_a_wall():
    tokens = [shooter(guidance="homing", seeker="radar"), figure()]
    assert "Out of sight" in render(planned(tokens, cover=[wall(height=3)]).caption)


@pytest.mark.parametrize(("arm", "contests", "refused"), [("left_arm", 0, False), ("right_arm", 2, True)])
def test_a_bolas_hampers_only_the_arm_that_it_hits(arm, contests, refused):
    gunman = figure(at=(0, -3), weapons=shooter()["sheet"]["weapons"])
    tokens, throw = [shooter(kind="bolas", damage="1d cr", shots=""), gunman], shot(location=arm)
    assert len(rolls(fight(tokens, throw)[0], "contest")) == contests
    assert bool(fight(tokens, throw, step("shoot", "B", target="A"))[0]["refused"]) == refused


def test_a_man_who_dives_from_a_molotov_leaves_its_hex():
    tokens = [shooter(kind="molotov", damage="", shots=""), figure(at=(0, -5))]
    _, after = fight(tokens, shot({"defense": "dodge_and_drop", "dodge": 8}, at=[0, -5]))
    assert after["B"]["hex"] != [0, -5]


def test_an_explosive_follow_up_is_tripled_inside_and_meets_dr_outside():
    def hurt(dr):
        tokens = [shooter(damage="4d pi", follow_up="2d cr ex"), figure(dr=dr)]
        return injuries(fight(tokens, shot({"damage": 8, "follow_up_damage": 10}))[0], "B")

    assert (hurt(7), hurt(8)) == ([1, 30], [2])


def test_the_players_read_their_own_weapon_and_only_the_kind_of_a_foes():
    tokens = [shooter(), figure(weapons=[{"name": "Secret", "damage": "5d pi", "st": "9†"}])]
    lines = public(tokens, shot({"attack": 15}), step("shoot", "B", {"attack": 15}, target="A"))
    assert {"A shoots at B with Gun.", "B shoots at A with a rifle."} <= {*lines}
    assert "Secret" not in "".join(lines)
    assert "A throws a grenade (M67)." in public([shooter(**FRAG)], shot(at=[0, -20]))


@pytest.mark.parametrize(("fragment", "outcome"), [(3, "B is hit"), (17, "B is not hit")])
def test_a_grenades_victim_has_one_outcome(fragment, outcome):
    tokens = [shooter(**FRAG), figure(at=(0, -24))]
    lines = public(tokens, shot({"fragment": fragment, "location": 10, "fragment_damage": 2}, at=[0, -20]))
    assert [line[: len(outcome)] for line in lines if line.startswith("B ")] == [outcome]


def test_the_side_of_a_hex_edge_is_asked_of_nobody():
    tokens = [shooter(), figure(at=(2, -4)), figure("C", (3, -5))]
    outcome = played(tokens=tokens, steps=[shot({"attack": 16})])[1][-1]
    assert [roll.by for roll in outcome.resolution.rolls if roll.question.purpose == "edge"] == [None]


def test_a_random_location_behind_cover_says_what_each_percentage_is():
    plan = planned([shooter(), figure()], options={"location": "random"}, cover=[wall()])
    assert render(plan.notes[0]).startswith("50% to make the roll; ")
    labels = [render(each.label) for each in plan.alternatives]
    assert labels == ["Aim at what is exposed", "Random location", "Through the cover"]


def test_a_burst_is_one_line_for_the_players():
    lines = public([shooter(), figure()], shot({"attack": 5, "location": [10, 8, 10]}, shots=3, location="random"))
    assert [line for line in lines if line.startswith("B ")] == ["B is hit 3 times (Torso, Right arm)."]


def test_the_weapon_of_a_foe_whom_no_player_sees_is_not_told():
    tokens = [shooter(), figure(token={"conditions": ["unseen"]}, weapons=shooter()["sheet"]["weapons"])]
    assert any(line.endswith("attacks A.") for line in public(tokens, step("shoot", "B", target="A")))


def test_only_the_first_shot_from_hiding_meets_no_defence():
    encounter = encounter_of(tokens=[shooter(token={"hidden": True}), figure()])
    action = SYSTEM.draft(encounter.scene, Gesture(1, targets=(2,)))
    after = perform(encounter, action, {}, lambda question: 15 if question.dice else question.default).encounter
    assumed = [render(plan_of(each.scene, action).odds.assumes) for each in (encounter, after)]
    assert assumed == ["No defence", "Against Dodge 9"]


@pytest.mark.parametrize(("yards", "parries"), [(1, 1), (2, 0)])
def test_a_gun_within_reach_can_be_parried(yards, parries):
    swordsman = figure(at=(0, -yards), melee=[{"name": "Sword", "skill": 14, "damage": "2d cut", "reach": "1"}])
    assert len(rolls(fight([shooter(), swordsman], shot({"defense": "parry"}))[0], "parry")) == parries
