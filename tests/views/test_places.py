"""The coordinates of new and old maps."""

import json
import re

import pytest

from tacmap.assets import resource
from tacmap.geometry.hexes import Grid, disc
from tacmap.scene import Map, Picture
from tacmap.views.places import hex_names
from tests.playing import encounter_of


@pytest.mark.parametrize("pointy", [False, True])
@pytest.mark.parametrize("middle", [(0, 0), (-300, 40)])
def test_a_new_maps_names_are_short_and_read_back(pointy, middle):
    names = hex_names(Map(Grid(pointy)))
    for at in disc(middle, 8):
        assert re.fullmatch(r"[A-G]?[A-Z][1-9]\d{0,2}", names.of(at))
        assert names.hex_called(names.of(at).lower(), middle) == at
    assert [names.hex_called(typed, middle) for typed in ("A0", "A-3", "ZZ4", "A201")] == [None] * 4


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
