"""Exchanges of blows between A and B, who stand face to face with equal swords unless a test says otherwise."""

from collections import Counter
from random import Random

import pytest

from tacmap.play.run.perform import perform, plan_of
from tacmap.play.run.session import Session
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.registry import system_named
from tacmap.rules.common.weapon_lists import generic_melee_weapons
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.options import StrikeOptions
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.schema import InputError, replace
from tacmap.text import render
from tests.playing import encounter_of, injuries, log_of, needs, played, rolls, run
from tests.rules.fudge.fights import gun, step
from tests.rules.fudge.test_odds import every_outcome

FUDGE = system_named("fudge")
PLACES = {"A": ([0, 0], 0), "B": ([0, -1], 3), "C": ([1, -1], 4), "D": ([-1, 0], 2)}


def fighter(name, weapon=None, sheet=None, **fields):
    sword = {"name": "Sword", "skill": "Good", "odf": 3, **(weapon or {})}
    at, facing = PLACES[name]
    side = "players" if name == "A" else "foes"
    return {
        "name": name,
        "hex": at,
        "facing": facing,
        "side": side,
        "sheet": {"melee": [sword], **(sheet or {})},
        **fields,
    }


def duel(*steps, a=None, b=None, others=(), optional=(), **fields):
    tokens = [a or fighter("A"), b or fighter("B"), *others]
    return {"system": "fudge", "tokens": tokens, "steps": steps, "switches": {"optional": optional}, **fields}


def strike(attack=0, parry=0, actor="A", answers=None, **fields):
    fields = fields if "targets" in fields else {"target": "B", **fields}
    return step("strike", actor, answers={"attack": attack, "parry": parry, **(answers or {})}, **fields)


def wounds(*steps, **fields):
    """The damage that each figure takes in the last step."""
    result = run(**duel(*steps, **fields))["steps"][-1]
    assert result["refused"] is None
    return {name: injuries(result, name) for name in PLACES if injuries(result, name)}


def plan(options=None, actor=1, target=2, **fields):
    action = Action(actor, "strike", StrikeOptions(**options or {}), targets=(target,))
    return plan_of(encounter_of(**duel(**fields)).scene, action)


def lines(*arguments, **fields):
    return {line.key: line.value for line in plan(*arguments, **fields).modifiers if not line.base}


def barrier(height, **fields):
    return {"line": [[-30, -0.5], [30, -0.5]], "height": height, **fields}


def test_a_knife_and_a_medium_shield_against_a_two_handed_sword():
    sides = {"a": fighter("A", {"odf": 1}, {"shield": "medium"}), "b": fighter("B", {"odf": 4, "two_handed": True})}
    assert lines(**sides) == {"outclassed": -1}
    assert lines(actor=2, target=1, **sides) == {"shield": -1}


def test_equal_skills_win_equally_often():
    assert plan().odds.landed == pytest.approx(2727 / 6561)
    assert render(plan().caption) == "42% to hit · 42% to be hit"


def test_great_against_fair():
    a, b = fighter("A", {"skill": "Great", "odf": 4}), fighter("B", {"skill": "Fair", "odf": 4}, {"ddf": 1})
    result = run(**duel(strike(), a=a, b=b))
    assert (injuries(result["steps"][0], "B"), result["tokens"]["B"]["wounds"]) == ([5], ["Very Hurt"])


@pytest.mark.parametrize(
    ("parries", "answers", "expected"),
    [
        ([0, -1, -2], {}, {"D": [5]}),
        ([0, -1, -1], {}, {}),
        ([-1, -1, -2], {}, {"B": [4]}),
        ([-1, -1, -2], {"victim": "D"}, {"D": [5]}),
        ([1, 2, -4], {}, {"A": [4, 5]}),
    ],
)
def test_a_lone_result_of_good_against_three(parries, answers, expected):
    blow = strike(2, parries, targets=["B", "C", "D"], answers=answers)
    assert wounds(blow, others=[fighter("C"), fighter("D")]) == expected


