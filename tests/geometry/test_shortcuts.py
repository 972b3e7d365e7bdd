"""What is found by a shortcut must be what the long way finds."""

from copy import deepcopy
from random import Random

import numpy as np
import pytest
import shapely

from tacmap.geometry.hexes import disc, neighbour
from tacmap.geometry.paths import climb_yd, reachable
from tacmap.rules.api.registry import system_of
from tacmap.rules.common.lighting import chest_yd, shade_at, sources_in
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.walking import is_rough_ground
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.rules.fudge.model.effects import Watch as FudgeWatch
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.rules.inquisitor.combat.movement import allowance_yd, stride
from tacmap.rules.inquisitor.model.effects import Watch as InquisitorWatch
from tacmap.scene import GROUND, Cover, Position, Scene, Token
from tacmap.scene.nearby import cover_round, nearest_cover
from tacmap.schema import replace
from tests.benchmarks.scenes import USUAL, night_scene


@pytest.mark.parametrize("pointy", [False, True])
def test_many_standing_places_are_those_found_one_by_one(pointy):
    scene = night_scene(USUAL, pointy=pointy)
    corners = tuple(map(scene.grid.centre, ((0, 0), (6, 0), (6, 6), (0, 6))))
    scene = scene.with_map(cover=(*scene.cover, Cover(9001, polygon=corners), Cover(9002, line=corners[::2])))
    centres, alone = scene.grid.centres(disc((10, 10), 25)), deepcopy(scene.terrain)
    alone._standing_places.clear()
    places = scene.terrain.standing_places(centres)
    assert (places != centres).any()
    assert np.array_equal(places, [alone.standing_place((x, y)) for x, y in centres.tolist()])


def test_each_step_climbs_what_its_own_line_crosses():
    scene = night_scene(USUAL)
    terrain, climbs = scene.terrain, set()
    for at in disc(scene.grid.hex_at(min(scene.map.levels[0].floor[0])), 9):
        for onto in (neighbour(at, direction) for direction in range(6)):
            line = shapely.LineString([terrain.standing_place(scene.grid.centre(each)) for each in (at, onto)])
            crossed = [terrain.obstacles[n] for n in terrain.shapes.query(line, "intersects")]
            cover = max((each.climb_yd for each in crossed if each.level == GROUND), default=0)
            assert climb_yd(terrain, at, onto) == max(cover, scene.ground.at(onto) - scene.ground.at(at))
            climbs.add(cover)
    assert len(climbs) > 1


def test_a_shade_is_that_left_by_all_the_lights():
    scene, random, lit = night_scene(USUAL), Random(0), 0
    for source in sources_in(scene):
        for at in random.sample([*disc(scene.grid.hex_at(source.beam.source[:2]), int(source.beam.radius) + 2)], 15):
            if all(token.hex != at for token in scene.tokens):
                place = Position(at, GROUND)
                chest = *scene.grid.centre(at), scene.elevation(place) + chest_yd()
                shade = Perception(scene).shade(place)
                assert shade == shade_at(scene, chest, sources_in(scene))
                lit += bool(shade.source)
    assert lit


def test_rough_ground_is_found_in_every_square_that_it_crosses():
    scene = night_scene(USUAL)
    like = next(each for each in scene.cover if each.preset.rough and each.polygon)
    patch = replace(like, polygon=((-17.2, -16.3), (16.4, -16.3), (16.4, 17.1), (-17.2, 17.1)))
    scene, hexes = scene.with_map(cover=(patch,)), [*disc((0, 0), 26)]
    inside = shapely.intersects(patch.shape, shapely.points(scene.grid.centres(hexes))).tolist()
    assert [is_rough_ground(scene, at) for at in hexes] == inside


def test_changing_a_list_of_who_is_seen_does_not_change_the_next():
    scene = night_scene(USUAL)
    first = Perception(scene).seen_by_any(scene.tokens[:3], scene.tokens[3:])
    kept = first.copy()
    first.clear()
    assert Perception(scene).seen_by_any(scene.tokens[:3], scene.tokens[3:]) == kept != []


def test_the_nearest_cover_and_the_cover_round_a_place_are_those_of_a_whole_search():
    scene = night_scene(USUAL)
    for token in scene.tokens:
        point = scene.grid.centre(token.hex)
        away = {each.id: each.shape.distance(shapely.Point(point)) for each in scene.cover}
        crates = [each for each in scene.cover if each.material == "crate"]
        assert nearest_cover(scene.cover, point, crates.__contains__) is min(crates, key=lambda each: away[each.id])
        near = {each.id for each in cover_round(scene.cover, (*point, *point), 4)}
        assert {each for each in away if away[each] <= 4} <= near < {*away}
    assert nearest_cover(scene.cover, (0, 0), lambda _: False) is nearest_cover((), (0, 0), bool) is None


def test_an_inquisitor_reaches_the_hexes_that_one_action_gets_to():
    scene, cut_short = night_scene(USUAL, "inquisitor"), 0
    for patch in [each for each in scene.cover if each.preset.rough][:4]:
        mover = replace(scene.tokens[0], hex=neighbour(scene.grid.hex_at(patch.points[0]), 0, 3))
        alone = replace(scene, tokens=(mover,))
        within = reachable(alone.terrain, mover.position, allowance_yd(mover, "sprint"))
        in_one_action = {at for at in within if stride(alone, mover, (at,), None).actions == 1}
        assert {*system_of(alone).reach(alone, mover)} == in_one_action
        cut_short += len(in_one_action) < len(within)
    assert cut_short


@pytest.mark.parametrize(("system", "watch"), [("fudge", FudgeWatch), ("inquisitor", InquisitorWatch)])
def test_a_kept_status_follows_the_scene_while_the_figure_stays_the_same(system, watch):
    scene = night_scene(USUAL, system)
    token, status = scene.tokens[0], system_of(scene).status
    idle, watching = status(scene, token), replace(scene, effects=(watch(token.id, ((0, 0),), 0),))
    assert status(replace(scene, tokens=scene.tokens[:2]), token) is idle
    assert len(status(watching, token).badges) == len(idle.badges) + 1
    assert status(scene, token) == idle


@pytest.mark.parametrize("name", ["Fire breath", "Fragmentation grenade", "Rocket launcher", "Smoke grenade"])
def test_a_burst_reaches_the_figures_that_it_harms_or_its_fragments_fly_to(name):
    scene, weapon = Scene(), next(each for each in generic_weapons("gurps") if each.name == name)
    apex = Position((0, 0), GROUND) if weapon.cone else None
    burst = Footprint(scene.terrain, Wielded(weapon, 10), Position((3, 1), GROUND), apex)
    figures = [Token("A", at, radius=n % 3) for n, at in enumerate([*disc((0, 0), 45)][::7])]
    caught = [bool(burst.divisor_of(each)) or burst.yards_to(each) <= burst.fragment_yd for each in figures]
    assert [*map(burst.reaches, figures)] == caught
    assert 0 < sum(caught) < len(caught)
