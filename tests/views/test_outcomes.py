"""One outcome for each victim, the rolls beside the card, and where a blast fell."""

import pytest

from tacmap.play.run.aftermath import FIGHT_OVER, fight_ended
from tacmap.play.state.encounter import Turn
from tacmap.rules.engine.dice import THREE_D
from tacmap.schema import replace
from tacmap.text import LANGUAGES, render, t
from tacmap.ui.features.players.card import other_rolls, result
from tacmap.views.players import player_frame
from tacmap.views.telling.action_in_hand import PublicLine
from tacmap.views.telling.outcomes import in_words
from tacmap.views.telling.roll_cards import RollCard
from tests.playing import encounter_of, log_of, played
from tests.rules.gurps.range_day import shot


def test_a_victims_sentences_are_joined_in_both_languages():
    lines = [
        PublicLine(text, "result")
        for text in (
            t("gurps.goes_wide", "{who}'s attack goes wide.", who="Ash"),
            t("gurps.dives_late", "{who} dives too late.", who="Guard B"),
            t("gurps.dives", "{who} dives for cover.", who="Ash"),
            t("gurps.stunned", "{who} is stunned.", who="Guard B"),
            t("gurps.falls", "{who} falls.", who="Guard B"),
        )
    ]
    assert [words for words, _ in in_words(lines, "en")] == [
        "Ash's attack goes wide.",
        "Ash dives for cover.",
        "Guard B dives too late, is stunned and falls.",
    ]
    chinese = in_words(lines, "zh_CN")[-1][0]
    assert (chinese.count("Guard B"), chinese.count("，"), chinese.count("。")) == (1, 2, 1)


def test_the_rolls_of_a_blast_are_listed_by_victim_without_bookkeeping():
    def card(whom, what, total, **more):
        return RollCard("Ash", t("verbatim", "{value}", value=what), whom, dice=THREE_D, total=total, **more)

    cards = [
        card("Bo", "Attack", 9, need=12),
        card("Bo", "Damage", 18, damage=True),
        card("Bo", "Hit location", 13),
        card("Bo", "Damage", 8, damage=True),
        card("Cy", "Fragments", 10, need=11),
    ]
    assert [*map(render, other_rolls(cards, cards[0]))] == ["Bo: Damage 18 / 8", "Cy: Fragments 10"]


def test_a_card_says_when_cover_stopped_the_shot():
    card = RollCard("Ash", FIGHT_OVER, total=5, success=True, attack=True, covered=True)
    assert render(result(card)) == "Rolled 5: stopped by cover"


def test_a_new_fight_does_not_open_with_the_end_of_the_last():
    over = fight_ended(encounter_of(tokens=[{"name": "Ash", "hex": [0, 0], "side": "players"}]))
    assert [line.text for line in player_frame(over).log] == [FIGHT_OVER]
    assert player_frame(replace(over, turn=Turn(round=1, active=over.scene.tokens[0].id))).log == ()


def test_fudge_sets_a_walk_apart_from_a_run():
    tokens = [{"name": "Ash", "hex": [0, 0], "side": "players"}]
    frame = player_frame(encounter_of(system="fudge", tokens=tokens, turn={"round": 1, "active": 1}))
    assert frame.walk and set(frame.walk) < set(frame.reach)


def test_a_harmless_follow_up_is_not_logged_as_a_second_hit():
    gun = {"name": "Gun", "skill": 20, "damage": "1d pi", "follow_up": "1d-5 cr ex"}
    tokens = [
        {"name": "A", "hex": [0, 0], "side": "players", "sheet": {"weapons": [gun]}},
        {"name": "B", "hex": [0, -9], "sheet": {"dr": 20}},
    ]
    log = log_of(played(tokens=tokens, steps=[shot({"attack": 10}, defense="none")])[0])
    assert (log.count("(Torso) but not hurt"), log.count("no further harm")) == (1, 1)


def joined(language, *texts):
    return in_words([PublicLine(text, "result") for text in texts], language)[0][0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_name_and_a_colon_is_never_run_into_a_sentence(language):
    old = t("saved.suffers", "{who}: {condition}.", who="Ash", condition="Blind")
    assert joined(language, t("gurps.falls", "{who} falls.", who="Ash"), old).endswith("Ash: Blind.")


def test_one_miss_among_several_blows_does_not_deny_the_rest():
    missed = t("gurps.missed", "{whom} is not hit.", whom="Ash")
    twice = t("audience.times", "{line} ×{times}", line=missed, times=2)
    dodges = t("gurps.dodges", "{who} dodges.", who="Ash")
    assert joined("en", missed) == "Ash is not hit."
    assert joined("en", missed, dodges) == "Ash is missed once and dodges."
    assert joined("en", twice, dodges) == "Ash is missed 2 times and dodges."
