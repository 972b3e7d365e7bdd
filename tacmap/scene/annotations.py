"""Labels, pen lines and pinned notes, and the record of all that dresses a map."""

from collections.abc import Callable
from typing import Annotated, Literal

from tacmap.geometry.hexes import Point
from tacmap.scene.position import GROUND
from tacmap.scene.textures import WIDEST_BRUSH, Patch, Texture, Trace
from tacmap.scene.token import HexField
from tacmap.schema import Field, Record, replace
from tacmap.text import Text, t

AnnotationKind = Literal["label", "pen", "note"]
Ink = Literal["white", "yellow", "orange", "blue", "green", "black"]
GridColour = Literal["auto", "white", "yellow", "orange", "blue", "green", "black"]
INKS: dict[str, Text] = {
    "white": t("ink.white", "White"),
    "yellow": t("ink.yellow", "Yellow"),
    "orange": t("ink.orange", "Orange"),
    "blue": t("ink.blue", "Blue"),
    "green": t("ink.green", "Green"),
    "black": t("ink.black", "Black"),
}
MOST_MARKS = 5000
LONGEST_TEXT = 2000


class Annotation(Record, frozen=True):
    """Something written or drawn on the map. The players see it only if it is `public`."""

    kind: AnnotationKind
    points: Trace
    """A pen's line, or the one point where a label or a note stands."""
    text: Annotated[str, Field(longest=LONGEST_TEXT)] = ""
    public: bool = False
    ink: Ink = "white"
    size: Annotated[float, Field(low=0.2, high=20)] = 0.7
    """The height of a label's letters, in yards. A pen's line is a fifth as wide."""
    level: Annotated[str, Field(longest=200)] = GROUND


class Dressing(Record, frozen=True):
    """How a map looks, apart from its picture and cover."""

    base: Texture = "none"
    """The texture of all the ground that is not painted. A picture lies over it."""
    patches: Annotated[tuple[Patch, ...], Field(longest=MOST_MARKS)] = ()
    annotations: Annotated[tuple[Annotation, ...], Field(longest=MOST_MARKS)] = ()
    grid_colour: GridColour = "auto"
    grid_strength: Annotated[int, Field(low=0, high=100)] = 30
    first_hex: HexField | None = None
    """The hex called A1, on a map with short coordinates and no picture."""

    def with_level_renamed(self, old: str, new: str) -> "Dressing":
        return replace(
            self,
            patches=tuple(replace(each, level=new) if each.level == old else each for each in self.patches),
            annotations=tuple(replace(each, level=new) if each.level == old else each for each in self.annotations),
        )

    def moved(self, place: Callable[[Point], Point], factor: float) -> "Dressing":
        """Returns it with every point put in a new place, on a map that has become `factor` times as large."""
        patches = (
            replace(each, points=tuple(map(place, each.points)), width=min(WIDEST_BRUSH, each.width * factor))
            for each in self.patches
        )
        annotations = (replace(each, points=tuple(map(place, each.points))) for each in self.annotations)
        return replace(self, patches=tuple(patches), annotations=tuple(annotations))

    def without_level(self, level: str) -> "Dressing":
        return replace(
            self,
            patches=tuple(each for each in self.patches if each.level != level),
            annotations=tuple(each for each in self.annotations if each.level != level),
        )
