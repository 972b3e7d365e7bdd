"""A house is built by gestures, and fought through."""

import pytest
from PySide6.QtWidgets import QLabel

from tacmap.assets import resource
from tacmap.files.pictures.store import pictures_used
from tacmap.files.store.saves import load
from tacmap.play.knowledge.audience import is_seen
from tacmap.play.setup.storeys import with_floor_map
from tacmap.rules.api.shapes import Hexes
from tacmap.rules.common.walking import route
from tacmap.scene import GROUND, Cover, Picture
from tacmap.scene.joinery import with_openings
from tacmap.scene.light import FixedLight
from tacmap.schema import replace
from tacmap.ui.features.floors.switcher import FloorSwitcher
from tacmap.views.floors import set_apart
from tacmap.views.players import player_frame
from tests.ui.sketches import drop, encoded, noise, written

UPSTAIRS, DOOR, STAIRS = "Floor 2", (0.0, 3.0), (2.0, -1.0)


def with_a_door(gm):
    gm.key("Shift+C")
    gm.drag((-4.2, -3.2), (4.2, 3.0))
    gm.push("Door")
    gm.click(DOOR)


@pytest.fixture
def house(gm):
    """Built in 12 actions, with a hero in the garden and a foe at an upper window."""
    gm = gm()
    with_a_door(gm)
    gm.push("Window")
    for place in ((-2.6, 3.0), (2.6, 3.0), (-4.2, 0.0), (4.2, 0.0)):
        gm.click(place)
    gm.push("Add a floor")
    gm.click(STAIRS)
    gm.push("Add a roof")
    gm.key("PgDown", "T")
    gm.click((2.6, 2.5))
    gm.choose("Side", "Players")
    gm.click((0.0, 5.0))
    gm.key("V")
    return gm


def test_a_two_storey_house_is_built_with_a_few_clicks(house):
    scene = house.scene
    assert [(each.name, each.height) for each in scene.map.levels] == [(UPSTAIRS, 3), ("Roof", 6)]
    assert [each.levels for each in scene.map.stairs] == [(GROUND, UPSTAIRS)]
    assert [each.level for each in scene.cover if each.material == "window"] == [GROUND] * 4 + [UPSTAIRS] * 4
    assert [each.level for each in scene.cover if each.door] == [GROUND]
    assert [each.level for each in scene.tokens] == [UPSTAIRS, GROUND]


def test_a_map_of_one_level_has_no_floor_controls(gm):
    gm = gm()
    with_a_door(gm)
    switcher = gm.view.findChild(FloorSwitcher)
    assert not switcher.isVisible()
    gm.push("Add a floor")
    assert switcher.isVisible()
    gm.key("Ctrl+Z")
    assert (gm.workspace.level, switcher.isVisible()) == (GROUND, False)


def test_a_door_slides_along_its_wall_and_leaves_it_whole_when_deleted(gm):
    gm = gm()
    with_a_door(gm)
    gm.key("V")
    gm.drag(DOOR, (2.0, 4.0))
    (x0, y0), (x1, y1) = gm.scene.cover[-1].line
    assert ((x0 + x1) / 2, y0, y1) == pytest.approx((2, 3, 3), abs=0.05)
    gm.push("Make it a window")
    assert gm.scene.cover[-1].material == "window"
    gm.push("Make it a door")
    assert len(with_openings(gm.scene.cover)) > len(gm.scene.cover)
    gm.key("Del")
    assert with_openings(gm.scene.cover) == gm.scene.cover


def test_with_two_buildings_the_gm_points_at_one(gm):
    gm = gm()
    gm.key("Shift+C")
    gm.drag((-6.0, -2.0), (-2.0, 2.0))
    gm.drag((2.0, -2.0), (6.0, 2.0))
    gm.workspace.select()
    gm.push("Add a roof")
    assert not gm.scene.map.levels
    gm.click((-4.0, 0.0))
    assert max(x for x, _ in gm.scene.map.level("Roof").floor[0]) < 0


