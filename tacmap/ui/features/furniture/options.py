"""The choices that the dressing tool shows over the map."""

from typing import Annotated, Literal

from tacmap.scene.annotations import INKS, GridColour, Ink
from tacmap.scene.textures import TEXTURES, Texture
from tacmap.schema import Field, Record
from tacmap.text import t

Mode = Literal["ground", "label", "note", "pen", "grid"]
MODES = {
    "ground": t("dress.ground", "Paint the ground"),
    "label": t("dress.label", "Label"),
    "note": t("dress.note", "Pinned note"),
    "pen": t("dress.pen", "Pen"),
    "grid": t("dress.grid", "Grid colour and strength"),
}
_SHAPES = {"brush": t("dress.brush", "Brush"), "box": t("dress.box", "Box"), "all": t("dress.all", "Everywhere")}
_GRID_COLOURS = {"auto": t("dress.automatic", "Automatic"), **INKS}


class DressOptions(Record, frozen=True):
    mode: Annotated[Mode, Field(t("dress.mode", "Do"), words=MODES)] = "ground"
    texture: Annotated[Texture, Field(t("dress.texture", "Texture"), words=TEXTURES)] = "grass"
    shape: Annotated[Literal["brush", "box", "all"], Field(t("dress.shape", "With"), words=_SHAPES)] = "brush"
    width: Annotated[float, Field(t("dress.width", "Width"), 0.5, 60, length=True)] = 3.0
    ink: Annotated[Ink, Field(t("dress.ink", "Colour"), words=INKS)] = "white"
    size: Annotated[float, Field(t("dress.size", "Size"), 0.2, 20, length=True)] = 0.7
    public: Annotated[bool, Field(t("dress.public", "Players see it"))] = True
    grid_colour: Annotated[GridColour, Field(t("dress.ink", "Colour"), words=_GRID_COLOURS)] = "auto"
    grid_strength: Annotated[int, Field(t("dress.strength", "Strength, 0 to 100"), 0, 100)] = 30

    @property
    def shown(self) -> tuple[str, ...]:
        """The keys of the options that matter in this mode."""
        if self.mode == "ground":
            return ("mode", "texture", "shape", "width") if self.shape == "brush" else ("mode", "texture", "shape")
        if self.mode == "grid":
            return "mode", "grid_colour", "grid_strength"
        return ("mode", "ink", "public") if self.mode == "note" else ("mode", "ink", "size", "public")
