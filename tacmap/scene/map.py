"""The place where a fight happens, apart from the fight."""

from typing import Annotated

from tacmap.cache import Cache, by_identity
from tacmap.geometry.floors import Floor, Stairway, area_within
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import FARTHEST, Grid, Point
from tacmap.geometry.terrain import Terrain
from tacmap.scene.annotations import Dressing
from tacmap.scene.cover import Cover, Vertices
from tacmap.scene.joinery import as_built
from tacmap.scene.light import MOST_LIGHTS, FixedLight
from tacmap.scene.light import TOTAL_DARKNESS as TOTAL_DARKNESS
from tacmap.scene.materials import materials
from tacmap.scene.position import GROUND, LevelName, Position
from tacmap.scene.standing import Builder
from tacmap.scene.token import Coordinate, HexField
from tacmap.schema import Field, InputError, Record, within
from tacmap.text import t

MOST_LEVELS = 50
MOST_STAIRS = 1000
MOST_OUTLINES = 1000
_LATEST: Cache[Terrain] = Cache(3)
"""By rule system: the last terrain that was built, from which the next one is patched."""


def check_outline(outline: tuple[Point, ...]) -> None:
    if len(set(outline)) < 3:
        raise InputError(t("cover.short_polygon", "an outline needs three different points"))
    if area_within([outline]).is_empty:
        raise InputError(t("cover.crosses", "the outline crosses itself or encloses nothing"))


def _check_outlines(outlines: tuple[tuple[Point, ...], ...]) -> None:
    for number, outline in enumerate(outlines):
        with within(number):
            check_outline(outline)


Outlines = Annotated[tuple[Vertices, ...], Field(longest=MOST_OUTLINES, check=_check_outlines)]


class Picture(Record, frozen=True):
    """The map's background picture. Its bytes are kept apart, under their hash."""

    hash: str
    pixels: Annotated[tuple[int, int], Field(low=1, high=16_000)]
    yards: Annotated[tuple[float, float], Field(low=0.01, high=FARTHEST)]
    origin: Coordinate = (0.0, 0.0)


class Level(Record, frozen=True):
    """A floor or a roof. Figures and cover that name it measure their heights from it."""

    name: LevelName
    height: Annotated[float, Field(low=0, high=1000)]
    """Yards above ground of height 0."""
    floor: Outlines = ()
    holes: Outlines = ()
    protection: Annotated[float | None, Field(t("cover.protection", "Protection"), 0, 1e6)] = None
    """The floor's, under the scene's rule system. None takes a low brick wall's."""
    other_protection: dict[str, float] = {}
    picture: Picture | None = None

    def protection_in(self, system: str) -> float:
        return materials()["low_brick_wall"].protection.get(system, 0) if self.protection is None else self.protection


class Stairs(Record, frozen=True):
    """Joins two levels in one hex, both ways."""

    hex: HexField
    to_level: LevelName
    from_level: LevelName = GROUND

    @property
    def levels(self) -> tuple[str, str]:
        return self.from_level, self.to_level


class Map(Record, frozen=True):
    """Each field is a top-level key of the encounter format."""

    grid: Grid = Grid()
    ground: Heights = Heights()
    levels: Annotated[tuple[Level, ...], Field(longest=MOST_LEVELS)] = ()
    """Those above the ground."""
    cover: tuple[Cover, ...] = ()
    picture: Picture | None = None
    darkness: Annotated[int, Field(low=0, high=TOTAL_DARKNESS)] = 0
    """0 is daylight. Rules ask `Perception.light_at`, and never read it here."""
    stairs: tuple[Stairs, ...] = ()
    short_coordinates: bool = True
    """Whether hexes are named from A1 with no minus sign. A file without this key keeps the older, signed names."""
    lights: Annotated[tuple[FixedLight, ...], Field(longest=MOST_LIGHTS)] = ()
    indoors: Annotated[int | None, Field(low=0, high=TOTAL_DARKNESS)] = None
    """The darkness under a floor or a roof, if that is more than outside."""
    dressing: Dressing = Dressing()
    """Textures, labels, pen lines, notes and the grid's look. No rule reads it."""

    @property
    def level_names(self) -> tuple[str, ...]:
        return GROUND, *(level.name for level in self.levels)

    def level(self, name: str) -> Level:
        """The floor or roof of that name. The ground is not one."""
        return next(level for level in self.levels if level.name == name)

    def height_of(self, level: str) -> float:
        """The height by which levels are put in order. The ground comes first."""
        return -1 if level == GROUND else self.level(level).height

    @property
    def levels_upwards(self) -> list[str]:
        return sorted(self.level_names, key=self.height_of)

    def elevation(self, position: Position) -> float:
        """The height in yards of the ground or floor at a position."""
        if position.level == GROUND:
            return self.ground.at(position.hex)
        return self.level(position.level).height

    def floors(self, system: str) -> dict[str, Floor]:
        """The terrain's floors by level, without the work of its cover."""
        return _floors(self.levels, system=system)

    def terrain(self, system: str) -> Terrain:
        """The ground and the cover of every level as geometry, with protection in one system's terms."""
        return _terrain(self.ground, self.cover, self.levels, self.stairs, grid=self.grid, system=system)


@by_identity(10)
def _floors(levels: tuple[Level, ...], *, system: str) -> dict[str, Floor]:
    return {
        each.name: Floor(n, each.name, each.height, each.floor, each.holes, each.protection_in(system))
        for n, each in enumerate(levels)
    }


@by_identity(10)
def _builder(floors: dict[str, Floor], *, grid: Grid, system: str) -> Builder:
    return Builder(floors, grid, system)


@by_identity(10)
def _terrain(
    ground: Heights,
    cover: tuple[Cover, ...],
    levels: tuple[Level, ...],
    stairs: tuple[Stairs, ...],
    *,
    grid: Grid,
    system: str,
) -> Terrain:
    floors = _floors(levels, system=system)
    obstacles = _builder(floors, grid=grid, system=system).obstacles(as_built(cover), ground)
    stairways = [Stairway(each.hex, each.levels) for each in stairs]
    return _LATEST.put(system, Terrain(grid, ground, obstacles, [*floors.values()], stairways, _LATEST.get(system)))
