"""Sight, flight, gas and walking in and round a building."""

import os
import random

import numpy as np
import pytest

from tacmap.files.format.encode import encode
from tacmap.geometry.area import area_of
from tacmap.geometry.body import BUILDS, Body
from tacmap.geometry.hexes import disc
from tacmap.geometry.sight.exposure import exposure
from tacmap.geometry.sight.figures import seen_by_any
from tacmap.geometry.sight.viewshed import viewshed
from tacmap.play.knowledge.fog import exploring, fog_from_above, fog_of
from tacmap.play.odds.maps import Query, finished, odds_map
from tacmap.play.state.encounter import Encounter
from tacmap.rules.common.lob import lob, stopped_at
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import blast_distance, burst_point, comes_down, gas_fills, line_passes_through
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.common.walking import route
from tacmap.scene import GROUND, Position
from tacmap.schema import replace
from tacmap.views.gm import gm_frame
from tacmap.views.known_map import known_backdrop
from tests.playing import encounter_of

SEEDS = range(int(os.environ.get("TACMAP_SEEDS", "4")))
BOX = [[-4, -14.5], [4, -14.5], [4, -6.5], [-4, -6.5]]
WALLS = {"line": [*BOX, BOX[0]]}
ROOF = {"name": "Roof", "height": 3, "floor": [BOX]}
DOOR = {"line": [[-1, -6.5], [1, -6.5]], "material": "wooden_door", "open": True}
WINDOW = {**DOOR, "material": "window", "open": False}
RIFLE = {"weapons": [{"name": "Rifle", "skill": 14, "damage": "5d pi", "range": "500/3000"}]}
SCOUT = {"name": "Scout", "side": "players"}


def scene_of(*cover, **more):
    return encounter_of(**{"levels": [ROOF], "cover": [WALLS, *cover], "tokens": [SCOUT], **more}).scene


def two_storeys(*cover, **more):
    levels = [{**ROOF, "name": "Upstairs"}, {**ROOF, "height": 6}]
    return scene_of({**WALLS, "level": "Upstairs"}, *cover, levels=levels, **more)


def anyone(rng, scene, at, level=GROUND, **more):
    posture, stance = rng.choice(list(BUILDS)), rng.choice([None, None, "hiding", "watching", "firing"])
    body = Body(scene.grid.centre(at), scene.elevation(Position(at, level)), posture, 0, 1, stance, level=level)
    return body._replace(**more)


def hills(rng, centre, radius):
    waves = [(rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5), rng.uniform(0, 6)) for _ in range(3)]
    heights = {at: sum(np.sin(a * at[0] + b * at[1] + c) for a, b, c in waves) for at in disc(centre, radius)}
    return [{"hex": at, "height": round(2 * float(height)) / 2} for at, height in heights.items()]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_figure_sealed_in_a_room_is_never_seen_from_outside(seed):
    rng = random.Random(seed)
    scene = two_storeys(pointy=bool(seed % 2))
    terrain, hexes = scene.terrain, [*disc(scene.grid.hex_at((0, -10.5)), 12)]
    indoors = [at for at in hexes if terrain.has_floor(at, "Roof")]
    level, other = rng.sample([GROUND, "Upstairs"], 2)
    places = [
        *((at, GROUND) for at in hexes if at not in indoors),
        *((at, name) for at in indoors for name in (other, "Roof")),
    ]
    for _ in range(25):
        sealed = anyone(rng, scene, rng.choice(indoors), level, scale=rng.choice([1, 1, 2.5]))
        outside = anyone(rng, scene, *rng.choice(places))
        if rng.random() < 0.3:
            outside = outside._replace(floor=rng.uniform(7, 20))
        assert not exposure(terrain, outside, sealed).seen, (outside, sealed)
        assert seen_by_any(terrain, [outside], [sealed]) == seen_by_any(terrain, [sealed], [outside]) == [False]


