import math
from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid, directions_to, disc, distance, line, neighbour, ring

hexes = st.tuples(st.integers(-60, 60), st.integers(-60, 60))
grids = st.builds(Grid, st.booleans())


@given(grids, hexes, st.floats(0, 0.49), st.floats(0, math.tau))
def test_a_point_near_a_centre_is_in_that_hex(grid, at, off, angle):
    x, y = grid.centre(at)
    x, y = x + off * math.cos(angle), y + off * math.sin(angle)
    assert grid.hex_at((x, y)) == at
    assert tuple(int(each[0]) for each in grid.hexes_at(np.array([x]), np.array([y]))) == at


@given(grids, hexes, st.integers(0, 5))
def test_neighbours_are_a_yard_away_on_their_bearing_and_share_a_side(grid, at, side):
    beside = neighbour(at, side)
    assert math.dist(grid.centre(at), grid.centre(beside)) == pytest.approx(1)
    assert math.cos(math.radians(grid.bearing_to(at, beside) - grid.bearing(side))) == pytest.approx(1)
    assert grid.corners(at)[side] == pytest.approx(grid.corners(beside)[(side + 4) % 6])
    assert directions_to(at, neighbour(at, side, 7)) == (side,)


@given(hexes, hexes, st.sampled_from([1, -1]))
def test_a_line_takes_one_step_for_each_yard(a, b, lean):
    path = line(a, b, lean)
    assert (path[0], path[-1], len(path)) == (a, b, distance(a, b) + 1)
    assert all(distance(p, q) == 1 for p, q in pairwise(path))


@given(hexes, st.integers(1, 9))
def test_rings_and_discs(centre, radius):
    assert [distance(centre, at) for at in set(ring(centre, radius))] == [radius] * 6 * radius
    assert len(set(disc(centre, radius))) == 3 * radius * (radius + 1) + 1
    assert len(Grid().border(disc(centre, radius))) == 6 * (2 * radius + 1)


def test_a_line_through_a_corner_leaves_by_two_sides():
    assert directions_to((0, 0), (1, -2)) == (0, 1)


@given(grids, hexes)
def test_reach_includes_centres_at_exactly_that_distance(grid, at):
    assert set(grid.hexes_within(shapely.Point(grid.centre(at)), 1)) == set(disc(at, 1))


@given(st.dictionaries(hexes, st.integers(-9, 9)), st.dictionaries(hexes, st.integers(-9, 9)), st.booleans())
def test_heights_read_like_a_dictionary(first, second, far_apart):
    first = {**first, (90_000, -90_000): 2} if far_apart else first
    ground, wanted = Heights(first).changed(second), {**first, **second, (70, 70): 0}
    assert {at: ground.at(at) for at in wanted} == wanted
    assert ground.at_each(*np.array(list(wanted)).T).tolist() == list(wanted.values())
    assert ground == Heights(wanted)
