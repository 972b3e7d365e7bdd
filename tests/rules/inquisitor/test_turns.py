"""Action dice, risky actions, movement, overwatch, pinning and reloading."""

import pytest

from tacmap.rules.inquisitor.actions.action_dice import mishap_chance
from tacmap.rules.inquisitor.system import SYSTEM
from tests.playing import injuries, log_of, needs, rolls
from tests.rules.inquisitor.fights import GRENADE, RIFLE, after, ash, bo, fight, plan, scene_of, step, then, wall

PLASMA = {**RIFLE, "kind": "plasma"}
UNLUCKY = step("roll_actions", {"actions": [1, 1, 6, 4]})
RUBBLE = {"material": "rubble", "polygon": [[-9, -2.5], [9, -2.5], [9, -3.5], [-9, -3.5]]}


@pytest.mark.parametrize(
    ("dice", "declared", "won"), [([4, 5, 3, 6], 4, 3), ([4, 5, 3, 6], 2, 2), ([3, 2, 3, 2], 4, 1)]
)
def test_each_four_or_more_buys_a_declared_action(dice, declared, won):
    result = fight([ash(), bo()], step("roll_actions", {"actions": dice}, declared=declared), *[then()] * 4)
    assert sum(not each["refused"] for each in result["steps"][1:]) == won


def test_two_weapons_and_a_move_share_one_action():
    steps = step("roll_actions", {"actions": 2}), then("move", to=[0, -1]), then(combined=True, two_weapons=True)
    result = fight([ash(), bo()], *steps, then(combined=True, two_weapons=True, off_hand=True), then(two_weapons=True))
    assert [needs(each, "attack") for each in result["steps"][2:]] == [[35], [15], []]


def test_the_chance_of_a_mishap():
    assert [round(100 * mishap_chance(dice), 1) for dice in range(1, 7)] == [16.7, 25.0, 29.6, 32.5, 34.4, 35.8]


def test_nothing_is_risky_without_the_dice_or_with_enough_sixes():
    assert needs(fight([ash(PLASMA), bo()], step()), "attack") == [60]
    assert needs(fight([ash(PLASMA), bo()], step("roll_actions", {"actions": [1, 6, 2, 2]}), then()), "attack") == [60]
    assert needs(fight([ash(), bo()], UNLUCKY, then()), "attack") == [60]


@pytest.mark.parametrize(("roll", "dice", "picked_up"), [(2, ["2d+2"], False), (3, ["2d"], False), (5, [], True)])
def test_plasma_mishaps(roll, dice, picked_up):
    mishap = then(answers={"mishap": roll, "mishap_damage": 5, "cooling": 2})
    result = fight([ash(PLASMA, t=200), bo()], UNLUCKY, mishap, step(), step("pick_up", same_turn=True))
    lost = result["steps"][1]
    assert ([each["dice"] for each in rolls(lost, "mishap_damage")], needs(lost, "attack")) == (dice, [])
    assert [hit["location"] for hit in lost["hits"]] == ["right_arm"] * len(dice)
    assert result["steps"][2]["refused"]
    assert (not result["refused"]) == picked_up


def test_a_hot_weapon_cools():
    mishap = then(answers={"mishap": 3, "cooling": 2})
    result = fight([ash(PLASMA, t=200), bo()], UNLUCKY, mishap, step("pass"), step("pick_up"), then())
    assert needs(result, "attack") == [60]


@pytest.mark.parametrize(("roll", "landed", "hits"), [(1, [0, 0], 4), (4, [0, 2], 2), (5, None, 0)])
def test_grenade_mishaps(roll, landed, hits):
    throw = then(answers={"mishap": roll, "mishap_distance": 2, "scatter": 180}, at=[0, -15])
    result = fight([ash(GRENADE, t=200)], UNLUCKY, throw)
    assert (result["landed"], len(injuries(result, "Ash")), result["Ash"]["ammo"]) == (landed, hits, {"Grenade": 2})


def test_only_the_first_risky_action_goes_wrong():
    steps = step("roll_actions", {"actions": [1, 4, 4, 4]}), then(answers={"mishap": 6}, at=[0, -15])
    assert needs(fight([ash(GRENADE)], *steps, then(at=[0, -15], draw=True)), "attack") == [60]


def test_a_jam_takes_two_actions_to_clear():
    steps = UNLUCKY, then(), step("ready"), then(), then("ready"), then()
    result = fight([ash({**RIFLE, "jams": True}), bo()], *steps)
    assert [bool(each["refused"]) for each in result["steps"]] == [False, False, False, True, False, False]


@pytest.mark.parametrize(("reload", "loaded"), [("2", [0, 30]), ("(3)", [3, 6]), ("X", [0, 0]), ("2 turns", [0, 30])])
def test_reloading(reload, loaded):
    tokens = [ash({**RIFLE, "loaded": 0, "reload": reload})]
    assert [fight(tokens, *[step("ready")] * n)["Ash"]["ammo"]["Rifle"] for n in (1, 2)] == loaded


