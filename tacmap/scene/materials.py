"""Cover presets. Their numbers are in resources/materials.json."""

from functools import cache

import msgspec

from tacmap.assets import resource
from tacmap.schema import Record
from tacmap.text import Text, t

LABELS: dict[str, Text] = {
    "sandbags": t("material.sandbags", "Sandbags"),
    "low_brick_wall": t("material.low_brick_wall", "Low brick wall"),
    "high_brick_wall": t("material.high_brick_wall", "High brick wall"),
    "wall": t("material.wall", "Thick wall"),
    "wooden_wall": t("material.wooden_wall", "Plank wall"),
    "wooden_door": t("material.wooden_door", "Wooden door"),
    "crate": t("material.crate", "Crate"),
    "car": t("material.car", "Car"),
    "window": t("material.window", "Window"),
    "glass": t("material.glass", "Glass"),
    "firing_slit": t("material.firing_slit", "Firing slit"),
    "brush": t("material.brush", "Brush"),
    "woods": t("material.woods", "Open woods"),
    "thicket": t("material.thicket", "Thicket"),
    "smoke": t("material.smoke", "Smoke"),
    "rubble": t("material.rubble", "Rubble"),
}


class Material(Record, frozen=True):
    colour: str
    height: float
    protection: dict[str, float] = {}
    """By rule system."""
    hp: int = 0
    solid: bool = True
    transparent: bool = False
    see_through: dict[str, float] = {}
    """By rule system: the yards of it that one can see through."""
    opening: tuple[float, float] | None = None
    glazed: bool = False
    door: bool = False
    rough: bool = False
    """Bad footing."""


@cache
def materials() -> dict[str, Material]:
    return msgspec.json.decode(resource("materials.json").read_bytes(), type=dict[str, Material])
