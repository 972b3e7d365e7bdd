"""A figure as seen along a line of fire: where each part of it is, in each posture."""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Floats, Ints, Point, Point3D
from tacmap.geometry.terrain import Terrain

Posture = Literal["standing", "crouching", "kneeling", "sitting", "crawling", "prone"]
PARTS = (
    "skull",
    "eye",
    "face",
    "neck",
    "torso",
    "vitals",
    "groin",
    "right_arm",
    "left_arm",
    "right_hand",
    "left_hand",
    "right_leg",
    "left_leg",
    "right_foot",
    "left_foot",
    "head",
    "chest",
    "abdomen",
)
"""The last three overlap the others, for games that divide a body more coarsely."""
COLUMNS_YD = np.array((-0.33, -0.27, -0.21, -0.15, -0.09, -0.03, 0.03, 0.09, 0.15, 0.21, 0.27, 0.33))
"""Offsets across the body, towards its own right. Every sample point lies in one of these columns."""
_ROWS = 8
_COLUMNS = {
    "skull": (4, 5, 6, 7),
    "eye": (5, 6),
    "face": (4, 5, 6, 7),
    "neck": (5, 6),
    "head": (4, 5, 6, 7),
    "torso": tuple(range(2, 10)),
    "chest": tuple(range(2, 10)),
    "abdomen": tuple(range(3, 9)),
    "vitals": (4, 5, 6, 7),
    "groin": (4, 5, 6, 7),
    "left_arm": (0, 1),
    "right_arm": (10, 11),
    "left_hand": (0, 1),
    "right_hand": (10, 11),
    "left_leg": (3, 4),
    "right_leg": (7, 8),
    "left_foot": (3, 4),
    "right_foot": (7, 8),
}
Span = tuple[float, float]
ExposureLevel = Literal["exposed", "half", "covered"]
Stance = Literal["hiding", "watching", "firing"]
NEXT_TO_YD = 1.05
EXPOSURE_LEVELS: tuple[ExposureLevel, ...] = ("covered", "half", "exposed")
Ranks = NDArray[np.uint8]
"""Exposure levels, as indexes into `EXPOSURE_LEVELS`: a row for each figure, a column for each of `PARTS`."""


class Body(NamedTuple):
    """A figure's position, posture and size, which is all that sight lines need of it."""

    at: Point
    floor: float
    """Ground plus altitude."""
    posture: Posture = "standing"
    bearing: float = 0
    scale: float = 1
    """1 for a figure two yards tall."""
    stance: Stance | None = None
    two_handed: bool = False
    level: str = GROUND

    @property
    def span(self) -> tuple[float, float]:
        return self.floor, self.floor + BUILDS[self.posture].skull[1] * self.scale

    @property
    def muzzle(self) -> Point3D:
        return *self.at, self.floor + BUILDS[self.posture].muzzle * self.scale

    def placed(self, terrain: Terrain) -> "Body":
        """The figure on its own side of any wall that runs through its hex's centre, and stooping under a ceiling."""
        at = terrain.standing_place(self.at)
        if terrain.floors:
            build, headroom = BUILDS[self.posture], terrain.ceiling(at, self.floor) - self.floor
            if (most := 0.99 * headroom / max(build.skull[1], build.reach)) < self.scale:
                return self._replace(at=at, scale=most)
        return self if at == self.at else self._replace(at=at)


class PartExposure(NamedTuple):
    level: ExposureLevel
    behind: float
    """The protection that a shot meets on its way to the hidden share of the part. Infinite behind ground."""
    glass: float
    """The protection that a shot meets on its way to the share in view."""
    obstacles: tuple[int, ...]
    """What is in the way, nearest the shooter first."""


class Exposure(NamedTuple):
    """How much of each part of a target can be seen from one point."""

    parts: dict[str, PartExposure]
    source: Point3D
    seen: bool
    """Whether any point at all is in view."""
    past_own_cover: bool = False
    """Whether the shooter fires over or round cover that he is next to."""

    @property
    def concealed(self) -> bool:
        return all(part.level == "covered" for part in self.parts.values())


class Build(NamedTuple):
    """The heights of the body's parts in one posture, in yards, for a figure two yards tall."""

    foot: Span
    leg: Span
    groin: Span
    torso: Span
    vitals: Span
    arm: Span
    neck: Span
    face: Span
    skull: Span
    muzzle: float
    reach: float
    """The highest that it can hold a weapon and still sight along it."""


BUILDS: dict[Posture, Build] = {
    "standing": Build(
        (0, .1), (.1, .9), (.9, 1.05), (1.05, 1.65), (1.2, 1.5),
        (1.3, 1.6), (1.65, 1.72), (1.72, 1.88), (1.88, 2), 1.6, 1.85,
    ),
    "crouching": Build(
        (0, .1), (.1, .6), (.55, .7), (.7, 1.2), (.8, 1.1),
        (.9, 1.2), (1.2, 1.25), (1.25, 1.39), (1.39, 1.5), 1.2, 1.55,
    ),
    "kneeling": Build(
        (0, .1), (0, .4), (.3, .45), (.45, 1), (.6, .9),
        (.75, 1.05), (1, 1.07), (1.07, 1.23), (1.23, 1.35), 1.05, 1.3,
    ),
    "sitting": Build(
        (0, .15), (0, .3), (0, .15), (.15, .72), (.3, .6),
        (.4, .7), (.72, .78), (.78, .93), (.93, 1.05), .75, 1.05,
    ),
    "crawling": Build(
        (0, .12), (0, .4), (.3, .45), (.3, .62), (.35, .55),
        (0, .5), (.48, .56), (.45, .62), (.62, .75), .5, .7,
    ),
    "prone": Build(
        (0, .12), (0, .2), (0, .2), (0, .3), (.05, .25),
        (.05, .3), (.2, .27), (.2, .35), (.35, .45), .3, .45,
    ),
}  # fmt: skip


def _span(build: Build, part: str) -> Span:
    waist = build.torso[0] + (build.torso[1] - build.torso[0]) / 3
    others = {
        "eye": build.face,
        "hand": build.arm,
        "head": (build.face[0], build.skull[1]),
        "chest": (waist, build.torso[1]),
        "abdomen": (build.torso[0], waist),
    }
    name = part.rpartition("_")[2]
    span: Span = others.get(name) or getattr(build, name)
    return span


@cache
def samples(posture: Posture) -> tuple[Ints, Floats, dict[str, slice]]:
    """The column and height of every sample point, and the points of each part."""
    columns: list[int] = []
    heights: list[float] = []
    parts = {}
    for part in PARTS:
        low, high = _span(BUILDS[posture], part)
        start = len(columns)
        for column in _COLUMNS[part]:
            columns += [column] * _ROWS
            heights += [low + (high - low) * (row + 0.5) / _ROWS for row in range(_ROWS)]
        parts[part] = slice(start, len(columns))
    return np.array(columns), np.array(heights), parts
