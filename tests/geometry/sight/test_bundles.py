"""The quick ways of tracing many lines must give the answers of `trace`, a line at a time."""

import math

import numpy as np
import pytest

from tacmap.geometry.body import Body
from tacmap.geometry.heights import Heights
from tacmap.geometry.sight.bundles import Bundles, any_shown
from tacmap.geometry.sight.fields.field import field_of_view
from tacmap.geometry.sight.fields.sectors import CHEST_YD
from tacmap.geometry.sight.glimpse import ground_round
from tacmap.geometry.sight.trace import trace_one
from tacmap.scene import GROUND, Cover, Map, Scene
from tests.benchmarks.scenes import USUAL, night_scene


@pytest.mark.parametrize("ground", ["hills", "rough", "scattered", "level"])
def test_bundles_agree_with_single_lines(ground):
    scene, random = night_scene(USUAL, pointy=ground == "rough"), np.random.default_rng(1)
    spikes = {(q, r): float(random.integers(-3, 4)) for q, r in random.integers(-20, 70, (900, 2)).tolist()}
    grounds = {"hills": scene.ground, "rough": Heights(spikes), "scattered": Heights({**spikes, (9000, 9000): 1})}
    terrain = scene.with_map(ground=grounds.get(ground, Heights())).terrain
    sources = random.uniform((0, 0, 2), (55, 60, 9), (60, 3))
    ends = random.uniform(0, 55, (60, 1, 2)) + random.uniform(-1, 1, (60, 3, 2))
    bundles = Bundles(sources, ends, random.uniform(1, 7, (60, 3, 1)) - (0, 1))
    exact = [
        [
            any(not trace_one(terrain, tuple(source), (*end, z)).hidden[0] for z in zs)
            for end, zs in zip(*lines, strict=True)
        ]
        for source, *lines in zip(*bundles, strict=True)
    ]
    singly = Bundles(sources.repeat(3, axis=0), ends.reshape(-1, 1, 2), bundles.heights.reshape(-1, 1, 2))
    assert any_shown(terrain, singly).reshape(-1, 3).tolist() == exact
    assert any_shown(terrain, bundles).tolist() == [*map(any, exact)]
    assert 0.1 < np.mean(exact) < 0.9


@pytest.mark.parametrize("level", [GROUND, "first", "roof"])
@pytest.mark.parametrize("height", [1.8, 11])
def test_a_field_of_view_nearly_always_agrees_with_single_lines(level, height):
    scene, random = night_scene(USUAL), np.random.default_rng(2)
    terrain, (left, top) = scene.terrain, min(scene.map.levels[0].floor[0])
    eye = (left + 3.1, top - 9.3, scene.ground.at(scene.grid.hex_at((left + 3.1, top - 9.3))) + height)
    points = random.uniform(*(((0, 0), (55, 60)) if level == GROUND else ((left, top), (left + 12, top + 8))), (300, 2))
    chests = [(x, y, terrain.elevation(scene.grid.hex_at((x, y)), level) + CHEST_YD) for x, y in points.tolist()]
    exact = [not trace_one(terrain, eye, each).hidden[0] for each in chests]
    assert np.mean(field_of_view(terrain, eye, level).holds(points) == exact) > 0.9


@pytest.mark.parametrize("level", [GROUND, "first"])
@pytest.mark.parametrize("eye", [(-130, 20, 9), (30, 190, 25)])
def test_the_ground_round_a_far_figure_nearly_always_agrees_with_single_lines(level, eye):
    scene = night_scene(USUAL)
    scene = scene.with_map(cover=scene.cover[::3])
    terrain, (left, top) = scene.terrain, min(scene.map.levels[0].floor[0])
    figure, spread = Body((left + 6, top + 4), 0, level=level), 5 if level == GROUND else 3.4
    points = figure.at + np.random.default_rng(3).uniform(-spread, spread, (200, 2))
    points = points[np.hypot(*(points - figure.at).T) > 0.7]
    chests = [(x, y, terrain.elevation(scene.grid.hex_at((x, y)), level) + CHEST_YD) for x, y in points.tolist()]
    exact = np.array([not trace_one(terrain, eye, each).hidden[0] for each in chests])
    found = ground_round(terrain, eye, figure).holds(points)
    assert np.mean(found & ~exact) < 0.01 and np.mean(found == exact) > 0.8


def test_the_ground_round_a_far_figure_stops_at_shadows_and_at_eight_yards():
    terrain = Scene(map=Map(cover=(Cover(1, line=((140, 2), (140, 9))),))).terrain
    ground = ground_round(terrain, (0, 0, 1.8), Body((145.0, 0.0), 0))
    points = {(145, 0): True, (145, -7.5): True, (145, -8.5): False, (139, 3): True, (145, 4): False, (151, -6): False}
    assert ground.holds([*points]).tolist() == [*points.values()]


def test_the_ground_round_a_figure_meets_the_edge_of_the_field():
    terrain, eye = Scene().terrain, (0, 0, 1.8)
    both = field_of_view(terrain, eye) | ground_round(terrain, eye, Body((88.0, 88.0), 0))
    assert both.holds([(yards / math.sqrt(2),) * 2 for yards in np.arange(110, 132, 0.1)]).all()
