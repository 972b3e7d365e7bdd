"""A wall, an object or a patch of smoke. What it leaves unset comes from its material."""

import math
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Literal

import shapely

from tacmap.cache import Cache, EachByIdentity, by_identity
from tacmap.geometry.hexes import Point
from tacmap.geometry.terrain import ENDLESS_YD, Layer, Obstacle
from tacmap.scene.materials import LABELS, Material, materials
from tacmap.scene.position import GROUND, LevelName
from tacmap.scene.token import Coordinate
from tacmap.schema import Field, InputError, Record, replace
from tacmap.text import Text, t, verbatim

MOST_VERTICES = 10_000
_HEADROOM_YD = 1.9
_STOREY_YD = 3
Vertices = Annotated[tuple[Coordinate, ...], Field(longest=MOST_VERTICES)]
Pane = Literal["shut", "open", "broken"]
_PANES = {
    "shut": t("cover.pane.shut", "Shut"),
    "open": t("cover.pane.open", "Open"),
    "broken": t("cover.pane.broken", "Broken"),
}


class Cover(Record, frozen=True):
    id: Annotated[int, Field(low=0)] = 0
    name: Annotated[str, Field(t("cover.name", "Name"), longest=200)] = ""
    polygon: Vertices = ()
    line: Vertices = ()
    material: Annotated[str, Field(t("cover.material", "Material"), words=LABELS)] = "wall"
    height: Annotated[float | None, Field(t("cover.height", "Height"), 0, 1000, length=True)] = None
    protection: Annotated[float | None, Field(t("cover.protection", "Protection"), 0, 1e6)] = None
    """Its own protection under the scene's rule system. None takes the material's."""
    other_protection: dict[str, float] = {}
    hp: Annotated[int | None, Field(t("cover.hp", "Hit points"), 0, 1e6)] = None
    injury: Annotated[int, Field(t("cover.injury", "Damage taken"), 0)] = 0
    open: Annotated[bool, Field(t("cover.open", "Open"))] = False
    hidden: Annotated[bool, Field(t("cover.hidden", "Hidden"))] = False
    secret: Annotated[bool, Field(t("cover.secret", "Secret door"))] = False
    destroyed: Annotated[bool, Field(t("cover.destroyed", "Destroyed"))] = False
    base: Annotated[float, Field(t("cover.base", "Starts at height"), 0, 1000, folded=True, length=True)] = 0.0
    opening: Annotated[
        tuple[float, float] | None, Field(t("cover.opening", "Opening from, to"), 0, 1000, folded=True, length=True)
    ] = None
    to_ceiling: Annotated[bool, Field(t("cover.to_ceiling", "Reaches the ceiling"))] = False
    """Nothing sees, shoots or flies over it. Its `height` still gives its look, and its size as a target."""

    level: LevelName = GROUND
    locked: Annotated[bool, Field(t("cover.locked", "Locked"))] = False
    """A door that must be unlocked or forced before it opens."""
    pane: Annotated[Pane, Field(t("cover.pane", "Pane"), words=_PANES)] = "shut"
    """The state of a window's glass. The wall above and below it stands whatever this is."""

    @property
    def points(self) -> tuple[Point, ...]:
        return self.polygon or self.line

    @property
    def preset(self) -> Material:
        return materials()[self.material]

    @property
    def label(self) -> Text:
        return verbatim(self.name) if self.name else LABELS[self.material]

    @property
    def top(self) -> float:
        return self.preset.height if self.height is None else self.height

    @property
    def blocks_up_to(self) -> float:
        """The top for sight, fire and movement. Cover lowered to under a storey no longer reaches the ceiling."""
        return ENDLESS_YD if self.to_ceiling and self.top >= _STOREY_YD else self.top

    @property
    def full_hp(self) -> int:
        return self.preset.hp if self.hp is None else self.hp

    @property
    def door(self) -> bool:
        return self.preset.door or self.secret

    @property
    def is_opening(self) -> bool:
        """Whether it is a door, window or slit, which replaces the stretch of wall that it lies along."""
        return bool(self.line) and (self.door or self.preset.opening is not None) and self.material != "car"

    @property
    def is_window(self) -> bool:
        """Whether it is an opening with a pane, whole or not."""
        return self.preset.glazed and self.is_opening and not self.door

    @property
    def has_glass(self) -> bool:
        """Whether it is a window whose pane is in the way."""
        return self.is_window and self.standing and self.pane == "shut"

    @property
    def standing(self) -> bool:
        """Whether it is in the way: neither open nor destroyed."""
        return not (self.open or self.destroyed)

    @property
    def shape(self) -> shapely.Polygon | shapely.LineString:
        return shapely.Polygon(self.polygon) if self.polygon else shapely.LineString(self.line)

    def protection_in(self, system: str) -> float:
        return self.preset.protection.get(system, 0) if self.protection is None else self.protection

    def with_points(self, points: tuple[Point, ...]) -> "Cover":
        return replace(self, polygon=points) if self.polygon else replace(self, line=points)

    def obstacle(self, system: str) -> Obstacle:
        """Converts it to the geometry's `Obstacle`, split into layers round any opening."""
        layers, climb = _layers(
            self.material, self.height, self.protection, self.base, self.opening, self.to_ceiling, self.pane, system
        )
        return Obstacle(self.id, self.points, bool(self.polygon), layers, climb)

    def layers(self, system: str) -> tuple[tuple[Layer, ...], float]:
        """Its layers, and the height that a walker must get over."""
        preset = self.preset
        solid = preset.solid or bool(self.protection)
        depth = math.inf if preset.transparent else preset.see_through.get(system, 0)
        whole = Layer(self.base, self.blocks_up_to, self.protection_in(system), depth, solid)
        bands: tuple[Layer, ...] = (whole,)
        if opening := self.opening or preset.opening:
            low, high = (min(max(height, self.base), self.top) for height in sorted(opening))
            pane = Layer(low, high, materials()["glass"].protection[system], math.inf, True)
            glass = [pane] if preset.glazed and self.pane == "shut" else []
            bands = (whole._replace(top=low), *glass, whole._replace(bottom=high))
        climb = self.blocks_up_to if preset.solid and self.base < _HEADROOM_YD else 0
        return tuple(band for band in bands if band.top > band.bottom), climb


