"""The drag onto a foe, its plan, and its odds against the rolls that follow."""

import json
from collections import defaultdict

import pytest

from tacmap.assets import resource
from tacmap.play.odds.compare import compare
from tacmap.play.odds.maps import finished
from tacmap.play.run.perform import perform, plan_of
from tacmap.play.run.session import Session
from tacmap.play.run.turns import turn_order
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.melee.options import StrikeOptions
from tacmap.rules.gurps.system import SYSTEM
from tacmap.text import render
from tests.playing import encounter_of
from tests.rules.gurps.duel import SWORD, fighter, foe, sword
from tests.rules.gurps.range_day import GUN

MISSES = {"attack": 16}


def dragged(tokens, weapon=None, **more):
    encounter = encounter_of(tokens=tokens, **more)
    action = SYSTEM.draft(encounter.scene, Gesture(1, weapon, (2,)))
    return encounter, action, plan_of(encounter.scene, action)


def resolved(encounter, action, answers):
    return perform(encounter, action, {}, lambda question: answers.get(question.purpose))


@pytest.mark.parametrize(("yards", "need", "ends"), [(1, 14, 0), (2, 14, -1), (6, 9, -5)])
def test_a_drag_moves_into_reach_with_the_manoeuvre_that_fits(yards, need, ends):
    encounter, action, plan = dragged([fighter(token={"facing": 1}), foe(at=(0, -yards))])
    outcome = resolved(encounter, action, MISSES)
    assert (plan.refusals, total(plan.modifiers)) == ((), need)
    assert [roll.question.need for roll in outcome.resolution.rolls] == [need]
    assert (outcome.encounter.scene.token(1).hex, outcome.encounter.scene.token(1).facing) == ((0, ends), 0)


def test_a_foe_beyond_a_move_is_refused():
    assert "movement" in render(dragged([fighter(), foe(at=(0, -12))])[2].refusals[0].reason)


def test_the_drag_goes_round_a_wall():
    encounter, action, plan = dragged([fighter(), foe()], cover=[{"line": [[-0.6, -0.5], [0.6, -0.5]], "height": 3}])
    assert plan.refusals == ()
    assert resolved(encounter, action, MISSES).encounter.scene.token(1).hex != (0, 0)


def test_the_drag_is_halted_by_a_waiting_foe():
    encounter, action, _ = dragged([fighter(), foe(sword(reach="1,2"), at=(0, -5), st=12)])
    encounter = resolved(encounter, Action(2, "melee_wait"), {}).encounter
    assert plan_of(encounter.scene, action).warnings
    felled = {"opportunity": "fire", "attack": 9, "defense": "none", "damage": 9, "knockdown": 12, "consciousness": 3}
    outcome = resolved(encounter, action, felled)
    assert [roll.by for roll in outcome.resolution.rolls if roll.question.purpose == "attack"] == ["B"]
    assert outcome.encounter.scene.token(1).hex == (0, -3)


def test_a_gunman_still_shoots_and_has_no_chip_for_a_kick():
    tokens = [fighter(weapons=[GUN]), foe()]
    encounter, action, _ = dragged(tokens)
    chips = SYSTEM.status(encounter.scene, encounter.scene.token(1)).weapons
    assert (action.kind, [(chip.name, chip.melee) for chip in chips]) == ("shoot", [("Gun", False), ("Sword", True)])
    assert dragged(tokens, chips[1].id)[1].kind == "strike"


def test_one_undo_takes_back_the_move_and_the_blow():
    encounter, action, _ = dragged([fighter(), foe(at=(0, -4))])
    session = Session(encounter)
    session.declare(action)
    session.roll()
    assert session.scene.token(1).hex == (0, -3)
    session.undo()
    assert session.scene == encounter.scene


def test_the_prompt_gives_each_defence_its_number():
    encounter, action, _ = dragged([fighter(), foe(SWORD, shield=1, block=11)])
    question = resolved(encounter, action, {"attack": 9}).question
    assert {key: total(lines) for key, lines in question.needs.items()} == {
        "dodge": 10,
        "block": 12,
        "parry": 11,
        "dodge_and_retreat": 13,
        "block_and_retreat": 13,
        "parry_and_retreat": 12,
    }
    assert question.default == "block"


