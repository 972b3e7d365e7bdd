import pytest

from tacmap.play.odds.compare import comparable, compare, ranked
from tacmap.play.odds.maps import finished
from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Gesture
from tacmap.rules.api.registry import SYSTEMS, system_of
from tacmap.text import render
from tests.benchmarks.scenes import long_gun
from tests.playing import armed, encounter_of


def options_in(system, yards=12):
    tokens = [{"name": "Scout", "side": "players"}, {"name": "Guard", "hex": [0, yards]}]
    scene = armed(encounter_of(system=system, tokens=tokens).scene, long_gun(system))
    rules = system_of(scene)
    action = rules.draft(scene, Gesture(1, targets=(2,)))
    plan = plan_of(scene, action)
    assert comparable(action, plan)
    return scene, {render(each.label): each for each in finished(compare(scene, action, plan))}


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_option_has_the_odds_of_its_own_plan_and_aiming_helps(system):
    scene, options = options_in(system, yards=8)
    aim = options.pop("Aim one more turn")
    assert aim.action.kind == "aim"
    assert aim.odds.expected > options["As it stands"].odds.expected
    assert len(options) > 1
    for option in options.values():
        plan = plan_of(scene, option.action)
        assert (plan.odds, plan.refusals) == (option.odds, ())


def test_locations_and_shot_counts_are_ranked_but_not_counts_that_gain_nothing():
    _, options = options_in("gurps")
    assert {"Vitals", "Right arm", "Shots: 5", "Shots: 9"} <= options.keys()
    assert "Shots: 10" not in options
    for by_drop, figure in ((False, "expected"), (True, "drop")):
        figures = [round(getattr(each.odds, figure), 9) for each in ranked(list(options.values()), by_drop)]
        assert figures == sorted(figures, reverse=True)
