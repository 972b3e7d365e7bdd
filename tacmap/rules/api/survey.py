"""One shooter's chance to hit, taken apart so that it can be worked out for every hex of the map.

The chance is that of one attack roll hitting the figure and not its cover, before any defence. It is split into what
range does and what cover does, and each system answers from the code that lines up its real attacks.
"""

from collections.abc import Hashable
from typing import NamedTuple, Protocol

import numpy as np

from tacmap.geometry.body import EXPOSURE_LEVELS, PARTS, Exposure, ExposureLevel, PartExposure, Ranks
from tacmap.geometry.hexes import Floats, Ints


class Opening(NamedTuple):
    """One way to shoot, as arrays with an entry for each target that it might be tried on."""

    modifier: Ints
    share: Floats
    """The share of hits that strike the target and not its cover. 0 where this way is not possible."""


class Survey(Protocol):
    """One shooter's chance to hit, split into range and cover for the fire and danger maps.

    Made from a scene and a drafted shot at one figure.
    """

    def range_yd(self, ground_yd: int, rise_yd: float) -> int:
        """Returns the effective range to a figure `ground_yd` away that stands `rise_yd` higher."""

    def band(self, range_yd: int) -> Hashable:
        """Returns a key shared by ranges that have the same `need`, or None if out of range."""

    def need(self, range_yd: int) -> int:
        """Returns the sum of skill and modifiers at this range, leaving out the target's position and cover."""

    def rest_bonus(self) -> int:
        """Returns what a drag would add to `need` for resting the weapon on cover next to the shooter."""

    def openings(self, ranks: Ranks, from_above: bool) -> list[Opening]:
        """Returns the ways to shoot at targets whose body parts are exposed as in `ranks`, a row for each."""

    def chance(self, need: int) -> float: ...

    def exact(self) -> float:
        """Returns the chance to hit the drafted shot's target where it really stands."""


def all_over(level: ExposureLevel) -> Exposure:
    """Returns an `Exposure` with every body part at the given level, as if behind something solid."""
    return Exposure(
        dict.fromkeys(PARTS, PartExposure(level, float(level != "exposed"), 0.0, ())), (0.0, 0.0, 0.0), seen=True
    )


def ranks_of(view: Exposure) -> Ranks:
    """Returns a one-row array of each body part's exposure, as an index into `EXPOSURE_LEVELS`."""
    return np.array([[EXPOSURE_LEVELS.index(view.parts[part].level) for part in PARTS]], dtype=np.uint8)