def test_an_unseen_attacker_meets_no_defence_the_first_time():
    encounter, action, _ = dragged([fighter(token={"hidden": True}), foe()])
    assert resolved(encounter, action, {"attack": 9}).question.default == "none"
    later = resolved(encounter, action, MISSES).encounter
    assert resolved(later, action, {"attack": 9}).question.default == "dodge"


def test_compare_ranks_locations_deception_and_manoeuvres():
    encounter, action, plan = dragged([fighter(sword(skill=16)), foe(SWORD)])
    labels = {render(option.label) for option in finished(compare(encounter.scene, action, plan))}
    assert labels >= {"Neck", "Deceptive Attack: 3", "Rapid Strike", "All-Out: Double", "All-Out: Feint", "Evaluate"}


def every_outcome(encounter, action, answers, chance, found):
    """Walks the resolver's own questions, weighing each answer. Totals that mean the same are tried once."""
    fixed = {"knockdown": 3, "balance": 3, "critical_miss": 12}
    outcome = perform(encounter, action, answers, lambda q: q.default if q.choices else fixed.get(q.purpose))
    if (question := outcome.question) is None:
        found[sum(hit.injury for hit in outcome.resolution.hits if hit.on == "B")] += chance
        return found
    alike = defaultdict(list)
    for roll, share in question.dice.outcomes():
        need = question.need
        meaning = (
            roll
            if need is None
            else (roll <= 4, roll <= min(6, need - 10), roll <= need, roll == need + 1, roll > 16, roll > 17)
        )
        if question.purpose == "critical":  # The body table mirrors itself, and its middle rows do normal damage.
            meaning = min(roll, 21 - roll, 7)
        alike[meaning].append((roll, share))
    for group in alike.values():
        every_outcome(
            encounter, action, {**answers, question.key: group[0][0]}, chance * sum(s for _, s in group), found
        )
    return found


@pytest.mark.parametrize(
    ("damage", "options"),
    [("sw+1 cut", {"location": "neck", "retreat": True}), ("2 cut", {"maneuver": "double", "deceptive": 1})],
)
def test_the_odds_match_the_resolved_rolls(damage, options):
    tokens = [fighter(sword(damage=damage)), foe(parry=10, dr=1, dodge=5, shield=1, block=9, body="unliving", st=200)]
    encounter, action = encounter_of(tokens=tokens), Action(1, "strike", StrikeOptions(**options), targets=(2,))
    odds, found = plan_of(encounter.scene, action).odds, every_outcome(encounter, action, {}, 1.0, defaultdict(float))
    assert odds.injury == pytest.approx([found[n] for n in range(len(odds.injury))], abs=1e-9)
    assert odds.landed == pytest.approx(1 - found[0])


def test_the_first_to_act_in_the_demo_reaches_a_foe_with_a_step():
    encounter = encounter_of(**json.loads(resource("demos", "sword-and-bow.json").read_bytes()))
    scene = encounter.scene
    action = SYSTEM.draft(scene, Gesture(turn_order(scene, encounter.turn)[0].id, None, (scene.named("Axeman").id,)))
    plan = plan_of(scene, action)
    assert (action.kind, plan.refusals, total(plan.modifiers)) == ("strike", (), 16)


def test_a_slam_out_of_turn_keeps_its_run_and_its_shock():
    encounter = encounter_of(tokens=[fighter(hp=10, state={"hurt": 2}), foe(at=(0, -6), hp=10)])
    encounter = resolved(encounter, Action(2, "pass"), {}).encounter
    action = Action(1, "slam", StrikeOptions(), targets=(2,), turn_to_face=True)
    outcome = resolved(encounter, action, {"attack": 7, "defense": "none"})
    assert outcome.resolution.rolls[0].question.need == total(plan_of(encounter.scene, action).modifiers) == 8
    assert str(outcome.question.dice) == "1d-1"
