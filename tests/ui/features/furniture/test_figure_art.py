"""Drawn figures, and the numbers of an overlay."""

import json
from typing import get_args

from tacmap.assets import resource
from tacmap.geometry.body import Posture
from tacmap.rules.api.shapes import Hexes
from tacmap.rules.api.status import Arms
from tacmap.schema import replace
from tacmap.ui.features.navigation.hex_notes import HexNotes
from tacmap.ui.map.images import Images
from tacmap.ui.map.token_painter import token_sprite
from tacmap.ui.shell.theme import DARK
from tacmap.ui.shell.workspace import Preview
from tacmap.views.frame import TokenView
from tacmap.views.players import player_frame
from tests.playing import encounter_of


def test_each_weapon_posture_build_and_facing_is_drawn_differently(qapp):
    plain, images = TokenView((0, 0), "Ash", "A", "foes", 0, "standing", 0.46), Images({})
    tokens = {
        *(replace(plain, arms=arms) for arms in get_args(Arms)),
        *(replace(plain, posture=posture) for posture in get_args(Posture)),
        *(replace(plain, build=build) for build in ("beast", "vehicle")),
        *(replace(plain, bearing=60 * facing) for facing in range(6)),
    }
    drawn = {bytes(token_sprite(each, (0, 0), 14, images, DARK, 1).image.constBits()) for each in tokens}
    assert len(drawn) == len(tokens)


def test_the_players_see_the_kind_of_a_foes_weapon():
    frame = player_frame(encounter_of(**json.loads(resource("demos", "first-fight.json").read_bytes())))
    arms = {token.name: token.arms for token in frame.map.tokens}
    assert (arms["Guard A"], arms["Guard B"], arms["Farmer"]) == ("long_gun", "pistol", "none")


def test_a_number_too_wide_for_its_hex_shows_at_the_pointer(gm):
    me = gm()
    me.move((1, 1))
    me.workspace.show(Preview(shapes=(Hexes(((1, 1), (2, 1)), (1, 0.2), ("100%", "20%")),), stays=True))
    assert me.window.findChild(HexNotes).note == "100%"
    me.view.look(me.view.camera._replace(scale=120))
    assert me.window.findChild(HexNotes).note == ""