@pytest.mark.parametrize(
    ("blow", "expected"),
    [
        (strike(0, 0), {}),
        (strike(-1, 1), {"A": [5]}),
        (strike(-3, -4), {"B": [4]}),
        (strike(-4, -4, modifiers=[{"value": -1}]), {}),
        (strike(0, 0, tactic="all_out_attack"), {"B": [5]}),
        (strike(0, 1, tactic="all_out_attack"), {"A": [5]}),
        (strike(0, 0, tactic="all_out_attack", foe_tactic="all_out_attack"), {"A": [6], "B": [6]}),
        (strike(3, 0, tactic="all_out_defence"), {}),
        (strike(4, 4, tactic="all_out_defence"), {"B": [5]}),
        (strike(-3, 4, unaware=True), {"B": [3]}),
        (strike(2, 0, location="head"), {"B": [5]}),
        (strike(1, -1, location="head"), {"B": [4]}),
        (strike(0, -1, least="Great"), {}),
        (strike(0, 0, roll_modifiers={"parry": -2}), {"B": [5]}),
    ],
)
def test_who_is_wounded(blow, expected):
    assert wounds(blow) == expected


def test_strength_and_scale_count_on_both_sides():
    a, b = fighter("A", sheet={"strength": "Great", "scale": 1}), fighter("B", sheet={"scale": 2})
    assert wounds(strike(1), a=a, b=b) == {"B": [5]}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"a": fighter("A", posture="kneeling")}, {"position": -1}),
        ({"a": fighter("A", posture="prone", conditions=["unsteady"])}, {"position": -2}),
        ({"a": fighter("A", facing=3)}, {"position": -1}),
        ({"b": fighter("B", altitude=0.5)}, {"position": -1}),
        ({"a": fighter("A", sheet={"wounds": ["Very Hurt"]})}, {"wound": -2}),
        ({"b": fighter("B", sheet={"shield": "large"})}, {"shield": -2, "outclassed": -1}),
        ({"darkness": 3}, {}),
        ({"darkness": 4}, {"visibility": -1}),
        ({"darkness": 8, "a": fighter("A", goggles=5)}, {"light": 0}),
    ],
)
def test_modifiers(fields, expected):
    assert lines(**fields) == expected


@pytest.mark.parametrize(("sheet", "need"), [({}, 4), ({"skills": {"Brawling": "Good"}}, 1), ({"parry": "Great"}, 0)])
def test_a_defender_with_no_weapon(sheet, need):
    assert needs(run(**duel(strike(), b={**fighter("B"), "sheet": sheet}))["steps"][0], "parry") == [need]


def test_a_win_in_all_out_defence_can_spoil_the_foes_next_exchange_only():
    guard = strike(tactic="all_out_defence", answers={"check": 0})
    assert wounds(guard, strike()) == {"B": [4]}
    assert wounds(guard, strike(-1), strike()) == {}
    assert wounds(strike(tactic="all_out_defence", answers={"check": -1}), strike()) == {}


def test_offensive_tactics_can_wound_both():
    blow = strike(tactic="very_offensive", foe_tactic="offensive")
    assert wounds(blow, optional=["tactics"]) == {"A": [6], "B": [6]}
    with pytest.raises(InputError, match="tactic"):
        wounds(blow)


def test_with_alternating_turns_a_defender_wounds_nobody_and_tires():
    assert wounds(strike(-4, 4), optional=["alternating"]) == {}
    assert wounds(strike(), strike(same_turn=True), optional=["alternating"]) == {"B": [4]}
    assert wounds(strike(answers={"defense": "dodge"}), optional=["alternating"]) == {"B": [4]}


def test_a_minor_foe_need_not_roll():
    assert wounds(strike(1, 4), b=fighter("B", minor=True), optional=["minor_no_roll"]) == {"B": [4]}


