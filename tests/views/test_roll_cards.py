"""What the players are told to roll, what they read afterwards, and the marks that they see."""

from random import Random

import pytest

from tacmap.play.run.perform import END_TURN
from tacmap.play.run.session import Session
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.registry import SYSTEMS
from tacmap.rules.api.shapes import Marker
from tacmap.text import render
from tacmap.views.players import watched_frame
from tacmap.views.telling.gliding import gliding
from tests.playing import armed, encounter_of

ASH, GUARD = 1, 2
TOKENS = [{"name": "Ash", "hex": [0, 0], "side": "players"}, {"name": "Guard", "hex": [0, -4], "facing": 3}]


def table(system="gurps", own_dice=("players", "foes")):
    session = Session(encounter_of(system=system, tokens=TOKENS, switches={"own_dice": own_dice}), Random(1))
    session.commit(session.history.present.label, armed(session.scene))
    return session


def shoot(session, actor, target, *answers):
    session.declare(session.system.draft(session.scene_for(actor), Gesture(actor, targets=(target,))))
    for answer in answers:
        session.roll(str(answer))


def frame(session):
    return watched_frame(session.encounter, session.history, live=True)


def marks(session):
    return [shape.icon for shape in frame(session).map.shapes if isinstance(shape, Marker)]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("own_dice", [(), ("players",)])
def test_their_attack_has_a_card_before_and_after_the_dice(system, own_dice):
    session = table(system, own_dice)
    shoot(session, ASH, GUARD)
    [waiting] = frame(session).cards
    session.roll(everything=True)
    question, total = next(each for each in session.history.present.resolved.asked if each[0].purpose == "attack")
    assert (waiting.who, waiting.whom, waiting.dice, waiting.total) == ("Ash", "Guard", question.dice, None)
    assert waiting.need == question.need and waiting.modifiers and waiting.weapon
    done = frame(session).cards[0]
    assert (done.need, done.total) == (question.need, total) and done.success is not None


def test_seventeen_fails_whatever_the_number():
    session = table()
    session.declare(Action(ASH, "shoot", targets=(GUARD,), roll_modifiers={"attack": 20}))
    session.roll("17")
    card = frame(session).cards[0]
    assert card.need > 17 and card.success is False


def test_a_defence_is_chosen_from_its_numbers_and_then_rolled():
    session = table()
    shoot(session, GUARD, ASH, 8)
    [choice] = frame(session).cards
    assert [(render(each.label), each.score) for each in choice.choices][:2] == [("Dodge", 8), ("Dodge and Drop", 11)]
    session.roll("dodge_and_drop")
    assert [(card.need, card.total) for card in frame(session).cards] == [(11, None)]
    session.roll("9")
    assert [(card.total, card.success) for card in frame(session).cards] == [(9, True)]
    assert marks(session) == ["dodged"]


def test_they_read_the_hp_that_they_lose_but_not_a_foes():
    session = table()
    shoot(session, GUARD, ASH, 8, "none")
    session.roll(everything=True)
    lost = 10 - session.system.report(session.scene.token(ASH))["hp"]
    assert lost > 0 and sum(f"Ash loses {lost} HP" in render(line.text) for line in frame(session).log) == 1
    session = table()
    shoot(session, ASH, GUARD, 8, "none")
    session.roll(everything=True)
    assert marks(session) in (["hit"], ["out"]) and not any("HP" in render(line.text) for line in frame(session).log)


def test_a_miss_has_its_own_mark_which_lasts_until_the_turn_passes():
    session = table()
    shoot(session, ASH, GUARD, 16)
    assert marks(session) == ["missed"]
    session.declare(Action(0, END_TURN))
    assert (marks(session), frame(session).cards) == ([], ())


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_move_glides_from_its_start_to_its_end(system):
    session = table(system)
    session.declare(Action(ASH, "move", hexes=((0, -2),)))
    drawn = frame(session).map
    ys = [next(token.at[1] for token in gliding(drawn, part) if token.name == "Ash") for part in (0, 0.3, 1)]
    assert ys[0] == 0 > ys[1] > ys[2] == -2


def test_what_befalls_a_figure_as_its_turn_begins_has_its_own_heading():
    session = table()
    stunned = session.scene.token(ASH).with_conditions("stunned")
    session.commit(session.history.present.label, session.scene.with_token(stunned))
    for _ in range(2):
        session.declare(Action(0, END_TURN))
        while session.question:
            session.roll("3")
    heading, *results = frame(session).log
    assert heading.weight == "heading" and "Ash's turn" in render(heading.text) and results


def test_nobody_is_asked_which_side_of_a_hex_edge_a_stray_shot_takes():
    tokens = [TOKENS[0], TOKENS[1] | {"hex": [4, -2]}, {"name": "Bo", "hex": [1, 0]}, {"name": "Cy", "hex": [1, -1]}]
    session = Session(encounter_of(tokens=tokens, switches={"own_dice": ["players", "foes"]}), Random(1))
    session.commit(session.history.present.label, armed(session.scene))
    shoot(session, ASH, GUARD, 16)
    asked = []
    while session.question:
        asked.append(session.question.purpose)
        session.roll()
    assert "edge" in [question.purpose for question, _ in session.history.present.resolved.asked]
    assert "edge" not in asked
