"""Where a character lands that is imported without being dropped on a place."""

import pytest

from tacmap.geometry.hexes import distance
from tacmap.play.setup.deploying import spot_for
from tacmap.scene import Picture, Token
from tacmap.ui.features.importing.commands import Importing
from tests.playing import encounter_of
from tests.ui.sketches import hero, settled, written

HOUSE = {"line": [[-7, -5], [7, -5], [7, 5], [-7, 5], [-7, -5]]}
DOORLESS = {"line": [[0.8, 5], [7, 5], [7, -5], [-7, -5], [-7, 5], [-0.8, 5]]}
FOES = [{"name": "Guard", "hex": [-5, 2]}, {"name": "Cook", "hex": [-4, 0]}]


def is_indoors(scene, at):
    x, y = scene.grid.centre(at)
    return abs(x) < 7 and abs(y) < 5


def pick(me, tmp_path, name):
    me.window.part(Importing).bring_in([written(tmp_path, f"{name}.gcs", hero(name))], None)
    settled(me)
    return me.token(name)


@pytest.mark.parametrize("walls", [HOUSE, DOORLESS])
def test_the_first_player_lands_outside_the_foes_house_and_in_view(gm, tmp_path, walls):
    me = gm(cover=[walls], tokens=FOES)
    camera, ash = me.view.camera, pick(me, tmp_path, "Ash")
    assert ash.side == "players" and not is_indoors(me.scene, ash.hex)
    assert me.view.camera == camera and camera.shows(me.scene.grid.centre(ash.hex))


def test_it_lands_where_the_gm_looks(gm, tmp_path):
    me = gm(cover=[HOUSE], tokens=FOES)
    me.view.look(me.view.camera.at((60, 20)))
    assert pick(me, tmp_path, "Ash").hex == me.scene.grid.hex_at((60, 20))


def test_one_that_is_made_a_player_leaves_the_foes_for_the_party(gm, tmp_path):
    me = gm(cover=[HOUSE], tokens=[*FOES, {"name": "Bo", "hex": [14, -7], "side": "players"}])
    assert is_indoors(me.scene, pick(me, tmp_path, "Ash").hex)
    me.push("Make players")
    assert distance(me.token("Ash").hex, (14, -7)) <= 3
    me.key("Ctrl+Z")
    assert me.token("Ash") is None


@pytest.mark.parametrize("door", [False, True])
def test_on_a_picture_it_lands_outside_only_by_an_entrance(door):
    cover = [HOUSE, *[{"line": [[7, -1], [7, 1]], "material": "wooden_door"}] * door]
    scene = encounter_of(cover=cover, tokens=FOES).scene
    scene = scene.with_map(picture=Picture(hash="0" * 64, pixels=(600, 600), yards=(60, 60), origin=(-30, -30)))
    at = spot_for(scene, Token("Ash", side="players"), None, (-30, -30, 30, 30))
    assert is_indoors(scene, at) != door
    assert not door or distance(at, scene.grid.hex_at((7, 0))) <= 2
