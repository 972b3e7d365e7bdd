from itertools import combinations
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QTimer

from tacmap.files.importers.imported import Imported
from tacmap.geometry.hexes import directions_to, distance
from tacmap.play.setup.deploying import on_the_picture
from tacmap.play.setup.editing import weapons_in
from tacmap.scene import Token
from tacmap.text import verbatim
from tacmap.ui.features.importing import reading
from tacmap.ui.features.importing.commands import Importing
from tacmap.ui.map import decoding
from tacmap.ui.map.decoding import Decoding, decode
from tacmap.ui.map.images import greys
from tacmap.ui.widgets.length_card import LengthCard
from tests.ui.sketches import blotches, drop, encoded, hall, hero, image_of, noise, paste, report, settled, written

PISTOL = "Needler 1d+2 pi- 1 50/150 3 20(3) 7 -2 2"


@pytest.fixture
def files(tmp_path, qapp):
    contents = {"hall.dd2vtt": hall(), "ash.gcs": hero("Ash"), "bo.gcs": hero("Bo")}
    return [written(tmp_path, name, content) for name, content in contents.items()]


@pytest.mark.parametrize("drops", [[(0, 1, 2)], [(1,), (2,), (0,)], [(0,), (1, 2)]])
def test_a_map_and_two_characters_on_the_demo_make_a_duel(gm, files, drops):
    me = gm()
    me.window.document.open_demo("first-fight")
    for together in drops:
        drop(me, *(files[n] for n in together), at=(8, 2))
    ash, bo = me.scene.tokens
    assert [(each.name, each.side) for each in (ash, bo)] == [("Ash", "players"), ("Bo", "foes")]
    assert (me.window.document.is_demo, len(me.scene.cover)) == (False, 1)
    assert distance(ash.hex, bo.hex) >= 5
    for one, other in ((ash, bo), (bo, ash)):
        assert on_the_picture(me.scene, one.hex)
        assert me.scene.grid.centre(one.hex)[0] > 5  # Both are on the roomy side of the wall.
        assert one.facing in directions_to(one.hex, other.hex)


def test_a_drop_with_its_choice_of_side_is_one_step(gm, files):
    me = gm()
    drop(me, *files)
    assert "Ash (players), Bo (foes)" in report(me)
    me.push("Swap sides")
    assert [each.side for each in me.scene.tokens] == ["foes", "players"]
    me.key("Ctrl+Z")
    assert (me.scene.tokens, me.scene.cover, me.scene.picture) == ((), (), None)


def test_a_party_is_named_together_and_keeps_what_must_be_applied_by_hand(gm, files, tmp_path):
    me = gm()
    drop(
        me,
        *files[1:],
        written(tmp_path, "cy.gcs", hero("Cy") | {"traits": [{"name": "Luck"}]}),
    )
    assert "Ash, Bo, Cy (players)" in report(me)
    assert [each.notes for each in me.scene.tokens] == ["", "", "Luck must be applied by hand."]


def test_a_scene_with_no_map_takes_one_and_keeps_its_figures(gm, files):
    me = gm(tokens=[{"name": "Old", "hex": [-9, 0]}])
    drop(me, files[0])
    assert on_the_picture(me.scene, me.token("Old").hex)
    assert [each.name for each in me.session.campaign.scenes] == [files[0].stem]


def test_importing_again_updates_the_token_or_adds_a_copy(gm, files, tmp_path):
    me = gm()
    drop(me, files[1], at=(2, 2))
    drop(me, written(tmp_path, "later.gcs", hero("Ash", level=17)), at=(5, 0))
    assert [(each.hex, weapons_in(each, "gurps")[0].skill) for each in me.scene.tokens] == [((2, 2), 17)]
    me.push("Add as a copy")
    assert [(each.name, weapons_in(each, "gurps")[0].skill) for each in me.scene.tokens] == [("Ash", 13), ("Ash 2", 17)]
    assert me.session.history.index == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.png", lambda: encoded(noise(90, 200))[:9000], "damaged"),
        ("cut.gcs", lambda: b'{"profile": {', "not valid JSON"),
        ("blob.bin", lambda: bytes(range(256)), "not a picture"),
    ],
)
def test_one_bad_file_and_nothing_comes_in(gm, files, tmp_path, name, content, cause):
    me = gm()
    me.window.document.open_demo("first-fight")
    before = me.session.encounter
    drop(me, files[1], written(tmp_path, name, content()))
    assert name in me.notice
    assert cause in me.notice
    assert (me.session.encounter, me.workspace.pictures, me.window.document.is_demo) == (before, {}, True)


