"""Hexes, heights, sight lines and paths. Lengths are yards, x runs east and y south. Knows no game."""

import os

# The arrays here are small, so numpy's helper threads would only slow the start and spin beside a video call.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

# glibc gives large blocks back to the system until it has once freed a larger one, and faulting them in again takes a
# fifth of the time of a fire map or a field of view. This block is never touched, so it costs nothing.
np.empty(30 << 20, dtype=np.uint8)
