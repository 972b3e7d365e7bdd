"""A figure stays in its room through any change of scale or grid."""

import pytest
import shapely

from tacmap.geometry.hexes import Grid
from tacmap.play.setup.scaling import Stretch, rescaled
from tacmap.schema import InputError
from tests.playing import encounter_of

ROOM = [[0.4, 0.4], [12.2, 0.4], [12.2, 11.7], [0.4, 11.7], [0.4, 0.4]]
INSIDE, OUTSIDE = ([1, 1], [2, 0], [1, 2], [2, 1], [14, 4]), ([0, 1], [0, 2], [1, -1], [15, 0])


def crowded_walls():
    tokens = [{"name": f"F{n}", "hex": at} for n, at in enumerate((*INSIDE, *OUTSIDE))]
    return encounter_of(tokens=tokens, cover=[{"line": ROOM}]).scene


def indoors(scene):
    room = shapely.Polygon(scene.cover[0].line)
    return [room.contains(shapely.Point(scene.grid.centre(each.hex))) for each in scene.tokens]


@pytest.mark.parametrize("pointy", [False, True])
@pytest.mark.parametrize("factor", [0.12, 0.2, 54 / 181, 0.5, 0.77, 1, 1.3, 3])
def test_figures_keep_their_side_of_the_walls(factor, pointy):
    scene = crowded_walls()
    assert indoors(rescaled(scene, Stretch(factor, factor), Grid(pointy))) == indoors(scene) == [True] * 5 + [False] * 4


def test_a_scale_that_leaves_a_room_no_hex_is_refused():
    with pytest.raises(InputError, match="no hex in the room where F0 is"):
        rescaled(crowded_walls(), Stretch(0.03, 0.03))
