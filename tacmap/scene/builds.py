"""The bodies that a figure can be drawn with. No rule reads them."""

from typing import Literal

from tacmap.text import Text, t

Build = Literal[
    "person", "winged_person", "centaur", "spider_person", "beast", "dragon", "spider", "serpent", "bird", "fish",
    "tentacled", "blob", "vehicle",
]  # fmt: skip
DrawnAs = Literal["sheet", Build]

DRAWN_AS: dict[str, Text] = {
    "sheet": t("build.sheet", "Its sheet's body"),
    "person": t("build.person", "Person"),
    "winged_person": t("build.winged_person", "Winged person"),
    "centaur": t("build.centaur", "Centaur"),
    "spider_person": t("build.spider_person", "Spider centaur"),
    "beast": t("build.beast", "Four-legged beast"),
    "dragon": t("build.dragon", "Dragon"),
    "spider": t("build.spider", "Spider"),
    "serpent": t("build.serpent", "Serpent"),
    "bird": t("build.bird", "Bird"),
    "fish": t("build.fish", "Fish"),
    "tentacled": t("build.tentacled", "Tentacled thing"),
    "blob": t("build.blob", "Blob"),
    "vehicle": t("build.vehicle", "Vehicle"),
}
