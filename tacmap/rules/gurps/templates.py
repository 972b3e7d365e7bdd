"""Footprints as overlay shapes."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tacmap.geometry.body import BUILDS
from tacmap.geometry.hexes import Hex, disc
from tacmap.geometry.sight import Spot
from tacmap.geometry.terrain import Crossing, Terrain
from tacmap.rules.gurps.footprints import MOST_SHADED, Footprint
from tacmap.rules.shapes import Hexes, Outline, Shape, Tone
from tacmap.text import Text, t

_ABOVE_GROUND_YD = 0.25
_TALLEST_PERCH_YD = 1.5
_MOST_SHADOWED = 700
_HEAD_YD = BUILDS["standing"].skull[0]


def burst_point(terrain: Terrain, centre: Hex, altitude: float) -> Spot:
    """Just above the ground, or on top of a crate or the like that fills the hex."""
    point = terrain.grid.centre(centre)
    perches = [each.climb_yd for each in terrain.near(point, 0) if each.climb_yd <= _TALLEST_PERCH_YD]
    return *point, terrain.ground.at(centre) + max((altitude, *perches)) + _ABOVE_GROUND_YD


def _label(footprint: Footprint) -> Text:
    if footprint.apex is not None:
        return t("gurps.template.cone", "Cone")
    if footprint.is_blast:
        return t("gurps.template.blast", "Blast {yards} yd", yards=footprint.reach_yd)
    return t("gurps.template.area", "Radius {yards} yd", yards=footprint.reach_yd + 1)


@lru_cache(maxsize=64)
def template(
    terrain: Terrain, footprint: Footprint, betrays: tuple[int, ...] = (), burst: bool = False
) -> tuple[Shape, ...]:
    return tuple(_template(terrain, footprint, betrays, burst))


def _template(terrain: Terrain, footprint: Footprint, betrays: tuple[int, ...], burst: bool) -> Iterator[Shape]:
    tone: Tone = "fire" if footprint.arm.damage.type == "burn" else "danger"
    shaded, label = footprint.shaded(), _label(footprint)
    if shaded is None or footprint.apex is not None:
        yield Outline(
            footprint.outline(),
            filled=shaded is None,
            tone=tone,
            label=None if shaded else label,
            public=True,
            betrays=betrays,
        )
    if shaded and len(shaded[0]):
        hexes, divisors = tuple((q, r) for q, r in shaded[0].tolist()), shaded[1]
        graded = bool(divisors.max() > 1)
        sign = "+" if footprint.arm.resist else "÷"
        notes = tuple(f"{sign}{each}" for each in divisors.tolist()) * graded
        strengths = tuple((divisors**-0.5).tolist()) * graded
        yield Hexes(hexes, strengths, notes, burst=burst, tone=tone, label=label, public=True, betrays=betrays)
        if shadow := _shadow(terrain, footprint, hexes):
            yield Hexes(shadow, bordered=False, tone="shadow", label=t("gurps.template.shadow", "Screened"))
    if (reach := footprint.fragment_yd) > 0:
        label = t("gurps.template.fragments", "Fragments {yards} yd", yards=reach)
        if 3 * reach**2 > MOST_SHADED:
            yield Outline(
                footprint.outline(reach), dashed=True, tone="warning", label=label, public=True, betrays=betrays
            )
        else:
            ring = tuple(disc(footprint.centre, reach))
            yield Hexes(ring, filled=False, dashed=True, tone="warning", label=label, public=True, betrays=betrays)


def _shadow(terrain: Terrain, footprint: Footprint, hexes: tuple[Hex, ...]) -> tuple[Hex, ...]:
    """Where cover would hide a standing figure whole. A ruling traces each figure exactly."""
    x, y, height = burst_point(terrain, footprint.origin, footprint.altitude)
    if footprint.apex is not None:
        height += BUILDS["standing"].muzzle - _ABOVE_GROUND_YD
    others = [at for at in hexes if at != footprint.origin]
    if not (terrain.obstacles and 0 < len(others) <= _MOST_SHADOWED):
        return ()
    heads = (terrain.ground.at_each(*np.array(others).T) + _HEAD_YD).tolist()
    lines = terrain.crossings((x, y), terrain.grid.centres(others))
    return tuple(
        at
        for at, head, line in zip(others, heads, lines, strict=True)
        if any(_hides(each, height, head) for each in line)
    )


def _hides(crossing: Crossing, source: float, head: float) -> bool:
    band = crossing.obstacle.bands[0] if crossing.obstacle.bands else None
    line = source + (head - source) * (crossing.enters if head > source else crossing.leaves)
    return bool(band and band.solid and not (band.bottom or band.see_through_yd) and crossing.ground + band.top >= line)
