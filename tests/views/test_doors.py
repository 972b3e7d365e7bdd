"""Doors on ground that the players remember but cannot see."""

import pytest

from tacmap.files.format.encode import encode
from tacmap.play.knowledge.fog_edits import patch
from tacmap.play.run.session import Session
from tacmap.schema import replace
from tacmap.text import verbatim
from tacmap.views.players import player_frame
from tests.playing import encounter_of

WALLS = [{"line": [[-9, -6], [0, -6]]}, {"line": [[2, -6], [9, -6]]}]
SCREEN = {"line": [[-30, -3], [30, -3]]}


def shown(*cover, fog="sight", **door):
    cover = [{"line": [[0, -6], [2, -6]], "material": "wooden_door", **door}, *WALLS, *cover]
    encounter = encounter_of(fog=fog, cover=cover, tokens=[{"name": "Ash", "side": "players"}])
    ground = patch([(-9, -9), (9, -9), (9, 9), (-9, 9)])
    return player_frame(replace(encounter, scene=encounter.scene.with_knowledge(explored=ground, revealed=ground)))


@pytest.mark.parametrize("secret", [False, True])
def test_a_door_out_of_sight_is_not_seen_to_open(secret):
    assert shown(SCREEN, open=True, secret=secret) == shown(SCREEN, secret=secret)


@pytest.mark.parametrize("secret", [False, True])
def test_a_door_in_sight_or_on_uncovered_ground_is(secret):
    for frame in (shown(open=True, secret=secret), shown(SCREEN, fog="manual", open=True, secret=secret)):
        assert sum(piece.open for piece in frame.map.backdrop.cover) == 1


def test_a_door_stays_as_it_was_last_seen():
    door = {"line": [[0, -6], [2, -6]], "material": "wooden_door"}
    cover = [door, *WALLS, {"line": [[5, -5], [5, 30]]}]
    session = Session(encounter_of(fog="sight", cover=cover, tokens=[{"name": "Ash", "side": "players"}]))

    def looks_open(encounter):
        [seen] = (piece for piece in player_frame(encounter).map.backdrop.cover if piece.door)
        return seen.open

    def after(open_=None, at=None):
        scene = session.scene
        scene = scene.with_token(replace(scene.tokens[0], hex=at)) if at else scene
        session.commit(verbatim("Edit"), scene if at else scene.with_cover(replace(scene.cover[0], open=open_)))
        return looks_open(session.encounter)

    assert after(True)
    assert after(at=(7, 2))
    assert after(False)
    assert looks_open(encounter_of(**encode(session.encounter)))
    assert not after(at=(0, 0))
    assert not after(at=(7, 2))
    assert not after(True)


@pytest.mark.parametrize("fog", ["off", "manual", "sight"])
@pytest.mark.parametrize("pane", ["shut", "open", "broken"])
def test_a_pane_in_sight_shows_as_it_is(fog, pane):
    cover = shown(fog=fog, material="window", pane=pane).map.backdrop.cover
    assert [piece.pane for piece in cover if piece.material == "window"] == [pane]


def test_a_window_out_of_sight_is_not_seen_to_open():
    assert shown(SCREEN, material="window", pane="open") == shown(SCREEN, material="window")
