from typing import Annotated

import pytest

from tacmap.scene import Cover, Token
from tacmap.schema import Field, InputError, Record, controls_of, with_value
from tacmap.text import render, t
from tacmap.text.units import length_figure, lengths_in, show_lengths_in, with_metres


class Runner(Record, frozen=True):
    pace_yd: Annotated[int, Field(t("test.pace", "Pace"))] = 5


@pytest.fixture
def metres():
    show_lengths_in("m")
    yield
    show_lengths_in("yd")


@pytest.mark.parametrize(
    ("english", "params", "shown"),
    [
        ("{yards} yd", {"yards": 100}, "91.4 m"),
        ("height {rise:+} yd", {"rise": 2}, "height +1.83 m"),
        ("Move {cost} of {left} yd", {"cost": 5, "left": 10}, "Move 4.6 of 9.1 m"),
        ("{n} {n:hit|hits} at {far} yd", {"n": 1, "far": 10}, "1 hit at 9.1 m"),
        ("{ground} yd count as {yards}", {"ground": 10, "yards": 20}, "9.1 m count as 18.3"),
        ("within 5 yd of {who}", {"who": "{a} yd"}, "within 5 yd of {a} yd"),
        ("{most} yd", {"most": float("inf")}, "∞ yd"),
        ("{part}", {"part": t("test.inner", "{yards} yd", yards=10)}, "9.1 m"),
    ],
)
def test_messages_show_metres(metres, english, params, shown):
    assert render(t("test.length", english, **params)) == shown


def test_a_translation_may_order_its_lengths_freely():
    lengths = lengths_in("Move {cost} of {left} yd")
    assert lengths == {"cost", "left"}
    assert with_metres("剩余 {left} 码，用去 {cost}码，5 码内", lengths) == "剩余 {left} 米，用去 {cost}米，5 码内"


def test_yards_are_the_default():
    assert (render(t("test.length", "{yards} yd", yards=100)), length_figure(2.5)) == ("100 yd", "2.5")


@pytest.mark.parametrize(("typed", "yards"), [("2", 2), ("6 ft", 2), ("0.9144 m", 1), ("1/2 mile", 880)])
def test_a_length_field_takes_any_unit(typed, yards):
    assert with_value(Token("Drone"), "altitude", typed).altitude == pytest.approx(yards)


def test_pairs_and_whole_yards():
    assert with_value(Cover(), "opening", "3 ft, 6 ft").opening == (1, 2)
    assert with_value(Runner(), "pace_yd", "10 m").pace_yd == 11
    with pytest.raises(InputError, match="whole"):
        with_value(Runner(), "pace_yd", "2.5")


def test_in_metres_a_bare_number_is_metres(metres):
    cover = with_value(Cover(), "height", "2")
    assert cover.height == pytest.approx(2 / 0.9144)
    assert next(each.value for each in controls_of(cover) if each.key == "height") == "2 m"
    assert length_figure(cover.height) == "2"
