"""What the players are given of a map's annotations, and how figures are set out and armed."""

import math
from itertools import combinations

import pytest

from tacmap.play.setup.scaling import Stretch, rescaled
from tacmap.schema import InputError
from tacmap.views.crowding import side_by_side
from tacmap.views.gm import gm_frame
from tacmap.views.players import player_frame
from tests.playing import encounter_of


def given(*annotations, **document):
    encounter = encounter_of(dressing={"annotations": list(annotations)}, **document)
    return player_frame(encounter).map.backdrop.dressing.annotations


@pytest.mark.parametrize("kind", ["label", "note", "pen"])
def test_an_annotation_is_private_unless_it_says_otherwise(kind):
    mark = {"kind": kind, "points": [[1, 1]], "text": "Trap"}
    assert (len(given(mark)), len(given({**mark, "public": True}))) == (0, 1)


def test_the_fog_hides_a_public_label_and_cuts_a_line():
    seen = given(
        {"kind": "label", "points": [[1, 0]], "text": "Yard", "public": True},
        {"kind": "label", "points": [[6, 0]], "text": "Vault", "public": True},
        {"kind": "pen", "points": [[0, 0], [8, 0]], "public": True},
        fog="sight",
        tokens=[{"name": "Ash", "hex": [0, 0], "side": "players", "facing": 2}],
        cover=[{"material": "wall", "line": [[3, -50], [3, 50]]}],
    )
    assert [each.text for each in seen] == ["Yard", ""]
    assert 2.5 < max(x for x, _ in seen[1].points) < 3.5


def test_an_annotation_with_no_point_is_refused():
    with pytest.raises(InputError, match="at least one point"):
        given({"kind": "label", "points": []})


@pytest.mark.parametrize("count", [2, 3, 6])
def test_figures_in_one_hex_all_show(count):
    scene = encounter_of(tokens=[{"name": f"Rat {n}", "hex": [0, 0]} for n in range(count)]).scene
    tokens = side_by_side(gm_frame(scene, None).tokens)
    assert all(math.dist(a.at, b.at) > 1.7 * a.radius_yd for a, b in combinations(tokens, 2))
    assert {scene.grid.hex_at(token.at) for token in tokens} == {(0, 0)}


def test_dressing_keeps_its_place_when_the_map_is_scaled():
    patch, label = {"texture": "road", "points": [[1, 2]], "width": 3}, {"kind": "label", "points": [[4, 1]]}
    scene = encounter_of(dressing={"patches": [patch], "annotations": [label]}).scene
    dressing = rescaled(scene, Stretch(2, 2)).map.dressing
    assert (dressing.patches[0].points, dressing.patches[0].width) == (((2, 4),), 6)
    assert dressing.annotations[0].points == ((8, 2),)


def test_lights_keep_their_place_when_the_map_is_scaled():
    scene = encounter_of(lights=[{"kind": "lantern", "at": [1, 2], "radius": 4}]).scene
    (light,) = rescaled(scene, Stretch(2, 2)).map.lights
    assert (light.at, light.radius) == ((2, 4), 8)


def test_figures_in_one_hex_bear_their_tags_outwards_and_a_ring_hides_nobody():
    scene = encounter_of(tokens=[{"name": name, "hex": [0, 0]} for name in ("Ash", "Orc")]).scene
    tokens = side_by_side(gm_frame(scene, scene.named("Orc").id).tokens)
    assert [(each.name, each.outward) for each in tokens] == [("Orc", 120), ("Ash", 300)]
    assert math.dist(tokens[0].at, tokens[1].at) > 2 * tokens[0].radius_yd
