import pytest

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid, disc
from tacmap.play.setup.scaling import Stretch, rescaled
from tacmap.scene import Cover, Map, Scene, Token
from tacmap.scene.edits import (
    add_cover,
    add_token,
    edit_token,
    moved,
    remove_tokens,
    riding_in,
    shift_tokens,
    vehicle_name,
)
from tacmap.scene.materials import LABELS, materials
from tacmap.schema import InputError, replace


def truck_and_driver():
    return add_token(add_token(Scene(), Token("Truck", radius=1)), Token("Driver", (0, 1), vehicle=1))


def test_a_vehicle_carries_its_occupants_once_and_keeps_them_through_a_rename():
    scene = shift_tokens(truck_and_driver(), {1, 2}, (3, 0))
    scene = edit_token(scene, replace(scene.token(1), name="Lorry"))
    assert (scene.token(2).hex, vehicle_name(scene, scene.token(2))) == ((3, 1), "Lorry")
    assert remove_tokens(scene, {1}).token(2).vehicle is None


def test_nobody_rides_in_himself_or_in_nothing():
    scene = truck_and_driver()
    for name in ("Driver", "Boat"):
        with pytest.raises(InputError, match="no vehicle"):
            edit_token(scene, riding_in(scene, scene.token(2), name))


def test_a_bow_tie_becomes_two_pieces_of_the_same_area():
    scene = add_cover(Scene(), [Cover(polygon=((0, 0), (2, 2), (2, 0), (0, 2)))])
    assert [(each.id, each.shape.area) for each in scene.cover] == [(1, 1), (2, 1)]


def test_cover_turns_clockwise():
    assert moved(Cover(line=((0, 0), (0, -2))), by=(1, 0), degrees=90).line == ((1, 0), (3, 0))


def test_every_material_has_a_label_and_makes_an_obstacle_in_every_system():
    assert materials().keys() == LABELS.keys()
    for material in LABELS:
        for system in ("gurps", "fudge", "inquisitor"):
            assert Cover(line=((0, 0), (1, 0)), material=material).obstacle(system).bands


def test_another_grid_keeps_things_where_they_were_on_the_picture():
    scene = add_token(Scene(map=Map(ground=Heights(dict.fromkeys(disc((20, 5), 3), 2.0)))), Token("Ash", (20, 5)))
    turned = rescaled(scene, Stretch(), Grid(pointy=True))
    assert turned.grid.centre(turned.token(1).hex) == pytest.approx(scene.grid.centre((20, 5)), abs=0.6)
    assert turned.height_of(turned.token(1)) == 2


def test_edits_to_tokens_share_the_terrain():
    scene = add_cover(truck_and_driver(), [Cover(line=((0, 0), (1, 0)))])
    assert shift_tokens(scene, {1}, (1, 0)).terrain is scene.terrain
