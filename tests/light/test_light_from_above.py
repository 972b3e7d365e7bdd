"""A map of an upper floor shows the light in the yard below, and none of that under the floor."""

import numpy as np

from tacmap.views.light import gm_night, players_night
from tests.playing import encounter_of

_HOUSE = [[0, -5], [10, -5], [10, 5], [0, 5]]
_YARD, _HALL, _BEHIND = (-20.0, 0.0), (5.0, 0.0), (30.0, 0.0)


def lit_places(night):
    places = (_YARD, _HALL, _BEHIND)
    return [at for at in places if any(pool.cells.holds(np.array([at]))[0] for pool in night.pools)]


def test_from_upstairs_the_yard_is_lit_and_the_players_get_only_what_they_see():
    scene = encounter_of(
        darkness=8,
        fog="sight",
        levels=[{"name": "Loft", "height": 3, "floor": [_HOUSE]}],
        cover=[{"material": "wall", "line": [*_HOUSE, _HOUSE[0]], "height": 3}],
        lights=[{"at": at, "radius": 3} for at in (_YARD, _HALL, _BEHIND)],
        tokens=[{"name": "Ash", "side": "players", "hex": [-10, 5]}],
    ).scene
    assert lit_places(gm_night(scene)) == [_YARD, _HALL, _BEHIND]
    assert lit_places(gm_night(scene, level="Loft")) == [_YARD, _BEHIND]
    assert lit_places(players_night(scene, level="Loft")) == [_YARD]
