"""Whatever is kept across a change of terrain must be what working it out afresh gives."""

from random import Random

import pytest

from tacmap.geometry import beams
from tacmap.geometry.changes import changes_between
from tacmap.geometry.hexes import disc
from tacmap.geometry.sight.exposure import exposure
from tacmap.geometry.sight.fields.field import field_of_view
from tacmap.geometry.terrain import Terrain
from tacmap.rules.common.lighting import sources_in
from tacmap.rules.common.perception import Perception
from tacmap.scene import GROUND, Cover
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
        return [beams.patch_of(scene.terrain, each.beam, GROUND) for each in sources_in(scene)]

    for scene, kept in [(scene, patches(scene)) for scene in edits(4, 6)]:
        beams.forget_light()
        assert kept == patches(scene)


def test_a_door_leaves_far_lights_alone():
    shut = night_scene(USUAL)
    door = next(each for each in shut.cover if each.door)
    far = max((each.beam for each in sources_in(shut)), key=lambda each: abs(each.source[0] - door.line[0][0]))
    opened = shut.with_cover(replace(door, open=True))
    assert beams.patch_of(shut.terrain, far, GROUND) is beams.patch_of(opened.terrain, far, GROUND)


def test_a_change_of_floors_may_reach_anywhere():
    terrain = night_scene(USUAL).terrain
    assert changes_between(terrain, Terrain(terrain.grid, terrain.ground, terrain.obstacles)) is None
