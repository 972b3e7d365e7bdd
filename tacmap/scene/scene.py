"""Everything on the map."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, TypeVar

from tacmap.cache import by_identity
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import FARTHEST, Grid, Hex, distance
from tacmap.geometry.mask import Mask
from tacmap.geometry.terrain import Terrain
from tacmap.scene.cover import Cover
from tacmap.scene.token import Coordinate, Side, Token
from tacmap.schema import Field, Record, replace
from tacmap.text import t

FogMode = Literal["off", "sight", "manual"]


class Picture(Record, frozen=True):
    """The background. Its bytes are kept apart, under their hash."""

    hash: str
    pixels: Annotated[tuple[int, int], Field(low=1, high=16_000)]
    yards: Annotated[tuple[float, float], Field(low=0.01, high=FARTHEST)]
    origin: Coordinate = (0.0, 0.0)


class Effect(Record, frozen=True):
    """Something that lasts between turns, such as a fuse. Each rule system defines its own kinds."""

    owner: int
    """The token whose turns time it."""

    kind: ClassVar[str]
    """Its name in a saved file."""
    outlives_owner: ClassVar[bool] = False
    """If its owner is deleted, another token takes over the timing."""

    def without_weapon(self, token_id: int, weapon: int) -> "Effect | None":
        """What is left of it once that weapon is taken off that token's sheet."""
        return self


E = TypeVar("E", bound=Effect)


class Switches(Record, frozen=True):
    """The encounter's rule options and table settings."""

    strays: Annotated[bool, Field(t("switch.strays", "Misses can hit bystanders"))] = True
    overpenetration: Annotated[bool, Field(t("switch.overpenetration", "Shots can pass through figures"))] = True
    malfunctions: Annotated[bool, Field(t("switch.malfunctions", "Weapons can malfunction"))] = True
    minor_foes_drop: Annotated[bool, Field(t("switch.minor_foes_drop", "Minor foes drop at 0 HP"))] = False
    attack_ends_turn: Annotated[bool, Field(t("switch.attack_ends_turn", "An attack ends the turn"))] = False
    own_dice: tuple[Side, ...] = ()
    """The sides whose rolls are typed in."""
    optional: tuple[str, ...] = ()
    """The keys of the rule system's optional rules that are on."""


class Scene(Record, frozen=True):
    system: str = "gurps"
    grid: Grid = Grid()
    ground: Heights = Heights()
    cover: tuple[Cover, ...] = ()
    tokens: tuple[Token, ...] = ()
    effects: tuple[Effect, ...] = ()
    picture: Picture | None = None
    fog: FogMode = "off"
    darkness: int = 0
    """0 is daylight and 10 is total darkness."""
    switches: Switches = Switches()
    revealed: Mask = Mask()
    """What the GM has uncovered, for fog by hand."""
    explored: Mask = Mask()
    """What the players have seen, for fog by sight."""
    left_open: tuple[int, ...] = ()
    """The doors that were open when the players last saw them, for fog by sight."""
    met: tuple[int, ...] = ()
    """The figures that the players have seen, in that order, which gives each its letter."""
    spent_id: int = 0
    """The highest id of anything deleted. New ids are higher, or an aim or a letter would pass to the newcomer."""

    def token(self, token_id: int) -> Token:
        if (token := self.find(token_id)) is None:
            raise KeyError(token_id)
        return token

    def find(self, token_id: int | None) -> Token | None:
        return next((token for token in self.tokens if token.id == token_id), None)

    def named(self, name: str) -> Token | None:
        return next((token for token in self.tokens if token.name == name), None)

    def tokens_at(self, at: Hex) -> list[Token]:
        return [token for token in self.tokens if distance(token.hex, at) <= token.radius]

    def occupants(self, vehicle: Token) -> list[Token]:
        return [token for token in self.tokens if token.inside == vehicle.name]

    def find_cover(self, cover_id: int | None) -> Cover | None:
        return None if cover_id is None else next((cover for cover in self.cover if cover.id == cover_id), None)

    def floor(self, token: Token) -> float:
        """Returns the height of the token's feet: ground plus altitude."""
        return self.ground.at(token.hex) + token.altitude

    def effects_of(self, kind: type[E]) -> Iterator[E]:
        return (effect for effect in self.effects if isinstance(effect, kind))

    def with_token(self, token: Token) -> "Scene":
        """Replaces the token of the same id. A vehicle takes its occupants along."""
        before = self.token(token.id)
        dq, dr = token.hex[0] - before.hex[0], token.hex[1] - before.hex[1]

        def updated(each: Token) -> Token:
            if each.id == token.id:
                return token
            if each.inside == before.name and (dq or dr or token.name != before.name):
                return replace(each, hex=(each.hex[0] + dq, each.hex[1] + dr), inside=token.name)
            return each

        return replace(self, tokens=tuple(map(updated, self.tokens)))

    def with_cover(self, cover: Cover) -> "Scene":
        return replace(self, cover=tuple(cover if each.id == cover.id else each for each in self.cover))

    @property
    def terrain(self) -> Terrain:
        """The ground and cover as geometry. Scenes that differ only in other things share one."""
        return _terrain(self.ground, self.cover, grid=self.grid, system=self.system)


@by_identity(10)
def _terrain(ground: Heights, cover: tuple[Cover, ...], *, grid: Grid, system: str) -> Terrain:
    return Terrain(grid, ground, [each.obstacle(system) for each in cover if each.standing])
