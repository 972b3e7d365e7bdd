"""A figure that leans to shoot stays on its own side of a wall."""

from tacmap.rules.common.perception import Perception
from tests.playing import encounter_of


def test_a_lean_that_ends_exactly_on_a_wall_does_not_see_through_it():
    room = [[-1.3, -1.7], [1.3, -1.7], [1.3, 1.7], [-1.3, 1.7], [-1.3, -1.7]]
    tokens = [{"name": "A", "hex": [0, -2]}, {"name": "B", "hex": [1, -1]}]
    scene = encounter_of(cover=[{"line": room}], tokens=tokens).scene
    assert not Perception(scene).look(*scene.tokens).seen