def test_an_encounter_is_opened_and_a_map_called_json_is_imported(gm, tmp_path):
    me = gm()
    drop(me, written(tmp_path, "fight.json", {"tokens": [{"name": "Typed"}]}))
    drop(me, written(tmp_path, "map.json", hall()))
    assert (me.scene.tokens[0].name, len(me.scene.cover)) == ("Typed", 1)


def test_a_character_for_other_rules_says_so(gm, files):
    me = gm(system="fudge")
    drop(me, files[1])
    assert "for GURPS 4e and this encounter uses Fudge" in report(me)
    assert weapons_in(me.token("Ash"), "fudge")
    me.push("Switch to GURPS")
    assert (me.scene.system, weapons_in(me.token("Ash"), "gurps")[0].skill) == ("gurps", 13)


def test_the_question_of_the_square_does_not_return_with_a_later_import(gm, files):
    me = gm()
    drop(me, *files)
    card = me.window.findChild(LengthCard)
    assert card.isVisible()
    me.push("Sheet")
    me.fill("Name", "Renamed")
    drop(me, files[-1])
    assert not card.isVisible()


def test_the_square_rescales_walls_picture_and_tokens_and_follows_undo(gm, files):
    me = gm()
    drop(me, *files)
    before = me.scene
    me.push("10 ft")
    assert me.scene.picture.yards == pytest.approx((100 / 3, 80 / 3), abs=1e-3)
    assert me.scene.cover[0].points[0] == pytest.approx((10, 0), abs=1e-3)
    assert me.token("Bo").hex == tuple(2 * each for each in before.named("Bo").hex)
    me.key("Ctrl+Z")
    me.fill("Other length", "6 ft")
    assert me.scene.picture.yards == pytest.approx((20, 16), abs=1e-3)
    me.fill("Other length", "0")
    assert "more than 0" in me.notice


def test_the_card_makes_an_outdoor_map_and_follows_undo(gm, files):
    me = gm()
    drop(me, *files)
    switch = me.window.findChild(LengthCard).switch
    assert (switch.isChecked(), me.scene.cover[0].to_ceiling) == (False, True)
    switch.click()
    assert (switch.isVisible(), switch.isChecked(), me.scene.cover[0].blocks_up_to) == (True, True, 3)
    me.key("Ctrl+Z")
    assert (switch.isChecked(), me.scene.cover[0].to_ceiling) == (False, True)


def test_a_picture_is_fitted_to_the_map_that_it_replaces(gm, files, tmp_path):
    me = gm()
    drop(me, files[0])
    before = me.scene
    drop(me, written(tmp_path, "night.jpg", encoded(noise(500, 400), "JPG")))
    assert (me.scene.cover, me.session.campaign.scenes[1].name, me.session.preparing) == ((), "night", True)
    me.push("Make it the map of")
    assert len(me.session.campaign.scenes) == 1
    assert (me.scene.picture.pixels, me.scene.picture.yards) == ((500, 400), before.picture.yards)
    assert me.scene.cover == before.cover


def test_a_grey_picture_becomes_the_elevation_of_the_map(gm, files, tmp_path):
    me = gm()
    drop(me, files[0])
    picture = me.scene.picture
    east_is_white = np.broadcast_to(np.repeat([0, 255], 20)[None, :, None], (30, 40, 3))
    drop(me, written(tmp_path, "heights.png", encoded(image_of(east_is_white))))
    me.push("Use as elevation")
    me.push("5 yd")
    assert [me.scene.ground.at(me.scene.grid.hex_at((x, 6))) for x in (3, 14, 30)] == [0, 5, 0]
    assert me.scene.picture == picture


def test_pasted_text_arms_the_selection_or_goes_to_the_library(gm):
    me = gm(tokens=[{"name": "Guard"}])
    paste(me, PISTOL)
    assert "1 weapon" in me.notice
    assert me.field("Search the library").hasFocus()
    me.workspace.select([1])
    paste(me, "Weapon\tDamage\nNeedler\t1d+2 pi-", image=noise(8, 8))
    assert ([each.name for each in weapons_in(me.token("Guard"), "gurps")], me.scene.picture) == (["Needler"], None)
    paste(me, "Dear all, see you on Friday.")
    assert "holds no weapon" in me.notice
    me.workspace.select()  # With a figure selected, a small picture is its portrait.
    paste(me, image=noise(84, 42))
    assert me.scene.picture.pixels == (84, 42)


