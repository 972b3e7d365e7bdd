"""Footprints as overlay shapes."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tacmap.geometry.body import BUILDS
from tacmap.geometry.hexes import Hex, Ints, Point3D, disc, neighbour
from tacmap.geometry.terrain import Terrain
from tacmap.rules.api.shapes import Hexes, Outline, Shape, Tone
from tacmap.rules.common.trace import trace_flights
from tacmap.rules.gurps.area.footprints import MOST_SHADED, Footprint
from tacmap.text import Text, t

_ABOVE_GROUND_YD = 0.25
_TALLEST_PERCH_YD = 1.5
_MOST_SHADOWED = 700
_HEAD_YD = BUILDS["standing"].skull[0]


def burst_point(terrain: Terrain, centre: Hex, altitude: float) -> Point3D:
    """The 3D point of a burst: just above the ground, or on top of a crate or the like that fills the hex."""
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
    """The overlay shapes for a footprint: shaded hexes, screened hexes and the reach of fragments."""
    return tuple(_template(terrain, footprint, betrays, burst))


def _template(terrain: Terrain, footprint: Footprint, betrays: tuple[int, ...], burst: bool) -> Iterator[Shape]:
    tone: Tone = "fire" if footprint.wielded.damage.type == "burn" else "danger"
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
        sign = "+" if footprint.wielded.resist else "÷"
        noted = _noted(footprint, *shaded)
        notes = tuple(f"{sign}{each}" if n in noted else "" for n, each in enumerate(divisors.tolist()) if graded)
        strengths = tuple((divisors**-0.5).tolist()) if graded else ()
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


def _noted(footprint: Footprint, hexes: Ints, divisors: Ints) -> set[int]:
    """The indices of the hexes to label with their divisor, one on each side for each divisor.

    They lie off the six lines on which the chances of scatter are written.
    """
    grid, origin = footprint.grid, footprint.origin
    ahead = neighbour(origin, 0) if footprint.centre == origin else footprint.centre
    x, y = np.subtract(grid.centre(ahead), grid.centre(origin))
    offsets = grid.centres(hexes) - grid.centre(origin)
    across, along = offsets @ (-y, x), np.abs(offsets @ (x, y) + 1e-3)
    rings = [np.flatnonzero(divisors == each) for each in np.unique(divisors[divisors > 1])]
    return {int(ring[np.argmax(side * across[ring] - along[ring] / 100)]) for ring in rings for side in (1, -1)}


def _shadow(terrain: Terrain, footprint: Footprint, hexes: tuple[Hex, ...]) -> tuple[Hex, ...]:
    """The hexes where cover or the ground would wholly hide a standing figure.

    This is only for display: resolving the attack traces each figure exactly.
    """
    x, y, height = burst_point(terrain, footprint.origin, footprint.altitude)
    if footprint.apex is not None:
        height += BUILDS["standing"].muzzle - _ABOVE_GROUND_YD
    others = [at for at in hexes if at != footprint.origin]
    if not 0 < len(others) <= _MOST_SHADOWED:
        return ()
    heads, ends = terrain.ground.at_each(*np.array(others).T) + _HEAD_YD, terrain.grid.centres(others)
    lines = trace_flights(terrain, (x, y, height), np.column_stack((ends, heads)))
    return tuple(at for at, impacts in zip(others, lines, strict=True) if any(each.opaque for each in impacts))