def test_a_foe_who_cannot_reach_back_does_no_damage():
    sides = {"a": fighter("A", {"reach": 2}), "b": fighter("B", hex=[0, -2])}
    assert (wounds(strike(0, 4), **sides), wounds(strike(1), **sides)) == ({}, {"B": [4]})
    assert "out of reach" in run(**duel(strike(), b=sides["b"]))["steps"][0]["refused"]


def test_a_second_attacker_outnumbers_the_defender_who_has_one_blow():
    first, others = strike(actor="B", target="A"), [fighter("C")]
    assert wounds(first, strike(actor="C", target="A"), others=others) == {"A": [4]}
    assert wounds(strike(0, 1, "B", target="A"), strike(0, 4, "C", target="A"), others=others) == {}


def test_those_who_have_chosen_him_roll_together_and_spend_their_action():
    opening = strike(actor="B", target="A"), strike(-1, 0, "C", target="A")
    encounter, outcomes = played(**duel(*opening, strike(actor="B", target="A", together=True), others=[fighter("C")]))
    assert [(roll.question.purpose, roll.by) for roll in outcomes[-1].resolution.rolls] == [
        ("attack", "B"),
        ("attack", "C"),
        ("parry", "A"),
    ]
    scene = perform(encounter, Action(3, "pass"), {}, lambda _: None, new_turn=True).encounter.scene
    assert "already acted" in render(plan_of(scene, Action(3, "strike", targets=(1,))).warnings[0])


def test_shooting_when_engaged_is_wild_and_a_shield_counts():
    b, shot = fighter("B", sheet={"weapons": [gun()]}), step("shoot", "B", target="A", answers={"attack": -4})
    assert needs(run(**duel(shot, b=b))["steps"][-1], "attack") == [-3]
    assert needs(run(**duel(strike(), shot, b=b))["steps"][-1], "attack") == [-1]
    assert needs(run(**duel(shot, a=fighter("A", sheet={"shield": "large"}), b=b))["steps"][-1], "attack") == [-1]


def test_a_wall_stops_a_blow_and_a_low_one_hides_the_legs():
    assert plan(cover=[barrier(3, material="glass")]).refusals
    assert plan(b=fighter("B", altitude=4)).refusals
    assert not plan(cover=[barrier(1)]).refusals
    assert plan({"location": "leg"}, cover=[barrier(1)]).refusals


def dragged(**fields):
    session = Session(encounter_of(**duel(**fields)), Random(1))
    session.declare(FUDGE.draft(session.scene, Gesture(1, targets=(2,))))
    return session


def test_a_drag_moves_round_a_wall_and_strikes_in_one_step():
    session = dragged(b=fighter("B", hex=[0, -5]), cover=[{"line": [[-2, -2.5], [2, -2.5]]}])
    before = replace(session.encounter, pending=None)
    assert (session.action.kind, session.plan.refusals) == ("strike", ())
    session.roll()
    assert session.pending is None and "A strikes at B with Sword." in log_of(session.encounter, public=True)
    assert sheet_of(session.scene.token(1)).round.moved_yd == 7
    session.undo()
    assert session.encounter == before


def test_a_drag_stops_at_the_weapons_reach_and_is_refused_beyond_a_run():
    session = dragged(a=fighter("A", {"reach": 2}), b=fighter("B", hex=[0, -5]))
    session.roll()
    assert session.scene.token(1).hex == (0, -3)
    assert "15 yd is left" in render(dragged(b=fighter("B", hex=[0, -17])).plan.refusals[0].reason)


def test_the_weapon_in_hand_decides_what_a_drag_means():
    scene = encounter_of(**duel(a=fighter("A", sheet={"weapons": [gun()]}))).scene
    assert [(chip.id, chip.melee) for chip in FUDGE.status(scene, scene.token(1)).weapons] == [(0, False), (1, True)]
    assert [FUDGE.draft(scene, Gesture(1, weapon, (2,))).kind for weapon in (None, 1)] == ["shoot", "strike"]
    armed = FUDGE.with_weapon_edited(FUDGE.with_weapon_in_hand(scene.token(1), 1), 1, {"odf": 9})
    assert FUDGE.draft(scene.with_token(armed), Gesture(1, targets=(2,))).kind == "strike"
    assert sheet_of(armed).melee[0].odf == 9


