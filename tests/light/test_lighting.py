"""Where light falls, against brute force, and what it costs to work out."""

import math
from random import Random

import numpy as np
import pytest
import shapely

from tacmap.geometry import beams
from tacmap.geometry.area import area_of
from tacmap.geometry.hexes import disc
from tacmap.play.odds.chances import Threat, chances_over, exact_chance
from tacmap.rules.common.lighting import chest_yd, darkness_over, sources_in
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.spotting import range_penalty
from tacmap.scene import GROUND, Position
from tacmap.schema import replace
from tacmap.views.light import gm_night
from tests.playing import encounter_of

ROOM = [[-3.2, -3.2], [3.2, -3.2], [3.2, 3.2], [-3.2, 3.2]]
GUNS = {
    "gurps": {"name": "Gun", "skill": 18, "damage": "2d pi", "range": "150/1850"},
    "fudge": {"name": "Gun", "skill": "Good"},
    "inquisitor": {"name": "Gun"},
}


def night(**document):
    return encounter_of(**{"darkness": 9, **document}).scene


def darkness(scene, at, level=GROUND):
    return -Perception(scene).light_at(Position(at, level))


@pytest.mark.parametrize("seed", range(4))
def test_light_agrees_with_brute_force(seed):
    random = Random(seed)

    def point():
        return [random.uniform(-9, 9), random.uniform(-9, 9)]

    walls = [[point(), point()] for _ in range(5)]
    lights = [
        {
            "at": point(),
            "radius": random.uniform(4, 7) + 3 * n,
            "darkness": n,
            "cone": cone,
            "bearing": random.uniform(0, 360),
        }
        for n, cone in enumerate((360, 50, 200, 360))
    ]
    scene = night(lights=lights, cover=[{"line": wall} for wall in walls], pointy=bool(seed % 2))

    def reaches(light, at):
        east, north = at[0] - light["at"][0], light["at"][1] - at[1]
        aside = abs(math.remainder(math.degrees(math.atan2(east, north)) - light["bearing"], 360))
        clear = not any(shapely.LineString([light["at"], at]).intersects(shapely.LineString(wall)) for wall in walls)
        return math.hypot(east, north) <= light["radius"] and aside <= light["cone"] / 2 and clear

    area = area_of(scene.grid, (-8, -8, 8, 8))
    hexes = list(zip(area.q.tolist(), area.r.tolist(), strict=True))
    expected = [
        min([9, *(each["darkness"] for each in lights if reaches(each, scene.grid.centre(at)))]) for at in hexes
    ]
    assert len(set(expected)) > 2
    assert [darkness(scene, at) for at in hexes] == expected
    assert darkness_over(scene, area, GROUND, chest_yd(), sources_in(scene)).tolist() == expected
    drawn = np.full(len(hexes), 9)
    for pool in gm_night(scene).pools:
        drawn = np.where(pool.cells.holds(scene.grid.centres(hexes)), drawn.clip(max=pool.darkness), drawn)
    assert (drawn <= expected).mean() > 0.98 and (drawn == expected).mean() > 0.85


@pytest.mark.parametrize(
    ("cover", "left"),
    [({"material": "window"}, 3), ({"material": "wooden_door"}, 9), ({"material": "wooden_door", "open": True}, 3)],
)
def test_windows_and_open_doors_let_light_out(cover, left):
    scene = night(lights=[{"at": [0, -3]}], cover=[{"line": [[-4, -1.5], [4, -1.5]], **cover}])
    assert darkness(scene, (0, 0)) == left


def test_smoke_stops_light():
    smoke = {"polygon": [[-9, -11], [9, -11], [9, -1], [-9, -1]], "material": "smoke"}
    assert darkness(night(lights=[{"at": [0, -12], "radius": 20}], cover=[smoke]), (0, 0)) == 9


def test_a_floor_stops_light_and_a_roofed_room_is_darker_than_the_day():
    roof = [{"name": "Roof", "height": 3, "floor": [ROOM]}]
    scene = night(levels=roof, lights=[{"at": [0, 0], "level": "Roof"}])
    assert (darkness(scene, (1, 0)), darkness(scene, (1, 0), "Roof")) == (9, 3)
    day = night(levels=roof, darkness=0, indoors=7)
    assert [darkness(day, (1, 0)), darkness(day, (1, 0), "Roof"), darkness(day, (9, 0))] == [7, 0, 0]


def test_one_who_lies_behind_a_low_wall_is_in_its_shadow():
    wall = [{"line": [[-4, -0.6], [4, -0.6]], "material": "low_brick_wall"}]
    scenes = (
        night(lights=[{"at": [0, -4]}], cover=wall, tokens=[{"name": "A", "hex": [0, 0], "posture": posture}])
        for posture in ("standing", "prone")
    )
    assert [darkness(each, (0, 0)) for each in scenes] == [3, 9]


def test_a_door_recomputes_only_the_lights_that_touch_it_and_day_computes_none(monkeypatch):
    door = {"line": [[52, -1], [52, 1]], "material": "wooden_door"}
    scene = night(lights=[{"at": [50.1, 0]}, {"at": [-50.1, 0]}], cover=[door])
    gm_night(scene)
    worked, real = [], beams.traced
    monkeypatch.setattr(beams, "traced", lambda *given: worked.extend(given[1]) or real(*given))
    gm_night(scene.with_cover(replace(scene.cover[0], open=True)))
    assert gm_night(scene.with_map(darkness=0, cover=())) is None
    assert [look.eye[0] for look, _ in worked] == [50.1]


@pytest.mark.parametrize("system", GUNS)
def test_the_odds_maps_count_the_light_in_each_hex(system):
    shooter = {"name": "A", "hex": [0, 0], "light": {"radius": 4, "cone": 60}, "sheet": {"weapons": [GUNS[system]]}}
    scene = night(
        system=system,
        switches={"optional": ["darkness"] if system == "inquisitor" else []},
        lights=[{"at": [0, -8], "radius": 2}],
        tokens=[shooter, {"name": "B", "hex": [0, -20]}],
    )
    area, threat = area_of(scene.grid, (-16, -16, 16, 16)), Threat(scene.tokens[0], 0, scene.tokens[1])
    chances = chances_over(scene, area, threat)
    assert chances[area.index((0, -8))] > chances[area.index((0, 8))]
    for at in [*disc((0, -8), 1), (0, 8), (0, 3), (3, 0), (0, 5)]:
        assert chances[area.index(at)] == pytest.approx(exact_chance(scene, threat, at), abs=1e-4)


def test_range_costs_as_the_table_has_it():
    yards = (0, 2, 3, 5, 7, 8, 10, 15, 20, 100, 101, 300)
    assert [*map(range_penalty, yards)] == [0, 0, -1, -2, -3, -4, -4, -5, -6, -10, -11, -13]
