"""A step of an animation redraws only what moves, and must look like a whole new picture."""

from typing import get_args

import pytest

from tacmap.geometry.hexes import disc
from tacmap.rules.api.shapes import Hexes, Line, Marker, OutcomeIcon
from tacmap.schema import replace
from tacmap.ui.features.players.screen import Screen
from tacmap.ui.features.players.window import PlayerWindow
from tacmap.ui.map.images import Images
from tacmap.views.players import player_frame
from tacmap.views.presenter import Showing
from tests.playing import encounter_of

TOKENS = [{"name": "Ash", "side": "players"}, {"name": "Guard", "hex": [0, -4]}]
SHAPES = [
    Line(((0, 0), (0, -4)), tracer=True),
    Line(((3, 3), (0, 0)), trail=True),
    Hexes(tuple(disc((2, 0), 3)), burst=True),
    *(Marker((0, 0), icon) for icon in get_args(OutcomeIcon)),
]


def showing(shape, progress):
    frame = player_frame(encounter_of(tokens=TOKENS))
    return Showing(replace(frame, map=replace(frame.map, shapes=(shape,))), progress=progress)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_step_looks_like_a_fresh_picture(qtbot, shape):
    window, pictures = PlayerWindow(Images({})), []
    qtbot.addWidget(window)
    for progress in (0, 0.3, 0.6, 1):
        window.present(shown := showing(shape, progress))
        pictures.append(window.picture())
        assert pictures[-1] == Screen(Images({})).picture(shown, window.width(), window.height())
    assert pictures[0] != pictures[1] != pictures[-1]


def test_a_step_that_follows_an_undrawn_change_draws_that_too(qtbot):
    window = PlayerWindow(Images({}))
    qtbot.addWidget(window)
    window.present(showing(SHAPES[2], 0))
    window.picture()
    for progress in (0, 0.5):
        window.present(shown := showing(SHAPES[3], progress))
    assert window.picture() == Screen(Images({})).picture(shown, window.width(), window.height())
