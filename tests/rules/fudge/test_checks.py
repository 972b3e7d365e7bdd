"""Rolling any trait, against a difficulty or another figure."""

import pytest

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.api.registry import system_named
from tacmap.rules.fudge.model.sheet import Sheet
from tacmap.schema import InputError, controls_of, with_value
from tacmap.text import render
from tests.playing import log_of, needs, played
from tests.rules.fudge.fights import document, last, need, scene_of, shooter, shot, step, target

SNEAK = shooter(sheet={"skills": {"Stealth": 2}, "strength": "Good"})


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"against": "stealth"}, -2),
        ({"against": "Strength", "difficulty": "Superb"}, 2),
        ({"against": "Gun", "modifiers": [{"value": -2}]}, 1),
        ({"against": "Mediocre"}, 1),
        ({"against": 3, "roll_modifiers": {"check": -1}}, -2),
        ({"actor": "B", "against": "Stealth"}, 2),
    ],
)
def test_the_roll_needed(fields, expected):
    assert needs(last(step("check", **fields), a=SNEAK), "check") == [expected]


def test_a_skill_that_nobody_has_is_an_error():
    with pytest.raises(InputError, match="did you mean “Stealth”"):
        last(step("check", against="Stelth"), a=SNEAK)


@pytest.mark.parametrize(("dice", "news"), [([0, 1], "A succeeds."), ([0, 2], "A ties."), ([-1, 2], "A fails.")])
def test_a_contest(dice, news):
    contest = step("check", target="B", against="Stealth", versus="Perception", answers={"check": dice})
    assert log_of(played(**document(contest, a=SNEAK))[0], public=True).splitlines()[1:] == ["A rolls: Stealth.", news]


def test_the_odds_of_a_contest_between_equals():
    assert render(plan_of(scene_of(), Action(1, "check", targets=(2,))).caption) == "42% to win · 17% to tie"


def test_the_players_are_not_told_of_a_foes_own_check():
    assert "B" not in log_of(played(**document(step("check", "B"), b=target()))[0], public=True)


def test_scores_list_attributes_then_skills():
    scores = system_named("fudge").scores(scene_of(a=SNEAK).token(1))
    assert [(each.key, render(each.level)) for each in scores if not each.attribute] == [
        ("Stealth", "Great"),
        ("Gun", "Good"),
    ]
    assert scores[0].attribute


def test_skills_are_typed_on_one_line():
    sheet = with_value(Sheet(), "skills", "Stealth good，Guns (pistol, rifle): Superb +1; Fast Talk -1")
    shown = next(each.value for each in controls_of(sheet) if each.key == "skills")
    assert shown == "Stealth Good, Guns (pistol, rifle) Superb +1, Fast Talk Mediocre"
    with pytest.raises(InputError, match="Stealth Grate"):
        with_value(sheet, "skills", "Stealth Grate")


def test_goggles_count_while_they_are_on():
    night = {"a": shooter(goggles=5), "darkness": 8}
    assert need(**night) + 3 == need(step("goggles"), shot(), **night)
    assert need(a=shooter(sheet={"dark_vision": True}), darkness=10) == need()
