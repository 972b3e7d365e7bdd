"""A seeded player who tries everything on offer, with every library weapon, on a cluttered map."""

import json
from random import Random

import pytest

from tacmap.files.format.decode import decode
from tacmap.files.format.encode import encode
from tacmap.play.run.perform import END_TURN, automatic_answer, perform, plan_of
from tacmap.play.run.turns import without_tokens
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.common.weapon_lists import generic_melee_weapons, generic_weapons
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.rules.gurps.model.sheet import with_fields
from tacmap.rules.gurps.model.state import CONDITIONS
from tacmap.rules.gurps.system import SYSTEM
from tacmap.scene import Token
from tacmap.scene.edits import add_token
from tacmap.schema import read, replace, to_json, with_value
from tests.playing import encounter_of

COVER = [
    {"line": [[-3, -3.4], [1, -3.4]], "material": "low_brick_wall"},
    {"line": [[2, 1], [2, 4]], "material": "wooden_door"},
    {"line": [[-4, 2], [-1, 4]], "material": "window"},
    {"polygon": [[3, -4], [4, -4], [4, -3], [3, -3]], "material": "crate"},
    {"polygon": [[-6, -2], [-4, -2], [-4, 0], [-6, 0]], "material": "brush"},
]
BUILDS = [
    {"hp": 30, "extra_attacks": 2},
    {"dr": 4, "shield": 2, "blade": True, "hp": 25, "flexible": ["torso"]},
    {"body": "diffuse", "sm": -2, "st": 0},
    {"body": "unliving", "sm": 3, "hp": 80, "dr": {"all": 3, "head": 9}, "traits": ["no_brain", "no_neck", "sealed"]},
    {"hp": 40, "locations": [{"key": "wing", "label": "Wing", "like": "arm", "penalty": -2, "rolls": [8, 9]}]},
]


def somewhere(random):
    return random.randint(-5, 5), random.randint(-5, 5)


def recruit(scene, random):
    weapons = [to_json(each) for each in random.sample(generic_weapons("gurps"), 4)]
    melee = [to_json(each) for each in random.sample(generic_melee_weapons("gurps"), 3)]
    arms = {"weapons": weapons if random.random() < 0.6 else [], "melee": melee}
    sheet = read({**random.choice(BUILDS), **arms}, SYSTEM.sheet_type)
    vehicles = [each.id for each in scene.tokens if each.radius and not each.vehicle]
    inside = random.choice(vehicles) if vehicles and random.random() < 0.3 else None
    token = Token("Figure", somewhere(random), side=random.choice(("players", "foes")), vehicle=inside)
    token = replace(token, radius=int(sheet.sm > 1), sheets={"gurps": sheet})
    return add_token(scene, SYSTEM.equipped(token) if token.side == "players" else token)


def pointed(action, picks, scene, random):
    others = [each.id for each in scene.tokens]
    if picks == "figure" or (picks == "figure_or_hex" and random.random() < 0.6):
        return replace(action, targets=tuple(random.sample(others, 3 if random.random() < 0.15 else 1)))
    count = {"nothing": 0, "hexes": random.randint(1, 3)}.get(picks, 1)
    return replace(action, hexes=tuple(somewhere(random) for _ in range(count))) if count else action


def an_action(scene, actor, random):
    dice, offers = random.random(), SYSTEM.offers(scene, actor)
    if dice < 0.4:
        offer = random.choice(offers[:3] if random.random() < 0.6 else offers)
        return pointed(offer.action, offer.picks, scene, random)
    if dice < 0.55:
        return Action(actor.id, "move", hexes=(random.choice((*SYSTEM.reach(scene, actor), (0, 0))),))
    if dice < 0.6:
        return pointed(Action(actor.id, random.choice([*SYSTEM.actions])), "figure_or_hex", scene, random)
    weapons = SYSTEM.status(scene, actor).weapons
    drag = Gesture(actor.id, random.choice((None, *(chip.id for chip in weapons))))
    if dice < 0.65:
        return SYSTEM.draft(scene, replace(drag, cover=random.choice(scene.cover).id))
    return SYSTEM.draft(scene, pointed(drag, "figure_or_hex", scene, random))


def fiddled(action, plan, random):
    """With one control changed, or another location picked."""
    if plan.locations and random.random() < 0.4:
        return replace(action, options=random.choice(plan.locations).options)
    if not plan.controls:
        return action
    control = random.choice(plan.controls)
    value = {"switch": not control.value, "number": min(control.high, control.low + 4)}.get(control.kind, control.value)
    value = random.choice(control.choices).value if control.kind == "choice" else value
    return replace(action, options=with_value(action.options, control.key, value))


def meddled(encounter, random):
    """What a GM does by hand between actions."""
    token, dice = random.choice(encounter.scene.tokens), random.random()
    if dice < 0.04 or (token.has("dead", "unconscious", "dying") and dice < 0.5):
        encounter = without_tokens(encounter, {token.id})
        return replace(encounter, scene=recruit(encounter.scene, random))
    if dice < 0.06:
        token = with_fields(token, weapons=token.sheets["gurps"].weapons[1:])
    elif dice < 0.12:
        token = replace(token, conditions=tuple(random.sample(list(CONDITIONS), random.randint(0, 1))))
    return replace(encounter, scene=encounter.scene.with_token(token))


@pytest.mark.parametrize("seed", range(3))
def test_nothing_breaks_and_every_state_saves(seed):
    random = Random(seed)
    switches = {"optional": ["shield_damage"] * (seed % 2)}
    encounter = encounter_of(
        cover=COVER, ground=[{"hex": [4, 1], "height": 3}], pointy=seed % 3 == 1, switches=switches
    )
    for _ in range(7):
        encounter = replace(encounter, scene=recruit(encounter.scene, random))
    done = 0
    for step in range(160):
        scene = encounter.scene
        actor = scene.find(encounter.turn.active if random.random() < 0.8 else None) or random.choice(scene.tokens)
        action = replace(an_action(scene, actor, random), force=random.random() < 0.5)
        action = with_default_options(SYSTEM.actions, action)
        action = fiddled(action, plan_of(scene, action), random)
        for each in (action, *[Action(actor.id, END_TURN)] * (random.random() < 0.7)):
            outcome = perform(encounter, each, {}, lambda question: automatic_answer(question, random))
            encounter, done = outcome.encounter, done + (each is action and outcome.refusal is None)
        SYSTEM.overlays(encounter.scene, encounter.scene.token(actor.id))
        if step % 8 == 0:
            assert decode(json.loads(json.dumps(encode(encounter))), None, {})[0] == encounter
            encounter = replace(encounter, log=())
        encounter = meddled(encounter, random)
    assert done > 80