@pytest.mark.parametrize("cancelled", [False, True])
def test_the_window_lives_while_a_slow_file_is_read(gm, qtbot, monkeypatch, cancelled):
    monkeypatch.setattr(reading, "_AT_START_SECONDS", 0)
    me, go_on = gm(), Event()
    importing = me.window.findChild(Importing)
    importing.readings.start(
        [reading.ImportSource("slow", lambda _: go_on.wait(20) and Imported((Token("Late"),)))], None
    )
    future = importing.readings.waiting[0].imports
    qtbot.waitUntil(importing.loading.isVisible)
    if cancelled:
        me.push("Cancel")
    QTimer.singleShot(0, go_on.set)
    qtbot.waitUntil(future.done)
    settled(me)
    assert (len(me.scene.tokens), importing.loading.isVisible()) == (int(not cancelled), False)


@pytest.mark.parametrize("picture", [lambda: blotches(701, 333), lambda: noise(65, 129, 4), lambda: noise(1, 1)])
def test_a_png_read_in_bands_is_the_same_picture(qapp, picture):
    data = encoded(picture())
    largest = Decoding().run(data)[0]
    assert largest == decode(data).convertToFormat(largest.format())


@pytest.mark.parametrize("kind", ["PNG", "JPG", "WEBP", "BMP"])
def test_a_huge_picture_is_kept_at_half_size_behind_a_preview(qapp, monkeypatch, kind):
    monkeypatch.setattr(decoding, "MOST_KEPT_PIXELS", 200_000)
    picture, job = blotches(1101, 333), Decoding()
    levels = job.run(encoded(picture, kind))
    assert [(each.width(), each.height()) for each in levels] == [(551, 167), (276, 84)]
    assert greys(levels[0]).mean() == pytest.approx(greys(picture).mean(), abs=1.5)
    assert job.preview.width() == 400


def test_a_party_lands_spread_out_and_its_foe_clear_of_all(gm, tmp_path):
    me = gm()
    drop(me, *(written(tmp_path, f"{name}.gcs", hero(name)) for name in "ABCDE"))
    party = [token.hex for token in me.scene.tokens]
    assert min(distance(*pair) for pair in combinations(party, 2)) == 3
    me.key("N")
    drop(me, written(tmp_path, "foe.gcs", hero("Foe")), at=party[0])
    assert min(distance(me.token("Foe").hex, at) for at in party) == 9


def test_a_pasted_stat_block_is_a_figure_and_a_melee_line_arms_it(gm):
    me = gm(tokens=[{"name": "Guard"}])
    paste(me, "Ogre\nST: 20 DX: 11 IQ: 7 HT: 13\nClub (13): 3d+3 crushing. Reach 1.\nNotes: Hates bells.")
    assert me.token("Ogre").notes == "Hates bells"
    paste(me, "Knife (12): 2d cut. Reach C.")
    assert [each.name for each in me.token("Ogre").sheets["gurps"].melee] == ["Club", "Knife"]


def test_characters_brought_in_one_by_one_are_a_party_until_the_fight_starts(gm, tmp_path):
    me = gm()
    for name in ("Ash", "Bo", "Cy", "Di", "Villain"):
        if name == "Villain":
            me.key("N")
        drop(me, written(tmp_path, f"{name}.gcs", hero(name)))
    assert [each.side for each in me.scene.tokens] == [*["players"] * 4, "foes"]


def test_a_character_dropped_as_the_players_watch_is_a_foe(gm, files):
    me = gm(fog="sight")
    drop(me, files[1])
    me.key("Ctrl+P")
    drop(me, files[2])
    assert [each.side for each in me.scene.tokens] == ["players", "foes"]


def test_an_import_drops_an_action_that_nobody_has_rolled_for(gm, files):
    me = gm(tokens=[{"name": "Guard"}])
    me.key("N")
    me.drag("Guard", (9, 0))
    assert me.session.action
    drop(me, files[1])
    assert me.session.action is None


def test_a_click_on_the_scale_in_force_closes_its_card(gm, files):
    me = gm()
    drop(me, files[0])
    card = me.window.findChild(LengthCard)
    me.push("10 ft")
    assert card.isVisible()
    me.push("10 ft")
    assert not card.isVisible()


def test_the_report_says_each_thing_once(gm, tmp_path, monkeypatch):
    lost = verbatim("Smoke arrow")
    monkeypatch.setattr(
        "tacmap.files.importers.detect.import_file",
        lambda *_, **__: Imported(tokens=(Token("Ash"),), skipped=(lost, lost)),
    )
    me = gm()
    drop(me, written(tmp_path, "ash.gcs", hero("Ash")))
    assert me.window.notices.details.text().count("Smoke arrow") == 1
