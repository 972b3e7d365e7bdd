"""Footprints as overlay shapes."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tacmap.geometry.body import BUILDS
from tacmap.geometry.hexes import Hex, Ints, disc, neighbour
from tacmap.rules.api.shapes import Hexes, Outline, Shape, Tone
from tacmap.rules.common.trace import Impact, trace_flights
from tacmap.rules.gurps.area.footprints import MOST_SHADED, Footprint
from tacmap.scene import GROUND
from tacmap.schema import replace
from tacmap.text import Text, t

_ABOVE_GROUND_YD = 0.25
_MOST_SHADOWED = 700
_HEAD_YD = BUILDS["standing"].skull[0]


def _label(footprint: Footprint) -> Text:
    if footprint.apex is not None:
        return t("gurps.template.cone", "Cone")
    if footprint.is_blast:
        return t("gurps.template.blast", "Blast {yards} yd", yards=footprint.reach_yd)
    return t("gurps.template.area", "Radius {yards} yd", yards=footprint.reach_yd + 1)


@lru_cache(maxsize=64)
def template(footprint: Footprint, betrays: tuple[int, ...] = (), burst: bool = False) -> tuple[Shape, ...]:
    """The overlay shapes for a footprint: shaded hexes, screened hexes and the reach of fragments."""
    return tuple(replace(each, level=footprint.position.level) for each in _template(footprint, betrays, burst))


def _template(footprint: Footprint, betrays: tuple[int, ...], burst: bool) -> Iterator[Shape]:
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
        # The shape of a gas that walls hold in would show the players a room that they may not have seen.
        whole = not footprint.filled or len(hexes) == 1 + 3 * footprint.reach_yd * (footprint.reach_yd + 1)
        yield Hexes(hexes, strengths, notes, burst=burst, tone=tone, label=label, public=whole, betrays=betrays)
        if not whole:
            yield Hexes((footprint.centre,), burst=burst, tone=tone, public=True, betrays=betrays)
        if footprint.filled is None and (shadow := _shadow(footprint, hexes)):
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


def _shadow(footprint: Footprint, hexes: tuple[Hex, ...]) -> tuple[Hex, ...]:
    """The hexes where cover or the ground would wholly hide a standing figure.

    This is only for display: resolving the attack traces each figure exactly.
    """
    terrain, level = footprint.terrain, footprint.position.level
    x, y = terrain.standing_place(terrain.grid.centre(footprint.origin))
    height = footprint.origin_height + (_ABOVE_GROUND_YD if footprint.apex is None else BUILDS["standing"].muzzle)
    others = [at for at in hexes if at != footprint.origin]
    if not 0 < len(others) <= _MOST_SHADOWED:
        return ()
    floors = [terrain.elevation(at, level if terrain.has_floor(at, level) else GROUND) for at in others]
    heads, ends = np.array(floors) + _HEAD_YD, terrain.grid.centres(others)
    lines = trace_flights(terrain, (x, y, height), np.column_stack((ends, heads)))
    dice = footprint.wielded.damage.dice

    def screens(impact: Impact) -> bool:
        return impact.opaque or dice is None or impact.protection >= dice.most

    return tuple(at for at, impacts in zip(others, lines, strict=True) if any(map(screens, impacts)))
