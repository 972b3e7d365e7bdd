import json
from contextlib import suppress
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacmap.rules.engine.dice import Dice, parse_dice
from tacmap.schema import Field, InputError, Record, controls_of, read, to_json, with_value
from tacmap.text import verbatim


class Part(Record, frozen=True):
    size: int = 1


class Sample(Record, frozen=True):
    name: Annotated[str, Field(verbatim("Name"), longest=20)] = "x"
    count: Annotated[int, Field(verbatim("Count"), -5, 5000)] = 0
    height: Annotated[float | None, Field(verbatim("Height"), 0, 100)] = None
    pace: Annotated[Literal["walk", "flat_out"], Field(verbatim("Pace"))] = "walk"
    ready: Annotated[bool, Field(verbatim("Ready"))] = True
    bands: Annotated[tuple[int, int], Field(verbatim("Bands"))] = (1, 2)
    armour: int | dict[str, int] = 0
    parts: tuple[Part, ...] = ()


SMALL = st.integers(-5, 5000)
SAMPLES = st.builds(
    Sample,
    name=st.text("ab 1,守", min_size=1, max_size=20).filter(str.strip),
    count=SMALL,
    height=st.none() | st.integers(0, 400).map(lambda quarters: quarters / 4),
    pace=st.sampled_from(["walk", "flat_out"]),
    ready=st.booleans(),
    bands=st.tuples(SMALL, SMALL),
    armour=SMALL | st.dictionaries(st.text(max_size=3), SMALL, max_size=3),
    parts=st.lists(st.builds(Part, SMALL), max_size=3).map(tuple),
)
KEYS = st.sampled_from([*Sample.__struct_fields__, "size", "NAME"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


def saved_and_read(record):
    return read(json.loads(json.dumps(to_json(record), allow_nan=False)), type(record))


@given(SAMPLES)
def test_a_record_reads_back_equal(record):
    assert saved_and_read(record) == record


@given(KEYS, JSON)
def test_any_json_gives_a_sound_record_or_names_its_field(key, value):
    try:
        record = read({key: value}, Sample)
    except InputError as error:
        assert key.lower() in str(error)
    else:
        assert saved_and_read(record) == record


def test_reading_forgives_spelling_and_suggests_keys():
    typed = {"Name": 10, "count": "１,200", "PACE": "Flat out", "ready": "No"}
    assert read(typed, Sample) == Sample("10", 1200, pace="flat_out", ready=False)
    with pytest.raises(InputError, match="did you mean “height”"):
        read({"hieght": 1}, Sample)


@given(SAMPLES)
def test_entering_what_a_control_shows_changes_nothing(record):
    for control in controls_of(record):
        assert with_value(record, control.key, control.value) == record


@given(SAMPLES, st.sampled_from(controls_of(Sample())), st.text("0123456789-., yesno", max_size=8))
def test_typing_changes_one_field_or_is_refused(record, control, typed):
    with suppress(InputError):
        changed = with_value(record, control.key, typed)
        assert with_value(saved_and_read(changed), control.key, getattr(record, control.key)) == record


@given(st.builds(Dice, st.integers(1, 100), st.integers(2, 100), st.integers(-99, 99), st.integers(1, 50)))
def test_dice_read_back_in_any_case_and_spacing(dice):
    assert parse_dice(str(dice)) == parse_dice(str(dice).upper().replace("+", " + ").replace("×", " x ")) == dice


@given(st.text("0123456789dDfF%+-x× ", max_size=10))
def test_any_typing_gives_dice_that_can_be_rolled_or_a_message(typed):
    with suppress(InputError):
        dice = parse_dice(typed)
        assert dice.least <= dice.most
        assert dice.chances.sum() == pytest.approx(1)
