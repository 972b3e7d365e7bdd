"""The place where a fight happens, apart from the fight."""

from typing import Annotated

from tacmap.cache import by_identity
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import FARTHEST, Grid
from tacmap.geometry.terrain import Obstacle, Terrain
from tacmap.scene.cover import Cover
from tacmap.scene.position import GROUND, LevelName, Position
from tacmap.scene.token import Coordinate
from tacmap.schema import Field, Record

MOST_LEVELS = 50
TOTAL_DARKNESS = 10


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

    @property
    def level_names(self) -> tuple[str, ...]:
        return GROUND, *(level.name for level in self.levels)

    def elevation(self, position: Position) -> float:
        """The height in yards of the ground or floor at a position."""
        if position.level == GROUND:
            return self.ground.at(position.hex)
        return next(level.height for level in self.levels if level.name == position.level)

    def terrain(self, system: str) -> Terrain:
        """The ground and the cover of every level as geometry, with protection in one system's terms."""
        return _terrain(self.ground, self.cover, grid=self.grid, levels=self.levels, system=system)


@by_identity(10)
def _terrain(
    ground: Heights, cover: tuple[Cover, ...], *, grid: Grid, levels: tuple[Level, ...], system: str
) -> Terrain:
    heights = {level.name: level.height for level in levels}

    def obstacle(piece: Cover) -> Obstacle:
        if piece.level == GROUND:
            return piece.obstacle(system)
        return piece.obstacle(system).raised(heights[piece.level] - ground.at(grid.hex_at(piece.points[0])))

    return Terrain(grid, ground, [obstacle(piece) for piece in cover if piece.standing])
