"""The fast sums over a whole area, against one exact line at a time."""

from random import Random

import numpy as np
import pytest

from tacmap.geometry.area import Area, pixel_values
from tacmap.geometry.body import EXPOSURE_LEVELS, PARTS, Body
from tacmap.geometry.hexes import Grid, disc
from tacmap.geometry.sight.exposure import exposure
from tacmap.geometry.sight.viewshed import viewshed
from tacmap.rules.common.figures import figure_of
from tacmap.rules.common.trace import protection_along, trace_flights
from tacmap.scene import Scene
from tacmap.scene.map import Level
from tests.benchmarks.scenes import BIG, USUAL, box_of, night_scene, scene_of
from tests.playing import encounter_of

BOX = (-12, -12, 12, 12)
TORSO = PARTS.index("torso")


def torso_levels(scene, posture="standing", shooter_posture="standing"):
    area = Area(scene.grid, BOX)
    return levels_at(scene, area, Body((0.0, 0.0), 0, shooter_posture), posture, range(0, len(area), 3))


def levels_at(scene, area, shooter, posture, indexes):
    """By hex: what the viewshed says of the torso, and what the exact line says."""
    found, origin = viewshed(scene.terrain, area, shooter, posture), scene.grid.hex_at(shooter.at)
    ranks = np.zeros(len(area), dtype=int)
    ranks[found.seen] = found.ranks[:, TORSO]
    for n in indexes:
        at = (int(area.q[n]), int(area.r[n]))
        target = Body(scene.grid.centre(at), scene.ground.at(at), posture, scene.grid.bearing_to(at, origin))
        yield EXPOSURE_LEVELS[ranks[n]], exposure(scene.terrain, shooter, target).parts["torso"].level


def square(left, top, side):
    return [[left, top], [left + side, top], [left + side, top + side], [left, top + side]]


@pytest.mark.parametrize(
    ("cover", "posture"),
    [
        ({"material": "wall", "line": [[3.1, -4], [3.1, 4]]}, "standing"),
        ({"material": "sandbags", "line": [[5.6, -9], [5.6, 9]]}, "kneeling"),
        ({"material": "window", "line": [[3.1, -14], [3.1, 14]]}, "prone"),
        ({"material": "firing_slit", "line": [[3.1, -14], [3.1, 14]]}, "standing"),
        ({"material": "woods", "polygon": square(-2.1, -13, 26)}, "standing"),
        ({"material": "smoke", "polygon": square(3.1, -2, 4)}, "standing"),
        ({"material": "wall", "line": [[0.5, -0.3], [0.5, 5]]}, "standing"),
    ],
    ids=["wall", "low wall", "window", "slit", "from inside woods", "smoke", "leaning round a corner"],
)
def test_each_kind_of_cover_hides_what_the_exact_line_says(cover, posture):
    pairs = list(torso_levels(encounter_of(cover=[cover]).scene, posture))
    assert {"covered", "exposed"} <= {exact for _, exact in pairs}
    assert sum(fast == exact for fast, exact in pairs) >= 0.97 * len(pairs)


def test_a_kneeling_shooter_raises_his_weapon_over_his_own_cover():
    scene = encounter_of(cover=[{"material": "sandbags", "height": 1.15, "line": [[0.5, -9], [0.5, 9]]}]).scene
    pairs = list(torso_levels(scene, shooter_posture="kneeling"))
    assert sum(fast == exact == "exposed" for fast, exact in pairs) >= 0.9 * len(pairs)


@pytest.mark.parametrize("pointy", [False, True])
def test_on_the_big_scene_98_hexes_in_100_agree_with_the_exact_line(pointy):
    scene, random, agree = scene_of(BIG, pointy=pointy), Random(1), []
    area = Area(scene.grid, box_of(BIG))
    for token in scene.tokens[:15]:
        hexes, posture = random.sample(range(len(area)), 20), random.choice(("standing", "kneeling", "prone"))
        agree += [fast == exact for fast, exact in levels_at(scene, area, figure_of(scene, token), posture, hexes)]
    assert sum(agree) >= 0.98 * len(agree)


@pytest.mark.parametrize("pointy", [False, True])
def test_each_pixel_gets_the_hex_that_it_lies_in(pointy):
    grid, random = Grid(pointy), Random(1)
    xs, ys = (np.sort([random.uniform(-9, 9) for _ in range(count)]) for count in (150, 100))
    q, r = grid.hexes_at(*np.meshgrid(xs, ys))
    assert (pixel_values(grid, xs, ys, lambda q, r: q * 1000 + r) == q * 1000 + r).all()


@pytest.mark.parametrize("eye_floor", [0, 4.5, 14])
def test_floors_with_holes_hide_what_the_exact_line_says(eye_floor):
    upper = Level("Upper", 3, (tuple(map(tuple, square(-8.1, -9.1, 14))),), (tuple(map(tuple, square(-4.2, -5.2, 6))),))
    scene = Scene().with_map(levels=(upper, Level("Roof", 6, (tuple(map(tuple, square(-0.9, -2.1, 7))),))))
    scene = scene.with_map(ground=scene.ground.changed(dict.fromkeys(disc((-9, 2), 4), 5)))
    area = Area(scene.grid, BOX)
    pairs = list(levels_at(scene, area, Body((0.0, 0.0), eye_floor), "standing", range(0, len(area), 3)))
    assert {"covered", "exposed"} <= {exact for _, exact in pairs}
    assert sum(fast == exact for fast, exact in pairs) >= 0.97 * len(pairs)


def test_the_summed_protection_of_many_lines_is_that_of_what_each_flight_meets():
    scene, random = night_scene(USUAL), Random(1)
    places = [(random.uniform(0, 50), random.uniform(0, 60)) for _ in range(80)]
    ends = np.array([(*place, random.uniform(0, 8)) for place in places for _ in range(3)])
    met = [sum(each.protection for each in line) for line in trace_flights(scene.terrain, (25.2, 30.1, 5), ends)]
    assert len(set(met)) > 5
    assert protection_along(scene.terrain, (25.2, 30.1, 5), ends).tolist() == pytest.approx(met)
