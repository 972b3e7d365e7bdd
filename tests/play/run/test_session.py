from random import Random

import pytest

from tacmap.play.run.session import Session
from tacmap.rules.api.action import Action
from tests.playing import correct, encounter_of


def shot(session, actor, target):
    scene = session.scene
    session.declare(Action(scene.named(actor).id, "shoot", targets=(scene.named(target).id,)))


def duel(system, sheet, **more):
    tokens = [
        {"name": "A", "sheet": sheet},
        {"name": "B", "hex": [0, -3], "facing": 3, "side": "players", "sheet": sheet},
    ]
    return Session(encounter_of(system=system, tokens=tokens, **more), Random(1))


def answers(session):
    return [(question.purpose, answer) for question, answer in session.history.present.resolved.asked]


def test_with_no_order_a_figure_that_acts_again_is_planned_in_its_new_turn():
    session = duel("fudge", {"weapons": [{"name": "Rifle", "rof": "1"}]}, turn={"free": True})
    for actor, target in ("AB", "BA", "AB"):
        shot(session, actor, target)
        assert not session.plan.refusals
        session.roll("-4")


def test_a_total_typed_at_a_choice_takes_the_default_and_answers_the_next_roll():
    gun = {"name": "Gun", "skill": 14, "damage": "1d pi", "range": "100"}
    session = duel("gurps", {"weapons": [gun]}, switches={"own_dice": ["players"]})
    shot(session, "A", "B")
    session.roll("10")
    session.roll("５")
    assert answers(session) == [("attack", 10), ("defense", "dodge"), ("dodge", 5)]


def test_double_zero_on_percentile_dice_is_a_hundred():
    session = duel("inquisitor", {"weapons": [{"name": "Gun"}]})
    shot(session, "A", "B")
    session.roll("00")
    assert answers(session)[0] == ("attack", 100)


@pytest.mark.parametrize("free", [True, False])
def test_a_figure_felled_as_its_turn_begins_stays_down_and_the_refusal_shows(free):
    sheet = {"fatigue": 9, "will": 15, "weapons": [{"damage": "1d cr"}]}
    choking = {"name": "A", "hex": [0, 0], "conditions": ["suffocating"], "sheet": sheet}
    session = Session(encounter_of(tokens=[choking, {"name": "B", "hex": [0, -3]}], turn={"free": free}), Random(1))
    shot(session, "A", "B")
    session.roll("18")
    assert session.scene.token(1).has("unconscious")
    assert session.plan.refusals
    assert not session.under_way
    correct(session, "consciousness/1/1", 3)
    assert not session.scene.token(1).has("unconscious")
    assert session.pending is None
