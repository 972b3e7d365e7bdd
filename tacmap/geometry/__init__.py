"""Hexes, heights, sight lines and paths. Lengths are yards, x runs east and y south. Knows no game."""

import numpy as np

# glibc gives large blocks back to the system until it has once freed a larger one, and faulting them in again takes a
# fifth of the time of a fire map or a field of view. This block is never touched, so it costs nothing.
np.empty(30 << 20, dtype=np.uint8)
