"""The ground in view from an eye at a height. It shades the fog; exact lines decide whether a figure is seen."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from tacmap.geometry.floors import GROUND
from tacmap.geometry.hexes import Point3D
from tacmap.geometry.mask import Mask
from tacmap.geometry.regions import Outdated, RegionCache
from tacmap.geometry.sight.fields.looks import Look, Traced
from tacmap.geometry.sight.fields.on_floors import on_floors
from tacmap.geometry.sight.fields.on_ground import on_the_ground
from tacmap.geometry.sight.fields.rays import RAYS
from tacmap.geometry.sight.fields.sectors import ANY_SLOPE, Fanned, Sector, stencils_of
from tacmap.geometry.terrain import Terrain

SIGHT_YD = 120
"""How far the fog is cleared by sight. Fixed, since a reach that followed the map's size would give it away."""
_BATCH_YD = RAYS * 500
"""The length of all the rays that are traced together. More gains nothing, and takes much memory."""
_MOST_FANS = 24
_FLOORED = 0.12
"""Roughly the share of an eye's rays that lead to a floor."""

Place = tuple[Point3D, str]
"""An eye, and the level that it looks at."""


class Errand(NamedTuple):
    """Looks that will soon be wanted, and cost little if they join a batch that is traced anyway."""

    asked: list[tuple[Look, str]]
    deliver: Callable[[list[Traced]], None]


class _Field(NamedTuple):
    cells: Mask
    region: Fanned


_FIELDS: RegionCache[Place, _Field] = RegionCache(1024)


def field_of_view(terrain: Terrain, eye: Point3D, level: str = GROUND, sight_yd: float = SIGHT_YD) -> Mask:
    """Returns the fog cells of one level that are in view from an eye.

    It reaches one cell into whatever bounds it, so that a wall in view is itself in view.
    """
    [(cells, _)] = traced(terrain, [(Look(eye, sight_yd), level)])
    return cells.mask() if cells else Mask()


def kept_fields(terrain: Terrain, places: Sequence[Place], errand: Errand | None = None) -> list[Mask]:
    """`field_of_view` for each place, kept from one terrain to the next.

    Only the sector that a change reaches is traced again. If anything is traced, so is the errand.
    """

    def work(wanted: dict[Place, Outdated[_Field] | None]) -> Iterator[tuple[_Field, Fanned]]:
        sectors = [old and old.value.region.sector_of(old.changes) for old in wanted.values()]
        asked = [(Look(eye, SIGHT_YD, sector), level) for (eye, level), sector in zip(wanted, sectors, strict=True)]
        found, reaches = traced(terrain, [*asked, *(errand.asked if errand else ())]), dict[Sector, float]()
        if errand:
            errand.deliver(found[len(asked) :])
            del found[len(asked) :]
        for old, sector, (_, region) in zip(wanted.values(), sectors, found, strict=True):
            if old and sector:
                depth = np.maximum(old.value.region.depths, region.depths)[sector.rays()].max()
                reaches[sector] = max(reaches.get(sector, 0), float(depth))
        stencils = stencils_of(reaches)
        for old, sector, (raster, region) in zip(wanted.values(), sectors, found, strict=True):
            cells = raster.mask() if raster else Mask()
            if old and sector:
                cells, region = old.value.cells.pasted(cells, stencils[sector]), old.value.region.mended(region, sector)
            yield _Field(cells, region), region

    return [each.cells for each in _FIELDS.get_each(terrain, places, work)]


def forget_fields() -> None:
    _FIELDS.clear()


def traced(terrain: Terrain, asked: Sequence[tuple[Look, str]]) -> list[Traced]:
    """Traces each look over its level, as many at once as is quickest."""
    asked = [(look._replace(eye=(*terrain.standing_place(look.eye[:2]), look.eye[2])), level) for look, level in asked]
    found: dict[tuple[Look, str], Traced] = {}
    on_the_level, upstairs = dict[Look, None](), dict[Look, set[str]]()
    for look, level in asked:
        if not (floor := terrain.floors.get(level)):
            on_the_level[look] = None
        elif floor.outline.is_empty or floor.comes_within(look.eye[:2], look.sight_yd + 1):
            upstairs.setdefault(look, set()).add(level)
        else:
            found[look, level] = Traced(None, Fanned(look.eye, 0, ANY_SLOPE, ANY_SLOPE))
    for looks in _batches([*on_the_level], 1, 1):
        found.update(zip(product(looks, [GROUND]), on_the_ground(terrain, looks), strict=True))
    levels = set[str]().union(*upstairs.values())
    floors = tuple(each for each in terrain.floors.values() if each.level in levels)
    for looks in _batches([*upstairs], len(floors), sum(1 if each.outline.is_empty else _FLOORED for each in floors)):
        fields = zip(product(floors, looks), on_floors(terrain, looks, floors), strict=True)
        found.update(((look, floor.level), field) for (floor, look), field in fields)
    return [found[look, level if level in terrain.floors else GROUND] for look, level in asked]


def _batches(looks: list[Look], copies: int, share: float) -> Iterator[list[Look]]:
    """Divides some looks, of whose rays there are so many copies, of which that share in all is followed."""
    batch, yards = list[Look](), 0.0
    for look in looks:
        more = (look.sector.end - look.sector.first if look.sector else RAYS) * look.sight_yd * share
        if batch and (yards + more > _BATCH_YD or (len(batch) + 1) * copies > _MOST_FANS):
            yield batch
            batch, yards = [], 0.0
        batch.append(look)
        yards += more
    if batch:
        yield batch
