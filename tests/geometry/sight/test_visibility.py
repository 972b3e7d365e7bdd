import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tacmap.geometry.body import Body
from tacmap.geometry.coordinates import HexNames
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid
from tacmap.geometry.mask import Mask, Window
from tacmap.geometry.raster import filled
from tacmap.geometry.sight.exposure import exposure
from tacmap.geometry.sight.fields.polygon import visibility_polygon
from tacmap.geometry.sight.figures import seen_by_any
from tacmap.scene import Cover, Map, Scene


def walls(seed, count, whole=False):
    random = np.random.default_rng(seed)
    starts = random.uniform(-20, 20, (count, 2))
    segments = np.stack((starts, starts + random.uniform(-5, 5, (count, 2))), axis=1)
    return segments.round() if whole else segments


@pytest.mark.parametrize("count", [0, 3, 40, 400])
@pytest.mark.parametrize(("eye", "whole"), [((0.13, 0.29), False), ((0.5, 0.0), True)])
def test_the_polygon_agrees_with_a_line_to_each_point(count, eye, whole):
    segments = walls(count, count, whole)
    outline = visibility_polygon(segments, eye, 50)
    points = eye + np.random.default_rng(1).normal(0, 6, (1500, 2))
    lines = shapely.linestrings(np.stack((np.broadcast_to(eye, points.shape), points), axis=1))
    clear = ~shapely.intersects(lines, shapely.multilinestrings(segments)) if count else True
    assert (shapely.contains_xy(shapely.Polygon(outline), *points.T) != clear).sum() <= 2


def test_a_mask_holds_what_its_outline_encloses():
    outline = np.array([(-20.0, -3.0), (17.0, -18.0), (2.0, 1.0), (9.0, 25.0)])
    mask, shape = filled(outline).mask(), shapely.Polygon(outline)
    points = np.random.default_rng(1).uniform(-30, 30, (4000, 2))
    points = points[shapely.distance(shape.exterior, shapely.points(points)) > 0.1]
    assert (mask.holds(points) == shapely.contains_xy(shape, *points.T)).all()
    assert mask.bounds == pytest.approx(shape.bounds, abs=0.6)
    assert mask | mask is mask
    assert not mask - mask


def cells_of(raster):
    return np.unpackbits(raster.words.astype(">u8").view(np.uint8), axis=1).astype(bool)


@pytest.mark.parametrize("seed", range(5))
def test_packed_cells_agree_with_plain_ones(seed):
    random = np.random.default_rng(seed)
    outline = random.uniform(-20, 20, (9, 2))
    raster = filled(outline)
    cells = cells_of(raster)
    ys, xs = ((np.indices(cells.shape).T + raster.corner[::-1]).T + 0.5) / 8
    inside = np.zeros_like(cells)
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        inside ^= ((y0 > ys) != (y1 > ys)) & (xs < x0 + (ys - y0) * (x1 - x0) / (y1 - y0))
    assert (cells == inside).all()
    shifted = [np.roll(cells, (x, y), (0, 1)) for x in range(-2, 3) for y in range(-2, 3)]
    assert raster.grown(2).mask() == Mask.of(np.any(shifted, axis=0), raster.corner)
    assert raster.shrunk(2).mask() == Mask.of(np.all(shifted, axis=0), raster.corner)


def test_a_window_shows_nothing_of_the_mask_before():
    random, used = np.random.default_rng(1), Window((-1, 0), (1, 1), 2)
    for corner in ((-128, 0), (0, 64), (300, 300), (-128, 0)):
        mask = Mask.of(random.random((200, 200)) < 0.5, corner)
        ys, xs = (np.indices((128, 192)) * 2 + 0.5) / 8
        assert (used.onto(mask).ravel() == mask.holds(np.stack((xs - 16, ys), axis=-1))).all()


def test_an_outline_with_no_area_fills_nothing():
    assert not filled(np.array([(0.0, 1.0), (5.0, 1.0), (9.0, 1.0)])).grown().mask()


@pytest.mark.parametrize("seed", range(3))
def test_the_short_cut_never_overrules_the_exact_lines(seed):
    materials = ("wall", "smoke", "low_brick_wall", "window")
    cover = (
        Cover(n, line=tuple(map(tuple, s)), material=materials[n % 4]) for n, s in enumerate(walls(seed, 70).tolist())
    )
    ridge = Heights({(q, 5): 3 for q in range(-8, 8)} if seed else {})
    terrain, watcher = Scene(map=Map(cover=tuple(cover), ground=ridge)).terrain, Body((0.0, 0.0), 0)
    places = np.random.default_rng(seed).uniform(-14, 14, (60, 2)).tolist()
    targets = [Body(tuple(at), 0 if n % 5 else 6, stance="firing" if n % 3 else None) for n, at in enumerate(places)]
    exact = [exposure(terrain, watcher, target).seen for target in targets]
    assert seen_by_any(terrain, [watcher], targets) == exact
    assert 0 < sum(exact) < len(exact)


@given(st.booleans(), st.tuples(st.integers(-3000, 3000), st.integers(-3000, 3000)))
def test_a_coordinate_leads_back_to_its_hex(pointy, at):
    grid = Grid(pointy)
    assert HexNames(grid).hex_called(HexNames(grid).of(at).lower(), (at[0] + 40, at[1] - 40)) == at


def test_coordinates_as_people_type_them():
    assert [HexNames(Grid()).of(at) for at in ((0, 0), (5, 10), (26, -16))] == ["A0", "F12", "AA-3"]
    assert HexNames(Grid()).hex_called(" ｆ １２", (0, 0)) == (5, 10)
    assert [HexNames(Grid()).hex_called(typed, (0, 0)) for typed in ("", "F", "12", "Guard 1")] == [None] * 4