@lru_cache(maxsize=1024)
def _layers(
    material: str,
    height: float | None,
    protection: float | None,
    base: float,
    opening: tuple[float, float] | None,
    to_ceiling: bool,
    pane: Pane,
    system: str,
) -> tuple[tuple[Layer, ...], float]:
    """`Cover.layers`, worked out once for all the pieces of one make."""
    make = Cover(
        material=material, height=height, protection=protection, base=base, opening=opening, to_ceiling=to_ceiling
    )
    return replace(make, pane=pane).layers(system)


@lru_cache(maxsize=1)  # `repaired` asks twice running, of every piece in a file.
def _encloses(outline: tuple[Point, ...]) -> bool:
    """Whether an outline encloses an area without crossing itself."""
    return bool(shapely.is_valid(shapely.polygons(outline)))


_ids_of = EachByIdentity[Cover, int](attrgetter("id"))
_LATEST: Cache[tuple[list[int], dict[int, int]]] = Cache(4)


@by_identity()
def _places(cover: tuple[Cover, ...]) -> dict[int, int]:
    ids, last = _ids_of(cover), _LATEST.get(len(cover))
    if not last or last[0] != ids:
        last = _LATEST.put(len(cover), (ids, {each: n for n, each in reversed([*enumerate(ids)])}))
    return last[1]


def place_of(cover: tuple[Cover, ...], cover_id: int) -> int | None:
    """Returns where the piece with an id is, if there is one."""
    return _places(cover).get(cover_id)


def with_pieces(cover: tuple[Cover, ...], pieces: Iterable[Cover]) -> tuple[Cover, ...]:
    """Returns some cover with other pieces in place of those that have their ids."""
    changed = [*cover]
    for piece in pieces:
        if (place := place_of(cover, piece.id)) is not None:
            changed[place] = piece
    return tuple(changed)


def check_cover(cover: Cover) -> None:
    """Raises InputError unless the outline and heights make a real obstacle."""
    if bool(cover.polygon) == bool(cover.line):
        raise InputError(t("cover.outline", "cover needs either a polygon or a line"))
    if cover.line and len(set(cover.line)) < 2:
        raise InputError(t("cover.short_line", "a wall needs two different points"), "line")
    if cover.polygon and len(set(cover.polygon)) < 3:
        raise InputError(t("cover.short_polygon", "an outline needs three different points"), "polygon")
    if cover.polygon and not _encloses(cover.polygon):
        raise InputError(t("cover.crosses", "the outline crosses itself or encloses nothing"), "polygon")
    if cover.base > cover.top:
        raise InputError(t("cover.upside_down", "it starts above its own height of {top} yd", top=cover.top), "base")


def repaired(cover: Cover) -> list[Cover]:
    """The cover as valid pieces: an outline that crosses itself becomes one piece for each loop."""
    pieces = [cover]
    if len(set(cover.polygon)) >= 3 and not _encloses(cover.polygon):
        whole = shapely.make_valid(cover.shape, method="structure", keep_collapsed=False)
        loops = [part.exterior.coords[:-1] for part in shapely.get_parts(whole) if part.area > 1e-6]
        pieces = [
            replace(cover, polygon=tuple(loop), id=0 if n else cover.id) for n, loop in enumerate(loops)
        ] or pieces
    for piece in pieces:
        check_cover(piece)
    return pieces
