"""Whatever is kept across a change of terrain must be what working it out afresh gives."""

from random import Random

import numpy as np
import pytest
import shapely

from tacmap.geometry import beams
from tacmap.geometry.body import Body
from tacmap.geometry.changes import changes_between
from tacmap.geometry.hexes import disc
from tacmap.geometry.shapes import PatchedTree
from tacmap.geometry.sight import figures
from tacmap.geometry.sight.exposure import exposure
from tacmap.geometry.sight.fields.field import field_of_view
from tacmap.geometry.terrain import Terrain
from tacmap.rules.common.lighting import sources_in
from tacmap.rules.common.perception import Perception
from tacmap.scene import GROUND, Cover, Map, Scene
from tacmap.scene.map import Level
from tacmap.scene.sculpt import sculpted
from tacmap.schema import replace
from tests.benchmarks.scenes import USUAL, box_of, night_scene


def edited(scene, random):
    """The scene after a door swings, a piece of cover comes or goes, or the ground is shaped."""
    _, _, width, depth = box_of(USUAL)
    x, y = random.uniform(0, width), random.uniform(0, depth)
    match random.choice(("door", "door", "destroy", "wall", "ground")):
        case "door":
            door = random.choice([each for each in scene.cover if each.door])
            return scene.with_cover(replace(door, open=not door.open))
        case "destroy":
            return scene.with_cover(replace(random.choice(scene.cover), destroyed=True))
        case "wall":
            wall = Cover(len(scene.cover) + 1, line=((x, y), (x + random.uniform(-9, 9), y + random.uniform(-9, 9))))
            return scene.with_map(cover=(*scene.cover, wall))
    return scene.with_map(ground=sculpted(scene.ground, disc(scene.grid.hex_at((x, y)), 2), "raise", 3))


def edits(seed, count):
    scene, random = night_scene(USUAL), Random(seed)
    for _ in range(count):
        yield (scene := edited(scene, random))


@pytest.mark.parametrize("seed", [1, 2])
def test_who_is_seen_follows_random_edits(seed):
    for scene in edits(seed, 10):
        perception, watcher, targets = Perception(scene), scene.tokens[seed], scene.tokens[4:]
        lines = [exposure(scene.terrain, perception.body(watcher), perception.body(each)).seen for each in targets]
        assert perception.seen_by_any([watcher], targets) == lines


@pytest.mark.parametrize("level", [GROUND, "first"])
def test_a_field_of_view_from_indoors_follows_random_edits(level):
    for scene in edits(3, 12):
        left, top = min(scene.map.levels[0].floor[0])
        watcher = replace(scene.tokens[0], hex=scene.grid.hex_at((left + 3, top + 2)), level=level)
        afresh = field_of_view(scene.terrain, Perception(scene).eye(watcher), level)
        assert afresh
        assert Perception(scene).field(watcher, level=level) == afresh


def test_light_follows_random_edits():
    def patches(scene):
        return beams.patches_of(scene.terrain, [each.beam for each in sources_in(scene)], GROUND)

    for scene, kept in [(scene, patches(scene)) for scene in edits(4, 6)]:
        beams.forget_light()
        assert kept == patches(scene)


def test_a_door_leaves_far_lights_alone():
    shut = night_scene(USUAL)
    door = next(each for each in shut.cover if each.door)
    far = max((each.beam for each in sources_in(shut)), key=lambda each: abs(each.source[0] - door.line[0][0]))
    opened = shut.with_cover(replace(door, open=True))
    assert beams.patches_of(shut.terrain, [far], GROUND)[0] is beams.patches_of(opened.terrain, [far], GROUND)[0]


def test_a_change_of_floors_may_reach_anywhere():
    terrain = night_scene(USUAL).terrain
    assert changes_between(terrain, Terrain(terrain.grid, terrain.ground, terrain.obstacles)) is None


def walled(*lines, **more):
    cover = tuple(Cover(n, line=line) for n, line in enumerate(lines, 1))
    return Scene(map=Map(cover=cover, **more))


def asked_of(monkeypatch, module, name):
    """Returns a list that gains whatever the function is next asked to trace."""
    asked, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda terrain, some: asked.extend(some) or real(terrain, some))
    return asked


@pytest.mark.parametrize(("gone", "traced", "seen"), [(None, 0, False), (0, 1, True)])
def test_a_verdict_rests_only_on_the_wall_that_stops_its_line(monkeypatch, gone, traced, seen):
    scene, pair = walled(((20, -3), (20, 3))), ([Body((0.0, 0.0), 0)], [Body((40.0, 0.0), 0)])
    assert figures.seen_by_any(scene.terrain, *pair) == [False]
    crates = [Cover(n, line=((x, -1), (x, 1)), height=0.3) for n, x in ((2, 10), (3, 30))]
    asked = asked_of(monkeypatch, figures, "judged")
    after = scene.with_map(cover=(*(each for n, each in enumerate(scene.cover) if n != gone), *crates))
    assert figures.seen_by_any(after.terrain, *pair) == [seen]
    assert len(asked) == traced


def test_bodies_that_are_no_longer_asked_about_leave_the_others_their_verdicts(monkeypatch):
    terrain, watcher = walled(((5, 0.5), (5, 30))).terrain, Body((0.0, 0.0), 0)
    standing = [Body((10.0, 9.0), 0), Body((10.0, -9.0), 0)]
    figures.seen_by_any(terrain, [watcher], standing)
    asked = asked_of(monkeypatch, figures, "judged")
    for step in range(1, 60):
        walker = Body((-float(step), 0.0), 0)
        assert figures.seen_by_each(terrain, [walker, watcher], standing) == [[False, False], [True, True]]
    assert len(asked) == 59 * len(standing)


def test_a_door_under_a_floor_leaves_the_light_upstairs_alone(monkeypatch):
    plan = (((-9, -9), (9, -9), (9, 9), (-9, 9)),)
    scene = walled(((3, -1), (3, 1)), levels=(Level("first", 3, plan),))
    lamps = [beams.Beam((0.1, 0.2, height), 6) for height in (1.3, 4.3)]
    beams.patches_of(scene.terrain, lamps, GROUND)
    asked = asked_of(monkeypatch, beams, "traced")
    beams.patches_of(scene.with_map(cover=()).terrain, lamps, GROUND)
    assert [look.eye for look, _ in asked] == [lamps[0].source]


def test_a_patched_index_finds_what_a_fresh_one_does():
    places = shapely.points(np.random.default_rng(1).uniform(0, 60, (300, 2)))
    for scene in edits(5, 12):
        kept, afresh = scene.terrain.shapes, shapely.STRtree(scene.terrain.shapes.geometries)
        found, expected = (sorted(each.query(places, "dwithin", 2).T.tolist()) for each in (kept, afresh))
        assert found == expected != []
        assert sorted(kept.query(shapely.box(0, 0, 30, 60))) == sorted(afresh.query(shapely.box(0, 0, 30, 60)))
    assert isinstance(kept, PatchedTree)
