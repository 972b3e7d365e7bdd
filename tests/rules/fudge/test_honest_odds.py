"""The panel's odds against seeded rolls, for every kind of weapon and of defence."""

import math
from random import Random

import pytest

from tacmap.play.run.perform import automatic_answer, perform, plan_of
from tacmap.play.state.encounter import Turn
from tacmap.rules.api.action import Gesture
from tacmap.rules.api.registry import system_of
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.schema import replace
from tests.playing import encounter_of
from tests.rules.fudge.fights import document, shooter, target, wall

TRIES = 200
WARM = {"recoil": "Good", "use": {"fired_last_round": True, "firings": 2}}
SWORD = {"weapons": [], "melee": [{"skill": "Great", "odf": 3}]}
FIGHTS = {
    "single shots": document(a=shooter(WARM)),
    "bursts": document(a=shooter({"mode": "burst", "odf": 1, **WARM})),
    "continuous": document(a=shooter({"mode": "continuous", "odf": 0, **WARM}), switches={"optional": ["graze"]}),
    "bow at a shield": document(a=shooter({"muscle": True}, {"strength": 2}), b=target(sheet={"shield": "large"})),
    "throw dodged": document(a=shooter({"thrown": True})),
    "throw parried": document(a=shooter({"thrown": True}), b=target(sheet={"parry": "Great"})),
    "shot dodged": document(b=target(sheet={"supernormal": True}), switches={"optional": ["hit_locations"]}),
    "cover": document(cover=[wall(protection=2)]),
    "charge": document(a=shooter(sheet=SWORD), b=target(3, sheet=SWORD)),
    "blow dodged": document(a=shooter(sheet=SWORD), b=target(1), switches={"optional": ["alternating"]}),
}


@pytest.mark.parametrize("fight", FIGHTS)
def test_the_shown_odds_are_what_the_dice_give(fight):
    start, random = encounter_of(**FIGHTS[fight]), Random(1)
    action = system_of(start.scene).draft(start.scene, Gesture(1, targets=(2,)))
    start = replace(start, turn=Turn(round=1, active=1))
    odds, landed, drops, damage = plan_of(start.scene, action).odds, 0, 0, 0
    for _ in range(TRIES):
        resolution = perform(start, action, {}, lambda question: automatic_answer(question, random)).resolution
        hits = [hit.injury for hit in resolution.hits if hit.on == "B"]
        landed, drops = landed + bool(hits), drops + is_out(resolution.token(2))
        damage += min(sum(hits), len(odds.injury) - 1)
    mean = sum(n * chance for n, chance in enumerate(odds.injury))
    spread = sum((n - mean) ** 2 * chance for n, chance in enumerate(odds.injury))
    assert damage / TRIES == pytest.approx(mean, abs=3 * math.sqrt(spread / TRIES))
    for count, chance in ((landed, odds.landed), (drops, odds.drop)):
        assert count / TRIES == pytest.approx(chance, abs=3 * math.sqrt(chance * (1 - chance) / TRIES) + 1 / TRIES)
