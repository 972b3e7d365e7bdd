"""Rates of fire, ammunition, recoil, bursts, continuous fire and opposed throws."""

import pytest

from tests.playing import injuries, needs, rolls
from tests.rules.fudge.fights import PLAIN, fight, gun, last, need, shooter, shot, step, target

READY = step("ready")
HIT = {"attack": PLAIN}
BUNCH = [target(name="C", hex=[2, -21]), target(name="D", hex=[4, -22])]


def automatic(**fields):
    return shooter({"mode": "continuous", **fields})


def test_a_tie_hits_and_the_degree_adds_to_the_damage():
    assert [injuries(last(shot({"attack": roll})), "B") for roll in (-2, -1, 1)] == [[], [3], [5]]


def test_a_round_holds_only_so_many_firings():
    assert needs(last(shot(shots=3)), "attack") == [PLAIN] * 3
    assert last(shot(shots=4))["refused"]
    assert last(shot(shots=3), shot(same_turn=True))["refused"]
    assert not last(shot(shots=3), shot(shots=3))["refused"]
    assert last(shot(seconds=4), a=automatic())["refused"]


@pytest.mark.parametrize("rounds", [2, 6, 12])
def test_a_slow_weapon_spends_the_rounds_between_reloading(rounds):
    a = shooter({"rof": f"1/{rounds}", "shots": 1})
    assert last(shot(), *[READY] * (rounds - 2), step("pass"), shot(), a=a)["refused"]
    assert need(shot(), *[READY] * (rounds - 1), shot(), a=a) == PLAIN


def test_ready_draws_and_then_reloads():
    a = shooter({"ready": False, "shots": 6, "loaded": 0})
    result = fight(shot(), READY, shot(), READY, shot(), a=a)
    assert [bool(each["refused"]) for each in result["steps"]] == [True, False, True, False, False]
    assert result["tokens"]["A"]["ammo"] == {"Gun": 5}


def test_ammunition_limits_the_firings_and_never_falls_below_nothing():
    a = shooter({"shots": 2})
    assert last(shot(shots=3), a=a)["refused"]
    assert fight(shot(shots=3, force=True), a=a)["tokens"]["A"]["ammo"] == {"Gun": 0}


def test_recoil_is_rolled_for_each_shot_of_a_consecutive_round_and_does_not_add_up():
    a = shooter({"recoil": "Good"}, {"strength": "Mediocre"})
    first, second = fight(shot(shots=3), shot({"recoil": [1, 1, 2]}, shots=3), a=a)["steps"]
    assert not rolls(first, "recoil")
    assert (needs(second, "recoil"), needs(second, "attack")) == ([2, 2, 2], [PLAIN + 1, PLAIN + 1, PLAIN])


def test_firing_every_other_round_avoids_recoil():
    assert not rolls(last(shot(), step("pass"), shot(), a=shooter({"recoil": "Good"})), "recoil")


def test_continuous_recoil_climbs_until_a_round_of_rest():
    fire = shot({"recoil": [4, -4]}, seconds=3)
    first, second, third, _, fourth = fight(fire, fire, fire, step("pass"), fire, a=automatic(recoil="Fair"))["steps"]
    climbs = [[each - PLAIN for each in needs(result, "attack")] for result in (first, second, third, fourth)]
    assert climbs == [[0, 0, 0], [0, 1, 2], [3, 4, 5], [0, 0, 0]]
    assert [len(rolls(result, "recoil")) for result in (first, second, third, fourth)] == [0, 2, 0, 0]


@pytest.mark.parametrize(("same_turn", "penalty"), [(True, 0), (False, 1)])
def test_recoil_is_rolled_only_after_the_first_round_of_fire(same_turn, penalty):
    assert need(shot(), shot({"recoil": -4}, same_turn=same_turn), a=automatic(recoil="Fair")) == PLAIN + penalty


def test_the_gm_can_waive_recoil():
    assert not rolls(last(shot(seconds=3, off=["recoil"]), a=automatic(recoil="Fair")), "recoil")


@pytest.mark.parametrize(("loaded", "die", "hits"), [(30, -1, 1), (30, 0, 2), (30, 1, 3), (2, 1, 2)])
def test_a_burst_is_three_rounds(loaded, die, hits):
    result = fight(shot({**HIT, "rounds": die}), a=shooter({"mode": "burst", "shots": loaded}))
    assert injuries(result["steps"][0], "B") == [3] * hits
    assert result["tokens"]["A"]["ammo"] == {"Gun": max(0, loaded - 3)}


def test_only_a_weapon_with_the_setting_changes_mode():
    assert injuries(last(shot(HIT, mode="single"), a=shooter({"mode": "burst"})), "B") == [3]
    assert last(shot(mode="burst"))["refused"]
    assert last(shot(mode="single"), a=automatic())["refused"]
    assert not last(shot(mode="single"), a=automatic(selective=True))["refused"]


