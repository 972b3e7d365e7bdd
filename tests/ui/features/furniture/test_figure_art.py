"""Drawn figures, and the numbers of an overlay."""

import json
from typing import get_args

import pytest
from PySide6.QtGui import QFontMetrics

from tacmap.assets import resource
from tacmap.geometry.body import Posture
from tacmap.rules.api.shapes import Hexes
from tacmap.rules.api.status import Arms
from tacmap.scene.builds import Build
from tacmap.schema import replace
from tacmap.ui.features.figures.sheet_page import SheetPage
from tacmap.ui.features.navigation.hex_notes import HexNotes
from tacmap.ui.map.images import Images
from tacmap.ui.map.token_painter import token_sprite
from tacmap.ui.shell.theme import DARK, font
from tacmap.ui.shell.workspace import Preview
from tacmap.ui.widgets.basic import abridged
from tacmap.views.frame import TokenView
from tacmap.views.players import player_frame
from tests.playing import encounter_of


def test_each_weapon_posture_build_and_facing_is_drawn_differently(qapp):
    plain, images = TokenView((0, 0), "Ash", "A", "foes", 0, "standing", 0.46), Images({})
    tokens = {
        *(replace(plain, arms=arms) for arms in get_args(Arms)),
        *(replace(plain, posture=posture) for posture in get_args(Posture)),
        *(replace(plain, build=build) for build in get_args(Build)),
        *(replace(plain, bearing=60 * facing) for facing in range(6)),
    }
    drawn = {bytes(token_sprite(each, 14, images, DARK, 1).image.constBits()) for each in tokens}
    assert len(drawn) == len(tokens)


def test_the_players_see_the_kind_of_a_foes_weapon():
    frame = player_frame(encounter_of(**json.loads(resource("demos", "first-fight.json").read_bytes())))
    arms = {token.name: token.arms for token in frame.map.tokens}
    assert (arms["Guard A"], arms["Guard B"], arms["Farmer"]) == ("long_gun", "pistol", "none")


def body(*labels):
    parts = [{"key": label.lower().replace(" ", "_"), "label": label, "like": "torso"} for label in ("Torso", *labels)]
    return {"locations": parts}


DRAGON = body("Neck", "Foreleg", "Wing", "Hindleg", "Tail")


def build_seen(**token):
    return player_frame(encounter_of(tokens=[{"name": "It", **token}])).map.tokens[0].build


@pytest.mark.parametrize(
    ("sheet", "build"),
    [
        ({"traits": ["flight", "clinging"]}, "person"),
        ({"traits": ["paws"]}, "beast"),
        (DRAGON, "dragon"),
        (body("Foreleg", "Hind Leg", "Tail"), "beast"),
        (body("Foreleg", "Hindleg", "Arm", "Hand"), "centaur"),
        (body("Foreleg", "Midleg", "Hindleg", "Arm", "Hand"), "spider_person"),
        (body("Leg 1-2", "Leg 3-4", "Leg 5-6", "Leg 7-8"), "spider"),
        (body("Wing", "Leg", "Tail"), "bird"),
        (body("Wing", "Leg", "Arm", "Hand"), "winged_person"),
        (body("Leg", "Arm", "Hand", "Tail"), "person"),
        (body("Skull", "Neck"), "serpent"),
        (body("Fin", "Tail"), "fish"),
        (body("Neck", "Arm 1-2", "Arm 3-4"), "tentacled"),
        (body("Eye"), "blob"),
    ],
)
def test_hit_locations_choose_the_body(sheet, build):
    assert build_seen(sheet=sheet) == build


def test_an_alias_hides_the_sheets_body_but_not_the_one_that_the_gm_picked():
    assert build_seen(sheet=DRAGON, alias="Old woman") == "person"
    assert build_seen(sheet=DRAGON, alias="Stray dog", drawn_as="beast") == "beast"
    assert build_seen(sheet=DRAGON, alias="Ember", side="players") == "dragon"


def test_the_gm_picks_a_body_on_the_sheet_and_undoes_it(gm):
    me = gm(system="fudge", tokens=[{"name": "Ash"}])
    me.click("Ash")
    me.window.findChild(SheetPage).token_form.edited.emit("drawn_as", "serpent")
    assert player_frame(me.workspace.session.encounter).map.tokens[0].build == "serpent"
    me.workspace.session.undo()
    assert me.scene.tokens[0].drawn_as == "sheet"


def test_weapon_skills_are_folded_but_a_search_finds_them(gm):
    me = gm(tokens=[{"name": "Ash", "sheet": {"skills": {"Guns/TL8 (Pistol)": 14, "Stealth": 12}}}])
    me.click("Ash")
    scores = me.side.figure.card.scores
    assert [each.key for each in scores.shown if not each.attribute] == ["Stealth"]
    scores.search.setText("pist")
    assert [each.key for each in scores.shown] == ["Guns/TL8 (Pistol)"]
    scores.search.clear()
    scores.chips.itemClicked.emit(scores.chips.item(scores.chips.count() - 1))
    assert [each.key for each in scores.shown if not each.attribute] == ["Stealth", "Guns/TL8 (Pistol)"]


@pytest.mark.parametrize(
    ("name", "short"),
    [("Colt Number 5 Holster Model, .36", "Colt Number 5…"), ("Thrusting Broadsword (Swung)", "Thrusting… (Swung)")],
)
def test_a_long_name_is_cut_after_a_word_and_keeps_its_mode(qapp, name, short):
    metrics = QFontMetrics(font(12))
    assert abridged(name, metrics, metrics.horizontalAdvance(short + "n")) == short


def test_a_number_too_wide_for_its_hex_shows_at_the_pointer(gm):
    me = gm()
    me.move((1, 1))
    me.workspace.show(Preview(shapes=(Hexes(((1, 1), (2, 1)), (1, 0.2), ("100%", "20%")),), stays=True))
    assert me.window.findChild(HexNotes).note == "100%"
    me.view.look(me.view.camera._replace(scale=120))
    assert me.window.findChild(HexNotes).note == ""
