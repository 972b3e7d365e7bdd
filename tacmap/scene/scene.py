"""A fight on a map, assembled into the one value that rules read."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, TypeVar

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid, Hex, distance
from tacmap.geometry.terrain import Terrain
from tacmap.scene.cover import Cover, place_of, with_pieces
from tacmap.scene.knowledge import Knowledge
from tacmap.scene.light import FixedLight
from tacmap.scene.map import Map, Picture
from tacmap.scene.position import GROUND, Position
from tacmap.scene.token import Side, Token
from tacmap.schema import Field, Record, replace
from tacmap.text import t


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

    def lights(self, scene: "Scene") -> tuple[FixedLight, ...]:
        """The light that it sheds, as flames do."""
        return ()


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
    spotting: Annotated[bool, Field(t("switch.spotting", "Figures that are hard to see need a roll"))] = False


class Scene(Record, frozen=True):
    system: str = "gurps"
    map: Map = Map()
    tokens: tuple[Token, ...] = ()
    effects: tuple[Effect, ...] = ()
    switches: Switches = Switches()
    knowledge: Knowledge = Knowledge()
    spent_id: Annotated[int, Field(low=0)] = 0
    """The highest id of anything deleted. New ids are higher, or an aim or a letter would pass to the newcomer."""

    @property
    def grid(self) -> Grid:
        return self.map.grid

    @property
    def ground(self) -> Heights:
        return self.map.ground

    @property
    def cover(self) -> tuple[Cover, ...]:
        return self.map.cover

    @property
    def picture(self) -> Picture | None:
        return self.map.picture

    @property
    def terrain(self) -> Terrain:
        """The map as geometry. Scenes that differ only in other things share one."""
        return self.map.terrain(self.system)

    def elevation(self, position: Position) -> float:
        """The height in yards of the ground or floor at a position."""
        return self.map.elevation(position)

    def height_of(self, token: Token) -> float:
        """The height in yards of a figure's feet."""
        place = self.map
        return (place.ground.at(token.hex) if token.level == GROUND else place.height_of(token.level)) + token.altitude

    def with_map(self, **fields: Any) -> "Scene":
        return replace(self, map=replace(self.map, **fields))

    def with_knowledge(self, **fields: Any) -> "Scene":
        return replace(self, knowledge=replace(self.knowledge, **fields))

    def token(self, token_id: int) -> Token:
        if (token := self.find(token_id)) is None:
            raise KeyError(token_id)
        return token

    def find(self, token_id: int | None) -> Token | None:
        return None if token_id is None else next((token for token in self.tokens if token.id == token_id), None)

    def named(self, name: str) -> Token | None:
        return next((token for token in self.tokens if token.name == name), None)

    def tokens_at(self, at: Hex) -> list[Token]:
        return [token for token in self.tokens if distance(token.hex, at) <= token.radius]

    def occupants(self, vehicle: Token) -> list[Token]:
        return [token for token in self.tokens if token.vehicle == vehicle.id]

    def find_cover(self, cover_id: int | None) -> Cover | None:
        place = None if cover_id is None else place_of(self.cover, cover_id)
        return None if place is None else self.cover[place]

    def effects_of(self, kind: type[E]) -> Iterator[E]:
        return (effect for effect in self.effects if isinstance(effect, kind))

    def with_token(self, token: Token) -> "Scene":
        """Replaces the token of the same id. A vehicle takes its occupants along."""
        before = self.token(token.id)
        dq, dr = token.hex[0] - before.hex[0], token.hex[1] - before.hex[1]

        tokens = [token if each is before else each for each in self.tokens]
        if dq or dr or token.level != before.level:
            for n, each in enumerate(self.tokens):
                if each.vehicle == token.id and each is not before:
                    tokens[n] = replace(each, hex=(each.hex[0] + dq, each.hex[1] + dr), level=token.level)
        return replace(self, tokens=tuple(tokens))

    def with_cover(self, cover: Cover) -> "Scene":
        return self.with_map(cover=with_pieces(self.cover, [cover]))
