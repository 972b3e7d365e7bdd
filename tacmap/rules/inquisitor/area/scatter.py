"""Where a blast or a thrown weapon comes down: by the dice, and as exact chances."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Floats, Grid, Hex, Ints, distance, line, neighbour, ring
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.lob import stopped_at
from tacmap.rules.common.space import burst_point, comes_down
from tacmap.rules.common.trace import Impact, trace_flights
from tacmap.rules.engine.dice import BEARING, D6, Dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.rules.inquisitor.tables import D10, half_up, tens_begun
from tacmap.scene import Position, Scene, Token
from tacmap.text import t

TWO_D10 = Dice(2, 10)


class Spot(NamedTuple):
    """Where something comes down or bursts."""

    position: Position
    altitude: float = 0
    """Its height above the floor, when it strikes a figure in the air."""

    @property
    def hex(self) -> Hex:
        return self.position.hex


class Drift(NamedTuple):
    """How far something strays: the dice, plus `adds`, within 0 and `most_yd`."""

    dice: Dice
    adds: int = 0
    most_yd: int | None = None

    def yards(self, total: int) -> int:
        yards = max(0, total + self.adds)
        return yards if self.most_yd is None else min(yards, self.most_yd)


def drift_after(roll: int, need: int, range_yd: int, indirect: bool) -> Drift | None:
    """Returns how far a blast scatters after this roll to hit, or None if it lands on its mark."""
    most_yd = half_up(range_yd, 4)
    if roll > highest_hit(need):
        return Drift(D10, tens_begun(max(1, roll - need)), most_yd)
    return Drift(D10, -tens_begun(max(0, need - roll)), most_yd) if indirect else None


def short_of(thrower: Token, at: Hex, most_yd: int) -> Hex:
    """Returns the hex that a throw at `at` reaches when it carries at most `most_yd`."""
    return line(thrower.hex, at)[min(most_yd + thrower.radius, distance(thrower.hex, at))]


@lru_cache(maxsize=256)
def _offsets(grid: Grid, yards: int, by_sides: bool) -> Ints:
    """For each face of the direction die: the hex at exactly that distance which is nearest the bearing."""
    if by_sides:
        return np.array([neighbour((0, 0), side, yards) for side in range(6)])
    hexes = np.array(list(ring((0, 0), yards)))
    x, y = grid.centres(hexes).T
    apart = np.abs((np.arange(360)[:, None] - np.degrees(np.arctan2(x, -y)) + 180) % 360 - 180)
    nearest: Ints = hexes[apart.round(6).argmin(axis=1)]
    return nearest


def _by_sides(scene: Scene) -> bool:
    return "hex_scatter" in scene.switches.optional


def bounces(scene: Scene, start: Spot, offsets: Ints) -> list[Spot]:
    """Returns where a thing ends that strays by each offset: short of a high wall, or below an edge."""
    hexes, level, height = offsets + start.hex, start.position.level, burst_point(scene, start.position)[2]
    origin = (*scene.terrain.standing_place(scene.grid.centre(start.hex)), height)
    ends = np.column_stack((scene.grid.centres(hexes), np.full(len(hexes), height)))
    met = trace_flights(scene.terrain, origin, ends, "lobbed", level)

    def end(at: Hex, impacts: list[Impact]) -> Spot:
        if at == start.hex:
            return start
        return Spot(
            stopped_at(scene, origin, impacts[0]) if impacts else comes_down(scene, Position(at, level)).position
        )

    return [end((q, r), impacts) for (q, r), impacts in zip(hexes.tolist(), met, strict=True)]


def land(
    resolution: Resolution, thrower: Token, aimed: Spot, drift: Drift | None, purpose: str = "scatter_distance"
) -> Spot:
    """Rolls, logs and draws the scatter, and returns where the shot or throw lands."""
    yards = 0 if drift is None else _roll_distance(resolution, thrower, drift, purpose)
    at = aimed
    if yards:
        by_sides = _by_sides(resolution.scene)
        if by_sides:
            face = resolution.roll("scatter_side", D6, t("inq.roll.scatter_side", "Scatter (hex side)"), by=thrower) - 1
        else:
            face = resolution.roll(
                "scatter", BEARING, t("inq.roll.scatter", "Scatter (degrees from north)"), by=thrower
            )
        grid = resolution.scene.grid
        (at,) = bounces(resolution.scene, aimed, _offsets(grid, yards, by_sides)[face : face + 1])
        degrees = round(grid.bearing(face)) if by_sides else face
        resolution.log_gm(
            t("inq.scatters", "It scatters {yards} yd on a bearing of {degrees}°.", yards=yards, degrees=degrees),
            "result",
        )
        if distance(aimed.hex, at.hex) < yards:
            resolution.log_gm(t("inq.bounces_short", "A wall stops it short."))
        label = t("inq.yards", "{yards} yd", yards=distance(aimed.hex, at.hex))
        resolution.draw(
            Line((grid.centre(aimed.hex), grid.centre(at.hex)), arrow=True, tone="warning", label=label, public=True)
        )
    resolution.landed, resolution.scatter_yd = at.hex, yards
    return at


def _roll_distance(resolution: Resolution, thrower: Token, drift: Drift, purpose: str) -> int:
    if drift.most_yd == 0:
        return 0
    roll = resolution.roll(purpose, drift.dice, t("inq.roll.scatter_distance", "Scatter distance"), by=thrower)
    resolution.log_gm(
        t("inq.drift", "Scatter: {roll} on {dice}.", roll=roll, dice=str(drift.dice))
        if drift.most_yd is None
        else t(
            "inq.drift_capped", "Scatter: {roll}, margin {adds:+}, at most {most} yd (a quarter of the range).",
            roll=roll, adds=drift.adds, most=drift.most_yd,
        )
    )  # fmt: skip
    return drift.yards(roll)


def landing_chances(scene: Scene, drifts: tuple[Drift | None, ...]) -> tuple[Ints, Floats]:
    """Offsets from the point aimed at and the chance of each, when all the drifts are equally likely."""
    return _landing_chances(scene.grid, _by_sides(scene), drifts)


@lru_cache(maxsize=128)
def _landing_chances(grid: Grid, by_sides: bool, drifts: tuple[Drift | None, ...]) -> tuple[Ints, Floats]:
    by_yards: defaultdict[int, float] = defaultdict(float)
    for drift in set(drifts):
        outcomes = [(drift.yards(total), p) for total, p in drift.dice.outcomes()] if drift else [(0, 1.0)]
        for yards, chance in outcomes:
            by_yards[yards] += chance * drifts.count(drift) / len(drifts)
    rings = [(_ring_shares(grid, yards, by_sides), chance) for yards, chance in sorted(by_yards.items())]
    return np.concatenate([hexes for (hexes, _), _ in rings]), np.concatenate([share * p for (_, share), p in rings])


@lru_cache(maxsize=256)
def _ring_shares(grid: Grid, yards: int, by_sides: bool) -> tuple[Ints, Floats]:
    hexes, counts = np.unique(_offsets(grid, yards, by_sides), axis=0, return_counts=True)
    return hexes, counts / counts.sum()
