"""Where new figures stand."""

from tacmap.geometry.hexes import distance
from tacmap.play.setup.deploying import spot_for, with_room
from tacmap.scene import Token
from tests.playing import encounter_of


def test_a_big_figure_stands_clear_of_a_wall_on_its_own_side():
    scene = encounter_of(cover=[{"line": [[1.3, -20], [1.3, 20]], "height": 3}]).scene
    x, _ = scene.grid.centre(with_room(scene, Token("Dragon", radius=3), (0, 0)))
    assert -3 < x < 1.3 - 3


def test_a_figure_keeps_its_distance_from_a_big_friends_edge():
    scene = encounter_of(tokens=[{"name": "Dragon", "hex": [0, 0], "radius": 3}]).scene
    assert distance(spot_for(scene, Token("Spider"), None), (0, 0)) == 6
