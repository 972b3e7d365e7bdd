"""A mask's sums on whole chunks agree with the same sums on its cells."""

import numpy as np
import pytest

from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, Mask


def scattered(seed):
    """A few cells clear of the edge of an array, and where the array lies."""
    random, cells = np.random.default_rng(seed), np.zeros((300, 300), dtype=bool)
    cells[tuple(random.integers(10, 290, (2, 4 ** (seed % 6))))] = True
    return cells, tuple(random.integers(-400, 400, 2).tolist())


@pytest.mark.parametrize("seed", range(12))
def test_the_bounds_are_those_of_the_cells(seed):
    cells, corner = scattered(seed)
    places = np.argwhere(cells)[:, ::-1] + corner
    edges = np.hstack((places.min(axis=0), places.max(axis=0) + 1))
    assert Mask.of(cells, corner).bounds == tuple(edges / CELLS_A_YARD)


@pytest.mark.parametrize("reach", [0, 1, 3, 6])
@pytest.mark.parametrize("seed", range(6))
def test_a_mask_grows_across_the_edges_of_its_chunks(seed, reach):
    (cells, corner), steps = scattered(seed), range(-reach, reach + 1)
    shifted = [np.roll(cells, (x, y), (0, 1)) for x in steps for y in steps]
    assert Mask.of(cells, corner).grown(reach) == Mask.of(np.any(shifted, axis=0), corner)


@pytest.mark.parametrize("seed", range(6))
def test_the_chunks_that_differ_are_those_of_the_cells_that_do(seed):
    (cells, corner), flipped = scattered(seed), scattered(seed % 2 + 6)[0]
    one, other = Mask.of(cells, corner), Mask.of(cells ^ flipped, corner)
    places = {*map(tuple, ((np.argwhere(flipped)[:, ::-1] + corner) // CHUNK).tolist())}
    assert one.differences(other) == other.differences(one) == places


@pytest.mark.parametrize("seed", [4, 5])
def test_a_few_points_are_held_as_they_are_among_many(seed):
    cells, corner = scattered(seed)
    mask, places = Mask.of(cells, corner), np.argwhere(cells | np.roll(cells, 1))
    points = (places[:, ::-1] + corner + 0.5) / CELLS_A_YARD
    in_fives = np.concatenate([mask.holds(points[n : n + 5]) for n in range(0, len(points), 5)])
    assert in_fives.tolist() == mask.holds(points).tolist() == cells[tuple(places.T)].tolist()
