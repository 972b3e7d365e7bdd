"""Full auto, flame, blasts, and things thrown."""

import pytest

from tacmap.geometry.hexes import distance
from tacmap.play.run.perform import plan_of
from tacmap.rules.inquisitor.tables import flame_hits
from tests.playing import injuries, needs, rolls
from tests.rules.inquisitor.fights import (
    FLAMER,
    GRENADE,
    KNIFE,
    LAUNCHER,
    RIFLE,
    ash,
    bo,
    drag,
    fight,
    scene_of,
    step,
    then,
    wall,
)

APART = [ash(), bo((0, -10)), bo((0, -14), "Cy")]


def test_a_space_links_a_group_and_takes_its_share():
    assert "within 2 yd" in fight(APART, step("spray", targets=["Bo", "Cy"]))["refused"]
    result = fight(APART, step("spray", targets=["Cy", [0, -12], "Bo"]))
    assert (needs(result, "attack:Bo"), needs(result, "attack:Cy")) == ([12] * 4, [12] * 3)
    assert needs(result, "nerve") == [50, 50]
    assert result["Ash"]["ammo"] == {"Rifle": 20}


def test_a_sweep_nominates_the_spaces_that_it_needs():
    scene = scene_of(APART)
    action = drag(scene, (2, 3))
    assert (action.kind, action.options.mode, action.hexes) == ("spray", "full", ((0, -12),))
    assert not plan_of(scene, action).refusals


def test_full_auto_ignores_modifiers_and_is_never_placed():
    answers = {"attack": [1] + [99] * 9, "location": 90, "placed": "head"}
    result = fight([ash(bs=63), bo((0, -40), size=3)], step("aim"), then(answers=answers, mode="full", rested=True))
    assert needs(result, "attack") == [13] * 10
    assert [hit["location"] for hit in result["hits"]] == ["chest"]


def test_a_burst_fires_what_is_left():
    result = fight([ash({**RIFLE, "loaded": 3}), bo()], step(mode="full"))
    assert (len(rolls(result, "attack")), result["Ash"]["ammo"]) == (3, {"Rifle": 0})


def test_the_flame_chart():
    chart = {0: "1d+2", 5: "1d+2", 6: "1d", 10: "1d", 11: "1d3+2", 15: "1d3+2", 16: "1d3", 20: "1d3", 21: "1", 90: "1"}
    assert {yards: str(flame_hits(yards)) for yards in chart} == chart
    assert str(flame_hits(12, smooth=True)) == "1d3+1"


def test_flame_rolls_once_a_figure_and_locates_each_hit():
    answers = {"attack": [1, 16], "hits": 2, "location": [10, 40], "damage": [3, 4], "placed": "right_leg"}
    result = fight([ash(FLAMER), bo((0, -8)), bo((0, -9), "Cy")], step("spray", answers, targets=["Bo", "Cy"]))
    assert [(hit["location"], hit["injury"]) for hit in result["hits"]] == [("left_leg", 3), ("left_arm", 4)]
    assert (needs(result, "attack"), needs(result, "nerve")) == ([15, 15], [50, 50])
    assert result["Ash"]["ammo"] == {"Flamer": 5}


@pytest.mark.parametrize(
    ("yards", "pace", "refused"),
    [(9, "walk", False), (9, "run", True), (9, "sneak", True), (26, "walk", False), (27, "walk", True)],
)
def test_flame_needs_a_walk_and_the_range(yards, pace, refused):
    result = fight([ash(FLAMER), bo((0, -yards))], step(moving={"pace": pace, "to": [0, -1]}))
    assert (bool(result["refused"]), needs(result, "attack")) == (refused, [] if refused else [15])


@pytest.mark.parametrize(
    ("indirect", "roll", "die", "yards"),
    [
        (False, 30, 9, 0), (False, 31, 4, 5), (False, 40, 4, 5), (False, 41, 4, 6), (False, 100, 10, 10),
        (True, 30, 4, 4), (True, 29, 4, 3), (True, 19, 4, 2), (True, 1, 2, 0), (True, 41, 4, 6),
    ],
)  # fmt: skip
def test_scatter(indirect, roll, die, yards):
    answers = {"attack": roll, "scatter_distance": die, "scatter": 180}
    result = fight([ash(LAUNCHER)], step(answers=answers, at=[0, -40], indirect=indirect))
    assert (result["scatter"], result["landed"]) == (yards, [0, yards - 40])


@pytest.mark.parametrize(
    ("bearing", "offset"), [(0, (0, -4)), (90, (4, -2)), (120, (4, 0)), (270, (-4, 2)), (359, (0, -4)), (360, (0, -4))]
)
def test_an_automatic_miss_scatters_along_the_bearing(bearing, offset):
    answers = {"attack": 96, "scatter_distance": 3, "scatter": bearing}
    assert fight([ash(LAUNCHER, bs=200)], step(answers=answers, at=[0, -40]))["landed"] == [offset[0], offset[1] - 40]


