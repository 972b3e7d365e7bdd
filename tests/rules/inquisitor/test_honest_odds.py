"""The odds that the panel shows against seeded rolls, for every kind of weapon and protection."""

from math import sqrt
from random import Random
from statistics import fmean, pstdev

import pytest

from tacmap.play.run.perform import automatic_answer, plan_of
from tacmap.rules.engine.dispatch import resolve_action
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.model.injuries import out_of_action_condition
from tacmap.rules.inquisitor.system import SYSTEM
from tacmap.schema import replace
from tests.rules.inquisitor.fights import FLAMER, GRENADE, KNIFE, LAUNCHER, RIFLE, ash, bo, drag, scene_of, wall

TRIALS = 200
SWORD = {"name": "Sword", "reach": 3, "damage": "2D6", "parry": -10}
FIGHTING = {"engaged": [3]}
ATTACKS = {
    "single shot, armour": (RIFLE, {}, {"armour": {"chest": 5, "all": 2}}),
    "semi-auto, force field": (RIFLE, {"mode": "semi", "shots": 2}, {"force_field": "D6"}),
    "full auto, ablative": (RIFLE, {"mode": "full"}, {"ablative": 4}),
    "laser, reflective": ({**RIFLE, "kind": "laser"}, {"location": "head"}, {"armour": 2, "reflective": True}),
    "flame, heatproof": (FLAMER, {}, {"armour": 1, "heatproof": True}),
    "thrown knife": (KNIFE, {}, {}),
    "grenade": (GRENADE, {}, {"armour": 4}),
    "indirect shell": (LAUNCHER, {"indirect": True}, {"force_field": "D6"}),
    "into a close combat": (RIFLE, {}, FIGHTING),
    "sword, parry": (SWORD, {"defense": "parry"}, {"melee": [SWORD], "armour": 3, "force_field": "D6"}),
    "sword, dodge": (SWORD, {"defense": "dodge", "location": "head"}, {"ws": 20}),
    "flail, shield": ({**SWORD, "hits": "D3"}, {"defense": "parry"}, {"melee": [{"kind": "shield", "armour": 3}]}),
    "heavy axe, no defence": ({**SWORD, "strength": 99, "damage": "3D6"}, {"defense": "none"}, {"ablative": 2}),
}


def close(seen, shown, spread):
    return abs(fmean(seen) - shown) <= 3.5 * spread / sqrt(TRIALS) + 1e-9


@pytest.mark.parametrize("name", ATTACKS)
def test_shown_odds_match_resolved_rolls(name):
    weapon, options, protection = ATTACKS[name]
    attacker = ash(weapons=[], melee=[weapon], s=70) if "reach" in weapon else ash(weapon, s=70)
    tokens = [attacker, bo(t=40, **protection), *([bo((1, -6), "Cy")] if protection == FIGHTING else [])]
    scene = scene_of(tokens, cover=[wall(-4.5)])
    action = drag(scene, (2,))
    action = replace(action, options=replace(action.options, **options))
    plan, random = plan_of(scene, action), Random(13)
    assert not plan.refusals
    landed, injuries, dropped = [], [], []
    for _ in range(TRIALS):
        run = Resolution(scene, {}, lambda q: "no" if q.purpose == "counter" else automatic_answer(q, random))
        resolve_action(SYSTEM.actions, run, action)
        hits = [hit.injury for hit in run.hits if hit.on == "Bo"]
        landed.append(bool(hits))
        injuries.append(sum(hits))
        dropped.append(bool(out_of_action_condition(run.token(2))))
    odds = plan.odds
    assert close(landed, odds.landed, sqrt(odds.landed * (1 - odds.landed)))
    assert close(injuries, odds.expected, pstdev(injuries))
    assert close(dropped, odds.drop, sqrt(odds.drop * (1 - odds.drop)))
