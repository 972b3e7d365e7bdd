"""Afflictions and suffocation, from the failed roll to recovery."""

import pytest

from tests.playing import needs
from tests.rules.gurps.range_day import fight, figure, scene_after, shooter, shot, step


def stunner(inflicts, **fields):
    return shooter(damage="", resist=-4, inflicts=inflicts, **fields)


@pytest.mark.parametrize("fields", [{}, {"area": 2}])
def test_recovering_from_a_stunning_affliction_takes_its_penalty(fields):
    steps = shot({"resist": 7}), step("pass", answers={"recover": 7}), step("pass", answers={"recover": 6})
    tokens = [stunner("stunned", **fields), figure()]
    assert fight(tokens, *steps[:2])[1]["B"]["conditions"] == ["stunned"]
    result, after = fight(tokens, *steps)
    assert (needs(result, "recover"), after["B"]["conditions"]) == ([6], [])


@pytest.mark.parametrize("condition", ["unconscious", "blind", "immobile"])
def test_other_afflictions_last_a_minute_for_each_point_of_failure(condition):
    scene = scene_after([stunner(condition), figure()], shot({"resist": 8}))
    assert scene.named("B").conditions == (condition,)
    assert scene.named("B").sheets["gurps"].state.lasting == {condition: 120}
    tokens = [shooter(), figure(state={"lasting": {condition: 1}}, token={"conditions": [condition]})]
    assert [fight(tokens, *[step("pass", "B")] * n)[1]["B"]["conditions"] for n in (1, 2)] == [[condition], []]


def test_an_affliction_cures_nothing_that_the_victim_already_had():
    scene = scene_after([stunner("blind"), figure(token={"conditions": ["blind"]})], shot({"resist": 8}))
    assert scene.named("B").sheets["gurps"].state.lasting == {}


@pytest.mark.parametrize(("seconds", "roll", "iq"), [(120, 18, 10), (121, 10, 10), (121, 11, 9)])
def test_over_two_minutes_without_air_risks_a_point_of_iq(seconds, roll, iq):
    scene = scene_after([shooter({"state": {"airless": seconds}})], step("pass", answers={"brain_damage": roll}))
    assert scene.named("A").sheets["gurps"].iq == iq
