"""Fire at a hex or at cover."""

import pytest

from tacmap.views.players import player_frame
from tests.playing import needs, played, run

ASH = {"name": "Ash", "side": "players", "sheet": {"weapons": [{"rof": 3}]}}
BO = {"name": "Bo", "hex": [3, -9]}
AT_HEX = {"actor": "Ash", "action": "shoot", "at": [0, -6], "answers": {"attack": -4}}


def lurker(at):
    return {"name": "Lurker", "hex": at, "hidden": True}


def test_the_shooter_shows_himself_whether_or_not_someone_hides_in_the_hex():
    def seen(at):
        cover = [{"line": [[-3, -0.6], [3, -0.6]], "height": 1}]
        encounter, (outcome,) = played(system="fudge", tokens=[ASH, lurker(at)], steps=[AT_HEX], cover=cover)
        assert encounter.scene.named("Ash").firing
        return player_frame(encounter, outcome.resolution.shapes)

    assert seen([0, -6]) == seen([9, 9])


@pytest.mark.parametrize("at", [[0, -6], [9, 9]])
def test_a_figure_after_a_hex_is_a_second_target(at):
    at_bo = {"actor": "Ash", "action": "shoot", "target": "Bo", "same_turn": True}
    result = run(system="fudge", tokens=[ASH, BO, lurker(at)], steps=[AT_HEX, at_bo])
    assert needs(result["steps"][1], "attack") == [1]


def test_the_range_to_a_wall_is_to_its_nearest_point():
    wall = {"name": "Fence", "line": [[-1, -4], [80, -4]]}
    result = run(
        system="fudge", tokens=[ASH], cover=[wall], steps=[{"actor": "Ash", "action": "shoot", "target": "Fence"}]
    )
    assert [roll["range"] for roll in result["steps"][0]["rolls"]] == [4]