@pytest.mark.parametrize(
    ("pace", "yards"), [("sneak", 2), ("crawl", 2), ("walk", 4), ("evade", 5), ("run", 6), ("sprint", 10)]
)
def test_yards_an_action(pace, yards):
    def refused(far):
        return bool(
            fight([ash()], step("roll_actions", {"actions": 2}), then("move", to=[0, -far], pace=pace))["refused"]
        )

    assert [refused(yards), refused(yards + 1)] == [False, True]


def test_a_drag_picks_its_pace_and_waits_only_for_several_actions():
    scene = scene_of([ash()])
    plans = [plan(scene, "move", (), ((0, -yards),)) for yards in (4, 6, 10, 12, 41)]
    assert [each.controls[0].value for each in plans] == ["walk", "run", "sprint", "run", "sprint"]
    assert [each.waits for each in plans] == [False, False, False, True, True]
    assert [bool(each.refusals) for each in plans] == [False] * 4 + [True]


def test_difficult_ground_costs_a_yard_and_trips_a_sprinter():
    scene = scene_of([ash()], cover=[RUBBLE])
    assert plan(scene, "move", (), ((0, -4),)).controls[0].value == "run"
    assert {(0, 10), (0, -9), (0, -10)} & set(SYSTEM.reach(scene, scene.token(1))) == {(0, 10), (0, -9)}
    result = fight([ash()], UNLUCKY, then("move", to=[0, -9], pace="sprint"), cover=[RUBBLE])
    assert (result["Ash"]["hex"], result["Ash"]["posture"]) == ([0, -3], "prone")


WATCH = step("overwatch", at=[0, -10])
CROSSER = [ash(), bo((5, -10))]


def cross(**answers):
    return step("move", answers, "Bo", to=[-5, -10])


def test_overwatch_fires_once_and_the_mover_goes_on():
    result = fight(CROSSER, WATCH, cross())
    assert (needs(result, "attack"), result["Bo"]["hex"]) == ([50], [-5, -10])


def test_a_mover_pinned_by_overwatch_stops_and_loses_his_own_shot():
    assert fight(CROSSER, WATCH, cross(nerve=100))["Bo"]["hex"] == [2, -10]
    charge = step(answers={"nerve": 100}, actor="Bo", target="Ash", moving={"pace": "run", "to": [0, -10]})
    result = fight([ash(), bo((5, -10), weapons=[RIFLE])], WATCH, charge)
    assert [roll["by"] for roll in rolls(result, "attack")] == ["Ash"]


def test_when_overwatch_does_not_fire():
    assert not fight(CROSSER, WATCH, cross(overwatch="hold"))["rolls"]
    assert not fight(CROSSER, WATCH, step("pass"), cross())["rolls"]
    assert not fight([ash(), bo((5, -10), token={"side": "players"})], WATCH, cross())["rolls"]
    beside = step("overwatch", at=[0, -1]), step("move", actor="Bo", to=[2, -1])
    assert not fight([ash(), bo((4, -2))], *beside)["rolls"]


def test_a_watched_area_is_four_yards_across():
    assert not fight(CROSSER, step("overwatch", zones=[[0, -8], [0, -12]]))["refused"]
    assert fight(CROSSER, step("overwatch", zones=[[0, -8], [0, -13]]))["refused"]


def test_one_nerve_test_an_action_with_a_bonus_only_if_all_miss():
    assert needs(fight([ash(), bo()], step(shots=2)), "nerve") == [70]
    assert needs(fight([ash(), bo()], step(answers={"attack": [99, 30]}, shots=2)), "nerve") == [50]
    assert needs(fight([ash(), bo(token={"conditions": ["stunned"]}, stun_turns=3)], step()), "nerve") == []


@pytest.mark.parametrize(
    ("cover", "die", "end"),
    [
        ([], 6, -5),
        ([wall(-5.6)], 6, -5),
        ([wall(-9.5)], 2, -7),
        ([wall(-9.5)], 6, -9),
        ([wall(-9.5), wall(-2.5, 0.5)], 6, -3),
    ],
)
def test_the_dive_for_the_nearest_cover(cover, die, end):
    result = fight([ash(), bo()], step(answers={"nerve": 71, "dive": die}), cover=cover)["Bo"]
    assert (result["hex"], result["posture"], result["conditions"]) == ([0, end], "prone", ["pinned"])


def test_a_pinned_figure_spends_its_next_action_recovering():
    tokens = [ash(token={"conditions": ["pinned"]}), bo()]
    assert "pinned" in fight(tokens, step())["refused"]
    assert not fight(tokens, step("recover"), then())["refused"]
    result = fight(tokens, step("roll_actions", {"actions": [4, 4, 2, 2]}), then(), then())
    assert [bool(each["refused"]) for each in result["steps"]] == [False, False, True]


def test_the_players_read_no_secret_figure():
    def read(**sheet):
        shot = step(answers={"attack": 30, "damage": 9}, actor="Bo", target="Ash")
        return log_of(after([ash(t=200), bo(**sheet)], shot), public=True)

    assert read(bs=50, weapons=[RIFLE]) == read(bs=99, armour=5, weapons=[{**RIFLE, "loaded": 2}])
    hidden = bo(token={"hidden": True}, weapons=[RIFLE])
    assert "Bo" not in log_of(after([ash(), hidden], step(actor="Bo", target="Ash")), public=True)