def test_a_hole_is_cut_and_filled(house):
    house.key("PgUp", "PgUp", "Shift+C")
    house.push("Hole")
    house.drag((-2.0, -2.0), (0.0, 0.0))
    assert len(house.scene.map.level("Roof").holes) == 1
    house.click((-1.0, -1.0))
    assert not house.scene.map.level("Roof").holes


def test_a_locked_door_says_so_and_can_be_unlocked_or_forced(house):
    door = next(each for each in house.scene.cover if each.door)
    house.session.commit(door.label, house.scene.with_cover(replace(door, locked=True)))
    house.click(DOOR)
    assert house.notice == "The door is locked."
    house.push("Hero forces it")
    assert (house.session.action.kind, house.session.action.cover) == ("force_door", door.id)
    house.key("Escape")
    house.click(DOOR)
    house.push("Unlock and open")
    assert house.scene.find_cover(door.id) == replace(door, open=True)


def test_a_figure_dropped_on_the_stairs_takes_them_and_the_map_follows(house):
    hero, stairs = house.token("Hero"), house.scene.map.stairs[0].hex
    house.session.commit(house.view.tool.name, house.scene.with_token(replace(hero, hex=(stairs[0] - 1, stairs[1]))))
    assert not route(house.scene, house.token("Hero"), (stairs,), UPSTAIRS).refusals
    house.drag("Hero", stairs)
    assert (house.token("Hero").level, house.workspace.level) == (UPSTAIRS, UPSTAIRS)
    assert player_frame(house.session.encounter).map.backdrop.level == UPSTAIRS


def test_a_drag_onto_a_figure_of_another_floor_is_an_attack(house):
    foe = next(each for each in house.workspace.frame.tokens if each.side == "foes")
    assert (foe.floors_up, foe.radius_yd < 0.4) == (1, True)
    house.drag("Hero", "Foe")
    assert house.session.action.targets == (house.token("Foe").id,)
    house.key("Escape")
    house.click("Foe")
    assert house.workspace.level == UPSTAIRS


def test_a_weapon_is_aimed_at_the_roof_when_the_roof_is_shown(house):
    house.key("PgUp", "PgUp")
    house.drag(house.chip(), (-2.0, 0.0))
    assert house.session.action.level == "Roof"


def test_a_floor_is_renamed_and_deleted_in_the_switcher(house):
    house.workspace.select()
    house.push("Roof")
    house.push("Edit this floor")
    house.fill("Name", "Attic")
    assert house.workspace.level == "Attic"
    house.push("Delete this floor")
    assert house.scene.map.level_names == (GROUND, UPSTAIRS)


def test_copies_are_pasted_on_the_floor_shown(house):
    house.click("Foe")
    house.key("Ctrl+C", "PgUp")
    house.move((-2.0, 0.0))
    house.key("Ctrl+V")
    assert house.scene.tokens[-1].level == "Roof"


def test_a_floors_map_is_lined_up_with_the_one_below_and_kept(house):
    scene = house.scene.with_map(picture=Picture("a", (100, 100), (20, 20), (-10, -10)))
    walls, lights = [Cover(line=((5, 5), (6, 5)))], [FixedLight(at=(6, 6), radius=2)]
    scene = with_floor_map(scene, UPSTAIRS, Picture("b", (200, 200), (10, 10)), walls, lights)
    assert scene.map.lights == (FixedLight(at=(2, 2), radius=4, level=UPSTAIRS),)
    assert scene.map.level(UPSTAIRS).picture == Picture("b", (200, 200), (20, 20), (-10, -10))
    assert [each.line for each in scene.cover if each.level == UPSTAIRS] == [((0, 0), (2, 0))]
    assert pictures_used(scene) == ["a", "b"]


