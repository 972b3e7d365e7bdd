"""Where one light falls: on given points exactly, and on the fog's cells for drawing.

A result is kept until the terrain changes within its reach, so a door recomputes only the lights that touch it.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, repeat
from operator import not_
from typing import NamedTuple

import numpy as np

from tacmap.cache import by_identity
from tacmap.geometry.area import Area
from tacmap.geometry.changes import Changes
from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Box, Flags, Floats, Ints, Point3D
from tacmap.geometry.mask import CELLS_A_YARD, Mask
from tacmap.geometry.raster import Raster
from tacmap.geometry.regions import Inherited, RegionCache, Strip
from tacmap.geometry.sight.fields.field import SIGHT_YD, Errand, traced
from tacmap.geometry.sight.fields.looks import Look, Traced
from tacmap.geometry.sight.fields.sectors import Fanned
from tacmap.geometry.sight.relief import floors_of
from tacmap.geometry.sight.trace import trace
from tacmap.geometry.terrain import Terrain

RIM_CELLS = 3
"""How far lit cells may overlap those that are in view from the other side of a wall."""
_LINES_AT_ONCE = 256
_SLACK = 1e-6
_SPARE_YD = 2.5
_MOST_PATCHES = 6000


class Beam(NamedTuple):
    """The shape of a light. Its radius is measured level."""

    source: Point3D
    radius: float
    bearing: float = 0.0
    cone: float = 360.0

    def covers(self, x: Floats, y: Floats) -> Flags:
        """Whether each point is within its radius and its cone. A cone leaves out its own tip."""
        east, north = x - self.source[0], self.source[1] - y
        away = np.sqrt(east * east + north * north)
        inside: Flags = away <= self.radius + _SLACK
        if self.cone < 360:
            ahead = east * math.sin(math.radians(self.bearing)) + north * math.cos(math.radians(self.bearing))
            inside &= (away > _SLACK) & (ahead >= away * math.cos(math.radians(self.cone / 2)) - _SLACK)
        return inside


class Patch(NamedTuple):
    """The cells of one level that a light falls on."""

    cells: Mask
    core: Mask
    """Those that are clear of every wall and shadow."""


_NOWHERE = Patch(Mask(), Mask())
_POINTS: RegionCache[tuple[Beam, Point3D], bool] = RegionCache(8192)
_AREAS: RegionCache[tuple[Beam, Box, str, float], Ints] = RegionCache(8192)


class _Patches(NamedTuple):
    """Where lights fall on one level of one terrain."""

    known: dict[Beam, tuple[Patch, Fanned]]
    outdated: dict[Beam, Patch]
    """Those that the last change touched, as they were before it."""

    def after(self, changes: Changes) -> "_Patches":
        (x, y, radius, _), patches = changes.whole, _Patches(self.known.copy(), {})
        for beam, (patch, region) in [*patches.known.items()]:
            if math.dist(beam.source[:2], (x, y)) <= beam.radius + radius + _SPARE_YD and region.is_touched(changes):
                del patches.known[beam]
                patches.outdated[beam] = patch
        return patches

    def errand(self, beams: Sequence[Beam], level: str) -> Errand:
        def deliver(fields: list[Traced]) -> None:
            for beam, (cells, region) in zip(beams, fields, strict=True):
                patch, old = _patch(beam, cells) if cells else _NOWHERE, self.outdated.pop(beam, None)
                self.known[beam] = old if old and old == patch else patch, region

        return Errand([(Look(beam.source, min(SIGHT_YD, beam.radius + 1)), level) for beam in beams], deliver)


_PATCHES = Inherited(lambda: _Patches({}, {}), _Patches.after)
"""By level."""


def forget_light() -> None:
    _POINTS.clear()
    _AREAS.clear()
    _PATCHES.clear()
    _shape.cache_clear()


def falls_on(terrain: Terrain, beam: Beam, points: Floats, heights: Floats) -> Flags:
    """Whether the light reaches each row of x and y, at its height."""
    lit = beam.covers(points[:, 0], points[:, 1])
    source, within = (*terrain.standing_place(beam.source[:2]), beam.source[2]), lit.nonzero()[0]
    for start in range(0, len(within), _LINES_AT_ONCE):
        some = within[start : start + _LINES_AT_ONCE]
        ends = terrain.standing_places(points[some])
        ends = ends + _SLACK * (ends == source[:2]).all(axis=1, keepdims=True)  # A line needs some length.
        lit[some] = ~trace(terrain, source, ends, np.arange(len(some)), heights[some]).hidden
    return lit


def falls_on_point(terrain: Terrain, beam: Beam, point: Point3D) -> bool:
    if math.dist(beam.source[:2], point[:2]) > beam.radius + _SLACK:
        return False

    def work() -> tuple[bool, Strip]:
        end, height = np.array([terrain.standing_place(point[:2])]), np.array([point[2]])
        source = *terrain.standing_place(beam.source[:2]), beam.source[2]
        stopped = any(floor.stops(source, end, height)[0] for floor in terrain.floors.values())
        lit = not stopped and bool(falls_on(terrain, beam, np.array([point[:2]]), height)[0])
        return lit, Strip(beam.source[:2], point[:2], 0)

    return _POINTS.get(terrain, (beam, point), work)


def falls_on_area(terrain: Terrain, beam: Beam, area: Area, level: str, above_yd: float) -> Ints:
    """Returns the indexes of an area's hexes that the light reaches, at a height above one level."""

    def work() -> tuple[Ints, Strip]:
        heights = floors_of(terrain, area, level) + above_yd
        lit = falls_on(terrain, beam, np.stack((area.x, area.y), axis=1), heights)
        return np.flatnonzero(lit), Strip(beam.source[:2], beam.source[:2], beam.radius + _SPARE_YD)

    return _AREAS.get(terrain, (beam, area.box, level, above_yd), work)


