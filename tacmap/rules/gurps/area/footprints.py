"""The hexes that an area, a cone or a blast takes in. Overlays and victims both come from `divisors`."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tacmap.geometry.gas import MOST_RADIUS, gas_spread
from tacmap.geometry.hexes import ROW_YD, Flags, Floats, Grid, Hex, Ints, Point, disc, distance, neighbour
from tacmap.geometry.terrain import Terrain
from tacmap.rules.engine.dice import Dice
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.scene import Position, Token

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

    terrain: Terrain
    wielded: Wielded
    position: Position
    """The centre. For a cone, a place that its centre line passes through."""
    apex: Position | None = None
    altitude: float = 0
    apex_altitude: float = 0

    @property
    def grid(self) -> Grid:
        return self.terrain.grid

    @property
    def centre(self) -> Hex:
        return self.position.hex

    @property
    def origin(self) -> Hex:
        return (self.apex or self.position).hex

    @cached_property
    def height(self) -> float:
        """The height of the centre, in the same terms as a figure's feet."""
        return self.terrain.elevation(*self.position) + self.altitude

    @cached_property
    def origin_height(self) -> float:
        return self.terrain.elevation(*self.apex) + self.apex_altitude if self.apex else self.height

    def feet_of(self, token: Token) -> float:
        return self.terrain.elevation(*token.position) + token.altitude

    @cached_property
    def filled(self) -> Mapping[Position, int] | None:
        """The places that gas or smoke fills, with the distance of each. None for what does not go round corners."""
        if self.apex is not None or not self.wielded.billows or self.reach_yd > MOST_RADIUS:
            return None
        spread = gas_spread(self.terrain, self.position, self.reach_yd, self.altitude)
        return {Position(*place): yards for place, yards in spread.items()}

    def _in_gas(self, token: Token) -> bool:
        """Whether gas gets to a figure's place. For a flyer, that is the floor beneath it."""
        filled = self.filled
        if filled is None:
            return True
        if not token.altitude:
            return any(Position(at, token.level) in filled for at in token.hexes)
        low = dataclasses.replace(self, altitude=0).filled or filled if self.altitude else filled
        return any(Position(at, self.terrain.level_under(at, self.feet_of(token))) in low for at in token.hexes)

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

    def yards(self, hexes: Ints, feet: Floats | float) -> Ints:
        """Each hex's distance from the origin: the greater of the hexes and the whole yards of height."""
        rise = (np.abs(np.subtract(feet, self.origin_height)) + _TOUCH).astype(np.int64)
        yards: Ints = np.maximum(hex_counts(hexes, self.origin), rise)
        return yards

    def divisors(self, hexes: Ints, feet: Floats | float | None = None) -> Ints:
        """What damage is divided by in each hex; 0 outside. With no height of `feet`, as seen from above."""
        if self.apex is not None:
            inside = self._in_cone(hexes, feet)
            falloff = np.floor(hex_counts(hexes, self.origin) * self._axis[3] + _TOUCH)
        else:
            yards = self.yards(hexes, self.height if feet is None else feet)
            inside, falloff = yards <= self.reach_yd, yards * (3.0 if self.is_blast else 1.0)
        fades = self.is_blast or self.wielded.weapon.dissipates
        divisors: Ints = inside * (np.maximum(1, falloff).astype(np.int64) if fades else 1)
        return divisors

    def _in_cone(self, hexes: Ints, feet: Floats | float | None) -> Flags:
        forwards, sideways, length, spread = self._axis
        offsets = self.grid.centres(hexes) - self.grid.centre(self.origin)
        along, across = offsets @ forwards, np.abs(offsets @ sideways)
        crossed = across < np.abs(self.grid.corners() @ sideways).max() - _TOUCH
        radius = np.maximum(1, along * spread) / 2 + _TOUCH
        inside: Flags = (along > _TOUCH) & (along <= length + _TOUCH) & (crossed | (across <= radius))
        if feet is not None:
            run = max(1.0, math.dist(self.grid.centre(self.origin), self.grid.centre(self.centre)))
            line = self.origin_height + (self.height - self.origin_height) * along / run
            inside &= np.abs(feet - line) <= radius + _HALF_A_FIGURE_YD
        return inside

    def divisor_of(self, token: Token) -> int:
        """What damage to a figure is divided by, or 0 if it is outside. A big figure uses its worst placed hex."""
        divisors = self.divisors(np.array(token.hexes), self.feet_of(token))
        return int(divisors[divisors > 0].min()) if divisors.any() and self._in_gas(token) else 0

    def resistance_bonus(self, token: Token) -> int:
        """What dissipation adds to a figure's roll to resist: the divisor, but nothing at an area's very centre."""
        at_centre = self.apex is None and not self.yards_to(token)
        return self.divisor_of(token) if self.wielded.weapon.dissipates and not at_centre else 0

    def yards_to(self, token: Token) -> int:
        return int(self.yards(np.array(token.hexes), self.feet_of(token)).min())

    def catches(self, hexes: Ints, feet: Floats | float) -> Flags:
        """For each hex, whether it is near enough for the damage or the fragments, whatever stands between."""
        caught: Flags = (self.divisors(hexes, feet) > 0) | (self.yards(hexes, feet) <= self.fragment_yd)
        return caught

    @cached_property
    def _farthest(self) -> float:
        """No hex that it catches is more hexes than this from its origin."""
        if self.apex is None:
            return max(self.reach_yd, self.fragment_yd)
        *_, length, spread = self._axis
        return math.hypot(length, max(1, length * spread)) / ROW_YD + 1

    def reaches(self, token: Token) -> bool:
        if distance(token.hex, self.origin) - token.radius > self._farthest:
            return False
        return bool(self.divisor_of(token)) or self.yards_to(token) <= self.fragment_yd

    def outline(self, reach_yd: int | None = None) -> tuple[Point, ...]:
        """A cone's true shape, or the hexagon through the farthest hexes of a round one."""
        if self.apex is None:
            reach = self.reach_yd if reach_yd is None else reach_yd
            return tuple(self.grid.centre(neighbour(self.centre, side, reach)) for side in range(6))
        forwards, sideways, length, spread = self._axis
        stations = (0, min(length, 1 / spread), length)
        edges = [(at, side * max(1, at * spread) / 2) for side in (1, -1) for at in stations[::side]]
        points = [self.grid.centre(self.origin) + forwards * along + sideways * across for along, across in edges]
        return tuple((float(x), float(y)) for x, y in points)

    def shaded(self) -> tuple[Ints, Ints] | None:
        """Every hex in it, with its divisor. None if there are too many to draw."""
        if self.apex is None:
            if 3 * self.reach_yd**2 > MOST_SHADED:
                return None
            inside = disc(self.centre, self.reach_yd) if not self.filled else {each.hex: 0 for each in self.filled}
            hexes = np.array(list(inside), dtype=np.int64).reshape(-1, 2)
        else:
            (left, top), (right, bottom) = np.min(self.outline(), axis=0) - 1, np.max(self.outline(), axis=0) + 1
            if (right - left) * (bottom - top) > 20 * MOST_SHADED:
                return None
            hexes = self.grid.hexes_in_box(left, top, right, bottom)
        divisors = self.divisors(hexes)
        return (hexes[divisors > 0], divisors[divisors > 0]) if np.count_nonzero(divisors) <= MOST_SHADED else None
