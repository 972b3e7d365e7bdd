"""What a fight with a dragon and a spider asks of defences, the card, waiting and healing."""

import pytest

from tacmap.assets import resource
from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.gurps.combat.defence import likely_response
from tacmap.rules.gurps.combat.movement import allowance
from tacmap.rules.gurps.melee.criticals import limb_of
from tacmap.rules.gurps.melee.incoming import incoming_blow
from tacmap.rules.gurps.melee.options import StrikeOptions
from tacmap.rules.gurps.melee.setup import strike_of
from tacmap.rules.gurps.model.melee_modes import listed_modes
from tacmap.rules.gurps.model.sheet import sheet_of, with_state
from tacmap.rules.gurps.system import SYSTEM
from tacmap.rules.gurps.tables import read_melee_numbers
from tacmap.schema import InputError
from tacmap.text import render
from tests.playing import encounter_of, needs
from tests.rules.gurps.duel import blow, fighter, foe, sword
from tests.rules.gurps.range_day import fight, planned, scene_after, step, wall

PARTS = {"torso": "torso", "skull": "skull", "wing": "arm", "foreleg": "leg", "hindleg": "leg", "tail": "leg"}


@pytest.mark.parametrize(
    ("name", "limb", "part"),
    [
        ("Striker (Tail)", "body", "tail"),
        ("Wings", "body", "wing"),
        ("Horns", "body", "skull"),
        ("Claws", "hand", "foreleg"),
        ("Kick", "foot", "hindleg"),
    ],
)
def test_a_parry_wounds_the_limb_that_struck(name, limb, part):
    locations = [{"key": key, "label": key, "like": like} for key, like in PARTS.items()]
    tokens = [fighter(sword(name=name, unarmed=limb), locations=locations), foe(sword())]
    sheet = sheet_of(scene_after(tokens).tokens[0])
    assert limb_of(sheet, listed_modes(sheet)[0]).key == part
    result, _ = fight(tokens, blow({"defense": "parry", "parry": 8, "counter": 8}))
    assert [hit["location"] for hit in result["hits"]] == [part]


def test_a_picked_parry_gives_way_once_a_dodge_is_better():
    scene = scene_after([fighter(), foe(sword(skill=12), dodge=8, dx=4)])
    options = StrikeOptions(maneuver="double", defense="parry")
    strike = strike_of(scene, Action(1, "strike", options, targets=(2,), turn_to_face=True))
    spent = with_state(strike.target, parries=(listed_modes(sheet_of(strike.target))[0].item,))
    assert likely_response(incoming_blow(strike, strike.swings[0], strike.target), strike.target).choice == "parry"
    assert likely_response(incoming_blow(strike, strike.swings[1], spent), spent).choice == "dodge"


@pytest.mark.parametrize(
    ("answers", "options", "need"),
    [
        ({"defense": "dodge_and_retreat"}, {}, 12),
        ({"defense": "dodge", "retreat": "yes"}, {}, 12),
        ({"defense": "dodge"}, {"retreat": True}, 12),
        ({"defense": "dodge", "retreat": "no"}, {"retreat": True}, 9),
    ],
)
def test_a_file_may_give_the_retreat_in_any_way(answers, options, need):
    assert needs(fight([fighter(), foe()], blow(answers, **options))[0], "dodge") == [need]


@pytest.mark.parametrize(
    ("token", "numbers"),
    [
        ({}, [9, 10, 6]),
        ({"posture": "prone"}, [6, 7, 1]),
        ({"posture": "kneeling"}, [7, 8, 2]),
        ({"conditions": ["grappled", "entangled"]}, [8, 8, 0]),
        ({"conditions": ["entangled"]}, [9, 10, 0]),
        ({"conditions": ["immobile"]}, ["—", "—", 0]),
    ],
)
def test_the_card_counts_posture_and_webs(token, numbers):
    scene = scene_after([fighter(token=token)])
    status = SYSTEM.status(scene, scene.tokens[0])
    assert [value if isinstance(value, int) else render(value) for _, value in status.numbers] == numbers


