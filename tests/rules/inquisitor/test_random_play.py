"""A player who presses everything."""

import json
from random import Random

import msgspec
import pytest

from tacmap.assets import resource
from tacmap.files.format.decode import decode
from tacmap.files.format.encode import encode
from tacmap.play.run.perform import END_TURN, automatic_answer, blocking_refusal, perform, plan_of
from tacmap.play.run.turns import without_tokens
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.common.weapon_lists import generic_melee_weapons, generic_weapons
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of, with_fields
from tacmap.rules.inquisitor.system import SYSTEM
from tacmap.scene import Switches, Token
from tacmap.scene.edits import add_token
from tacmap.schema import controls_of, replace, with_value
from tacmap.text import render
from tests.playing import encounter_of, log_of

LIBRARY = generic_weapons("inquisitor")
MELEE = generic_melee_weapons("inquisitor")


def demo():
    return encounter_of(**json.loads(resource("demos", "inquisitor.json").read_bytes()))


def somewhere(scene, random):
    q, r = random.choice(scene.tokens).hex
    return q + random.randint(-3, 3), r + random.randint(-3, 3)


def pointed(scene, action, picks, random):
    ids = [token.id for token in scene.tokens]
    if picks == "figure_or_hex":
        picks = random.choice(("figure", "hex"))
    return replace(
        action,
        targets=tuple(random.sample(ids, 1 if picks == "figure" else 3))
        if picks in ("figure", "figures")
        else action.targets,
        hexes=tuple(somewhere(scene, random) for _ in range({"hex": 1, "hexes": 3}.get(picks, 0))),
        cover=random.choice(scene.cover).id if picks == "cover" else None,
    )


def chosen(scene, random):
    actor = random.choice(scene.tokens)
    if random.random() < 0.5:
        offer = random.choice(SYSTEM.offers(scene, actor))
        action = pointed(scene, with_default_options(SYSTEM.actions, offer.action), offer.picks, random)
    else:
        weapon = random.choice((None, *range(len(sheet_of(actor).weapons))))
        picks = random.choice(("figure", "figure", "figures", "hex", "hexes", "cover", "nothing"))
        action = SYSTEM.draft(scene, pointed(scene, Gesture(actor.id, weapon), picks, random))
    for control in plan_of(scene, action).controls:
        if random.random() < 0.25:
            numbers = range(control.low, min(control.high, 12) + 1) if control.kind == "number" else (True, False)
            value = random.choice([choice.value for choice in control.choices] or numbers)
            action = replace(action, options=with_value(action.options, control.key, value))
    return replace(action, force=random.random() < 0.6)


def meddled(encounter, random):
    """The GM deletes a token, adds one, and changes what another carries."""
    encounter = without_tokens(encounter, {random.choice(encounter.scene.tokens).id})
    scene = encounter.scene
    scene = add_token(scene, Token("New", somewhere(scene, random), side=random.choice(("players", "foes"))))
    token = with_fields(random.choice(scene.tokens), weapons=tuple(random.sample(LIBRARY, random.randint(0, 6))))
    return replace(encounter, scene=scene.with_token(token))


@pytest.mark.parametrize("seed", range(3))
def test_random_play_never_fails_and_always_saves(seed):
    random, encounter = Random(seed), demo()
    tokens = tuple(
        with_fields(token, weapons=tuple(random.sample(LIBRARY, len(LIBRARY)))) for token in encounter.scene.tokens
    )
    switches = Switches(optional=tuple(SYSTEM.optional_rules) if seed % 2 else ())
    encounter = replace(encounter, scene=replace(encounter.scene, tokens=tokens, switches=switches))
    done = 0
    for number in range(1, 251):
        scene = encounter.scene
        action = Action(0, END_TURN) if number % 4 == 0 else chosen(scene, random)
        if action.kind != END_TURN:
            plan, actor = plan_of(scene, action), scene.token(action.actor)
            assert all(map(render, (plan.title, *plan.notes, *plan.warnings, *(r.reason for r in plan.refusals))))
            assert not plan.odds or not plan.odds.injury or sum(plan.odds.injury) == pytest.approx(1)
            assert sum(not offer.folded for offer in SYSTEM.offers(scene, actor)) <= 5
            assert 0 <= SYSTEM.status(scene, actor).health <= 1
            SYSTEM.overlays(scene, actor)
            if blocking_refusal(plan, action):
                continue
        outcome = perform(encounter, action, {}, lambda question: automatic_answer(question, random))
        encounter, done = outcome.encounter, done + (outcome.refusal is None)
        if number % 20 == 0:
            assert decode(json.loads(msgspec.json.encode(encode(encounter))), None, {})[0] == encounter
            assert log_of(encounter)
            encounter = meddled(replace(encounter, log=()), random)
    assert done > 150


def test_in_the_demo_everyone_has_a_shot():
    scene = demo().scene
    for token in scene.tokens:
        drags = [Gesture(token.id, targets=(foe.id,)) for foe in scene.tokens if foe.opposes(token)]
        assert any(not plan_of(scene, SYSTEM.draft(scene, drag)).refusals for drag in drags), token.name


@pytest.mark.parametrize(
    "record", [Sheet(armour={"left_arm": 2, "all": 1}, injuries={"head": 1}), Sheet(), *LIBRARY, *MELEE]
)
def test_a_form_reads_back_what_it_shows(record):
    for control in controls_of(record):
        assert with_value(record, control.key, control.value) == record


def test_a_random_brawl_never_fails_and_always_saves():
    random = Random(15)
    roof = {"name": "Roof", "height": 3, "floor": [[[-3, -3], [3, -3], [3, 3], [-3, 3]]]}
    tokens = [
        {"name": f"F{n}", "hex": [n % 3 - 1, n // 3], "side": ("players", "foes")[n % 2], "level": "Roof"}
        for n in range(6)
    ]
    stairs, switches = [{"hex": [0, -1], "from": "ground", "to": "Roof"}], {"optional": ["knockback", "dodge_reach"]}
    encounter = encounter_of(
        system="inquisitor",
        tokens=tokens,
        levels=[roof],
        stairs=stairs,
        switches=switches,
        cover=[{"line": [[-2, 5], [2, 5]]}],
    )
    armed = (
        with_fields(token, t=300, weapons=(LIBRARY[n],), melee=MELEE[n::6], in_hand=1)
        for n, token in enumerate(encounter.scene.tokens)
    )
    encounter, parries = replace(encounter, scene=replace(encounter.scene, tokens=tuple(armed))), 0
    for number in range(120):
        scene = encounter.scene
        actor, foe = random.sample(scene.tokens, 2)
        action = SYSTEM.draft(scene, Gesture(actor.id, random.choice((None, 0, 1, 2, 3)), (foe.id,)))
        action = chosen(scene, random) if number % 3 == 0 else replace(action, force=random.random() < 0.3)
        plan = plan_of(scene, action)
        assert not plan.odds or not plan.odds.injury or sum(plan.odds.injury) == pytest.approx(1)
        outcome = perform(encounter, action, {}, lambda question: automatic_answer(question, random), new_turn=True)
        encounter = outcome.encounter
        parries += sum(roll.question.purpose == "parry" for roll in outcome.resolution.rolls)
    assert parries > 10
    assert decode(json.loads(msgspec.json.encode(encode(encounter))), None, {})[0] == encounter
    assert log_of(encounter, public=True)
