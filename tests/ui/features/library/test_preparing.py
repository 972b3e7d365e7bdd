import math

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from tacmap.files.importers.arrivals import arrive
from tacmap.files.importers.imported import Imported
from tacmap.files.store.settings import home
from tacmap.geometry.hexes import Grid
from tacmap.geometry.mask import Mask
from tacmap.play.setup.editing import sheet_in, weapons_in
from tacmap.play.setup.printed_grid import printed_grid
from tacmap.play.setup.scaling import Stretch, rescaled
from tacmap.rules.gurps.model.effects import Grenade, Missile, SuppressionZone, Watch
from tacmap.rules.gurps.model.options import AttackOptions
from tacmap.rules.gurps.model.sheet import state_of, with_state
from tacmap.rules.gurps.model.state import Aim
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.scene import Knowledge, Scene
from tacmap.schema import replace
from tacmap.text.units import show_lengths_in
from tacmap.ui.features.library.card import LibraryCard
from tacmap.ui.map.images import greys
from tests.playing import encounter_of
from tests.ui.sketches import blotches, drop, encoded, hex_map, image_of, noise, written

TWO = [{"name": "Ash", "side": "players"}, {"name": "Guard", "hex": [-4, 0]}]
WALL = {"line": [[1, 2], [5, 2]], "material": "sandbags", "height": 1.5, "protection": 9}


def with_picture(gm, tmp_path, image, **document):
    me = gm(**document)
    drop(me, written(tmp_path, "map.png", encoded(image)))
    me.push("Set the scale")
    return me


def on_map(me, pixel):
    picture = me.scene.picture
    return tuple((np.array(pixel) / picture.pixels * picture.yards + picture.origin).tolist())


def names(me, token):
    return [each.name for each in weapons_in(me.token(token), me.scene.system)]


def test_a_template_stamps_a_squad_that_one_weapon_arms(gm):
    me = gm(tokens=TWO[:1])
    me.key("Shift+T")
    me.field("Template").insert("Drone: HP 7, Altitude 15 ft, Pistol 14")
    me.key("Return")
    for q in (2, 4, 6):
        me.click((q, 0))
    me.key("L")
    me.field("Search the library").insert("shotgun")
    me.key("Return")
    drones = me.scene.tokens[1:]
    assert [each.name for each in drones] == ["Drone 1", "Drone 2", "Drone 3"]
    for each in drones:
        assert (sheet_in(each, "gurps").hp, each.altitude, each.has("flying")) == (7, 5, True)
        assert "shotgun" in names(me, each.name)[1].lower()


def test_a_bad_template_stays_to_be_corrected_and_stamps_nothing(gm):
    me = gm()
    me.key("T")
    me.fill("Template", "Guard: Pistl 12")
    me.click((1, 1))
    assert (me.scene.tokens, me.field("Template").text()) == ((), "Guard: Pistl 12")
    assert "Pistol" in me.notice


def test_a_weapon_is_dragged_from_the_library_onto_a_token(gm):
    me = gm(tokens=TWO)
    me.key("L")
    entries = me.window.findChild(LibraryCard).list
    port = entries.viewport()
    me.drag(QPointF(60, 50), port.mapFrom(me.view, me.pixel((-8, 0))), on=port)
    assert me.session.history.index == 0
    me.drag(QPointF(60, 50), port.mapFrom(me.view, me.pixel("Guard")), on=port)
    assert (names(me, "Guard"), names(me, "Ash")) == ([entries.shown[1][0].item.name], [])
    me.key("L", "Ctrl+Z")
    assert names(me, "Guard") == []
    me.click((-8, 0))
    me.key("Escape")
    assert not entries.isVisible()


def test_typing_on_after_a_weapon_is_given_fires_no_shortcut(gm):
    me = gm(tokens=TWO)
    me.click("Guard")
    me.key("L", "Return", *"NET")
    assert me.window.findChild(LibraryCard).search.text().upper() == "NET"
    assert (me.session.history.index, me.session.encounter.turn.round) == (1, 0)


def test_a_weapon_can_be_dropped_on_a_token_under_the_library(gm):
    me = gm(tokens=TWO)
    me.key("L")
    card = me.window.findChild(LibraryCard)
    port = card.list.viewport()
    at = me.view.pointer_at(QPointF(card.geometry().center())).hex
    me.session.commit(me.session.history.present.label, me.scene.with_token(replace(me.token("Guard"), hex=at)))
    me.drag(QPointF(60, 10), port.mapFrom(me.view, me.pixel("Guard")), on=port)
    assert names(me, "Guard") == [card.list.shown[0][0].item.name]
    assert not card.graphicsEffect().isEnabled()


