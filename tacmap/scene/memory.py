"""Where the players' memory differs from the map. `play.knowledge.memory` keeps it up to date."""

from collections.abc import Iterator, Mapping
from typing import Annotated

import numpy as np

from tacmap.geometry.hexes import Flags, Floats, Hex, Ints
from tacmap.scene.cover import MOST_VERTICES, Cover
from tacmap.scene.map import check_outline
from tacmap.scene.position import LevelName
from tacmap.scene.token import Coordinate
from tacmap.schema import Field, Record

MOST_REMEMBERED = 100_000
_SPAN = 1 << 22


class FormerCover(Record, frozen=True):
    """What they believe in place of one piece of cover, which may since have been deleted."""

    id: Annotated[int, Field(low=0)]
    parts: tuple[Cover, ...] = ()
    """Empty if they have not seen it appear. A wall may be in stretches that they saw at different times."""


class Hole(Record, frozen=True):
    level: LevelName
    outline: Annotated[tuple[Coordinate, ...], Field(longest=MOST_VERTICES, check=check_outline)]


def _keys(hexes: Ints) -> Ints:
    keys: Ints = hexes[:, 0] * _SPAN + hexes[:, 1]
    return keys


class FormerGround:
    """The heights that they remember for some hexes. Unlike `Heights`, it can hold a height of zero. Immutable."""

    def __init__(self, heights: Mapping[Hex, float] | None = None) -> None:
        listed = sorted((heights or {}).items())
        self.hexes: Ints = np.array([at for at, _ in listed], dtype=np.int64).reshape(-1, 2)
        self.heights: Floats = np.array([height for _, height in listed], dtype=float)

    @staticmethod
    def _of(hexes: Ints, heights: Floats) -> "FormerGround":
        result = FormerGround()
        result.hexes, result.heights = hexes, heights
        return result

    def with_more(self, hexes: Ints, heights: Floats) -> "FormerGround":
        """Adds heights for those of some hexes that have none."""
        every = np.concatenate((self.hexes, hexes))
        _, firsts = np.unique(_keys(every), return_index=True)
        if len(firsts) == len(self):
            return self
        return self._of(every[firsts], np.concatenate((self.heights, heights))[firsts])

    def only(self, kept: Flags) -> "FormerGround":
        return self if kept.all() else self._of(self.hexes[kept], self.heights[kept])

    def items(self) -> Iterator[tuple[Hex, float]]:
        return (((q, r), height) for (q, r), height in zip(self.hexes.tolist(), self.heights.tolist(), strict=True))

    def __len__(self) -> int:
        return len(self.heights)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, FormerGround)
            and np.array_equal(self.hexes, other.hexes)
            and np.array_equal(self.heights, other.heights)
        )

    def __hash__(self) -> int:
        return len(self)
