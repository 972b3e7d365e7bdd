import pytest

from tacmap.geometry.hexes import Grid, disc, ring
from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.shapes import Marker
from tacmap.rules.gurps.actions.suppress import in_swath
from tacmap.rules.gurps.display.overlays import swath
from tacmap.rules.gurps.model.effects import SuppressionZone
from tacmap.rules.gurps.system import SYSTEM
from tacmap.text import render
from tests.playing import encounter_of, injuries, needs, rolls
from tests.rules.gurps.range_day import fight, figure, planned, scene_after, shooter, shot, step, wall

ROW = [figure("B", (-2, -19)), figure("C", (0, -20)), figure("D", (4, -22))]
SUPPRESS = step("suppress", zones=[[0, -10]], shots=[10])


def test_an_execution_is_at_two_yards_or_less():
    def hits(yards):
        tokens = [
            shooter(skill=8 + yards, rof="10", rcl="4"),
            figure(at=(0, -yards), token={"conditions": ["unconscious"]}),
        ]
        return len(fight(tokens, shot({"attack": 11}, shots=7))[0]["hits"])

    assert (hits(2), hits(3)) == (4, 1)


def test_a_door_is_shot_down_and_so_is_whoever_stands_behind_it():
    door = {"name": "Door", "line": [[-0.5, -4.5], [0.5, -4.5]], "material": "wooden_door", "hp": 6}
    tokens, burst = [shooter(rof="10"), figure(at=(0, -5))], shot({"damage": 12}, target="Door", shots=4)
    last, _ = fight(tokens, burst, cover=[door])
    assert (needs(last, "attack"), injuries(last, "B")) == ([14], [10, 10, 10, 12])
    assert scene_after(tokens, burst, cover=[door]).cover[0].destroyed


def test_the_gm_can_call_pellets_bunched():
    gun = shooter(damage="1d+1 pi", range="50/125", rof="3x9", rcl="1/5")
    assert rolls(fight([gun, figure(at=(0, -5))], shot(close=True))[0], "damage")[0]["dice"] == "4d+4"


def test_a_sweep_is_put_in_order_and_split_evenly():
    scene = encounter_of(tokens=[shooter(skill=20, rof="15"), *ROW]).scene
    action = SYSTEM.draft(scene, Gesture(1, targets=(4, 2, 3)))
    plan = plan_of(scene, action)
    assert (action.kind, action.targets, action.options.shots, plan.refusals) == ("spray", (4, 3, 2), (4, 4, 3), ())
    assert [render(row[2]) for row in plan.table.rows] == ["2", "3", "4"]


def test_a_spray_can_run_the_other_way_and_needs_rof_5():
    spray = step("spray", targets=["B", "C", "D"], shots=[1, 1, 1], reverse=True)
    assert [each["on"] for each in rolls(fight([shooter(skill=20, rof="15"), *ROW], spray)[0], "attack")] == [
        "D",
        "C",
        "B",
    ]
    pair = [shooter(rof="4"), figure(), figure("C", (1, -10))]
    assert "RoF 5" in fight(pair, step("spray", targets=["B", "C"], shots=[1, 1]))[0]["refused"]


def test_wasted_shots_test_those_between_the_lines():
    tokens = [shooter(skill=20, rof="15"), *ROW, figure("E", (1, -11)), figure("F", (5, -11))]
    last, _ = fight(
        tokens, step("spray", answers={"stray": 9, "location": 10, "damage": 5}, targets=["C", "D"], shots=[2, 2])
    )
    assert ([each["on"] for each in rolls(last, "stray")], injuries(last, "E")) == (["E"], [5])


@pytest.mark.parametrize("pointy", [False, True])
def test_the_swath_that_is_shaded_is_the_swath_that_is_fired_on(pointy):
    grid, around = Grid(pointy), list(disc((0, 0), 9))
    for centre in ring((0, 0), 6):
        assert {*swath(grid, (0, 0), centre)} == {*in_swath(grid, (0, 0), centre, around)} >= {*disc(centre, 1)}


def test_a_mover_is_warned_halts_once_and_goes_on_if_able():
    tokens = [shooter(rof="10"), figure(at=(2, -7), hp=10, token={"facing": 4})]
    scene = scene_after(tokens, SUPPRESS)
    assert plan_of(scene, Action(2, "move", hexes=((-2, -3),))).waits
    last, after = fight(tokens, SUPPRESS, step("move", "B", {"attack": 16}, to=[-2, -3]))
    assert (len(rolls(last, "attack")), after["B"]["hex"]) == (1, [-2, -3])
    felled = step("move", "B", {"attack": 8, "location": 10, "damage": 9, "knockdown": 12}, to=[-2, -3])
    assert fight(tokens, SUPPRESS, felled)[1]["B"]["hex"] == [1, -6]


def test_suppression_never_hits_more_often_than_it_fires():
    tokens = [shooter(rof="5", rcl="1"), figure(at=(1, -5)), figure("C", (-1, -7)), figure("D", (0, -10))]
    last, _ = fight(tokens, step("suppress", answers={"attack": 5, "location": 10}, zones=[[0, -10]], shots=[5]))
    assert [hit["on"] for hit in last["hits"]] == ["B", "B", "B", "C", "C"]


