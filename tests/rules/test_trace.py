"""The one trace agrees with the lines of sight, and says where a thing strikes."""

import math
from random import Random

import pytest

from tacmap.geometry.sight.trace import trace_one
from tacmap.rules.common.trace import over_high_wall, trace_flight
from tests.playing import encounter_of


def terrain_of(**fields):
    return encounter_of(**fields).scene.terrain


def wall(height, y=-3.2, **more):
    return {"line": [[-5, y], [5, y]], "height": height, "material": "low_brick_wall", **more}


def test_a_straight_line_strikes_a_wall_where_it_crosses_it():
    (impact,) = trace_flight(terrain_of(cover=[wall(2)]), (0, 0, 1), (0, -8, 1))
    assert impact.point == pytest.approx((0, -3.2, 1)) and impact.share == pytest.approx(0.4)
    assert impact.opaque and impact.protection > 0


def test_a_straight_line_clears_a_lower_wall():
    assert trace_flight(terrain_of(cover=[wall(0.8)]), (0, 0, 1), (0, -8, 1)) == []


@pytest.mark.parametrize(("height", "stopped"), [(2, False), (3, True)])
def test_a_lob_clears_all_but_a_high_wall(height, stopped):
    assert over_high_wall(terrain_of(cover=[wall(height)]), (0, 0), (0, -8)) == stopped


@pytest.mark.parametrize("seed", range(5))
def test_it_meets_what_a_line_of_sight_meets(seed):
    random = Random(seed)

    def place():
        return [random.uniform(-8, 8), random.uniform(-8, 8)]

    cover = [
        {"line": [place(), place()], "height": random.uniform(0.5, 3), "material": "low_brick_wall"} for _ in range(5)
    ]
    ground = [{"hex": [random.randint(-6, 6), random.randint(-6, 6)], "height": 2} for _ in range(6)]
    terrain, blocked = terrain_of(cover=cover, ground=ground), 0
    for _ in range(100):
        start, end = (
            (*at, terrain.ground.at(terrain.grid.hex_at(at)) + random.uniform(0.2, 2)) for at in (place(), place())
        )
        impacts, sight = trace_flight(terrain, start, end), trace_one(terrain, start, end)
        assert bool(impacts) == sight.hidden[0]
        assert math.isclose(sum(each.protection for each in impacts), sight.protection[0])
        blocked += bool(impacts)
    assert 0 < blocked < 100