@pytest.mark.parametrize("seed", SEEDS)
def test_fog_and_attack_lines_agree_on_hills_and_floors(seed):
    rng = random.Random(seed)
    cover = []
    for _ in range(14):
        x, y, dx, dy = rng.uniform(-14, 14), rng.uniform(-22, 6), rng.uniform(-7, 7), rng.uniform(-7, 7)
        block = {"polygon": [[x, y], [x + dx, y], [x + dx, y + dy / 2], [x, y + dy / 2]]}
        shape = block if rng.random() < 0.3 else {"line": [[x, y], [x + dx, y + dy]]}
        cover.append({**shape, "material": rng.choice(["wall", "wall", "crate", "window", "thicket", "glass"])})
    scene = two_storeys({**WINDOW, "level": "Upstairs"}, *cover, ground=hills(rng, (0, -8), 18))
    hexes = [*disc((0, -8), 16)]
    places = [(at, level) for level in scene.map.level_names for at in hexes if scene.terrain.has_floor(at, level)]
    for _ in range(3):
        watcher, *targets = (anyone(rng, scene, *place) for place in rng.sample(places, 30))
        exact = [exposure(scene.terrain, watcher, target).seen for target in targets]
        assert seen_by_any(scene.terrain, [watcher], targets) == exact


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_from_outside_gets_into_a_sealed_room(seed):
    rng = random.Random(seed)
    # Some of these walls run through the centres of hexes.
    left, top, right, bottom = (rng.randint(*span) / 2 for span in ((-10, 0), (-28, -22), (6, 10), (-14, -10)))
    box = [[left, top], [right, top], [right, bottom], [left, bottom]]
    plan = {"levels": [{**ROOF, "floor": [box]}], "cover": [{"line": [*box, box[0]]}], "pointy": bool(seed % 2)}
    scene = encounter_of(**plan, fog="sight", tokens=[SCOUT]).scene
    hexes = [*disc(scene.grid.hex_at((0, -10)), 9)]
    indoors = [Position(at) for at in hexes if scene.terrain.has_floor(at, "Roof")]
    outside = [Position(at, "Roof" if Position(at) in indoors else GROUND) for at in hexes]
    floor = [(x, y) for x in np.linspace(left + 0.5, right - 0.5, 9) for y in np.linspace(top + 0.5, bottom - 0.5, 9)]
    for place in rng.sample(outside, 8):
        altitude, goal = rng.choice([0, 0, 9]), rng.choice(indoors)
        start = (*scene.grid.centre(place.hex), scene.elevation(place) + altitude + 1.6)
        first, *_ = trace_flight(scene.terrain, start, burst_point(scene, goal))
        assert stopped_at(scene, start, first) not in indoors
        assert lob(scene, start, goal).position not in indoors
        assert not set(indoors) & set(gas_fills(scene, place, 6))
        watcher = replace(scene.tokens[0], hex=place.hex, level=place.level, altitude=altitude)
        assert not fog_of(scene.with_token(watcher)).knows(floor).any()


def test_a_roof_never_reveals_the_room_under_it():
    scene = scene_of(fog="sight", tokens=[{**SCOUT, "hex": [0, -10], "level": "Roof"}])
    inside, outside = [(x, y) for x in (-3.5, 0, 3.5) for y in (-14, -10, -7)], [(0, 10)]
    assert fog_of(scene, "Roof").knows(inside).all()
    assert not fog_of(scene).knows(inside).any()
    assert not fog_of(scene, "Roof").knows(outside).any()
    assert fog_from_above(scene, "Roof").knows([*inside, *outside]).all()


def test_each_level_is_explored_and_saved_apart():
    before = two_storeys(DOOR, fog="sight")
    after = exploring(before, before.with_token(replace(before.tokens[0], hex=(0, -10))))
    assert fog_of(after).knows([(3, -13)]).all()
    assert not fog_from_above(after, "Upstairs").knows([(3, -13)]).any()
    assert after.knowledge.on("Roof").explored
    assert encounter_of(**encode(Encounter(after))).scene.knowledge == after.knowledge


def test_a_foe_at_an_upper_window_is_seen_and_the_room_behind_him_is_not():
    foe = {"name": "Foe", "hex": [0, -7], "level": "Upstairs"}
    crate = {"polygon": [[2, -13], [3, -13], [3, -12]], "material": "crate", "level": "Upstairs"}
    scene = two_storeys({**WINDOW, "level": "Upstairs"}, crate, fog="sight", tokens=[{**SCOUT, "hex": [0, 8]}, foe])
    assert Perception(scene).seen_by_any(scene.tokens[:1], scene.tokens[1:]) == [True]
    assert fog_of(scene, "Upstairs").knows([(0, -7), (3, -13)]).tolist() == [True, False]
    (floor,) = known_backdrop(scene, fog_of(scene).known, "Upstairs").floors
    assert {each.material for each in floor.cover} == {"wall", "window"}
    assert [roof.level for roof in known_backdrop(scene, fog_of(scene).known).roofs] == ["Upstairs", "Roof"]
    frame = gm_frame(scene, None, level="Upstairs")
    assert {each.name: each.floors_up for each in frame.tokens} == {"Scout": -1, "Foe": 0}
    assert Perception(scene).side_view(*scene.tokens, (0, 8, 1.6)).floors == ((14.5, 15, 3), (14.5, 15, 6))


