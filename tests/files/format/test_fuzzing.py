"""A file of any content opens or is refused, and whatever is played can be saved and undone."""

import json
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacmap.files.format.document import Document
from tacmap.files.format.encode import encode
from tacmap.files.store.saves import load, save
from tacmap.play.run.perform import END_TURN
from tacmap.play.run.session import Session
from tacmap.play.run.steps import play_steps, result_json
from tacmap.rules.api.action import Action
from tacmap.schema import InputError, replace
from tacmap.text import render
from tacmap.views.gm import gm_frame
from tests.files.fights import DEMOS, demo, fought, in_mid_attack, squad, with_pictures

SCALARS = st.none() | st.booleans() | st.integers(-3, 99) | st.integers() | st.floats() | st.text(max_size=8)
VALUES = st.recursive(SCALARS, lambda v: st.lists(v, max_size=3) | st.dictionaries(st.text(max_size=5), v, max_size=3))
SYSTEMS = st.sampled_from(list(DEMOS))


def opened(data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "fight").write_bytes(data)
        return load(Path(folder, "fight"), {})


def saved(encounter, pictures):
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder, "fight"), encounter, pictures)
        return Path(folder, "fight").read_bytes()


def assert_refused_or_playable(data):
    """What opens can be shown, finished, played on for a round, and saved."""
    try:
        encounter = play_steps(*opened(data), Random(1))[0]
    except InputError as error:
        assert "fight" in str(error) or error.path
        return
    session = Session(encounter, Random(1))
    for token in session.scene.tokens:
        gm_frame(session.scene, encounter.turn.active, (token.id,))
        session.system.offers(session.scene, token)
        with suppress(InputError):
            session.roll(everything=True)
        session.declare(Action(0, END_TURN))
    json.dumps([result_json(session.encounter, []), [render(line.text) for line in session.encounter.log]])
    assert opened(json.dumps(encode(session.encounter)).encode())


@cache
def rich_document(system):
    encounter = in_mid_attack(system)
    return json.dumps(encode(replace(encounter, log=encounter.log[-3:])))


def places(value):
    """Every (container, key) inside a JSON value."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


@given(st.dictionaries(st.sampled_from(Document.__struct_fields__), VALUES, max_size=3))
def test_any_json(document):
    assert_refused_or_playable(json.dumps(document).encode())


@given(st.sampled_from([b"", b"PK", b"{", b"\xff\xfe"]), st.binary())
def test_any_bytes(start, rest):
    assert_refused_or_playable(start + rest)


@cache
def small_save():
    pictures = {}
    return saved(with_pictures(squad(1), pictures), pictures)


@settings(max_examples=300)
@given(st.integers(0, 2000), st.binary(min_size=1, max_size=4), st.booleans())
def test_a_save_with_spoilt_bytes(at, noise, cut):
    data = small_save()
    at %= len(data)
    assert_refused_or_playable(data[:at] + noise + (b"" if cut else data[at + len(noise) :]))


@settings(max_examples=120)
@given(SYSTEMS, st.sampled_from(["tokens", "cover", "effects", "turn", "pending", "log"]), st.integers(0, 9999), VALUES)
def test_a_save_with_any_value_changed(system, part, number, value):
    document = json.loads(rich_document(system))
    spots = [(document, part), *places(document[part])]
    container, key = spots[number % len(spots)]
    container[key] = value
    assert_refused_or_playable(json.dumps(document).encode())


@pytest.mark.parametrize("system", DEMOS)
def test_wrong_ids_and_indexes(system):
    def spots(document):
        state = [document["effects"], document["turn"], document["pending"]]
        return [(each, key) for each, key in places(state) if type(each[key]) is int]

    for number in range(len(spots(json.loads(rich_document(system))))):
        for wrong in (-1, 77):
            document = json.loads(rich_document(system))
            container, key = spots(document)[number]
            container[key] = wrong
            assert_refused_or_playable(json.dumps(document).encode())


@settings(max_examples=20)
@given(SYSTEMS, st.integers(), st.integers(0, 25), st.text(max_size=20))
def test_whatever_is_played_opens_as_it_was_saved(system, seed, steps, notes):
    encounter, pictures = fought(system, seed, steps).encounter, {}
    scene = encounter.scene.with_token(replace(encounter.scene.tokens[0], notes=notes))
    encounter = with_pictures(replace(encounter, scene=scene), pictures)
    assert opened(saved(encounter, pictures)) == (encounter, ())


@settings(max_examples=20)
@given(SYSTEMS, st.integers(), st.integers(1, 25))
def test_undo_returns_to_the_start_and_redo_to_the_end(system, seed, steps):
    start = json.dumps(encode(demo(system)))
    session = fought(system, seed, steps)
    session.cancel()
    end, depth = json.dumps(encode(session.encounter)), session.history.index
    for step, expected in ((session.undo, start), (session.redo, end)):
        for _ in range(depth):
            step()
        assert json.dumps(encode(session.encounter)) == expected
