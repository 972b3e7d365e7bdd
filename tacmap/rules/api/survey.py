"""One shooter's chance to hit, taken apart so that it can be worked out for every hex of the map.

The chance is that of one attack roll hitting the figure and not its cover, before any defence. It is split into what
range does and what cover does, and each system answers from the code that lines up its real attacks.
"""

from collections.abc import Hashable
from typing import NamedTuple, Protocol

import numpy as np

from tacmap.geometry.body import EXPOSURE_LEVELS, PARTS, Body, Exposure, ExposureLevel, PartExposure, Ranks
from tacmap.geometry.hexes import Floats, Ints


class Opening(NamedTuple):
    """One way to shoot, with an entry for each figure that it might be tried on."""

    modifier: Ints
    share: Floats
    """Of its hits, those that cover does not take. 0 where the way is closed."""


class Survey(Protocol):
    """Made from a scene and a drafted shot at one figure."""

    @property
    def shooter(self) -> Body: ...

    def range_yd(self, ground_yd: int, rise_yd: float) -> int:
        """The effective range to a figure that stands so much higher."""

    def band(self, range_yd: int) -> Hashable:
        """Ranges in one band have the same `need`. None is out of reach."""

    def need(self, range_yd: int) -> int:
        """Wherever the target is, and before its cover."""

    def rest_bonus(self) -> int:
        """What a drag would add to the need for firing past cover that the shooter is next to."""

    def openings(self, ranks: Ranks, from_above: bool) -> list[Opening]:
        """For targets that show so much of themselves."""

    def chance(self, need: int) -> float: ...

    def exact(self) -> float:
        """For the target where it really is."""


def all_over(level: ExposureLevel) -> Exposure:
    """What the map would report of a figure whose every part is that far behind something solid."""
    return Exposure(
        dict.fromkeys(PARTS, PartExposure(level, float(level != "exposed"), 0.0, ())), (0.0, 0.0, 0.0), seen=True
    )


def ranks_of(view: Exposure) -> Ranks:
    return np.array([[EXPOSURE_LEVELS.index(view.parts[part].level) for part in PARTS]], dtype=np.uint8)