def test_figures_and_cover_last_into_the_next_sitting(gm):
    me = gm(tokens=[{"name": "Sniper 2", "sheet": {"dx": 15}}], cover=[{**WALL, "name": "Berm"}])
    me.workspace.select([1], [1])
    me.key("Ctrl+L")
    me = gm()
    me.key("L")
    me.fill("Search the library", "berm")
    me.drag((0.0, 0.0), (3.0, 0.0))
    me.key("L")
    me.fill("Search the library", "sniper")
    me.click((0, 3))
    assert [(each.name, each.height, each.protection) for each in me.scene.cover] == [("Berm", 1.5, 9)]
    assert sheet_in(me.token("Sniper"), "gurps").dx == 15


def test_an_imported_list_can_be_removed_and_put_back(gm, tmp_path):
    me = gm()
    drop(me, written(tmp_path, "guns.csv", b"Weapon,Damage\nZapper,2d burn\nZinger,3d pi\n"))
    entries = me.window.findChild(LibraryCard).list
    me.field("Search the library").insert("guns.csv")
    assert entries.count() == 2
    me.push("Remove file")
    assert entries.count() == 0
    me.push("Put back")
    assert entries.count() == 2


def test_a_damaged_library_is_reported(gm):
    home().mkdir(exist_ok=True)
    (home() / "library.json").write_text("{oops")
    me = gm()
    me.key("L")
    assert "library-damaged-1.json" in me.notice


def test_a_known_length_sets_the_scale_in_one_step(gm, tmp_path):
    me = with_picture(gm, tmp_path, noise(420, 210))
    me.drag(on_map(me, (100, 100)), on_map(me, (200, 100)))
    assert me.field("That line is").hasFocus()
    me.fill("That line is", "50 ft")
    me.fill("That line is", "30 ft")
    assert (me.scene.picture.yards, me.session.history.index) == (pytest.approx((42, 21)), 2)
    me.choose("Map", "Move")
    x, y = me.scene.picture.origin
    me.drag((5.0, 5.0), (5.5, 7.0))
    assert me.scene.picture.origin == pytest.approx((x + 0.5, y + 2))


@pytest.mark.parametrize(("pitch", "pointy", "squash"), [(23.37, False, 1), (41.6, True, 1), (30.2, False, 1.012)])
def test_two_clicks_find_the_printed_hexes_with_no_drift(gm, tmp_path, pitch, pointy, squash):
    image, centre_of = hex_map(pitch, pointy, squash=squash)
    me = with_picture(gm, tmp_path, image)
    corners = [Grid(pointy).hex_at((x / pitch, y / pitch)) for x, y in ((60, 60), (820, 610), (820, 60), (60, 610))]
    me.click(on_map(me, centre_of(corners[0])))
    me.click(on_map(me, centre_of(corners[1])))
    assert (me.scene.grid.pointy, me.session.history.index) == (pointy, 2)
    found = [me.scene.grid.hex_at(on_map(me, centre_of(at))) for at in corners]
    assert (np.subtract(found, found[0]) == np.subtract(corners, corners[0])).all()
    for at, ours in zip(corners, found, strict=True):
        assert math.dist(on_map(me, centre_of(at)), me.scene.grid.centre(ours)) < 0.001


def test_with_no_hexes_to_see_it_asks_for_the_count(gm, tmp_path):
    me = with_picture(gm, tmp_path, blotches(600, 500))
    me.click(on_map(me, (100, 50)))
    me.click(on_map(me, (100, 450)))
    assert me.field("Hexes apart").hasFocus()
    me.fill("Hexes apart", "16")
    assert me.scene.picture.yards == pytest.approx((24, 20))


@pytest.mark.parametrize("side", [14, 35, 50, 70])
def test_squares_are_not_taken_for_hexes(qapp, side):
    pixels = np.full((680, 680, 3), 200)
    pixels[::side] = pixels[:, ::side] = 0
    assert printed_grid(greys(image_of(pixels))) is None


