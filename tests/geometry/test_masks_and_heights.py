"""Masks and heights against plain sets and dictionaries."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tacmap.geometry.heights import Heights
from tacmap.geometry.mask import Mask
from tacmap.geometry.unions import kept_union

HEXES = st.tuples(st.integers(-4, 4), st.integers(-4, 4))
GROUNDS = st.dictionaries(HEXES | st.just((5000, -5000)), st.integers(-2, 2).map(float))
MASKS = st.dictionaries(st.tuples(st.integers(-1, 1), st.integers(0, 1)), st.integers(0, 15)).map(Mask)


def cells(mask):
    assert all(mask.chunks.values())
    return {(place, n) for place, bits in mask.chunks.items() for n in range(4) if bits >> n & 1}


@given(MASKS, MASKS, MASKS)
def test_masks_combine_as_sets_do(a, b, c):
    assert cells(a.union(b, c)) == cells(a) | cells(b) | cells(c)
    assert cells(a & b) == cells(a) & cells(b)
    assert cells(a - b) == cells(a) - cells(b)
    assert cells(a.pasted(b, c)) == cells(a) - cells(c) | cells(b) & cells(c)
    assert a | (a & b) is a and a.pasted(a | c, a) is a
    assert hash(a | b) == hash(b | a)


@given(GROUNDS, GROUNDS)
def test_changed_ground_is_the_ground_built_afresh(old, edits):
    before, new = Heights(old), {**old, **edits}
    assert before.changed(edits) == Heights(new)
    differing = sorted(at for at in new if new[at] != old.get(at, 0))
    assert sorted(map(tuple, before.differences(Heights(new)).tolist())) == differing


@given(GROUNDS, st.tuples(st.integers(-9, 9), st.integers(-9, 9)))
def test_the_ground_round_a_hex(heights, at):
    ground, (q, r) = Heights(heights), at
    square = [[heights.get((q + dq, r + dr), 0) for dr in (-1, 0, 1)] for dq in (-1, 0, 1)]
    assert ground.square_round(at, 1).tolist() == square
    assert ground.highest_near(np.array([q]), np.array([r]))[0] >= np.max(square)


def test_a_mask_of_points_meets_the_masks_that_hold_them():
    random = np.random.default_rng(2)
    mask, points = Mask.of(random.random((300, 300)) < 0.5, (-150, -150)), random.uniform(-25, 25, (200, 2))
    assert [Mask.at(each[None]).meets(mask) for each in points] == mask.holds(points).tolist()
    assert Mask.at(points).holds(points).all()


def test_a_kept_union_is_the_union_and_shares_what_stays_the_same():
    random = np.random.default_rng(3)
    pool = [Mask.of(random.random((90, 90)) < 0.1, tuple(random.integers(-200, 200, 2).tolist())) for _ in range(8)]
    for _ in range(60):
        masks = [pool[n] for n in random.integers(0, len(pool), random.integers(5))]
        union = kept_union("test", masks)
        assert union == Mask().union(*masks)
    assert kept_union("test", [Mask(each.chunks) for each in masks[::-1]]) is union


def test_every_ground_in_a_long_history_keeps_its_heights():
    random, history = np.random.default_rng(4), [(Heights(), {})]
    for _ in range(40):
        dab = {tuple(at): float(random.integers(3)) for at in random.integers(-6, 6, (5, 2)).tolist()}
        history.append((history[-1][0].changed(dab), {**history[-1][1], **dab}))
        (old, were), (new, are) = history[-2:]
        shaped = sorted(at for at in dab if were.get(at, 0) != are[at])
        assert sorted(map(tuple, new.differences(old).tolist())) == shaped
    q, r = np.mgrid[-20:20, -20:20].reshape(2, -1)
    for ground, heights in history:
        assert ground == Heights(heights)
        assert ground.at_each(q, r).tolist() == [heights.get(at, 0) for at in zip(q.tolist(), r.tolist(), strict=True)]
    assert sum("_table" in vars(ground) for ground, _ in history) < 10
