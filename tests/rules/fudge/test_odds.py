"""The odds on the panel, against icepool and against every way that the resolver's dice can fall."""

from collections import Counter

import icepool
import pytest

from tacmap.play.run.perform import perform, plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.options import AttackOptions
from tests.playing import played
from tests.rules.fudge.fights import PLAIN, document, plan, shooter, shot, step, target

FUDGE_DIE = icepool.Die([-1, 0, 1])


def test_a_plain_shot():
    damage = (4 @ FUDGE_DIE).map(lambda roll: roll - PLAIN + 3 if roll >= PLAIN else 0)
    odds = plan().odds
    assert odds.injury == pytest.approx([float(damage.probability(each)) for each in range(9)])
    assert (odds.hit, odds.expected, odds.drop) == pytest.approx((66 / 81, float(damage.mean()), 5 / 81))


def test_three_seconds_of_fire_with_climbing_recoil():
    def second(penalty):
        return icepool.map(
            lambda roll, rounds: (roll - PLAIN - penalty + 3) * rounds if roll >= PLAIN + penalty else 0,
            4 @ FUDGE_DIE,
            icepool.Die([1, 6, 13]),
        )

    held = 4 @ FUDGE_DIE >= 0
    last_two = held.if_else(second(0) + held.if_else(second(0), second(1)), second(1) + second(2))
    damage = held.if_else(second(0) + last_two, second(1) + second(2) + second(3))
    gun = {"mode": "continuous", "cyclic": 13, "recoil": "Fair", "use": {"fired_last_round": True}}
    odds = plan({"seconds": 3}, a=shooter(gun)).odds
    assert odds.expected == pytest.approx(float(damage.mean()))
    assert odds.injury == pytest.approx([float(damage.clip(0, 40).probability(each)) for each in range(41)])


def every_outcome(encounter, action, answers):
    outcome = perform(encounter, action, answers, lambda _: None)
    if (question := outcome.question) is None:
        yield outcome, 1.0
        return
    for answer, chance in question.dice.outcomes() if question.dice else [(question.default, 1.0)]:
        for end, share in every_outcome(encounter, action, {**answers, question.key: answer}):
            yield end, chance * share


@pytest.mark.parametrize(
    ("options", "targets", "encounter"),
    [
        ({}, (2,), document(a=shooter({"thrown": True}), b=target(sheet={"dodge": "Good", "wounds": ["Hurt"]}))),
        ({"shots": 2}, (2,), document(step("aim", target="B"), step("aim", target="B"), step("pass", "B"))),
        ({}, (2,), document(shot(), step("pass"), a=shooter({"mode": "burst", "recoil": "Good"}))),
        ({"die": "closest"}, (2,), document(a=shooter({"mode": "continuous", "cyclic": 7, "odf": 1}))),
        (
            {},
            (2,),
            document(a=shooter({"mode": "burst", "shots": 2}), switches={"optional": ["graze", "hit_locations"]}),
        ),
        ({}, (2, 3), document(a=shooter({"mode": "continuous"}), others=[target(19, "C")])),
        (
            {"seconds": 2},
            (2,),
            document(shot(), step("pass"), a=shooter({"mode": "continuous", "cyclic": 1, "recoil": "Good"})),
        ),
    ],
    ids=["dodged", "aimed", "burst with recoil", "closest die", "optional rules", "split", "continuous recoil"],
)
def test_the_odds_are_those_of_the_resolver(options, targets, encounter):
    start = played(**encounter)[0]
    start = perform(start, Action(1, "pass"), {}, lambda _: None, new_turn=start.turn.active != 1).encounter
    action = Action(1, "shoot", AttackOptions(**options), targets=targets)
    damage, hit, landed, drop = Counter(), 0, 0, 0
    for outcome, chance in every_outcome(start, action, {}):
        hits = [each.injury for each in outcome.resolution.hits if each.on == "B"]
        attacks = [roll for roll in outcome.resolution.rolls if (roll.question.purpose, roll.on) == ("attack", "B")]
        damage[min(40, sum(hits))] += chance
        hit += chance * any(roll.total >= roll.question.need for roll in attacks)
        landed += chance * bool(hits)
        drop += chance * is_out(outcome.resolution.token(2))
    odds = plan_of(start.scene, action).odds
    assert (odds.hit, odds.landed, odds.drop) == pytest.approx((hit, landed, drop))
    assert odds.injury == pytest.approx([damage[each] for each in range(max(damage) + 1)])