def test_shrinking_keeps_figures_apart_and_the_ground_under_them():
    ground = [{"hex": [q, r], "height": 2} for q in range(18, 24) for r in range(-3, 3)]
    scene = encounter_of(tokens=[{"name": "A", "hex": [20, 0]}, {"name": "B", "hex": [21, 0]}], ground=ground).scene
    small = rescaled(scene, Stretch(0.25, 0.25))
    assert small.tokens[0].hex == (5, 0) != small.tokens[1].hex
    assert (small.ground.at((5, 0)), small.ground.at((20, 0))) == (2, 0)


def test_fuses_zones_and_aims_follow_the_scale():
    scene = encounter_of(tokens=[{"name": "A", "hex": [2, 0]}]).scene
    aiming = with_state(scene.tokens[0], aim=Aim(0, (0, -4)), began_at=(1, 0))
    effects = (
        Grenade(aiming.id, Weapon(), 2, (0, 5)),
        SuppressionZone(owner=aiming.id, origin=(2, 0), centre=(2, -6), shots=9, left=9),
        Watch(owner=aiming.id, hexes=((0, 1), (0, 2))),
        Missile(aiming.id, Weapon(), 7, (1.5, 2.0), AttackOptions()),
    )
    large = rescaled(replace(scene.with_token(aiming), effects=effects), Stretch(3, 3))
    grenade, zone, watch, missile = large.effects
    assert (grenade.at, zone.origin, zone.centre, missile.at) == ((0, 15), (6, 0), (6, -18), (4.5, 6))
    assert {(0, r) for r in range(10)} & set(watch.hexes) == {(0, r) for r in range(2, 8)}
    assert (state_of(large.tokens[0]).aim.at, state_of(large.tokens[0]).began_at) == ((0, -12), (3, 0))


def test_fog_follows_the_scale_and_closes_over_a_new_map():
    scene = Scene(knowledge=Knowledge(fog="manual", revealed=Mask.of(np.ones((16, 16), dtype=bool), (80, 0))))
    assert rescaled(scene, Stretch(2, 2)).knowledge.revealed.bounds == (20, 0, 24, 4)
    assert not arrive(scene, [Imported(is_map=True, to_scale=True, square_yd=1.0)], None).scene.knowledge.revealed


def test_the_window_shows_metres_when_asked(gm, request):
    request.addfinalizer(lambda: show_lengths_in("yd"))
    me = gm(cover=[WALL])
    me.workspace.select(cover=[1])
    me.command("Metres")
    assert me.field("Height").text() == "1.37 m"
    me.fill("Height", "6 ft")
    assert (me.scene.cover[0].height, me.field("Height").text()) == (2, "1.83 m")


def test_the_range_names_the_unit_that_it_is_shown_in(gm, request):
    gun = {"name": "Gun", "damage": "2d pi", "range": "150/1850"}
    request.addfinalizer(lambda: show_lengths_in("yd"))
    me = gm(tokens=[{"name": "Ash", "hex": [0, 0], "sheet": {"weapons": [gun]}}, {"name": "Guard", "hex": [0, -10]}])
    me.command("Metres")
    me.drag("Ash", "Guard")
    assert (me.attack.range.text(), me.attack.unit.text()) == ("9.1", "m")


def test_the_template_is_remembered_for_its_rules(start):
    first = start(demo=True)
    first.key("Shift+T")
    first.fill("Template", "Thug: ST 13, Pistol 11")
    first.fill("Template", "Thug: ST lots")
    me = start(demo=True)
    me.key("T")
    assert me.field("Template").text() == "Thug: ST 13, Pistol 11"
    me.choose("Rules", "Fudge")
    assert me.field("Template").text().startswith("Foe")


def test_a_name_that_starts_with_the_search_comes_first(gm):
    me = gm(tokens=TWO)
    me.click("Guard")
    me.key("L", *"knife", "Return")
    card = me.window.findChild(LibraryCard)
    assert [entry.item.name for entry, _ in card.list.shown] == ["Knife (Swung)", "Knife (Thrust)", "Throwing knife"]
    assert not card.grab().isNull()


def test_in_chinese_a_generic_weapon_is_found_by_its_english_name_too(gm):
    me = gm(tokens=TWO, language="zh_CN")
    me.click("Guard")
    me.key("L", *"knife", "Return")
    names = [entry.item.name for entry, _ in me.window.findChild(LibraryCard).list.shown]
    assert len(names) == 3 and not any(map(str.isascii, names))
