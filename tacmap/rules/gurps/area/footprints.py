"""The hexes that an area, a cone or a blast takes in. Overlays and victims both come from `divisors`."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tacmap.geometry.hexes import Flags, Floats, Grid, Hex, Ints, Point, disc, neighbour
from tacmap.rules.engine.dice import Dice
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.scene import Token

MOST_SHADED = 3000
_TOUCH = 1e-6
_HALF_A_FIGURE_YD = 1


def hex_counts(hexes: Ints, origin: Hex) -> Ints:
    """The distance in hexes from `origin` to each of `hexes`."""
    q, r = (hexes - origin).T
    counts: Ints = np.maximum(np.maximum(np.abs(q), np.abs(r)), np.abs(q + r))
    return counts


def _dice_in(dice: Dice | None) -> int:
    return dice.count * dice.multiplier if dice else 0


@dataclass(frozen=True)
class Footprint:
    """The hexes that an area, cone or explosion covers, and how its damage falls off. Only a cone has an `apex`."""

    grid: Grid
    wielded: Wielded
    centre: Hex
    """The centre hex. For a cone, a hex that its centre line passes through."""
    apex: Hex | None = None
    altitude: float = 0
    apex_altitude: float = 0

    @property
    def origin(self) -> Hex:
        return self.centre if self.apex is None else self.apex

    @property
    def is_blast(self) -> bool:
        """Whether it is an explosion, as opposed to a cone or a fixed-radius area."""
        return self.apex is None and not self.wielded.area_yd

    @cached_property
    def reach_yd(self) -> int:
        """How many hexes a round footprint extends from its centre. -1 if it covers nothing."""
        if self.wielded.area_yd:
            return self.wielded.area_yd - 1
        return 2 * _dice_in(self.wielded.blast.dice) if self.wielded.blast and self.wielded.blast.explosive else -1

    @cached_property
    def fragment_yd(self) -> int:
        """How far fragments fly, or -1 if there are none."""
        fragments = self.wielded.blast.fragments if self.wielded.blast and self.apex is None else None
        return 5 * _dice_in(fragments.dice) if fragments else -1

    @cached_property
    def _axis(self) -> tuple[Floats, Floats, float, float]:
        """A cone's unit vectors along and across, its length, and its spread."""
        offset = np.subtract(self.grid.centre(self.centre), self.grid.centre(self.origin))
        along = offset / np.hypot(*offset) if offset.any() else np.array((0.0, -1.0))
        most, widest = self.wielded.range.most, self.wielded.weapon.cone
        length = max(1.0, float(np.hypot(*offset)) if math.isinf(most) else most)
        return along, np.array((-along[1], along[0])), length, 1.0 if widest is True else widest / length

    def yards(self, hexes: Ints, altitude: Floats | float = 0) -> Ints:
        """Each hex's distance from the origin: the greater of the horizontal and the vertical."""
        yards: Ints = np.maximum(
            hex_counts(hexes, self.origin), np.abs(np.rint(altitude - self.altitude)).astype(np.int64)
        )
        return yards

    def divisors(self, hexes: Ints, altitude: Floats | float | None = None) -> Ints:
        """What damage is divided by in each hex; 0 outside. With no altitude, as seen from above."""
        if self.apex is not None:
            inside = self._in_cone(hexes, altitude)
            falloff = np.floor(hex_counts(hexes, self.apex) * self._axis[3] + _TOUCH)
        else:
            yards = self.yards(hexes, self.altitude if altitude is None else altitude)
            inside, falloff = yards <= self.reach_yd, yards * (3.0 if self.is_blast else 1.0)
        fades = self.is_blast or self.wielded.weapon.dissipates
        divisors: Ints = inside * (np.maximum(1, falloff).astype(np.int64) if fades else 1)
        return divisors

    def _in_cone(self, hexes: Ints, altitude: Floats | float | None) -> Flags:
        forwards, sideways, length, spread = self._axis
        offsets = self.grid.centres(hexes) - self.grid.centre(self.origin)
        along, across = offsets @ forwards, np.abs(offsets @ sideways)
        crossed = across < np.abs(self.grid.corners() @ sideways).max() - _TOUCH
        radius = np.maximum(1, along * spread) / 2 + _TOUCH
        inside: Flags = (along > _TOUCH) & (along <= length + _TOUCH) & (crossed | (across <= radius))
        if altitude is not None:
            run = max(1.0, math.dist(self.grid.centre(self.origin), self.grid.centre(self.centre)))
            line = self.apex_altitude + (self.altitude - self.apex_altitude) * along / run
            inside &= np.abs(altitude - line) <= radius + _HALF_A_FIGURE_YD
        return inside

    def divisor_of(self, token: Token) -> int:
        """What damage to a figure is divided by, or 0 if it is outside. A big figure uses its worst placed hex."""
        divisors = self.divisors(np.array(token.hexes), token.altitude)
        return int(divisors[divisors > 0].min()) if divisors.any() else 0

    def resistance_bonus(self, token: Token) -> int:
        """What dissipation adds to a figure's roll to resist: the divisor, but nothing at an area's very centre."""
        at_centre = self.apex is None and not self.yards_to(token)
        return self.divisor_of(token) if self.wielded.weapon.dissipates and not at_centre else 0

    def yards_to(self, token: Token) -> int:
        return int(self.yards(np.array(token.hexes), token.altitude).min())

    def catches(self, hexes: Ints, altitude: Floats | float = 0) -> Flags:
        """For each hex, whether the damage or the fragments reach it."""
        caught: Flags = (self.divisors(hexes, altitude) > 0) | (self.yards(hexes, altitude) <= self.fragment_yd)
        return caught

    def outline(self, reach_yd: int | None = None) -> tuple[Point, ...]:
        """A cone's true shape, or the hexagon through the farthest hexes of a round one."""
        if self.apex is None:
            reach = self.reach_yd if reach_yd is None else reach_yd
            return tuple(self.grid.centre(neighbour(self.centre, side, reach)) for side in range(6))
        forwards, sideways, length, spread = self._axis
        stations = (0, min(length, 1 / spread), length)
        edges = [(at, side * max(1, at * spread) / 2) for side in (1, -1) for at in stations[::side]]
        points = [self.grid.centre(self.apex) + forwards * along + sideways * across for along, across in edges]
        return tuple((float(x), float(y)) for x, y in points)

    def shaded(self) -> tuple[Ints, Ints] | None:
        """Every hex in it, with its divisor. None if there are too many to draw."""
        if self.apex is None:
            if 3 * self.reach_yd**2 > MOST_SHADED:
                return None
            hexes = np.array(list(disc(self.centre, self.reach_yd)), dtype=np.int64).reshape(-1, 2)
        else:
            (left, top), (right, bottom) = np.min(self.outline(), axis=0) - 1, np.max(self.outline(), axis=0) + 1
            if (right - left) * (bottom - top) > 20 * MOST_SHADED:
                return None
            hexes = self.grid.hexes_in_box(left, top, right, bottom)
        divisors = self.divisors(hexes)
        return (hexes[divisors > 0], divisors[divisors > 0]) if np.count_nonzero(divisors) <= MOST_SHADED else None
