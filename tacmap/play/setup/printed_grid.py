"""Finds the hexes that are printed on a picture, from the shifts under which its fine lines repeat."""

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.hexes import DIRECTIONS, ROW_YD, Floats, Grid, disc

_LEAST_PITCH = 9
_STEP = 1.0005
_LEAST_LIKENESS = 0.1
_NEARLY = 0.7
_SHIFTS = [at for at in disc((0, 0), 4) if at > (0, 0)]


def printed_grid(greys: NDArray[np.uint8]) -> tuple[Grid, float] | None:
    """Which way up the hexes are and their pitch in pixels, or None if there are none to be seen."""
    reach = min(greys.shape) / 2 - 2
    if reach < 2 * _LEAST_PITCH or (likeness := _self_likeness(greys)) is None:
        return None
    pitches = np.exp(np.arange(np.log(_LEAST_PITCH), np.log(reach), np.log(_STEP)))
    # Each of the three directions must repeat, which squares and stripes do not.
    scores = {
        grid: _at(likeness, pitches[:, None, None] * grid.centres(DIRECTIONS[:3])).min(axis=1)
        for grid in (Grid(False), Grid(True))
    }
    best = max(each.max() for each in scores.values())
    if best < _LEAST_LIKENESS:
        return None
    # Every second hex makes a grid too, so the finest good one is the true one.
    rough, grid = min(
        ((pitches[each >= _NEARLY * best].min(initial=np.inf), grid) for grid, each in scores.items()),
        key=lambda found: found[0],
    )
    near = pitches[(pitches >= rough - 0.5) & (pitches <= rough + 3)]
    shifts = grid.centres(_SHIFTS)
    shifts = shifts[np.hypot(*shifts.T) <= max(1.01, reach / near[-1])]
    farther = _at(likeness, near[:, None, None] * shifts).mean(axis=1)
    pitch = near[farther.argmax()]
    # Unlike squares, hexes do not repeat straight across from row to row. A chance likeness does not go on farther.
    across = np.array([[ROW_YD], [1.0]]) * pitch * ((0, 1) if grid.pointy else (1, 0))
    return (grid, float(pitch)) if _at(likeness, across).max() < best / 2 and farther.max() > best / 3 else None


def _self_likeness(greys: NDArray[np.uint8]) -> Floats | None:
    """The autocorrelation of the fine detail, 1 at no shift. Negative shifts wrap round, as numpy's indices do."""
    detail = greys.astype(np.float32)
    for axis in (0, 1):  # Lines right across, as of a square grid, are like themselves under any shift along them.
        detail -= detail.mean(axis=axis, keepdims=True)
    size = [256 * -(-side * 3 // 512) for side in greys.shape]
    frequency = np.hypot(np.fft.fftfreq(size[0])[:, None], np.fft.rfftfreq(size[1]))
    thin_lines = frequency**4 * np.exp(-((frequency / 0.1) ** 2))
    likeness: Floats = np.fft.irfft2(np.abs(np.fft.rfft2(detail, size)) ** 2 * thin_lines, size)
    return likeness / likeness[0, 0] if likeness[0, 0] > 1e-9 else None


def _at(table: Floats, shifts: Floats) -> Floats:
    whole = np.floor(shifts).astype(int)
    x, y, dx, dy = whole[..., 0], whole[..., 1], (shifts - whole)[..., 0], (shifts - whole)[..., 1]
    upper, lower = (table[row, x] * (1 - dx) + table[row, x + 1] * dx for row in (y, y + 1))
    between: Floats = upper * (1 - dy) + lower * dy
    return between