@pytest.mark.parametrize(("amount", "dead"), [(30, False), (29, True)])
def test_healing_to_full_undoes_death(amount, dead):
    tokens = [fighter(injury=30, token={"conditions": ["dead"]})]
    assert scene_after(tokens, step("heal", amount=amount)).tokens[0].has("dead") == dead


@pytest.mark.parametrize(("steps", "ends_at", "blows"), [(True, (0, -1), 1), (False, (0, 0), 0)])
def test_a_waiting_blow_may_begin_with_a_step(steps, ends_at, blows):
    tokens = [fighter(), foe(at=(0, -4))]
    turns = (step("melee_wait", step=steps), step("move", "B", {"damage": 4}, to=[0, -2]))
    assert len(needs(fight(tokens, *turns)[0], "attack")) == blows
    assert scene_after(tokens, *turns).tokens[0].hex == ends_at


def test_a_bound_figure_cannot_turn_to_a_foe():
    tokens = [fighter(sword(damage="-", binding=12)), foe(sword(), token={"facing": 0})]
    scene = scene_after(tokens, blow())
    assert strike_of(scene, Action(2, "strike", StrikeOptions(), targets=(1,), turn_to_face=True)).attacker.facing == 0


def test_the_panel_gives_the_odds_against_a_second_foe():
    tokens = [fighter(), foe(), foe(at=(1, -1), token={"name": "C"}, dodge=12)]
    alone = planned(tokens, "strike", targets=(3,)).odds
    options = StrikeOptions(maneuver="double", then_target="C")
    notes = plan_of(encounter_of(tokens=tokens).scene, Action(1, "strike", options, targets=(2,))).notes
    assert any(f"{round(alone.expected, 1)} injury" in render(note) and "Against C" in render(note) for note in notes)


def test_a_mistake_in_the_editable_numbers_is_named():
    data = resource("gurps-melee-rules.json").read_bytes()
    assert read_melee_numbers(data.replace(b'"past_a_foe": -4', b'"past_a_foe": -2')).past_a_foe == -2
    with pytest.raises(InputError) as raised:
        read_melee_numbers(data.replace(b'"past_a_foe": -4', b'"past_a_foe": "lots"'))
    assert "past_a_foe" in render(raised.value.text)


def test_a_striker_parries_a_weapon_without_the_penalty_for_bare_hands():
    tokens = [fighter(), foe(sword(name="Tail", unarmed="body"))]
    assert needs(fight(tokens, blow({"defense": "parry"}))[0], "parry") == [10]


def test_clinging_goes_up_a_wall_at_half_move_and_ends_in_a_fall():
    tokens, tall = [fighter(traits=["clinging"], hp=100), foe(at=(0, -5))], [wall(-0.5, height=5)]
    heights = [scene_after(tokens, *[step("cling")] * n, cover=tall).tokens[0].altitude for n in (1, 2, 3)]
    assert heights == [3, 5, 2]
    assert fight(tokens, step("cling"))[0]["refused"]
    knockout = step("harm", answers={"resist": 18}, damage="HT aff (sleep)")
    assert scene_after(tokens, step("cling"), knockout, cover=tall).tokens[0].altitude == 0


def test_enhanced_move_builds_up_by_move_each_turn():
    token = scene_after([fighter(enhanced_move=2)]).tokens[0]
    assert [allowance(with_state(token, ran_yd=yards)).points for yards in (0, 6, 12, 24)] == [6, 12, 18, 24]


def test_bad_grip_hinders_a_weapon_but_not_a_claw():
    modes = (sword(), sword(unarmed="hand"))
    assert [needs(fight([fighter(each, bad_grip=2), foe()], blow())[0], "attack") for each in modes] == [[10], [14]]
