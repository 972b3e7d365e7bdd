"""The odds on the panel against resolved rolls, for every kind of weapon and defence.

The chance to get past the defence is checked exactly, by walking the resolver's own questions. Injury is checked on a
seeded sample, which TACMAP_ODDS_SAMPLE=4000 enlarges.
"""

import math
import os
import statistics
from random import Random
from typing import get_args

import pytest

from tacmap.play.run.perform import perform, plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.gurps.model.in_hand import in_hand
from tacmap.rules.gurps.model.options import AttackOptions, Defence
from tacmap.rules.gurps.model.weapon import Kind
from tacmap.schema import read
from tests.playing import encounter_of
from tests.rules.gurps.range_day import figure, shooter

SAMPLE = int(os.environ.get("TACMAP_ODDS_SAMPLE", "40"))
STANDARD_ERRORS = 4.5
ONE = {"rof": "1", "shots": "", "range": "30/60"}
ARROW = {**ONE, "kind": "bow", "damage": "2d imp"}
BOLAS = {**ONE, "kind": "bolas", "damage": "1d cr"}
SWORD = {"melee": [{"name": "Sword", "skill": 14, "damage": "2d cut", "reach": "1"}]}
FLIMSY = {"shield": 3, "shield_dr": 2, "shield_hp": 12}

CASES = {
    "pistol": ({}, "dodge", {}),
    "burst": ({"rof": "10", "skill": 12}, "dodge_and_drop", {}),
    "musket": ({**ONE, "tl": 3, "skill": 18}, "none", {}),
    "shotgun": ({"rof": "3x9", "damage": "1d pi", "range": "20/60", "rcl": "1", "tl": 4, "skill": 9}, "dodge", {}),
    "hollow-points": ({"kind": "revolver", "load": "hollow_point"}, "dodge", {"dr": 2}),
    "laser": ({"kind": "beam", "damage": "3d(2) burn"}, "dodge", {"dr": 6, "hardened": 1}),
    "shell": ({"follow_up": "1d cr ex", "damage": "2d pi"}, "none", {"dr": 6}),
    "arrow": (ARROW, "block", {"shield": 2}),
    "arrow through a shield": (ARROW, "block", FLIMSY),
    "bolt": ({**ARROW, "kind": "crossbow", "load": "bodkin"}, "dodge", FLIMSY),
    "knife": ({**ONE, "kind": "thrown", "damage": "1d imp"}, "parry", SWORD),
    "two defences": (ARROW, "block", {"shield": 1, "state": {"maneuver": "defend", "guard": "double"}}),
    "harpoon": ({**ONE, "kind": "harpoon", "damage": "2d imp"}, "block", {"shield": 1}),
    "fireball": ({**ONE, "kind": "innate", "damage": "2d burn", "missile_spell": True}, "block", {"shield": 2}),
    "bolas at a bare parry": (BOLAS, "parry", {"parry": 10}),
    "bolas at a sword": (BOLAS, "parry", SWORD),
    "net": ({**ONE, "kind": "net", "damage": ""}, "dodge", {}),
    "lariat": ({**ONE, "kind": "lariat", "damage": ""}, "parry", {"parry": 10}),
    "molotov": ({**ONE, "kind": "molotov", "damage": "", "skill": 16}, "dodge", {"dr": 3}),
    "grenade": ({**ONE, "kind": "grenade", "damage": "1d cr ex"}, "dodge", {}),
    "flask": ({**ONE, "kind": "grenade", "flask": True, "damage": "1d cor"}, "block", {"shield": 1}),
}
DECIDING = ("attack", "malfunction", "dodge", "block", "parry")
"""The rolls that decide whether a hit gets past the defence. A shield that can be pierced is left to the sample."""


def reached(resolution):
    """Whether the shot hit, as opposed to the fragments of a gun that blew up."""
    return (2, "hit") in resolution.fates and all(roll.question.purpose != "fragment" for roll in resolution.rolls)


def on_target(resolution):
    """For what scatters: the attack was neither wide nor turned aside."""
    fates = {fate for _, fate in resolution.fates}
    return resolution.landed == (0, -5) and not fates & {"dodged", "blocked"}


def alike(question, burst, malf):
    """The totals of a roll with their chances, taking one for each run of totals that mean the same here."""
    runs = {}
    for total, chance in question.dice.outcomes():
        if question.purpose == "malfunction":
            meaning = sum(total >= edge for edge in (5, 9, 12, 15))
        else:
            margin = max(-1, question.need - total) if burst else total <= question.need
            critical = total <= 4 or total <= min(6, question.need - 10)
            meaning = critical, margin, total >= 17, total - question.need >= 10, total >= malf
        first, share = runs.get(meaning, (total, 0))
        runs[meaning] = first, share + chance
    return runs.values()


def exactly(encounter, action, landed, answers):
    def source(question):
        if question.purpose in DECIDING:
            return None
        return question.dice.least if question.dice else question.default

    outcome = perform(encounter, action, answers, source)
    if (question := outcome.question) is None:
        return float(landed(outcome.resolution))
    wielded = in_hand(encounter.scene.token(1))
    burst = action.options.shots > 1 or wielded.setting(1).pellets > 1
    return sum(
        chance * exactly(encounter, action, landed, {**answers, question.key: total})
        for total, chance in alike(question, burst, wielded.malf or 19)
    )


def sampled(encounter, action, seed):
    random = Random(seed)

    def source(question):
        totals, chances = zip(*question.dice.outcomes(), strict=True) if question.dice else ([question.default], [1])
        return random.choices(totals, chances)[0]

    return [perform(encounter, action, {}, source).resolution for _ in range(SAMPLE)]


def test_every_kind_of_weapon_and_defence_has_a_case():
    assert {weapon.get("kind", "firearm") for weapon, _, _ in CASES.values()} == set(get_args(Kind))
    assert {defence for _, defence, _ in CASES.values()} == set(get_args(Defence))


@pytest.mark.parametrize("name", CASES)
def test_the_odds_shown_are_those_rolled(name):
    weapon, defence, sheet = CASES[name]
    pierced = sheet is FLIMSY
    encounter = encounter_of(
        tokens=[shooter(**weapon), figure(at=(0, -5), **sheet)],
        switches={"optional": ["shield_damage"] if pierced else []},
    )
    shots = 5 if name == "burst" else 1
    action = Action(1, "shoot", read({"defense": defence, "shots": shots}, AttackOptions), targets=(2,))
    odds = plan_of(encounter.scene, action).odds
    scatters = weapon.get("kind") in ("grenade", "molotov") or "follow_up" in weapon
    landed = on_target if scatters else reached
    if not pierced:
        assert odds.landed == pytest.approx(exactly(encounter, action, landed, {}))

    resolutions = sampled(encounter, action, name)
    error = math.sqrt(odds.landed * (1 - odds.landed) / SAMPLE)
    assert statistics.mean(map(landed, resolutions)) == pytest.approx(odds.landed, abs=STANDARD_ERRORS * error)
    if odds.expected is not None:
        direct = [each for each in resolutions if landed(each)]
        mean = sum(hit.injury for each in direct for hit in each.hits if hit.on == "B") / SAMPLE
        variance = sum(chance * (n - odds.expected) ** 2 for n, chance in enumerate(odds.injury))
        assert mean == pytest.approx(odds.expected, abs=STANDARD_ERRORS * math.sqrt(variance / SAMPLE))