def test_each_burst_has_one_target_and_several_targets_are_wild():
    spray = step("spray", targets=["B", "C"], answers={"attack": 1, "rounds": 1})
    result = fight(spray, a=shooter({"mode": "burst", "shots": 30}), others=BUNCH)
    assert needs(result["steps"][0], "attack") == [PLAIN + 2] * 2
    assert injuries(result["steps"][0], "C") == [3] * 3
    assert result["tokens"]["A"]["ammo"] == {"Gun": 24}


@pytest.mark.parametrize(
    ("fields", "hits"), [({}, [1, 5, 10]), ({"cyclic": 13}, [1, 6, 13]), ({"shots": 3}, [1, 1, 3])]
)
def test_a_second_of_fire_hits_with_one_round_half_or_all(fields, hits):
    results = [last(shot({**HIT, "rounds": die}), a=automatic(**fields)) for die in (-1, 0, 1)]
    assert [len(result["hits"]) for result in results] == hits


@pytest.mark.parametrize(("cyclic", "sides", "hits"), [(10, 10, 10), (13, 12, 12), (9, 8, 8), (17, 20, 17), (3, 4, 3)])
def test_the_closest_die_never_gives_more_rounds_than_were_fired(cyclic, sides, hits):
    result = last(shot({**HIT, "rounds": sides}, die="closest"), a=automatic(cyclic=cyclic))
    assert (rolls(result, "rounds")[0]["dice"], len(result["hits"])) == (f"1d{sides}", hits)


def test_the_table_can_prefer_the_closest_die():
    result = last(shot(HIT), a=automatic(), switches={"optional": ["closest_die"]})
    assert rolls(result, "rounds")[0]["dice"] == "1d10"


def test_ten_rounds_over_three_targets_are_three_each_at_most():
    spray = step("spray", targets=["B", "C", "D"], answers={"attack": 1, "rounds": [1, 0, -1]})
    result = fight(spray, a=automatic(shots=50), others=BUNCH)
    assert needs(result["steps"][0], "attack") == [PLAIN + 2] * 3
    assert [len(injuries(result["steps"][0], name)) for name in "BCD"] == [3, 1, 1]
    assert result["tokens"]["A"]["ammo"] == {"Gun": 40}


def test_split_fire_takes_targets_far_apart_but_needs_a_round_for_each():
    assert last(step("spray", targets=["B", "D"]), a=automatic(), others=BUNCH)["refused"] is None
    assert "fewer" in last(step("spray", targets=["B", "C", "D"]), a=automatic(cyclic=2), others=BUNCH)["refused"]


def test_a_miss_and_then_six_incapacitating_wounds():
    result = fight(shot({"attack": [-4, 1], "rounds": 0}, seconds=2), a=automatic(odf=5, cyclic=13))
    assert injuries(result["steps"][0], "B") == [7] * 6
    victim = result["tokens"]["B"]
    assert (victim["wounds"], victim["conditions"]) == (["Incapacitated", "Near Death"], ["dead"])


@pytest.mark.parametrize(
    ("attack", "dodge", "damage"),
    [(1, 2, []), (2, 2, [4]), (-1, -3, [6]), (-2, -4, [])],
    ids=["a tie", "a win by one", "a poor dodge", "short of the difficulty"],
)
def test_a_throw_must_beat_the_dodge_and_meet_the_difficulty(attack, dodge, damage):
    result = last(shot({"attack": attack, "dodge": dodge}), a=shooter({"thrown": True}))
    assert injuries(result, "B") == damage


@pytest.mark.parametrize(
    ("thrown", "fields", "defence", "dodge_needs"),
    [
        (False, {}, "dodge", []),
        (False, {"sheet": {"supernormal": True}}, "dodge", [2]),
        (True, {}, "none", []),
        (True, {"conditions": ["evading"]}, "dodge", []),
        (True, {"sheet": {"wounds": ["Hurt"]}}, "dodge", [3]),
        (True, {"sheet": {"wounds": ["Incapacitated"]}}, "dodge", []),
        (True, {"sheet": {"parry": "Great"}}, "parry", [0]),
        (True, {}, "parry", []),
    ],
)
def test_who_may_oppose_an_attack(thrown, fields, defence, dodge_needs):
    result = last(shot({"attack": 1, "defense": defence}), a=shooter({"thrown": thrown}), b=target(**fields))
    assert needs(result, "dodge") == dodge_needs


@pytest.mark.parametrize(("muscle", "damage"), [(False, 3), (True, 6)])
def test_strength_and_scale_add_only_to_a_muscle_powered_weapon(muscle, damage):
    a = shooter(sheet={"strength": "Great", "scale": 1, "weapons": [gun(muscle=muscle)]})
    assert injuries(last(shot(HIT), a=a), "B") == [damage]