def test_suppression_ignores_darkness_counts_aim_and_can_strike_cover():
    tokens, cover = [shooter(skill=7, rof="10"), figure()], [wall()]
    fire = step("suppress", answers={"attack": 7, "location": 6}, zones=[[0, -10]], shots=[10])
    last, _ = fight(tokens, step("aim", at=[0, -10]), fire, cover=cover, darkness=9)
    assert (needs(last, "attack"), last["hits"]) == ([7], [])


@pytest.mark.parametrize(
    ("rof", "second", "allowed"), [("10", [2, -11], True), ("10", [3, -11], False), ("9", [2, -11], False)]
)
def test_several_zones(rof, second, allowed):
    last, _ = fight([shooter(rof=rof)], step("suppress", zones=[[0, -10], second], shots=[5, 5]))
    assert (last["refused"] is None) == allowed


def test_an_automatic_weapon_dropped_on_the_ground_suppresses_and_the_zone_stays_drawn():
    scene = encounter_of(tokens=[shooter(rof="10")]).scene
    assert SYSTEM.draft(scene, Gesture(1, hexes=((0, -10),))).kind == "suppress"
    scene = scene_after([shooter(rof="10")], SUPPRESS)
    labels = [render(each.label) for each in SYSTEM.overlays(scene, None) if isinstance(each, Marker)]
    assert (labels, len(list(scene.effects_of(SuppressionZone)))) == (["Suppressed: 10 left"], 1)


@pytest.mark.parametrize(("body", "through"), [("living", 4), ("unliving", 12), ("homogenous", 15)])
def test_cover_dr_of_a_body(body, through):
    tokens = [shooter(damage="7d pi"), figure(hp=12, dr=2, body=body), figure("C", (0, -11))]
    assert injuries(fight(tokens, shot({"damage": 20}))[0], "C") == [through]


def test_farther_behind_is_a_wrong_target_unless_the_gm_says_who():
    tokens, answers = (
        [shooter(damage="7d pi", skill=20), figure(hp=12), figure("C", (0, -13))],
        {"damage": 20, "stray": 10},
    )
    last, _ = fight(tokens, shot(answers))
    assert (needs(last, "stray:C"), injuries(last, "C")) == ([9], [])
    assert injuries(fight(tokens, shot(answers, behind="C"))[0], "C") == [8]
    assert not rolls(fight(tokens, shot(answers), switches={"overpenetration": False})[0], "stray")


def test_a_dodged_shot_flies_on_and_a_friend_behind_is_a_warning():
    tokens = [shooter(skill=20), figure(), figure("C", (0, -13), {"side": "players"}), figure("D", (0, -4))]
    last, _ = fight(tokens, shot({"defense": ["dodge", "none"], "dodge": 5, "stray": 16}))
    assert [each["on"] for each in rolls(last, "stray")] == ["C"]
    assert [render(each) for each in planned(tokens).warnings] == ["C is behind the target."]


def test_a_line_along_an_edge_is_hindered_only_by_a_figure_on_each_side():
    def need(*others):
        return needs(fight([shooter(), figure(at=(2, -4)), *others], shot())[0], "attack")

    left, right = figure("C", (0, -1)), figure("D", (1, -1))
    assert (need(left), need(left, right)) == ([12], [8])


def test_a_big_figure_is_nearer_and_blocks_the_line():
    giant = figure("C", (1, -5), {"radius": 1}, sm=2)
    assert fight([shooter(), figure(), giant], shot())[0]["refused"]
    assert rolls(fight([shooter(), giant], shot(target="C"))[0], "attack")[0]["range"] == 4


def test_a_vehicle_shelters_its_occupants_and_what_gets_in_may_hit_them():
    car = figure(token={"radius": 1}, sm=3, dr=4, body="unliving")
    tokens = [shooter(damage="7d pi"), car, figure("C", token={"inside": "B"})]
    last, _ = fight(tokens, shot({"damage": 15, "occupant": 8, "location": 10, "occupant_damage": 6}))
    assert (needs(last, "occupant"), rolls(last, "occupant_damage")[0]["dice"], injuries(last, "C")) == ([8], "2d", [9])
    last, _ = fight(tokens, shot({"attack": 8, "damage": 15}, target="C"))
    assert (last["exposure"]["left_leg"], needs(last, "attack"), injuries(last, "C")) == ("covered", [8], [13])


def test_a_bullet_goes_through_a_shield():
    answers = {"defense": "dodge", "dodge": 10, "damage": 27, "shield_arm": 5}
    tokens = [shooter(damage="7d pi"), figure(shield=2)]
    assert injuries(fight(tokens, shot(answers), switches={"optional": ["shield_damage"]})[0], "B") == [10]


def test_opportunity_fire_interrupts_a_mover_once():
    tokens, watch = [shooter(), figure(at=(2, -7), token={"facing": 4})], step("wait", zones=[[1, -6], [0, -5]])
    last, after = fight(tokens, watch, step("move", "B", {"attack": 16}, to=[-1, -4]))
    assert (needs(last, "attack"), after["A"]["ammo"]) == ([10], {"Gun": 29})


def test_a_watcher_who_checks_first_spares_a_friend():
    tokens, watch = (
        [shooter(), figure(at=(2, -7), token={"side": "players"})],
        step("wait", at=[1, -6], check_target=True),
    )
    assert not fight(tokens, watch, step("move", "B", to=[1, -6]))[0]["rolls"]
    assert needs(fight(tokens, watch, step("move", "B", {"opportunity": "fire"}, to=[1, -6]))[0], "attack") == [9]
