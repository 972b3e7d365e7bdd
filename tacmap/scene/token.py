"""A figure on the map."""

from typing import Annotated, Any, Literal

from tacmap.geometry.body import Posture, Stance
from tacmap.geometry.hexes import FARTHEST, Hex, Point, disc
from tacmap.scene.builds import DRAWN_AS, Build, DrawnAs
from tacmap.scene.light import CarriedLight
from tacmap.scene.position import GROUND, Position
from tacmap.schema import Field, InputError, Record, replace
from tacmap.text import Name, Text, t

Side = Literal["foes", "players", "neutral"]
HexField = Annotated[Hex, Field(low=-FARTHEST, high=FARTHEST)]
Coordinate = Annotated[Point, Field(low=-FARTHEST, high=FARTHEST)]

SIDES: dict[str, Text] = {
    "players": t("side.players", "Players"),
    "foes": t("side.foes", "Foes"),
    "neutral": t("side.neutral", "Neutral"),
}
POSTURES: dict[str, Text] = {
    "standing": t("posture.standing", "Standing"),
    "crouching": t("posture.crouching", "Crouching"),
    "kneeling": t("posture.kneeling", "Kneeling"),
    "sitting": t("posture.sitting", "Sitting"),
    "crawling": t("posture.crawling", "Crawling"),
    "prone": t("posture.prone", "Prone"),
}
STANCES: dict[str, Text] = {
    "hiding": t("stance.hiding", "Hiding"),
    "watching": t("stance.watching", "Watching"),
    "firing": t("stance.firing", "Firing"),
}


def _named(name: str) -> None:
    if not name.strip():
        raise InputError(t("token.nameless", "a token needs a name"))


class GmModifier(Record, frozen=True):
    """A modifier that the GM adds to one attack, or pins to a token for all of its attacks."""

    value: Annotated[int, Field(low=-999, high=999)]
    reason: Annotated[str, Field(longest=200)] = ""


class Token(Record, frozen=True):
    name: Annotated[str, Field(t("token.name", "Name"), longest=200, check=_named, privacy="public_unless_aliased")]
    hex: Annotated[Hex, Field(low=-FARTHEST, high=FARTHEST, privacy="public")] = (0, 0)
    id: Annotated[int, Field(low=0, privacy="private")] = 0
    """Stays the same through a rename. 0 until the token joins a scene."""
    facing: Annotated[int, Field(low=0, high=5, privacy="public")] = 0
    side: Annotated[Side, Field(t("token.side", "Side"), words=SIDES, privacy="public")] = "foes"
    posture: Annotated[Posture, Field(t("token.posture", "Posture"), words=POSTURES, privacy="public")] = "standing"
    stance: Annotated[Stance | None, Field(t("token.stance", "At cover"), words=STANCES, privacy="public")] = None
    firing: Annotated[bool, Field(privacy="public")] = False
    """It has aimed or attacked past its cover, and stays in the firing stance until its next turn."""
    hidden: Annotated[bool, Field(t("token.hidden", "Hidden"), privacy="public")] = False
    alias: Annotated[str, Field(t("token.alias", "Players see"), longest=200, folded=True, privacy="public")] = ""
    altitude: Annotated[
        float, Field(t("token.altitude", "Altitude"), 0, 10_000, folded=True, length=True, privacy="public")
    ] = 0.0
    radius: Annotated[int, Field(t("token.radius", "Extra hex rings"), 0, 20, folded=True, privacy="public")] = 0
    level: Annotated[str, Field(longest=200, privacy="public")] = GROUND
    vehicle: Annotated[int | None, Field(low=1, privacy="private")] = None
    """The id of the token that it rides in. Files give that token's name, as `inside`."""
    minor: Annotated[bool, Field(t("token.minor", "Minor foe"), folded=True, privacy="private")] = False
    notes: Annotated[str, Field(t("token.notes", "Private notes"), folded=True, privacy="private")] = ""
    conditions: Annotated[tuple[str, ...], Field(longest=200, privacy="by_the_rules")] = ()
    modifiers: Annotated[tuple[GmModifier, ...], Field(longest=200, privacy="private")] = ()
    portrait: Annotated[str, Field(privacy="public_unless_aliased")] = ""
    """The hash of a picture."""
    source: Annotated[str, Field(privacy="private")] = ""
    """What identifies the character file that it came from, so that importing it again updates this token."""
    sheets: Annotated[dict[str, Any], Field(privacy="by_the_rules")] = {}
    """Its character sheets, by rule system."""
    light: Annotated[CarriedLight | None, Field(privacy="by_the_rules")] = None
    flash: Annotated[bool, Field(privacy="by_the_rules")] = False
    """It has fired a gun in the dark, which gives it away until its next turn."""
    goggles: Annotated[
        int, Field(t("token.goggles", "Night vision of goggles"), 0, 9, folded=True, privacy="private")
    ] = 0
    thermal: Annotated[bool, Field(t("token.thermal", "Thermal goggles"), folded=True, privacy="private")] = False
    goggles_on: Annotated[bool, Field(privacy="private")] = True
    drawn_as: Annotated[DrawnAs, Field(t("token.drawn_as", "Drawn as"), words=DRAWN_AS, privacy="public")] = "sheet"

    def build(self, of_its_sheet: Build) -> Build:
        """The body that it is drawn with."""
        return of_its_sheet if self.drawn_as == "sheet" else self.drawn_as

    def public_build(self, of_its_sheet: Build) -> Build:
        """The body that the players see. A creature that they know by another name may be in disguise."""
        disguised = self.alias and self.side != "players" and of_its_sheet != "vehicle"
        return self.build("person" if disguised else of_its_sheet)

    @property
    def has_goggles(self) -> bool:
        return self.thermal or self.goggles > 0

    @property
    def ref(self) -> Name:
        """The token as a parameter of a message."""
        return Name(self.id, self.name)

    @property
    def position(self) -> Position:
        return Position(self.hex, self.level)

    @property
    def hexes(self) -> tuple[Hex, ...]:
        return tuple(disc(self.hex, self.radius)) if self.radius else (self.hex,)

    def has(self, *conditions: str) -> bool:
        """Whether it has any of these conditions."""
        return any(map(self.conditions.__contains__, conditions)) if self.conditions else False

    def with_conditions(self, *conditions: str) -> "Token":
        return replace(self, conditions=tuple(dict.fromkeys((*self.conditions, *conditions))))

    def without_conditions(self, *conditions: str) -> "Token":
        return replace(self, conditions=tuple(c for c in self.conditions if c not in conditions))

    def dropped_prone(self) -> "Token":
        """Returns the figure flat on the ground, and so no longer up and firing from its cover."""
        return replace(self, posture="prone", firing=False, stance=None if self.stance == "firing" else self.stance)

    def with_sheet(self, system: str, sheet: object) -> "Token":
        return replace(self, sheets={**self.sheets, system: sheet})

    def opposes(self, other: "Token") -> bool:
        return {self.side, other.side} == {"players", "foes"}