def test_a_picture_dropped_on_an_upper_floor_becomes_its_own(house, tmp_path):
    house.key("PgUp")
    drop(house, written(tmp_path, "upstairs.png", encoded(noise(64, 48))))
    assert house.scene.picture is None
    assert house.scene.map.level(UPSTAIRS).picture.hash in house.workspace.pictures


@pytest.mark.parametrize("hero_level", [GROUND, "Roof"])
def test_nothing_in_a_closed_room_changes_what_the_players_get(house, hero_level):
    hero, foe = house.token("Hero"), house.token("Foe")
    walls = tuple(each for each in house.scene.cover if each.material != "window")
    hero = replace(hero, level=hero_level, hex=hero.hex if hero_level == GROUND else (0, 0))
    empty = replace(house.scene, tokens=(hero,)).with_map(cover=walls).with_knowledge(fog="sight")
    crate = Cover(99, polygon=((-2, -1), (-1, -1), (-1, 0), (-2, 0)), material="crate")
    secrets = (crate, replace(crate, id=100, level=UPSTAIRS))
    furnished = replace(empty, tokens=(hero, foe)).with_map(cover=(*walls, *secrets), stairs=())
    frames = [player_frame(replace(house.session.encounter, scene=scene)) for scene in (empty, furnished)]
    assert frames[0] == frames[1]
    assert bool(frames[0].map.backdrop.roofs) == (hero_level == GROUND)


def test_the_players_see_a_foe_at_an_upper_window(house):
    scene = house.scene.with_token(replace(house.token("Hero"), hex=house.scene.grid.hex_at((2.6, 14))))
    frame = player_frame(replace(house.session.encounter, scene=scene.with_knowledge(fog="sight")))
    assert sorted(each.floors_up for each in frame.map.tokens) == [0, 1]


def test_an_area_on_another_floor_is_only_outlined():
    flames = Hexes(((0, 0),), notes=("1d",), level=UPSTAIRS)
    assert set_apart(flames, UPSTAIRS) == flames
    assert set_apart(flames, GROUND) == Hexes(((0, 0),), filled=False, dashed=True, level=UPSTAIRS)


@pytest.mark.parametrize(("system", "good", "bad"), [("fudge", 4, -4), ("inquisitor", 1, 99)])
def test_a_locked_door_gives_to_a_good_strength_roll(gm, system, good, bad):
    door = {"material": "wooden_door", "line": [[-1, 0.6], [1, 0.6]], "locked": True}
    gm = gm(system=system, tokens=[{"name": "Hero", "side": "players"}], cover=[door])
    for total, opens in ((bad, False), (good, True)):
        gm.workspace.select([gm.token("Hero").id])
        gm.click((0.8, 0.6))
        gm.push("Hero forces it")
        assert gm.session.action.kind == "force_door"
        gm.type_total(total)
        assert (gm.scene.cover[0].open, gm.scene.cover[0].locked) == (opens, not opens), gm.log
        gm.key("Ctrl+Z", "Escape")


def test_a_fudge_figure_walks_up_to_the_door_that_it_forces(gm):
    door = {"material": "wooden_door", "line": [[-1, 3], [1, 3]], "locked": True}
    gm = gm(system="fudge", tokens=[{"name": "Hero", "side": "players"}], cover=[door])
    gm.click("Hero")
    gm.click(DOOR)
    gm.push("Hero forces it")
    gm.type_total(4)
    assert gm.scene.cover[0].open
    assert gm.scene.grid.centre(gm.token("Hero").hex)[1] > 1.5


def test_the_house_demo_keeps_its_roof_sniper_from_the_players():
    scene = load(resource("demos", "house-assault.json"), {})[0].scene
    assert is_seen(scene, scene.named("Lookout")) and not is_seen(scene, scene.named("Sniper"))


def test_a_windows_card_says_whose_numbers_it_shows(house):
    house.workspace.select(cover=[next(each.id for each in house.scene.cover if each.is_window)])
    assert any("wall round it" in each.text() for each in house.side.findChildren(QLabel) if each.isVisible())
