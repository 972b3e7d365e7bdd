"""Times a piece of code beside its baseline."""

import statistics
import sys
import time

import numpy as np

_clock = time.perf_counter if sys.platform == "win32" else time.thread_time
"""This thread's CPU time, which other programs disturb less. Windows counts that only in steps of 16 ms."""


def timed(run, cases, before=lambda: None):
    """Milliseconds for each case. `before` is not timed."""
    times = []
    for case in cases:
        before()
        start = _clock()
        run(case)
        times.append((_clock() - start) * 1000)
    return times


def by_turns(run, cases, baseline, baseline_cases, before=lambda: None):
    """`timed` for some code and for its baseline. They take turns, so that a slow spell of the machine hits both."""
    cases, times, baseline_times, turns = [*cases], [], [], len(baseline_cases)
    for turn, case in enumerate(baseline_cases):
        times += timed(run, cases[len(cases) * turn // turns : len(cases) * (turn + 1) // turns], before)
        baseline_times += timed(baseline, [case])
    return times, baseline_times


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
