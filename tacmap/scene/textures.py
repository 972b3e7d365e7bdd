"""The ground's painted textures. They are for the eye, and no rule reads them."""

from typing import Annotated, Literal

from tacmap.geometry.hexes import FARTHEST, Point
from tacmap.scene.position import GROUND
from tacmap.schema import Field, InputError, Record
from tacmap.text import Text, t

Texture = Literal["none", "grass", "earth", "road", "boards", "stone", "water"]
TEXTURES: dict[str, Text] = {
    "grass": t("texture.grass", "Grass"),
    "earth": t("texture.earth", "Earth"),
    "road": t("texture.road", "Road"),
    "boards": t("texture.boards", "Boards"),
    "stone": t("texture.stone", "Stone"),
    "water": t("texture.water", "Water"),
    "none": t("texture.none", "Bare"),
}
MOST_POINTS = 5000
WIDEST_BRUSH = 100


def _has_a_point(points: tuple[Point, ...]) -> None:
    if not points:
        raise InputError(t("dressing.no_points", "it needs at least one point"))


Trace = Annotated[tuple[Point, ...], Field(low=-FARTHEST, high=FARTHEST, longest=MOST_POINTS, check=_has_a_point)]


class Patch(Record, frozen=True):
    """One stroke of the brush, or one filled outline. `none` rubs out what was painted before it."""

    texture: Texture
    points: Trace
    width: Annotated[float, Field(low=0, high=WIDEST_BRUSH)] = 0.0
    """The brush's width in yards. With 0, the points are an outline, filled up to a sharp edge."""
    level: Annotated[str, Field(longest=200)] = GROUND
