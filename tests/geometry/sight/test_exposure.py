import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tacmap.geometry.body import Body
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid
from tacmap.geometry.paths import find_path
from tacmap.geometry.sight.exposure import exposure
from tacmap.geometry.sight.trace import trace_one
from tacmap.scene import Cover, Map, Scene
from tacmap.scene.edits import add_cover

SHOOTER = Body((0, 0), 0)
TARGET = Body((0, -10), 0, bearing=180)


def wall(y, left=-3, right=3, **fields):
    return Cover(line=((left, y), (right, y)), **fields)


def terrain(*cover, ground=None, system="gurps"):
    return add_cover(Scene(system, map=Map(ground=Heights(ground))), cover).terrain


def levels(*cover, shooter=SHOOTER, target=TARGET, **more):
    return {name: part.level for name, part in exposure(terrain(*cover, **more), shooter, target).parts.items()}


def test_a_low_wall_covers_the_legs_and_half_the_groin():
    seen = levels(wall(-9.45, height=1))
    assert [seen[part] for part in ("left_foot", "right_leg", "groin", "torso")] == [
        "covered",
        "covered",
        "half",
        "exposed",
    ]


def test_kneeling_behind_it_leaves_the_head():
    seen = levels(wall(-9.45, height=1), target=TARGET._replace(posture="kneeling"))
    assert (seen["torso"], seen["face"]) == ("covered", "exposed")


@pytest.mark.parametrize(("bearing", "hidden", "shown"), [(180, "right_arm", "left_arm"), (0, "left_arm", "right_arm")])
def test_a_corner_hides_the_side_that_is_behind_it(bearing, hidden, shown):
    seen = levels(wall(-9.5, right=0), target=TARGET._replace(bearing=bearing))
    assert (seen[hidden], seen["torso"], seen[shown]) == ("covered", "half", "exposed")


def test_glass_protects_without_hiding_and_smoke_hides_without_protecting():
    glass = exposure(terrain(wall(-5, material="glass", protection=4)), SHOOTER, TARGET).parts["torso"]
    cloud = Cover(polygon=((-2, -4), (2, -4), (2, -6), (-2, -6)), material="smoke")
    smoke = exposure(terrain(cloud), SHOOTER, TARGET).parts["torso"]
    assert (glass.level, glass.glass, smoke.level, smoke.behind) == ("exposed", 4, "covered", 0)


def test_two_walls_add_their_protection():
    assert exposure(terrain(wall(-4, protection=3), wall(-6, protection=4)), SHOOTER, TARGET).parts["torso"].behind == 7


def test_a_shooter_fires_over_and_round_his_own_cover():
    kneeling = SHOOTER._replace(posture="kneeling")
    assert levels(wall(-0.5, height=1.2), shooter=kneeling)["torso"] == "exposed"
    assert levels(wall(-0.5, right=0.3))["torso"] == "exposed"
    assert levels(wall(-0.5, material="firing_slit"))["torso"] == "exposed"
    assert levels(wall(-0.5))["torso"] == "covered"
    assert levels(wall(-3, right=0.3))["torso"] == "covered"


def test_stances_show_what_they_must():
    cover, low = wall(-9.45, height=1.5), TARGET._replace(posture="kneeling")

    def shown(target, cover=cover):
        return {part: level for part, level in levels(cover, target=target).items() if level != "covered"}

    assert shown(low) == {}
    assert set(shown(low._replace(stance="watching"))) == {"skull", "eye", "face", "neck", "head"}
    assert set(shown(low._replace(stance="firing"))) >= {"right_arm", "right_hand"}
    assert "left_arm" not in shown(low._replace(stance="firing"))
    rifleman = low._replace(stance="firing", two_handed=True)
    assert (shown(rifleman)["left_arm"], shown(rifleman)["vitals"]) == ("exposed", "half")
    assert "torso" not in shown(rifleman, wall(-9.45, material="firing_slit"))
    assert shown(rifleman, wall(-9.45)) == {}
    assert shown(TARGET._replace(stance="hiding"), wall(-9.45, height=1)) == {}


def test_an_arm_does_not_poke_through_a_wall_that_cuts_the_hex():
    beside = Cover(line=((0.1, -20), (0.1, 5)))
    assert set(levels(beside, shooter=Body((1.7, 0), 0)).values()) == {"covered"}
    assert set(levels(beside).values()) == {"exposed"}


def test_ground_hides_for_good_and_height_sees_past_cover():
    ridge = exposure(terrain(ground={(q, -5): 4 for q in (-1, 0, 1)}), SHOOTER, TARGET)
    assert ridge.concealed
    assert ridge.parts["torso"].behind == np.inf
    assert levels(wall(-7, height=1), shooter=Body((0, 0), 8), ground={(0, 0): 8})["left_leg"] == "exposed"


def test_depth_of_terrain_adds_up():
    def woods(depth):
        return Cover(polygon=((-3, -1), (3, -1), (3, -1 - depth), (-3, -1 - depth)), material="thicket")

    assert [levels(woods(depth), system="inquisitor")["torso"] for depth in (3.9, 4.1)] == ["exposed", "covered"]


spots = st.tuples(st.floats(-8, 8), st.floats(-8, 8), st.floats(3.1, 6))


@given(spots, spots, st.integers(0, 2**32))
def test_a_trace_agrees_with_walking_the_line(a, b, seed):
    random = np.random.default_rng(seed)
    ground = Heights({(int(q), int(r)): float(random.uniform(0, 5)) for q, r in random.integers(-6, 6, (25, 2))})
    points = np.linspace(a, b, 20_001)
    clearance = (points[:, 2] - ground.at_each(*Grid().hexes_at(points[:, 0] + 1e-7, points[:, 1] + 2e-7))).min()
    hidden = trace_one(Scene(map=Map(ground=ground)).terrain, a, b).hidden[0]
    assert hidden == (clearance < 0) or abs(clearance) < 0.01


@given(st.integers(0, 2**32))
def test_crossings_agree_with_shapely(seed):
    random = np.random.default_rng(seed)
    outline = shapely.multipoints(random.uniform(-5, 5, (5, 2))).convex_hull
    start, end = random.uniform(-6, 6, (2, 2))
    found = terrain(Cover(polygon=tuple(outline.exterior.coords[:-1]))).crossings(tuple(start), np.array([end]))[0]
    ray = shapely.LineString([start, end])
    assert sum(c.leaves - c.enters for c in found) * ray.length == pytest.approx(
        ray.intersection(outline).length, abs=1e-4
    )


def test_a_path_goes_round_a_high_wall_and_over_a_low_one():
    assert len(find_path(terrain(wall(-2.5, height=1)), (0, 0), (0, -5))) == 6
    round_it = find_path(terrain(wall(-2.6)), (0, 0), (0, -5))
    assert max(abs(q) for q, _ in round_it) == 4
    pen = Cover(line=((-2, -2.2), (2, -2.2), (2, 2.2), (-2, 2.2), (-2, -2.2)))
    assert find_path(terrain(pen), (0, 0), (0, -5)) is None
    assert len(find_path(terrain(pen), (0, 0), (0, -5), altitude=4)) == 6