def patches_of(terrain: Terrain, beams: Sequence[Beam], level: str) -> list[Patch]:
    """Returns the cells of a level that each light falls on, as far as a field of view can reach.

    Those that are not known are traced together, which is much quicker than one by one.
    """
    patches = _PATCHES.get(terrain, level)
    if len(patches.known) > _MOST_PATCHES:
        patches = _PATCHES.put(terrain, _Patches({}, {}), level)
    known = [*map(patches.known.get, beams)]
    if wanted := [*dict.fromkeys(compress(beams, map(not_, known)))]:
        asked, deliver = patches.errand(wanted, level)
        deliver(traced(terrain, asked))
    return [(each or patches.known[beam])[0] for each, beam in zip(known, beams, strict=True)]


def relighting(terrain: Terrain) -> Errand:
    """Returns the tracing of the lights on the ground that the change which made a terrain has touched."""
    patches = _PATCHES.get(terrain, GROUND)
    return patches.errand([*patches.outdated], GROUND)


def _patch(beam: Beam, field: Raster) -> Patch:
    shape = _shape(beam._replace(radius=min(SIGHT_YD, beam.radius + 0.4)))
    return Patch(field.mask() & shape, field.shrunk(RIM_CELLS).mask() & shape)


@by_identity(256)
def lit_of(patches: Sequence[Patch], field: Mask) -> Mask:
    """Returns the union of `seen_of` each of some patches."""
    chunks = field.chunks
    near = (each for each in patches if not chunks.keys().isdisjoint(each.cells.chunks))
    return Mask().union(*(_seen_in(each, *map(chunks.get, each.cells.chunks, repeat(0))) for each in near))


@by_identity(2048)
def _seen_in(patch: Patch, *chunks: int) -> Mask:
    """`seen_of`, given what is in view of each of the patch's chunks. Most of those stay the same objects."""
    return seen_of(patch, Mask(dict(zip(patch.cells.chunks, chunks, strict=True))))


def seen_of(patch: Patch, field: Mask) -> Mask:
    """Returns the cells of a patch that show in a field of view. Light behind a wall does not show along its foot."""
    if not (core := patch.core & (field := field & patch.cells)):
        return core
    return core.grown(RIM_CELLS) & field


def disc_of_cells(x: float, y: float, radius: float) -> Mask:
    return _shape(Beam((x, y, 0), radius))


@lru_cache(maxsize=512)
def _shape(beam: Beam) -> Mask:
    left, top = (math.floor((each - beam.radius) * CELLS_A_YARD) for each in beam.source[:2])
    steps = np.arange(math.ceil(2 * beam.radius * CELLS_A_YARD) + 2) + 0.5
    return Mask.of(
        beam.covers((left + steps[None, :]) / CELLS_A_YARD, (top + steps[:, None]) / CELLS_A_YARD), (left, top)
    )
