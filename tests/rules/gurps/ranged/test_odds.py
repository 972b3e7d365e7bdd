from collections import defaultdict

import icepool
import pytest

from tacmap.play.run.perform import perform, plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.gurps.model.options import AttackOptions
from tacmap.schema import read
from tests.playing import encounter_of
from tests.rules.gurps.range_day import figure, planned, shooter, wall


def test_a_burst_agrees_with_icepool():
    three_d, rolled = 3 @ icepool.d6, 2 @ icepool.d6 + 2

    def injury(basic, dr=5):
        return basic.map(lambda each: max(0, each - dr) * 3 // 2)

    rows = {3: injury(rolled * 3), 4: injury(rolled, 2), 5: injury(rolled * 2), 6: injury(icepool.Die([14]))}
    rows |= {18: rows[3], 17: rows[4], 16: rows[5], 15: rows[6]}
    one, critical = injury(rolled), three_d.map(lambda row: rows.get(row, injury(rolled)))

    def burst(attack):
        hits = min(9, 1 + (12 - attack) // 2)
        if attack <= 4:
            return critical + (hits - 1) @ one
        return (
            three_d.map(lambda dodge: 0 if dodge <= 4 else max(0, hits - max(0, 10 - dodge))) @ one
            if attack <= 12
            else 0
        )

    def single(attack):
        return critical if attack <= 4 else three_d.map(lambda dodge: one if dodge > 9 else 0) if attack <= 10 else 0

    jammed = three_d.map(lambda row: three_d.map(single) if 9 <= row <= 11 else 0)
    exact = three_d.map(lambda attack: jammed if attack >= 17 else burst(attack))
    odds = planned([shooter(damage="2d+2 pi+", rof="10"), figure(hp=20, dr=5)], options={"shots": 9}).odds
    assert odds.injury[:60] == pytest.approx([float(exact.probability(n)) for n in range(60)])
    assert odds.expected == pytest.approx(float(exact.mean()))
    assert odds.drop == pytest.approx(float(exact.probability(">=", 20)))


def every_outcome(encounter, action, answers, chance, found):
    """Walks the resolver's own questions, weighing each answer."""
    fixed = {
        "knockdown": 3,
        "death": 3,
        "balance": 3,
        "grip": 3,
        "malfunction": 7,
        "critical_miss": 7,
        "defense": "dodge",
    }
    outcome = perform(encounter, action, answers, lambda question: fixed.get(question.purpose))
    if outcome.question is None:
        found[sum(hit.injury for hit in outcome.resolution.hits)] += chance
        return found
    for total, share in outcome.question.dice.outcomes():
        every_outcome(encounter, action, {**answers, outcome.question.key: total}, chance * share, found)
    return found


@pytest.mark.parametrize(
    ("weapon", "options"),
    [
        ({"damage": "9 pi+", "skill": 7}, {"location": "random", "defense": "none"}),
        ({"damage": "6 imp", "skill": 18, "linked": "4 tox", "follow_up": "2 tox"}, {"location": "skull"}),
        ({"damage": "1d+4 pi", "skill": 12}, {"location": "left_leg", "through_cover": True}),
    ],
)
def test_the_odds_are_those_of_the_dice(weapon, options):
    facing = 0 if "defense" in options else 3
    tokens = [shooter(**weapon), figure(hp=12, dr=2, token={"facing": facing})]
    tokens[0]["sheet"]["weapons"][0]["malf"] = 19  # Stoppages, which would multiply the walk, are in test_honest_odds.
    encounter = encounter_of(tokens=tokens, cover=[wall(height=1.3, protection=4)])
    action = Action(1, "shoot", read(options, AttackOptions), targets=(2,))
    odds, found = plan_of(encounter.scene, action).odds, every_outcome(encounter, action, {}, 1, defaultdict(float))
    assert odds.expected == pytest.approx(sum(injury * chance for injury, chance in found.items()))
    assert odds.injury[:60] == pytest.approx([found[n] for n in range(len(odds.injury[:60]))])
