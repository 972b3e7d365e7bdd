"""Runs of whole numbers, which turn a loop within a loop into one array."""

import numpy as np

from tacmap.geometry.hexes import Ints


def spread(first: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Runs of whole numbers laid end to end: the run that each belongs to, and the number itself."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (first - counts.cumsum() + counts).take(owners)


def run_starts(keys: Ints) -> Ints:
    """Returns where each run of equal keys begins."""
    begins = np.empty(len(keys), dtype=bool)
    begins[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=begins[1:])
    return begins.nonzero()[0]
