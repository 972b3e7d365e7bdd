import pytest

from tacmap.files.format.encode import encode
from tacmap.geometry.paths import climb_yd
from tacmap.scene.position import GROUND, Position
from tacmap.schema import InputError
from tests.playing import encounter_of, run

ROOF = {"name": "Roof", "height": 6}
PISTOL = {"weapons": [{"name": "Pistol", "skill": 12, "damage": "2d pi", "range": "100/1000"}]}


def sniping(**more):
    tokens = [{"name": "Scout", "sheet": PISTOL}, {"name": "Sniper", "hex": [0, -10], "facing": 3, "level": "Roof"}]
    return {"levels": [ROOF], "tokens": tokens, **more}


def test_one_query_gives_the_elevation_of_the_ground_and_of_a_floor():
    scene = encounter_of(**sniping(ground=[{"hex": [0, -10], "height": 2}])).scene
    assert [scene.elevation(Position((0, -10), level)) for level in (GROUND, "Roof")] == [2, 6]
    assert scene.height_of(scene.named("Sniper")) == 6


def test_cover_on_a_floor_shelters_who_stands_there_and_stops_nobody_below():
    parapet = {"line": [[-3, -9.4], [3, -9.4]], "material": "low_brick_wall", "level": "Roof"}
    steps = [
        {"actor": "Scout", "action": "shoot", "target": "Sniper", "location": "random"},
        {"actor": "Scout", "action": "move", "to": [0, -5]},
    ]
    shot = run(**sniping(cover=[parapet], steps=steps))["steps"][0]
    assert (shot["exposure"]["right_leg"], shot["exposure"]["skull"]) == ("covered", "exposed")
    assert shot["rolls"][0]["range"] == 16
    assert climb_yd(encounter_of(**sniping(cover=[parapet])).scene.terrain, (0, -9), (0, -10)) == 0


def test_levels_are_saved():
    encounter = encounter_of(**sniping())
    assert encounter_of(**encode(encounter)) == encounter


@pytest.mark.parametrize(
    "mistake, message",
    [
        ({"tokens": [{"name": "Ash", "level": "Rof"}]}, "tokens.0..level: .*did you mean “Roof”"),
        ({"cover": [{"line": [[0, 0], [1, 0]], "level": "Attic"}]}, "cover.0..level"),
        ({"levels": [ROOF, ROOF]}, "same name"),
    ],
)
def test_a_mistaken_level_is_named(mistake, message):
    with pytest.raises(InputError, match=message):
        encounter_of(**sniping() | mistake)