@pytest.mark.parametrize("hidden", [False, True])
def test_the_ground_in_view_is_shown_round_a_far_foe(hidden):
    foe, wall = {"name": "Foe", "hex": [0, -300], "hidden": hidden}, {"line": [[-9, -303], [9, -303]]}
    scene = encounter_of(fog="sight", tokens=[SCOUT, foe], cover=[wall]).scene
    assert fog_of(scene).knows([(0, -300), (4, -297), (0, -303.3)]).tolist() == [not hidden, not hidden, False]


def test_the_viewshed_meets_floors_and_keeps_to_its_level():
    scene, tower = scene_of(), Body((0.0, 0.0), 12)
    area = area_of(scene.grid, (-20, -24, 20, 8))
    ground, roof = (viewshed(scene.terrain, area, tower, "standing", 1, level).seen for level in (GROUND, "Roof"))
    shown = [[area.index(at) in seen for at in ((0, -13), (0, -3))] for seen in (ground, roof)]
    assert shown == [[False, True], [True, False]]


def test_a_danger_map_counts_shooters_on_every_level():
    scene = scene_of(tokens=[SCOUT, {"name": "Sniper", "hex": [0, -7], "level": "Roof", "sheet": RIFLE}])
    ground, roof = (
        finished(odds_map(Query("danger", scene, scene.tokens[0], level=level))) for level in (None, "Roof")
    )
    assert ground.estimate((0, 5)) > 0 == ground.estimate((0, -12))
    assert roof.estimate((0, -12)) > 0 == roof.estimate((0, 5))


@pytest.mark.parametrize(
    "more, start, goal, lands",
    [
        ((), (0, 0, 1.6), ((0, -10), "Roof"), ((0, -10), "Roof")),
        ((), (0, 0, 1.6), ((0, -10), GROUND), ((0, -10), "Roof")),
        ((), (0, 0, 1.6), ((0, -20), GROUND), ((0, -20), GROUND)),
        ((WINDOW,), (0, 0, 1.6), ((0, -10), GROUND), ((0, -10), GROUND)),
        ((), (0, -10, 1.6), ((0, 0), GROUND), ((0, -7), GROUND)),
        ((), (0, -8, 4.6), ((0, -2), "Roof"), ((0, -2), GROUND)),
    ],
)
def test_a_lob_finds_an_arc_or_is_stopped(more, start, goal, lands):
    assert lob(scene_of(*more), start, Position(*goal)).position == lands


def test_gas_fills_a_room_and_spills_only_through_openings():
    stairs, centre = [{"hex": [0, -10], "to": "Roof"}], Position((0, -8))
    scenes = scene_of(), scene_of(WINDOW), scene_of(DOOR), scene_of(stairs=stairs)
    shut, glazed, opened, upward = (gas_fills(scene, centre, 4) for scene in scenes)
    assert shut == glazed
    assert all(place.level == GROUND and scenes[0].terrain.has_floor(place.hex, "Roof") for place in shut)
    assert (opened[Position((0, -5))], upward[Position((0, -10), "Roof")]) == (3, 3)


def test_a_forced_step_off_a_roof_is_a_fall():
    scene = scene_of(tokens=[{**SCOUT, "hex": [0, -7], "level": "Roof"}])
    way = route(scene, scene.tokens[0], ((0, -5),))
    assert (len(way.refusals), way.end, way.fall_yd, way.costs) == (1, ((0, -5), GROUND), 3, (1, 1))
    assert comes_down(scene, Position((0, -7), "Roof")).yards == 0
    assert blast_distance(scene, Position((0, -6)), scene.tokens[0]) == 3


@pytest.mark.parametrize("posture, through", [("standing", True), ("prone", False)])
def test_from_above_only_a_figure_on_the_line_is_in_the_way(posture, through):
    sniper = {**SCOUT, "altitude": 6, "posture": "prone"}
    others = [{"name": name, "hex": [0, r], "posture": posture} for name, r in (("B", -22), ("C", -21))]
    scene = encounter_of(tokens=[sniper, *others]).scene
    assert line_passes_through(scene, *scene.tokens) == through


@pytest.mark.parametrize("half_yd, refusals", [(40, []), (900, ["move.too_far_round"])])
def test_the_way_round_a_long_wall_is_found_or_called_too_far(half_yd, refusals):
    scene = encounter_of(tokens=[SCOUT], cover=[{"line": [[-half_yd, -2.5], [half_yd, -2.5]]}]).scene
    assert [each.reason.id for each in route(scene, scene.tokens[0], ((0, -5),)).refusals] == refusals
