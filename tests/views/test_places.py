"""The coordinates of new and old maps."""

import json
import re

import pytest

from tacmap.assets import resource
from tacmap.geometry.coordinates import HexNames, hex_in
from tacmap.geometry.hexes import Grid, disc
from tacmap.scene import Map, Picture
from tacmap.views.places import hex_names
from tests.playing import encounter_of


@pytest.mark.parametrize("pointy", [False, True])
@pytest.mark.parametrize("middle", [(0, 0), (-12, -5), (-300, 40), (196, 90), (690, -900), (-30_000, 500)])
def test_every_hex_has_a_name_of_its_own_that_reads_back(pointy, middle):
    names = hex_names(Map(Grid(pointy)))
    for at in disc(middle, 8):
        assert re.fullmatch(r"←?[A-Z]+↑?[1-9]\d*", names.of(at))
        assert names.hex_called(names.of(at).lower(), middle) == at
    assert [names.hex_called(typed, middle) for typed in ("A0", "Orc 2", "Guard 1")] == [None] * 3


@pytest.mark.parametrize(
    ("place", "name"), [((0, 0), "A1"), ((207, 199), "GZ200"), ((208, 200), "HA201"), ((-1, -1), "←A↑1")]
)
def test_names_go_on_past_every_edge(place, name):
    assert HexNames(Grid(), (0, 0)).of(hex_in(Grid(), *place)) == name


@pytest.mark.parametrize("typed", ["left b up 3", "West B north 3", "<b^3", "-b-3", "左B上3"])
def test_an_arrow_is_typed_as_it_is_said(typed):
    names = hex_names(Map())
    assert names.of(names.hex_called(typed, (0, 0))) == "←B↑3"


@pytest.mark.parametrize("pointy", [False, True])
def test_the_first_view_of_a_new_map_has_one_letter_names(pointy):
    names = hex_names(Map(Grid(pointy)))
    assert names.of((0, 0)) == "M12"
    assert all(re.fullmatch(r"[A-Z][12]?\d", names.of(at)) for at in disc((0, 0), 11))


@pytest.mark.parametrize("demo", sorted(resource("demos").glob("*.json")), ids=lambda path: path.stem)
def test_a_demos_names_start_at_its_corner(demo):
    scene = encounter_of(**json.loads(demo.read_bytes())).scene
    for token in scene.tokens:
        column = "[A-Z]" if token.side == "players" else "([A-Z]|A[A-G])"
        assert re.fullmatch(column + r"[12]?\d", hex_names(scene.map).of(token.hex)), token.name


def test_names_start_at_the_corner_of_a_picture():
    names = hex_names(Map(picture=Picture("f" * 64, (100, 100), (20, 20), (-26, -10))))
    assert names.of(Grid().hex_at((-26, -10))) == "A2"


def test_a_file_without_the_key_keeps_its_names():
    assert [hex_names(encounter_of().scene.map).of(at) for at in ((0, 0), (-1, -2))] == ["A0", "ZZ-3"]
    assert hex_names(encounter_of().scene.map).hex_called("zz-3", (0, 0)) == (-1, -2)
