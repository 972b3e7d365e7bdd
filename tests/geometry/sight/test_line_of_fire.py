"""The indexed line of fire against brute force."""

from random import Random

import numpy as np
import pytest
import shapely

from tests.benchmarks.scenes import USUAL, box_of, scene_of


@pytest.fixture(scope="module")
def terrain():
    return scene_of(USUAL).terrain


def lines(count):
    random, (_, _, right, bottom) = Random(2), box_of(USUAL)
    return [[(random.uniform(0, right), random.uniform(0, bottom)) for _ in "ab"] for _ in range(count)]


def test_a_line_crosses_just_the_obstacles_that_shapely_says(terrain):
    met = 0
    for start, end in lines(100):
        line = shapely.LineString((start, end))
        inside = shapely.length(shapely.intersection(terrain.shapes.geometries, line))
        expected = {each.id: yards for each, yards in zip(terrain.obstacles, inside, strict=True) if yards > 1e-6}
        crossings = terrain.crossings(start, np.array([end]))[0]
        assert {each.obstacle.id: (each.leaves - each.enters) * line.length for each in crossings} == pytest.approx(
            expected, abs=1e-4
        )
        met += len(expected)
    assert met > 100


def test_the_horizon_is_what_a_fine_walk_over_the_ground_finds(terrain):
    along = np.linspace(0, 1, 20_001)[1:]
    for start, end in lines(40):
        eye = terrain.ground.at(terrain.grid.hex_at(start)) + 1.6
        x, y = (a + (b - a) * along for a, b in zip(start, end, strict=True))
        floors = terrain.ground.at_each(*terrain.grid.hexes_at(x, y))
        assert terrain.horizons(start, eye, np.array([end, start]))[0] == pytest.approx(
            eye + ((floors - eye) / along).max(), abs=0.05
        )
