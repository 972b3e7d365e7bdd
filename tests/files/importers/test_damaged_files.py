"""Whatever is wrong with a file, it is imported or refused by name, and what is imported can be opened."""

import copy
import json
import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tacmap.files.format.decode import decode
from tacmap.files.format.encode import imported_json
from tacmap.schema import InputError
from tests.files.importers.samples import GCA, first_version, gcs, gear, imported, mode, place, points, vtt

ODD_TEXT = ["", "-", "0", "-7", "1e999", "9" * 400, "1000000000d", "0d", "@", "a" * 500, "\ud800", "²", "x0", "3-99999"]
ODD = st.sampled_from(
    [None, True, 0, -1, 0.5, 1e-9, 10**9, 1e300, float("nan"), [], [[]], [1], {}, {"x": {}}, *ODD_TEXT]
)
CONE = {"name": "Breath", "levels": 2, "weapons": [mode()], "modifiers": [{"name": "Area Effect", "levels": 2}]}
SAMPLES = [
    first_version(),
    gcs(locations=[place("wing", "Wing", "3-9", all=1)], traits=[CONE]),
    {"rows": [gear("Grenade", mode(skill="Throwing"), mode(usage="Linked"), tech_level="7", rated_strength=9)]},
    vtt(
        portals=[{"bounds": points((2, 1), (3, 1)), "closed": True}],
        objects_line_of_sight=[points((2, 2), (3, 2), (3, 3), (2, 3), (2, 2))],
    ),
]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def check(content):
    try:
        result = imported(content)
    except InputError as error:
        assert "sample.dat" in str(error)
        return
    encounter, _ = decode(json.loads(json.dumps(imported_json(result), ensure_ascii=False).encode()), Path(), {})
    assert [token.sheets for token in encounter.scene.tokens] == [token.sheets for token in result.tokens]
    assert len(encounter.scene.cover) == len(result.cover)


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.data())
def test_json_with_any_field_spoilt(sample, data):
    sample = copy.deepcopy(sample)
    for _ in range(data.draw(st.integers(1, 3))):
        holder, key = data.draw(st.sampled_from(list(places(sample))))
        holder[key] = copy.deepcopy(data.draw(ODD))
    check(sample)


@given(st.sampled_from(list(re.finditer(r"(?<=>)[^<\n]+", GCA))), st.sampled_from(ODD_TEXT))
def test_xml_with_any_text_spoilt(spot, text):
    check((GCA[: spot.start()] + text + GCA[spot.end() :]).encode(errors="replace"))


@given(st.lists(st.tuples(st.integers(-2, 24), st.integers(-2, 20)), max_size=8), st.integers(0, 7))
def test_any_outline_with_a_door_on_it(corners, n):
    outline = points(*((x / 2, y / 2) for x, y in corners + corners[:1]))
    doors = [{"bounds": outline[n : n + 2]}] * (n + 1 < len(outline))
    check(vtt(line_of_sight=[outline], objects_line_of_sight=[outline], portals=doors))


WORDS = ["Weapon", "Damage", "Acc", "Range", "Fuse", "2d pi", "linked", "T", "-2", "$5", "1(3)", *',;\t\n":|( ']


@given(st.lists(st.sampled_from(WORDS + ODD_TEXT), max_size=25), st.sampled_from(["", " ", ","]))
def test_any_table(words, separator):
    check(separator.join(words).encode(errors="replace"))
