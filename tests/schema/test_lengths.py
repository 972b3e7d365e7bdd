from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacmap.schema import InputError
from tacmap.schema.lengths import YARDS, parse_length, show_length

METRE = 1 / 0.9144


@pytest.mark.parametrize(
    ("typed", "yards"),
    [
        ("12", 12), ("-1.5", -1.5), (".5 Yards", 0.5), ("30 ft.", 10), ("5'6\"", 11 / 6), ("5′6", 11 / 6),
        ("5 ft 6 in", 11 / 6), ("1,5 m", 1.5 * METRE), ("1,500", 1500), ("1 500 m", 1500 * METRE), ("0,125 mi", 220),
        ("1½ miles", 2640), ("1/2 yd", 0.5), ("2km", 2000 * METRE), ("３０米", 30 * METRE), ("6英尺", 2),
        ("1公里", 1000 * METRE), ("５码", 5),
    ],
)  # fmt: skip
def test_lengths_as_people_type_them(typed, yards):
    assert parse_length(typed, "yd") == pytest.approx(yards)


def test_a_bare_number_is_in_the_default_unit():
    assert parse_length("9", "ft") == 3
    assert (show_length(2, "m"), show_length(10, "yd"), show_length(-0.001, "yd")) == ("1.83 m", "10 yd", "0 yd")


@pytest.mark.parametrize("typed", ["", "far", "5 6", "1/0", "3 parsecs", "1.2.3", "1e9", "2 m 3", "nan"])
def test_anything_else_is_refused(typed):
    with pytest.raises(InputError):
        parse_length(typed, "yd")


@given(st.floats(-1e5, 1e5), st.sampled_from(list(YARDS)))
def test_what_is_shown_reads_back(yards, unit):
    assert parse_length(show_length(yards, unit), "yd") == pytest.approx(yards, abs=0.0051 * YARDS[unit])


@given(st.text("0123456789 .,/-'\"½mftd米", max_size=12))
def test_any_typing_gives_a_finite_length_or_a_message(typed):
    with suppress(InputError):
        assert abs(parse_length(typed, "m")) < 1e16