def test_scatter_by_hex_sides_is_optional():
    shot = step(answers={"scatter_side": 3}, at=[0, -12])
    assert fight([ash(LAUNCHER)], shot, optional=["hex_scatter"])["landed"] == [3, -12]


@pytest.mark.parametrize(
    ("blast", "yards", "posture", "hits", "pinned"),
    [
        (4, 0, "standing", 4, True),
        (4, 1, "prone", 2, True),
        (4, 3, "prone", 1, True),
        (2, 3, "standing", 0, True),
        (6, 4, "standing", 0, False),
    ],
)
def test_a_blast(blast, yards, posture, hits, pinned):
    tokens = [ash({**LAUNCHER, "blast": blast}), bo((yards, -20), token={"posture": posture})]
    result = fight(tokens, step(answers={"attack": 10, "damage": 2}, at=[0, -20]))
    assert (len(result["hits"]), "pinned" in result["Bo"]["conditions"], needs(result, "nerve")) == (hits, pinned, [])


def test_a_lob_over_a_wall_is_indirect_and_the_wall_shields_the_thrower():
    tokens, cover = [ash(GRENADE), bo((0, -4))], [wall(-1.5, 3)]
    assert fight(tokens, step(at=[0, -3]), cover=cover)["refused"]
    assert drag(scene_of(tokens, cover=cover), hexes=((0, -3),)).options.indirect
    answers = {"attack": 10, "scatter_distance": 1, "damage": 9}
    result = fight(tokens, step(answers=answers, at=[0, -3], indirect=True), cover=cover)
    assert (injuries(result, "Bo"), injuries(result, "Ash")) == ([9, 9, 9], [1])


def test_each_grenade_must_be_primed():
    tokens, throw = [ash(GRENADE)], step(at=[0, -20])
    assert "readied" in fight(tokens, throw, throw)["refused"]
    assert fight(tokens, throw, step("ready"), throw)["Ash"]["ammo"] == {"Grenade": 1}
    assert drag(scene_of([ash({**GRENADE, "ready": False})]), hexes=((0, -9),)).options.draw
    one_action, both = step("roll_actions", {"actions": [4, 2, 2, 2]}), then(at=[0, -20], draw=True)
    assert "2 actions" in fight([ash({**GRENADE, "ready": False})], one_action, both)["refused"]


def test_a_grenade_beyond_range_scatters_without_a_cap():
    result = fight([ash(GRENADE, s=25)], step(answers={"scatter_distance": 20, "scatter": 180}, at=[0, -30]))
    assert (result["landed"], needs(result, "attack")) == ([0, 12], [])


@pytest.mark.parametrize(("yards", "hits"), [(21, 1), (22, 0)])
def test_the_range_of_a_throw(yards, hits):
    assert len(fight([ash(KNIFE, s=51), bo((0, -yards))], step(answers={"attack": 1}))["hits"]) == hits


def test_a_knife_is_drawn_as_it_is_thrown_and_strength_adds_damage():
    result = fight([ash({**KNIFE, "ready": False}, s=79), bo()], step(answers={"attack": 50}))
    assert rolls(result, "damage")[0]["dice"] == "1d+2"


def test_a_knife_that_misses_scatters_and_can_be_picked_up():
    tokens, throw = [ash(KNIFE), bo()], step(answers={"scatter_distance": 3, "scatter": 180})
    result = fight(tokens, throw)
    assert (rolls(result, "scatter_distance")[0]["dice"], result["landed"], result["Ash"]["ammo"]) == (
        "1d",
        [0, -2],
        {"Knife": 1},
    )
    assert fight(tokens, throw, step("pick_up"))["refused"]
    back = fight(tokens, throw, step("move", to=[0, -1]), step("pick_up"), step("pick_up"))
    assert (back["Ash"]["ammo"], bool(back["refused"])) == ({"Knife": 2}, True)


def test_a_knife_that_hits_goes_with_its_victim():
    steps = step(answers={"attack": 50}), step("move", actor="Bo", to=[0, -9]), step("pick_up", actor="Bo")
    result = fight([ash(KNIFE), bo()], *steps)
    assert distance(result["steps"][0]["landed"], (0, -5)) == 0
    assert result["Bo"]["ammo"] == {"Knife": 1}


def test_any_object_can_be_thrown():
    chair = {"name": "Chair", "type": "thrown", "range": "A", "acc": -20, "weight": 30}
    assert needs(fight([ash(chair), bo((0, -10))], step()), "attack") == [30]
