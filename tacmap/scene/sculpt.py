"""Edits to the ground: the elevation brush, and a change of grid."""

from collections.abc import Iterable, Set
from typing import Literal

import numpy as np

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Hex, disc, line, ring
from tacmap.schema import InputError
from tacmap.text import t

Stroke = Literal["raise", "lower", "set", "smooth"]
HIGHEST_YD = 10_000
MOST_GROUND = 1_000_000
"""The most hexes of raised or sunken ground in an encounter."""
MOST_STROKE = 100_000
"""The most hexes that one stroke of the brush may cover."""


def swept(start: Hex, end: Hex, radius: int, touched: Set[Hex]) -> set[Hex]:
    """The hexes that a brush adds to a stroke on its way from start to end.

    Raises InputError as soon as the stroke is too large, so that a flick across a far-off view costs little.
    """
    fresh: set[Hex] = set()
    rim = list(ring((0, 0), radius))  # After the first disc, a step can reach new hexes only with its rim.
    for step, (q, r) in enumerate(line(start, end)):
        reached = ((q + dq, r + dr) for dq, dr in rim) if step else disc(start, radius)
        fresh.update(at for at in reached if at not in touched)
        if len(touched) + len(fresh) > MOST_STROKE:
            raise InputError(
                t(
                    "ground.long_stroke",
                    "One stroke can cover at most {most} hexes. Zoom in, or use a smaller brush.",
                    most=MOST_STROKE,
                )
            )
    return fresh


def sculpted(ground: Heights, hexes: Iterable[Hex], stroke: Stroke, amount_yd: float) -> Heights:
    """The ground after a stroke. Each hex changes once, however often the stroke passes over it."""
    places = list(hexes)
    q, r = np.array(places, dtype=np.int64).reshape(-1, 2).T
    if stroke == "smooth":
        around = np.sum([ground.at_each(q + dq, r + dr) for dq, dr in disc((0, 0), 1)], axis=0)
        heights = np.round(around / 7 * 4) / 4
    elif stroke == "set":
        heights = np.full(len(places), float(amount_yd))
    else:
        heights = np.round(ground.at_each(q, r) + (amount_yd if stroke == "raise" else -amount_yd), 3)
    return ground.changed(dict(zip(places, heights.clip(-HIGHEST_YD, HIGHEST_YD).tolist(), strict=True)))
