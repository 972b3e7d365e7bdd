"""Doors on ground that the players remember but cannot see."""

import pytest

from tacmap.play.fog_edits import patch
from tacmap.schema import replace
from tacmap.views.players import player_frame
from tests.playing import encounter_of

WALLS = [{"line": [[-9, -6], [0, -6]]}, {"line": [[2, -6], [9, -6]]}]
SCREEN = {"line": [[-30, -3], [30, -3]]}


def shown(*cover, fog="sight", **door):
    cover = [{"line": [[0, -6], [2, -6]], "material": "wooden_door", **door}, *WALLS, *cover]
    encounter = encounter_of(fog=fog, cover=cover, tokens=[{"name": "Ash", "side": "players"}])
    ground = patch([(-9, -9), (9, -9), (9, 9), (-9, 9)])
    return player_frame(replace(encounter, scene=replace(encounter.scene, explored=ground, revealed=ground)))


@pytest.mark.parametrize("secret", [False, True])
def test_a_door_out_of_sight_is_not_seen_to_open(secret):
    assert shown(SCREEN, open=True, secret=secret) == shown(SCREEN, secret=secret)


@pytest.mark.parametrize("secret", [False, True])
def test_a_door_in_sight_or_on_uncovered_ground_is(secret):
    for frame in (shown(open=True, secret=secret), shown(SCREEN, fog="manual", open=True, secret=secret)):
        assert sum(piece.open for piece in frame.map.backdrop.cover) == 1
