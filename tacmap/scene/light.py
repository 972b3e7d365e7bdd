"""Lights, fixed and carried, and the presets that they start from."""

import re
from typing import Annotated, Any

from msgspec.structs import asdict

from tacmap.geometry.hexes import FARTHEST, Point
from tacmap.scene.position import GROUND, LevelName
from tacmap.schema import Field, InputError, Record, replace
from tacmap.text import Text, t

TOTAL_DARKNESS = 10
ALL_ROUND = 360.0
MOST_LIGHTS = 2000
LARGEST_RADIUS_YD = 1000
HEIGHT_YD = 1.3
"""How far above its floor a light is."""
WARM = "#ffc477"

KINDS: dict[str, Text] = {
    "candle": t("light.kind.candle", "Candle"),
    "torch": t("light.kind.torch", "Torch"),
    "lantern": t("light.kind.lantern", "Lantern"),
    "room_light": t("light.kind.room_light", "Room light"),
    "street_lamp": t("light.kind.street_lamp", "Street lamp"),
    "flashlight": t("light.kind.flashlight", "Flashlight"),
    "floodlight": t("light.kind.floodlight", "Floodlight"),
    "flare": t("light.kind.flare", "Flare"),
    "fire": t("light.kind.fire", "Fire"),
    "lamp": t("light.kind.lamp", "Lamp"),
}


def _check_colour(colour: str) -> None:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
        raise InputError(t("light.bad_colour", "“{colour}” is not a colour such as #ffc477", colour=colour[:20]))


class Light(Record, frozen=True, kw_only=True):
    """What every light has."""

    kind: Annotated[str, Field(t("light.kind", "Light"), words=KINDS)] = "lamp"
    """It names the light in a modifier's line."""
    radius: Annotated[float, Field(t("light.radius", "Reach"), 0, LARGEST_RADIUS_YD, length=True)] = 5.0
    darkness: Annotated[int, Field(t("light.darkness", "Darkness left"), 0, TOTAL_DARKNESS)] = 3
    cone: Annotated[float, Field(t("light.cone", "Angle"), 1, ALL_ROUND)] = ALL_ROUND
    """Its whole width in degrees."""
    rounds: Annotated[int | None, Field(t("light.rounds", "Rounds left"), 0, 1_000_000)] = None
    """How long it will burn. None is for ever."""
    colour: Annotated[str, Field(t("light.colour", "Colour"), check=_check_colour)] = WARM
    on: bool = True

    @property
    def label(self) -> Text:
        return KINDS[self.kind]

    @property
    def shines(self) -> bool:
        return self.on and self.rounds != 0

    @property
    def make(self) -> dict[str, Any]:
        """The fields that stay the same when a light is picked up or put down."""
        return {key: value for key, value in asdict(self).items() if key in Light.__struct_fields__}


class CarriedLight(Light, frozen=True, kw_only=True):
    """A light on a figure. A cone points where the figure faces."""

    weapon: Annotated[int | None, Field(low=0)] = None
    """The id of the weapon that it is mounted on. It then shines only while that weapon is in hand."""


class FixedLight(Light, frozen=True, kw_only=True):
    """A light on the map."""

    at: Annotated[Point, Field(low=-FARTHEST, high=FARTHEST)]
    level: LevelName = GROUND
    bearing: Annotated[float, Field(low=-ALL_ROUND, high=ALL_ROUND)] = 0.0
    """Where a cone points, in degrees clockwise from north."""
    broken: bool = False
    painted: bool = False
    """Whether the map's picture already shows its glow."""
    dropped_by: Annotated[int | None, Field(low=1)] = None
    """The id of the figure that put it down, whose turns then time its burning."""

    @property
    def shines(self) -> bool:
        return self.on and self.rounds != 0 and not self.broken


PRESETS: dict[str, Light] = {
    light.kind: light
    for light in (
        Light(kind="candle", radius=1, colour="#ffb35c"),
        Light(kind="torch", colour="#ffa94d"),
        Light(kind="lantern"),
        Light(kind="room_light", radius=6, darkness=0, colour="#ffe2b0"),
        Light(kind="street_lamp", radius=8, darkness=2, colour="#ffd08a"),
        # As wide as a hex's side, so that a figure lights whatever it turns to face.
        Light(kind="flashlight", radius=10, cone=60, colour="#fff3d6"),
        Light(kind="floodlight", radius=50, darkness=0, cone=60, colour="#eef3ff"),
        Light(kind="flare", radius=20, rounds=40, colour="#ff7a66"),
        Light(kind="fire", colour="#ff9440"),
        Light(),
    )
}


def fire_at(at: Point, level: str = GROUND, flames_yd: float = 0) -> FixedLight:
    """Returns the light of flames that spread `flames_yd` from a point."""
    fire = FixedLight(at=at, level=level, **PRESETS["fire"].make)
    return replace(fire, radius=min(fire.radius + flames_yd, LARGEST_RADIUS_YD))
