"""An attack of several blows, as the players are told it."""

from random import Random

from tacmap.play.run.session import Session
from tacmap.rules.api.action import Gesture
from tacmap.schema import replace, with_value
from tacmap.text import render
from tacmap.ui.features.players.card import main_card
from tacmap.views.players import watched_frame
from tacmap.views.telling.outcomes import by_action, in_words
from tests.playing import encounter_of
from tests.rules.gurps.duel import fighter, foe, sword

ASH, BEAST = 1, 2
LIMBS = (
    sword(name="Cursed Tail", skill=15, damage="2d cr", unarmed="body"),
    sword(name="Venom Claws", skill=14, damage="2d cut", unarmed="hand"),
    sword(name="Stomp", skill=13, damage="1d cr", unarmed="foot"),
)


def fight(*others, **beast):
    tokens = [fighter(hp=30), foe(*LIMBS, extra_attacks=2, token=beast), *others]
    return Session(encounter_of(tokens=tokens, switches={"own_dice": ["players", "foes"]}), Random(1))


def attack(session, *answers, actor=BEAST, target=ASH, options=None):
    action = session.system.draft(session.scene_for(actor), Gesture(actor, targets=(target,)))
    for key, value in (options or {}).items():
        action = replace(action, options=with_value(action.options, key, value))
    session.declare(action)
    for answer in answers:
        session.roll(str(answer))
    return session


def frame(session):
    return watched_frame(session.encounter, session.history, live=True)


def read(session, language="en"):
    lines = (words for action in by_action(frame(session).log) for words, _ in in_words(action, language))
    return [each.replace("\u2068", "").replace("\u2069", "") for each in lines]


PARRIED, DODGED, HIT, MISSED = (10, "parry", 7, 16), (10, "dodge", 7), (10, "dodge", 14, 4), (16,)


def test_each_blow_is_a_sentence_in_both_languages():
    session = attack(fight(), *PARRIED, *HIT, *DODGED)
    assert read(session) == [
        "B attacks A.",
        "Blow 1, with its tail: A parries.",
        "Blow 2, with its claws: A is hit (Torso) and loses 6 HP (24/30 HP).",
        "Blow 3, with a kick: A dodges.",
    ]
    chinese = read(session, "zh_CN")
    assert [each.partition("，")[0] for each in chinese[1:]] == ["第 1 击", "第 2 击", "第 3 击"]
    assert [each.count("。") for each in chinese] == [1, 1, 1, 1]


def test_a_defence_names_its_blow_by_name_for_the_gm_and_by_looks_for_the_players():
    session = attack(fight(), *PARRIED, 10)
    assert render(session.question.blow.title()) == "Blow 2 of 3: Venom Claws"
    assert render(frame(session).cards[-1].blow) == "Blow 2 of 3: its claws"
    assert "Venom" not in repr(frame(session)) and "Cursed" not in repr(frame(session))


def test_the_blow_that_hurt_most_is_the_headline():
    headline = frame(attack(fight(), *PARRIED, *HIT, *HIT)).headline
    assert (render(headline.blow), headline.hp_lost) == ("Blow 2, with its claws.", 6)


def test_a_blow_that_met_no_defence_is_the_headline_too():
    assert frame(attack(fight(), *PARRIED, *MISSED, 10, "none", 3)).headline.hp_lost == 3


def test_when_nothing_lands_the_last_defence_is_shown():
    shown = frame(attack(fight(), *PARRIED, *DODGED, *MISSED))
    assert shown.headline is None and main_card(shown.cards).blow_number == 2


def test_an_unseen_attackers_weapons_are_not_named():
    session = attack(fight(hidden=True), 10)
    assert [card.blow for card in frame(session).cards] == [None]
    session.roll(everything=True)
    assert read(session)[1].startswith("Blow 1: A ")
    assert "gurps.looks" not in repr(frame(session))


def test_a_blow_at_an_unseen_figure_is_not_counted():
    lurker = {"name": "C", "hex": [1, -1], "hidden": True}
    session = attack(fight(lurker), 10, options={"blow_targets.1": "C"})
    assert render(frame(session).cards[-1].blow) == "Blow 1 of 2: its tail"


def test_their_own_rapid_strike_names_their_weapon():
    session = attack(fight(), 12, 12, actor=ASH, target=BEAST, options={"rapid": True})
    assert read(session)[1:] == ["Blow 1, with Sword: B is not hit.", "Blow 2, with Sword: B is not hit."]
