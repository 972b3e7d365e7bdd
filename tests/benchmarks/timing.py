"""Times a piece of code beside its baseline."""

import statistics
from time import perf_counter

import numpy as np


def timed(run, cases, before=lambda: None):
    """Milliseconds for each case. `before` is not timed."""
    times = []
    for case in cases:
        before()
        start = perf_counter()
        run(case)
        times.append((perf_counter() - start) * 1000)
    return times


def figures(times, baseline, **more):
    found = {
        "ms": statistics.median(times),
        "p95_ms": np.percentile(times, 95),
        "baseline_ms": statistics.median(baseline),
    }
    return {name: round(float(value), 2) for name, value in {**found, **more}.items()}


def forget(*modules):
    """Empties every `lru_cache` of these modules."""
    for module in modules:
        for member in vars(module).values():
            if hasattr(member, "cache_clear") and member.__module__ == module.__name__:
                member.cache_clear()
