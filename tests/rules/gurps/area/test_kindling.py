"""Fire spreading to cover and undergrowth."""

import pytest

from tacmap.rules.gurps.model.effects import Flames
from tacmap.text import render
from tests.rules.gurps.range_day import BOMB, fight, figure, planned, scene_after, shooter, shot, step, wall

ARROW = {"kind": "bow", "damage": "1d imp", "flaming": True, "skill": 18}
DOOR = {"name": "Door", "line": [[-0.5, -5.4], [0.5, -5.4]], "material": "wooden_door"}


def patch(material):
    return {"polygon": [[-2, -12], [2, -12], [2, -9.5], [-2, -9.5]], "material": material, "height": 0.5}


def fires(scene):
    return [(each.at, each.cover) for each in scene.effects_of(Flames)]


@pytest.mark.parametrize(("material", "lit"), [("brush", True), ("thicket", False), ("rubble", False)])
def test_a_flaming_arrow_lights_only_tinder(material, lit):
    scene = scene_after([shooter(**ARROW)], shot(at=[0, -10]), cover=[patch(material)])
    assert fires(scene) == [((0, -10), 1)] * lit


@pytest.mark.parametrize(("kind", "damage", "lit"), [("Jet", 10, True), ("Jet", 9, False), ("1", 18, False)])
def test_seasoned_wood_needs_ten_burning_and_a_tight_beam_counts_a_tenth(kind, damage, lit):
    scene = scene_after([shooter(damage="3d burn", rof=kind)], shot({"damage": damage}, target="Door"), cover=[DOOR])
    assert fires(scene) == [((0, -5), 1)] * lit


def test_a_burning_door_is_eaten_away_and_the_fire_goes_out_with_it():
    tokens, cover = [shooter(**BOMB | {"kind": "molotov", "damage": ""})], [{**DOOR, "hp": 6}]
    steps = shot({"cover_damage": 10, "duration": 30}, target="Door"), step("pass", answers={"cover_damage": 5})
    scene = scene_after(tokens, *steps, cover=cover)
    assert (fires(scene), scene.cover[0].injury) == ([((0, -5), 1)], 3)
    scene = scene_after(tokens, *steps, steps[1], cover=cover)
    assert (fires(scene), scene.cover[0].destroyed) == ([], True)


@pytest.mark.parametrize(("screens", "lit"), [([], True), ([wall(y=-8.5, height=3)], False)])
def test_a_cone_of_flame_lights_what_no_high_wall_screens(screens, lit):
    tokens = [shooter(damage="4d burn", cone=1, range="15")]
    scene = scene_after(tokens, shot(at=[0, -6]), cover=[patch("thicket"), *screens])
    assert fires(scene) == [((0, -10), 1)] * lit


def test_the_gm_starts_a_fire_that_burns_whoever_stays_in_it():
    lit, later = step("start_fire", at=[0, -10]), step("pass", answers={"damage": 4})
    assert fight([shooter(), figure()], lit, later)[1]["B"]["hp"] == 196


@pytest.mark.parametrize(("tl", "noted"), [(2, True), (3, False)])
def test_an_oil_flask_below_tl3_is_remarked_on(tl, noted):
    plan = planned([shooter(**BOMB | {"kind": "molotov", "tl": tl}), figure()])
    assert any("Below TL3" in render(note) for note in plan.notes) == noted
