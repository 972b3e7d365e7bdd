import pytest
import shapely

from tacmap.files.format.encode import encode
from tacmap.play.setup.editing import with_system
from tacmap.play.setup.scaling import Stretch, rescaled
from tacmap.play.state.encounter import Encounter
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.common.walking import route
from tacmap.scene import GROUND, Cover, Position, Scene, Token
from tacmap.scene.edits import add_cover, add_token, remove_cover
from tacmap.scene.joinery import with_openings
from tacmap.scene.levels import (
    add_floor,
    add_hole,
    add_roof,
    add_stairs,
    building_at,
    edit_level,
    remove_level,
    remove_stairs,
)
from tacmap.scene.rooms import add_opening, add_room, slide_opening, snapped, swap_door_and_window
from tacmap.schema import InputError
from tests.playing import encounter_of

DOOR, WINDOW = Cover(material="wooden_door", open=True), Cover(material="window")


def room():
    return add_room(Scene(), (-4, -14.5), (4, -6.5))


def house():
    scene = add_opening(add_opening(room(), (0, -6.4), DOOR), (4, -10), WINDOW)
    scene, upstairs = add_floor(scene, (0, -10), "Upstairs", copy_walls=True)
    scene, _ = add_roof(scene, (0, -10), "Roof", upstairs)
    return add_token(add_stairs(scene, (0, -12)), Token("Ash", side="players"))


def met(scene, start, end):
    return [each.protection for each in trace_flight(scene.terrain, start, end)]


def test_a_house_is_walked_into_and_up():
    scene = house()
    assert [(each.name, each.height) for each in scene.map.levels] == [("Upstairs", 3), ("Roof", 6)]
    assert sorted(each.material for each in scene.cover if each.level == "Upstairs") == [*["wall"] * 4, "window"]
    way = route(scene, scene.tokens[0], ((0, -11),), "Upstairs")
    assert (way.refusals, way.end, sum(way.costs)) == ((), Position((0, -11), "Upstairs"), 12 + 4 + 1)
    assert route(scene, scene.tokens[0], ((0, -11),), "Roof").refusals


def test_stairs_cut_a_well_that_goes_with_them():
    up = (0, -12, 1), (0, -12, 4)
    assert (met(house(), *up), met(remove_stairs(house(), (0, -12)), *up)) == ([], [16])


def test_rooms_that_touch_share_a_wall_and_are_one_building():
    scene = add_room(room(), (4.3, -12), (9, -6.3))
    assert met(scene, (2, -9, 1), (6, -9, 1)) == [96]
    scene = add_cover(scene, [Cover(line=((9, -12), (20, -12)))])
    assert building_at(scene, (0, -10)).area == pytest.approx(64 + 5 * 5.5)
    assert snapped(scene, (20.2, -12.1)) == (20, -12)


def test_sliding_or_deleting_a_door_heals_the_wall():
    scene, through = add_opening(room(), (0, -6.5), DOOR), ((0, -5, 1), (0, -8, 1))
    door = scene.cover[-1]
    assert met(scene, *through) == []
    assert len(with_openings(scene.cover)) == len(scene.cover) + 1
    slid = slide_opening(scene, door, (9, -6))
    assert max(slid.cover[-1].line) == (4, -6.5)
    assert met(slid, *through) == met(remove_cover(scene, {door.id}), *through) == [96]


def test_a_window_becomes_a_door_and_back():
    scene = add_opening(room(), (0, -6.5), WINDOW)
    door = swap_door_and_window(scene, scene.cover[-1])
    assert door.cover[-1].door
    assert swap_door_and_window(door, door.cover[-1]) == scene


@pytest.mark.parametrize("wall", [{"line": ((-9, 0), (9, 0))}, {"polygon": ((-9, 0), (9, 0), (9, 1), (-9, 1))}])
def test_a_tall_wall_stays_above_its_door(wall):
    door = Cover(line=((-1, 0), (1, 0)), material="wooden_door", open=True)
    scene = add_cover(Scene(), [Cover(height=6, **wall), door])
    assert [met(scene, (0, -2, height), (0, 2, height)) for height in (1, 4)] == [[], [96]]


@pytest.mark.parametrize("gap, slit, stopped", [(0.08, False, True), (0.2, False, False), (0.08, True, False)])
def test_a_crack_is_closed_unless_it_is_a_slit(gap, slit, stopped):
    cover = [Cover(line=((-9, 0), (0, 0))), Cover(line=((gap, 0), (9, 0)))]
    cover += [Cover(line=((0, 0), (gap, 0)), material="firing_slit")] if slit else []
    assert bool(met(add_cover(Scene(), cover), (0.04, -2, 1.7), (0.04, 2, 1.7))) == stopped


def test_a_wall_that_reaches_the_ceiling_ends_at_the_floor_above():
    scene, _ = add_roof(add_room(Scene(), (0, 0), (5, 5), Cover(to_ceiling=True)), (1, 1), "Roof")
    assert [met(scene, (2, 2, height), (9, 2, height)) for height in (2, 4)] == [[96], []]


def test_a_house_is_saved_rescaled_and_converted():
    scene = edit_level(add_hole(house(), "Roof", [(0, -9), (1, -9), (1, -8)]), "Roof", protection=20)
    assert encounter_of(**encode(Encounter(scene))).scene.map == scene.map
    doubled = rescaled(scene, Stretch(2, 2)).map
    assert (shapely.Polygon(doubled.levels[0].floor[0]).area, doubled.stairs[0].hex) == (256, (0, -24))
    fudge = with_system(Encounter(scene), "fudge")
    assert fudge.scene.terrain.floors["Roof"].protection == 4
    assert with_system(fudge, "gurps").scene.map.level("Roof").protection == 20


def test_a_level_is_renamed_and_removed_with_all_that_is_on_it():
    scene = edit_level(add_token(house(), Token("Birch", (0, -10), level="Upstairs")), "Upstairs", name="Loft")
    assert (scene.tokens[1].level, scene.map.stairs[0].levels) == ("Loft", (GROUND, "Loft"))
    scene = remove_level(scene, "Loft")
    assert ({each.level for each in (*scene.tokens, *scene.cover)}, scene.map.stairs) == ({GROUND}, ())


@pytest.mark.parametrize(
    "edit, message",
    [
        (lambda scene: add_roof(scene, (30, 30), "Roof"), "No walls"),
        (lambda scene: add_roof(scene, (0, -10), "Roof"), "already has"),
        (lambda scene: add_stairs(scene, (20, 0)), "need a floor"),
        (lambda scene: add_opening(scene, (20, 0), DOOR), "on a wall"),
        (lambda scene: add_hole(scene, GROUND, [(0, 0), (1, 0), (1, 1)]), "not the ground"),
        (lambda scene: edit_level(scene, "Roof", name="Upstairs"), "same name"),
        (lambda _: encounter_of(stairs=[{"hex": [0, 0], "to": "Attic"}]), "stairs.0..to"),
        (lambda _: encounter_of(levels=[{"name": "A", "height": 3, "floor": [[[0, 0], [1, 1]]]}]), "three different"),
    ],
)
def test_what_cannot_be_built_is_refused_with_its_cause(edit, message):
    with pytest.raises(InputError, match=message):
        edit(house())