def test_a_hidden_attackers_first_blow_is_unopposed():
    assert dragged(a=fighter("A", hidden=True)).action.options.unaware
    assert not dragged(a=fighter("A", sheet={"foe": 2}, hidden=True)).action.options.unaware


def test_a_door_can_be_broken_down():
    session = Session(
        encounter_of(
            **duel(b=fighter("B", hex=[9, 0]), cover=[{"line": [[-1, -3.5], [1, -3.5]], "material": "wooden_door"}])
        )
    )
    for injury, destroyed in ((15, False), (30, True)):
        session.declare(FUDGE.draft(session.scene, Gesture(1, 0, cover=session.scene.cover[0].id)))
        session.roll("0")
        assert (session.scene.cover[0].injury, session.scene.cover[0].destroyed) == (injury, destroyed)


def test_players_learn_only_the_kind_of_a_foes_weapon():
    b = fighter("B", {"name": "Widowmaker", "kind": "axe"})
    encounter = played(**duel(strike(0, 1, "B", target="A"), b=b))[0]
    assert log_of(encounter, public=True).splitlines()[1:] == [
        "B strikes at A with an axe.",
        "A parries.",
        "B is hit, and is now Hurt.",
    ]


def test_the_defenders_roll_hides_the_attackers_result():
    roll = played(**duel(strike(2)))[1][0].resolution.rolls[1]
    assert [(line.value, line.secret) for line in roll.question.modifiers] == [(1, False), (-3, True)]


def test_every_generic_weapon_strikes():
    for weapon in generic_melee_weapons("fudge"):
        a = fighter("A", {key: getattr(weapon, key) for key in ("name", "skill", "odf", "reach", "kind")})
        assert rolls(run(**duel(strike(4, -4), a=a))["steps"][0], "parry") and wounds(strike(4, -4), a=a)["B"]


MINOR = fighter("B", minor=True)


@pytest.mark.parametrize(
    ("options", "targets", "encounter"),
    [
        ({"tactic": "all_out_attack"}, (2,), duel(b=fighter("B", {"skill": "Poor"}, {"wounds": ["Hurt"]}))),
        ({"location": "head"}, (2,), duel(optional=["graze", "hit_locations"], cover=[barrier(1)])),
        ({"tactic": "offensive", "foe_tactic": "very_defensive"}, (2,), duel(optional=["tactics"])),
        ({"unaware": True}, (2,), duel()),
        ({}, (2,), duel(optional=["alternating"], b=fighter("B", sheet={"dodge": "Superb"}))),
        ({}, (2, 3), duel(b=MINOR, others=[fighter("C", {"skill": "Fair"})], optional=["minor_no_roll"])),
        ({"together": True}, (2,), duel(b=MINOR, others=[fighter("C", sheet={"foe": 2})], optional=["minor_no_roll"])),
    ],
    ids=["all-out", "called", "tactics", "unaware", "alternating", "one against two", "two against one"],
)
def test_the_odds_are_those_of_the_resolver(options, targets, encounter):
    start = encounter_of(**encounter)
    action = Action(1, "strike", StrikeOptions(**options), targets=targets, roll_modifiers={"parry": -1})
    damage, landed, drop = Counter(), 0, 0
    for outcome, chance in every_outcome(start, action, {}):
        hits = [each.injury for each in outcome.resolution.hits if each.on == "B"]
        damage[sum(hits)] += chance
        landed += chance * bool(hits)
        drop += chance * is_out(outcome.resolution.token(2))
    odds = plan_of(start.scene, action).odds
    assert (odds.landed, odds.drop) == pytest.approx((landed, drop))
    assert odds.injury == pytest.approx([damage[each] for each in range(max(damage) + 1)])
